/* Interned strings. A kernel's name or a call's file name may be freed before the report is made, so each is copied
 * once. */
#ifndef FERRY_OBSERVE_STRING_POOL_H
#define FERRY_OBSERVE_STRING_POOL_H

#include <stddef.h>

enum {
    MAX_POOLED_STRINGS = 4096
};

/* Zero is empty. */
typedef struct {
    char *slots[2 * MAX_POOLED_STRINGS];
    size_t count;
} string_pool;

/* Equal strings get the same address. NULL stays NULL, and once the pool is full new strings become "(other)". */
const char *string_pool_intern(string_pool *strings, const char *string);
void string_pool_free(string_pool *strings);

#endif
