/* What MinGW's C library lacks of C11 and POSIX. The build puts this before every source of Ferry's own. */
#ifndef FERRY_OS_WINDOWS_LIBC_H
#define FERRY_OS_WINDOWS_LIBC_H

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* MinGW's own make -Wconversion warn of every double. */
#undef isfinite
#undef isinf
#undef isnan
#undef signbit
#define isfinite __builtin_isfinite
#define isinf __builtin_isinf
#define isnan __builtin_isnan
#define signbit __builtin_signbit

/* Only the newer of Windows' two C libraries has it. */
#ifndef TIME_UTC
#define TIME_UTC 1
static inline int timespec_get(struct timespec *time, int base)
{
    return clock_gettime(CLOCK_REALTIME, time) == 0 ? base : 0;
}
#endif

/* Under other names, since a later MinGW may declare them. */
#define memmem libc_memmem
#define stpcpy libc_stpcpy
#define strndup libc_strndup

static inline void *libc_memmem(const void *whole, size_t whole_bytes, const void *part, size_t part_bytes)
{
    for (size_t at = 0; part_bytes <= whole_bytes - at; at++) {
        if (memcmp((const char *)whole + at, part, part_bytes) == 0)
            return (char *)whole + at;
    }
    return NULL;
}

static inline char *libc_stpcpy(char *to, const char *from)
{
    const size_t length = strlen(from);
    return (char *)memcpy(to, from, length + 1) + length;
}

static inline char *libc_strndup(const char *from, size_t most)
{
    const size_t length = strnlen(from, most);
    char *copy = calloc(length + 1, 1);
    return copy ? memcpy(copy, from, length) : NULL;
}

#endif
