/* Copies of boxes, with CUDA's rules for when a call returns. */
#ifndef FERRY_CUDA_RUNTIME_COPIES_H
#define FERRY_CUDA_RUNTIME_COPIES_H

#include "errors.h"

/* One end of a copy. Pitches count bytes. */
typedef struct {
    char *start;
    size_t row_pitch;
    size_t slice_pitch;
} copy_end;

typedef struct {
    copy_end to;
    copy_end from;
    struct cudaExtent shape; /* its width counts bytes */
    enum cudaMemcpyKind kind;
    cudaStream_t stream;
    bool is_async;
} copy_request;

cudaError_t copy_box(copy_request copy);

#endif
