/* Interned strings for tokens, so that equal spellings have equal pointers. A symbol also holds its macro, if it names
 * one. */
#ifndef FERRY_PREPROCESSOR_SYMBOLS_H
#define FERRY_PREPROCESSOR_SYMBOLS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct symbol {
    const struct macro *definition; /* NULL if the source has given it none */
    uint32_t number;                /* its place in `symbols` */
    uint32_t length;
    uint32_t hash;
    uint32_t note;       /* for whoever owns the table */
    uint32_t times_set;  /* by #define or #undef. Until then, it means what the compiler has defined it as. */
    uint32_t first_read; /* the line on which it was first expanded or tested, or 0 */
    bool is_expanding;
    char spelling[];
} symbol;

/* Zero is empty. */
typedef struct {
    symbol **symbols; /* in the order of their arrival */
    size_t count;
    symbol **slots;
    size_t slot_count;
} symbol_table;

/* NULL if memory runs out. */
symbol *symbols_add(symbol_table *table, const char *spelling, size_t length);
/* NULL if there is none. */
symbol *symbols_find(const symbol_table *table, const char *spelling);
void symbols_free(symbol_table *table);

#endif
