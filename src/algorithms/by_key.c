/* Reductions and scans by key, ferry_unique and ferry_run_lengths. All four become one kind of call, a scan in which a
 * run of equal keys starts a new total. cl/kernels/by_key.h describes the kernels. */
#include "algorithms/by_key.h"

#include "algorithms/catalogue.h"
#include "algorithms/key_order.h"
#include "algorithms/operator.h"
#include "algorithms/scan.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "base/numbers.h"

#include <string.h>

enum {
    THREADS,
    VECTORS,
    SCAN_VECTORS,
    SINGLE_PASS,
    TILES,
    BLOCKS,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"by_key.threads", .cpu = 1, .portable = 128, .fast = 128, .least = 1, .most = 1024},
    [VECTORS] = {"by_key.vectors", .cpu = 1024, .portable = 4, .fast = 4, .least = 1, .most = 4096},
    [SCAN_VECTORS] = {"by_key.scan_vectors", .cpu = 1024, .portable = 8, .fast = 8, .least = 1, .most = 4096},
    /* For each block of a long reduction. */
    [TILES] = {"by_key.tiles", .cpu = 1, .portable = 1, .fast = 4, .least = 1, .most = 16},
    /* A reduction is long if that leaves so many blocks for each compute unit. */
    [BLOCKS] = {"by_key.blocks", .portable = 4, .fast = 4, .least = 0, .most = 4096},
    [SINGLE_PASS] = {"by_key.single_pass", .cpu = 1, .portable = 1, .fast = 1, .least = 0, .most = 1},
};

/* What messages call things. */
typedef struct {
    const char *out, *keys, *out_keys, *key_type, *outputs;
} option_names;

typedef struct {
    job *work;
    const by_key_options *options;
    const ferry_reduce_by_key_options *call;
    option_names names;
    size_t capacity;
    input_set inputs;
    operand keys, out, out_keys, runs;

    tile_shape tile;
    scan_chain chain;
    size_t pair_bytes;
    ferry_program *program;
} keyed_pass;

input_options inputs_by_key(const ferry_reduce_by_key_options *call)
{
    return (input_options){.expression = call->expression ? call->expression : "x",
                           .in = call->in,
                           .in_type = call->in_type ? call->in_type : call->type,
                           .named = call->inputs,
                           .count = call->count};
}

/* An output with fewer elements is in place if it starts where an input of its element size does. */
static operand as_long_as_keys(const keyed_pass *task, const operand *output)
{
    operand whole = *output;
    whole.count = output->count > 0 ? task->call->count : 0;
    return whole;
}

static bool replaces_keys(const keyed_pass *task, const operand *output)
{
    const operand whole = as_long_as_keys(task, output);
    return operand_is_same(&whole, &task->keys);
}

static bool replaces_values(const keyed_pass *task, const operand *output)
{
    const operand whole = as_long_as_keys(task, output);
    return whole.count > 0 && inputs_find(&task->inputs, &whole);
}

static operand check_output(const keyed_pass *task, const char *name, void *pointer, ferry_type type)
{
    job *work = task->work;
    const operand output =
        operand_check(work, name, pointer, type, pointer || task->options->scans ? task->capacity : 0, OPERAND_WRITE);
    const operand whole = as_long_as_keys(task, &output);
    operand_check_same_or_apart(work, replaces_keys(task, &output) ? &whole : &output, &task->keys);
    inputs_check_output(work, &task->inputs, replaces_values(task, &output) ? &whole : &output, true);
    return output;
}

static void check_arrays(keyed_pass *task)
{
    job *work = task->work;
    const ferry_reduce_by_key_options *call = task->call;
    const option_names *names = &task->names;
    if (!task->options->scans && !call->out && !call->out_keys && !call->runs && task->capacity > 0)
        job_refuse(work, FERRY_ERR_INVALID, "%s are all NULL. Set at least one.", names->outputs);
    task->keys = operand_check(work, names->keys, call->keys, call->key_type, call->count, OPERAND_READ);
    task->out = check_output(task, names->out, call->out, call->type);
    if (!task->options->scans)
        task->out_keys = check_output(task, names->out_keys, call->out_keys, call->key_type);
    task->runs = operand_check(work, "runs", call->runs, FERRY_U64, call->runs ? 1 : 0, OPERAND_WRITE);
    inputs_check_output(work, &task->inputs, &task->runs, false);
    operand_check_apart(work, &task->runs, &task->keys);
    operand_check_apart(work, &task->runs, &task->out);
    operand_check_apart(work, &task->runs, &task->out_keys);
    operand_check_apart(work, &task->out, &task->out_keys);
}

static size_t tiles_of_block(const keyed_pass *task, const size_t *tuned)
{
    job *work = task->work;
    const size_t tile = tile_elements(&task->tile);
    const size_t tiles = tuned[TILES];
    const size_t in_all = job_planned_count(work, task->call->count) / tile;
    const bool is_long = in_all >= tiles * tuned[BLOCKS] * work->info->compute_units;
    return is_long && !task->options->scans && work->family != FERRY_FAMILY_CPU ? tiles : 1;
}

