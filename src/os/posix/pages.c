#include "os/pages.h"

#include <stdint.h>
#include <sys/mman.h>
#include <sys/resource.h>

void *os_reserve(size_t bytes, size_t alignment)
{
    if (bytes > SIZE_MAX - alignment)
        return NULL;
    char *padded = mmap(NULL, bytes + alignment, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    if (padded == MAP_FAILED)
        return NULL;
    const size_t lead = (alignment - (uintptr_t)padded % alignment) % alignment;
    if (lead > 0)
        munmap(padded, lead);
    munmap(padded + lead + bytes, alignment - lead);
    return padded + lead;
}

void *os_map(size_t bytes)
{
    void *pages = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    return pages == MAP_FAILED ? NULL : pages;
}

void os_unmap(void *pages, size_t bytes)
{
    munmap(pages, bytes);
}

size_t os_address_limit(void)
{
    struct rlimit limit;
    return getrlimit(RLIMIT_AS, &limit) == 0 && limit.rlim_cur < SIZE_MAX ? (size_t)limit.rlim_cur : SIZE_MAX;
}
