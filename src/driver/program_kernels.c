#include "driver/program_kernels.h"

#include "base/numbers.h"
#include "base/text.h"
#include "driver/codes.h"

#include <stdlib.h>
#include <string.h>

/* A run of queries about one kernel that remembers its first failure, so that it is checked once. */
typedef struct {
    cl_kernel kernel;
    cl_int code;
} reader;

enum {
    THE_KERNEL = -1
};

static void query(reader *from, int parameter, cl_uint name, size_t bytes, void *value, size_t *needed)
{
    if (from->code != CL_SUCCESS)
        return;
    from->code = parameter == THE_KERNEL
                     ? cl.GetKernelInfo(from->kernel, name, bytes, value, needed)
                     : cl.GetKernelArgInfo(from->kernel, (cl_uint)parameter, name, bytes, value, needed);
}

static cl_uint query_uint(reader *from, int parameter, cl_uint name)
{
    cl_uint value = 0;
    query(from, parameter, name, sizeof value, &value, NULL);
    return value;
}

/* pocl's headers rename the built-in functions with macros, which also catch a parameter, type or kernel that is called
 * `length` or `step`. */
#define BUILT_IN_PREFIX "_cl_"

static void remove_prefixes(char *words)
{
    const size_t length = strlen(BUILT_IN_PREFIX);
    for (char *at = strstr(words, BUILT_IN_PREFIX); at; at = strstr(at + 1, BUILT_IN_PREFIX)) {
        if ((at == words || at[-1] == ' ') && at[length])
            memmove(at, at + length, strlen(at + length) + 1);
    }
}

static char *query_name(reader *from, int parameter, cl_uint name)
{
    size_t bytes = 0;
    query(from, parameter, name, 0, NULL, &bytes);
    char *value = calloc(bytes + 1, 1);
    if (!value)
        from->code = CL_OUT_OF_HOST_MEMORY;
    query(from, parameter, name, bytes, value, NULL);
    if (value)
        remove_prefixes(value);
    return value;
}

/* clang leaves the address space on the elements of an array, and shortens `unsigned ` to `u` even where OpenCL C has
 * no such name. */
static char *query_type(reader *from, int parameter)
{
    char *reported = query_name(from, parameter, CL_KERNEL_ARG_TYPE_NAME);
    if (!reported)
        return NULL;
    const char *type = reported;
    for (const char *const *word =
             (const char *const[]){"const ", "volatile ", "__global ", "__constant ", "__local ", NULL};
         *word; word++)
        type += strncmp(type, *word, strlen(*word)) == 0 ? strlen(*word) : 0;
    const bool is_shortened = strncmp(type, "ulong long", 10) == 0 || strncmp(type, "u__int128", 9) == 0;
    text spelled = {0};
    text_format(&spelled, "%s%s", is_shortened ? "unsigned " : "", type + is_shortened);
    free(reported);
    if (spelled.failed)
        from->code = CL_OUT_OF_HOST_MEMORY;
    return spelled.characters;
}

static ferry_parameter_kind kind_in(cl_uint space)
{
    switch (space) {
    case CL_KERNEL_ARG_ADDRESS_GLOBAL:
        return FERRY_PARAMETER_GLOBAL;
    case CL_KERNEL_ARG_ADDRESS_CONSTANT:
        return FERRY_PARAMETER_CONSTANT;
    case CL_KERNEL_ARG_ADDRESS_LOCAL:
        return FERRY_PARAMETER_LOCAL;
    default:
        return FERRY_PARAMETER_VALUE;
    }
}