static void build(keyed_pass *task, const operator_choice *choice, const expression_header *header)
{
    job *work = task->work;
    const ferry_reduce_by_key_options *call = task->call;
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    const size_t key_bytes = ferry_type_size(call->key_type);
    const size_t value_bytes = ferry_type_size(call->type);
    const bool is_long = job_planned_count(work, call->count) > UINT32_MAX;
    const bool is_wide = is_long || value_bytes > sizeof(uint32_t);
    task->pair_bytes = 2 * (is_wide ? sizeof(uint64_t) : sizeof(uint32_t));
    const size_t widest = inputs_widest(&task->inputs, larger(key_bytes, value_bytes));
    const size_t registers_each = divide_up(key_bytes, sizeof(uint32_t)) + divide_up(value_bytes, sizeof(uint32_t));
    const bool packs_values = task->out.count > 0 && !task->options->scans;
    task->tile = tile_fit(work, tuned[THREADS], tuned[task->options->scans ? SCAN_VECTORS : VECTORS],
                          larger(widest, sizeof(uint32_t)));
    tile_limit(work, &task->tile, tile_registers(work) / registers_each,
               (task->out_keys.count > 0 ? key_bytes : 0) + (packs_values ? value_bytes : 0), task->pair_bytes);

    variant source = variant_of(work, work->family == FERRY_FAMILY_CPU ? "by_key_cpu.cl" : "by_key_gpu.cl");
    tile_define(&source, &task->tile);
    operator_define(&source, choice);
    key_order_define(&source, call->key_type);
    variant_define(&source, "VALUE", ferry_type_name(call->type));
    variant_define(&source, "RANK", is_long ? "ulong" : "uint");
    variant_define_number(&source, "IS_WIDE", is_wide);
    variant_define_number(&source, "SCANS", task->options->scans);
    variant_define_number(&source, "WITH_VALUES", task->out.count > 0);
    variant_define_number(&source, "WITH_KEYS", task->out_keys.count > 0);
    const size_t tiles = tiles_of_block(task, tuned);
    variant_define_number(&source, "TILES", tiles);
    tile_shape share = task->tile;
    share.vectors *= tiles;
    source.hints.span = tile_elements(&share);
    task->chain = scan_define_chain(work, &source, &share, call->count, tuned[SINGLE_PASS]);
    task->program = expression_build(work, &source, header);
}

static void launch(const keyed_pass *task, const operand *out, const operand *out_keys)
{
    job *work = task->work;
    const ferry_grid grid = ferry_blocks(task->chain.tiles, task->tile.threads);
    const operand links = scan_links(work, &task->chain, task->pair_bytes);
    if (task->chain.tiles > 1 && task->chain.kind == CHAIN_NONE) {
        inputs_launch(work, &task->inputs, NULL, task->program, "by_key", grid, operand_out(&links), true, ferry_null(),
                      ferry_null(), ferry_null(), operand_in(&task->keys), task->call->count, 0, false);
        job_launch(work, task->program, "scan_pairs", ferry_blocks(1, task->tile.threads), operand_inout(&links),
                   links.count);
    }
    const bool is_in_place = out->count > 0 && inputs_find(&task->inputs, out);
    inputs_launch(work, &task->inputs, out, task->program, "by_key", grid, operand_inout(&links), false,
                  is_in_place ? operand_inout(out) : operand_out(out), operand_out(out_keys), operand_out(&task->runs),
                  operand_in(&task->keys), task->call->count, task->capacity, task->options->inclusive);
}

/* Where the kernel is to write an output. That is scratch memory if another tile may still read what it replaces: only
 * a scan's tile keeps to its own values, and only if no other does its work. */
static operand place_output(const keyed_pass *task, operand *output)
{
    const bool keeps_to_itself = task->options->scans && task->chain.kind != CHAIN_HELPS;
    if (replaces_keys(task, output) || (replaces_values(task, output) && !keeps_to_itself))
        return operand_scratch(task->work, output->element_bytes, output->count);
    if (replaces_values(task, output))
        operand_ship_beside(task->work, output, inputs_find(&task->inputs, output));
    else
        operand_ship(task->work, output);
    return *output;
}

static void return_output(job *work, const operand *output, const operand *placed)
{
    if (placed->given == output->given)
        operand_return(work, output);
    else
        job_copy(work, output->given, placed->address, output->count * output->element_bytes);
}

static void run(keyed_pass *task)
{
    job *work = task->work;
    inputs_ship(work, &task->inputs);
    operand_ship(work, &task->keys);
    operand_ship(work, &task->runs);
    const operand out = place_output(task, &task->out);
    const operand out_keys = place_output(task, &task->out_keys);
    launch(task, &out, &out_keys);
    return_output(work, &task->out, &out);
    return_output(work, &task->out_keys, &out_keys);
    operand_return(work, &task->runs);
}

