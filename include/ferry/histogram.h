/* Histograms, under the rules of <ferry/algorithms.h>. */
#ifndef FERRY_HISTOGRAM_H
#define FERRY_HISTOGRAM_H

#include <ferry/algorithms.h>

/* A bin includes its lower edge and not its upper one, the last bin too. Samples outside every bin, and NaNs, are not
 * counted. With neither a range nor edges, an integer sample is the index of its own bin.
 * Edges that decrease, and a 32-bit count that overflows, are found on the device and fail the stream's next wait. */
typedef struct ferry_histogram_options {
    size_t struct_size;
    ferry_type type; /* of the samples: FERRY_I8 to FERRY_F64 */
    const void *in;
    size_t count;
    void *counts;          /* one for each bin */
    size_t bins;           /* 1 to 2^31 */
    ferry_type count_type; /* FERRY_U32, the default, or FERRY_U64 */
    double low, high;      /* bins of equal width over this range: whole numbers, if the samples are integers */
    const void *edges;     /* or `bins` + 1 ascending edges, of the samples' type, in any kind of memory */
    bool accumulate;       /* add to the counts that are there, in place of starting from zero */
} ferry_histogram_options;

/* Queues a histogram. Over a range, a sample's bin is floor((x - low) * bins / (high - low)), which is exact for
 * integers and is computed in the samples' type for floats. Edges are compared exactly.
 *     ferry_histogram(s, .type = FERRY_U8, .in = pixels, .count = n, .counts = counts, .bins = 256); */
FERRY_API ferry_status ferry_histogram_at(ferry_site site, ferry_stream *stream,
                                          const ferry_histogram_options *options);
#define ferry_histogram(stream, ...) \
    ferry_histogram_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_histogram_options, __VA_ARGS__))

#endif
