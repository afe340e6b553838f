#include "icd/driver/kernel.h"

#include "icd/driver/backend.h"
#include "icd/driver/image.h"

#include <stdlib.h>
#include <string.h>

static void destroy_kernel(object *self)
{
    cl_kernel kernel = (cl_kernel)self;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        free(kernel->arguments[i].value);
    free(kernel->arguments);
    free(kernel->name);
    pocl->clReleaseKernel(kernel->backing);
    object_drop(&kernel->program->base);
}

static void read_opaque_type(cl_kernel backing, cl_uint index, argument *slot)
{
    char type[32] = "";
    cl_kernel_arg_access_qualifier access = CL_KERNEL_ARG_ACCESS_NONE;
    pocl->clGetKernelArgInfo(backing, index, CL_KERNEL_ARG_TYPE_NAME, sizeof type, type, NULL);
    pocl->clGetKernelArgInfo(backing, index, CL_KERNEL_ARG_ACCESS_QUALIFIER, sizeof access, &access, NULL);
    slot->takes_sampler = strcmp(type, "sampler_t") == 0;
    slot->takes_image = access != CL_KERNEL_ARG_ACCESS_NONE;
    if (slot->takes_image)
        slot->may_write = access != CL_KERNEL_ARG_ACCESS_READ_ONLY;
    if (strcmp(type, "image1d_buffer_t") == 0)
        slot->image_type = CL_MEM_OBJECT_IMAGE1D_BUFFER;
    else if (strcmp(type, "image2d_t") == 0)
        slot->image_type = CL_MEM_OBJECT_IMAGE2D;
    else if (strcmp(type, "image3d_t") == 0)
        slot->image_type = CL_MEM_OBJECT_IMAGE3D;
}

static void read_parameter(cl_kernel backing, cl_uint index, argument *slot)
{
    cl_kernel_arg_type_qualifier qualifier = 0;
    pocl->clGetKernelArgInfo(backing, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER, sizeof slot->space, &slot->space, NULL);
    pocl->clGetKernelArgInfo(backing, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifier, &qualifier, NULL);
    slot->may_write = slot->space == CL_KERNEL_ARG_ADDRESS_GLOBAL && !(qualifier & CL_KERNEL_ARG_TYPE_CONST);
    read_opaque_type(backing, index, slot);
}

static cl_kernel wrap(cl_program program, cl_kernel backing)
{
    cl_kernel kernel = object_create(KERNEL, sizeof *kernel, program->base.context, destroy_kernel);
    kernel->program = program;
    kernel->backing = backing;
    object_hold(&program->base);
    size_t name_bytes = 0;
    pocl->clGetKernelInfo(backing, CL_KERNEL_FUNCTION_NAME, 0, NULL, &name_bytes);
    kernel->name = allocate_zeroed(name_bytes + 1);
    pocl->clGetKernelInfo(backing, CL_KERNEL_FUNCTION_NAME, name_bytes, kernel->name, NULL);
    pocl->clGetKernelWorkGroupInfo(backing, pocl_device, CL_KERNEL_LOCAL_MEM_SIZE, sizeof kernel->own_local_bytes,
                                   &kernel->own_local_bytes, NULL);
    pocl->clGetKernelWorkGroupInfo(backing, pocl_device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                   sizeof kernel->required_block, kernel->required_block, NULL);
    pocl->clGetKernelInfo(backing, CL_KERNEL_NUM_ARGS, sizeof kernel->argument_count, &kernel->argument_count, NULL);
    kernel->arguments = allocate_zeroed(kernel->argument_count * sizeof(argument));
    bool has_local_memory = kernel->own_local_bytes > 0;
    for (cl_uint i = 0; i < kernel->argument_count; i++) {
        read_parameter(backing, i, &kernel->arguments[i]);
        has_local_memory = has_local_memory || kernel->arguments[i].space == CL_KERNEL_ARG_ADDRESS_LOCAL;
    }
    /* pocl does not tell which kernels have private arrays, so every kernel is assumed to. */
    const model *limits = program->base.context->device->model;
    if (!has_local_memory)
        kernel->own_local_bytes = limits->moved_private_bytes * limits->block_threads;
    return kernel;
}

