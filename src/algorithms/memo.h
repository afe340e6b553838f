/* What earlier calls have worked out from their text, so that a loop does not check and write it again. */
#ifndef FERRY_ALGORITHMS_MEMO_H
#define FERRY_ALGORITHMS_MEMO_H

#include "algorithms/library.h"

#include <string.h>

typedef enum {
    MEMO_EXPRESSION, /* its function, and then its macros */
    MEMO_CHECKED,    /* nothing: the expression has passed */
    MEMO_FUSED       /* a fused kernel's functions, and then its macros */
} memo_kind;

/* One that has overflowed is never found and never kept. */
typedef struct {
    size_t length;
    char bytes[1024];
} memo_key;

static inline void memo_key_begin(memo_key *key, memo_kind kind)
{
    key->bytes[0] = (char)kind;
    key->length = 1;
}

static inline void memo_key_add(memo_key *key, const void *bytes, size_t count)
{
    if (key->length <= sizeof key->bytes && count <= sizeof key->bytes - key->length)
        memcpy(key->bytes + key->length, bytes, count);
    key->length += count;
}

static inline void memo_key_add_text(memo_key *key, const char *words)
{
    memo_key_add(key, words, strlen(words) + 1);
}

/* The value, which is aligned for any type and stays until the device closes; or NULL. */
const void *memo_find(library *state, const memo_key *key);
/* Without the memory for it, does nothing. */
void memo_keep(library *state, const memo_key *key, const void *value, size_t bytes);
void memo_release_all(library *state);

#endif
