/* ferry_reduce and ferry_sum. A whole array is reduced as a fixed tree: each block leaves a partial result, and further
 * launches reduce those. Where the device allows, the block that ends last does that in the same launch. Segments are
 * in segments.c. */
#include "algorithms/catalogue.h"
#include "algorithms/fusion/statement.h"
#include "algorithms/reduction.h"
#include "algorithms/repeat.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "base/numbers.h"

enum {
    THREADS,
    VECTORS,
    TILES,    /* the most that one block reduces in turn */
    BLOCKS,   /* for each compute unit, before a block takes a second tile */
    PARTIALS, /* for each thread of a later pass */
    TUNABLES
};

/* These set the depth of the tree, and so the error bound that <ferry/reduce.h> states. */
static const tunable tunables[TUNABLES] = {
    [THREADS] = {"reduce.threads", .cpu = 1, .portable = 256, .fast = 256, .least = 1, .most = 1024},
    [VECTORS] = {"reduce.vectors", .cpu = 256, .portable = 4, .fast = 4, .least = 1, .most = 4096},
    [TILES] = {"reduce.tiles", .cpu = 1, .portable = 8, .fast = 8, .least = 1, .most = 1024},
    [BLOCKS] = {"reduce.blocks", .cpu = 1, .portable = 16, .fast = 16, .least = 1, .most = 1024},
    [PARTIALS] = {"reduce.partials", .cpu = 1024, .portable = 64, .fast = 64, .least = 2, .most = 65536},
};

static bool finishes_itself(const job *work)
{
    return work->info->has_forward_progress;
}

/* A short array takes one block, as that is quicker than passing totals on. A long one is spread over the device. */
static size_t span_of_block(const reduction *task)
{
    const size_t elements = tile_elements(&task->tile);
    const size_t tiles = divide_up(task->call->count, elements);
    const size_t tiles_in_one_block = 4;
    const size_t wanted =
        tiles <= tiles_in_one_block ? tiles : tiles / (task->tuned[BLOCKS] * task->work->info->compute_units);
    return elements * larger(1, smaller(wanted, task->tuned[TILES]));
}

typedef struct {
    reduction *task;
    size_t span;
    results blocks;
} first_pass;

/* `zeros` is not NULL if the launch is to reduce its blocks' results too. */
static void launch_first(reduction *task, const results *to, size_t count, size_t span, uint64_t *zeros)
{
    job *work = task->work;
    const size_t blocks = larger(1, divide_up(count, span));
    const ferry_grid grid = ferry_blocks(blocks, task->tile.threads);
    inputs_ship(work, &task->inputs);
    if (finishes_itself(work))
        inputs_launch(work, &task->inputs, NULL, task->program, "reduce_inputs", grid, operand_out(&to->values),
                      operand_out(&to->indices), count, span, zeros ? ferry_inout(zeros, 1 + 2 * blocks) : ferry_null(),
                      zeros != NULL);
    else
        inputs_launch(work, &task->inputs, NULL, task->program, "reduce_inputs", grid, operand_out(&to->values),
                      operand_out(&to->indices), count, span);
}

/* A part is whole blocks, so the tree, and a floating-point result, do not depend on where the parts are cut. */
static void reduce_part(void *context, size_t first, size_t count)
{
    const first_pass *pass = context;
    const size_t blocks = larger(1, divide_up(count, pass->span));
    const results to = {operand_part(&pass->blocks.values, first / pass->span, blocks),
                        operand_part(&pass->blocks.indices, first / pass->span, blocks)};
    pass->task->inputs.first_index = first;
    launch_first(pass->task, &to, count, pass->span, NULL);
}

