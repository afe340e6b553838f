/* ferry_search: the host's side of cl/kernels/search.cl. */
#include "algorithms/catalogue.h"
#include "algorithms/key_order.h"
#include "algorithms/operand.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tile.h"
#include "algorithms/tuning.h"
#include "base/numbers.h"

enum {
    THREADS,
    VECTORS,
    TOGETHER,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"search.threads", .cpu = 1, .portable = 256, .fast = 256, .least = 1, .most = 1024},
    [VECTORS] = {"search.vectors", .cpu = 128, .portable = 1, .fast = 1, .least = 1, .most = 4096},
    [TOGETHER] = {"search.together", .cpu = 16, .portable = 2, .fast = 2, .least = 1, .most = 16},
};

static bool check_options(job *work, const ferry_search_options *call)
{
    if (!key_order_check(work, "'type'", call->type) || !job_check_integer_type(work, "'index_type'", call->index_type))
        return false;
    if ((unsigned)call->find > FERRY_FIRST_EQUAL)
        return job_refuse(work, FERRY_ERR_INVALID, "'find' is %d, which is not a ferry_bound.", (int)call->find);
    if (call->sorted_count > type_greatest_integer(call->index_type))
        return job_refuse(work, FERRY_ERR_INVALID,
                          "a position may be %zu, which %s cannot hold. Give a wider 'index_type'.", call->sorted_count,
                          type_constant(call->index_type));
    return true;
}

static ferry_program *build(job *work, const ferry_search_options *call, ferry_grid *grid)
{
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    tile_shape tile = tile_fit(work, tuned[THREADS], tuned[VECTORS], 1);
    tile.run = tuned[TOGETHER];
    *grid = ferry_blocks(divide_up(call->count, tile_elements(&tile)), tile.threads);
    const bool is_long = job_planned_count(work, call->sorted_count) > UINT32_MAX;
    variant source = variant_of(work, "search.cl");
    tile_define(&source, &tile);
    key_order_define(&source, call->type);
    variant_define(&source, "INDEX", ferry_type_name(call->index_type));
    variant_define(&source, "POSITION", is_long ? "ulong" : "uint");
    return variant_build(work, &source);
}

static void queue_search(job *work, const void *options)
{
    ferry_search_options call;
    if (!job_read_options(work, &call, sizeof call, options) || !check_options(work, &call))
        return;
    operand in = operand_check(work, "in", call.in, call.type, call.count, OPERAND_READ);
    operand sorted = operand_check(work, "sorted", call.sorted, call.type, call.sorted_count, OPERAND_READ);
    operand out = operand_check(work, "out", call.out, call.index_type, call.count, OPERAND_WRITE);
    if (!operand_check_same_or_apart(work, &out, &in) || !operand_check_apart(work, &out, &sorted) || call.count == 0)
        return;

    ferry_grid grid;
    ferry_program *program = build(work, &call, &grid);
    operand_ship(work, &in);
    operand_ship(work, &sorted);
    operand_ship_beside(work, &out, &in);
    const bool is_in_place = out.address == in.address;
    job_launch(work, program, "search", grid, is_in_place ? operand_inout(&out) : operand_out(&out),
               is_in_place ? operand_inout(&in) : operand_in(&in), call.count, operand_in(&sorted), call.sorted_count,
               key_order_flip(call.type, call.descending), call.find == FERRY_UPPER_BOUND,
               call.find == FERRY_FIRST_EQUAL);
    operand_return(work, &out);
}

ferry_status ferry_search_at(ferry_site site, ferry_stream *stream, const ferry_search_options *options)
{
    return algorithm_call(&search_algorithm, site, stream, "ferry_search", options);
}

const algorithm search_algorithm = {.name = "search", .queue = queue_search, .self_test = self_test_of_search};
