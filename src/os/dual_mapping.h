/* Pages that are mapped twice, for managed memory. The user's view has a protection that changes. Ferry's view is
 * always writable, so it can fill pages while the user's threads still fault on them. */
#ifndef FERRY_OS_DUAL_MAPPING_H
#define FERRY_OS_DUAL_MAPPING_H

#include <stdbool.h>
#include <stddef.h>

/* Each allows all that the one before it does. */
typedef enum {
    PAGES_NO_ACCESS,
    PAGES_READABLE,
    PAGES_WRITABLE
} page_access;

size_t os_page_bytes(void);
/* The host's own memory, without swap. */
size_t os_memory_bytes(void);

/* A dual mapping starts at a multiple of this, and no two mappings share one such unit. */
size_t os_dual_granularity(void);

/* A dual mapping of `bytes` is made of parts of this size, each a mapping of its own. Linux takes one lock for all the
 * pages of a part, so threads gain only if they work on different parts. */
static inline size_t os_dual_part_bytes(size_t bytes)
{
    const size_t most_parts = 64;
    const size_t least = (size_t)16 << 20;
    return bytes > most_parts * least ? (bytes / most_parts / least + 1) * least : least;
}

/* Maps writable pages over addresses from os_reserve, and returns their second view, for os_unmap. NULL on failure. A
 * forked child gets neither view. */
char *os_dual_map(char *reserved, size_t bytes);

/* Turns pages back into reserved addresses. */
void os_unmap_to_reserve(char *pages, size_t bytes);

bool os_protect(char *pages, size_t bytes, page_access access);

/* Faults in new pages ahead of their first access. It is only a hint. */
void os_populate(void *pages, size_t bytes);

/* Frees the pages ahead of unmapping them, and loses their contents. It is only a hint. */
void os_discard(void *pages, size_t bytes);

/* How many mappings the system allows a process. Each run of pages with equal protection counts as one. */
size_t os_mapping_limit(void);

#endif
