/* Plain OpenCL on the same device as Ferry's: the baseline for what Ferry adds or saves. */
#ifndef FERRY_BENCH_PLAIN_H
#define FERRY_BENCH_PLAIN_H

#include "support/report.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

typedef struct {
    cl_device_id id;
    cl_context context;
    cl_command_queue queue;
} plain_device;

#define plain_ok(code) bench_require((code) == CL_SUCCESS, "an OpenCL call succeeds")

plain_device plain_open(const ferry_device *same_as);
void plain_close(const plain_device *device);

cl_mem plain_buffer(const plain_device *device, size_t bytes);
cl_kernel plain_kernel(const plain_device *device, const char *source, const char *name);

/* Pinned memory as NVIDIA's and AMD's guides make it: a host buffer that stays mapped. */
typedef struct {
    cl_mem buffer;
    char *host;
} plain_pinned;

plain_pinned plain_pin(const plain_device *device, size_t bytes);
void plain_unpin(const plain_device *device, const plain_pinned *pinned);

#endif