static void reduce_whole(reduction *task)
{
    const size_t threads = task->tile.threads;
    const size_t partials = threads * task->tuned[PARTIALS];
    first_pass pass = {.task = task, .span = span_of_block(task)};
    size_t blocks = larger(1, divide_up(task->call->count, pass.span));
    part_plan plan = {.count = task->call->count, .multiple = pass.span, .queue = reduce_part, .context = &pass};
    inputs_plan_parts(task->work, &task->inputs, &plan);
    const bool fits_the_zeros = blocks <= partials && (1 + 2 * blocks) * sizeof(uint64_t) <= STREAM_ZEROS_BYTES;
    if (blocks > 1 && fits_the_zeros && finishes_itself(task->work) && !parts_are_needed(task->work, &plan)) {
        launch_first(task, &task->out, task->call->count, pass.span, job_zeros(task->work));
        return;
    }

    results to = pass.blocks = blocks > 1 ? scratch_results(task, blocks) : task->out;
    parts_queue(task->work, &plan);
    while (blocks > 1) {
        const results from = to;
        blocks = divide_up(from.values.count, partials);
        to = blocks > 1 ? scratch_results(task, blocks) : task->out;
        job_launch(task->work, task->program, "reduce_partials", ferry_blocks(blocks, threads), operand_out(&to.values),
                   operand_out(&to.indices), from.values.count, partials, operand_in(&from.values),
                   operand_in(&from.indices));
    }
}

static bool has_offsets(const ferry_reduce_options *call)
{
    return call->offsets || call->offset_type != FERRY_UNTYPED;
}

static void check_segments(reduction *task)
{
    const ferry_reduce_options *call = task->call;
    if (has_offsets(call)) {
        job_check_integer_type(task->work, "'offset_type'", call->offset_type);
        task->offsets = operand_check(task->work, "offsets", call->offsets, call->offset_type,
                                      call->segments > 0 ? capped_sum(call->segments, 1) : 0, OPERAND_READ);
    } else if (call->segments > 0 && call->count % call->segments != 0) {
        job_refuse(task->work, FERRY_ERR_INVALID,
                   "%zu elements do not make %zu segments of equal length. For other lengths, give 'offsets'.",
                   call->count, call->segments);
    }
}

static void check_outputs(reduction *task)
{
    job *work = task->work;
    const ferry_reduce_options *call = task->call;
    if (call->index && call->op == FERRY_OP_SUM)
        job_refuse(work, FERRY_ERR_INVALID, "'index' needs .op = FERRY_OP_MIN or FERRY_OP_MAX.");
    const size_t count = has_offsets(call) ? call->segments : larger(1, call->segments);
    results *out = &task->out;
    out->values =
        operand_check(work, "out", call->out, call->type, call->index && !call->out ? 0 : count, OPERAND_WRITE);
    out->indices = operand_check(work, "index", call->index, FERRY_U64, call->index ? count : 0, OPERAND_WRITE);
    inputs_check_output(work, &task->inputs, &out->values, false);
    inputs_check_output(work, &task->inputs, &out->indices, false);
    operand_check_apart(work, &out->values, &out->indices);
    operand_check_apart(work, &out->values, &task->offsets);
    operand_check_apart(work, &out->indices, &task->offsets);
}

static void build(reduction *task, const operator_choice *choice, const expression_header *header)
{
    const ferry_reduce_options *call = task->call;
    /* A long run of narrow elements would need too many accumulators. */
    const size_t widest = inputs_widest(&task->inputs, call->index ? 4 : divide_up(ferry_type_size(call->type), 4));
    task->tile = tile_fit(task->work, task->tuned[THREADS], task->tuned[VECTORS], widest);
    variant source = variant_of(task->work, call->segments > 0 ? "segments.cl" : "reduce.cl");
    tile_define(&source, &task->tile);
    operator_define(&source, choice);
    variant_define(&source, "VALUE", ferry_type_name(call->type));
    variant_define_number(&source, "WITH_INDEX", call->index != NULL);
    if (call->segments == 0)
        variant_define_number(&source, "FINISHES", finishes_itself(task->work));
    if (has_offsets(call))
        variant_define(&source, "OFFSET", ferry_type_name(call->offset_type));
    task->program = expression_build(task->work, &source, header);
}

static void run(reduction *task)
{
    results *out = &task->out;
    if (task->call->segments > 0)
        inputs_ship(task->work, &task->inputs);
    operand_ship(task->work, &task->offsets);
    if (out->values.count == 0)
        out->values = operand_scratch(task->work, out->values.element_bytes, out->indices.count);
    operand_ship(task->work, &out->values);
    operand_ship(task->work, &out->indices);
    if (task->call->segments > 0)
        reduce_segments(task);
    else
        reduce_whole(task);
    operand_return(task->work, &out->values);
    operand_return(task->work, &out->indices);
}

