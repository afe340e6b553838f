/* Launches, and what a program may ask about a kernel. */
#include "base/numbers.h"
#include "messages.h"
#include "modules.h"
#include "registered.h"
#include "streams.h"

#include <ferry.h>

#include <string.h>

enum {
    MAX_VALUE_BYTES = 4096,
    PAGE_BYTES = 4096,
    LEAST_ALIGNMENT = 64,   /* of a buffer in OpenCL */
    MAX_NESTED_LAUNCHES = 8 /* the expression for an argument may itself launch a kernel */
};

typedef struct {
    dim3 grid;
    dim3 block;
    size_t shared_bytes;
    cudaStream_t stream;
    ferry_site site;
} configuration;

typedef struct {
    configuration shape;
    const registry_entry *entry;
    kernel_use use;
    message_buffer *messages;
    ferry_arg args[FERRY_MAX_ARGUMENTS];
    size_t arg_count;
    char values[MAX_VALUE_BYTES];
} launch;

static _Thread_local configuration pushed[MAX_NESTED_LAUNCHES];
static _Thread_local size_t pushed_count;

/* NOLINTBEGIN(bugprone-reserved-identifier): the names that clang calls */
FERRY_API unsigned __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream);

/* The oldest configuration is dropped, since an exception among a launch's arguments leaves one behind for good. */
unsigned __cudaPushCallConfiguration(dim3 grid, dim3 block, size_t shared_bytes, cudaStream_t stream)
{
    pushed[pushed_count++ % MAX_NESTED_LAUNCHES] = (configuration){grid, block, shared_bytes, stream, here()};
    return 0;
}

unsigned __cudaPopCallConfiguration(dim3 *grid, dim3 *block, size_t *shared_bytes, cudaStream_t *stream)
{
    const configuration latest = pushed_count ? pushed[--pushed_count % MAX_NESTED_LAUNCHES] : (configuration){0};
    *grid = latest.grid;
    *block = latest.block;
    *shared_bytes = latest.shared_bytes;
    *stream = latest.stream;
    ferry_cuda_set_site(latest.site.file, latest.site.line);
    return 0;
}
/* NOLINTEND(bugprone-reserved-identifier) */

static size_t most_threads(const ferry_device_info *info, const cuda_kernel *kernel)
{
    return smaller(info->max_block_threads, kernel->max_threads ? kernel->max_threads : MAX_BLOCK_THREADS);
}

static size_t scratch_bytes(const ferry_device_info *info, const cuda_kernel *kernel, size_t threads)
{
    for (size_t i = 0; i < kernel->argument_count; i++)
        if (kernel->arguments[i].kind == CUDA_ARGUMENT_SCRATCH)
            return info->warp_ops == FERRY_WARP_PTX ? 0 : cuda_scratch_bytes(threads);
    return 0;
}

static cudaError_t check_shape(const launch *call)
{
    const ferry_device_info *info = call->shape.stream->owner->info;
    const cuda_kernel *kernel = call->entry->kernel;
    const dim3 grid = call->shape.grid;
    const dim3 block = call->shape.block;
    if (grid.x == 0 || grid.y == 0 || grid.z == 0 || grid.x > INT_MAX || grid.y > MAX_GRID_SIDE ||
        grid.z > MAX_GRID_SIDE || (size_t)grid.x * grid.y * grid.z > INT_MAX)
        return fail(
            cudaErrorInvalidConfiguration,
            "kernel '%s' cannot have a grid of (%u, %u, %u) blocks: it takes 1 to %d, and at most %d along y and z",
            kernel->name, grid.x, grid.y, grid.z, INT_MAX, MAX_GRID_SIDE);
    if (call->use.threads == 0 || call->use.threads > smaller(most_threads(info, kernel), MAX_BLOCK_THREADS) ||
        block.z > MAX_BLOCK_DEPTH)
        return fail(cudaErrorInvalidConfiguration,
                    "kernel '%s' cannot have a block of (%u, %u, %u) threads on %s: it takes 1 to %zu, and at most %d "
                    "along z",
                    kernel->name, block.x, block.y, block.z, info->name, most_threads(info, kernel), MAX_BLOCK_DEPTH);
    const size_t shared_bytes =
        capped_sum(call->shape.shared_bytes, kernel->shared_bytes + scratch_bytes(info, kernel, call->use.threads));
    if (shared_bytes > info->local_memory_bytes)
        return fail(cudaErrorInvalidValue, "kernel '%s' needs %zu bytes of shared memory, and OpenCL has %zu on %s",
                    kernel->name, shared_bytes, info->local_memory_bytes, info->name);
    if (kernel->private_bytes > CUDA_MAX_PRIVATE_BYTES)
        return fail(cudaErrorInvalidValue, "kernel '%s' has %u bytes of arrays in each thread, over the limit of %d",
                    kernel->name, kernel->private_bytes, CUDA_MAX_PRIVATE_BYTES);
    if (kernel->value_bytes > MAX_VALUE_BYTES)
        return fail(cudaErrorInvalidValue, "kernel '%s' has %zu bytes of parameters, over the limit of %d",
                    kernel->name, kernel->value_bytes, MAX_VALUE_BYTES);
    return cudaSuccess;
}

