/* An array in host memory, in C order and the host's byte order, described in NumPy's terms. */
#ifndef FERRY_CLI_ARRAY_H
#define FERRY_CLI_ARRAY_H

#include "failure.h"

/* NumPy's own limit. */
#define ARRAY_MAX_AXES 64

/* The values are NumPy's letters. */
typedef enum dtype_kind {
    DTYPE_BOOL = 'b',
    DTYPE_SIGNED = 'i',
    DTYPE_UNSIGNED = 'u',
    DTYPE_REAL = 'f',
    DTYPE_COMPLEX = 'c',
    DTYPE_RECORD = 'V',
    DTYPE_BYTES = 'S',
    DTYPE_UNICODE = 'U',
    DTYPE_DATE = 'M',
    DTYPE_DURATION = 'm'
} dtype_kind;

typedef struct dtype {
    dtype_kind kind;
    size_t bytes;
} dtype;

typedef struct array_shape {
    size_t axes; /* 0 for a single value */
    size_t lengths[ARRAY_MAX_AXES];
} array_shape;

typedef struct array {
    dtype type;
    array_shape shape;
    unsigned char *data; /* inside `storage` */
    size_t bytes;
    void *storage;
    char *descr;        /* the dtype as its .npy file spelled it, field names and all; NULL if it had no such file */
    bool descr_is_utf8; /* otherwise Latin-1 */
} array;

/* The bytes in an array of this shape; false if they overflow. */
bool shape_bytes(const array_shape *shape, size_t element_bytes, size_t *bytes);

/* NumPy's name, such as "float32". */
short_text dtype_name(dtype type);

/* Sets the dtype, shape and size for so many of what the parameter holds or points to. A vector adds an axis. */
ferry_status array_lay_out(array *values, const ferry_parameter *parameter, array_shape elements);

/* Fails, with the remedy, unless the kernel would see in `values` the numbers that NumPy sees. */
ferry_status array_check_fit(const array *values, const ferry_parameter *parameter);

void array_free(array *values);

#endif
