/* Queues a list of statements as fused kernels. plan.c groups the statements into phases and kernels. This file gives
 * each phase its tiles and blocks, has source.c write each kernel's text, builds it, and launches it. */
#include "algorithms/fusion/fused.h"

#include "algorithms/catalogue.h"
#include "algorithms/fusion/source.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tile.h"
#include "base/numbers.h"

#include <stdlib.h>

enum {
    THREADS,
    VECTORS,
    BLOCKS,    /* for each compute unit, before a block takes a second tile */
    ONE_BLOCK, /* as in fusion_limits, like the next two */
    RESIDENT,
    PHASES,
    BACKWARDS,
    TUNABLES
};

/* The first two, with MOST_TILES, set the depth of a sum, and so keep the bound that <ferry/reduce.h> states. */
static const tunable tunables[TUNABLES] = {
    [THREADS] = {"fused.threads", .cpu = 1, .portable = 256, .fast = 512, .least = 1, .most = 1024},
    [VECTORS] = {"fused.vectors", .cpu = 64, .portable = 1, .fast = 1, .least = 1, .most = 1024},
    [BLOCKS] = {"fused.blocks", .cpu = 2, .portable = 4, .fast = 2, .least = 1, .most = 1024},
    [ONE_BLOCK] = {"fused.one_block", .cpu = 65536, .portable = 2048, .fast = 4096, .least = 0, .most = 65536},
    [RESIDENT] = {"fused.resident", .cpu = 0, .portable = 0, .fast = 1 << 24, .least = 0, .most = 1 << 25},
    [PHASES] = {"fused.phases", .cpu = 8, .portable = 8, .fast = 8, .least = 1, .most = FUSED_MOST_PHASES},
    [BACKWARDS] = {"fused.backwards", .cpu = 1, .portable = 1, .fast = 1, .least = 0, .most = 1},
};

enum {
    MOST_TILES = 32,
    MOST_TILES_ON_CPU = 64, /* where a tile adds only one to the depth of a sum */
    ONE_BLOCK_WITH_FUNCTIONS = 16384,
    MOST_PASSES = 256,
    /* One launch of a loop stays near a few milliseconds, far from the limit of a card that drives a display. */
    ELEMENTS_AT_ONCE = 1 << 28
};

typedef struct {
    fused_source source;
    ferry_program *program;
} built_kernel;

typedef struct {
    job *work;
    const fused_call *call;
    size_t tuned[TUNABLES];
    tile_shape tile; /* but for its run, which each phase has for itself */
    fusion_plan plan;
    phase_shape *shapes;
    size_t most_blocks;
    built_kernel *kernels;
} fusion;

/* A GPU's family puts barriers under conditions. pocl, also behind the strict driver, takes minutes over several such
 * phases or makes an endless loop of them, and Mesa cuts long loops short. Only NVIDIA's compiler is known to cope. */
static bool takes_many_phases(const job *work)
{
    return work->family == FERRY_FAMILY_CPU || work->info->warp_ops == FERRY_WARP_PTX;
}

/* One core is through a short array of plain arithmetic before a launch could wake the others, and then has it in its
 * cache for the next phase. A function such as exp may take many times as long. */
static size_t one_block_limit(const fusion *task)
{
    const size_t limit = task->tuned[ONE_BLOCK];
    if (task->work->family != FERRY_FAMILY_CPU || limit != tunables[ONE_BLOCK].cpu)
        return limit;
    for (const statement *said = task->call->statements; said < task->call->statements + task->call->count; said++) {
        for (size_t k = 0; k < said->output_count && said->count > ONE_BLOCK_WITH_FUNCTIONS; k++) {
            if (said->outputs[k].choice.combine || expression_calls_a_function(said->outputs[k].expression))
                return ONE_BLOCK_WITH_FUNCTIONS;
        }
    }
    return limit;
}

static fusion_limits limits_of(const fusion *task)
{
    const ferry_device_info *info = task->work->info;
    /* A CPU's threads must not spin for each other by default, as it may have more busy threads than cores. */
    const bool would_spin = info->kind == FERRY_CPU && task->tuned[RESIDENT] == tunables[RESIDENT].fast;
    /* Check mode judges a launch by its arguments, so it must see each phase start. */
    const size_t most_phases = !info->is_checked && takes_many_phases(task->work) ? FUSED_MOST_PHASES : 1;
    return (fusion_limits){.one_block = one_block_limit(task),
                           .most_resident = info->has_forward_progress && !would_spin ? task->tuned[RESIDENT] : 0,
                           .most_phases = smaller(task->tuned[PHASES], most_phases),
                           .has_last_block = info->has_forward_progress,
                           .loops = task->call->is_whole_graph && most_phases == FUSED_MOST_PHASES};
}

