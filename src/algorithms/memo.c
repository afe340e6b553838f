#include "algorithms/memo.h"

#include <stdlib.h>

typedef struct memo {
    struct memo *next;
    const char *key; /* follows the value */
    size_t key_length;
    max_align_t value[];
} memo;

static memo *_Atomic *bucket_of(library *state, const memo_key *key)
{
    uint64_t hash = key->length;
    for (size_t i = 0; i + sizeof hash <= key->length; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, key->bytes + i, sizeof word);
        hash = (hash << 7 | hash >> 57) + word;
    }
    return &state->memos[(hash * 0x9E3779B97F4A7C15U >> 32) % LIBRARY_BUCKETS];
}

const void *memo_find(library *state, const memo_key *key)
{
    const memo *each = key->length <= sizeof key->bytes ? atomic_load(bucket_of(state, key)) : NULL;
    while (each && (each->key_length != key->length || memcmp(each->key, key->bytes, key->length) != 0))
        each = each->next;
    return each ? each->value : NULL;
}

void memo_keep(library *state, const memo_key *key, const void *value, size_t bytes)
{
    memo *added = key->length <= sizeof key->bytes ? malloc(sizeof *added + bytes + key->length) : NULL;
    if (!added)
        return;
    added->key = memcpy((char *)memcpy(added->value, value, bytes) + bytes, key->bytes, key->length);
    added->key_length = key->length;
    memo *_Atomic *bucket = bucket_of(state, key);
    added->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &added->next, added)) {
    }
}

void memo_release_all(library *state)
{
    for (size_t i = 0; i < LIBRARY_BUCKETS; i++) {
        for (memo *each = state->memos[i], *next; each; each = next) {
            next = each->next;
            free(each);
        }
    }
}
