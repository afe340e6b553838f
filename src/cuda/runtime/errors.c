#define ERROR_DEFINITIONS
#include "errors.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>

static _Thread_local ferry_site current_site;
static _Thread_local cudaError_t last_error;

void ferry_cuda_set_site(const char *file, int line)
{
    current_site = ferry_site_of(file, line);
}

ferry_site here(void)
{
    return current_site;
}

/* A call that fails in each pass of a loop is reported once. */
static bool is_new_error(cudaError_t error)
{
    static _Thread_local struct {
        ferry_site site;
        cudaError_t error;
    } reported[16];
    static _Thread_local size_t count;
    for (size_t i = 0; i < COUNT_OF(reported); i++)
        if (reported[i].error == error && reported[i].site.file == current_site.file &&
            reported[i].site.line == current_site.line)
            return false;
    reported[count % COUNT_OF(reported)].site = current_site;
    reported[count++ % COUNT_OF(reported)].error = error;
    return true;
}

cudaError_t fail_again(cudaError_t error)
{
    return last_error = error;
}

cudaError_t fail_as(cudaError_t error)
{
    if (is_new_error(error))
        fprintf(stderr, "ferry: %s (%s)\n", ferry_last_error(), cudaGetErrorName(error));
    return fail_again(error);
}

cudaError_t fail(cudaError_t error, const char *format, ...)
{
    char cause[2048];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    ferry_set_error_at(current_site, FERRY_ERR_USER, "%s", cause);
    return fail_as(error);
}

cudaError_t fail_null(const char *what)
{
    return fail(cudaErrorInvalidValue, "%s is NULL", what);
}

cudaError_t from_ferry(ferry_status status)
{
    switch (status) {
    case FERRY_OK:
        return cudaSuccess;
    case FERRY_PENDING:
        return cudaErrorNotReady;
    case FERRY_ERR_INVALID:
        return fail_as(cudaErrorInvalidValue);
    case FERRY_ERR_NO_DEVICE:
        return fail_as(cudaErrorNoDevice);
    case FERRY_ERR_BUILD:
        return fail_as(cudaErrorNoKernelImageForDevice);
    case FERRY_ERR_IO:
        return fail_as(cudaErrorOperatingSystem);
    case FERRY_ERR_OUT_OF_MEMORY:
        return fail_as(cudaErrorMemoryAllocation);
    case FERRY_ERR_LIMIT:
        return fail_as(cudaErrorLaunchOutOfResources);
    case FERRY_ERR_UNSUPPORTED:
        return fail_as(cudaErrorNotSupported);
    case FERRY_ERR_DEVICE_LOST:
        return fail_as(cudaErrorLaunchFailure);
    case FERRY_ERR_FORKED:
        return fail_as(cudaErrorInitializationError);
    case FERRY_ERR_CHECK:
        return fail_as(cudaErrorIllegalAddress);
    case FERRY_ERR_DRIVER:
    case FERRY_ERR_USER:
        break;
    }
    return fail_as(cudaErrorUnknown);
}

cudaError_t cudaPeekAtLastError(void)
{
    return last_error;
}

cudaError_t cudaGetLastError(void)
{
    const cudaError_t error = last_error;
    last_error = cudaSuccess;
    return error;
}

typedef struct {
    cudaError_t error;
    const char *name;
    const char *words;
} description;

static description describe(cudaError_t error)
{
#define DESCRIPTION(name, number, words) {name, #name, words},
    static const description known[] = {FERRY_CUDA_EACH_ERROR_(DESCRIPTION)};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].error == error)
            return known[i];
    return (description){error, "unrecognized error code", "unrecognized error code"};
}

const char *cudaGetErrorName(cudaError_t error)
{
    return describe(error).name;
}

const char *cudaGetErrorString(cudaError_t error)
{
    return describe(error).words;
}
