#include "modules.h"

#include "base/numbers.h"
#include "base/text.h"
#include "margins.h"

#include <ferry.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    /* Blocks of up to 256, 512 and 1,024 threads. */
    BLOCK_CLASSES = 3,
    SMALLEST_CLASS = 256,
    BLOCK_REGISTERS = 65536
};

/* One for each number that the registry gives: the kernels of an entry, and the memory of a module. */
typedef struct {
    ferry_kernel *kernels[BLOCK_CLASSES][2]; /* by whether it fills shared memory */
    char *segments[CUDA_SEGMENT_COUNT];
} slot;

typedef struct {
    pthread_mutex_t lock;
    slot *slots;
    size_t slot_count;
} device_modules;

static void *create_modules(ferry_device *device)
{
    (void)device;
    device_modules *made = calloc(1, sizeof *made);
    if (made)
        pthread_mutex_init(&made->lock, NULL);
    else
        ferry_set_error_at(here(), FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    return made;
}

static void destroy_modules(void *state)
{
    device_modules *modules = state;
    for (size_t i = 0; i < modules->slot_count; i++)
        for (size_t segment = 0; segment < CUDA_SEGMENT_COUNT; segment++)
            if (modules->slots[i].segments[segment])
                ferry_free_at(here(), modules->slots[i].segments[segment]);
    pthread_mutex_destroy(&modules->lock);
    free(modules->slots);
    free(modules);
}

/* On success, the caller unlocks. */
static cudaError_t lock_slot(const context *owner, size_t number, device_modules **modules, slot **found)
{
    static const ferry_state_type type = {create_modules, destroy_modules};
    device_modules *all = *modules = ferry_device_state_at(here(), owner->device, &type);
    if (!all)
        return fail_as(cudaErrorMemoryAllocation);
    pthread_mutex_lock(&all->lock);
    if (number >= all->slot_count) {
        const size_t count = 2 * number + 1;
        slot *grown = realloc(all->slots, count * sizeof *grown);
        if (!grown) {
            pthread_mutex_unlock(&all->lock);
            return fail_out_of_memory();
        }
        memset(grown + all->slot_count, 0, (count - all->slot_count) * sizeof *grown);
        all->slots = grown;
        all->slot_count = count;
    }
    *found = &all->slots[number];
    return cudaSuccess;
}

static size_t class_of(const context *owner, const cuda_kernel *kernel, size_t threads)
{
    if (!*owner->info->register_limit_option || kernel->max_threads)
        return 0;
    return log2_up(divide_up(threads, SMALLEST_CLASS));
}

/* A block that fits with nvcc's choice of registers must fit with this driver's too. 0 is no limit. */
static size_t register_limit(const cuda_kernel *kernel, size_t block_class)
{
    const size_t threads = kernel->max_threads ? round_up(kernel->max_threads, 128) * larger(kernel->min_blocks, 1)
                                               : (size_t)SMALLEST_CLASS << block_class;
    return threads > SMALLEST_CLASS ? larger(BLOCK_REGISTERS / threads / 8 * 8, 32) : 0;
}

static cudaError_t build(const context *owner, const registry_entry *entry, kernel_use use, ferry_kernel **built)
{
    const cuda_kernel *kernel = entry->kernel;
    if (kernel->needs_real_addresses && !owner->info->has_real_addresses)
        return fail(cudaErrorNotSupported,
                    "kernel '%s' at %s:%u uses a pointer that is stored in memory, or a texture, and %s was opened "
                    "without real addresses. Pass each pointer as a parameter, or set FERRY_REAL_ADDRESSES=1 to learn "
                    "whether it has them.",
                    kernel->name, kernel->file, kernel->line, owner->info->name);
    const char *warps = ferry_warp_options_at(here(), owner->device);
    if (!warps)
        return fail_as(cudaErrorNoKernelImageForDevice);

    text source = {0};
    text options = {0};
    text_format(&source, "%s%s", entry->module->prelude, kernel->source);
    text_format(&options, "%s %s", warps, owner->info->exact_division_option);
    if (use.fills_shared_memory)
        text_format(&options, " -DFIXED_SHARED_BYTES=%zu",
                    (owner->info->local_memory_bytes - kernel->shared_bytes) / 16 * 16);
    const size_t registers = register_limit(kernel, class_of(owner, kernel, use.threads));
    if (registers && *owner->info->register_limit_option)
        text_format(&options, " %s%zu", owner->info->register_limit_option, registers);
    const bool has_text = !source.failed && !options.failed;
    ferry_program *program = has_text
                                 ? ferry_build_at(here(), owner->device,
                                                  FERRY_OPTIONS(ferry_build_options, .text = text_view(&source),
                                                                .name = kernel->file, .options = text_view(&options)))
                                 : NULL;
    text_free(&source);
    text_free(&options);
    if (!has_text)
        return fail_out_of_memory();
    *built = program ? ferry_kernel_get_at(here(), program, kernel->name) : NULL;
    return *built ? cudaSuccess : fail_as(cudaErrorNoKernelImageForDevice);
}

cudaError_t module_kernel(const context *owner, const registry_entry *entry, kernel_use use, ferry_kernel **kernel)
{
    device_modules *modules = NULL;
    slot *own = NULL;
    TRY(lock_slot(owner, entry->number, &modules, &own));
    ferry_kernel **built = &own->kernels[class_of(owner, entry->kernel, use.threads)][use.fills_shared_memory];
    const cudaError_t error = *built ? cudaSuccess : build(owner, entry, use, built);
    *kernel = *built;
    pthread_mutex_unlock(&modules->lock);
    return error;
}

/* The host's copy of a segment ends with its last initial value, so a large array of zeros takes no room there. */
static size_t initialised_bytes(const cuda_module *module, cuda_segment segment)
{
    size_t bytes = 0;
    for (size_t i = 0; i < module->variable_count; i++)
        if (module->variables[i].segment == segment && module->variables[i].initial)
            bytes = larger(bytes, module->variables[i].offset + module->variables[i].bytes);
    for (size_t i = 0; i < module->relocation_count; i++)
        if (module->relocations[i].segment == segment)
            bytes = larger(bytes, module->relocations[i].offset + sizeof(uintptr_t));
    return bytes;
}

static void write_initial_values(const cuda_module *module, cuda_segment segment, char *const *segments, char *values)
{
    for (size_t i = 0; i < module->variable_count; i++) {
        const cuda_variable *variable = &module->variables[i];
        if (variable->segment == segment && variable->initial)
            memcpy(values + variable->offset, variable->initial, variable->bytes);
    }
    for (size_t i = 0; i < module->relocation_count; i++) {
        const cuda_relocation *relocation = &module->relocations[i];
        if (relocation->segment != segment)
            continue;
        uintptr_t address = 0;
        memcpy(&address, values + relocation->offset, sizeof address);
        address += (uintptr_t)segments[relocation->target];
        memcpy(values + relocation->offset, &address, sizeof address);
    }
}

static cudaError_t initialise(ferry_stream *stream, const cuda_module *module, cuda_segment segment,
                              char *const *segments)
{
    const size_t bytes = initialised_bytes(module, segment);
    char *values = calloc(bytes + 1, 1);
    if (!values)
        return fail_out_of_memory();
    write_initial_values(module, segment, segments, values);
    ferry_fill_at(here(), stream, segments[segment], &(char){0}, 1, module->segment_bytes[segment]);
    const ferry_status status = ferry_copy_wait_at(here(), stream, segments[segment], values, bytes);
    free(values);
    return from_ferry(status);
}

/* On a stream of its own, since the caller's may be capturing, or waiting for the caller. */
static cudaError_t make_segments(const context *owner, const cuda_module *module, char **made)
{
    char *segments[CUDA_SEGMENT_COUNT] = {NULL};
    ferry_stream *stream = ferry_stream_create_at(here(), owner->device);
    cudaError_t error = stream ? cudaSuccess : fail_as(cudaErrorMemoryAllocation);
    for (cuda_segment i = 0; i < CUDA_SEGMENT_COUNT && error == cudaSuccess; i++) {
        segments[i] = allocate_with_margins(owner, FERRY_MEM_DEVICE, module->segment_bytes[i]);
        error = segments[i] ? cudaSuccess : fail_as(cudaErrorMemoryAllocation);
    }
    for (cuda_segment i = 0; i < CUDA_SEGMENT_COUNT && error == cudaSuccess; i++)
        error = initialise(stream, module, i, segments);
    ferry_stream_release(stream);
    for (cuda_segment i = 0; i < CUDA_SEGMENT_COUNT; i++) {
        if (error == cudaSuccess)
            made[i] = segments[i];
        else if (segments[i])
            ferry_free_at(here(), segments[i]);
    }
    return error;
}

cudaError_t module_segment(const context *owner, const registry_entry *entry, cuda_segment segment, char **start)
{
    device_modules *modules = NULL;
    slot *own = NULL;
    TRY(lock_slot(owner, entry->module_number, &modules, &own));
    const cudaError_t error = own->segments[segment] ? cudaSuccess : make_segments(owner, entry->module, own->segments);
    *start = own->segments[segment];
    pthread_mutex_unlock(&modules->lock);
    return error;
}
