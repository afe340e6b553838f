/* Memory from cudaHostRegister. OpenCL cannot pin a program's memory, and Ferry copies ordinary memory at nearly the
 * same rate. But an asynchronous copy must treat it as pinned: return at once, and access it in stream order. */
#ifndef FERRY_CUDA_RUNTIME_REGISTERED_H
#define FERRY_CUDA_RUNTIME_REGISTERED_H

#include "context.h"

/* The device that was current when all of the range was registered, or NULL if it was not. */
const context *registered_by(const void *start, size_t bytes);

#endif
