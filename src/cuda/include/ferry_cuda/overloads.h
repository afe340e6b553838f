/* The runtime's C++ interface: the same calls for typed pointers, variables and kernels. */
#ifndef FERRY_CUDA_OVERLOADS_H
#define FERRY_CUDA_OVERLOADS_H

#include "../cuda_runtime_api.h"

#define FERRY_CUDA_CALL_ static FERRY_CUDA_INLINE_ cudaError_t

template <class T> FERRY_CUDA_CALL_ cudaMalloc(T **pointer, size_t bytes)
{
    return cudaMalloc((void **)pointer, bytes);
}

template <class T> FERRY_CUDA_CALL_ cudaMallocAsync(T **pointer, size_t bytes, cudaStream_t stream)
{
    return cudaMallocAsync((void **)pointer, bytes, stream);
}

template <class T> FERRY_CUDA_CALL_ cudaMallocPitch(T **pointer, size_t *pitch, size_t row_bytes, size_t rows)
{
    return cudaMallocPitch((void **)pointer, pitch, row_bytes, rows);
}

template <class T> FERRY_CUDA_CALL_ cudaMallocManaged(T **pointer, size_t bytes, unsigned flags = cudaMemAttachGlobal)
{
    return cudaMallocManaged((void **)pointer, bytes, flags);
}

template <class T> FERRY_CUDA_CALL_ cudaMallocHost(T **pointer, size_t bytes, unsigned flags = cudaHostAllocDefault)
{
    return cudaHostAlloc((void **)pointer, bytes, flags);
}

template <class T> FERRY_CUDA_CALL_ cudaHostAlloc(T **pointer, size_t bytes, unsigned flags)
{
    return cudaHostAlloc((void **)pointer, bytes, flags);
}

template <class T> FERRY_CUDA_CALL_ cudaHostGetDevicePointer(T **on_device, void *on_host, unsigned flags)
{
    return cudaHostGetDevicePointer((void **)on_device, on_host, flags);
}

FERRY_CUDA_CALL_ cudaMemPrefetchAsync(const void *pointer, size_t bytes, cudaMemLocation to, unsigned,
                                      cudaStream_t stream = 0)
{
    return cudaMemPrefetchAsync(pointer, bytes, to.type == cudaMemLocationTypeDevice ? to.id : cudaCpuDeviceId, stream);
}

FERRY_CUDA_CALL_ cudaMemAdvise(const void *pointer, size_t bytes, cudaMemoryAdvise advice, cudaMemLocation place)
{
    return cudaMemAdvise(pointer, bytes, advice, place.type == cudaMemLocationTypeDevice ? place.id : cudaCpuDeviceId);
}

template <class T> FERRY_CUDA_CALL_ cudaGetSymbolAddress(void **pointer, const T &symbol)
{
    return cudaGetSymbolAddress(pointer, (const void *)&symbol);
}

template <class T> FERRY_CUDA_CALL_ cudaGetSymbolSize(size_t *bytes, const T &symbol)
{
    return cudaGetSymbolSize(bytes, (const void *)&symbol);
}

template <class T>
FERRY_CUDA_CALL_ cudaMemcpyToSymbol(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                    cudaMemcpyKind kind = cudaMemcpyHostToDevice)
{
    return cudaMemcpyToSymbol((const void *)&symbol, from, bytes, offset, kind);
}

template <class T>
FERRY_CUDA_CALL_ cudaMemcpyFromSymbol(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                      cudaMemcpyKind kind = cudaMemcpyDeviceToHost)
{
    return cudaMemcpyFromSymbol(to, (const void *)&symbol, bytes, offset, kind);
}

template <class T>
FERRY_CUDA_CALL_ cudaMemcpyToSymbolAsync(const T &symbol, const void *from, size_t bytes, size_t offset = 0,
                                         cudaMemcpyKind kind = cudaMemcpyHostToDevice, cudaStream_t stream = 0)
{
    return cudaMemcpyToSymbolAsync((const void *)&symbol, from, bytes, offset, kind, stream);
}

template <class T>
FERRY_CUDA_CALL_ cudaMemcpyFromSymbolAsync(void *to, const T &symbol, size_t bytes, size_t offset = 0,
                                           cudaMemcpyKind kind = cudaMemcpyDeviceToHost, cudaStream_t stream = 0)
{
    return cudaMemcpyFromSymbolAsync(to, (const void *)&symbol, bytes, offset, kind, stream);
}

FERRY_CUDA_CALL_ cudaEventCreate(cudaEvent_t *event, unsigned flags)
{
    return cudaEventCreateWithFlags(event, flags);
}

