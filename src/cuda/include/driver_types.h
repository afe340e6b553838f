/* The types and constants of the CUDA runtime. */
#ifndef FERRY_CUDA_DRIVER_TYPES_H
#define FERRY_CUDA_DRIVER_TYPES_H

/* NVIDIA's samples test for this name to learn whether the types are there. */
#define __DRIVER_TYPES_H__

#include "ferry_cuda/errors.h"
#include "vector_types.h"

#include <limits.h>
#include <stddef.h>

#define FERRY_CUDA_ENUMERATOR_(name, number, words) name = (number),
typedef enum cudaError {
    FERRY_CUDA_EACH_ERROR_(FERRY_CUDA_ENUMERATOR_)
} cudaError_t;
#undef FERRY_CUDA_ENUMERATOR_

typedef struct CUstream_st *cudaStream_t;
typedef struct CUevent_st *cudaEvent_t;
typedef struct CUgraph_st *cudaGraph_t;
typedef struct CUgraphExec_st *cudaGraphExec_t;
typedef struct CUgraphNode_st *cudaGraphNode_t;
typedef void (*cudaHostFn_t)(void *user);
typedef void (*cudaStreamCallback_t)(cudaStream_t stream, cudaError_t status, void *user);

#define cudaStreamLegacy ((cudaStream_t)0x1)
#define cudaStreamPerThread ((cudaStream_t)0x2)
#define cudaStreamDefault 0x0
#define cudaStreamNonBlocking 0x1

#define cudaEventDefault 0x0
#define cudaEventBlockingSync 0x1
#define cudaEventDisableTiming 0x2

#define cudaHostAllocDefault 0x0
#define cudaHostAllocPortable 0x1
#define cudaHostAllocMapped 0x2
#define cudaHostAllocWriteCombined 0x4
#define cudaHostRegisterDefault 0x0
#define cudaHostRegisterPortable 0x1
#define cudaHostRegisterMapped 0x2
#define cudaHostRegisterReadOnly 0x8
#define cudaMemAttachGlobal 0x1
#define cudaMemAttachHost 0x2
#define cudaMemAttachSingle 0x4

#define cudaDeviceScheduleAuto 0x0
#define cudaDeviceScheduleSpin 0x1
#define cudaDeviceScheduleYield 0x2
#define cudaDeviceScheduleBlockingSync 0x4
#define cudaDeviceBlockingSync 0x4
#define cudaDeviceMapHost 0x8
#define cudaDeviceLmemResizeToMax 0x10
#define cudaCpuDeviceId (-1)
#define cudaInvalidDeviceId (-2)

enum cudaMemcpyKind {
    cudaMemcpyHostToHost,
    cudaMemcpyHostToDevice,
    cudaMemcpyDeviceToHost,
    cudaMemcpyDeviceToDevice,
    cudaMemcpyDefault
};

enum cudaMemoryType {
    cudaMemoryTypeUnregistered,
    cudaMemoryTypeHost,
    cudaMemoryTypeDevice,
    cudaMemoryTypeManaged
};

enum cudaMemoryAdvise {
    cudaMemAdviseSetReadMostly = 1,
    cudaMemAdviseUnsetReadMostly,
    cudaMemAdviseSetPreferredLocation,
    cudaMemAdviseUnsetPreferredLocation,
    cudaMemAdviseSetAccessedBy,
    cudaMemAdviseUnsetAccessedBy
};

enum cudaMemLocationType {
    cudaMemLocationTypeInvalid,
    cudaMemLocationTypeDevice,
    cudaMemLocationTypeHost
};

struct cudaMemLocation {
    enum cudaMemLocationType type;
    int id;
};

struct cudaPointerAttributes {
    enum cudaMemoryType type;
    int device;
    void *devicePointer;
    void *hostPointer;
};

typedef struct cudaArray *cudaArray_t;
typedef const struct cudaArray *cudaArray_const_t;

/* A width counts bytes, or elements where an array is involved. */
struct cudaExtent {
    size_t width, height, depth;
};

struct cudaPos {
    size_t x, y, z;
};

struct cudaPitchedPtr {
    void *ptr;
    size_t pitch, xsize, ysize;
};

struct cudaMemcpy3DParms {
    cudaArray_t srcArray;
    struct cudaPos srcPos;
    struct cudaPitchedPtr srcPtr;
    cudaArray_t dstArray;
    struct cudaPos dstPos;
    struct cudaPitchedPtr dstPtr;
    struct cudaExtent extent;
    enum cudaMemcpyKind kind;
};

enum cudaStreamCaptureMode {
    cudaStreamCaptureModeGlobal,
    cudaStreamCaptureModeThreadLocal,
    cudaStreamCaptureModeRelaxed
};

enum cudaStreamCaptureStatus {
    cudaStreamCaptureStatusNone,
    cudaStreamCaptureStatusActive,
    cudaStreamCaptureStatusInvalidated
};

enum cudaFuncCache {
    cudaFuncCachePreferNone,
    cudaFuncCachePreferShared,
    cudaFuncCachePreferL1,
    cudaFuncCachePreferEqual
};

enum cudaSharedMemConfig {
    cudaSharedMemBankSizeDefault,
    cudaSharedMemBankSizeFourByte,
    cudaSharedMemBankSizeEightByte
};

enum cudaFuncAttribute {
    cudaFuncAttributeMaxDynamicSharedMemorySize = 8,
    cudaFuncAttributePreferredSharedMemoryCarveout
};

