/* Finds what a kernel left unwritten of a ferry_out range.
 *
 * Kernels write -1 and NaN on purpose, so the range starts as a word that changes with each launch and that is a NaN
 * too. What is still that word afterwards is turned into bytes of UNWRITTEN_BYTE. */
#ifndef FERRY_CHECK_POISON_H
#define FERRY_CHECK_POISON_H

#include <stddef.h>
#include <stdint.h>

enum {
    UNWRITTEN_BYTE = 0xFF /* a NaN as a float or a double, and -1 as an integer */
};

uint32_t poison_choose(void);
void poison_spread(void *range, size_t bytes, uint32_t word);

typedef struct {
    size_t bytes; /* in whole elements, since padding and spare lanes are rightly left alone */
    size_t first;
    size_t replaced_bytes;
} unwritten_part;

/* `range` is aligned as a word is. */
unwritten_part poison_collect(void *range, size_t bytes, size_t element_bytes, uint32_t word);

#endif
