/* A cache, for each device, of checked expressions and generated source, so that a call in a loop does not check and
 * generate them again. A key is the bytes of all that the value depends on. */
#ifndef FERRY_ALGORITHMS_CODEGEN_CACHE_H
#define FERRY_ALGORITHMS_CODEGEN_CACHE_H

#include "algorithms/library.h"

#include <string.h>

typedef enum {
    CODEGEN_EXPRESSION, /* its function, and then its macros */
    CODEGEN_CHECKED,    /* nothing: the expression has passed */
    CODEGEN_FUSED       /* a fused kernel's functions, and then its macros */
} codegen_kind;

/* One that has overflowed is never found and never kept. */
typedef struct {
    size_t length;
    char bytes[1024];
} codegen_key;

static inline void codegen_key_begin(codegen_key *key, codegen_kind kind)
{
    key->bytes[0] = (char)kind;
    key->length = 1;
}

static inline void codegen_key_add(codegen_key *key, const void *bytes, size_t count)
{
    if (key->length <= sizeof key->bytes && count <= sizeof key->bytes - key->length)
        memcpy(key->bytes + key->length, bytes, count);
    key->length += count;
}

static inline void codegen_key_add_text(codegen_key *key, const char *words)
{
    codegen_key_add(key, words, strlen(words) + 1);
}

/* Of a key that has not overflowed. */
uint32_t codegen_key_hash(const codegen_key *key);

/* The value, which is aligned for any type and stays until the device closes; or NULL. */
const void *codegen_cache_find(library *state, const codegen_key *key);
/* Without the memory for it, does nothing. */
void codegen_cache_add(library *state, const codegen_key *key, const void *value, size_t bytes);
void codegen_cache_release_all(library *state);

#endif