static cl_int check_built(const char *call, cl_program program)
{
    const cl_int code = call_begin(call, program, PROGRAM);
    if (code == CL_SUCCESS && program->status != CL_BUILD_SUCCESS)
        return report(CL_INVALID_PROGRAM_EXECUTABLE, call, "the program is not built");
    return code;
}

static cl_kernel create_kernel(cl_program program, const char *name, cl_int *code_out)
{
    LOCK_UNTIL_RETURN;
    cl_int code = check_built("clCreateKernel", program);
    cl_kernel backing = code == CL_SUCCESS ? pocl->clCreateKernel(program->backing, name, &code) : NULL;
    return deliver(backing ? wrap(program, backing) : NULL, code, code_out);
}

static cl_int create_kernels(cl_program program, cl_uint room, cl_kernel *kernels, cl_uint *count_out)
{
    LOCK_UNTIL_RETURN;
    cl_uint count = 0;
    cl_int code = check_built("clCreateKernelsInProgram", program);
    if (code == CL_SUCCESS)
        code = pocl->clCreateKernelsInProgram(program->backing, room, kernels, &count);
    for (cl_uint i = 0; code == CL_SUCCESS && kernels && i < count; i++)
        kernels[i] = wrap(program, kernels[i]);
    if (code == CL_SUCCESS && count_out)
        *count_out = count;
    return code;
}

