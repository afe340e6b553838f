#include "algorithms/matrix.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"
#include "base/numbers.h"

static void check(self_test *test, ferry_type type, size_t batches, size_t rows, size_t columns)
{
    const size_t each = rows * columns;
    const size_t words = type == FERRY_COMPLEX_F64 ? 2 : 1;
    const reference_array in = self_test_array(test, type_of_bits(ferry_type_size(type)), words * batches * each);
    const reference_array expected = self_test_array(test, in.type, in.count);
    for (size_t word = 0; word < in.count; word++) {
        const size_t i = word / words;
        const reference_number bits = {.whole = reference_noise(word)};
        reference_set(&in, word, bits);
        reference_set(&expected, (i - i % each + i % columns * rows + i % each / columns) * words + word % words, bits);
    }
    void *out = self_test_output(test, in.type, in.count);
    self_test_call(
        test, &(batched_call){.count = batches,
                              .options = FERRY_OPTIONS(ferry_transpose_options, .type = type, .out = out,
                                                       .in = self_test_upload(test, &in), .rows = rows,
                                                       .columns = columns, .stride_out = each, .stride_in = each)});
    self_test_expect(test, "element", out, &expected, 0);
}

/* The program depends on the shorter side up to 256, on which side that is, and on whether both are whole words. */
void self_test_of_transpose(self_test *test, const void *options)
{
    const ferry_transpose_options *like = options;
    const ferry_type type = like->type;
    if (test->hints.path == TRANSPOSE_SMALL) {
        check(test, type, 19, 5, 7);
        return;
    }
    const size_t shorter = smaller(smaller(like->rows, like->columns), 260);
    const size_t longer =
        round_up(larger(shorter, 10000 / shorter), 4) + (test->hints.path == TRANSPOSE_PACKED ? 4 : 5);
    if (like->rows <= like->columns)
        check(test, type, 1, shorter, longer);
    else
        check(test, type, 1, longer, shorter);
}
