/* The process that Ferry runs in: its environment, forks and exit. */
#ifndef FERRY_OS_PROCESS_H
#define FERRY_OS_PROCESS_H

#include <stdbool.h>

/* NULL if the variable is unset or empty, and in a set-user-ID program, where some would choose code to run. */
const char *os_variable(const char *name);
/* Sets a variable, unless it is set, for a driver to read. Use it only if there is no other way: in some C libraries it
 * is unsafe while another thread reads the environment. Returns false if memory runs out. */
bool os_default_variable(const char *name, const char *value);

/* Writes to standard error directly, without stdio's buffer or lock. */
void os_write_error(const char *string);

long os_process_id(void);

/* From now on, os_is_forked_child is true in children of this process. */
void os_watch_for_fork(void);
bool os_is_forked_child(void);

/* Has `function` called when the process exits, as early as the system allows, and perhaps more than once.
 * There is one such function: every call must name the same. */
void os_call_at_exit(void (*function)(void));

#endif
