/* Amounts with units, as people type and read them. */
#ifndef FERRY_CLI_QUANTITY_H
#define FERRY_CLI_QUANTITY_H

#include "failure.h"
#include "format.h"

typedef enum quantity_kind {
    QUANTITY_NUMBER, /* 2.5, 1e6, 2^20, or with k, M, G or T for powers of 1000 */
    QUANTITY_BYTES,  /* the same with K, M, G, T or KiB, MiB... for powers of 1024, and kB, MB... for those of 1000 */
    QUANTITY_SECONDS /* the same with s, ms, us or ns */
} quantity_kind;

/* Reads an option's value, which must be finite and not negative. With no text, `*value` is left alone. */
ferry_status quantity_read(const char *option, const char *text, quantity_kind kind, double *value);

/* Such as "12.3 us". */
phrase quantity_seconds(double seconds);

#endif
