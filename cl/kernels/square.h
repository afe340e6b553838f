/* A square of a CPU's vectors, and its transposition in registers.
 *
 * ELEMENT   a number type
 * LANES     2, 4, 8 or 16; or 1, for an ELEMENT that is a vector itself */
#ifndef FERRY_KERNELS_SQUARE_H
#define FERRY_KERNELS_SQUARE_H

#define SQUARE_PASTE_(a, b) a##b
#define SQUARE_PASTE(a, b) SQUARE_PASTE_(a, b)

#if LANES == 1
typedef ELEMENT line;
#else
typedef SQUARE_PASTE(ELEMENT, LANES) line;
#endif
/* At any element's address. vloadn would do, but some drivers make it a call. */
typedef line loose_line __attribute__((aligned(sizeof(ELEMENT))));

/* Into the L2 cache. OpenCL's own prefetch does nothing on pocl. */
#if defined(__x86_64__) || defined(__aarch64__)
#define fetch_ahead(address) __builtin_prefetch((const void *)(size_t)(address), 0, 2)
#else
#define fetch_ahead(address)
#endif

/* Alternates the lanes of two half lines. */
#define ZIP_2 s01
#define ZIP_4 s0213
#define ZIP_8 s04152637
#define ZIP_16 s08192a3b4c5d6e7f
#define zip(a, b) (((line)((a), (b))).SQUARE_PASTE(ZIP_, LANES))

/* Each round turns the bits of an element's index, row then column, one place to the left. */
static inline __attribute__((always_inline)) void square_transpose(line lines[LANES])
{
#if LANES > 1
#pragma unroll
    for (int round = 1; round < LANES; round *= 2) {
        line dealt[LANES];
#pragma unroll
        for (int i = 0; i < LANES / 2; i++) {
            dealt[2 * i] = zip(lines[i].lo, lines[i + LANES / 2].lo);
            dealt[2 * i + 1] = zip(lines[i].hi, lines[i + LANES / 2].hi);
        }
#pragma unroll
        for (int i = 0; i < LANES; i++)
            lines[i] = dealt[i];
    }
#endif
}

#endif
