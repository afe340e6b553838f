/* Copies a result to the caller's struct, which may have fewer or more members if the caller was built against another
 * release. */
#ifndef FERRY_BASE_ANSWER_H
#define FERRY_BASE_ANSWER_H

#include <string.h>

/* Members that this release does not know become zero. */
static inline void answer_store(void *answer, size_t struct_size, const void *full, size_t full_size)
{
    if (struct_size < full_size) {
        memcpy(answer, full, struct_size);
        return;
    }
    memcpy(answer, full, full_size);
    if (struct_size > full_size)
        memset((char *)answer + full_size, 0, struct_size - full_size);
}

#endif
