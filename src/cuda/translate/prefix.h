#ifndef FERRY_CUDA_TRANSLATE_PREFIX_H
#define FERRY_CUDA_TRANSLATE_PREFIX_H

#include <stdbool.h>
#include <string.h>

static inline bool starts_with(const char *whole, const char *start)
{
    return strncmp(whole, start, strlen(start)) == 0;
}

#endif
