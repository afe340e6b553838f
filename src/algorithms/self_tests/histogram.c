#include "algorithms/bins.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"
#include "base/numbers.h"

/* More than local memory ever holds, so further bins would take the same program. */
#define MOST_BINS ((size_t)16385)
#define BINS_OF_A_BYTE ((size_t)100)

static const void *upload_edges(self_test *test, ferry_type type, size_t bins)
{
    const reference_array edges = self_test_array(test, type, bins + 1);
    for (size_t k = 0; k <= bins; k++)
        reference_set(&edges, k, reference_of((int64_t)k));
    return self_test_upload(test, &edges);
}

/* Samples are whole numbers from 0 on, and some are past the last bin. */
static void check(self_test *test, ferry_histogram_options call, size_t bin_width, size_t count)
{
    const size_t most = type_is_real(call.type) ? SIZE_MAX : (size_t)type_greatest_integer(call.type);
    const size_t end = smaller(call.bins * bin_width + 3, most);
    const reference_array samples = self_test_array(test, call.type, count);
    const reference_array counts = self_test_array(test, call.count_type ? call.count_type : FERRY_U32, call.bins);
    for (size_t i = 0; i < count; i++) {
        const size_t sample = reference_noise(i) % end;
        reference_set(&samples, i, reference_of((int64_t)sample));
        reference_set(&counts, sample / bin_width,
                      reference_of((int64_t)reference_get(&counts, sample / bin_width).whole + 2));
    }
    call.in = self_test_upload(test, &samples);
    call.count = count;
    call.counts = self_test_output(test, counts.type, call.bins);
    /* The second call finds what the first has left in the stream's memory, and the third adds to the counts. */
    for (int pass = 0; pass < 3; pass++) {
        call.accumulate = pass == 2;
        self_test_call(test, &call);
    }
    self_test_expect(test, "bin", call.counts, &counts, 0);
}

void self_test_of_histogram(self_test *test, const void *options)
{
    const ferry_histogram_options *like = options;
    const bin_layout *layout = test->hints.plan;
    const size_t bin_width = layout->rule == INTEGER_BINS || layout->rule == REAL_BINS ? 2 : 1;
    const bool is_byte = ferry_type_size(like->type) == 1;
    /* Up to this many take the same program as one. */
    const size_t least_bins = 16;
    ferry_histogram_options call = {.struct_size = sizeof call,
                                    .type = like->type,
                                    .bins =
                                        is_byte ? BINS_OF_A_BYTE : smaller(larger(like->bins, least_bins), MOST_BINS),
                                    .count_type = like->count_type};
    if (layout->rule == EDGE_BINS)
        call.edges = upload_edges(test, call.type, call.bins);
    else
        call.high = (double)(call.bins * bin_width);
    check(test, call, bin_width, 1000 + RAGGED_END);
    check(test, call, bin_width, 2 * test->hints.span + RAGGED_END);
}
