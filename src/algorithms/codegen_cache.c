#include "algorithms/codegen_cache.h"

#include <stdlib.h>

typedef struct codegen_entry {
    struct codegen_entry *next;
    const char *key; /* follows the value */
    size_t key_length;
    max_align_t value[];
} codegen_entry;

uint32_t codegen_key_hash(const codegen_key *key)
{
    uint64_t hash = key->length;
    for (size_t i = 0; i + sizeof hash <= key->length; i += sizeof hash) {
        uint64_t word;
        memcpy(&word, key->bytes + i, sizeof word);
        hash = (hash << 7 | hash >> 57) + word;
    }
    return (uint32_t)((hash ^ hash >> 32) * 0x9E3779B97F4A7C15U >> 32);
}

static codegen_entry *_Atomic *bucket_of(library *state, const codegen_key *key)
{
    return &state->codegen_cache[codegen_key_hash(key) % LIBRARY_BUCKETS];
}

const void *codegen_cache_find(library *state, const codegen_key *key)
{
    const codegen_entry *each = key->length <= sizeof key->bytes ? atomic_load(bucket_of(state, key)) : NULL;
    while (each && (each->key_length != key->length || memcmp(each->key, key->bytes, key->length) != 0))
        each = each->next;
    return each ? each->value : NULL;
}

void codegen_cache_add(library *state, const codegen_key *key, const void *value, size_t bytes)
{
    codegen_entry *added = key->length <= sizeof key->bytes ? malloc(sizeof *added + bytes + key->length) : NULL;
    if (!added)
        return;
    added->key = memcpy((char *)memcpy(added->value, value, bytes) + bytes, key->bytes, key->length);
    added->key_length = key->length;
    codegen_entry *_Atomic *bucket = bucket_of(state, key);
    added->next = atomic_load(bucket);
    while (!atomic_compare_exchange_weak(bucket, &added->next, added)) {
    }
}

void codegen_cache_release_all(library *state)
{
    for (size_t i = 0; i < LIBRARY_BUCKETS; i++) {
        for (codegen_entry *each = state->codegen_cache[i], *next; each; each = next) {
            next = each->next;
            free(each);
        }
    }
}
