/* BLAKE2b with a 256-bit result (RFC 7693): strong enough to name things by their contents. */
#ifndef FERRY_BASE_HASH_H
#define FERRY_BASE_HASH_H

#include <stddef.h>
#include <stdint.h>

typedef struct {
    unsigned char bytes[32];
} digest;

typedef struct {
    uint64_t state[8];
    uint64_t total;
    unsigned char block[128];
    size_t filled;
} hasher;

hasher hash_start(void);
void hash_add(hasher *hash, const void *bytes, size_t count);
/* With its terminator, so that "ab" then "c" differs from "a" then "bc". */
void hash_add_string(hasher *hash, const char *string);
digest hash_finish(hasher *hash);

digest hash_of(const void *bytes, size_t count);

/* Returned by value so that it can stand among a format's arguments. */
typedef struct {
    char digits[2 * sizeof(digest) + 1];
} digest_words;

digest_words hash_in_hex(const digest *value);

#endif
