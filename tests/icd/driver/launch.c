/* Launches. They are checked against the model's limits at the call, and run by pocl when the engine starts them. */
#include "icd/driver/backend.h"
#include "icd/driver/image.h"
#include "icd/driver/kernel.h"

#include <stdlib.h>
#include <string.h>

static const char call[] = "clEnqueueNDRangeKernel";

typedef struct launch_work {
    struct launch_work *next_running;
    cl_kernel kernel;
    cl_uint dimensions;
    size_t offset[3];
    size_t threads[3];
    size_t block[3];
    argument arguments[];
} launch_work;

static cl_int pass_argument(cl_kernel backing, cl_uint index, const argument *slot)
{
    if (slot->sampler)
        return pocl->clSetKernelArg(backing, index, sizeof(cl_sampler),
                                    (const void *)&(cl_sampler){sampler_backing(slot->sampler)});
    if (slot->takes_image)
        return pocl->clSetKernelArg(backing, index, sizeof(cl_mem),
                                    (const void *)&(cl_mem){image_backing(slot->buffer)});
    if (slot->space == CL_KERNEL_ARG_ADDRESS_PRIVATE || slot->space == CL_KERNEL_ARG_ADDRESS_LOCAL)
        return pocl->clSetKernelArg(backing, index, slot->bytes, slot->value);
    cl_mem buffer = slot->buffer;
    if (buffer && !buffer->backing)
        buffer->backing = pocl->clCreateBuffer(pocl_context, CL_MEM_READ_WRITE | CL_MEM_USE_HOST_PTR, buffer->bytes,
                                               buffer_storage(buffer), NULL);
    return pocl->clSetKernelArg(backing, index, sizeof(cl_mem), buffer ? (const void *)&buffer->backing : NULL);
}

/* Guards the arguments of pocl's kernels too. */
static pthread_mutex_t running_lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t one_has_ended = PTHREAD_COND_INITIALIZER;
static launch_work *running;

/* pocl 4 and 5 can abort when one kernel runs with two grids at once, and Ferry cannot see that they lie beneath. */
static bool must_wait(const launch_work *launch)
{
    for (const launch_work *other = running; other; other = other->next_running) {
        if (strcmp(other->kernel->name, launch->kernel->name) == 0 &&
            (memcmp(other->threads, launch->threads, sizeof launch->threads) != 0 ||
             memcmp(other->offset, launch->offset, sizeof launch->offset) != 0))
            return true;
    }
    return false;
}

static void note_end(const launch_work *launch)
{
    pthread_mutex_lock(&running_lock);
    launch_work **link = &running;
    while (*link != launch)
        link = &(*link)->next_running;
    *link = launch->next_running;
    pthread_cond_broadcast(&one_has_ended);
    pthread_mutex_unlock(&running_lock);
}

static cl_int run_launch(void *work)
{
    launch_work *launch = work;
    cl_kernel backing = launch->kernel->backing;
    cl_int code = CL_SUCCESS;
    pthread_mutex_lock(&running_lock);
    while (must_wait(launch))
        pthread_cond_wait(&one_has_ended, &running_lock);
    launch->next_running = running;
    running = launch;
    for (cl_uint i = 0; i < launch->kernel->argument_count && code == CL_SUCCESS; i++)
        code = pass_argument(backing, i, &launch->arguments[i]);
    if (code == CL_SUCCESS)
        code = pocl->clEnqueueNDRangeKernel(backend_queue(), backing, launch->dimensions, launch->offset,
                                            launch->threads, launch->block[0] ? launch->block : NULL, 0, NULL, NULL);
    pthread_mutex_unlock(&running_lock);
    if (code == CL_SUCCESS)
        code = pocl->clFinish(backend_queue());
    note_end(launch);
    return code;
}

static void discard_launch(void *work)
{
    launch_work *launch = work;
    for (cl_uint i = 0; i < launch->kernel->argument_count; i++) {
        free(launch->arguments[i].value);
        if (launch->arguments[i].sampler)
            object_drop(&launch->arguments[i].sampler->base);
    }
    object_drop(&launch->kernel->base);
    free(launch);
}

static cl_int check_grid(cl_kernel kernel, cl_uint dimensions, const size_t *threads, const size_t *block)
{
    const model *limits = kernel->base.context->device->model;
    if (dimensions < 1 || dimensions > 3)
        return report(CL_INVALID_WORK_DIMENSION, call, "a grid cannot have %u dimensions", dimensions);
    size_t block_threads = 1;
    for (cl_uint axis = 0; axis < 3; axis++) {
        const size_t count = axis < dimensions ? threads[axis] : 1;
        const size_t side = axis < dimensions && block ? block[axis] : 1;
        if (count == 0)
            return report(CL_INVALID_GLOBAL_WORK_SIZE, call, "the grid is empty");
        if (side == 0 || count % side != 0)
            return report(CL_INVALID_WORK_GROUP_SIZE, call, "blocks of %zu do not divide %zu threads", side, count);
        if (kernel->required_block[0] && side != kernel->required_block[axis])
            return report(CL_INVALID_WORK_GROUP_SIZE, call, "the block is not the one that the kernel requires");
        block_threads = capped_product(block_threads, side);
        if (block_threads > limits->block_threads || (axis == 2 && side > limits->block_depth))
            return report(CL_INVALID_WORK_GROUP_SIZE, call, "the block is over the device's limit");
    }
    return CL_SUCCESS;
}

