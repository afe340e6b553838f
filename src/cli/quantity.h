/* Amounts with units, as people type them. */
#ifndef FERRY_CLI_QUANTITY_H
#define FERRY_CLI_QUANTITY_H

#include "failure.h"

typedef enum quantity_kind {
    QUANTITY_NUMBER, /* 2.5, 1e6, 2^20, or with k, M, G or T for powers of 1000 */
    QUANTITY_BYTES,  /* the same with a unit of bytes_per_unit */
    QUANTITY_SECONDS /* the same with s, ms, us or ns */
} quantity_kind;

/* Reads an option's value, which must be finite and not negative. With no input, `*value` is left alone. */
ferry_status quantity_read(const char *option, const char *input, quantity_kind kind, double *value);

#endif
