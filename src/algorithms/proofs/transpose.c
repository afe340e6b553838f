#include "algorithms/matrix.h"
#include "algorithms/proofs/proofs.h"
#include "algorithms/types.h"
#include "base/numbers.h"

static void check(proof *trial, ferry_type type, size_t batches, size_t rows, size_t columns)
{
    const size_t each = rows * columns;
    const size_t words = type == FERRY_COMPLEX_F64 ? 2 : 1;
    const known_array in = proof_array(trial, type_of_bits(ferry_type_size(type)), words * batches * each);
    const known_array expected = proof_array(trial, in.type, in.count);
    for (size_t word = 0; word < in.count; word++) {
        const size_t i = word / words;
        const known_number bits = {.whole = known_noise(word)};
        known_set(&in, word, bits);
        known_set(&expected, (i - i % each + i % columns * rows + i % each / columns) * words + word % words, bits);
    }
    void *out = proof_room(trial, in.type, in.count);
    proof_call(trial,
               &(batched_call){.count = batches,
                               .options = FERRY_OPTIONS(ferry_transpose_options, .type = type, .out = out,
                                                        .in = proof_upload(trial, &in), .rows = rows,
                                                        .columns = columns, .stride_out = each, .stride_in = each)});
    proof_expect(trial, "element", out, &expected, 0);
}

/* The program depends on the shorter side up to 256, on which side that is, and on whether both are whole words. */
void prove_transpose(proof *trial, const void *options)
{
    const ferry_transpose_options *like = options;
    const ferry_type type = like->type;
    if (trial->hints.path == TRANSPOSE_SMALL) {
        check(trial, type, 19, 5, 7);
        return;
    }
    const size_t shorter = smaller(smaller(like->rows, like->columns), 260);
    const size_t longer =
        round_up(larger(shorter, 10000 / shorter), 4) + (trial->hints.path == TRANSPOSE_PACKED ? 4 : 5);
    if (like->rows <= like->columns)
        check(trial, type, 1, shorter, longer);
    else
        check(trial, type, 1, longer, shorter);
}
