/* Arrays that grow by one item at a time. */
#ifndef FERRY_BASE_ARRAY_H
#define FERRY_BASE_ARRAY_H

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

/* Adds a zeroed item and returns it, or NULL if memory runs out. `items` is the address of the array's pointer.
 * The capacity is not stored: it is at least the count rounded up to a power of two. */
static inline void *array_grow(void *items, size_t *count, size_t item_bytes)
{
    char *first = NULL;
    memcpy((void *)&first, items, sizeof first);
    if ((*count & (*count - 1)) == 0) {
        first = realloc(first, capped_product(larger(1, 2 * *count), item_bytes));
        if (!first)
            return NULL;
        memcpy(items, (const void *)&first, sizeof first);
    }
    return memset(first + (*count)++ * item_bytes, 0, item_bytes);
}

/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers */
#define ARRAY_ADD(items, count) ((__typeof__(items))array_grow((void *)&(items), &(count), sizeof *(items)))

#endif