static void read_parameter(reader *from, int index, driver_parameter *parameter)
{
    cl_bitfield qualifiers = 0;
    query(from, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    const cl_uint access = query_uint(from, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    parameter->space = kind_in(query_uint(from, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER));
    parameter->name = query_name(from, index, CL_KERNEL_ARG_NAME);
    parameter->type = query_type(from, index);
    parameter->is_const = (qualifiers & CL_KERNEL_ARG_TYPE_CONST) != 0;
    parameter->read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
    parameter->write_only = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    /* Only images and pipes have an access qualifier, so that gives away one whose type is a typedef. */
    parameter->is_image_or_pipe = (qualifiers & CL_KERNEL_ARG_TYPE_PIPE) ||
                                  (access != CL_KERNEL_ARG_ACCESS_NONE && parameter->space == FERRY_PARAMETER_GLOBAL &&
                                   parameter->type && !strchr(parameter->type, '*'));
}

static cl_int query_required_block(const hardware *device, cl_kernel kernel, size_t block[3])
{
    return cl.GetKernelWorkGroupInfo(kernel, device->id, CL_KERNEL_COMPILE_WORK_GROUP_SIZE, 3 * sizeof *block, block,
                                     NULL);
}

static void read_kernel(reader *from, const hardware *device, driver_kernel *kernel)
{
    kernel->name = query_name(from, THE_KERNEL, CL_KERNEL_FUNCTION_NAME);
    const size_t count = query_uint(from, THE_KERNEL, CL_KERNEL_NUM_ARGS);
    kernel->parameters = calloc(count + 1, sizeof *kernel->parameters);
    if (!kernel->parameters)
        from->code = CL_OUT_OF_HOST_MEMORY;
    for (; from->code == CL_SUCCESS && kernel->parameter_count < count; kernel->parameter_count++)
        read_parameter(from, (int)kernel->parameter_count, &kernel->parameters[kernel->parameter_count]);
    if (from->code == CL_SUCCESS)
        from->code = query_required_block(device, from->kernel, kernel->required_block);
}

ferry_status driver_list_kernels(const hardware *device, cl_program program, driver_kernel_list *list)
{
    *list = (driver_kernel_list){0};
    cl_uint count = 0;
    reader from = {.code = cl.CreateKernelsInProgram(program, 0, NULL, &count)};
    /* Mesa makes no executable from a source without kernels. */
    if (from.code == CL_INVALID_PROGRAM_EXECUTABLE)
        return FERRY_OK;
    if (from.code != CL_SUCCESS || count == 0)
        return driver_check(from.code, "list the program's kernels");

    cl_kernel *handles = (cl_kernel *)calloc(count, sizeof(cl_kernel));
    list->kernels = calloc(count, sizeof *list->kernels);
    from.code =
        handles && list->kernels ? cl.CreateKernelsInProgram(program, count, handles, NULL) : CL_OUT_OF_HOST_MEMORY;
    list->count = from.code == CL_SUCCESS ? count : 0;
    for (size_t i = 0; i < list->count; i++) {
        from.kernel = handles[i];
        read_kernel(&from, device, &list->kernels[i]);
        cl.ReleaseKernel(handles[i]);
    }
    free((void *)handles);
    return driver_check(from.code, "describe the program's kernels");
}

void driver_free_kernel_list(driver_kernel_list *list)
{
    for (size_t k = 0; k < list->count; k++) {
        const driver_kernel *kernel = &list->kernels[k];
        for (size_t i = 0; i < kernel->parameter_count; i++) {
            free(kernel->parameters[i].name);
            free(kernel->parameters[i].type);
        }
        free(kernel->parameters);
        free(kernel->name);
    }
    free(list->kernels);
}

static reader create(cl_program program, const char *name)
{
    reader made = {0};
    made.kernel = cl.CreateKernel(program, name, &made.code);
    if (made.code != CL_INVALID_KERNEL_NAME)
        return made;
    text renamed = {0};
    text_format(&renamed, BUILT_IN_PREFIX "%s", name);
    made.code = CL_OUT_OF_HOST_MEMORY;
    made.kernel = renamed.failed ? NULL : cl.CreateKernel(program, text_view(&renamed), &made.code);
    text_free(&renamed);
    return made;
}

void driver_release_kernel(cl_kernel kernel)
{
    if (kernel)
        cl.ReleaseKernel(kernel);
}

bool driver_has_kernel(cl_program program, const char *name, size_t parameter_count)
{
    reader from = create(program, name);
    const size_t count = query_uint(&from, THE_KERNEL, CL_KERNEL_NUM_ARGS);
    driver_release_kernel(from.kernel);
    return from.code == CL_SUCCESS && count == parameter_count;
}

void driver_read_required_block(const hardware *device, cl_program program, const char *name, size_t block[3])
{
    const reader from = create(program, name);
    if (from.code != CL_SUCCESS || query_required_block(device, from.kernel, block) != CL_SUCCESS)
        block[0] = block[1] = block[2] = 0;
    driver_release_kernel(from.kernel);
}

ferry_status driver_create_kernel(cl_program program, const char *name, zeroed_parameters zeroed, cl_kernel *kernel)
{
    reader made = create(program, name);
    const cl_ulong zero = 0;
    for (size_t i = zeroed.first; i < zeroed.end && made.code == CL_SUCCESS; i++)
        made.code = cl.SetKernelArg(made.kernel, (cl_uint)i, zeroed.bytes, &zero);
    *kernel = made.kernel;
    return driver_check(made.code, "create it");
}

ferry_status driver_copy_kernel(cl_kernel kernel, const char *name, cl_kernel *copy)
{
    cl_program program = NULL;
    const cl_int code = cl.GetKernelInfo(kernel, CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program, NULL);
    return code == CL_SUCCESS ? driver_create_kernel(program, name, (zeroed_parameters){0}, copy)
                              : driver_check(code, "find its program");
}

ferry_status driver_read_kernel_limits(const hardware *device, cl_kernel kernel, size_t most_threads,
                                       ferry_kernel_info *info)
{
    cl_device_id id = device->id;
    size_t threads = 0;
    size_t multiple = 0;
    cl_ulong local = 0;
    cl_int code = cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_WORK_GROUP_SIZE, sizeof threads, &threads, NULL);
    if (code == CL_SUCCESS)
        code = cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_PREFERRED_WORK_GROUP_SIZE_MULTIPLE, sizeof multiple,
                                         &multiple, NULL);
    if (code == CL_SUCCESS)
        code = cl.GetKernelWorkGroupInfo(kernel, id, CL_KERNEL_LOCAL_MEM_SIZE, sizeof local, &local, NULL);

    info->max_block_threads = device->quirks->understates_block_limit ? most_threads : smaller(threads, most_threads);
    info->block_multiple = larger(1, smaller(multiple, info->max_block_threads));
    info->local_memory_bytes = (size_t)local - smaller((size_t)local, device->quirks->phantom_local_bytes);
    /* The phantom is padded to the variables' alignment, and they may have the whole limit all the same. */
    const size_t limit = device->info.local_memory_bytes;
    if (device->quirks->phantom_local_bytes > 0 && info->local_memory_bytes < limit + 128)
        info->local_memory_bytes = smaller(info->local_memory_bytes, limit);
    return driver_check(code, "tell its limits");
}
