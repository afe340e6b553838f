/* Finds the parts of a ferry_out range that a kernel left unwritten.
 *
 * Kernels write -1 and NaN on purpose, so neither can mark unwritten memory. The range is filled with a poison word
 * instead: an unusual NaN that changes with each launch. Words that still hold it afterwards become UNWRITTEN_BYTE. */
#ifndef FERRY_CHECK_POISON_H
#define FERRY_CHECK_POISON_H

#include <stddef.h>
#include <stdint.h>

enum {
    UNWRITTEN_BYTE = 0xFF /* a NaN as a float or a double, and -1 as an integer */
};

uint32_t poison_choose(void);
void poison_fill(void *range, size_t bytes, uint32_t word);

typedef struct {
    size_t bytes; /* in whole elements, since padding and spare lanes are rightly left alone */
    size_t first;
    size_t replaced_bytes;
} unwritten_part;

/* `range` is aligned as a word is. */
unwritten_part poison_collect(void *range, size_t bytes, size_t element_bytes, uint32_t word);

#endif
