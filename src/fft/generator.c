/* Macros redirect VkFFT's OpenCL calls to the functions below, which call Ferry instead. So its programs go through the
 * disk cache, its tables come from the pool, and a transform becomes ordinary launches that graphs, traces and check
 * mode understand. Once those are recorded in the plan, nothing of VkFFT's is kept. */
#include "generator.h"

#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>

#include <locale.h>
#include <stdlib.h>
#include <string.h>
#ifdef __APPLE__
#include <xlocale.h>
#endif

enum {
    VENDOR_AMD = 0x1002,
    VENDOR_NVIDIA = 0x10DE
};

/* NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): OpenCL leaves these types to its drivers */
struct _cl_mem {
    size_t bytes;
    void *table; /* made on first use, since VkFFT's temporary buffer is to be scratch memory instead */
};

struct _cl_kernel {
    cl_context context;
    ferry_kernel *kernel;
    cl_mem args[STEP_MAX_ARGUMENTS];
};

struct _cl_program {
    ferry_program *program;
    struct _cl_kernel kernel;
};

struct _cl_command_queue {
    cl_context context;
};

struct _cl_device_id {
    cl_uint vendor;
    size_t threads, block[3];
    cl_ulong local_bytes;
};

struct _cl_context {
    fft_plan *plan;
    const generator_request *request;
    ferry_device *device;
    ferry_status status; /* of the first of Ferry's calls that failed */
    struct _cl_command_queue preparing, transforming;
    struct _cl_program programs[PLAN_MAX_PROGRAMS];
    struct _cl_mem buffers[PLAN_MAX_TABLES];
    size_t buffer_count;
    /* What VkFFT calls the input buffer, which only a real signal that is not padded has, and the buffer. */
    struct _cl_mem signal, spectrum;
    cl_mem temporary;
    bool spectrum_is_written;
};
/* NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp) */

static cl_int keep_first_error(cl_context context, ferry_status status)
{
    if (context->status == FERRY_OK)
        context->status = status;
    return context->status == FERRY_OK ? CL_SUCCESS : CL_INVALID_OPERATION;
}

static cl_int check_created(cl_context context, const void *made)
{
    return keep_first_error(context, made ? FERRY_OK : ferry_last_status());
}

static cl_int describe_device(cl_device_id device, cl_device_info name, size_t bytes, void *value)
{
    const cl_uint dimensions = 3;
    const void *found = name == CL_DEVICE_VENDOR_ID                  ? (const void *)&device->vendor
                        : name == CL_DEVICE_MAX_WORK_GROUP_SIZE      ? (const void *)&device->threads
                        : name == CL_DEVICE_MAX_WORK_ITEM_DIMENSIONS ? (const void *)&dimensions
                        : name == CL_DEVICE_MAX_WORK_ITEM_SIZES      ? (const void *)device->block
                        : name == CL_DEVICE_LOCAL_MEM_SIZE           ? (const void *)&device->local_bytes
                                                                     : NULL;
    if (found)
        memcpy(value, found, bytes);
    return found ? CL_SUCCESS : CL_INVALID_VALUE;
}

static void *table_of(cl_context context, cl_mem buffer)
{
    if (!buffer->table && context->status == FERRY_OK) {
        buffer->table = plan_allocate_table(context->request->site, context->plan, context->device, buffer->bytes);
        check_created(context, buffer->table);
    }
    return buffer->table;
}

static cl_int write_buffer(cl_context context, cl_mem buffer, size_t offset, size_t bytes, const void *from)
{
    const generator_request *request = context->request;
    char *table = table_of(context, buffer);
    return keep_first_error(
        context, table ? ferry_copy_wait_at(request->site, request->stream, table + offset, from, bytes) : FERRY_OK);
}

static cl_mem create_buffer(cl_context context, size_t bytes, const void *contents, cl_int *code)
{
    *code = CL_OUT_OF_RESOURCES;
    if (context->buffer_count == PLAN_MAX_TABLES)
        return NULL;
    cl_mem buffer = &context->buffers[context->buffer_count++];
    buffer->bytes = bytes;
    *code = contents ? write_buffer(context, buffer, 0, bytes, contents) : CL_SUCCESS;
    return buffer;
}

/* This compiles too: if clBuildProgram failed, VkFFT would print the whole source. */
static cl_program create_program(cl_context context, const char *source, cl_int *code)
{
    ferry_program *built =
        plan_build(context->request->site, context->plan, context->device,
                   FERRY_OPTIONS(ferry_build_options, .text = source, .name = "VkFFT's kernel", .options = "-w"));
    *code = check_created(context, built);
    if (!built)
        return NULL;
    cl_program program = &context->programs[context->plan->program_count - 1];
    *program = (struct _cl_program){built, {.context = context}};
    return program;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code)
{
    cl_kernel kernel = &program->kernel;
    kernel->kernel = ferry_kernel_get_at(kernel->context->request->site, program->program, name);
    *code = check_created(kernel->context, kernel->kernel);
    return kernel;
}

