/* A row of complex numbers is a row of twice as many real ones. So C is A times the real matrix that has the block
 * (re, im; -im, re) for each element of B. That takes the same four multiplications, in the real product's kernels. */
#include "algorithms/gemm_complex.h"

#include "algorithms/gemm_pack.h"

static matrix real_view(job *work, const matrix *array, matrix_layout layout, ferry_type part, operand_use use)
{
    const matrix_layout doubled = {layout.rows, 2 * layout.columns, 2 * layout.pitch, layout.batches,
                                   2 * layout.batch_step};
    return matrix_check(work, (matrix_names){array->span.name, "", ""}, array->span.address, part, doubled, use);
}

/* Each row becomes two, and each element `width` numbers in both. */
static matrix unfold(job *work, const gemm_factor *factor, ferry_type part, size_t width, gemm_packing how)
{
    const matrix_layout layout = factor->array.layout;
    how.from = factor->array;
    how.to = matrix_scratch(work, ferry_type_size(part), 2 * layout.rows, width * layout.columns, layout.batches);
    gemm_pack(work, &how);
    return how.to;
}

static void make_factors_real(job *work, gemm_product *product)
{
    const gemm_factor a = product->a;
    const gemm_factor b = product->b;
    const ferry_type part = product->type;
    const double a_sign = a.is_conjugate ? -1 : 1;
    const double b_sign = b.is_conjugate ? -1 : 1;
    /* The blocks lie transposed if B does. */
    const double upper = b.along_depth ? -a_sign * b_sign : b_sign;
    const double lower = b.along_depth ? b_sign : -a_sign * b_sign;
    product->b.array = unfold(work, &b, part, 2, (gemm_packing){PACK_BLOCKS, .factors = {1, upper, lower, a_sign}});
    product->a.array = a.along_depth ? real_view(work, &a.array, a.array.layout, part, OPERAND_READ)
                                     : unfold(work, &a, part, 1, (gemm_packing){.form = PACK_PLANES});
}

void gemm_launch_complex(job *work, const gemm_product *product)
{
    gemm_product real = *product;
    matrix_ship(work, &real.a.array);
    matrix_ship(work, &real.b.array);
    matrix_ship(work, &real.c);
    const matrix c = real.c;
    /* B is copied, so the vector should be B. */
    if (real.m == 1 && real.n > 1) {
        gemm_turn_round(&real);
        real.c.layout = (matrix_layout){real.m, 1, 1, c.layout.batches, c.layout.batch_step};
    }
    gemm_packing sum = {PACK_SUM, real.c, real.c, {real.alpha, real.alpha_im, real.beta, real.beta_im}};
    const bool has_real_factors = real.alpha_im == 0 && real.beta_im == 0;
    if (!has_real_factors) {
        sum.from = matrix_scratch(work, c.span.element_bytes, real.m, real.n, real.batches);
        real.alpha = real.k > 0;
        real.beta = 0;
    }
    if (real.k > 0)
        make_factors_real(work, &real);
    real.c = real_view(work, &sum.from, sum.from.layout, real.type, real.beta == 0 ? OPERAND_WRITE : OPERAND_UPDATE);
    real.a.type = real.b.type = real.c_type = real.type;
    real.n *= 2;
    real.k *= 2;
    gemm_launch(work, &real);
    if (!has_real_factors)
        gemm_pack(work, &sum);
    matrix_return(work, &c);
}
