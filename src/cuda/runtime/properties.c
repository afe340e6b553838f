/* A device in CUDA's terms, and the settings that OpenCL has no counterpart for. */
#include "base/numbers.h"
#include "context.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    STATIC_SHARED_BYTES = 48 << 10,
    MOST_SHARED_BYTES = 227 << 10,
    CONSTANT_BYTES = 64 << 10
};

static int as_int(size_t value)
{
    return (int)smaller(value, INT_MAX);
}

static void read_pci_address(const char *address, cudaDeviceProp *properties)
{
    int *const parts[] = {&properties->pciDomainID, &properties->pciBusID, &properties->pciDeviceID};
    for (size_t i = 0; i < COUNT_OF(parts) && *address; i++) {
        char *end = NULL;
        *parts[i] = (int)strtol(address, &end, 16);
        address = end + (*end != '\0');
    }
}

/* The compute capability is the latest that __CUDA_ARCH__ can have, since a device runs code for any earlier one. */
cudaError_t cudaGetDeviceProperties(cudaDeviceProp *properties, int device)
{
    const ferry_device_info *info = NULL;
    if (!properties)
        return fail_null("the pointer for the properties");
    TRY(context_describe(device, &info));
    const size_t shared_bytes = smaller(info->local_memory_bytes, MOST_SHARED_BYTES);
    *properties = (cudaDeviceProp){
        .totalGlobalMem = info->memory_bytes,
        .totalConstMem = CONSTANT_BYTES,
        .sharedMemPerBlock = smaller(shared_bytes, STATIC_SHARED_BYTES),
        .sharedMemPerBlockOptin = shared_bytes,
        .sharedMemPerMultiprocessor = shared_bytes,
        .memPitch = INT_MAX,
        .textureAlignment = 16,
        .texturePitchAlignment = 16,
        .maxThreadsDim = {as_int(smaller(info->max_block[0], MAX_BLOCK_THREADS)),
                          as_int(smaller(info->max_block[1], MAX_BLOCK_THREADS)),
                          as_int(smaller(info->max_block[2], MAX_BLOCK_DEPTH))},
        .maxGridSize = {INT_MAX, MAX_GRID_SIDE, MAX_GRID_SIDE},
        .maxTexture1D = INT_MAX,
        .maxTexture2D = {INT_MAX, INT_MAX},
        .maxTexture3D = {INT_MAX, INT_MAX, INT_MAX},
        .maxThreadsPerBlock = as_int(smaller(info->max_block_threads, MAX_BLOCK_THREADS)),
        .warpSize = 32,
        .regsPerBlock = 65536,
        .regsPerMultiprocessor = 65536,
        .clockRate = as_int((size_t)info->clock_mhz * 1000),
        .deviceOverlap = 1,
        .multiProcessorCount = as_int(info->compute_units),
        .integrated = info->shares_host_memory,
        .canMapHostMemory = 1,
        .concurrentKernels = 1,
        .l2CacheSize = as_int(info->cache_bytes),
        .maxThreadsPerMultiProcessor = 2 * MAX_BLOCK_THREADS,
        .maxBlocksPerMultiProcessor = 32,
        .asyncEngineCount = 2,
        .unifiedAddressing = 1,
        .major = 9,
        .managedMemory = 1,
        .concurrentManagedAccess = context_has_concurrent_access(device, info),
        .memoryPoolsSupported = 1,
    };
    snprintf(properties->name, sizeof properties->name, "%s", info->name);
    read_pci_address(info->pci_address, properties);
    return cudaSuccess;
}

