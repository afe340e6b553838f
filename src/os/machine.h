/* What `ferry doctor` reads of the machine. Only the `ferry` command links this. */
#ifndef FERRY_OS_MACHINE_H
#define FERRY_OS_MACHINE_H

#include "os/library.h"

#include <stdbool.h>
#include <stddef.h>

typedef struct {
    char text[1024];
} os_words;

/* Such as "Linux 6.1.0 x86_64". */
os_words os_system_name(void);

/* Whether drivers are registered by .icd files, and GPUs show in /sys and /dev. */
extern const bool os_has_icd_files;

/* Calls `visit` with the library of each driver that is listed and turned on under this key of HKEY_LOCAL_MACHINE.
 * Other systems than Windows have none. */
void os_list_registered_drivers(void (*visit)(const char *library, void *context), void *context);
#define OS_DRIVERS_KEY "SOFTWARE\\Khronos\\OpenCL\\Vendors"

/* Whether drivers are listed there, and commands are for cmd.exe. */
extern const bool os_has_registry;

bool os_is_administrator(void);

typedef enum {
    OS_PATH_MISSING,
    OS_PATH_FOLDER,
    OS_PATH_OTHER
} os_path_kind;

os_path_kind os_path_kind_of(const char *path);

/* Calls `visit` with each name that does not start with a dot, in order. False if the folder cannot be read. */
bool os_list_names(const char *folder, void (*visit)(const char *name, void *context), void *context);

/* Reads the start of a regular file. On failure, `start` holds the system's message. */
bool os_read_start(const char *path, os_words *start);

/* The file that a function was loaded from, or "". */
os_words os_file_of_function(os_function function);

typedef enum {
    OS_NODE_OPENS,
    OS_NODE_DENIED,    /* by its owner and mode */
    OS_NODE_FORBIDDEN, /* by a control group or a sandbox */
    OS_NODE_DEAD       /* no driver answers behind it */
} os_node_access;

/* Opens a device node for reading and writing, and closes it. A stuck driver may never let this return. */
os_node_access os_node_try(const char *path, os_words *reason);

typedef struct {
    unsigned long number;
    char name[64]; /* "" if it has none */
    bool may_use;  /* the node's mode lets the group read and write */
} os_node_group;

os_node_group os_node_group_of(const char *path);

#endif
