/* Arrays from and to the bytes of a .npy file. */
#ifndef FERRY_CLI_NPY_H
#define FERRY_CLI_NPY_H

#include "array.h"

/* Turns the bytes of a file, from malloc, into an array in C order and the host's byte order.
 * `values` owns them from here on, so it needs array_free even after a failure. */
ferry_status npy_decode(unsigned char *file, size_t size, array *values);

/* What stands before the array's data in its file, for free(). NULL if memory runs out. */
unsigned char *npy_encode_header(const array *values, size_t *size);

#endif
