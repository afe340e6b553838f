/* The header of NumPy's .npy format, versions 1 to 3. These functions read only the bytes that they are given and
 * allocate nothing, whatever the bytes are. */
#ifndef FERRY_CLI_NPY_HEADER_H
#define FERRY_CLI_NPY_HEADER_H

#include "array.h"

#define NPY_MAGIC "\x93NUMPY"
#define NPY_MAGIC_BYTES 6
#define NPY_MAX_HEADER_BYTES ((size_t)1 << 20)
#define NPY_MAX_NESTING 32 /* of records inside records */
#define NPY_HOST_ORDER (__BYTE_ORDER__ == __ORDER_BIG_ENDIAN__ ? '>' : '<')

typedef struct npy_header {
    unsigned version;
    dtype type;
    array_shape shape;
    bool fortran_order;
    bool foreign_order; /* some number in it has the other byte order than the host's */
    size_t descr_offset;
    size_t descr_length;
    size_t data_offset;
    size_t data_bytes;
} npy_header;

bool npy_has_magic(const unsigned char *file, size_t size);

/* Describes a whole file. Fails unless it ends exactly where its data does. */
ferry_status npy_parse(const unsigned char *file, size_t size, npy_header *header);

/* Rewrites a copy of a parsed header's descr to the host's byte order. `widths` is NULL, or a zero for each byte of one
 * element: where a number starts whose bytes must be reversed, it gets their count. */
void npy_plan_swaps(char *descr, size_t length, unsigned char *widths);

#endif
