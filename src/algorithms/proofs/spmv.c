#include "algorithms/spmv.h"

#include "algorithms/proofs/proofs.h"
#include "algorithms/types.h"
#include "base/numbers.h"

/* An index of any type reaches them all. */
#define COLUMNS ((size_t)101)
#define LONG_ROW 40

/* Short rows, a fifth of them empty, and one that covers a whole block. */
static size_t row_length(size_t row, size_t span)
{
    return row == LONG_ROW ? 4 * span : known_noise(row) % 5 * (row % 8 == 0 ? 9 : 1);
}

/* Small whole numbers, so that sums are exact in any order. */
static int64_t number_at(size_t i)
{
    return (int64_t)(known_noise(i) % 5) - 2;
}

static void *upload_numbers(proof *trial, ferry_type type, size_t count)
{
    const known_array numbers = proof_array(trial, type, count);
    for (size_t i = 0; i < numbers.count; i++)
        known_set(&numbers, i, known_of(number_at(i)));
    return proof_upload(trial, &numbers);
}

static void add_product(int64_t *sums, size_t a, size_t b, size_t parts)
{
    sums[0] += number_at(a) * number_at(b);
    if (parts == 2) {
        sums[0] -= number_at(a + 1) * number_at(b + 1);
        sums[1] += number_at(a) * number_at(b + 1) + number_at(a + 1) * number_at(b);
    }
}

void prove_spmv(proof *trial, const void *options)
{
    ferry_spmv_options call = *(const ferry_spmv_options *)options;
    const size_t span = trial->hints.span;
    const size_t most = type_greatest_integer(call.offset_type);
    call.struct_size = sizeof call;
    call.columns = COLUMNS;
    call.rows = call.count = 0;
    while (call.rows + call.count < (2 * SPMV_PROOF_BLOCKS - 1) * span + RAGGED_END)
        call.count = smaller(call.count + row_length(call.rows++, span), most);

    const ferry_type real = type_of_parts(call.type);
    const size_t parts = type_is_complex(call.type) ? 2 : 1;
    const known_array offsets = proof_array(trial, call.offset_type, call.rows + 1);
    const known_array indices = proof_array(trial, call.index_type, call.count);
    const known_array expected = proof_array(trial, real, call.rows * parts);
    for (size_t row = 0, entry = 0; row < call.rows; row++) {
        int64_t sums[2] = {0};
        for (const size_t end = smaller(entry + row_length(row, span), most); entry < end; entry++) {
            const size_t column = known_noise(entry) / 8 % COLUMNS;
            known_set(&indices, entry, known_of((int64_t)column));
            add_product(sums, entry * parts, column * parts, parts);
        }
        known_set(&offsets, row + 1, known_of((int64_t)entry));
        for (size_t k = 0; k < parts; k++)
            known_set(&expected, row * parts + k, known_of(2 * sums[k] - number_at(row * parts + k)));
    }
    call.offsets = proof_upload(trial, &offsets);
    call.indices = proof_upload(trial, &indices);
    call.values = upload_numbers(trial, real, call.count * parts);
    call.in = upload_numbers(trial, real, COLUMNS * parts);
    call.out = upload_numbers(trial, real, call.rows * parts);
    proof_call(trial, &(spmv_call){&call, 2, -1});
    proof_expect(trial, "number", call.out, &expected, 0);
}
