/* Select (stream compaction), gather and scatter. The rules of <ferry/algorithms.h> apply. */
#ifndef FERRY_SELECT_H
#define FERRY_SELECT_H

#include <ferry/map.h>

typedef struct ferry_select_options {
    size_t struct_size;
    void *out;       /* if set, gets the selected elements of `in`; may be `in` */
    ferry_type type; /* of `out` and `in` */
    const void *in;  /* if set, an array named x */
    size_t count;
    const char *predicate; /* an expression, as in ferry_map: an element is selected if it is not zero */
    ferry_input inputs[FERRY_MAX_INPUTS];
    uint64_t *selected; /* if set, gets the number selected, even if that is over `capacity` */
    uint64_t *indices;  /* if set, gets the index of each */
    size_t capacity;    /* of `out` and `indices`, by default `count`; what does not fit is dropped */
} ferry_select_options;

/* Queues a selection, which keeps the order. What follows the selected elements, up to `capacity`, is unspecified.
 *     ferry_select(s, .out = hot, .type = FERRY_F32, .in = t, .count = n, .predicate = "x > 30", .selected = &k); */
FERRY_API ferry_status ferry_select_at(ferry_site site, ferry_stream *stream, const ferry_select_options *options);
#define ferry_select(stream, ...)                                                  \
    ferry_select_at(FERRY_HERE, stream,                                            \
                    FERRY_KEEP_ZERO_(ferry_select_options, capacity, #__VA_ARGS__, \
                                     FERRY_TYPED_OPTIONS_(ferry_select_options, __VA_ARGS__)))

/* An index that is negative, or not below `bound`, copies nothing. It is found on the device and fails the stream's
 * next wait, and the other indexed elements of `out` are then unspecified. */
typedef struct ferry_indexed_options {
    size_t struct_size;
    void *out;            /* overlaps neither `in` nor `indices` */
    ferry_type type;      /* of `out` and `in`, or */
    size_t element_bytes; /* the size of a struct or a row */
    const void *in;
    const void *indices;
    ferry_type index_type; /* an integer type */
    size_t count;          /* of the indices */
    size_t bound;          /* the elements in the array that they index */
    bool skip_invalid;     /* skip such an index without an error */
} ferry_indexed_options;

/* Queues out[i] = in[indices[i]]. */
FERRY_API ferry_status ferry_gather_at(ferry_site site, ferry_stream *stream, const ferry_indexed_options *copy);
#define ferry_gather(stream, ...) \
    ferry_gather_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_indexed_options, __VA_ARGS__))

/* Queues out[indices[i]] = in[i], and leaves the rest of `out` alone. Where an index repeats, any one of its elements
 * is stored, whole. */
FERRY_API ferry_status ferry_scatter_at(ferry_site site, ferry_stream *stream, const ferry_indexed_options *copy);
#define ferry_scatter(stream, ...) \
    ferry_scatter_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_indexed_options, __VA_ARGS__))

#endif
