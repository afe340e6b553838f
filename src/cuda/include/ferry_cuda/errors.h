/* Each error's name, its number and what cudaGetErrorString says. Ferry returns some, and programs name the rest. */
#ifndef FERRY_CUDA_ERRORS_H
#define FERRY_CUDA_ERRORS_H

#define FERRY_CUDA_EACH_ERROR_(X)                                                                   \
    X(cudaSuccess, 0, "no error")                                                                   \
    X(cudaErrorInvalidValue, 1, "invalid argument")                                                 \
    X(cudaErrorMemoryAllocation, 2, "out of memory")                                                \
    X(cudaErrorInitializationError, 3, "the runtime could not start")                               \
    X(cudaErrorCudartUnloading, 4, "the process is ending")                                         \
    X(cudaErrorInvalidConfiguration, 9, "invalid configuration argument")                           \
    X(cudaErrorInvalidPitchValue, 12, "invalid pitch argument")                                     \
    X(cudaErrorInvalidSymbol, 13, "invalid device symbol")                                          \
    X(cudaErrorInvalidHostPointer, 16, "invalid host pointer")                                      \
    X(cudaErrorInvalidDevicePointer, 17, "invalid device pointer")                                  \
    X(cudaErrorInvalidTexture, 18, "invalid texture")                                               \
    X(cudaErrorInvalidChannelDescriptor, 20, "invalid channel descriptor")                          \
    X(cudaErrorInvalidMemcpyDirection, 21, "invalid direction for a copy")                          \
    X(cudaErrorInvalidFilterSetting, 26, "only floating-point results can be filtered")             \
    X(cudaErrorInvalidNormSetting, 27, "only 8-bit and 16-bit integers can be read as normalized")  \
    X(cudaErrorInsufficientDriver, 35, "the driver is too old")                                     \
    X(cudaErrorSetOnActiveProcess, 708, "the device is in use already")                             \
    X(cudaErrorDevicesUnavailable, 46, "no device is free")                                         \
    X(cudaErrorMissingConfiguration, 52, "a kernel was called without a launch configuration")      \
    X(cudaErrorInvalidDeviceFunction, 98, "invalid device function")                                \
    X(cudaErrorNoDevice, 100, "no OpenCL device was found")                                         \
    X(cudaErrorInvalidDevice, 101, "invalid device ordinal")                                        \
    X(cudaErrorInvalidKernelImage, 200, "the kernels cannot be read")                               \
    X(cudaErrorNoKernelImageForDevice, 209, "the kernels cannot be built for this device")          \
    X(cudaErrorUnsupportedLimit, 215, "the device has no such limit")                               \
    X(cudaErrorPeerAccessUnsupported, 217, "these devices cannot reach each other's memory")        \
    X(cudaErrorOperatingSystem, 304, "a call of the operating system failed")                       \
    X(cudaErrorInvalidResourceHandle, 400, "invalid resource handle")                               \
    X(cudaErrorIllegalState, 401, "the call does not fit the object's state")                       \
    X(cudaErrorSymbolNotFound, 500, "no such symbol")                                               \
    X(cudaErrorNotReady, 600, "device not ready")                                                   \
    X(cudaErrorIllegalAddress, 700, "a kernel used an illegal address")                             \
    X(cudaErrorLaunchOutOfResources, 701, "too many resources requested for launch")                \
    X(cudaErrorLaunchTimeout, 702, "a kernel ran for too long")                                     \
    X(cudaErrorPeerAccessAlreadyEnabled, 704, "peer access is on already")                          \
    X(cudaErrorPeerAccessNotEnabled, 705, "peer access is off")                                     \
    X(cudaErrorAssert, 710, "device-side assert triggered")                                         \
    X(cudaErrorHostMemoryAlreadyRegistered, 712, "the host memory is registered already")           \
    X(cudaErrorHostMemoryNotRegistered, 713, "the host memory is not registered")                   \
    X(cudaErrorMisalignedAddress, 716, "misaligned address")                                        \
    X(cudaErrorLaunchFailure, 719, "the device failed while it ran a command")                      \
    X(cudaErrorNotPermitted, 800, "operation not permitted")                                        \
    X(cudaErrorNotSupported, 801, "operation not supported")                                        \
    X(cudaErrorStreamCaptureUnsupported, 900, "this cannot be done while a stream is capturing")    \
    X(cudaErrorStreamCaptureInvalidated, 901, "an earlier error spoiled the capture")               \
    X(cudaErrorStreamCaptureUnmatched, 903, "the capture began on another stream")                  \
    X(cudaErrorStreamCaptureImplicit, 906, "the default stream would depend on a capturing stream") \
    X(cudaErrorCapturedEvent, 907, "the event was recorded in a capture")                           \
    X(cudaErrorUnknown, 999, "unknown error")

#endif
