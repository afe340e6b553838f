#include "signature/signature.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "driver/program_kernels.h"
#include "signature/types.h"

#include <stdlib.h>
#include <string.h>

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
    const size_t length = pointee_length(type);
    const size_t rows = smaller(strcspn(type, "["), length);
    if (parameter->kind == FERRY_PARAMETER_IMAGE && !strchr(type, ' '))
        text_format(&words, "%s %s %s", access_name(parameter), type, parameter->name);
    else if (!strchr(type, '*'))
        text_format(&words, "%s %s", type, parameter->name);
    else
        text_format(&words, rows < length ? "%s%s%.*s %s[]%.*s" : "%s%s%.*s *%s%.*s", spaces[parameter->kind],
                    parameter->read_only && parameter->kind != FERRY_PARAMETER_CONSTANT ? "const " : "",
                    (int)(rows - (rows > 0 && type[rows - 1] == ' ')), type, parameter->name, (int)(length - rows),
                    type + rows);
    return words.characters;
}

/* Takes the strings of `reported`. Returns false without memory. */
static bool take_parameter(parameter_signature *parameter, driver_parameter *reported)
{
    ferry_parameter *described = &parameter->described;
    char *type = reported->type;
    described->name = reported->name;
    reported->name = NULL;
    /* Some drivers put qualifiers in front. */
    const bool is_known = type_read_handle(described, strrchr(type, ' ') ? strrchr(type, ' ') + 1 : type);
    const bool is_handle = is_known || reported->is_image_or_pipe;
    if (!is_known)
        described->kind = is_handle ? FERRY_PARAMETER_OPAQUE : reported->space;
    if (is_handle) {
        described->read_only = reported->read_only;
        described->write_only = reported->write_only;
    } else if (described->kind != FERRY_PARAMETER_VALUE) {
        described->read_only = described->kind == FERRY_PARAMETER_CONSTANT || reported->is_const;
    }
    described->declaration = parameter_declare(described, type);
    type_set_number(described, is_handle ? FERRY_UNTYPED : FERRY_STRUCT, 1);
    if (is_handle || type_read_name(described, type, pointee_length(type))) {
        parameter->alignment = described->bytes;
    } else {
        parameter->unresolved = type;
        reported->type = NULL;
    }
    return described->declaration != NULL;
}

static bool take_kernel(kernel_signature *kernel, driver_kernel *reported)
{
    kernel->name = reported->name;
    reported->name = NULL;
    memcpy(kernel->required_block, reported->required_block, sizeof kernel->required_block);
    kernel->has_dummy_parameter =
        reported->parameter_count == 1 && strcmp(reported->parameters[0].name, DUMMY_PARAMETER) == 0;
    kernel->parameters = calloc(reported->parameter_count + 1, sizeof *kernel->parameters);
    bool has_memory = kernel->parameters != NULL;
    for (size_t i = 0; has_memory && !kernel->has_dummy_parameter && i < reported->parameter_count; i++)
        has_memory = take_parameter(&kernel->parameters[kernel->parameter_count++], &reported->parameters[i]);
    return has_memory;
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

ferry_status signatures_read(signature_list *signatures, const hardware *device, cl_program program)
{
    driver_kernel_list reported;
    const ferry_status status = driver_list_kernels(device, program, &reported);
    *signatures = (signature_list){.kernels = calloc(reported.count + 1, sizeof *signatures->kernels)};
    bool has_memory = signatures->kernels != NULL;
    for (size_t i = 0; status == FERRY_OK && has_memory && i < reported.count; i++)
        has_memory = take_kernel(&signatures->kernels[signatures->count++], &reported.kernels[i]);
    driver_free_kernel_list(&reported);
    signatures_sort(signatures);
    return status != FERRY_OK || has_memory ? status : error_out_of_host_memory();
}

static void free_kernel(const kernel_signature *kernel)
{
    for (size_t i = 0; kernel->parameters && i < kernel->parameter_count; i++) {
        free((char *)kernel->parameters[i].described.name);
        free((char *)kernel->parameters[i].described.declaration);
        free(kernel->parameters[i].unresolved);
    }
    free(kernel->parameters);
    free(kernel->name);
}

void signatures_remove(signature_list *signatures, const kernel_signature *kernel)
{
    const size_t index = (size_t)(kernel - signatures->kernels);
    free_kernel(kernel);
    memmove(&signatures->kernels[index], kernel + 1, (--signatures->count - index) * sizeof *kernel);
}

void signatures_free(signature_list *signatures)
{
    for (size_t i = 0; i < signatures->count; i++)
        free_kernel(&signatures->kernels[i]);
    free(signatures->kernels);
    *signatures = (signature_list){0};
}

const kernel_signature *signatures_find(const signature_list *signatures, const char *name)
{
    const kernel_signature wanted = {.name = (char *)name};
    return signatures->count ? bsearch(&wanted, signatures->kernels, signatures->count, sizeof wanted, compare_names)
                             : NULL;
}

bool signatures_keep_state(const signature_list *signatures)
{
    for (size_t i = 0; i < signatures->count; i++) {
        if (signatures->kernels[i].traits.keeps_state)
            return true;
    }
    return false;
}

size_t signature_buffer_count(const kernel_signature *kernel)
{
    size_t count = 0;
    for (size_t i = 0; i < kernel->parameter_count; i++)
        count += parameter_is_buffer(&kernel->parameters[i].described);
    return count;
}
