/* A second copy of this program, for work that may crash or hang. Only the `ferry` command links this. */
#ifndef FERRY_OS_CHILD_H
#define FERRY_OS_CHILD_H

#include <stdbool.h>

typedef struct {
    const char *const *arguments; /* after the program's name, ending in NULL */
    /* Added to its environment: a name, its value, the next name and so on, ending in NULL. */
    const char *const *settings;
    double timeout; /* it is killed after this many seconds without progress */
    /* Gets each line of its output and errors, without the line's end. Returns whether that line is progress. */
    bool (*on_line)(char *line, void *context);
    void *context;
} os_child;

typedef enum {
    OS_CHILD_EXITED,
    OS_CHILD_CRASHED,
    OS_CHILD_HUNG,
    OS_CHILD_NOT_STARTED
} os_child_end;

typedef struct {
    os_child_end end;
    int code;        /* of one that exited */
    char reason[96]; /* the system's message for a crash, or for a failure to start */
} os_child_result;

/* Runs the child until it ends or is killed. The calling process must have only one thread. */
os_child_result os_child_run(const os_child *child);

#endif