static cl_int set_buffer(const char *call, cl_kernel kernel, argument *slot, size_t bytes, const cl_mem *value)
{
    if (bytes != sizeof(cl_mem))
        return report(CL_INVALID_ARG_SIZE, call, "a buffer was given as %zu bytes", bytes);
    cl_mem buffer = value ? *value : NULL;
    if (buffer && object_check(call, buffer, BUFFER) != CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    if (buffer && buffer->base.context != kernel->base.context)
        return report(CL_INVALID_MEM_OBJECT, call, "the buffer belongs to another context");
    const cl_mem_object_type type = buffer ? buffer->shape.type : 0;
    if (slot->takes_image != (type != 0) || (slot->image_type && slot->image_type != type))
        return report(CL_INVALID_MEM_OBJECT, call, "the parameter takes another kind of buffer or image");
    slot->buffer = buffer;
    slot->serial = buffer ? buffer->base.serial : 0;
    return CL_SUCCESS;
}

/* A typedef hides a sampler's type from the query, but not from pocl, which then refuses what is not its own. */
static bool is_sampler(const argument *slot, size_t bytes, const void *value)
{
    return slot->takes_sampler || (slot->space == CL_KERNEL_ARG_ADDRESS_PRIVATE && value &&
                                   bytes == sizeof(cl_sampler) && object_is_alive(value, SAMPLER));
}

static cl_int set_sampler(const char *call, cl_kernel kernel, argument *slot, size_t bytes, const cl_sampler *value)
{
    if (bytes != sizeof(cl_sampler) || !value)
        return report(CL_INVALID_ARG_SIZE, call, "a sampler was given as %zu bytes", bytes);
    if (object_check(call, *value, SAMPLER) != CL_SUCCESS)
        return CL_INVALID_SAMPLER;
    if ((*value)->base.context != kernel->base.context)
        return report(CL_INVALID_SAMPLER, call, "the sampler belongs to another context");
    slot->sampler = *value;
    slot->serial = (*value)->base.serial;
    return CL_SUCCESS;
}

static cl_int set_argument(cl_kernel kernel, cl_uint index, size_t bytes, const void *value)
{
    LOCK_UNTIL_RETURN;
    const char *call = "clSetKernelArg";
    cl_int code = call_begin(call, kernel, KERNEL);
    if (code != CL_SUCCESS)
        return code;
    if (index >= kernel->argument_count)
        return report(CL_INVALID_ARG_INDEX, call, "the kernel has no parameter %u", index);
    argument *slot = &kernel->arguments[index];
    if (slot->space == CL_KERNEL_ARG_ADDRESS_GLOBAL || slot->space == CL_KERNEL_ARG_ADDRESS_CONSTANT)
        code = set_buffer(call, kernel, slot, bytes, (const cl_mem *)value);
    else if (is_sampler(slot, bytes, value))
        code = set_sampler(call, kernel, slot, bytes, (const cl_sampler *)value);
    else if (bytes == 0 || (slot->space == CL_KERNEL_ARG_ADDRESS_LOCAL) != (value == NULL))
        code = report(CL_INVALID_ARG_VALUE, call, "the value does not suit parameter %u", index);
    if (code != CL_SUCCESS)
        return code;
    free(slot->value);
    slot->value = slot->space == CL_KERNEL_ARG_ADDRESS_PRIVATE ? duplicate(value, bytes) : NULL;
    slot->bytes = bytes;
    slot->is_set = true;
    return CL_SUCCESS;
}

cl_ulong kernel_local_bytes(cl_kernel kernel)
{
    cl_ulong bytes = kernel->own_local_bytes;
    for (cl_uint i = 0; i < kernel->argument_count; i++)
        bytes += kernel->arguments[i].space == CL_KERNEL_ARG_ADDRESS_LOCAL ? kernel->arguments[i].bytes : 0;
    return bytes;
}

static cl_int get_kernel_info(cl_kernel kernel, cl_kernel_info name, size_t room, void *value, size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetKernelInfo", kernel, KERNEL);
    if (code != CL_SUCCESS)
        return code;
    switch (name) {
    case CL_KERNEL_CONTEXT:
        return ANSWER(asked, cl_context, kernel->base.context);
    case CL_KERNEL_PROGRAM:
        return ANSWER(asked, cl_program, kernel->program);
    case CL_KERNEL_REFERENCE_COUNT:
        return ANSWER(asked, cl_uint, kernel->base.references);
    default:
        return pocl->clGetKernelInfo(kernel->backing, name, room, value, bytes);
    }
}

static cl_int get_argument_info(cl_kernel kernel, cl_uint index, cl_kernel_arg_info name, size_t room, void *value,
                                size_t *bytes)
{
    LOCK_UNTIL_RETURN;
    const cl_int code = call_begin("clGetKernelArgInfo", kernel, KERNEL);
    if (code != CL_SUCCESS)
        return code;
    if (kernel->program->from_binary || !strstr(kernel->program->options, "-cl-kernel-arg-info"))
        return CL_KERNEL_ARG_INFO_NOT_AVAILABLE;
    return pocl->clGetKernelArgInfo(kernel->backing, index, name, room, value, bytes);
}

static cl_int get_block_info(cl_kernel kernel, cl_device_id device, cl_kernel_work_group_info name, size_t room,
                             void *value, size_t *bytes)
{
    (void)device;
    LOCK_UNTIL_RETURN;
    const info_request asked = info_request_of(room, value, bytes);
    const cl_int code = call_begin("clGetKernelWorkGroupInfo", kernel, KERNEL);
    if (code != CL_SUCCESS)
        return code;
    const model *limits = kernel->base.context->device->model;
    switch (name) {
    case CL_KERNEL_WORK_GROUP_SIZE:
        return ANSWER(asked, size_t, limits->block_threads);
    case CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE:
        return ANSWER(asked, size_t, limits->warp);
    case CL_KERNEL_LOCAL_MEM_SIZE:
        return ANSWER(asked, cl_ulong, kernel_local_bytes(kernel));
    default:
        return pocl->clGetKernelWorkGroupInfo(kernel->backing, pocl_device, name, room, value, bytes);
    }
}

static cl_int retain_kernel(cl_kernel kernel)
{
    return object_retain("clRetainKernel", kernel, KERNEL);
}

static cl_int release_kernel(cl_kernel kernel)
{
    return object_release("clReleaseKernel", kernel, KERNEL);
}

void kernel_add_calls(void)
{
    dispatch.clCreateKernel = create_kernel;
    dispatch.clCreateKernelsInProgram = create_kernels;
    dispatch.clSetKernelArg = set_argument;
    dispatch.clGetKernelInfo = get_kernel_info;
    dispatch.clGetKernelArgInfo = get_argument_info;
    dispatch.clGetKernelWorkGroupInfo = get_block_info;
    dispatch.clRetainKernel = retain_kernel;
    dispatch.clReleaseKernel = release_kernel;
    dispatch.clEnqueueNDRangeKernel = launch_kernel;
}
