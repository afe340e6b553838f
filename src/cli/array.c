#include "array.h"

#include <stdlib.h>

bool shape_bytes(const array_shape *shape, size_t element_bytes, size_t *bytes)
{
    /* The other axes are checked even if one is empty, so that no stride can overflow. */
    size_t product = element_bytes;
    bool empty = false;
    for (size_t i = 0; i < shape->axes; i++) {
        if (shape->lengths[i] == 0)
            empty = true;
        else if (__builtin_mul_overflow(product, shape->lengths[i], &product))
            return false;
    }
    *bytes = empty ? 0 : product;
    return true;
}

short_text dtype_name(dtype type)
{
    static const struct {
        const char *stem;
        dtype_kind kind;
        bool has_bits;
    } names[] = {
        {"bool", DTYPE_BOOL, false},   {"int", DTYPE_SIGNED, true},      {"uint", DTYPE_UNSIGNED, true},
        {"float", DTYPE_REAL, true},   {"complex", DTYPE_COMPLEX, true}, {"bytes", DTYPE_BYTES, false},
        {"str", DTYPE_UNICODE, false}, {"datetime", DTYPE_DATE, true},   {"timedelta", DTYPE_DURATION, true},
    };
    short_text name;
    snprintf(name.text, sizeof name.text, "%zu-byte records", type.bytes);
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        if (names[i].kind == type.kind && names[i].has_bits)
            snprintf(name.text, sizeof name.text, "%s%zu", names[i].stem, 8 * type.bytes);
        else if (names[i].kind == type.kind)
            snprintf(name.text, sizeof name.text, "%s", names[i].stem);
    }
    return name;
}

/* The dtype of a parameter's numbers, of its struct, or uint8 where the size is unknown. */
static dtype dtype_of(const ferry_parameter *parameter)
{
    const size_t bytes = ferry_type_size(parameter->type);
    switch (parameter->type) {
    case FERRY_I8:
    case FERRY_I16:
    case FERRY_I32:
    case FERRY_I64:
        return (dtype){DTYPE_SIGNED, bytes};
    case FERRY_U8:
    case FERRY_U16:
    case FERRY_U32:
    case FERRY_U64:
        return (dtype){DTYPE_UNSIGNED, bytes};
    case FERRY_F16:
    case FERRY_F32:
    case FERRY_F64:
        return (dtype){DTYPE_REAL, bytes};
    default:
        return parameter->bytes > 0 ? (dtype){DTYPE_RECORD, parameter->bytes} : (dtype){DTYPE_UNSIGNED, 1};
    }
}

ferry_status array_lay_out(array *values, const ferry_parameter *parameter, array_shape elements)
{
    values->type = dtype_of(parameter);
    values->shape = elements;
    if (parameter->lanes > 1) {
        if (elements.axes == ARRAY_MAX_AXES)
            return usage_failure("the shape has too many axes");
        values->shape.lengths[values->shape.axes++] = parameter->bytes / values->type.bytes;
    }
    if (!shape_bytes(&values->shape, values->type.bytes, &values->bytes))
        return usage_failure("the shape is too large for any memory");
    return FERRY_OK;
}

static bool is_integer(dtype type)
{
    return type.kind == DTYPE_SIGNED || type.kind == DTYPE_UNSIGNED;
}

static bool dtype_fits(dtype given, dtype wanted)
{
    if (given.kind == DTYPE_COMPLEX)
        return wanted.kind == DTYPE_REAL && given.bytes == 2 * wanted.bytes;
    if (given.kind == DTYPE_BOOL || given.kind == DTYPE_BYTES)
        return wanted.bytes == 1;
    return given.bytes == wanted.bytes && (given.kind == wanted.kind || (is_integer(given) && is_integer(wanted)));
}

ferry_status array_check_fit(const array *values, const ferry_parameter *parameter)
{
    if (parameter->bytes == 0)
        return FERRY_OK;

    const dtype wanted = dtype_of(parameter);
    if (!dtype_fits(values->type, wanted)) {
        const short_text given = dtype_name(values->type);
        const short_text name = dtype_name(wanted);
        if (wanted.kind == DTYPE_RECORD)
            return failure(FERRY_ERR_INVALID,
                           "it holds %s, but the struct has %zu bytes. Use a structured dtype of that size: "
                           "align=True pads as C does",
                           given.text, wanted.bytes);
        return failure(FERRY_ERR_INVALID, "it holds %s, but the kernel takes %s. Convert it with .astype(numpy.%s)",
                       given.text, name.text, name.text);
    }

    const array_shape *shape = &values->shape;
    const size_t row_bytes = values->type.bytes * (shape->axes > 0 ? shape->lengths[shape->axes - 1] : 1);
    if (parameter->lanes == 3 && row_bytes != parameter->bytes)
        return failure(FERRY_ERR_INVALID, "a %s3 takes the room of four numbers, so pad the last axis to 4",
                       ferry_type_name(parameter->type));
    if (values->bytes % parameter->bytes != 0)
        return failure(FERRY_ERR_INVALID, "its %zu numbers do not make whole vectors of %u",
                       values->bytes / wanted.bytes, parameter->lanes);
    return FERRY_OK;
}

void array_free(array *values)
{
    free(values->storage);
    free(values->descr);
    *values = (array){0};
}
