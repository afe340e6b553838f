#include "signature/signature.h"

#include "base/error.h"
#include "base/text.h"
#include "driver/codes.h"
#include "signature/opaque.h"
#include "signature/types.h"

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

static char *query_string(reader *from, int parameter, cl_uint name)
{
    size_t bytes = 0;
    query(from, parameter, name, 0, NULL, &bytes);
    char *value = calloc(bytes + 1, 1);
    if (!value)
        from->code = CL_OUT_OF_HOST_MEMORY;
    query(from, parameter, name, bytes, value, NULL);
    return value;
}

/* A driver's headers may rename the built-in functions with macros, which also catch a parameter or kernel that is
 * called `length` or `step`. */
#define BUILT_IN_PREFIX "_cl_"

static char *without_prefixes(char *words)
{
    const size_t length = strlen(BUILT_IN_PREFIX);
    for (char *at = words ? strstr(words, BUILT_IN_PREFIX) : NULL; at; at = strstr(at + 1, BUILT_IN_PREFIX)) {
        if ((at == words || at[-1] == ' ') && at[length])
            memmove(at, at + length, strlen(at + length) + 1);
    }
    return words;
}

static char *query_name(reader *from, int parameter, cl_uint name)
{
    return without_prefixes(query_string(from, parameter, name));
}

