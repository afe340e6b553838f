/* The process that Ferry is a guest in: its environment, forks and exit. */
#ifndef FERRY_OS_PROCESS_H
#define FERRY_OS_PROCESS_H

#include <stdbool.h>

/* NULL if the variable is unset or empty, and in a set-user-ID program, where some would choose code to run. */
const char *os_variable(const char *name);
/* Sets a variable that is unset, for a driver to read. Only for want of another way: a thread that reads the
 * environment meanwhile is not safe in every C library. Returns false if memory is short. */
bool os_default_variable(const char *name, const char *value);

/* To standard error, past any buffer and its lock. */
void os_write_error(const char *words);

long os_process_id(void);

/* From now on, os_is_forked_child is true in children of this process. */
void os_watch_for_fork(void);
bool os_is_forked_child(void);

/* Has `function` called when the process exits, as early as the system allows, and perhaps more than once.
 * There is one such function: every call must name the same. */
void os_call_at_exit(void (*function)(void));

#endif
