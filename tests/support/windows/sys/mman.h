/* For the start of a file, read-only. */
#ifndef FERRY_TESTS_WINDOWS_MMAN_H
#define FERRY_TESTS_WINDOWS_MMAN_H

#include <stddef.h>

enum {
    PROT_READ = 1,
    MAP_PRIVATE = 2
};

void *mmap(void *where, size_t bytes, int protection, int flags, int descriptor, long long offset);
int munmap(void *pages, size_t bytes);

#endif
