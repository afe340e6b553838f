/* CUDA's numbered devices. Each is opened by the first call that needs it. */
#ifndef FERRY_CUDA_RUNTIME_CONTEXT_H
#define FERRY_CUDA_RUNTIME_CONTEXT_H

#include "errors.h"

#include <ferry/device.h>

#include <stdatomic.h>

enum {
    MAX_DEVICES = 16,
    MAX_BLOCK_THREADS = 1024,
    MAX_BLOCK_DEPTH = 64,
    MAX_GRID_SIDE = 65535 /* along y and z */
};

typedef struct {
    int ordinal;
    uint64_t generation; /* counts the device's opens, so that a handle from before a reset is recognised */
    ferry_device *device;
    const ferry_device_info *info;
    /* A failed assertion, which as in CUDA fails every later call until the device is reset. */
    _Atomic cudaError_t fatal;
    atomic_long mapped_count; /* of live allocations */
} context;

/* This thread's current device. */
cudaError_t context_current(context **current);
/* Fails with the context's `fatal`, if it has one. */
cudaError_t context_check(const context *owner);
/* NULL if that device is not open. */
context *context_if_open(int ordinal);
/* Whether the device is still in that open, and so has all that was made in it. */
bool context_is_alive(const context *owner, uint64_t generation);
/* -1 for a device that the runtime did not open. */
int context_ordinal_of(const ferry_device *device);

/* Without opening it. */
cudaError_t context_describe(int ordinal, const ferry_device_info **info);
/* Whether the host may access managed memory while a kernel uses it. `info` is from context_describe. */
bool context_has_concurrent_access(int ordinal, const ferry_device_info *info);

/* Frees all that was made on the current device. */
cudaError_t context_close(void);

#endif
