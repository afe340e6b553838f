/* Errors of the CUDA runtime: each thread's last error, and the source line of the current call for its message. */
#ifndef FERRY_CUDA_RUNTIME_ERRORS_H
#define FERRY_CUDA_RUNTIME_ERRORS_H

#include <cuda_runtime_api.h>
#include <ferry/base.h>

/* `ferry cc` puts this before each call of the runtime in a .cu file, and again with NULL after it. */
FERRY_API void ferry_cuda_set_site(const char *file, int line);
ferry_site here(void);

/* Each of these makes its result the thread's last error, and prints the cause: most programs test no result. */
cudaError_t fail(cudaError_t error, const char *format, ...) FERRY_PRINTF_(2);
cudaError_t fail_null(const char *what);
/* Fails with the message of Ferry's last error. */
cudaError_t fail_as(cudaError_t error);
/* Passes FERRY_OK and FERRY_PENDING on as cudaSuccess and cudaErrorNotReady, which are no errors. */
cudaError_t from_ferry(ferry_status status);

/* For an error whose cause has been printed already. */
cudaError_t fail_again(cudaError_t error);

/* The static analyser sees one file at a time, so it is told here that a failure is never cudaSuccess. */
#if defined(__clang_analyzer__) && !defined(ERROR_DEFINITIONS)
static inline cudaError_t assume_failed(cudaError_t error)
{
    if (error == cudaSuccess)
        __builtin_unreachable();
    return error;
}
#define fail(...) assume_failed(fail(__VA_ARGS__))
#define fail_null(what) assume_failed(fail_null(what))
#define fail_as(error) assume_failed(fail_as(error))
#define fail_again(error) assume_failed(fail_again(error))
#endif

#define fail_out_of_memory() fail(cudaErrorMemoryAllocation, "the host is out of memory")

/* Returns from the calling function, unless the call succeeds. Only for where nothing needs releasing. */
#define TRY(call)                         \
    do {                                  \
        const cudaError_t tried = (call); \
        if (tried != cudaSuccess)         \
            return tried;                 \
    } while (0)

#endif