static ferry_arg pointer_arg(ferry_arg_kind kind, const void *pointer)
{
    return ferry_arg_memory(kind, pointer, FERRY_UNTYPED, 1, 0);
}

/* Programs that count from 1 pass `array - 1`, also for an allocation without margins. Finds one that starts less than
 * a page after `pointer`. */
static bool find_allocation_after(const context *owner, const char *pointer, ferry_pointer_info *info)
{
    for (size_t gap = LEAST_ALIGNMENT - (uintptr_t)pointer % LEAST_ALIGNMENT; gap < PAGE_BYTES; gap += LEAST_ALIGNMENT)
        if (ferry_pointer_describe_at(here(), pointer + gap, info, sizeof *info) == FERRY_OK &&
            info->base == pointer + gap)
            return info->device == owner->device && info->kind != FERRY_MEM_PINNED;
    return false;
}

/* A real address that is in no allocation is no mistake until the kernel follows it. Any other means something only
 * near its allocation, and from further away nothing tells which one that is. */
static cudaError_t check_outside_pointer(const launch *call, const char *pointer)
{
    const context *owner = call->shape.stream->owner;
    ferry_pointer_info info;
    if (owner->info->is_checked && ferry_pointer_describe_at(here(), pointer, &info, sizeof info) != FERRY_OK)
        return fail_as(cudaErrorIllegalAddress);
    if (owner->info->has_real_addresses)
        return cudaSuccess;
    return fail(cudaErrorIllegalAddress,
                "kernel '%s' cannot take %p, which is neither in a live allocation nor near one. If it is a shifted "
                "pointer, pass the allocation and shift the index. If the kernel does not use it, pass NULL.",
                call->entry->kernel->name, (const void *)pointer);
}

/* The driver puts mapped allocations side by side. A pointer that is shifted from one into the next still leads to the
 * right memory, unless each launch copies the allocation that it points into. */
static bool may_be_shifted_from_a_neighbour(const context *owner, const ferry_pointer_info *info, const char *pointer)
{
    return info->kind == FERRY_MEM_MAPPED && !owner->info->has_zero_copy && pointer != info->base &&
           owner->mapped_count > 1;
}

/* The kernel gets the start of the allocation, which every driver takes as it is, and an offset. Check mode gets the
 * pointer itself, so that it can tell two streams on two parts of one array from a race. */
static cudaError_t take_pointer(const launch *call, char *value, ferry_arg *arg)
{
    const context *owner = call->shape.stream->owner;
    char *pointer = NULL;
    ferry_pointer_info info;
    memcpy((void *)&pointer, value, sizeof pointer);
    *arg = ferry_null();
    if (!pointer)
        return cudaSuccess;
    const char *origin = owner->info->has_real_addresses ? NULL : ferry_pointer_origin(pointer);
    if (ferry_pointer_describe_at(here(), origin ? origin : pointer, &info, sizeof info) != FERRY_OK || !info.device) {
        if (registered_by(pointer, 1))
            return fail(cudaErrorInvalidDevicePointer,
                        "kernel '%s' cannot reach %p, which is registered memory. Allocate it with cudaHostAlloc.",
                        call->entry->kernel->name, (void *)pointer);
        if (owner->info->has_real_addresses && !owner->info->is_checked)
            return cudaSuccess;
        if (!find_allocation_after(owner, pointer, &info))
            return check_outside_pointer(call, pointer);
    }
    if (info.device != owner->device || info.kind == FERRY_MEM_PINNED)
        return fail(cudaErrorInvalidDevicePointer,
                    "kernel '%s' on device %d cannot reach %p, which is %s. Copy it into memory from cudaMalloc there.",
                    call->entry->kernel->name, owner->ordinal, (void *)pointer,
                    info.device != owner->device ? "another device's" : "host memory");
    if (may_be_shifted_from_a_neighbour(owner, &info, pointer))
        return fail(cudaErrorInvalidDevicePointer,
                    "kernel '%s' cannot take %p, which is not the start of its pinned allocation. Kernels on %s get a "
                    "copy of host memory, so pass the allocation and shift the index.",
                    call->entry->kernel->name, (void *)pointer, owner->info->name);
    const bool is_inside = (uintptr_t)pointer - (uintptr_t)info.base <= info.bytes;
    const char *passed = owner->info->is_checked && is_inside ? pointer : info.base;
    memcpy(value, &(ptrdiff_t){pointer - passed}, sizeof(ptrdiff_t));
    *arg = pointer_arg(FERRY_ARG_POINTER, passed);
    return cudaSuccess;
}

