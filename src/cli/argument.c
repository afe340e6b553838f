#include "argument.h"

#include "files.h"
#include "npy.h"
#include "npy_header.h"
#include "number.h"

#include <stdlib.h>
#include <string.h>
#include <unistd.h>

/* What follows `prefix`, or NULL if the text starts otherwise. */
static const char *after(const char *input, const char *prefix)
{
    return strncmp(input, prefix, strlen(prefix)) == 0 ? input + strlen(prefix) : NULL;
}

static ferry_status lay_out(argument *given, const char *shape_text)
{
    array_shape shape;
    const ferry_status status = number_read_sizes(shape_text, ARRAY_MAX_AXES, shape.lengths, &shape.axes);
    return status == FERRY_OK ? array_lay_out(&given->values, given->parameter, shape) : status;
}

static ferry_status allocate_zeros(array *values, size_t bytes)
{
    values->storage = values->data = calloc(bytes > 0 ? bytes : 1, 1);
    values->bytes = bytes;
    return values->storage ? FERRY_OK
                           : failure(FERRY_ERR_OUT_OF_MEMORY, "the host has no room for %s", byte_count(bytes).text);
}

static ferry_status adopt_raw(argument *given, unsigned char *file, size_t size)
{
    given->values.storage = given->values.data = file;
    if (npy_has_magic(file, size))
        return failure(FERRY_ERR_INVALID, "it is a NumPy file, whose header would be read as data. Name it .npy");
    const size_t element_bytes = given->parameter->bytes > 0 ? given->parameter->bytes : 1;
    if (size % element_bytes != 0)
        return failure(FERRY_ERR_INVALID, "its %zu bytes do not make whole elements of %zu bytes", size, element_bytes);
    return array_lay_out(&given->values, given->parameter, (array_shape){1, {size / element_bytes}});
}

static ferry_status load_file(argument *given)
{
    unsigned char *file = NULL;
    size_t size = 0;
    ferry_status status = file_read(given->text, &file, &size);
    if (status != FERRY_OK)
        return status;
    if (file_has_suffix(given->text, ".bin"))
        return adopt_raw(given, file, size);
    status = npy_decode(file, size, &given->values);
    return status == FERRY_OK ? array_check_fit(&given->values, given->parameter) : status;
}

/* A file with another name, such as a pipe, is read as .npy. */
static bool names_file(const char *input)
{
    return file_has_suffix(input, ".npy") || file_has_suffix(input, ".bin") ||
           (!number_is_spelled(input) && access(input, F_OK) == 0);
}

/* SPIR-V does not say whether an integer is signed, so the number's own sign decides. */
static ferry_type type_for(const ferry_parameter *parameter, const char *number)
{
    if (!parameter->either_sign || strchr(number, '-'))
        return parameter->type;
    return parameter->type == FERRY_I8    ? FERRY_U8
           : parameter->type == FERRY_I16 ? FERRY_U16
           : parameter->type == FERRY_I32 ? FERRY_U32
                                          : FERRY_U64;
}

static ferry_status load_value(argument *given)
{
    const ferry_parameter *parameter = given->parameter;
    given->form = ARGUMENT_VALUE;
    if (names_file(given->text)) {
        ferry_status status = load_file(given);
        if (status == FERRY_OK && given->values.bytes != parameter->bytes)
            status = failure(FERRY_ERR_INVALID, "it holds %zu bytes, but the kernel takes one value of %zu",
                             given->values.bytes, parameter->bytes);
        return failure_within(status, given->text);
    }
    if (ferry_type_size(parameter->type) == 0)
        return usage_failure("'%s' is no file. Give a struct as a .npy file of one record, or a .bin file of %zu bytes",
                             given->text, parameter->bytes);
    const ferry_status status = allocate_zeros(&given->values, parameter->bytes);
    return status == FERRY_OK
               ? number_read_vector(given->text, type_for(parameter, given->text), parameter->lanes, given->values.data)
               : status;
}

static ferry_status load_buffer(argument *given)
{
    if (strcmp(given->text, "null") == 0) {
        given->form = ARGUMENT_NULL;
        return FERRY_OK;
    }
    const char *shape = after(given->text, "zeros:");
    if (shape) {
        given->form = ARGUMENT_ZEROS;
        const ferry_status status = failure_within(lay_out(given, shape), given->text);
        return status == FERRY_OK ? allocate_zeros(&given->values, given->values.bytes) : status;
    }
    if (!names_file(given->text))
        return usage_failure("'%s' is no buffer. Give FILE.npy, FILE.bin, zeros:SHAPE or null", given->text);
    given->form = ARGUMENT_BUFFER;
    return failure_within(load_file(given), given->text);
}

static ferry_status load_local(argument *given)
{
    given->form = ARGUMENT_LOCAL;
    const char *shape = after(given->text, "local:");
    if (!shape)
        return usage_failure("local memory has a size and no contents. Give %s=local:COUNT, in elements",
                             given->parameter->name);
    return failure_within(lay_out(given, shape), given->text);
}

static ferry_status load(argument *given)
{
    switch (given->parameter->kind) {
    case FERRY_PARAMETER_VALUE:
        return load_value(given);
    case FERRY_PARAMETER_GLOBAL:
    case FERRY_PARAMETER_CONSTANT:
        return load_buffer(given);
    case FERRY_PARAMETER_LOCAL:
        return load_local(given);
    default:
        return failure(FERRY_ERR_UNSUPPORTED, "only numbers, structs and buffers can be given on the command line");
    }
}

ferry_status argument_load(argument *given)
{
    return argument_prefix_error(given, load(given));
}

ferry_status argument_prefix_error(const argument *given, ferry_status status)
{
    if (status != FERRY_OK)
        ferry_set_error(status, "parameter '%s' (%s): %s", given->parameter->name, given->parameter->declaration,
                        ferry_last_error());
    return status;
}

bool argument_has_buffer(const argument *given)
{
    return given->form == ARGUMENT_BUFFER || given->form == ARGUMENT_ZEROS;
}

ferry_arg argument_for_launch(const argument *given)
{
    switch (given->form) {
    case ARGUMENT_VALUE:
        return ferry_arg_memory(FERRY_ARG_VALUE, given->values.data, given->parameter->type, given->values.bytes, 1);
    case ARGUMENT_LOCAL:
        return ferry_local(given->values.bytes);
    case ARGUMENT_NULL:
        return ferry_null();
    default:
        return ferry_arg_of(given->buffer);
    }
}