enum cudaSharedCarveout {
    cudaSharedmemCarveoutDefault = -1,
    cudaSharedmemCarveoutMaxL1 = 0,
    cudaSharedmemCarveoutMaxShared = 100
};

struct cudaFuncAttributes {
    size_t sharedSizeBytes;
    size_t constSizeBytes;
    size_t localSizeBytes;
    int maxThreadsPerBlock;
    int numRegs; /* 0: OpenCL does not tell */
    int ptxVersion;
    int binaryVersion;
    int maxDynamicSharedSizeBytes;
};

enum cudaLimit {
    cudaLimitStackSize,
    cudaLimitPrintfFifoSize,
    cudaLimitMallocHeapSize
};

enum cudaComputeMode {
    cudaComputeModeDefault,
    cudaComputeModeExclusive,
    cudaComputeModeProhibited,
    cudaComputeModeExclusiveProcess
};

/* The members of cudaDeviceProp that are ints, each with the attribute that reads it and that attribute's number. */
#define FERRY_CUDA_EACH_ATTRIBUTE_(X)                               \
    X(maxThreadsPerBlock, MaxThreadsPerBlock, 1)                    \
    X(warpSize, WarpSize, 10)                                       \
    X(regsPerBlock, MaxRegistersPerBlock, 12)                       \
    X(clockRate, ClockRate, 13)                                     \
    X(deviceOverlap, GpuOverlap, 15)                                \
    X(multiProcessorCount, MultiProcessorCount, 16)                 \
    X(kernelExecTimeoutEnabled, KernelExecTimeout, 17)              \
    X(integrated, Integrated, 18)                                   \
    X(canMapHostMemory, CanMapHostMemory, 19)                       \
    X(computeMode, ComputeMode, 20)                                 \
    X(concurrentKernels, ConcurrentKernels, 31)                     \
    X(ECCEnabled, EccEnabled, 32)                                   \
    X(pciBusID, PciBusId, 33)                                       \
    X(pciDeviceID, PciDeviceId, 34)                                 \
    X(tccDriver, TccDriver, 35)                                     \
    X(memoryClockRate, MemoryClockRate, 36)                         \
    X(memoryBusWidth, GlobalMemoryBusWidth, 37)                     \
    X(l2CacheSize, L2CacheSize, 38)                                 \
    X(maxThreadsPerMultiProcessor, MaxThreadsPerMultiProcessor, 39) \
    X(asyncEngineCount, AsyncEngineCount, 40)                       \
    X(unifiedAddressing, UnifiedAddressing, 41)                     \
    X(pciDomainID, PciDomainId, 50)                                 \
    X(major, ComputeCapabilityMajor, 75)                            \
    X(minor, ComputeCapabilityMinor, 76)                            \
    X(streamPrioritiesSupported, StreamPrioritiesSupported, 78)     \
    X(regsPerMultiprocessor, MaxRegistersPerMultiprocessor, 82)     \
    X(managedMemory, ManagedMemory, 83)                             \
    X(isMultiGpuBoard, IsMultiGpuBoard, 84)                         \
    X(pageableMemoryAccess, PageableMemoryAccess, 88)               \
    X(concurrentManagedAccess, ConcurrentManagedAccess, 89)         \
    X(cooperativeLaunch, CooperativeLaunch, 95)                     \
    X(maxBlocksPerMultiProcessor, MaxBlocksPerMultiprocessor, 106)  \
    X(memoryPoolsSupported, MemoryPoolsSupported, 115)

enum cudaDeviceAttr {
#define FERRY_CUDA_ENUMERATOR_(member, name, number) cudaDevAttr##name = (number),
    FERRY_CUDA_EACH_ATTRIBUTE_(FERRY_CUDA_ENUMERATOR_)
#undef FERRY_CUDA_ENUMERATOR_
    cudaDevAttrMaxBlockDimX = 2,
    cudaDevAttrMaxBlockDimY,
    cudaDevAttrMaxBlockDimZ,
    cudaDevAttrMaxGridDimX,
    cudaDevAttrMaxGridDimY,
    cudaDevAttrMaxGridDimZ,
    cudaDevAttrMaxSharedMemoryPerBlock,
    cudaDevAttrTotalConstantMemory,
    cudaDevAttrMaxPitch = 11,
    cudaDevAttrTextureAlignment = 14,
    cudaDevAttrMaxSharedMemoryPerMultiprocessor = 81,
    cudaDevAttrMaxSharedMemoryPerBlockOptin = 97
};

/* What OpenCL does not tell, such as the memory's clock and width, is 0. */
typedef struct cudaDeviceProp {
    char name[256];
    size_t totalGlobalMem;
    size_t totalConstMem;
    size_t sharedMemPerBlock;
    size_t sharedMemPerBlockOptin;
    size_t sharedMemPerMultiprocessor;
    size_t memPitch;
    size_t textureAlignment;
    size_t texturePitchAlignment;
    int maxThreadsDim[3];
    int maxGridSize[3];
    int maxTexture1D;
    int maxTexture2D[2];
    int maxTexture3D[3];
#define FERRY_CUDA_MEMBER_(member, name, number) int member;
    FERRY_CUDA_EACH_ATTRIBUTE_(FERRY_CUDA_MEMBER_)
#undef FERRY_CUDA_MEMBER_
} cudaDeviceProp;

#endif
