/* cudaMalloc and the other calls that allocate, free and describe memory. */
#include "base/numbers.h"
#include "managed_pages.h"
#include "margins.h"
#include "registered.h"
#include "streams.h"

#include <ferry.h>

enum {
    PITCH_MULTIPLE = 512
};

static cudaError_t allocate(void **pointer, ferry_memory_kind kind, size_t bytes)
{
    context *owner = NULL;
    if (!pointer)
        return fail_null("the pointer for the address");
    *pointer = NULL;
    TRY(context_current(&owner));
    if (bytes == 0)
        return cudaSuccess;
    if (kind == FERRY_MEM_MAPPED && owner->info->has_real_addresses && !owner->info->has_zero_copy)
        kind = FERRY_MEM_PINNED;
    *pointer = allocate_with_margins(owner, kind, bytes);
    if (*pointer && kind == FERRY_MEM_MANAGED && !owner->info->has_real_addresses &&
        !managed_pages_add(*pointer, bytes, owner->ordinal)) {
        ferry_free_at(here(), *pointer);
        *pointer = NULL;
        return fail(cudaErrorMemoryAllocation, "the host is out of memory");
    }
    if (*pointer) {
        owner->mapped_count += kind == FERRY_MEM_MAPPED;
        return cudaSuccess;
    }
    const ferry_status status = ferry_last_status();
    return status == FERRY_ERR_LIMIT || status == FERRY_ERR_INVALID ? fail_as(cudaErrorMemoryAllocation)
                                                                    : from_ferry(status);
}

cudaError_t cudaMalloc(void **pointer, size_t bytes)
{
    return allocate(pointer, FERRY_MEM_DEVICE, bytes);
}

cudaError_t cudaMallocAsync(void **pointer, size_t bytes, cudaStream_t stream)
{
    int current = 0;
    TRY(stream_resolve(&stream));
    TRY(stream_refuse_if_capturing(stream, "allocate on a stream"));
    TRY(stream_pass_turn(stream));
    cudaGetDevice(&current);
    if (current == stream->owner->ordinal)
        return cudaMalloc(pointer, bytes);
    TRY(cudaSetDevice(stream->owner->ordinal));
    const cudaError_t error = cudaMalloc(pointer, bytes);
    cudaSetDevice(current);
    return error;
}

cudaError_t cudaMallocPitch(void **pointer, size_t *pitch, size_t row_bytes, size_t rows)
{
    if (!pitch)
        return fail_null("the pointer for the pitch");
    *pitch = capped_product(divide_up(row_bytes, PITCH_MULTIPLE), PITCH_MULTIPLE);
    return cudaMalloc(pointer, capped_product(*pitch, rows));
}

cudaError_t cudaMalloc3D(struct cudaPitchedPtr *pitched, struct cudaExtent extent)
{
    if (!pitched)
        return fail_null("the pointer for the allocation");
    *pitched = make_cudaPitchedPtr(NULL, 0, extent.width, extent.height);
    return cudaMallocPitch(&pitched->ptr, &pitched->pitch, extent.width, capped_product(extent.height, extent.depth));
}

cudaError_t cudaMallocManaged(void **pointer, size_t bytes, unsigned flags)
{
    (void)flags;
    return allocate(pointer, FERRY_MEM_MANAGED, bytes);
}

/* Under CUDA's unified addressing a kernel may take any pinned memory, and that is what Ferry calls mapped. */
cudaError_t cudaHostAlloc(void **pointer, size_t bytes, unsigned flags)
{
    (void)flags;
    return allocate(pointer, FERRY_MEM_MAPPED, bytes);
}

cudaError_t cudaMallocHost(void **pointer, size_t bytes)
{
    return cudaHostAlloc(pointer, bytes, cudaHostAllocDefault);
}

static cudaError_t describe(const void *pointer, ferry_pointer_info *info)
{
    return from_ferry(ferry_pointer_describe_at(here(), pointer, info, sizeof *info));
}

static cudaError_t release(void *pointer, const ferry_pointer_info *info)
{
    if (info->kind == FERRY_MEM_MANAGED && pointer == info->base)
        managed_pages_remove(pointer, info->bytes);
    TRY(from_ferry(ferry_free_at(here(), pointer)));
    const int ordinal = context_ordinal_of(info->device);
    if (info->kind == FERRY_MEM_MAPPED && ordinal >= 0)
        context_if_open(ordinal)->mapped_count--;
    return cudaSuccess;
}

/* Programs count on the wait that CUDA makes here, before they read managed or mapped memory. */
static cudaError_t wait_and_free(void *pointer)
{
    ferry_pointer_info info;
    context *owner = NULL;
    if (!pointer)
        return context_current(&owner);
    TRY(describe(pointer, &info));
    const int ordinal = context_ordinal_of(info.device);
    if (ordinal < 0)
        return fail(cudaErrorInvalidValue, "%p is not from cudaMalloc or another CUDA allocator", pointer);
    const cudaError_t waited = streams_wait_for_all(context_if_open(ordinal));
    TRY(release(pointer, &info));
    return waited;
}

