#include "algorithms/gemm_pack.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"

enum {
    ROWS = 3,
    COLUMNS = 601,
    PITCH = 603,
    BATCHES = 2,
    BEFORE = 5
};

static matrix shipped(self_test *test, const reference_array *numbers, size_t element_bytes, matrix_layout layout,
                      operand_use use)
{
    const ferry_type type = element_bytes == 16 ? FERRY_COMPLEX_F64 : type_of_bits(element_bytes);
    matrix array = matrix_check(&test->work, (matrix_names){"matrix", "pitch", "step"}, self_test_upload(test, numbers),
                                type, layout, use);
    matrix_ship(&test->work, &array);
    return array;
}

/* With the factors 1 to 4. `to` is where the element's first number goes, and a row has `pitch` numbers. */
static void expect(const reference_array *expected, gemm_pack_form form, size_t to, size_t pitch, int64_t re,
                   int64_t im)
{
    reference_set(expected, to, reference_of(form == PACK_SUM ? re - 2 * im - BEFORE : re));
    if (form == PACK_PLANES) {
        reference_set(expected, to + pitch, reference_of(im));
    } else if (form == PACK_BLOCKS) {
        reference_set(expected, to + 1, reference_of(2 * im));
        reference_set(expected, to + pitch, reference_of(3 * im));
        reference_set(expected, to + pitch + 1, reference_of(4 * re));
    } else if (form == PACK_SUM) {
        reference_set(expected, to + 1, reference_of(im + 2 * re + 7 * (int64_t)BEFORE));
    }
}

void self_test_of_gemm_pack(self_test *test, const void *options)
{
    const gemm_packing *like = options;
    const gemm_pack_form form = like->form;
    const ferry_type type = gemm_pack_type(like);
    const size_t parts = form == PACK_COPY ? 1 : 2;
    const size_t width = form == PACK_BLOCKS || form == PACK_SUM ? 2 : 1;
    const size_t height = form == PACK_PLANES || form == PACK_BLOCKS ? 2 : 1;
    const reference_array in = self_test_array(test, type, parts * BATCHES * ROWS * PITCH);
    const reference_array out = self_test_array(test, type, width * height * BATCHES * ROWS * COLUMNS);
    const reference_array expected = self_test_array(test, type, out.count);
    for (size_t i = 0; i < out.count; i++)
        reference_set(&out, i, reference_of(BEFORE));
    for (size_t i = 0; i < in.count; i++)
        reference_set(&in, i, reference_of((int64_t)i));
    for (size_t i = 0; i < (size_t)BATCHES * ROWS * COLUMNS; i++) {
        const int64_t re = (int64_t)(parts * (i / COLUMNS * PITCH + i % COLUMNS));
        expect(&expected, form, (i / COLUMNS * height * COLUMNS + i % COLUMNS) * width, width * COLUMNS, re, re + 1);
    }
    const size_t columns = (form == PACK_BLOCKS ? 2 : 1) * (size_t)COLUMNS;
    const matrix_layout to = {height * ROWS, columns, columns, BATCHES, height * ROWS * columns};
    const matrix_layout from = {ROWS, COLUMNS, PITCH, BATCHES, (size_t)ROWS * PITCH};
    const gemm_packing pack = {form,
                               shipped(test, &out, like->to.span.element_bytes, to, OPERAND_UPDATE),
                               shipped(test, &in, like->from.span.element_bytes, from, OPERAND_READ),
                               {1, 2, 3, 4}};
    self_test_call(test, &pack);
    self_test_expect(test, "number", pack.to.span.given, &expected, 0);
}
