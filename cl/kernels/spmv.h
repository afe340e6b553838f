/* What both kernels of the sparse product share. Numbers are REAL, or pairs of it if COMPLEX.
 *
 * The work is a path with a step for each entry, and one after each row's entries that ends the row. Equal stretches of
 * it cost about the same, whatever the rows' lengths (Merrill and Garland, "Merge-based parallel sparse matrix-vector
 * multiplication", SC 2016). A block takes one stretch. Its first row may have begun in earlier blocks, so it leaves
 * that row's partial sum in a `seam`, and the seams are added up afterwards, in an order that timing cannot change.
 * With FINISHES, the block that ends last can do that, in place of a second launch. */
#ifndef FERRY_KERNELS_SPMV_H
#define FERRY_KERNELS_SPMV_H

#include <ferry/kernels/fault.h>
#include <ferry/kernels/runs.h>

#include <ferry/kernels/arrival.h>

#if COMPLEX
typedef JOIN(REAL, 2) number;
#else
typedef REAL number;
#endif
typedef POSITION position; /* holds rows + entries */

#define NO_ROW ((position)-1)

typedef struct {
    number head;            /* the block's part of `row`, if it ends that */
    number tail;            /* its part of `open_row` */
    position row, open_row; /* those in which it starts and stops */
} seam;

typedef struct {
    global number *out;
    REAL alpha, beta;
} result;

FERRY_INLINE number times(number a, number b)
{
#if COMPLEX
    return (number)(a.x * b.x - a.y * b.y, a.x * b.y + a.y * b.x);
#else
    return a * b;
#endif
}

FERRY_INLINE void store_row(const result *to, position row, number sum)
{
    to->out[row] = to->beta == 0 ? to->alpha * sum : to->alpha * sum + to->beta * to->out[row];
}

/* A negative offset becomes a huge one. */
FERRY_INLINE position offset_at(global const OFFSET *offsets, position row, position count)
{
    return min((ulong)offsets[row], (ulong)count);
}

/* The rows that have ended after so many steps. Every search starts from the same range, so more steps never give
 * fewer rows, even if the offsets are out of order: each row then still belongs to one block, which finds the fault. */
FERRY_INLINE position rows_after(global const OFFSET *offsets, position rows, position count, position steps)
{
    position first = 0;
    for (position left = rows; left > 0;) {
        const position stride = left / WAYS + 1;
        uint ended = 0;
        UNROLLED
        for (uint k = 1; k < WAYS; k++) {
            const position row = first + min(k * stride, left) - 1;
            ended += (k * stride <= left) & (offset_at(offsets, row + 1, count) + row < steps);
        }
        first += ended * stride;
        left = min(left - ended * stride, stride - 1);
    }
    return clamp(first, sub_sat(steps, count), steps);
}

/* Returns where the row ends. */
FERRY_INLINE position check_row(global const OFFSET *offsets, position row, position rows, position count,
                                FAULT_PARAMETERS(bad_offset))
{
    const ulong start = offsets[row], end = offsets[row + 1];
    if (row == 0 && start != 0)
        REPORT_FAULT(bad_offset, 0);
    else if (start <= count && (end < start || end > count || (row == rows - 1 && end != count)))
        REPORT_FAULT(bad_offset, row + 1);
    return min(end, (ulong)count);
}

#endif
