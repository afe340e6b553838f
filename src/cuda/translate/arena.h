/* Memory that lives as long as one translation, and tables keyed by address. The process ends if memory runs out. */
#ifndef FERRY_CUDA_TRANSLATE_ARENA_H
#define FERRY_CUDA_TRANSLATE_ARENA_H

#include "base/text.h"

typedef struct arena arena;

arena *arena_new(void);
void arena_free(arena *memory);

/* Zeroed. */
void *arena_allocate(arena *memory, size_t count, size_t item_bytes);
const char *arena_format(arena *memory, const char *format, ...) FERRY_PRINTF_(2);
/* Moves a text into the arena, and leaves it empty. */
const char *arena_keep(arena *memory, text *string);

/* NOLINTNEXTLINE(bugprone-sizeof-expression): the items may be pointers */
#define ARENA_ARRAY(memory, type, count) ((type *)arena_allocate(memory, count, sizeof(type)))

/* Zero is empty. */
typedef struct {
    struct table_entry *entries;
    size_t capacity;
    size_t count;
} table;

/* NULL if the key has no entry. */
void *table_find(const table *map, const void *key);
/* The key's entry, which is made of `bytes` zeros if it has none. It never moves. */
void *table_entry(arena *memory, table *map, const void *key, size_t bytes);

#define TABLE_ENTRY(memory, map, key, type) ((type *)table_entry(memory, map, key, sizeof(type)))

#endif