/* -1 for what is no attribute. */
static int attribute_of(const cudaDeviceProp *properties, enum cudaDeviceAttr attribute)
{
#define MEMBER_CASE(member, name, number) \
    case cudaDevAttr##name:               \
        return properties->member;
    switch (attribute) {
        FERRY_CUDA_EACH_ATTRIBUTE_(MEMBER_CASE)
    case cudaDevAttrMaxBlockDimX:
    case cudaDevAttrMaxBlockDimY:
    case cudaDevAttrMaxBlockDimZ:
        return properties->maxThreadsDim[attribute - cudaDevAttrMaxBlockDimX];
    case cudaDevAttrMaxGridDimX:
    case cudaDevAttrMaxGridDimY:
    case cudaDevAttrMaxGridDimZ:
        return properties->maxGridSize[attribute - cudaDevAttrMaxGridDimX];
    case cudaDevAttrMaxSharedMemoryPerBlock:
        return as_int(properties->sharedMemPerBlock);
    case cudaDevAttrTotalConstantMemory:
        return as_int(properties->totalConstMem);
    case cudaDevAttrMaxPitch:
        return as_int(properties->memPitch);
    case cudaDevAttrTextureAlignment:
        return as_int(properties->textureAlignment);
    case cudaDevAttrMaxSharedMemoryPerMultiprocessor:
        return as_int(properties->sharedMemPerMultiprocessor);
    case cudaDevAttrMaxSharedMemoryPerBlockOptin:
        return as_int(properties->sharedMemPerBlockOptin);
    }
    return -1;
}

cudaError_t cudaDeviceGetAttribute(int *value, enum cudaDeviceAttr attribute, int device)
{
    cudaDeviceProp properties;
    if (!value)
        return fail_null("the pointer for the value");
    TRY(cudaGetDeviceProperties(&properties, device));
    const int found = attribute_of(&properties, attribute);
    if (found < 0)
        return fail(cudaErrorInvalidValue, "%d is no attribute that Ferry knows", (int)attribute);
    *value = found;
    return cudaSuccess;
}

cudaError_t cudaDeviceGetPCIBusId(char *address, int room, int device)
{
    const ferry_device_info *info = NULL;
    if (!address || room <= 0)
        return fail(cudaErrorInvalidValue, "there is no room for the address");
    TRY(context_describe(device, &info));
    snprintf(address, (size_t)room, "%s", info->pci_address);
    return cudaSuccess;
}

cudaError_t cudaDeviceCanAccessPeer(int *can_access, int device, int peer)
{
    const ferry_device_info *info = NULL;
    if (!can_access)
        return fail_null("the pointer for the answer");
    TRY(context_describe(device, &info));
    TRY(context_describe(peer, &info));
    *can_access = 0;
    return cudaSuccess;
}

cudaError_t cudaDeviceEnablePeerAccess(int peer, unsigned flags)
{
    (void)flags;
    return fail(cudaErrorPeerAccessUnsupported, "kernels cannot reach the memory of device %d. Use cudaMemcpyPeer.",
                peer);
}

cudaError_t cudaDeviceDisablePeerAccess(int peer)
{
    return fail(cudaErrorPeerAccessNotEnabled, "access to device %d is not enabled", peer);
}

cudaError_t cudaRuntimeGetVersion(int *version)
{
    if (!version)
        return fail_null("the pointer for the version");
    *version = CUDART_VERSION;
    return cudaSuccess;
}

cudaError_t cudaDriverGetVersion(int *version)
{
    return cudaRuntimeGetVersion(version);
}

cudaError_t cudaDeviceGetStreamPriorityRange(int *least, int *greatest)
{
    if (least)
        *least = 0;
    if (greatest)
        *greatest = 0;
    return cudaSuccess;
}

cudaError_t cudaSetDeviceFlags(unsigned flags)
{
    (void)flags;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetLimit(enum cudaLimit limit, size_t value)
{
    (void)limit, (void)value;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetCacheConfig(enum cudaFuncCache preference)
{
    (void)preference;
    return cudaSuccess;
}

cudaError_t cudaDeviceSetSharedMemConfig(enum cudaSharedMemConfig banks)
{
    (void)banks;
    return cudaSuccess;
}

cudaError_t cudaFuncSetCacheConfig(const void *kernel, enum cudaFuncCache preference)
{
    (void)kernel, (void)preference;
    return cudaSuccess;
}

cudaError_t cudaFuncSetSharedMemConfig(const void *kernel, enum cudaSharedMemConfig banks)
{
    (void)kernel, (void)banks;
    return cudaSuccess;
}

cudaError_t cudaProfilerStart(void)
{
    return cudaSuccess;
}

cudaError_t cudaProfilerStop(void)
{
    return cudaSuccess;
}
