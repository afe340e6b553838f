/* Stencils on a CPU. Testing every index in 64 bits costs more than the loads do. But an index such as `i + 1` or
 * `i - n` is the element's own plus a constant, its shift, so one test covers a whole strip of elements. For a strip
 * that passes, the kernel calls a second form of the expression, which loads `table[i + shift]` with no test: see
 * expression_write_shifted. That form uses the very shift that was tested, so it cannot leave the table.
 *
 * This comes before the expression, so all its names start with ferry_. */
#ifndef FERRY_KERNELS_SHIFTS_H
#define FERRY_KERNELS_SHIFTS_H

/* `at` is the index for element `first`. Notes the shift, and returns whether `count` elements stay in the table. */
static inline __attribute__((always_inline)) bool ferry_find_shift(ulong *shift, ulong first, ulong count, ulong length,
                                                                   ulong at)
{
    *shift = at - first;
    return at < length && count <= length - at;
}

#endif