/* With no offsets and no limit to the grid, every argument is a buffer. */
static cl_int set_argument(cl_kernel kernel, cl_uint index, const void *value)
{
    const ferry_kernel_info *info = ferry_kernel_describe_at(FERRY_NOWHERE, kernel->kernel);
    if (index >= STEP_MAX_ARGUMENTS || index >= info->parameter_count ||
        info->parameters[index]->kind == FERRY_PARAMETER_VALUE)
        return CL_INVALID_ARG_INDEX;
    kernel->args[index] = *(const cl_mem *)value;
    return CL_SUCCESS;
}

/* VkFFT transforms its buffer in place. The first pass over it writes all of it, so that one may read elsewhere. */
static fft_array array_of(cl_context context, cl_mem buffer, bool is_written)
{
    const generator_request *request = context->request;
    const fft_problem *problem = &request->problem;
    fft_array array = request->to;
    size_t bytes = buffer->bytes;
    if (buffer == context->temporary) {
        array = ARRAY_TEMPORARY;
    } else if (buffer == &context->signal) {
        array = problem->is_inverse ? request->to : request->from;
    } else if (!is_written && !context->spectrum_is_written) {
        array = request->from;
    } else {
        context->spectrum_is_written = true;
        if (problem->is_inverse && problem->is_real && !problem->is_padded)
            array = ARRAY_SPECTRUM;
    }
    if (context->plan->bytes[array] < bytes)
        context->plan->bytes[array] = bytes;
    return array;
}

static cl_int launch(cl_command_queue queue, cl_kernel kernel, const size_t *threads, const size_t *block)
{
    cl_context context = queue->context;
    const generator_request *request = context->request;
    const bool is_step = queue == &context->transforming;
    fft_step step = {
        .kernel = kernel->kernel,
        .grid = ferry_with_block(ferry_exactly(threads[0], threads[1], threads[2]), block[0], block[1], block[2]),
        .arg_count = ferry_kernel_describe_at(FERRY_NOWHERE, kernel->kernel)->parameter_count};
    for (size_t i = is_step ? 2 : 0; i < step.arg_count; i++)
        step.args[i] = ferry_arg_memory(is_step ? FERRY_ARG_IN : FERRY_ARG_POINTER, table_of(context, kernel->args[i]),
                                        FERRY_UNTYPED, 1, kernel->args[i]->bytes);
    if (context->status != FERRY_OK)
        return CL_INVALID_OPERATION;
    if (!is_step)
        return keep_first_error(context, ferry_launch_args_at(request->site, request->stream, step.kernel, step.grid,
                                                              step.args, step.arg_count));
    step.from = array_of(context, kernel->args[0], false);
    step.to = array_of(context, kernel->args[1], true);
    return keep_first_error(context, plan_add_step(context->plan, &step));
}

/* The plan owns all that VkFFT would release. */
static cl_int do_nothing(const void *object)
{
    (void)object;
    return CL_SUCCESS;
}

/* VkFFT would change the locale of the whole process, under other threads. */
static char *leave_locale(void)
{
    return NULL;
}

#define clGetDeviceInfo(device, name, bytes, value, returned) describe_device(device, name, bytes, value)
#define clCreateBuffer(context, flags, bytes, contents, code) create_buffer(context, bytes, contents, code)
#define clEnqueueWriteBuffer(queue, buffer, blocks, offset, bytes, from, ...) \
    write_buffer((queue)->context, buffer, offset, bytes, from)
#define clCreateCommandQueue(context, device, properties, code) (*(code) = CL_SUCCESS, &(context)->preparing)
#define clCreateProgramWithSource(context, count, sources, lengths, code) create_program(context, *(sources), code)
#define clCreateProgramWithBinary(context, count, devices, lengths, binaries, statuses, code) \
    (*(code) = CL_INVALID_BINARY, (cl_program)NULL)
#define clBuildProgram(program, ...) do_nothing(program)
#define clGetProgramBuildInfo(program, ...) do_nothing(program)
#define clGetProgramInfo(...) CL_INVALID_VALUE
#define clCreateKernel create_kernel
#define clSetKernelArg(kernel, index, bytes, value) set_argument(kernel, index, value)
#define clEnqueueNDRangeKernel(queue, kernel, dimensions, offset, threads, block, ...) \
    launch(queue, kernel, threads, block)
#define clFinish do_nothing
#define clReleaseCommandQueue do_nothing
#define clReleaseKernel do_nothing
#define clReleaseMemObject do_nothing
#define clReleaseProgram do_nothing
#define setlocale(category, name) leave_locale()