/* Memory that all kernels share goes as an empty range, which check mode sees no race on. */
static cudaError_t take_argument(launch *call, const cuda_argument *wanted, ferry_arg *arg)
{
    cudaStream_t stream = call->shape.stream;
    const cuda_kernel *kernel = call->entry->kernel;
    const ferry_arg_kind common = stream->owner->info->is_checked ? FERRY_ARG_INOUT : FERRY_ARG_POINTER;
    cudaGraph_t capture = stream->capture;
    char *segment = NULL;
    switch (wanted->kind) {
    case CUDA_ARGUMENT_BUFFER:
        return take_pointer(call, call->values + wanted->offset, arg);
    case CUDA_ARGUMENT_VALUES:
        *arg = ferry_arg_memory(FERRY_ARG_VALUE, call->values, FERRY_STRUCT, kernel->value_bytes, 1);
        break;
    case CUDA_ARGUMENT_SEGMENT:
        TRY(module_segment(stream->owner, call->entry, wanted->segment, &segment));
        *arg = pointer_arg(wanted->segment == CUDA_SEGMENT_GLOBAL ? common : FERRY_ARG_POINTER, segment);
        break;
    case CUDA_ARGUMENT_MESSAGES:
        call->messages = capture ? &capture->messages : &stream->messages;
        if (!call->messages->on_device)
            TRY(messages_create(stream->owner, &call->messages->on_device));
        *arg = pointer_arg(common, call->messages->on_device);
        break;
    case CUDA_ARGUMENT_SHARED:
        *arg = ferry_local(round_up(larger(call->shape.shared_bytes, 1), 16));
        break;
    case CUDA_ARGUMENT_SCRATCH:
        *arg = ferry_local(scratch_bytes(stream->owner->info, kernel, call->use.threads));
        break;
    }
    return cudaSuccess;
}

static bool is_passed(const launch *call, cuda_argument_kind kind)
{
    if (kind == CUDA_ARGUMENT_SCRATCH)
        return call->shape.stream->owner->info->warp_ops != FERRY_WARP_PTX;
    return kind != CUDA_ARGUMENT_SHARED || !call->use.fills_shared_memory;
}

/* NVIDIA's driver takes some shared memory itself for a parameter that points there, and programs ask for all of it. */
static bool fills_shared_memory(const launch *call)
{
    const ferry_device_info *info = call->shape.stream->owner->info;
    return info->warp_ops == FERRY_WARP_PTX && call->shape.shared_bytes > 0 &&
           call->shape.shared_bytes + call->entry->kernel->shared_bytes + 32 > info->local_memory_bytes;
}

static cudaError_t take_arguments(launch *call, void *const *arguments)
{
    const cuda_kernel *kernel = call->entry->kernel;
    if (!arguments && kernel->parameter_count > 0)
        return fail_null("the array of arguments");
    memset(call->values, 0, kernel->value_bytes);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        memcpy(call->values + kernel->parameters[i].offset, arguments[i], kernel->parameters[i].bytes);
    call->arg_count = 0;
    for (const cuda_argument *next = kernel->arguments; next < kernel->arguments + kernel->argument_count; next++)
        if (is_passed(call, next->kind))
            TRY(take_argument(call, next, &call->args[call->arg_count++]));
    return cudaSuccess;
}

