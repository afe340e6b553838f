#include "cuda/translate/arena.h"

#include "base/numbers.h"

#include <stdalign.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    CHUNK_BYTES = 1 << 16
};

typedef struct chunk {
    struct chunk *previous;
    size_t used;
    size_t capacity;
    alignas(max_align_t) unsigned char bytes[];
} chunk;

struct arena {
    chunk *last;
};

struct table_entry {
    const void *key;
    void *value;
};

static _Noreturn void out_of_memory(void)
{
    fputs("error: out of memory while translating device code\n", stderr);
    _Exit(EXIT_FAILURE);
}

arena *arena_new(void)
{
    arena *memory = calloc(1, sizeof *memory);
    if (!memory)
        out_of_memory();
    return memory;
}

void arena_free(arena *memory)
{
    while (memory && memory->last) {
        chunk *previous = memory->last->previous;
        free(memory->last);
        memory->last = previous;
    }
    free(memory);
}

void *arena_allocate(arena *memory, size_t count, size_t item_bytes)
{
    const size_t wanted = capped_product(count, item_bytes);
    if (wanted > SIZE_MAX / 2)
        out_of_memory();
    const size_t bytes = round_up(wanted, alignof(max_align_t));
    if (!memory->last || memory->last->capacity - memory->last->used < bytes) {
        const size_t capacity = larger(bytes, CHUNK_BYTES);
        chunk *added = calloc(1, sizeof *added + capacity);
        if (!added)
            out_of_memory();
        added->previous = memory->last;
        added->capacity = capacity;
        memory->last = added;
    }
    memory->last->used += bytes;
    return memory->last->bytes + memory->last->used - bytes;
}

const char *arena_keep(arena *memory, text *string)
{
    if (string->failed)
        out_of_memory();
    const char *kept = memcpy(arena_allocate(memory, string->length + 1, 1), text_view(string), string->length);
    text_free(string);
    *string = (text){0};
    return kept;
}

const char *arena_format(arena *memory, const char *format, ...)
{
    text string = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&string, format, arguments);
    va_end(arguments);
    return arena_keep(memory, &string);
}

static struct table_entry *slot_of(const table *map, const void *key)
{
    size_t index = (size_t)(((uint64_t)(uintptr_t)key * 0x9E3779B97F4A7C15U) >> 32);
    for (;; index++) {
        struct table_entry *slot = &map->entries[index & (map->capacity - 1)];
        if (!slot->key || slot->key == key)
            return slot;
    }
}

void *table_find(const table *map, const void *key)
{
    return map->capacity ? slot_of(map, key)->value : NULL;
}

void *table_entry(arena *memory, table *map, const void *key, size_t bytes)
{
    if (2 * map->count >= map->capacity) {
        const table old = *map;
        map->capacity = larger(16, 2 * old.capacity);
        map->entries = ARENA_ARRAY(memory, struct table_entry, map->capacity);
        for (size_t i = 0; i < old.capacity; i++)
            if (old.entries[i].key)
                *slot_of(map, old.entries[i].key) = old.entries[i];
    }
    struct table_entry *slot = slot_of(map, key);
    if (!slot->key) {
        *slot = (struct table_entry){key, arena_allocate(memory, 1, bytes)};
        map->count++;
    }
    return slot->value;
}
