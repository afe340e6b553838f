#include "driver/addresses.h"

#include "base/array.h"
#include "base/error.h"
#include "base/numbers.h"
#include "driver/codes.h"
#include "driver/context.h"

#include <stdlib.h>

/* It tells where a buffer is. Given an address, it also changes the word there. */
static const char probe_source[] = "kernel void ferry_probe(global uint *buffer, global ulong *answer, ulong stored)\n"
                                   "{ *answer = (ulong)buffer; if (stored) *(global uint *)stored += 5; }\n";

/* On a card, shared virtual memory may cost as much host memory again, and Ferry has never run on one that needs it.
 * So there it is taken only for real addresses. The extension's addresses may be ones that the host uses too.
 *
 * NVIDIA's driver takes a learnt address as an argument, but that is not safe by default: it may move a buffer, and it
 * holds an argument's last address against every later launch of the kernel, even once that buffer is gone. */
static address_method choose_method(const hardware *device, bool real)
{
    if (device->info.uses_host_memory_in_place)
        return ADDRESSES_OF_HOST;
    if (device->quirks->buffers_keep_addresses)
        return real ? ADDRESSES_LEARNT : ADDRESSES_NONE;
    if (device->set_device_address && !real)
        return ADDRESSES_EXTENSION;
    return device->takes_svm_pointers && (real || device->info.shares_host_memory) ? ADDRESSES_SVM : ADDRESSES_NONE;
}

static cl_int build_probe(driver_context *context)
{
    address_state *state = &context->addresses;
    cl_device_id id = context->hardware->id;
    cl_int code = CL_SUCCESS;
    cl_program program = cl.CreateProgramWithSource(context->handle, 1, &(const char *){probe_source}, NULL, &code);
    if (code != CL_SUCCESS)
        return code;
    code = cl.BuildProgram(program, 1, &id, "", NULL, NULL);
    if (code == CL_SUCCESS)
        state->probe = cl.CreateKernel(program, "ferry_probe", &code);
    cl.ReleaseProgram(program);
    if (code == CL_SUCCESS)
        state->queue = cl.CreateCommandQueue(context->handle, id, 0, &code);
    if (code == CL_SUCCESS)
        state->answer = cl.CreateBuffer(context->handle, CL_MEM_READ_WRITE, sizeof(cl_ulong), NULL, &code);
    return code == CL_SUCCESS ? cl.SetKernelArg(state->probe, 1, sizeof(cl_mem), (void *)&state->answer) : code;
}

/* Returns the buffer's address, or 0. */
static uintptr_t run_probe(const address_state *state, cl_mem buffer, cl_ulong stored, cl_int *code)
{
    const size_t one = 1;
    cl_ulong seen = 0;
    *code = cl.SetKernelArg(state->probe, 0, sizeof(cl_mem), (void *)&buffer);
    if (*code == CL_SUCCESS)
        *code = cl.SetKernelArg(state->probe, 2, sizeof stored, &stored);
    if (*code == CL_SUCCESS)
        *code = cl.EnqueueNDRangeKernel(state->queue, state->probe, 1, NULL, &one, &one, 0, NULL, NULL);
    if (*code == CL_SUCCESS)
        *code = cl.EnqueueReadBuffer(state->queue, state->answer, CL_TRUE, 0, sizeof seen, &seen, 0, NULL, NULL);
    return *code == CL_SUCCESS ? (uintptr_t)seen : 0;
}

/* A kernel that is given only an address must see a copy on another queue, and the next copy must see the kernel. */
static bool address_reaches(const driver_context *context, cl_mem trial)
{
    const address_state *state = &context->addresses;
    cl_command_queue other = context->service_queue;
    cl_uint words[] = {10, 20, 30};
    cl_int code = CL_SUCCESS;
    const uintptr_t start = run_probe(state, trial, 0, &code);
    return start != 0 &&
           cl.EnqueueWriteBuffer(other, trial, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL) == CL_SUCCESS &&
           cl.Finish(other) == CL_SUCCESS && run_probe(state, state->answer, start + sizeof *words, &code) != 0 &&
           cl.EnqueueReadBuffer(other, trial, CL_TRUE, 0, sizeof words, words, 0, NULL, NULL) == CL_SUCCESS &&
           words[0] == 10 && words[1] == 25 && words[2] == 30;
}

static bool quirk_holds(driver_context *context)
{
    driver_buffer trial;
    if (build_probe(context) != CL_SUCCESS || buffer_create(context, BUFFER_DEVICE, KIB, &trial) != FERRY_OK)
        return false;
    const bool holds = address_reaches(context, trial.handle);
    buffer_destroy(context, &trial);
    return holds;
}