static cudaError_t queue_launch(const void *stub, configuration shape, void *const *arguments)
{
    launch call;
    TRY(stream_resolve(&shape.stream));
    call.shape = shape;
    call.messages = NULL;
    call.use.threads = capped_product((size_t)shape.block.x * shape.block.y, shape.block.z);
    ferry_kernel *built = NULL;
    TRY(registry_find_kernel(stub, &call.entry));
    TRY(check_shape(&call));
    call.use.fills_shared_memory = fills_shared_memory(&call);
    TRY(module_kernel(shape.stream->owner, call.entry, call.use, &built));
    TRY(take_arguments(&call, arguments));

    TRY(stream_begin_work(shape.stream));
    const ferry_grid grid = ferry_grid_of_blocks_xyz(3, shape.grid.x, shape.grid.y, shape.grid.z, shape.block.x,
                                                     shape.block.y, shape.block.z);
    const bool writes_messages = call.messages && !shape.stream->capture;
    if (writes_messages)
        message_buffer_begin_writing(call.messages, shape.stream);
    const ferry_status status =
        ferry_launch_args_at(here(), shape.stream->queue, built, grid, call.args, call.arg_count);
    if (writes_messages)
        message_buffer_end_writing(shape.stream);
    return stream_end_work(shape.stream, status);
}

cudaError_t cudaLaunchKernel(const void *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes,
                             cudaStream_t stream)
{
    const cudaError_t error =
        queue_launch(kernel, (configuration){grid, block, shared_bytes, stream, here()}, arguments);
    ferry_cuda_set_site(NULL, 0);
    return error;
}

cudaError_t cudaFuncGetAttributes(struct cudaFuncAttributes *attributes, const void *kernel)
{
    const registry_entry *entry = NULL;
    context *owner = NULL;
    if (!attributes)
        return fail_null("the pointer for the attributes");
    TRY(registry_find_kernel(kernel, &entry));
    TRY(context_current(&owner));
    const size_t threads = smaller(most_threads(owner->info, entry->kernel), MAX_BLOCK_THREADS);
    const size_t taken = entry->kernel->shared_bytes + scratch_bytes(owner->info, entry->kernel, threads);
    const size_t room = owner->info->local_memory_bytes;
    *attributes = (struct cudaFuncAttributes){
        .sharedSizeBytes = entry->kernel->shared_bytes,
        .constSizeBytes = entry->module->segment_bytes[CUDA_SEGMENT_CONSTANT],
        .maxThreadsPerBlock = (int)threads,
        .ptxVersion = 70,
        .binaryVersion = 70,
        .maxDynamicSharedSizeBytes = (int)smaller(room - smaller(taken, room), INT_MAX),
    };
    return cudaSuccess;
}

/* A launch may have all the shared memory that there is without asking. */
cudaError_t cudaFuncSetAttribute(const void *kernel, enum cudaFuncAttribute attribute, int value)
{
    struct cudaFuncAttributes attributes;
    TRY(cudaFuncGetAttributes(&attributes, kernel));
    if (attribute == cudaFuncAttributeMaxDynamicSharedMemorySize && value > attributes.maxDynamicSharedSizeBytes)
        return fail(cudaErrorInvalidValue, "OpenCL leaves this kernel %d bytes of dynamic shared memory, not %d",
                    attributes.maxDynamicSharedSizeBytes, value);
    return cudaSuccess;
}

/* An estimate from threads and shared memory alone. */
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *kernel, int block_threads,
                                                          size_t shared_bytes)
{
    struct cudaFuncAttributes attributes;
    cudaDeviceProp device;
    int ordinal = 0;
    if (!blocks || block_threads <= 0)
        return fail(cudaErrorInvalidValue, "the occupancy needs a pointer for it, and a block of at least one thread");
    TRY(cudaFuncGetAttributes(&attributes, kernel));
    TRY(cudaGetDevice(&ordinal));
    TRY(cudaGetDeviceProperties(&device, ordinal));
    const size_t by_threads = (size_t)device.maxThreadsPerMultiProcessor / round_up((size_t)block_threads, 32);
    const size_t by_memory =
        device.sharedMemPerMultiprocessor / larger(capped_sum(attributes.sharedSizeBytes, shared_bytes), 1);
    const size_t resident = smaller(smaller(by_threads, by_memory), (size_t)device.maxBlocksPerMultiProcessor);
    *blocks = block_threads > attributes.maxThreadsPerBlock ? 0 : (int)resident;
    return cudaSuccess;
}
