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

    const known_array offsets = proof_array(trial, call.offset_type, call.rows + 1);
    const known_array indices = proof_array(trial, call.index_type, call.count);
    const known_array values = proof_array(trial, call.type, call.count);
    const known_array in = proof_array(trial, call.type, COLUMNS);
    const known_array out = proof_array(trial, call.type, call.rows);
    const known_array expected = proof_array(trial, call.type, call.rows);
    for (size_t i = 0; i < in.count; i++)
        known_set(&in, i, known_of(number_at(~i)));
    for (size_t row = 0, entry = 0; row < call.rows; row++) {
        int64_t sum = 0;
        for (const size_t end = smaller(entry + row_length(row, span), most); entry < end; entry++) {
            const size_t column = known_noise(entry) / 8 % COLUMNS;
            known_set(&indices, entry, known_of((int64_t)column));
            known_set(&values, entry, known_of(number_at(entry)));
            sum += number_at(entry) * number_at(~column);
        }
        known_set(&offsets, row + 1, known_of((int64_t)entry));
        known_set(&out, row, known_of(number_at(row)));
        known_set(&expected, row, known_of(2 * sum - number_at(row)));
    }
    call.offsets = proof_upload(trial, &offsets);
    call.indices = proof_upload(trial, &indices);
    call.values = proof_upload(trial, &values);
    call.in = proof_upload(trial, &in);
    call.out = proof_upload(trial, &out);
    proof_call(trial, &(spmv_call){&call, 2, -1});
    proof_expect(trial, "row", call.out, &expected, 0);
}
