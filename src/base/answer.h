/* Structs that a call fills in, which the caller's release may know with fewer members or more. */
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
