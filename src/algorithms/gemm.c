/* The public calls of the matrix product. They check their arguments and reduce every layout to a row-major C.
 * gemm_plan.c then chooses a kernel, gemm_programs.c builds it, and gemm_launch.c queues it. */
#include "algorithms/catalogue.h"
#include "algorithms/gemm_complex.h"
#include "algorithms/types.h"
#include "base/numbers.h"

#include <float.h>
#include <math.h>

static bool check_types(job *work, ferry_gemm_options *call)
{
    const ferry_type type = call->type;
    if (!job_check_pointees(work, type) || !job_check_pointees(work, call->c_type))
        return false;
    if (!type_is_real(type_of_parts(type)) && !type_is_narrow(type))
        return job_refuse(work, FERRY_ERR_INVALID,
                          "the type is %s. Give FERRY_F16, FERRY_BF16, FERRY_F32, FERRY_F64 or a complex one.",
                          type == FERRY_UNTYPED ? "not set" : ferry_type_name(type));
    call->c_type = call->c_type == FERRY_UNTYPED ? type : call->c_type;
    if (call->c_type != type && !(type_is_narrow(type) && call->c_type == FERRY_F32))
        return job_refuse(work, FERRY_ERR_INVALID, "c_type is %s, but a product of %s gives %s%s.",
                          ferry_type_name(call->c_type), type_constant(type), type_constant(type),
                          type_is_narrow(type) ? " or FERRY_F32" : "");
    if (!type_is_complex(type) && (call->alpha_im != 0 || call->beta_im != 0))
        return job_refuse(work, FERRY_ERR_INVALID, "alpha_im or beta_im is set, but the type is %s, which is real.",
                          type_constant(type));
    return job_check_double_precision(work, "the type", type);
}

/* Rounded first, so that the host and the kernel agree on whether it is zero. */
static double check_factor(job *work, const char *name, double value, ferry_type type)
{
    if (type_of_parts(type) == FERRY_F64)
        return value;
    if (isfinite(value) && (value > FLT_MAX || value < -FLT_MAX)) {
        job_refuse(work, FERRY_ERR_INVALID, "%s is too large for FERRY_F32.", name);
        return 0;
    }
    return (float)value;
}

static gemm_factor check_input(job *work, const gemm_product *product, matrix_names names, const void *pointer,
                               ferry_type type, size_t edge, bool along_depth, size_t pitch, size_t batch_step)
{
    if (product->k == 0)
        return (gemm_factor){.type = type};
    const matrix_layout layout = {along_depth ? edge : product->k, along_depth ? product->k : edge, pitch,
                                  product->batches, batch_step};
    return (gemm_factor){matrix_check(work, names, pointer, type, layout, OPERAND_READ), type, along_depth, false};
}

/* A column-major C is the row-major transpose, which is B's transpose times A's: the same memory, with A and B swapped.
 */
static gemm_product check_product(job *work, size_t count, double alpha, double beta, const ferry_gemm_options *given)
{
    const bool by_rows = given->layout == FERRY_ROW_MAJOR;
    gemm_product product = {
        .type = type_computed(type_of_parts(given->type)),
        .c_type = given->c_type,
        .m = by_rows ? given->m : given->n,
        .n = by_rows ? given->n : given->m,
        .batches = count,
        .alpha = given->k == 0 ? 0 : check_factor(work, "alpha", alpha, given->type),
        .beta = check_factor(work, "beta", beta, given->type),
        .alpha_im = given->k == 0 ? 0 : check_factor(work, "alpha_im", given->alpha_im, given->type),
        .beta_im = check_factor(work, "beta_im", given->beta_im, given->type),
    };
    product.k = product.alpha == 0 && product.alpha_im == 0 ? 0 : given->k;
    gemm_factor a = check_input(work, &product, (matrix_names){"a", "lda", "stride_a"}, given->a, given->type, given->m,
                                given->transpose_a != by_rows, given->lda, given->stride_a);
    gemm_factor b = check_input(work, &product, (matrix_names){"b", "ldb", "stride_b"}, given->b, given->type, given->n,
                                given->transpose_b == by_rows, given->ldb, given->stride_b);
    a.is_conjugate = given->conjugate_a;
    b.is_conjugate = given->conjugate_b;
    product.a = by_rows ? a : b;
    product.b = by_rows ? b : a;
    product.c = matrix_check(work, (matrix_names){"c", "ldc", "stride_c"}, given->c, given->c_type,
                             (matrix_layout){product.m, product.n, given->ldc, count, given->stride_c},
                             product.beta == 0 && product.beta_im == 0 ? OPERAND_WRITE : OPERAND_UPDATE);
    matrix_check_apart(work, &product.c, &a.array);
    matrix_check_apart(work, &product.c, &b.array);
    return product;
}

static void queue_gemm(job *work, const void *given)
{
    const batched_call *call = given;
    ferry_gemm_options options;
    if (!job_read_options(work, &options, sizeof options, call->options) || !check_types(work, &options))
        return;
    if (options.layout != FERRY_ROW_MAJOR && options.layout != FERRY_COLUMN_MAJOR)
        job_refuse(work, FERRY_ERR_INVALID, "the layout is %d. Give FERRY_ROW_MAJOR or FERRY_COLUMN_MAJOR.",
                   (int)options.layout);
    if (job_ok(work) && call->count > 0 && options.m > 0 && options.n > 0) {
        gemm_product product = check_product(work, call->count, call->alpha, call->beta, &options);
        if (!job_ok(work) || (product.k == 0 && product.beta == 1 && product.beta_im == 0))
            return;
        if (type_is_complex(options.type))
            gemm_launch_complex(work, &product);
        else
            gemm_launch(work, &product);
    }
}

ferry_status ferry_gemm_batch_at(ferry_site site, ferry_stream *stream, size_t count, double alpha, double beta,
                                 const ferry_gemm_options *options)
{
    return algorithm_call(&gemm_algorithm, site, stream, count == 1 ? "ferry_gemm" : "ferry_gemm_batch",
                          &(batched_call){count, alpha, beta, options});
}

ferry_status ferry_matmul_at(ferry_site site, ferry_stream *stream, ferry_type type, void *c, const void *a,
                             const void *b, size_t m, size_t n, size_t k)
{
    return algorithm_call(
        &gemm_algorithm, site, stream, "ferry_matmul",
        &(batched_call){
            1, 1, 0, FERRY_OPTIONS(ferry_gemm_options, .type = type, .c = c, .a = a, .b = b, .m = m, .n = n, .k = k)});
}

ferry_status(ferry_matmul)(ferry_stream *stream, ferry_type type, void *c, const void *a, const void *b, size_t m,
                           size_t n, size_t k)
{
    return ferry_matmul_at(FERRY_NOWHERE, stream, type, c, a, b, m, n, k);
}

static ferry_status queue_workload(const workload_call *call)
{
    const size_t side = (size_t)1 << (log2_down(call->count) / 2);
    return ferry_matmul_at(call->site, call->stream, FERRY_F32, call->out, call->in, call->in, side, side, side);
}

const algorithm gemm_algorithm = {
    .name = "gemm",
    .queue = queue_gemm,
    .tuning = {queue_workload, INPUT_FLOATS,
               .on_cpu = {"gemm.tile_k=128,384,512", "gemm.tile_m=256,512,2048", "gemm.tile_n=256,1024"},
               .on_gpu = {"gemm.favourite=2,3,4"}},
};
