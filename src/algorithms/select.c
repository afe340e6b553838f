/* ferry_select: stream compaction. A scan of the predicate gives each chosen element its place, so this shares the
 * tiles and the chain of scan.h. */
#include "algorithms/catalogue.h"
#include "algorithms/inputs.h"
#include "algorithms/operator.h"
#include "algorithms/scan.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "base/numbers.h"

enum {
    THREADS,
    VECTORS,
    SINGLE_PASS,
    TUNABLES
};

static const tunable tunables[TUNABLES] = {
    [THREADS] = {"select.threads", .cpu = 1, .portable = 128, .fast = 256, .least = 1, .most = 1024},
    [VECTORS] = {"select.vectors", .cpu = 1024, .portable = 16, .fast = 8, .least = 1, .most = 4096},
    [SINGLE_PASS] = {"select.single_pass", .cpu = 1, .portable = 1, .fast = 1, .least = 0, .most = 1},
};

typedef struct {
    job *work;
    const ferry_select_options *call;
    size_t capacity;
    input_set inputs;
    operand out;
    operand indices;
    operand selected;
    bool is_in_place;

    ferry_type rank_type;
    tile_shape tile;
    scan_chain chain;
    ferry_program *program;
} selection;

static void check_outputs(selection *task)
{
    job *work = task->work;
    const ferry_select_options *call = task->call;
    if (!call->out && !call->indices && !call->selected && task->capacity > 0)
        job_refuse(work, FERRY_ERR_INVALID, "'out', 'indices' and 'selected' are all NULL. Set at least one.");
    task->out = operand_check(work, "out", call->out, call->type, call->out ? task->capacity : 0, OPERAND_WRITE);
    task->indices =
        operand_check(work, "indices", call->indices, FERRY_U64, call->indices ? task->capacity : 0, OPERAND_WRITE);
    task->selected = operand_check(work, "selected", call->selected, FERRY_U64, call->selected ? 1 : 0, OPERAND_WRITE);

    operand whole_out = task->out;
    whole_out.count = call->count;
    task->is_in_place = call->out && inputs_find(&task->inputs, &whole_out);
    inputs_check_output(work, &task->inputs, task->is_in_place ? &whole_out : &task->out, task->is_in_place);
    inputs_check_output(work, &task->inputs, &task->indices, false);
    inputs_check_output(work, &task->inputs, &task->selected, false);
    operand_check_apart(work, &task->out, &task->indices);
    operand_check_apart(work, &task->out, &task->selected);
    operand_check_apart(work, &task->indices, &task->selected);
}

static void build(selection *task, const expression_header *header)
{
    job *work = task->work;
    const ferry_select_options *call = task->call;
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    const size_t bits_for_a_thread = 64;
    task->rank_type = job_planned_count(work, call->count) > UINT32_MAX ? FERRY_U64 : FERRY_U32;
    task->tile = tile_fit(work, tuned[THREADS], tuned[VECTORS], inputs_widest(&task->inputs, 1));
    scan_shorten_tile(work, &task->tile, call->count);
    const size_t held = tile_registers(work) / divide_up(inputs_widest(&task->inputs, 1), sizeof(uint32_t));
    tile_limit(work, &task->tile, smaller(bits_for_a_thread, held), call->out ? task->out.element_bytes : 0,
               ferry_type_size(task->rank_type));

    variant source = variant_of(work, work->family == FERRY_FAMILY_CPU ? "select_cpu.cl" : "select_gpu.cl");
    tile_define(&source, &task->tile);
    operator_define(&source, &(operator_choice){.type = task->rank_type});
    variant_define(&source, "VALUE", "bool");
    if (call->out)
        variant_define(&source, "ELEMENT", type_name_stored(call->type));
    variant_define_number(&source, "WITH_INDICES", call->indices != NULL);
    task->chain = scan_define_chain(work, &source, &task->tile, call->count, tuned[SINGLE_PASS]);
    task->program = expression_build(work, &source, header);
}

static void launch(const selection *task, const operand *out)
{
    job *work = task->work;
    const ferry_grid grid = ferry_blocks(task->chain.tiles, task->tile.threads);
    const operand links = scan_links(work, &task->chain, ferry_type_size(task->rank_type));
    if (task->chain.tiles > 1 && task->chain.kind == CHAIN_NONE) {
        inputs_launch(work, &task->inputs, NULL, task->program, "select_chosen", grid, operand_out(&links), true,
                      ferry_null(), ferry_null(), ferry_null(), task->call->count, 0);
        scan_in_place(work, &links, task->rank_type);
    }
    inputs_launch(work, &task->inputs, out, task->program, "select_chosen", grid, operand_inout(&links), false,
                  operand_out(out), operand_out(&task->indices), operand_out(&task->selected), task->call->count,
                  task->capacity);
}

static void run(selection *task)
{
    job *work = task->work;
    inputs_ship(work, &task->inputs);
    operand_ship(work, &task->indices);
    operand_ship(work, &task->selected);
    if (task->is_in_place) {
        /* A tile's elements move to where an earlier tile may still be reading. */
        const operand packed = operand_scratch(work, task->out.element_bytes, task->capacity);
        launch(task, &packed);
        job_copy(work, task->out.given, packed.address, packed.count * packed.element_bytes);
    } else {
        operand_ship(work, &task->out);
        launch(task, &task->out);
        operand_return(work, &task->out);
    }
    operand_return(work, &task->indices);
    operand_return(work, &task->selected);
}

static void queue_select(job *work, const void *options)
{
    ferry_select_options call;
    if (!job_read_options(work, &call, sizeof call, options))
        return;
    selection task = {.work = work, .call = &call};
    task.capacity = call.capacity == FERRY_ZERO ? 0
                    : call.capacity > 0         ? smaller(call.capacity, call.count)
                                                : call.count;
    const input_options given = inputs_of_selection(&call);
    inputs_check(work, &task.inputs, &given);
    check_outputs(&task);
    if (task.capacity == 0) {
        call.out = call.indices = NULL;
        task.is_in_place = false;
    }
    expression_header header = {0};
    inputs_generate(work, &task.inputs, &header, "predicate", call.predicate, EXPRESSION_TRUTH);

    if (job_ok(work) && call.count > 0) {
        build(&task, &header);
        run(&task);
    } else if (call.selected) {
        job_zero(work, call.selected, sizeof *call.selected);
    }
    expression_free(&header);
}

ferry_status ferry_select_at(ferry_site site, ferry_stream *stream, const ferry_select_options *options)
{
    return algorithm_call(&select_algorithm, site, stream, "ferry_select", options);
}

/* Half are chosen, which is more than the capacity: so no element of the output is left unspecified. */
static ferry_status queue_workload(const workload_call *call)
{
    return ferry_select_at(call->site, call->stream,
                           FERRY_OPTIONS(ferry_select_options, .out = call->out, .type = FERRY_U32, .in = call->in,
                                         .count = call->count, .predicate = "x & 1", .capacity = call->count / 20 * 9));
}

const algorithm select_algorithm = {
    .name = "select",
    .queue = queue_select,
    .self_test = self_test_of_select,
    .tuning = {queue_workload, .on_cpu = {"select.vectors=256,512,2048,4096", "select.single_pass=0"},
               .on_gpu = {"select.threads=64,128,256,512", "select.vectors=2,4,8,16", "select.single_pass=0"}},
};