bool address_is_available(const driver_context *context, const driver_buffer *buffer)
{
    const address_method method = context->addresses.method;
    if (method == ADDRESSES_NONE || method == ADDRESSES_LEARNT)
        return false;
    return method == ADDRESSES_OF_HOST || !buffer || buffer->address;
}

/* Where buffers lie in host memory, a map tells the address at once. */
static uintptr_t ask_map(cl_command_queue queue, const driver_buffer *buffer, cl_int *code)
{
    cl_mem whole = buffer->parent ? buffer->parent : buffer->handle;
    void *host = cl.EnqueueMapBuffer(queue, whole, CL_FALSE, CL_MAP_READ, buffer->origin, 1, 0, NULL, NULL, code);
    if (*code == CL_SUCCESS)
        *code = cl.EnqueueUnmapMemObject(queue, whole, host, 0, NULL, NULL);
    return *code == CL_SUCCESS ? (uintptr_t)host : 0;
}

ferry_status address_learn(driver_context *context, cl_command_queue queue, driver_buffer *buffer)
{
    address_state *state = &context->addresses;
    if (buffer->address)
        return FERRY_OK;

    cl_int code = CL_SUCCESS;
    /* Also for a map, since pocl mixes up two of one address. */
    os_lock(&state->lock);
    if (!buffer->address && state->method == ADDRESSES_LEARNT)
        buffer->address = run_probe(state, buffer->handle, 0, &code);
    else if (!buffer->address)
        buffer->address = ask_map(queue, buffer, &code);
    os_unlock(&state->lock);
    return driver_check(code, "tell where the memory is");
}

ferry_status addresses_open(driver_context *context, bool real)
{
    address_state *state = &context->addresses;
    os_mutex_init(&state->lock);
    state->method = choose_method(context->hardware, real);
    if (real && (state->method == ADDRESSES_NONE || (state->method == ADDRESSES_LEARNT && !quirk_holds(context))))
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "its driver has no addresses that the host and kernels can share, which real_addresses "
                         "needs. Leave that out, and store indices in place of pointers.");
    state->are_real = real;
    return FERRY_OK;
}

void addresses_close(driver_context *context)
{
    address_state *state = &context->addresses;
    buffer_release(state->answer);
    if (state->queue)
        cl.ReleaseCommandQueue(state->queue);
    if (state->probe)
        cl.ReleaseKernel(state->probe);
    free((void *)state->reachable);
    free((void *)state->places);
    os_mutex_destroy(&state->lock);
}

static bool lists_reachable(const driver_context *context)
{
    return context->addresses.are_real && context->addresses.method == ADDRESSES_SVM;
}

ferry_status addresses_add_svm(driver_context *context, driver_buffer *made)
{
    address_state *state = &context->addresses;
    if (!lists_reachable(context))
        return FERRY_OK;
    size_t *place = malloc(sizeof *place);
    os_lock(&state->lock);
    const size_t index = state->reachable_count;
    size_t place_count = index;
    const bool has_room =
        place && ARRAY_ADD(state->places, place_count) && ARRAY_ADD(state->reachable, state->reachable_count);
    if (has_room) {
        *place = index;
        state->places[index] = made->place = place;
        state->reachable[index] = made->svm;
    }
    os_unlock(&state->lock);
    if (has_room)
        return FERRY_OK;
    free(place);
    return error_out_of_host_memory();
}

void addresses_remove_svm(driver_context *context, const driver_buffer *unused)
{
    address_state *state = &context->addresses;
    if (!unused->place)
        return;
    os_lock(&state->lock);
    const size_t index = *unused->place;
    const size_t last = --state->reachable_count;
    state->reachable[index] = state->reachable[last];
    state->places[index] = state->places[last];
    *state->places[index] = index;
    os_unlock(&state->lock);
    free(unused->place);
}

cl_int address_set_argument(const driver_context *context, cl_kernel kernel, cl_uint index, uintptr_t address)
{
    if (context->addresses.method == ADDRESSES_EXTENSION)
        return context->hardware->set_device_address(kernel, index, address);
    return cl.SetKernelArgSVMPointer(kernel, index, (const void *)address); /* NOLINT(performance-no-int-to-ptr) */
}

cl_int addresses_declare_reachable(driver_context *context, cl_kernel kernel)
{
    address_state *state = &context->addresses;
    if (!lists_reachable(context))
        return CL_SUCCESS;
    os_lock(&state->lock);
    const size_t bytes = state->reachable_count * sizeof(void *);
    const cl_int code =
        bytes == 0 ? CL_SUCCESS
                   : cl.SetKernelExecInfo(kernel, CL_KERNEL_EXEC_INFO_SVM_PTRS, bytes, (const void *)state->reachable);
    os_unlock(&state->lock);
    return code;
}
