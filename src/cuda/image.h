/* A module as `ferry cc` embeds it in a program: this header, then the structs of module.h and all that they point to,
 * then a list of where the pointers are. Each pointer holds an offset from the header's start. */
#ifndef FERRY_CUDA_IMAGE_H
#define FERRY_CUDA_IMAGE_H

#include "cuda/translate/module.h"

#include <assert.h>

#define CUDA_IMAGE_MAGIC "FerryCU"

enum {
    CUDA_IMAGE_VERSION = 1
};

typedef struct {
    char magic[8];
    uint64_t version;
    uint64_t bytes;         /* up to the list */
    uint64_t pointer_count; /* the list has an offset of 8 bytes for each */
    cuda_module module;
} cuda_image;

static_assert(sizeof(cuda_module) == 72 && sizeof(cuda_kernel) == 104 && sizeof(cuda_variable) == 40 &&
                  sizeof(cuda_argument) == 24 && sizeof(cuda_relocation) == 24,
              "Programs hold these structs. A change needs a new version, and a reader for the earlier ones.");

#endif
