/* Address space. */
#ifndef FERRY_OS_PAGES_H
#define FERRY_OS_PAGES_H

#include <stddef.h>

/* Reserves addresses, which fault on any access. Returns NULL on failure. `alignment` is a power of two. */
void *os_reserve(size_t bytes, size_t alignment);

/* Maps zeroed pages, which take memory only once they are accessed. Returns NULL on failure. */
void *os_map(size_t bytes);

void os_unmap(void *pages, size_t bytes);

/* How many bytes of addresses the process may hold: `ulimit -v`, or else SIZE_MAX. */
size_t os_address_limit(void);

#endif