cudaError_t cudaFree(void *pointer)
{
    return wait_and_free(pointer);
}

cudaError_t cudaFreeHost(void *pointer)
{
    return wait_and_free(pointer);
}

cudaError_t cudaFreeAsync(void *pointer, cudaStream_t stream)
{
    TRY(stream_resolve(&stream));
    TRY(stream_refuse_if_capturing(stream, "free on a stream"));
    TRY(stream_pass_turn(stream));
    if (!pointer)
        return cudaSuccess;
    ferry_pointer_info info;
    TRY(describe(pointer, &info));
    return release(pointer, &info);
}

cudaError_t cudaPointerGetAttributes(struct cudaPointerAttributes *attributes, const void *pointer)
{
    if (!attributes)
        return fail_null("the pointer for the attributes");
    *attributes = (struct cudaPointerAttributes){.device = cudaInvalidDeviceId, .hostPointer = (void *)pointer};
    const context *registrar = registered_by(pointer, 1);
    if (registrar) {
        attributes->type = cudaMemoryTypeHost;
        attributes->device = registrar->ordinal;
    }
    ferry_pointer_info info;
    if (!pointer || ferry_pointer_describe_at(here(), pointer, &info, sizeof info) != FERRY_OK || !info.device)
        return cudaSuccess;
    attributes->device = context_ordinal_of(info.device);
    attributes->devicePointer = (void *)pointer;
    if (info.kind == FERRY_MEM_DEVICE) {
        attributes->type = cudaMemoryTypeDevice;
        attributes->hostPointer = NULL;
    } else {
        attributes->type = info.kind == FERRY_MEM_MANAGED ? cudaMemoryTypeManaged : cudaMemoryTypeHost;
    }
    return cudaSuccess;
}

cudaError_t cudaHostGetDevicePointer(void **on_device, void *on_host, unsigned flags)
{
    (void)flags;
    ferry_pointer_info info;
    if (!on_device)
        return fail_null("the pointer for the address");
    TRY(describe(on_host, &info));
    if (info.kind != FERRY_MEM_MAPPED && info.kind != FERRY_MEM_MANAGED)
        return fail(cudaErrorInvalidValue, "kernels cannot reach %p. Allocate it with cudaHostAlloc.", on_host);
    *on_device = on_host;
    return cudaSuccess;
}

cudaError_t cudaMemGetInfo(size_t *available, size_t *total)
{
    context *owner = NULL;
    ferry_memory_usage usage;
    TRY(context_current(&owner));
    TRY(from_ferry(ferry_memory_describe_at(here(), owner->device, &usage, sizeof usage)));
    if (available)
        *available = usage.available;
    if (total)
        *total = usage.budget;
    return cudaSuccess;
}

static cudaError_t check_managed(const void *pointer, size_t bytes, ferry_pointer_info *info)
{
    TRY(describe(pointer, info));
    if (info->kind != FERRY_MEM_MANAGED || bytes > info->bytes - (size_t)((const char *)pointer - (char *)info->base))
        return fail(cudaErrorInvalidValue, "the %zu bytes at %p are not managed memory", bytes, pointer);
    return cudaSuccess;
}

cudaError_t cudaMemPrefetchAsync(const void *pointer, size_t bytes, int device, cudaStream_t stream)
{
    ferry_pointer_info info;
    TRY(check_managed(pointer, bytes, &info));
    TRY(stream_resolve(&stream));
    if (stream->capture || info.device != stream->owner->device)
        return stream_pass_turn(stream);
    TRY(stream_begin_work(stream));
    const ferry_side side = device == cudaCpuDeviceId ? FERRY_SIDE_HOST : FERRY_SIDE_DEVICE;
    return stream_end_work(stream, ferry_prefetch_at(here(), stream->queue, pointer, bytes, side));
}

cudaError_t cudaStreamAttachMemAsync(cudaStream_t stream, void *pointer, size_t bytes, unsigned flags)
{
    (void)pointer, (void)bytes, (void)flags;
    TRY(stream_resolve(&stream));
    return stream_pass_turn(stream);
}

/* Ferry's hints are for a whole allocation, and the latest replaces the others. */
cudaError_t cudaMemAdvise(const void *pointer, size_t bytes, enum cudaMemoryAdvise advice, int device)
{
    ferry_pointer_info info;
    TRY(check_managed(pointer, bytes, &info));
    if (advice == cudaMemAdviseSetAccessedBy || advice == cudaMemAdviseUnsetAccessedBy)
        return cudaSuccess;
    ferry_hint_options hints = {.struct_size = sizeof hints, .read_mostly = advice == cudaMemAdviseSetReadMostly};
    if (advice == cudaMemAdviseSetPreferredLocation)
        hints.preferred = device == cudaCpuDeviceId ? FERRY_SIDE_HOST : FERRY_SIDE_DEVICE;
    return from_ferry(ferry_hint_at(here(), pointer, &hints));
}
