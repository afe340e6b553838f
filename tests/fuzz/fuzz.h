/* What the fuzz targets share. Each file here is one target, with its seeds in seeds/NAME. */
#ifndef FERRY_TESTS_FUZZ_H
#define FERRY_TESTS_FUZZ_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Called by libFuzzer, or by replay.c. Returns 0. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

static inline void check_holds(bool holds, const char *claim, const char *file, int line)
{
    if (!holds) {
        fprintf(stderr, "%s:%d: this does not hold: %s\n", file, line, claim);
        abort();
    }
}

#define HOLDS(claim) check_holds(claim, #claim, __FILE__, __LINE__)

/* For free(). It ends where the input does, so that a sanitizer sees any read past that. */
static inline void *copy_of(const void *data, size_t size)
{
    void *copy = malloc(size > 0 ? size : 1);
    HOLDS(copy != NULL);
    return memcpy(copy, data, size);
}

/* The input up to its first zero, for free(). */
static inline char *string_of(const void *data, size_t size)
{
    char *string = strndup(data, size);
    HOLDS(string != NULL);
    return string;
}

static inline size_t count_lines(const char *string)
{
    size_t count = 0;
    for (const char *end = strchr(string, '\n'); end; end = strchr(end + 1, '\n'))
        count++;
    return count;
}

#endif
