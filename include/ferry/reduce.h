/* Reductions and scans. The rules of <ferry/algorithms.h> apply.
 *
 * The order in which values are combined depends on the sizes, the device, and its family and tuning of kernels, never
 * on timing. So a floating-point result has the same bits on every run. With the default tuning, a sum or prefix sum of
 * a whole array of up to 2^35 elements is within 256 u (|x0| + |x1| + ...) of the exact one, where u is 2^-24 for
 * FERRY_F32 and 2^-53 for FERRY_F64.
 *
 * A reduction to a complex type must be a sum, and a scan takes no complex type. */
#ifndef FERRY_REDUCE_H
#define FERRY_REDUCE_H

#include <ferry/map.h>

/* How two values are combined. */
typedef enum ferry_operator {
    FERRY_OP_SUM, /* integers wrap; an empty input gives 0 */
    FERRY_OP_MIN, /* skips NaNs; an empty input gives the type's highest value or infinity */
    FERRY_OP_MAX  /* skips NaNs; an empty input gives the type's lowest value or minus infinity */
} ferry_operator;

/* The `index` of a minimum or maximum over no elements. */
#define FERRY_NO_INDEX UINT64_MAX

typedef struct ferry_reduce_options {
    size_t struct_size;
    void *out;          /* one value, or one for each segment; may be left out if `index` is set */
    ferry_type type;    /* of `out` and of the accumulator, to which each value is converted first */
    const void *in;     /* if set, short for an array named x */
    ferry_type in_type; /* by default, `type` */
    size_t count;
    const char *expression; /* the values, as in ferry_map; by default "x" */
    ferry_input inputs[FERRY_MAX_INPUTS];

    ferry_operator op;
    uint64_t *index;      /* argmin and argmax: for each segment, the first such i in the whole array */
    const char *combine;  /* in place of `op`: an expression in a and b that is associative and commutative */
    const char *identity; /* with `combine`: its identity element, such as "1" for "a * b" */

    /* `offsets` holds `segments` + 1 integers, and segment k is the elements from offsets[k] up to offsets[k + 1].
     * An offset that decreases or exceeds `count` is found on the device, and fails the stream's next wait. */
    size_t segments; /* without `offsets`, they are of equal length, like the rows of a matrix */
    const void *offsets;
    ferry_type offset_type; /* an integer type */
} ferry_reduce_options;

/* Queues a reduction, in one pass over the inputs. A dot product:
 *     ferry_reduce(s, .out = &dot, .type = FERRY_F32, .count = n, .expression = "x * y",
 *                  .inputs = {ferry_array("x", x), ferry_array("y", y)}); */
FERRY_API ferry_status ferry_reduce_at(ferry_site site, ferry_stream *stream, const ferry_reduce_options *options);
#define ferry_reduce(stream, ...)                                                  \
    ferry_reduce_at(FERRY_HERE, stream,                                            \
                    FERRY_KEEP_ZERO_(ferry_reduce_options, segments, #__VA_ARGS__, \
                                     FERRY_TYPED_OPTIONS_(ferry_reduce_options, __VA_ARGS__)))

/* Queues *result = in[0] + ... + in[n - 1], in the same type. */
FERRY_API ferry_status ferry_sum_at(ferry_site site, ferry_stream *stream, ferry_type type, void *result,
                                    const void *in, size_t n);
FERRY_API ferry_status ferry_sum(ferry_stream *stream, ferry_type type, void *result, const void *in, size_t n);
#define ferry_sum(...) ferry_sum_at(FERRY_HERE, FERRY_TYPED_(FERRY_SUM_, __VA_ARGS__))
#define FERRY_SUM_PAST_(stream, type, result, in, n, next, ...) next
#define FERRY_SUM_(stream, type, result, in, n) \
    stream, FERRY_AS_(FERRY_AS_(type, result, "result"), in, "in"), result, in, n

typedef struct ferry_scan_options {
    size_t struct_size;
    void *out;       /* may be `in`, if their elements are of one size */
    ferry_type type; /* of `out` and of the accumulator, to which each value is converted first */
    const void *in;
    ferry_type in_type; /* by default, `type` */
    size_t count;
    bool inclusive; /* out[i] includes in[i] */
    ferry_operator op;
    const char *combine;  /* in place of `op`: an associative expression in a, the earlier value, and b */
    const char *identity; /* with `combine`: its identity element */
    ferry_input initial;  /* if set, comes before in[0] */
} ferry_scan_options;

/* A scan's initial value: a number, which the scan's type must be able to hold. */
#define ferry_initial(number) ferry_scalar_of("initial", FERRY_UNTYPED, number)
/* Or one element of that type in any kind of memory, which is read in stream order. */
#define ferry_initial_from(pointer) ferry_scalar_from_of("initial", FERRY_UNTYPED, pointer)

/* Queues a scan: out[i] combines the elements before in[i], and an exclusive scan starts with the identity.
 * A floating-point scan adds in a different order for each element, so it need not be monotone even if no input is
 * negative. Before a binary search in the result, scan that again with FERRY_OP_MAX. */
FERRY_API ferry_status ferry_scan_at(ferry_site site, ferry_stream *stream, const ferry_scan_options *options);
#define ferry_scan(stream, ...) ferry_scan_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_scan_options, __VA_ARGS__))

/* Queues out[i] = in[0] + ... + in[i - 1]. `out` may be `in`. */
FERRY_API ferry_status ferry_prefix_sum_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out,
                                           const void *in, size_t n);
FERRY_API ferry_status ferry_prefix_sum(ferry_stream *stream, ferry_type type, void *out, const void *in, size_t n);
#define ferry_prefix_sum(...) ferry_prefix_sum_at(FERRY_HERE, FERRY_TYPED_(FERRY_PREFIX_SUM_, __VA_ARGS__))
#define FERRY_PREFIX_SUM_PAST_(stream, type, out, in, n, next, ...) next
#define FERRY_PREFIX_SUM_(stream, type, out, in, n) stream, FERRY_AS_(FERRY_AS_(type, out, "out"), in, "in"), out, in, n

#endif
