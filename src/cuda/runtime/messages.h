/* What kernels print, and their failed assertions: kept in device memory, and read once their stream is idle. */
#ifndef FERRY_CUDA_RUNTIME_MESSAGES_H
#define FERRY_CUDA_RUNTIME_MESSAGES_H

#include "context.h"
#include "cuda/translate/module.h"

/* Empty, for ferry_free. */
cudaError_t messages_create(const context *owner, cuda_messages **on_device);

/* Prints them, and empties them in the order of `stream`. A failed assertion becomes the device's fatal error. */
cudaError_t messages_deliver(context *owner, ferry_stream *stream, cuda_messages *on_device);

#endif
