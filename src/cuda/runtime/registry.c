#include "registry.h"

#include "base/numbers.h"
#include "context.h"
#include "cuda/image.h"

#include <pthread.h>
#include <search.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

typedef struct loaded_module {
    struct loaded_module *earlier;
    size_t number;
    const char *missing;
    cuda_image image; /* and the rest of its bytes */
} loaded_module;

static pthread_rwlock_t lock = PTHREAD_RWLOCK_INITIALIZER;
static void *entries; /* a tree, by address */
static size_t entry_count;
static loaded_module *latest;
static atomic_bool needs_real_addresses;
static atomic_bool expects_managed_memory;

static loaded_module out_of_memory = {.missing = "the host ran out of memory as the program started"};
static loaded_module foreign = {.missing = "its file was compiled by nvcc, or by a later release of `ferry cc`. "
                                           "Compile it again."};
static loaded_module unlinked = {.missing = "its file was compiled with -dc, and the device code was never linked. "
                                            "Link with `ferry cc`, or add the object from `ferry cc -dlink`."};

/* pocl keeps the arrays of a whole block on the stack of one of its threads, which have the process's default size and
 * start with the first call. A larger stack takes only addresses until it is used. */
static void widen_thread_stacks(const cuda_kernel *kernel)
{
    const size_t wanted = smaller(kernel->private_bytes, CUDA_MAX_PRIVATE_BYTES) * MAX_BLOCK_THREADS + 4 * MIB;
    pthread_attr_t defaults;
    size_t bytes = 0;
    if (kernel->private_bytes == 0 || pthread_getattr_default_np(&defaults) != 0)
        return;
    pthread_attr_getstacksize(&defaults, &bytes);
    if (bytes < wanted && pthread_attr_setstacksize(&defaults, wanted) == 0)
        pthread_setattr_default_np(&defaults);
    pthread_attr_destroy(&defaults);
}

static loaded_module *load(const cuda_image *image)
{
    if (memcmp(image->magic, CUDA_IMAGE_MAGIC, sizeof image->magic) != 0 || image->version != CUDA_IMAGE_VERSION)
        return &foreign;
    loaded_module *module = calloc(1, offsetof(loaded_module, image) + image->bytes);
    if (!module)
        return &out_of_memory;
    char *start = memcpy((char *)module + offsetof(loaded_module, image), image, image->bytes);
    const uint64_t *pointers = (const uint64_t *)(const void *)((const char *)image + image->bytes);
    for (size_t i = 0; i < image->pointer_count; i++)
        *(uintptr_t *)(void *)(start + pointers[i]) += (uintptr_t)start;

    for (size_t i = 0; i < module->image.module.kernel_count; i++) {
        if (module->image.module.kernels[i].needs_real_addresses)
            needs_real_addresses = true;
        widen_thread_stacks(&module->image.module.kernels[i]);
    }
    pthread_rwlock_wrlock(&lock);
    module->earlier = latest;
    module->number = latest ? latest->number + 1 : 0;
    latest = module;
    pthread_rwlock_unlock(&lock);
    return module;
}

static int by_address(const void *first, const void *second)
{
    const uintptr_t a = (uintptr_t)((const registry_entry *)first)->address;
    const uintptr_t b = (uintptr_t)((const registry_entry *)second)->address;
    return (a > b) - (a < b);
}

/* Under -rdc, each file that uses a template registers it, under one address, and any will do. The last is taken, since
 * a library that is loaded later may have the address of one that is gone. */
static void add(const loaded_module *module, registry_entry entry)
{
    entry.module = &module->image.module;
    entry.module_number = module->number;
    if (!entry.kernel && !entry.variable)
        entry.missing = module->missing ? module->missing : "the device's side of its file does not define it";
    pthread_rwlock_wrlock(&lock);
    registry_entry *added = malloc(sizeof *added);
    if (added) {
        *added = entry;
        added->number = entry_count++;
    }
    registry_entry **place = added ? (registry_entry **)tsearch(added, &entries, by_address) : NULL;
    if (place && *place != added && !entry.missing)
        **place = *added;
    if (!place || *place != added)
        free(added);
    pthread_rwlock_unlock(&lock);
}

/* NOLINTBEGIN(bugprone-reserved-identifier) */
void **__cudaRegisterFatBinary(const image_wrapper *wrapper)
{
    return (void **)load(wrapper->image);
}

void __cudaRegisterFatBinaryEnd(void **module)
{
    (void)module;
}

/* The module stays: a static destructor that runs later may still launch its kernels. */
void __cudaUnregisterFatBinary(void **module)
{
    (void)module;
}

int __cudaRegisterFunction(void **module, const void *stub, const char *symbol)
{
    const loaded_module *owner = (const loaded_module *)module;
    const cuda_module *code = &owner->image.module;
    registry_entry entry = {.address = stub, .symbol = symbol};
    for (size_t i = 0; i < code->kernel_count && !entry.kernel; i++)
        if (strcmp(code->kernels[i].symbol, symbol) == 0)
            entry.kernel = &code->kernels[i];
    add(owner, entry);
    return 0;
}

void __cudaRegisterVar(void **module, const void *shadow, const char *symbol)
{
    const loaded_module *owner = (const loaded_module *)module;
    const cuda_module *code = &owner->image.module;
    registry_entry entry = {.address = shadow, .symbol = symbol};
    for (size_t i = 0; i < code->variable_count && !entry.variable; i++)
        if (strcmp(code->variables[i].symbol, symbol) == 0)
            entry.variable = &code->variables[i];
    add(owner, entry);
}
/* NOLINTEND(bugprone-reserved-identifier) */

void ferry_cuda_register_part(void (*register_entries)(void **module))
{
    register_entries((void **)&unlinked);
}

static const registry_entry *find(const void *address)
{
    pthread_rwlock_rdlock(&lock);
    registry_entry *const *place =
        (registry_entry *const *)tfind(&(registry_entry){.address = address}, &entries, by_address);
    const registry_entry *found = place ? *place : NULL;
    pthread_rwlock_unlock(&lock);
    return found;
}

cudaError_t registry_find_kernel(const void *stub, const registry_entry **found)
{
    *found = find(stub);
    if (!*found || (*found)->variable)
        return fail(cudaErrorInvalidDeviceFunction, "%p is no __global__ function", stub);
    if ((*found)->missing)
        return fail(cudaErrorInvalidDeviceFunction, "kernel %s has no code: %s", (*found)->symbol, (*found)->missing);
    return cudaSuccess;
}

cudaError_t registry_find_variable(const void *shadow, const registry_entry **found)
{
    *found = find(shadow);
    if (!*found || (*found)->kernel)
        return fail(cudaErrorInvalidSymbol,
                    "%p is no __device__ or __constant__ variable. Pass the variable itself, not its address or its "
                    "name.",
                    shadow);
    if ((*found)->missing)
        return fail(cudaErrorInvalidSymbol, "variable %s has no memory: %s", (*found)->symbol, (*found)->missing);
    return cudaSuccess;
}

bool registry_needs_real_addresses(void)
{
    return needs_real_addresses;
}

bool registry_expects_managed_memory(void)
{
    return expects_managed_memory;
}

void ferry_cuda_expect_managed_memory(void)
{
    expects_managed_memory = true;
}