/* VkFFT takes this for a grid without limit, rounds it up as a double, and converts that back, which is undefined. */
#undef UINT64_MAX
#define UINT64_MAX ((uint64_t)1 << 62)

#define VKFFT_BACKEND 3 /* OpenCL */
#include <vkFFT.h>

static size_t at_most(size_t value, size_t most)
{
    return value < most ? value : most;
}

static struct _cl_device_id device_for(const ferry_device_info *info, bool is_cautious)
{
    struct _cl_device_id device = {.vendor = info->ptx_architecture > 0 ? VENDOR_NVIDIA
                                             : info->warp_size == 64    ? VENDOR_AMD
                                                                        : 0,
                                   .threads = at_most(info->max_block_threads, is_cautious ? 256 : 1024),
                                   .local_bytes = at_most(info->local_memory_bytes, is_cautious ? 16384 : 65536)};
    for (size_t i = 0; i < 3; i++)
        device.block[i] = at_most(info->max_block[i], device.threads);
    return device;
}

static VkFFTConfiguration configure(const fft_problem *problem, bool is_cautious)
{
    VkFFTConfiguration configuration = {
        .FFTdim = problem->sizes[2] > 1   ? 3
                  : problem->sizes[1] > 1 ? 2
                                          : 1,
        .size = {problem->sizes[0], problem->sizes[1], problem->sizes[2]},
        .numberBatches = problem->batches,
        .omitDimension = {problem->is_interleaved},
        .doublePrecision = problem->is_double,
        .performR2C = problem->is_real,
        .makeForwardPlanOnly = !problem->is_inverse,
        .makeInversePlanOnly = problem->is_inverse,
        .normalize = problem->normalizes,
        .useUint64 = problem_spectrum_bytes(problem) > INT32_MAX,
        /* The alternative is native_sin and native_cos, for which OpenCL promises no accuracy. */
        .useLUT = 1,
        .registerBoost = is_cautious,
    };
    /* Two real signals that share one complex transform would share their rounding errors and their NaNs. */
    configuration.disableMergeSequencesR2C = configuration.FFTdim == 1;
    if (problem->is_real && !problem->is_padded) {
        configuration.isInputFormatted = configuration.inverseReturnToInputBuffer = 1;
        configuration.inputBufferStride[0] = problem->sizes[0];
    }
    return configuration;
}

static VkFFTResult record_transform(cl_context context, VkFFTApplication *application)
{
    const generator_request *request = context->request;
    struct _cl_device_id described =
        device_for(ferry_device_describe_at(FERRY_NOWHERE, context->device), request->is_cautious);
    cl_device_id device = &described;
    VkFFTConfiguration configuration = configure(&request->problem, request->is_cautious);
    configuration.device = &device;
    configuration.context = &context;
    VkFFTResult result = initializeVkFFT(application, configuration);
    if (result != VKFFT_SUCCESS)
        return result;

    cl_command_queue queue = &context->transforming;
    cl_mem spectrum = &context->spectrum;
    cl_mem signal = configuration.isInputFormatted ? &context->signal : spectrum;
    context->temporary = application->configuration.allocateTempBuffer ? *application->configuration.tempBuffer : NULL;
    VkFFTLaunchParams buffers = {.commandQueue = &queue, .buffer = &spectrum, .inputBuffer = &signal};
    result = VkFFTAppend(application, request->problem.is_inverse ? 1 : -1, &buffers);
    deleteVkFFT(application);
    return result;
}

static ferry_status explain(VkFFTResult result)
{
    if (result == VKFFT_ERROR_MALLOC_FAILED)
        return ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    return ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_UNSUPPORTED, "VkFFT cannot plan it, and gives the code %d",
                              (int)result);
}

ferry_status generator_add_steps(fft_plan *plan, const generator_request *request)
{
    struct _cl_context context = {.plan = plan,
                                  .request = request,
                                  .device = ferry_stream_device_at(FERRY_NOWHERE, request->stream),
                                  .preparing = {&context},
                                  .transforming = {&context},
                                  .signal = {.bytes = problem_signal_bytes(&request->problem)},
                                  .spectrum = {.bytes = problem_spectrum_bytes(&request->problem)}};
    VkFFTApplication application = {0};
    /* VkFFT prints the numbers in its source, which need a decimal point. */
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    if (!plain)
        return explain(VKFFT_ERROR_MALLOC_FAILED);
    locale_t callers = uselocale(plain);
    const VkFFTResult result = record_transform(&context, &application);
    (void)uselocale(callers);
    freelocale(plain);
    return context.status != FERRY_OK || result == VKFFT_SUCCESS ? context.status : explain(result);
}
