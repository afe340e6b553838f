/* The program's kernels and variables, which constructors that clang generates register before main(). */
#ifndef FERRY_CUDA_RUNTIME_REGISTRY_H
#define FERRY_CUDA_RUNTIME_REGISTRY_H

#include "cuda/translate/module.h"
#include "errors.h"

/* What the host's stub of a kernel, or its shadow of a variable, stands for. It lives as long as the process. */
typedef struct {
    const void *address;
    const char *symbol;
    const cuda_module *module;
    const cuda_kernel *kernel; /* one of these two, unless it is `missing` */
    const cuda_variable *variable;
    const char *missing; /* why there is no device code for it */
    size_t number;       /* counts all entries from 0 */
    size_t module_number;
} registry_entry;

cudaError_t registry_find_kernel(const void *stub, const registry_entry **found);
cudaError_t registry_find_variable(const void *shadow, const registry_entry **found);

bool registry_needs_real_addresses(void);
bool registry_expects_managed_memory(void);

/* `ferry cc` makes this a constructor of each file that calls cudaMallocManaged. */
FERRY_API void ferry_cuda_expect_managed_memory(void);

typedef struct {
    int32_t magic, version;
    const void *image;
    const void *unused;
} image_wrapper;

/* What a file of relocatable device code calls. `ferry cc` links one of its own in front, which knows the image. */
FERRY_API void ferry_cuda_register_part(void (*register_entries)(void **module));

/* NOLINTBEGIN(bugprone-reserved-identifier): the names that clang calls */
FERRY_API void **__cudaRegisterFatBinary(const image_wrapper *wrapper);
FERRY_API void __cudaRegisterFatBinaryEnd(void **module);
FERRY_API void __cudaUnregisterFatBinary(void **module);
/* Both have further parameters, which say nothing that the image does not. */
FERRY_API int __cudaRegisterFunction(void **module, const void *stub, const char *symbol);
FERRY_API void __cudaRegisterVar(void **module, const void *shadow, const char *symbol);
/* NOLINTEND(bugprone-reserved-identifier) */

#endif
