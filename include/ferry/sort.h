/* Stable radix sort, in place. The rules of <ferry/algorithms.h> apply.
 *
 * Keys are of any number type but the complex ones. Floats sort by value: -0 equals +0, and NaNs come last in either
 * direction. Equal keys keep their order, NaNs too, and every key keeps its bits. The sort needs scratch memory for one
 * more copy of the data, plus at most 10% or 40 KiB, whichever is more. */
#ifndef FERRY_SORT_H
#define FERRY_SORT_H

#include <ferry/algorithms.h>

/* Queues a sort of `n` keys into ascending order. */
FERRY_API ferry_status ferry_sort_at(ferry_site site, ferry_stream *stream, ferry_type type, void *keys, size_t n);
FERRY_API ferry_status ferry_sort(ferry_stream *stream, ferry_type type, void *keys, size_t n);
#define ferry_sort(...) ferry_sort_at(FERRY_HERE, FERRY_TYPED_(FERRY_SORT_, __VA_ARGS__))
#define FERRY_SORT_PAST_(stream, type, keys, n, next, ...) next
#define FERRY_SORT_(stream, type, keys, n) stream, FERRY_AS_(type, keys, "keys"), keys, n

typedef struct ferry_sort_options {
    size_t struct_size;
    ferry_type type; /* of the keys */
    void *keys;
    size_t count;
    ferry_type value_type; /* set this and `values` to move one number, of up to 8 bytes, with each key */
    void *values;          /* must not overlap the keys */
    bool descending;
} ferry_sort_options;

/* ferry_sort with options:
 *     ferry_sort_with(s, .type = FERRY_F32, .keys = scores, .count = n, .value_type = FERRY_U32, .values = ids,
 *                     .descending = true); */
FERRY_API ferry_status ferry_sort_with_at(ferry_site site, ferry_stream *stream, const ferry_sort_options *options);
#define ferry_sort_with(stream, ...) \
    ferry_sort_with_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_sort_options, __VA_ARGS__))

#endif
