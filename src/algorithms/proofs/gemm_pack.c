#include "algorithms/gemm_pack.h"
#include "algorithms/proofs/proofs.h"
#include "algorithms/types.h"

enum {
    ROWS = 3,
    COLUMNS = 601,
    PITCH = 603,
    BATCHES = 2,
    BEFORE = 5
};

static matrix shipped(proof *trial, const known_array *numbers, size_t element_bytes, matrix_layout layout,
                      operand_use use)
{
    const ferry_type type = element_bytes == 16 ? FERRY_COMPLEX_F64 : type_of_bits(element_bytes);
    matrix array = matrix_check(&trial->work, (matrix_names){"matrix", "pitch", "step"}, proof_upload(trial, numbers),
                                type, layout, use);
    matrix_ship(&trial->work, &array);
    return array;
}

/* With the factors 1 to 4. `to` is where the element's first number goes, and a row has `pitch` numbers. */
static void expect(const known_array *expected, gemm_pack_form form, size_t to, size_t pitch, int64_t re, int64_t im)
{
    known_set(expected, to, known_of(form == PACK_SUM ? re - 2 * im - BEFORE : re));
    if (form == PACK_PLANES) {
        known_set(expected, to + pitch, known_of(im));
    } else if (form == PACK_BLOCKS) {
        known_set(expected, to + 1, known_of(2 * im));
        known_set(expected, to + pitch, known_of(3 * im));
        known_set(expected, to + pitch + 1, known_of(4 * re));
    } else if (form == PACK_SUM) {
        known_set(expected, to + 1, known_of(im + 2 * re + 7 * (int64_t)BEFORE));
    }
}

void prove_gemm_pack(proof *trial, const void *options)
{
    const gemm_packing *like = options;
    const gemm_pack_form form = like->form;
    const ferry_type type = gemm_pack_type(like);
    const size_t parts = form == PACK_COPY ? 1 : 2;
    const size_t width = form == PACK_BLOCKS || form == PACK_SUM ? 2 : 1;
    const size_t height = form == PACK_PLANES || form == PACK_BLOCKS ? 2 : 1;
    const known_array in = proof_array(trial, type, parts * BATCHES * ROWS * PITCH);
    const known_array out = proof_array(trial, type, width * height * BATCHES * ROWS * COLUMNS);
    const known_array expected = proof_array(trial, type, out.count);
    for (size_t i = 0; i < out.count; i++)
        known_set(&out, i, known_of(BEFORE));
    for (size_t i = 0; i < in.count; i++)
        known_set(&in, i, known_of((int64_t)i));
    for (size_t i = 0; i < (size_t)BATCHES * ROWS * COLUMNS; i++) {
        const int64_t re = (int64_t)(parts * (i / COLUMNS * PITCH + i % COLUMNS));
        expect(&expected, form, (i / COLUMNS * height * COLUMNS + i % COLUMNS) * width, width * COLUMNS, re, re + 1);
    }
    const size_t columns = (form == PACK_BLOCKS ? 2 : 1) * (size_t)COLUMNS;
    const matrix_layout to = {height * ROWS, columns, columns, BATCHES, height * ROWS * columns};
    const matrix_layout from = {ROWS, COLUMNS, PITCH, BATCHES, (size_t)ROWS * PITCH};
    const gemm_packing pack = {form,
                               shipped(trial, &out, like->to.span.element_bytes, to, OPERAND_UPDATE),
                               shipped(trial, &in, like->from.span.element_bytes, from, OPERAND_READ),
                               {1, 2, 3, 4}};
    proof_call(trial, &pack);
    proof_expect(trial, "number", pack.to.span.given, &expected, 0);
}
