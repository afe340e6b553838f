/* ferry_map: the host's side of cl/kernels/map.cl. */
#include "algorithms/catalogue.h"
#include "algorithms/fusion/statement.h"
#include "algorithms/repeat.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tile.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "base/numbers.h"

enum {
    THREADS,
    VECTORS,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"map.threads", .cpu = 1, .portable = 256, .fast = 256, .least = 1, .most = 1024},
    [VECTORS] = {"map.vectors", .cpu = 2048, .portable = 1, .fast = 1, .least = 1, .most = 65536},
};

/* Keeps an aligned array aligned in every part. */
#define PART_MULTIPLE 256

typedef struct {
    job *work;
    input_set *inputs;
    operand *out;
    tile_shape tile;
    ferry_program *program;
} mapping;

static void map_part(void *context, size_t first, size_t count)
{
    const mapping *task = context;
    job *work = task->work;
    operand *out = task->out;
    task->inputs->first_index = first;
    inputs_ship(work, task->inputs);
    const operand *replaced = inputs_find(task->inputs, out);
    if (replaced)
        operand_ship_beside(work, out, replaced);
    else
        operand_ship(work, out);
    inputs_launch(work, task->inputs, out, task->program, "map",
                  ferry_blocks(divide_up(count, tile_elements(&task->tile)), task->tile.threads),
                  operand_range(out, replaced ? FERRY_ARG_INOUT : FERRY_ARG_OUT), count);
    operand_return(work, out);
}

static void map(job *work, const ferry_map_options *call, expression_header *header)
{
    const input_options given = inputs_of_map(call);
    input_set inputs;
    inputs_check(work, &inputs, &given);
    operand out = operand_check(work, "out", call->out, call->type, call->count, OPERAND_WRITE);
    inputs_check_output(work, &inputs, &out, true);
    inputs_generate(work, &inputs, header, "expression", given.expression, call->type);
    if (!job_ok(work) || call->count == 0)
        return;

    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    const tile_shape tile = tile_fit(work, tuned[THREADS], tuned[VECTORS], inputs_widest(&inputs, out.element_bytes));
    variant source = variant_of(work, "map.cl");
    tile_define(&source, &tile);
    variant_define(&source, "VALUE", type_name_stored(call->type));

    mapping task = {work, &inputs, &out, tile, expression_build(work, &source, header)};
    const size_t start = statement_begin(work);
    part_plan plan = {.count = call->count, .multiple = PART_MULTIPLE, .queue = map_part, .context = &task};
    inputs_plan_parts(work, &inputs, &plan);
    plan.arrays[plan.array_count++] = &out;
    parts_queue(work, &plan);
    statement_describe_one(work, start, &inputs, call->count,
                           (statement_output){call->out, given.expression, false, {.type = call->type}});
}

static void queue_map(job *work, const void *options)
{
    ferry_map_options call;
    if (!job_read_options(work, &call, sizeof call, options) || !job_check_computed_type(work, "'type'", call.type))
        return;
    expression_header header = {.wants_shifts = work->family == FERRY_FAMILY_CPU};
    map(work, &call, &header);
    expression_free(&header);
}

static bool identify_map(repeat *call, const void *given)
{
    const ferry_map_options *options = given;
    if (options->struct_size != sizeof *options)
        return false;
    const input_options inputs = inputs_of_map(options);
    repeat_add_pointer(call, options->out);
    repeat_add_number(call, options->type);
    return repeat_add_inputs(call, &inputs);
}

ferry_status ferry_map_at(ferry_site site, ferry_stream *stream, const ferry_map_options *options)
{
    return algorithm_call(&map_algorithm, site, stream, "ferry_map", options);
}

static ferry_status queue_workload(const workload_call *call)
{
    return ferry_map_at(call->site, call->stream,
                        FERRY_OPTIONS(ferry_map_options, .out = call->out, .type = FERRY_U32, .in = call->in,
                                      .count = call->count, .expression = "3 * x + 1"));
}

const algorithm map_algorithm = {
    .name = "map",
    .queue = queue_map,
    .self_test = self_test_of_map,
    .identify = identify_map,
    .tuning = {queue_workload, .on_cpu = {"map.vectors=256,1024,8192"},
               .on_gpu = {"map.threads=64,128,256,512,1024", "map.vectors=1,2,4"}},
};
