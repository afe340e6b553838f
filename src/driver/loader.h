/* The OpenCL loader's functions, found at run time so that a program starts on a machine without one. */
#ifndef FERRY_DRIVER_LOADER_H
#define FERRY_DRIVER_LOADER_H

#include "driver/opencl_headers.h"

#include <ferry/base.h>

/* All of them are in OpenCL 1.2. */
#define LOADER_FUNCTIONS(X)                   \
    X(BuildProgram)                           \
    X(CreateBuffer)                           \
    X(CreateCommandQueue)                     \
    X(CreateContext)                          \
    X(CreateImage)                            \
    X(CreateKernel)                           \
    X(CreateKernelsInProgram)                 \
    X(CreateProgramWithBinary)                \
    X(CreateProgramWithSource)                \
    X(CreateSampler)                          \
    X(CreateSubBuffer)                        \
    X(CreateSubDevices)                       \
    X(EnqueueBarrierWithWaitList)             \
    X(EnqueueCopyBuffer)                      \
    X(EnqueueCopyBufferRect)                  \
    X(EnqueueCopyBufferToImage)               \
    X(EnqueueCopyImage)                       \
    X(EnqueueCopyImageToBuffer)               \
    X(EnqueueFillBuffer)                      \
    X(EnqueueMapBuffer)                       \
    X(EnqueueMarkerWithWaitList)              \
    X(EnqueueMigrateMemObjects)               \
    X(EnqueueNDRangeKernel)                   \
    X(EnqueueReadBuffer)                      \
    X(EnqueueReadBufferRect)                  \
    X(EnqueueUnmapMemObject)                  \
    X(EnqueueWriteBuffer)                     \
    X(EnqueueWriteBufferRect)                 \
    X(Finish)                                 \
    X(Flush)                                  \
    X(GetCommandQueueInfo)                    \
    X(GetContextInfo)                         \
    X(GetDeviceIDs)                           \
    X(GetDeviceInfo)                          \
    X(GetEventInfo)                           \
    X(GetEventProfilingInfo)                  \
    X(GetExtensionFunctionAddressForPlatform) \
    X(GetKernelArgInfo)                       \
    X(GetKernelInfo)                          \
    X(GetKernelWorkGroupInfo)                 \
    X(GetMemObjectInfo)                       \
    X(GetPlatformIDs)                         \
    X(GetPlatformInfo)                        \
    X(GetProgramBuildInfo)                    \
    X(GetProgramInfo)                         \
    X(GetSupportedImageFormats)               \
    X(ReleaseCommandQueue)                    \
    X(ReleaseContext)                         \
    X(ReleaseDevice)                          \
    X(ReleaseEvent)                           \
    X(ReleaseKernel)                          \
    X(ReleaseMemObject)                       \
    X(ReleaseProgram)                         \
    X(ReleaseSampler)                         \
    X(RetainCommandQueue)                     \
    X(RetainContext)                          \
    X(RetainDevice)                           \
    X(RetainEvent)                            \
    X(RetainMemObject)                        \
    X(SetKernelArg)                           \
    X(WaitForEvents)

/* From OpenCL 2.0 and later, and so NULL with an older loader. */
#define OPTIONAL_LOADER_FUNCTIONS(X) \
    X(CreateBufferWithProperties)    \
    X(CreateProgramWithIL) X(SetKernelArgSVMPointer) X(SetKernelExecInfo) X(SVMAlloc) X(SVMFree)

typedef struct {
#define DECLARE(name) __typeof__(cl##name) *(name);
    LOADER_FUNCTIONS(DECLARE)
    OPTIONAL_LOADER_FUNCTIONS(DECLARE)
#undef DECLARE
} loader_functions;

/* cl.Flush(queue) is clFlush(queue). Filled by loader_open. */
extern loader_functions cl;

/* Not thread-safe: discovery calls it under its lock. */
ferry_status loader_open(void);

#endif
