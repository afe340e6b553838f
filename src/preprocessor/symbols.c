#include "preprocessor/symbols.h"

#include "base/array.h"

/* FNV-1a, folded because a slot takes the low bits. */
static uint32_t hash_spelling(const char *spelling, size_t length)
{
    uint64_t hash = 0xCBF29CE484222325U;
    for (size_t i = 0; i < length; i++)
        hash = (hash ^ (unsigned char)spelling[i]) * 0x100000001B3U;
    return (uint32_t)(hash ^ (hash >> 32));
}

/* Where the spelling is, or would go. */
static symbol **slot_of(const symbol_table *table, const char *spelling, size_t length, uint32_t hash)
{
    for (size_t i = hash;; i++) {
        symbol **slot = &table->slots[i & (table->slot_count - 1)];
        if (!*slot ||
            ((*slot)->hash == hash && (*slot)->length == length && memcmp((*slot)->spelling, spelling, length) == 0))
            return slot;
    }
}

static bool grow(symbol_table *table)
{
    const size_t slot_count = larger(256, 2 * table->slot_count);
    symbol **slots = (symbol **)calloc(slot_count, sizeof(symbol *));
    if (!slots)
        return false;
    free((void *)table->slots);
    table->slots = slots;
    table->slot_count = slot_count;
    for (size_t i = 0; i < table->count; i++) {
        symbol *kept = table->symbols[i];
        *slot_of(table, kept->spelling, kept->length, kept->hash) = kept;
    }
    return true;
}

symbol *symbols_add(symbol_table *table, const char *spelling, size_t length)
{
    if (2 * table->count >= table->slot_count && !grow(table))
        return NULL;
    const uint32_t hash = hash_spelling(spelling, length);
    symbol **slot = slot_of(table, spelling, length, hash);
    if (*slot)
        return *slot;
    symbol *added = calloc(1, sizeof *added + length + 1);
    symbol **listed = added ? ARRAY_ADD(table->symbols, table->count) : NULL;
    if (!listed) {
        free(added);
        return NULL;
    }
    added->number = (uint32_t)table->count - 1;
    added->length = (uint32_t)length;
    added->hash = hash;
    memcpy(added->spelling, spelling, length);
    return *slot = *listed = added;
}

symbol *symbols_find(const symbol_table *table, const char *spelling)
{
    const size_t length = strlen(spelling);
    return table->slots ? *slot_of(table, spelling, length, hash_spelling(spelling, length)) : NULL;
}

void symbols_free(symbol_table *table)
{
    for (size_t i = 0; i < table->count; i++)
        free(table->symbols[i]);
    free((void *)table->symbols);
    free((void *)table->slots);
    *table = (symbol_table){0};
}
