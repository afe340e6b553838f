/* Algorithms on arrays that are sorted or grouped by key. The rules of <ferry/algorithms.h> apply.
 *
 * A run is a maximal sequence of adjacent elements with equal keys: sort first to get one run for each key. Keys are
 * integers or floating-point numbers, and compare as in a sort: -0 equals +0, and NaNs equal each other and come last.
 * The order in which values are combined never depends on timing, so results are reproducible bit for bit. */
#ifndef FERRY_KEYS_H
#define FERRY_KEYS_H

#include <ferry/reduce.h>

/* Set any of `out`, `out_keys` and `runs`. The arrays hold `count` elements, or `capacity` if that is set. Their
 * elements after the last run's are unspecified. `type` is one of FERRY_I8 to FERRY_F64. */
typedef struct ferry_reduce_by_key_options {
    size_t struct_size;
    void *out;          /* one value for each run; may be one of the arrays */
    ferry_type type;    /* of `out` and of the accumulator, to which each value is converted first */
    const void *in;     /* if set, short for an array named x */
    ferry_type in_type; /* by default, `type` */
    size_t count;
    const void *keys;
    ferry_type key_type;
    void *out_keys;  /* the first key of each run; may be `keys` */
    uint64_t *runs;  /* the number of runs, even if that is over `capacity` */
    size_t capacity; /* what does not fit is dropped */

    const char *expression; /* the values, as in ferry_map; by default "x" */
    ferry_input inputs[FERRY_MAX_INPUTS];
    ferry_operator op;
    const char *combine;  /* in place of `op`: an associative expression in a, the earlier value, and b */
    const char *identity; /* with `combine`: its identity element */
} ferry_reduce_by_key_options;

/* Queues a reduction of each run, in one pass.
 *     ferry_reduce_by_key(s, .out = totals, .type = FERRY_F32, .in = mass, .count = n,
 *                         .keys = cell, .key_type = FERRY_U32, .out_keys = cells, .runs = &how_many); */
FERRY_API ferry_status ferry_reduce_by_key_at(ferry_site site, ferry_stream *stream,
                                              const ferry_reduce_by_key_options *options);
#define ferry_reduce_by_key(stream, ...)                                                         \
    ferry_reduce_by_key_at(FERRY_HERE, stream,                                                   \
                           FERRY_KEEP_ZERO_(ferry_reduce_by_key_options, capacity, #__VA_ARGS__, \
                                            FERRY_TYPED_OPTIONS_(ferry_reduce_by_key_options, __VA_ARGS__)))

/* Its members are those of a reduction by key, but `out` has an element for each key. */
typedef struct ferry_scan_by_key_options {
    size_t struct_size;
    void *out; /* may be `keys` or one of the arrays, if their elements are of one size */
    ferry_type type;
    const void *in;
    ferry_type in_type;
    size_t count;
    const void *keys;
    ferry_type key_type;
    bool inclusive; /* out[i] includes value i */

    const char *expression;
    ferry_input inputs[FERRY_MAX_INPUTS];
    ferry_operator op;
    const char *combine;
    const char *identity;
} ferry_scan_by_key_options;

/* Queues a scan that starts again with each run: out[i] combines the values before i in its run. */
FERRY_API ferry_status ferry_scan_by_key_at(ferry_site site, ferry_stream *stream,
                                            const ferry_scan_by_key_options *options);
#define ferry_scan_by_key(stream, ...) \
    ferry_scan_by_key_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_scan_by_key_options, __VA_ARGS__))

/* The outputs are as those of a reduction by key. */
typedef struct ferry_runs_options {
    size_t struct_size;
    void *out;       /* the first element of each run; may be `in` */
    ferry_type type; /* of `out` and `in` */
    const void *in;
    size_t count;
    void *lengths;          /* the elements in each run */
    ferry_type length_type; /* an integer type that holds `count` */
    uint64_t *runs;
    size_t capacity;
} ferry_runs_options;

/* Queues a copy of `in` without the elements that equal the one before them.
 *     ferry_unique(s, .out = ids, .type = FERRY_U32, .in = ids, .count = n, .runs = &how_many); */
FERRY_API ferry_status ferry_unique_at(ferry_site site, ferry_stream *stream, const ferry_runs_options *options);
#define ferry_unique(stream, ...)                                                \
    ferry_unique_at(FERRY_HERE, stream,                                          \
                    FERRY_KEEP_ZERO_(ferry_runs_options, capacity, #__VA_ARGS__, \
                                     FERRY_TYPED_OPTIONS_(ferry_runs_options, __VA_ARGS__)))

/* Queues a run-length encoding: ferry_unique, with `lengths` required. */
FERRY_API ferry_status ferry_run_lengths_at(ferry_site site, ferry_stream *stream, const ferry_runs_options *options);
#define ferry_run_lengths(stream, ...)                                                \
    ferry_run_lengths_at(FERRY_HERE, stream,                                          \
                         FERRY_KEEP_ZERO_(ferry_runs_options, capacity, #__VA_ARGS__, \
                                          FERRY_TYPED_OPTIONS_(ferry_runs_options, __VA_ARGS__)))

/* Which position a search gives for a key. Where there is none, that is the length of the sorted array. */
typedef enum ferry_bound {
    FERRY_LOWER_BOUND, /* of the first element that does not come before the key */
    FERRY_UPPER_BOUND, /* of the first that comes after it */
    FERRY_FIRST_EQUAL  /* of the first that equals it */
} ferry_bound;

typedef struct ferry_search_options {
    size_t struct_size;
    void *out;             /* a position for each key; may be `in`, if their elements are of one size */
    ferry_type index_type; /* of `out`: an integer type that holds `sorted_count` */
    ferry_type type;       /* of `in` and `sorted` */
    const void *in;        /* the keys to look for, in any order */
    size_t count;
    const void *sorted; /* not checked: if it is unsorted, positions are wrong but at most `sorted_count` */
    size_t sorted_count;
    ferry_bound find;
    bool descending; /* `sorted` is in descending order */
} ferry_search_options;

/* Queues a binary search for each key.
 *     ferry_search(s, .out = starts, .index_type = FERRY_U32, .type = FERRY_U32, .in = cells, .count = k,
 *                  .sorted = cell_of_particle, .sorted_count = n); */
FERRY_API ferry_status ferry_search_at(ferry_site site, ferry_stream *stream, const ferry_search_options *options);
#define ferry_search(stream, ...) \
    ferry_search_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_search_options, __VA_ARGS__))

#endif
