/* What the command needs of the system beyond C's own library: system_posix.c or system_windows.c.
 * A function that fails sets errno. */
#ifndef FERRY_CLI_SYSTEM_H
#define FERRY_CLI_SYSTEM_H

#include <stdbool.h>

/* Call this first in main(). */
void system_start(void);

/* The part of a path that follows its folder. */
const char *system_last_name(const char *path);

/* Returns the absolute path of something that exists, with links followed, for free(). NULL on failure. */
char *system_resolve(const char *path);

/* True even of a link that leads nowhere. */
bool system_has_entry(const char *path);

bool system_is_same_file(const char *a, const char *b);

/* A descriptor that gives the bytes as they are, or -1. */
int system_open_for_reading(const char *path);

/* Gives the open file the permissions of the one that it will replace, or those of any new file. */
void system_take_permissions(int descriptor, const char *replaced);

bool system_flush_to_disk(int descriptor);

/* Renames atomically, whether or not `to` exists. */
bool system_rename(const char *from, const char *to);

/* Replaces this process with the program at `relative` from this one's folder. Returns only if it cannot. */
void system_exec_relative(const char *relative, char *const *words);

/* Arranges for `handler` to be called, perhaps in a signal handler, when the user or the system ends the process. */
void system_on_interrupt(void (*handler)(void));

/* Arranges for `explain` to be called, perhaps in a signal handler, on an invalid memory access that nobody else
 * handles. If it returns, the process crashes as usual. */
void system_on_memory_fault(void (*explain)(void));

#endif
