/* Pages that are mapped twice: where the user sees them, under a protection that changes, and where Ferry fills them.
 */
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

/* Twin mappings start at a multiple of this, and no two share one such stretch. */
size_t os_dual_granularity(void);

/* The size of the parts that a twin of `bytes` is made of, each a mapping of its own. Linux takes one lock for all the
 * pages of a part, so threads gain only on different ones. */
static inline size_t os_dual_part_bytes(size_t bytes)
{
    const size_t most_parts = 64;
    const size_t least = (size_t)16 << 20;
    return bytes > most_parts * least ? (bytes / most_parts / least + 1) * least : least;
}

/* Puts writable pages over addresses from os_reserve and returns their second mapping, for os_unmap; NULL on failure.
 * A forked child gets neither. */
char *os_dual_map(char *reserved, size_t bytes);

/* Turns pages back into reserved addresses. */
void os_unmap_to_reserve(char *pages, size_t bytes);

bool os_protect(char *pages, size_t bytes, page_access access);

/* Does now what the first touch of each page would, for pages that are still new. Only a hint. */
void os_populate(void *pages, size_t bytes);

/* Does now what unmapping would do to free the pages, whose contents are lost. Only a hint. */
void os_discard(void *pages, size_t bytes);

/* How many stretches of like protection the system lets a process have. */
size_t os_mapping_limit(void);

#endif