static void check_and_widen(const reduction *task, const char *expression)
{
    const ferry_reduce_options *call = task->call;
    if (type_is_complex(call->type) && (call->op != FERRY_OP_SUM || call->combine || call->identity))
        job_refuse(task->work, FERRY_ERR_INVALID,
                   "'type' is %s, which can only be summed. For the largest, reduce cabs(x) to a real type.",
                   type_constant(call->type));
    const size_t count = larger(task->out.values.count, task->out.indices.count);
    if (expression_check(task->work, "expression", expression, task->inputs.parameters, task->inputs.count + 1) &&
        count > 0)
        reduce_widened(task->work, call, count);
}

static void reduce(job *work, const ferry_reduce_options *call)
{
    if (!job_check_computed_type(work, "'type'", call->type))
        return;
    const input_options given = inputs_of_reduction(call);
    const operator_choice choice = {call->type, call->op, call->combine, call->identity};
    size_t tuned[TUNABLES];
    reduction task = {.work = work, .call = call, .tuned = tuned};
    inputs_check(work, &task.inputs, &given);
    check_segments(&task);
    check_outputs(&task);
    if (!type_is_plain(call->type)) {
        check_and_widen(&task, given.expression);
        return;
    }

    expression_header header = {0};
    inputs_generate(work, &task.inputs, &header, "expression", given.expression, call->type);
    operator_generate(work, &choice, &header);
    if (job_ok(work) && (call->segments > 0 || !has_offsets(call))) {
        tuning_read(work, tunables, TUNABLES, tuned);
        build(&task, &choice, &header);
        const size_t start = call->segments > 0 || call->index ? NOT_RECORDED : statement_begin(work);
        run(&task);
        statement_describe_one(work, start, &task.inputs, call->count,
                               (statement_output){call->out, given.expression, true, choice});
    }
    expression_free(&header);
}

static void queue_reduce(job *work, const void *options)
{
    ferry_reduce_options call;
    if (!job_read_options(work, &call, sizeof call, options))
        return;
    const bool has_none = call.segments == FERRY_ZERO;
    if (has_none)
        call.segments = 0;
    if (!has_none || has_offsets(&call))
        reduce(work, &call);
    else if (call.count > 0)
        job_refuse(work, FERRY_ERR_INVALID,
                   "%zu elements do not make 0 segments. To reduce them all to one value, leave 'segments' out.",
                   call.count);
}

static bool identify_reduction(repeat *call, const void *given)
{
    const ferry_reduce_options *options = given;
    if (options->struct_size != sizeof *options || options->segments != 0 || has_offsets(options))
        return false;
    const input_options inputs = inputs_of_reduction(options);
    repeat_add_pointer(call, options->out);
    repeat_add_pointer(call, options->index);
    repeat_add_number(call, (uint64_t)options->op << 32 | options->type);
    repeat_add_text(call, options->combine);
    repeat_add_text(call, options->identity);
    return repeat_add_inputs(call, &inputs);
}

ferry_status ferry_reduce_at(ferry_site site, ferry_stream *stream, const ferry_reduce_options *options)
{
    return algorithm_call(&reduce_algorithm, site, stream, "ferry_reduce", options);
}

ferry_status ferry_sum_at(ferry_site site, ferry_stream *stream, ferry_type type, void *result, const void *in,
                          size_t n)
{
    return algorithm_call(&reduce_algorithm, site, stream, "ferry_sum",
                          FERRY_OPTIONS(ferry_reduce_options, .out = result, .type = type, .in = in, .count = n));
}

ferry_status(ferry_sum)(ferry_stream *stream, ferry_type type, void *result, const void *in, size_t n)
{
    return ferry_sum_at(FERRY_NOWHERE, stream, type, result, in, n);
}

static ferry_status queue_workload(const workload_call *call)
{
    return ferry_sum_at(call->site, call->stream, FERRY_U32, call->out, call->in, call->count);
}

const algorithm reduce_algorithm = {
    .name = "reduce",
    .queue = queue_reduce,
    .self_test = self_test_of_reduce,
    .identify = identify_reduction,
    .tuning = {queue_workload, .results = 1, .on_cpu = {"reduce.vectors=64,128"},
               .on_gpu = {"reduce.threads=64,128,256,512,1024", "reduce.vectors=2,4,8", "reduce.blocks=4,8,16,32"}},
};
