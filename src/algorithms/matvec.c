/* ferry_matvec: a product with one column, whose three matrices may each have their own type. */
#include "algorithms/algorithm.h"
#include "algorithms/gemm_launch.h"
#include "algorithms/types.h"
#include "base/numbers.h"

enum {
    /* No kernel takes more weights than this under one scale. */
    LEAST_GROUP = 16,
    WHOLE_ROW_BITS = 63
};

static ferry_type check_type(job *work, const char *what, ferry_type type, ferry_type otherwise, bool may_be_bytes)
{
    type = type == FERRY_UNTYPED ? otherwise : type;
    if (job_check_pointees(work, type) && type != FERRY_F32 && !type_is_narrow(type) &&
        !(may_be_bytes && type == FERRY_I8))
        job_refuse(work, FERRY_ERR_INVALID, "%s is %s. Give %sFERRY_F16, FERRY_BF16 or FERRY_F32.", what,
                   type == FERRY_UNTYPED ? "not set" : ferry_type_name(type), may_be_bytes ? "FERRY_I8, " : "");
    return type;
}

static gemm_scales check_scales(job *work, const ferry_matvec_options *call)
{
    if (!call->scales && (call->group != 0 || call->weight_type == FERRY_I8))
        job_refuse(work, FERRY_ERR_INVALID, "'scales' is NULL, but %s. Give a scale for each row, or for each group.",
                   call->group != 0 ? "'group' is set" : "the weights are FERRY_I8");
    if (!call->scales)
        return (gemm_scales){0};
    if (call->group != 0 && (call->group < LEAST_GROUP || call->group != power_of_two_down(call->group)))
        job_refuse(work, FERRY_ERR_INVALID,
                   "'group' is %zu. Give a power of two from %d on, or 0 for one scale in each row.", call->group,
                   LEAST_GROUP);
    gemm_scales scales = {.type = check_type(work, "'scale_type'", call->scale_type, FERRY_F32, false),
                          .group_bits = call->group ? log2_down(call->group) : WHOLE_ROW_BITS};
    const matrix_layout layout = {call->rows, call->group ? divide_up(call->columns, call->group) : 1, 0, 1, 0};
    scales.array =
        matrix_check(work, (matrix_names){"scales", "", ""}, call->scales, scales.type, layout, OPERAND_READ);
    return scales;
}

static void queue_matvec(job *work, const void *given)
{
    ferry_matvec_options call;
    if (!job_read_options(work, &call, sizeof call, given))
        return;
    gemm_product product = {.type = FERRY_F32,
                            .m = call.rows,
                            .n = 1,
                            .k = call.columns,
                            .batches = 1,
                            .alpha = call.columns > 0,
                            .beta = call.accumulate};
    product.c_type = check_type(work, "'type'", call.type, FERRY_UNTYPED, false);
    product.b.type = check_type(work, "'in_type'", call.in_type, call.type, false);
    product.a.type = check_type(work, "'weight_type'", call.weight_type, call.type, true);
    if (!job_ok(work) || call.rows == 0 || (call.columns == 0 && call.accumulate))
        return;
    if (call.columns > 0) {
        product.a.along_depth = product.b.along_depth = true;
        product.a.array = matrix_check(work, (matrix_names){"weights", "ld", ""}, call.weights, product.a.type,
                                       (matrix_layout){call.rows, call.columns, call.ld, 1, 0}, OPERAND_READ);
        product.b.array = matrix_check(work, (matrix_names){"in", "", ""}, call.in, product.b.type,
                                       (matrix_layout){1, call.columns, 0, 1, 0}, OPERAND_READ);
        product.scales = check_scales(work, &call);
    }
    product.c = matrix_check(work, (matrix_names){"out", "", ""}, call.out, product.c_type,
                             (matrix_layout){call.rows, 1, 0, 1, 0}, call.accumulate ? OPERAND_UPDATE : OPERAND_WRITE);
    if (matrix_check_apart(work, &product.c, &product.a.array) &&
        matrix_check_apart(work, &product.c, &product.b.array) &&
        matrix_check_apart(work, &product.c, &product.scales.array))
        gemm_launch(work, &product);
}

static const algorithm matvec_algorithm = {.name = "matvec", .queue = queue_matvec};

ferry_status ferry_matvec_at(ferry_site site, ferry_stream *stream, const ferry_matvec_options *options)
{
    return algorithm_call(&matvec_algorithm, site, stream, "ferry_matvec", options);
}
