/* Arrays of random numbers from Philox4x32-10. The rules of <ferry/algorithms.h> apply. Kernels generate their own with
 * <ferry/random.h>.
 *
 * An element depends only on the seed, the sequence and its position in that sequence, not on the device, the array's
 * length or earlier calls. So the same call gives the same numbers again: give each array its own sequence. Normal
 * numbers may differ between devices in their last bits. The generator is not cryptographically secure.
 * FERRY_F16 and FERRY_BF16 get the numbers of FERRY_F32, rounded. A complex number is the next two real ones.
 *     ferry_random_normal(s, FERRY_F32, weights, n, 0.0, 0.02, .seed = 42, .sequence = layer); */
#ifndef FERRY_RANDOM_ARRAYS_H
#define FERRY_RANDOM_ARRAYS_H

#include <ferry/algorithms.h>

/* Which numbers a call writes. Every call takes at least one of these, such as `.seed = 0`. */
typedef struct ferry_random_options {
    size_t struct_size;
    uint64_t seed;
    uint64_t sequence; /* each is independent of the others */
    uint64_t first;    /* the position of out[0] in the sequence, in elements, to continue an earlier call */
} ferry_random_options;

/* Queues a fill with `n` integers, of any integer type, with every bit random. */
FERRY_API ferry_status ferry_random_bits_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, size_t n,
                                            const ferry_random_options *options);
#define ferry_random_bits(stream, type, out, n, ...)                              \
    ferry_random_bits_at(FERRY_HERE, stream, FERRY_AS_(type, out, "out"), out, n, \
                         FERRY_OPTIONS(ferry_random_options, __VA_ARGS__))

/* The same for integers in [0, bound), each with a probability within 2^-64 of 1 / bound.
 * Fails if the bound is 0 or the type cannot hold bound - 1. */
FERRY_API ferry_status ferry_random_below_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out,
                                             size_t n, uint64_t bound, const ferry_random_options *options);
#define ferry_random_below(stream, type, out, n, bound, ...)                              \
    ferry_random_below_at(FERRY_HERE, stream, FERRY_AS_(type, out, "out"), out, n, bound, \
                          FERRY_OPTIONS(ferry_random_options, __VA_ARGS__))

/* The same for a floating-point type in [low, high), once both are rounded to the type.
 * Fails unless low < high and their distance is finite. */
FERRY_API ferry_status ferry_random_uniform_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out,
                                               size_t n, double low, double high, const ferry_random_options *options);
#define ferry_random_uniform(stream, type, out, n, low, high, ...)                                     \
    ferry_random_uniform_at(FERRY_HERE, stream, FERRY_AS_(type, out, "out"), out, n, FERRY_REAL_(low), \
                            FERRY_REAL_(high), FERRY_OPTIONS(ferry_random_options, __VA_ARGS__))

/* The same for normally distributed numbers of such a type. Fails unless the mean and the standard deviation are
 * finite, and the deviation is at least 0. */
FERRY_API ferry_status ferry_random_normal_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out,
                                              size_t n, double mean, double deviation,
                                              const ferry_random_options *options);
#define ferry_random_normal(stream, type, out, n, mean, deviation, ...)                                \
    ferry_random_normal_at(FERRY_HERE, stream, FERRY_AS_(type, out, "out"), out, n, FERRY_REAL_(mean), \
                           FERRY_REAL_(deviation), FERRY_OPTIONS(ferry_random_options, __VA_ARGS__))

#endif