static phase_shape shape_of(const fusion *task, const phase *own, bool is_backwards)
{
    tile_shape tile = task->tile;
    tile.run = tile_fit(task->work, tile.threads, tile.vectors, phase_widest_element(own)).run;
    const size_t tiles = larger(1, divide_up(own->count, tile_elements(&tile)));
    const size_t wanted = task->tuned[BLOCKS] * task->work->info->compute_units;
    const size_t most_tiles = task->work->family == FERRY_FAMILY_CPU ? MOST_TILES_ON_CPU : MOST_TILES;
    const size_t span =
        phase_is_one_block(own, &task->plan.context) ? tiles : smaller(divide_up(tiles, wanted), most_tiles);
    return (phase_shape){tile.run, span, divide_up(tiles, span), is_backwards && span < tiles};
}

static bool make_plan(fusion *task)
{
    const fusion_limits limits = task->call->limits ? *task->call->limits : limits_of(task);
    fusion_plan *plan = &task->plan;
    if (fusion_plan_make(plan, task->call->statements, task->call->count, &limits)) {
        task->shapes = calloc(plan->phase_count, sizeof *task->shapes);
        task->kernels = calloc(plan->kernel_count, sizeof *task->kernels);
    }
    if (!task->shapes || !task->kernels)
        return job_refuse(task->work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    /* A kernel of the user's, before the statements, most likely went forwards. */
    bool is_backwards = task->tuned[BACKWARDS] && task->call->report;
    for (size_t i = 0; i < plan->phase_count; i++) {
        task->shapes[i] = shape_of(task, &plan->phases[i], is_backwards);
        is_backwards = task->tuned[BACKWARDS] && is_backwards != plan->phases[i].has_elements;
        task->most_blocks = larger(task->most_blocks, task->shapes[i].blocks);
    }
    return true;
}

static const phase_shape *shapes_of(const fusion *task, const fused_kernel *kernel)
{
    return &task->shapes[kernel->phases - task->plan.phases];
}

static void blame(const fusion *task)
{
    text quoted = {0};
    for (const statement *said = task->call->statements; said < task->call->statements + task->call->count; said++) {
        for (size_t k = 0; k < said->output_count; k++)
            expression_quote(&quoted, "expression", said->outputs[k].expression, said->inputs.parameters,
                             k + 1 < said->output_count ? 0 : said->inputs.count + 1);
    }
    expression_blame(task->work, &quoted);
}

/* For a plan of one statement: all that its text depends on, but for the parameters of its accesses. */
static void begin_key(codegen_key *key, const fusion *task, const fused_kernel *kernel)
{
    const phase *first = task->plan.phases;
    const statement *said = task->call->statements;
    const char shape[] = {(char)(kernel->phases - first), (char)kernel->count,
                          (char)first->has_elements,      (char)phase_overwrites_a_number(first),
                          (char)task->shapes->run,        (char)said->inputs.count,
                          (char)said->output_count,       (char)task->work->family};
    codegen_key_begin(key, CODEGEN_FUSED);
    codegen_key_add(key, shape, sizeof shape);
    codegen_key_add(key, first->steps->inputs, said->inputs.count * sizeof *first->steps->inputs);
    inputs_add_to_key(&said->inputs, key);
    for (const statement_output *output = said->outputs; output < said->outputs + said->output_count; output++) {
        codegen_key_add(key, (const char[]){(char)output->choice.type, (char)(output->reduces + output->choice.op)}, 2);
        codegen_key_add_text(key, output->expression);
    }
}

/* Returns the functions, and the macros follow them. A call that is not recorded is made again and again, so its text
 * is kept. NULL if the host is out of memory. */
static const char *write_source(const fusion *task, const fused_kernel *kernel, fused_source *source)
{
    const bool is_kept = !task->call->report && !task->call->limits;
    source->info = task->work->info;
    source->wants_shifts = task->work->family == FERRY_FAMILY_CPU;
    codegen_key key;
    if (is_kept) {
        begin_key(&key, task, kernel);
        source->key = &key;
        fused_source_write(source, kernel, shapes_of(task, kernel));
        source->key = NULL;
        const char *known = codegen_cache_find(task->work->library, &key);
        if (known)
            return known;
    }
    fused_source_write(source, kernel, shapes_of(task, kernel));
    text_add_bytes(&source->functions, "", 1);
    text_add(&source->functions, text_view(&source->macros));
    if (source->functions.failed || source->macros.failed)
        return NULL;
    if (is_kept)
        codegen_cache_add(task->work->library, &key, source->functions.characters, source->functions.length + 1);
    return source->functions.characters;
}

static uint32_t operators_of(const fused_kernel *kernel)
{
    uint32_t operators = 0;
    for (const phase *own = kernel->phases; own < kernel->phases + kernel->count; own++) {
        for (size_t i = 0; i < own->fold_count; i++)
            operators |= operator_bit(&own->folds[i].output->choice);
        for (size_t i = 0; i < own->total_count; i++)
            operators |= operator_bit(&own->totals[i].output->choice);
    }
    /* The self-test needs a reduction. With the most common one, it shares a verdict with other kernels. */
    return operators ? operators : operator_bit(&(operator_choice){.type = FERRY_F32, .op = FERRY_OP_SUM});
}

static void build(const fusion *task, const fused_kernel *kernel, built_kernel *built)
{
    job *work = task->work;
    const char *functions = write_source(task, kernel, &built->source);
    if (!functions) {
        job_refuse(work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return;
    }
    variant source = variant_of(work, "fused.cl");
    variant_define_number(&source, "THREADS", task->tile.threads);
    variant_define_number(&source, "VECTORS", task->tile.vectors);
    variant_define_number(&source, "SYNC", (size_t)kernel->sync);
    variant_define_number(&source, "LOOPS", kernel->loops);
    source.header = functions;
    source.macros = functions + strlen(functions) + 1;
    source.hints.span = tile_elements(&task->tile);
    source.hints.plan = kernel;
    source.hints.operators = operators_of(kernel);
    /* Each kernel is a program of its own, so each has its own self-test. */
    work->is_tested = work->under_test != NULL;
    if (!(built->program = variant_try_build(work, &source)))
        blame(task);
}

static size_t blocks_to_launch(const fusion *task, const fused_kernel *kernel)
{
    size_t blocks = 1;
    for (size_t i = 0; i < kernel->count; i++)
        blocks = larger(blocks, shapes_of(task, kernel)[i].blocks);
    /* More than can run at once would only keep the first waiting. */
    const size_t resident = task->tuned[BLOCKS] * task->work->info->compute_units;
    return kernel->sync == SYNC_IN_GRID ? smaller(blocks, resident) : blocks;
}

static void launch(const fusion *task, const fused_kernel *kernel, const built_kernel *built, const operand *scratch)
{
    job *work = task->work;
    const fused_source *source = &built->source;
    uint32_t *counters = kernel->sync >= SYNC_AT_END || kernel->loops ? job_zeros(work) : NULL;
    ferry_arg args[FERRY_MAX_ARGUMENTS];
    size_t count = 0;
    args[count++] = ferry_arg_unsigned(0);
    if (kernel->sync >= SYNC_AT_END)
        args[count++] = ferry_inout(counters, FUSED_COUNTER_WORDS);
    if (source->has_scratch) {
        args[count++] = operand_inout(scratch);
        args[count++] = ferry_arg_unsigned((uint64_t)task->plan.context.slot_count);
        args[count++] = ferry_arg_unsigned(task->most_blocks);
    }
    if (kernel->loops) {
        args[count++] = ferry_arg_unsigned(larger(1, task->call->passes));
        args[count++] = ferry_in(counters, 1); /* until ferry_replay_while puts its own there */
        args[count++] = ferry_arg_unsigned(0);
    }
    ferry_arg *own = args + count;
    for (size_t i = 0; i < source->argument_count; i++) {
        const bool is_empty = source->arguments[i].kind >= FERRY_ARG_IN && source->arguments[i].count == 0;
        own[i] = is_empty ? ferry_null() : source->arguments[i];
    }
    const ferry_site site = work->site;
    const char *name = work->name;
    const size_t kept = work->scratch_count;
    fault missed[COUNT_OF(source->watches)];
    for (size_t i = 0; i < source->watch_count; i++) {
        missed[i] = fault_watch(work);
        fault_add_arguments(&missed[i], own + source->watches[i].argument);
    }
    job_launch_args(work, built->program, FUSED_KERNEL,
                    ferry_blocks(blocks_to_launch(task, kernel), task->tile.threads), args,
                    count + source->argument_count);
    for (size_t i = 0; i < source->watch_count; i++) {
        const statement *said = source->watches[i].said;
        work->site = said->site;
        work->name = said->call;
        inputs_report_missed(work, &said->inputs, &missed[i]);
    }
    work->site = site;
    work->name = name;
    job_free_scratch(work, kept);
}

static void note_statement(text *notes, const char *before, const statement *said)
{
    text_format(notes, "%s%s", before, said->call);
    if (said->site.file)
        text_format(notes, " (%s:%d)", said->site.file, said->site.line);
}

static void note_kernel(text *notes, const fused_kernel *kernel)
{
    for (const phase *own = kernel->phases; own < kernel->phases + kernel->count; own++) {
        const char *between = own == kernel->phases ? "" : kernel->waits[own - kernel->phases] ? "; then " : "; ";
        text_add(notes, between);
        for (size_t i = 0; i < own->total_count; i++) {
            if (i == 0 || own->totals[i].said != own->totals[i - 1].said)
                note_statement(notes, i > 0 ? ", the end of " : "the end of ", own->totals[i].said);
        }
        for (size_t i = 0; i < own->step_count; i++)
            note_statement(notes, i > 0 || own->total_count > 0 ? ", " : "", own->steps[i].said);
    }
    text_add(notes, "\n");
}

static void report(const fusion *task, fused_report *told)
{
    size_t elements = 0;
    for (size_t i = 0; i < task->plan.phase_count; i++)
        elements += task->plan.phases[i].count;
    const size_t at_once = task->plan.kernels->sync == SYNC_IN_BLOCK ? ELEMENTS_AT_ONCE / 64 : ELEMENTS_AT_ONCE;
    told->passes_at_once =
        task->plan.kernels->loops ? larger(1, smaller(at_once / larger(1, elements), MOST_PASSES)) : 0;
    for (size_t i = 0; i < task->plan.kernel_count; i++)
        note_kernel(&told->notes, &task->plan.kernels[i]);
}

static void run(fusion *task)
{
    const fusion_plan *plan = &task->plan;
    for (size_t i = 0; i < plan->kernel_count && job_ok(task->work); i++)
        build(task, &plan->kernels[i], &task->kernels[i]);
    const size_t words = (size_t)plan->context.slot_count + (size_t)plan->context.fold_count * task->most_blocks;
    operand scratch = words > 0 ? operand_scratch(task->work, sizeof(uint64_t), words) : (operand){0};
    /* Check mode would take the first kernel for one that reads what nothing has written. */
    if (words > 0 && task->work->info->is_checked)
        job_zero(task->work, scratch.address, words * sizeof(uint64_t));
    for (size_t i = 0; i < plan->kernel_count && job_ok(task->work); i++)
        launch(task, &plan->kernels[i], &task->kernels[i], &scratch);
    if (job_ok(task->work) && task->call->report)
        report(task, task->call->report);
}

void fused_queue(job *work, const fused_call *call)
{
    fusion task = {.work = work, .call = call};
    tuning_read(work, tunables, TUNABLES, task.tuned);
    const size_t threads = work->info->kind == FERRY_CPU ? smaller(task.tuned[THREADS], 128) : task.tuned[THREADS];
    task.tile = tile_fit(work, threads, task.tuned[VECTORS], sizeof(uint32_t));
    if (job_ok(work) && make_plan(&task))
        run(&task);
    for (size_t i = 0; task.kernels && i < task.plan.kernel_count; i++)
        fused_source_free(&task.kernels[i].source);
    free(task.kernels);
    free(task.shapes);
    fusion_plan_free(&task.plan);
}

static void queue_fused(job *work, const void *call)
{
    fused_queue(work, call);
}

ferry_status fused_call_at(ferry_site site, ferry_stream *stream, const fused_call *call)
{
    return algorithm_call(&fused_algorithm, site, stream, "the graph", call);
}

const algorithm fused_algorithm = {.name = "fused", .queue = queue_fused, .self_test = self_test_of_fused};
