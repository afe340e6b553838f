/* A fast hash, to notice that bytes have changed. It is not cryptographic. */
#ifndef FERRY_BASE_FINGERPRINT_H
#define FERRY_BASE_FINGERPRINT_H

#include <stddef.h>
#include <stdint.h>

/* `earlier` chains it to the fingerprint of other bytes. A change within one 8-byte word always shows. */
uint64_t fingerprint(const void *bytes, size_t count, uint64_t earlier);

#endif
