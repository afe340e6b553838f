#include "npy.h"

#include "npy_header.h"

#include <stdlib.h>
#include <string.h>

static void reverse(unsigned char *bytes, size_t count)
{
    for (size_t i = 0; i < count / 2; i++) {
        const unsigned char first = bytes[i];
        bytes[i] = bytes[count - 1 - i];
        bytes[count - 1 - i] = first;
    }
}

static ferry_status take_host_order(array *values)
{
    /* The file's size bounds an element's only if there is an element. */
    const size_t element_bytes = values->type.bytes;
    unsigned char *widths = values->bytes > 0 ? calloc(element_bytes, 1) : NULL;
    if (values->bytes > 0 && !widths)
        return memory_failure();
    npy_plan_swaps(values->descr, strlen(values->descr), widths);
    for (size_t element = 0; element < values->bytes; element += element_bytes)
        for (size_t at = 0; at<element_bytes; at += widths[at]> 0 ? widths[at] : 1)
            reverse(values->data + element + at, widths[at]);
    free(widths);
    return FERRY_OK;
}

static ferry_status take_c_order(array *values)
{
    const array_shape *shape = &values->shape;
    if (shape->axes < 2 || values->bytes == 0)
        return FERRY_OK;
    unsigned char *ordered = malloc(values->bytes);
    if (!ordered)
        return memory_failure();

    size_t strides[ARRAY_MAX_AXES] = {values->type.bytes};
    for (size_t axis = 1; axis < shape->axes; axis++)
        strides[axis] = strides[axis - 1] * shape->lengths[axis - 1];

    size_t index[ARRAY_MAX_AXES] = {0};
    size_t from = 0;
    for (size_t to = 0; to < values->bytes; to += values->type.bytes) {
        memcpy(ordered + to, values->data + from, values->type.bytes);
        for (size_t axis = shape->axes; axis-- > 0;) {
            from += strides[axis];
            if (++index[axis] < shape->lengths[axis])
                break;
            from -= strides[axis] * shape->lengths[axis];
            index[axis] = 0;
        }
    }
    free(values->storage);
    values->storage = values->data = ordered;
    return FERRY_OK;
}

ferry_status npy_decode(unsigned char *file, size_t size, array *values)
{
    *values = (array){.storage = file};
    npy_header header;
    ferry_status status = npy_parse(file, size, &header);
    if (status != FERRY_OK)
        return status;

    values->type = header.type;
    values->shape = header.shape;
    values->data = file + header.data_offset;
    values->bytes = header.data_bytes;
    values->descr_is_utf8 = header.version == 3;
    values->descr = strndup((const char *)file + header.descr_offset, header.descr_length);
    if (!values->descr)
        return memory_failure();
    if (header.foreign_order)
        status = take_host_order(values);
    if (header.fortran_order && status == FERRY_OK)
        status = take_c_order(values);
    return status;
}

/* The header's dictionary, for free(). */
static char *format_dictionary(const array *values)
{
    char lengths[ARRAY_MAX_AXES * sizeof "18446744073709551615, "] = "";
    size_t used = 0;
    for (size_t axis = 0; axis < values->shape.axes; axis++)
        used += (size_t)snprintf(lengths + used, sizeof lengths - used, "%s%zu", axis > 0 ? ", " : "",
                                 values->shape.lengths[axis]);

    const dtype type = values->type;
    short_text plain;
    snprintf(plain.text, sizeof plain.text, "'%c%c%zu'",
             type.kind == DTYPE_RECORD || type.bytes == 1 ? '|' : NPY_HOST_ORDER, (char)type.kind, type.bytes);

    char *dictionary = NULL;
    const int length =
        asprintf(&dictionary, "{'descr': %s, 'fortran_order': False, 'shape': (%s%s), }",
                 values->descr ? values->descr : plain.text, lengths, values->shape.axes == 1 ? "," : "");
    return length >= 0 ? dictionary : NULL;
}

unsigned char *npy_encode_header(const array *values, size_t *size)
{
    char *dictionary = format_dictionary(values);
    if (!dictionary)
        return NULL;

    /* As NumPy does: the oldest version that can hold the header, and padding that aligns the data. */
    const size_t alignment = 64;
    const size_t length = strlen(dictionary);
    const bool is_short = !values->descr_is_utf8 && length + alignment <= UINT16_MAX;
    const size_t length_at = NPY_MAGIC_BYTES + 2;
    const size_t start = length_at + (is_short ? 2 : 4);
    *size = (start + length + alignment) / alignment * alignment;

    unsigned char *header = malloc(*size);
    if (header) {
        memset(header, ' ', *size);
        memcpy(header, NPY_MAGIC, NPY_MAGIC_BYTES);
        header[NPY_MAGIC_BYTES] = is_short ? 1 : (unsigned char)(2 + values->descr_is_utf8);
        header[NPY_MAGIC_BYTES + 1] = 0;
        for (size_t at = length_at; at < start; at++)
            header[at] = (unsigned char)((*size - start) >> 8 * (at - length_at));
        memcpy(header + start, dictionary, length);
        header[*size - 1] = '\n';
    }
    free(dictionary);
    return header;
}
