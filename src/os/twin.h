/* Pages that are mapped twice: where the user sees them, under a protection that changes, and where Ferry fills them.
 */
#ifndef FERRY_OS_TWIN_H
#define FERRY_OS_TWIN_H

#include <stdbool.h>
#include <stddef.h>

/* Each allows all that the one before it does. */
typedef enum {
    PAGES_CLOSED,
    PAGES_READABLE,
    PAGES_WRITABLE
} page_access;

size_t os_page_bytes(void);
/* The host's own memory, without swap. */
size_t os_memory_bytes(void);

/* Puts writable pages over addresses from os_reserve and returns their second mapping; NULL on failure.
 * A forked child gets neither. */
char *os_twin_map(char *reserved, size_t bytes);

/* Turns pages back into reserved addresses. */
void os_unmap_to_reserve(char *pages, size_t bytes);

bool os_protect(char *pages, size_t bytes, page_access access);

/* Does now what the first touch of each page would. Only a hint. */
void os_populate(char *pages, size_t bytes);

/* How many stretches of like protection the system lets a process have. */
size_t os_mapping_limit(void);

#endif