static cl_int check_images(cl_kernel kernel)
{
    const argument *end = kernel->arguments + kernel->argument_count;
    unsigned written = 0;
    for (const argument *slot = kernel->arguments; slot < end; slot++) {
        if (slot->sampler && (slot->sampler->base.serial != slot->serial || slot->sampler->base.references == 0))
            return report(CL_INVALID_SAMPLER, call, "the sampler of argument %td was released",
                          slot - kernel->arguments);
        if (!slot->takes_image || !slot->buffer)
            continue;
        written += slot->may_write;
        for (const argument *other = kernel->arguments; other < end; other++) {
            if (other->buffer && other->buffer->root == slot->buffer->root && other->may_write != slot->may_write)
                return report(CL_INVALID_KERNEL_ARGS, call, "an image is both read and written");
        }
    }
    return written > MOST_WRITTEN_IMAGES ? report(CL_OUT_OF_RESOURCES, call, "too many images are written")
                                         : CL_SUCCESS;
}

static cl_int check_arguments(cl_kernel kernel)
{
    const model *limits = kernel->base.context->device->model;
    size_t bytes = 0;
    size_t constant_pointers = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const argument *slot = &kernel->arguments[i];
        bytes += slot->space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? slot->bytes : sizeof(cl_mem);
        constant_pointers += slot->space == CL_KERNEL_ARG_ADDRESS_CONSTANT;
        if (!slot->is_set)
            return report(CL_INVALID_KERNEL_ARGS, call, "argument %u was never set", i);
        if (!slot->buffer)
            continue;
        if (slot->buffer->base.serial != slot->serial || slot->buffer->base.references == 0)
            return report(CL_INVALID_MEM_OBJECT, call, "the buffer of argument %u was released", i);
        if (slot->space == CL_KERNEL_ARG_ADDRESS_CONSTANT && slot->buffer->bytes > limits->constant_bytes)
            return report(CL_OUT_OF_RESOURCES, call, "the buffer of argument %u is too large for constant memory", i);
    }
    if (bytes > MOST_ARGUMENT_BYTES || constant_pointers > MOST_CONSTANT_POINTERS)
        return report(CL_OUT_OF_RESOURCES, call, "the arguments are too large, or too many are constant");
    if (kernel_local_bytes(kernel) > limits->local_bytes)
        return report(CL_OUT_OF_RESOURCES, call, "the kernel's local memory is over the device's limit");
    return check_images(kernel);
}

static launch_work *plan(cl_kernel kernel, cl_uint dimensions, const size_t *offset, const size_t *threads,
                         const size_t *block)
{
    launch_work *launch = allocate_zeroed(sizeof *launch + kernel->argument_count * sizeof(argument));
    launch->kernel = kernel;
    object_hold(&kernel->base);
    launch->dimensions = dimensions;
    for (cl_uint axis = 0; axis < dimensions; axis++) {
        launch->offset[axis] = offset ? offset[axis] : 0;
        launch->threads[axis] = threads[axis];
        launch->block[axis] = block ? block[axis] : 0;
    }
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        const argument *slot = &kernel->arguments[i];
        launch->arguments[i] = *slot;
        launch->arguments[i].value = slot->value ? duplicate(slot->value, slot->bytes) : NULL;
        if (slot->sampler)
            object_hold(&slot->sampler->base);
    }
    return launch;
}

cl_int launch_kernel(cl_command_queue queue, cl_kernel kernel, cl_uint dimensions, const size_t *offset,
                     const size_t *threads, const size_t *block, cl_uint awaited_count, const cl_event *awaited,
                     cl_event *event)
{
    LOCK_UNTIL_RETURN;
    cl_int code = object_check(call, kernel, KERNEL);
    if (code == CL_SUCCESS && (kernel->base.context != queue->base.context ||
                               !devices_include(&kernel->program->built_for, 1, &queue->device)))
        code = report(CL_INVALID_CONTEXT, call, "the kernel was built for another context or device");
    if (code == CL_SUCCESS)
        code = check_grid(kernel, dimensions, threads, block);
    if (code == CL_SUCCESS)
        code = check_arguments(kernel);
    if (code != CL_SUCCESS)
        return code;

    buffer_use *uses = allocate_zeroed(kernel->argument_count * sizeof *uses);
    size_t use_count = 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        if (kernel->arguments[i].buffer)
            uses[use_count++] = (buffer_use){kernel->arguments[i].buffer, kernel->arguments[i].may_write};
    }
    code = command_enqueue(&(request){call, CL_COMMAND_NDRANGE_KERNEL, queue, false, awaited_count, awaited, event,
                                      uses, use_count, .run = run_launch, .discard = discard_launch,
                                      .work = plan(kernel, dimensions, offset, threads, block)});
    free(uses);
    counts.launches += code == CL_SUCCESS;
    return code;
}