cl_kernel signature_create_kernel(const kernel_signature *kernel, cl_program program, cl_int *code)
{
    cl_kernel handle = cl.CreateKernel(program, kernel->name, code);
    if (*code != CL_INVALID_KERNEL_NAME)
        return handle;
    text renamed = {0};
    text_format(&renamed, BUILT_IN_PREFIX "%s", kernel->name);
    *code = CL_OUT_OF_HOST_MEMORY;
    handle = renamed.failed ? NULL : cl.CreateKernel(program, text_view(&renamed), code);
    text_free(&renamed);
    return handle;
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

/* The length of a type's name without the star of a pointer. */
static size_t pointee_length(const char *type)
{
    size_t length = strlen(type);
    if (length > 0 && type[length - 1] == '*')
        length--;
    while (length > 0 && type[length - 1] == ' ')
        length--;
    return length;
}

static const char *access_name(const ferry_parameter *image)
{
    if (image->write_only)
        return "write_only";
    return image->read_only ? "read_only" : "read_write";
}

char *parameter_declare(const ferry_parameter *parameter, const char *type)
{
    static const char *const spaces[FERRY_PARAMETER_SAMPLER + 1] = {
        [FERRY_PARAMETER_VALUE] = "",
        [FERRY_PARAMETER_GLOBAL] = "global ",
        [FERRY_PARAMETER_CONSTANT] = "constant ",
        [FERRY_PARAMETER_LOCAL] = "local ",
        [FERRY_PARAMETER_OPAQUE] = "",
    };
    text words = {0};
    /* The element of an array of arrays comes with its address space. */
    if (strncmp(type, "__", 2) == 0 && strchr(type, '[') && strchr(type, ' '))
        type = strchr(type, ' ') + 1;
    if (parameter->kind == FERRY_PARAMETER_IMAGE && !strchr(type, ' '))
        text_format(&words, "%s %s %s", access_name(parameter), type, parameter->name);
    else if (!strchr(type, '*'))
        text_format(&words, "%s %s", type, parameter->name);
    else
        text_format(&words, "%s%s%.*s *%s", spaces[parameter->kind],
                    parameter->read_only && parameter->kind != FERRY_PARAMETER_CONSTANT ? "const " : "",
                    (int)pointee_length(type), type, parameter->name);
    return words.characters;
}

static void read_parameter(reader *from, int index, parameter_signature *parameter)
{
    ferry_parameter *described = &parameter->described;
    cl_bitfield qualifiers = 0;
    query(from, index, CL_KERNEL_ARG_TYPE_QUALIFIER, sizeof qualifiers, &qualifiers, NULL);
    const cl_uint space = query_uint(from, index, CL_KERNEL_ARG_ADDRESS_QUALIFIER);
    const cl_uint access = query_uint(from, index, CL_KERNEL_ARG_ACCESS_QUALIFIER);
    described->name = query_name(from, index, CL_KERNEL_ARG_NAME);
    char *type = parameter->unresolved = query_string(from, index, CL_KERNEL_ARG_TYPE_NAME);
    if (from->code != CL_SUCCESS)
        return;

    const bool is_known = opaque_read_name(described, type);
    /* Only images and pipes have an access qualifier, so that gives away one whose type is a typedef. */
    const bool has_access =
        access != CL_KERNEL_ARG_ACCESS_NONE && space == CL_KERNEL_ARG_ADDRESS_GLOBAL && !strchr(type, '*');
    const bool is_opaque = is_known || has_access || (qualifiers & CL_KERNEL_ARG_TYPE_PIPE);
    if (!is_known)
        described->kind = is_opaque ? FERRY_PARAMETER_OPAQUE : kind_in(space);
    if (is_opaque) {
        described->read_only = access == CL_KERNEL_ARG_ACCESS_READ_ONLY;
        described->write_only = access == CL_KERNEL_ARG_ACCESS_WRITE_ONLY;
    } else if (described->kind != FERRY_PARAMETER_VALUE) {
        described->read_only = described->kind == FERRY_PARAMETER_CONSTANT || (qualifiers & CL_KERNEL_ARG_TYPE_CONST);
    }
    described->declaration = without_prefixes(parameter_declare(described, type));
    if (!described->declaration)
        from->code = CL_OUT_OF_HOST_MEMORY;

    type_set_number(described, is_opaque ? FERRY_UNTYPED : FERRY_STRUCT, 1);
    if (is_opaque || type_read_name(described, type, pointee_length(type))) {
        parameter->alignment = described->bytes;
        parameter->unresolved = NULL;
        free(type);
    }
}

static void free_parameters(kernel_signature *kernel)
{
    for (size_t i = 0; kernel->parameters && i < kernel->parameter_count; i++) {
        free((char *)kernel->parameters[i].described.name);
        free((char *)kernel->parameters[i].described.declaration);
        free(kernel->parameters[i].unresolved);
    }
    free(kernel->parameters);
    kernel->parameters = NULL;
    kernel->parameter_count = 0;
}

static void read_details(reader *from, cl_device_id device, kernel_signature *kernel)
{
    kernel->parameters = calloc(kernel->parameter_count + 1, sizeof *kernel->parameters);
    if (!kernel->parameters) {
        from->code = CL_OUT_OF_HOST_MEMORY;
        return;
    }
    for (size_t i = 0; i < kernel->parameter_count; i++)
        read_parameter(from, (int)i, &kernel->parameters[i]);
    if (from->code != CL_SUCCESS)
        return;
    from->code = cl.GetKernelWorkGroupInfo(from->kernel, device, CL_KERNEL_COMPILE_WORK_GROUP_SIZE,
                                           sizeof kernel->required_block, kernel->required_block, NULL);
    kernel->has_filler =
        kernel->parameter_count == 1 && strcmp(kernel->parameters[0].described.name, FILLER_PARAMETER) == 0;
    if (kernel->has_filler)
        free_parameters(kernel);
}

static int compare_names(const void *a, const void *b)
{
    return strcmp(((const kernel_signature *)a)->name, ((const kernel_signature *)b)->name);
}

void signatures_sort(signature_list *signatures)
{
    if (signatures->count > 0)
        qsort(signatures->kernels, signatures->count, sizeof *signatures->kernels, compare_names);
}

/* Without a device, reads no details. */
static ferry_status read_kernels(signature_list *signatures, cl_program program, cl_device_id device)
{
    *signatures = (signature_list){0};
    cl_uint count = 0;
    reader from = {.code = cl.CreateKernelsInProgram(program, 0, NULL, &count)};
    if (from.code != CL_SUCCESS || count == 0)
        return driver_check(from.code, "list the program's kernels");

    cl_kernel *handles = (cl_kernel *)calloc(count, sizeof(cl_kernel));
    signatures->kernels = calloc(count, sizeof *signatures->kernels);
    from.code = handles && signatures->kernels ? cl.CreateKernelsInProgram(program, count, handles, NULL)
                                               : CL_OUT_OF_HOST_MEMORY;
    signatures->count = from.code == CL_SUCCESS ? count : 0;
    for (size_t i = 0; i < signatures->count; i++) {
        kernel_signature *kernel = &signatures->kernels[i];
        from.kernel = handles[i];
        kernel->name = query_name(&from, THE_KERNEL, CL_KERNEL_FUNCTION_NAME);
        kernel->parameter_count = query_uint(&from, THE_KERNEL, CL_KERNEL_NUM_ARGS);
        if (device)
            read_details(&from, device, kernel);
        cl.ReleaseKernel(handles[i]);
    }
    free((void *)handles);
    if (from.code == CL_SUCCESS)
        signatures_sort(signatures);
    return driver_check(from.code, "describe the program's kernels");
}

ferry_status signatures_read_names(signature_list *signatures, cl_program program)
{
    return read_kernels(signatures, program, NULL);
}

ferry_status signatures_read(signature_list *signatures, cl_program program, cl_device_id device)
{
    return read_kernels(signatures, program, device);
}

void signatures_free(signature_list *signatures)
{
    for (size_t i = 0; i < signatures->count; i++) {
        free(signatures->kernels[i].name);
        free_parameters(&signatures->kernels[i]);
    }
    free(signatures->kernels);
    *signatures = (signature_list){0};
}

const kernel_signature *signatures_find(const signature_list *signatures, const char *name)
{
    const kernel_signature wanted = {.name = (char *)name};
    return signatures->count ? bsearch(&wanted, signatures->kernels, signatures->count, sizeof wanted, compare_names)
                             : NULL;
}

size_t signature_buffer_count(const kernel_signature *kernel)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++)
        count += parameter_is_buffer(&kernel->parameters[i].described);
    return count;
}