static void queue_pass(job *work, const by_key_options *options)
{
    static const option_names usual = {"out", "keys", "out_keys", "'key_type'", "'out', 'out_keys' and 'runs'"};
    static const option_names of_runs = {"lengths", "in", "out", "'type'", "'out', 'lengths' and 'runs'"};
    const ferry_reduce_by_key_options *call = &options->reduction;
    keyed_pass task = {.work = work, .options = options, .call = call, .names = options->counts ? of_runs : usual};
    task.capacity = call->capacity == FERRY_ZERO ? 0
                    : call->capacity > 0         ? smaller(call->capacity, call->count)
                                                 : call->count;
    if (!key_order_check(work, task.names.key_type, call->key_type) ||
        !job_check_number_type(work, "'type'", call->type))
        return;
    const input_options given = inputs_by_key(call);
    inputs_check(work, &task.inputs, &given);
    check_arrays(&task);
    const operator_choice choice = {call->type, call->op, call->combine, call->identity};
    expression_header header = {0};
    inputs_generate(work, &task.inputs, &header, "expression", given.expression, call->type);
    operator_generate(work, &choice, &header);

    if (job_ok(work) && call->count > 0) {
        build(&task, &choice, &header);
        run(&task);
    } else if (call->runs) {
        job_zero(work, call->runs, sizeof *call->runs);
    }
    expression_free(&header);
}

static bool read_scan(job *work, by_key_options *options, const void *given)
{
    ferry_scan_by_key_options scan;
    if (!job_read_options(work, &scan, sizeof scan, given))
        return false;
    *options = (by_key_options){{.out = scan.out,
                                 .type = scan.type,
                                 .in = scan.in,
                                 .in_type = scan.in_type,
                                 .count = scan.count,
                                 .keys = scan.keys,
                                 .key_type = scan.key_type,
                                 .expression = scan.expression,
                                 .op = scan.op,
                                 .combine = scan.combine,
                                 .identity = scan.identity},
                                .scans = true,
                                .inclusive = scan.inclusive};
    memcpy(options->reduction.inputs, scan.inputs, sizeof scan.inputs);
    return true;
}

static bool read_runs(job *work, by_key_options *options, const by_key_call *given)
{
    ferry_runs_options runs;
    if (!job_read_options(work, &runs, sizeof runs, given->options))
        return false;
    if (given->form == BY_KEY_LENGTHS && !runs.lengths && runs.count > 0 && runs.capacity != FERRY_ZERO)
        job_refuse(work, FERRY_ERR_INVALID, "'lengths' is NULL. To do without them, call ferry_unique.");
    if (runs.lengths && job_check_integer_type(work, "'length_type'", runs.length_type) &&
        runs.count > type_greatest_integer(runs.length_type))
        job_refuse(work, FERRY_ERR_INVALID, "a run may be %zu long, which %s cannot hold. Give a wider 'length_type'.",
                   runs.count, type_constant(runs.length_type));
    *options = (by_key_options){{.out = runs.lengths,
                                 .type = runs.lengths ? runs.length_type : FERRY_U32,
                                 .count = runs.count,
                                 .keys = runs.in,
                                 .key_type = runs.type,
                                 .out_keys = runs.out,
                                 .runs = runs.runs,
                                 .capacity = runs.capacity,
                                 .expression = "1"},
                                .counts = true};
    return job_ok(work);
}

static bool read_options(job *work, by_key_options *options, const by_key_call *given)
{
    switch (given->form) {
    case BY_KEY_REDUCE:
        return job_read_options(work, &options->reduction, sizeof options->reduction, given->options);
    case BY_KEY_SCAN:
        return read_scan(work, options, given->options);
    case BY_KEY_GENERAL:
        *options = *(const by_key_options *)given->options;
        return true;
    default:
        return read_runs(work, options, given);
    }
}

static void queue_by_key(job *work, const void *given)
{
    by_key_options options = {0};
    const bool is_read = read_options(work, &options, given);
    work->options = &options;
    if (is_read)
        queue_pass(work, &options);
    work->options = NULL;
}

ferry_status ferry_reduce_by_key_at(ferry_site site, ferry_stream *stream, const ferry_reduce_by_key_options *options)
{
    return algorithm_call(&by_key_algorithm, site, stream, "ferry_reduce_by_key",
                          &(by_key_call){BY_KEY_REDUCE, options});
}

ferry_status ferry_scan_by_key_at(ferry_site site, ferry_stream *stream, const ferry_scan_by_key_options *options)
{
    return algorithm_call(&by_key_algorithm, site, stream, "ferry_scan_by_key", &(by_key_call){BY_KEY_SCAN, options});
}

ferry_status ferry_unique_at(ferry_site site, ferry_stream *stream, const ferry_runs_options *options)
{
    return algorithm_call(&by_key_algorithm, site, stream, "ferry_unique", &(by_key_call){BY_KEY_UNIQUE, options});
}

ferry_status ferry_run_lengths_at(ferry_site site, ferry_stream *stream, const ferry_runs_options *options)
{
    return algorithm_call(&by_key_algorithm, site, stream, "ferry_run_lengths",
                          &(by_key_call){BY_KEY_LENGTHS, options});
}

const algorithm by_key_algorithm = {.name = "by_key", .queue = queue_by_key, .self_test = self_test_of_by_key};