FERRY_CUDA_CALL_ cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, cudaGraphNode_t *, char *, size_t)
{
    return cudaGraphInstantiateWithFlags(executable, graph, 0);
}

template <class T>
FERRY_CUDA_CALL_ cudaLaunchKernel(T *kernel, dim3 grid, dim3 block, void **arguments, size_t shared_bytes = 0,
                                  cudaStream_t stream = 0)
{
    return cudaLaunchKernel((const void *)kernel, grid, block, arguments, shared_bytes, stream);
}

template <class T> FERRY_CUDA_CALL_ cudaFuncGetAttributes(cudaFuncAttributes *attributes, T *kernel)
{
    return cudaFuncGetAttributes(attributes, (const void *)kernel);
}

template <class T> FERRY_CUDA_CALL_ cudaFuncSetAttribute(T *kernel, cudaFuncAttribute attribute, int value)
{
    return cudaFuncSetAttribute((const void *)kernel, attribute, value);
}

template <class T> FERRY_CUDA_CALL_ cudaFuncSetCacheConfig(T *kernel, cudaFuncCache preference)
{
    return cudaFuncSetCacheConfig((const void *)kernel, preference);
}

template <class T> FERRY_CUDA_CALL_ cudaFuncSetSharedMemConfig(T *kernel, cudaSharedMemConfig banks)
{
    return cudaFuncSetSharedMemConfig((const void *)kernel, banks);
}

template <class T>
FERRY_CUDA_CALL_ cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, T kernel, int block_threads,
                                                               size_t shared_bytes)
{
    return cudaOccupancyMaxActiveBlocksPerMultiprocessor(blocks, (const void *)kernel, block_threads, shared_bytes);
}

/* OpenCL does not tell a kernel's registers, so this suggests 256 threads, which any kernel can have on a GPU. */
template <class T>
FERRY_CUDA_CALL_ cudaOccupancyMaxPotentialBlockSize(int *fewest_blocks, int *block_threads, T kernel,
                                                    size_t shared_bytes = 0, int most_threads = 0)
{
    cudaFuncAttributes attributes;
    int device = 0, units = 0, resident = 0;
    cudaError_t error = cudaFuncGetAttributes(&attributes, (const void *)kernel);
    if (error != cudaSuccess)
        return error;
    *block_threads = attributes.maxThreadsPerBlock < 256 ? attributes.maxThreadsPerBlock : 256;
    if (most_threads > 0 && most_threads < *block_threads)
        *block_threads = most_threads;
    if ((error = cudaGetDevice(&device)) == cudaSuccess &&
        (error = cudaDeviceGetAttribute(&units, cudaDevAttrMultiProcessorCount, device)) == cudaSuccess)
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&resident, kernel, *block_threads, shared_bytes);
    *fewest_blocks = units * resident;
    return error;
}
#undef FERRY_CUDA_CALL_

namespace ferry_cuda
{
/* A number as a texel of one channel, and a vector as one of several. */
template <class T> struct texel {
    typedef T channel;
    static const int channels = 1;
};
#define FERRY_CUDA_TEXEL_(type, T, count)  \
    template <> struct texel<type> {       \
        typedef T channel;                 \
        static const int channels = count; \
    };
#define FERRY_CUDA_TEXELS_(name, T) \
    FERRY_CUDA_TEXEL_(name##1, T, 1) FERRY_CUDA_TEXEL_(name##2, T, 2) FERRY_CUDA_TEXEL_(name##4, T, 4)
FERRY_CUDA_EACH_VECTOR_(FERRY_CUDA_TEXELS_)
#undef FERRY_CUDA_TEXELS_
#undef FERRY_CUDA_TEXEL_
} // namespace ferry_cuda

template <class T> static FERRY_CUDA_INLINE_ cudaChannelFormatDesc cudaCreateChannelDesc()
{
    typedef typename ferry_cuda::texel<T>::channel channel;
    const int count = ferry_cuda::texel<T>::channels;
    const int bits = 8 * sizeof(channel);
    const cudaChannelFormatKind kind = channel(0.5) > 0  ? cudaChannelFormatKindFloat
                                       : channel(-1) > 0 ? cudaChannelFormatKindUnsigned
                                                         : cudaChannelFormatKindSigned;
    return cudaCreateChannelDesc(bits, count > 1 ? bits : 0, count > 2 ? bits : 0, count > 3 ? bits : 0, kind);
}

static FERRY_CUDA_INLINE_ cudaChannelFormatDesc cudaCreateChannelDescHalf()
{
    return cudaCreateChannelDesc(16, 0, 0, 0, cudaChannelFormatKindFloat);
}

#endif
