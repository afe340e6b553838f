#include "algorithms/spmv.h"

#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"
#include "base/numbers.h"

/* An index of any type reaches them all. */
#define COLUMNS ((size_t)101)
#define LONG_ROW 40

/* Short rows, a fifth of them empty, and one that covers a whole block. */
static size_t row_length(size_t row, size_t span)
{
    return row == LONG_ROW ? 4 * span : reference_noise(row) % 5 * (row % 8 == 0 ? 9 : 1);
}

/* Small whole numbers, so that sums are exact in any order. */
static int64_t number_at(size_t i)
{
    return (int64_t)(reference_noise(i) % 5) - 2;
}

static void *upload_numbers(self_test *test, ferry_type type, size_t count)
{
    const reference_array numbers = self_test_array(test, type, count);
    for (size_t i = 0; i < numbers.count; i++)
        reference_set(&numbers, i, reference_of(number_at(i)));
    return self_test_upload(test, &numbers);
}

static void add_product(int64_t *sums, size_t a, size_t b, size_t parts)
{
    sums[0] += number_at(a) * number_at(b);
    if (parts == 2) {
        sums[0] -= number_at(a + 1) * number_at(b + 1);
        sums[1] += number_at(a) * number_at(b + 1) + number_at(a + 1) * number_at(b);
    }
}

void self_test_of_spmv(self_test *test, const void *options)
{
    ferry_spmv_options call = *(const ferry_spmv_options *)options;
    const size_t span = test->hints.span;
    const size_t most = type_greatest_integer(call.offset_type);
    call.struct_size = sizeof call;
    call.columns = COLUMNS;
    call.rows = call.count = 0;
    while (call.rows + call.count < (2 * SPMV_SELF_TEST_BLOCKS - 1) * span + RAGGED_END)
        call.count = smaller(call.count + row_length(call.rows++, span), most);

    const ferry_type real = type_of_parts(call.type);
    const size_t parts = type_is_complex(call.type) ? 2 : 1;
    const reference_array offsets = self_test_array(test, call.offset_type, call.rows + 1);
    const reference_array indices = self_test_array(test, call.index_type, call.count);
    const reference_array expected = self_test_array(test, real, call.rows * parts);
    for (size_t row = 0, entry = 0; row < call.rows; row++) {
        int64_t sums[2] = {0};
        for (const size_t end = smaller(entry + row_length(row, span), most); entry < end; entry++) {
            const size_t column = reference_noise(entry) / 8 % COLUMNS;
            reference_set(&indices, entry, reference_of((int64_t)column));
            add_product(sums, entry * parts, column * parts, parts);
        }
        reference_set(&offsets, row + 1, reference_of((int64_t)entry));
        for (size_t k = 0; k < parts; k++)
            reference_set(&expected, row * parts + k, reference_of(2 * sums[k] - number_at(row * parts + k)));
    }
    call.offsets = self_test_upload(test, &offsets);
    call.indices = self_test_upload(test, &indices);
    call.values = upload_numbers(test, real, call.count * parts);
    call.in = upload_numbers(test, real, COLUMNS * parts);
    call.out = upload_numbers(test, real, call.rows * parts);
    self_test_call(test, &(spmv_call){&call, 2, -1});
    self_test_expect(test, "number", call.out, &expected, 0);
}
