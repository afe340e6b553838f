/* The host side of the histogram. */
#include "algorithms/bins.h"
#include "algorithms/catalogue.h"
#include "algorithms/fault.h"
#include "algorithms/parts.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/tuning.h"
#include "algorithms/variant.h"
#include "base/numbers.h"

/* A block's own counters have 32 bits. */
#define MAX_BLOCK_SAMPLES ((size_t)1 << 31)

enum {
    MAX_COLUMNS = 32, /* the banks of local memory */
    WORKLOAD_BINS = 256
};

enum {
    THREADS,
    VECTORS,
    BLOCKS,
    RUN,
    WORDS,
    TUNABLE_COUNT
};

static const tunable tunables[TUNABLE_COUNT] = {
    [THREADS] = {"histogram.threads", .portable = 256, .fast = 512, .least = 1, .most = 1024},
    /* The loads that a thread has in flight. */
    [VECTORS] = {"histogram.vectors", .portable = 4, .fast = 4, .least = 1, .most = 16},
    /* For each compute unit. Twelve make whole waves, whether its registers hold three blocks at once or four. */
    [BLOCKS] = {"histogram.blocks", .cpu = 4, .portable = 6, .fast = 12, .least = 1, .most = 1024},
    /* The fewest samples that are worth a block. */
    [RUN] = {"histogram.run", .cpu = 65536, .portable = 8192, .fast = 8192, .least = 1, .most = MAX_BLOCK_SAMPLES},
    /* A block's counters in local memory; on a CPU, in the L1 cache. */
    [WORDS] = {"histogram.words", .cpu = 8192, .portable = 8192, .fast = 12000, .least = 256, .most = 16384},
};

typedef struct {
    job *work;
    size_t tuning[TUNABLE_COUNT];
    operand in, counts, edges;
    ferry_program *program;
    bin_layout layout;
    size_t slots; /* what a block counts: bins, or the values of a byte */
    size_t blocks;
    unsigned count_bits; /* see settle_bin in histogram_bins.h; 0 if the kernel adds to the counts */
    operand totals;
    fault unordered, wrapped;
} histogram_plan;

/* For HISTOGRAM_PARAMETERS. */
#define HISTOGRAM_ARGUMENTS(plan)                                                                             \
    operand_in(&(plan)->in), (plan)->in.count, operand_inout(&(plan)->counts),                                \
        (plan)->counts.element_bytes == sizeof(uint64_t), operand_inout(&(plan)->totals), (plan)->count_bits, \
        (plan)->counts.count, ferry_value((plan)->layout.range), operand_in(&(plan)->edges),                  \
        FAULT_ARGUMENTS(&(plan)->unordered), FAULT_ARGUMENTS(&(plan)->wrapped)

static bool check_call(histogram_plan *plan, const ferry_histogram_options *options)
{
    job *work = plan->work;
    const ferry_type count_type = options->count_type == FERRY_UNTYPED ? FERRY_U32 : options->count_type;
    if (!job_check_number_type(work, "the type", options->type) || !job_check_pointees(work, count_type) ||
        !bins_lay_out(work, options, &plan->layout))
        return false;
    if (count_type != FERRY_U32 && count_type != FERRY_U64)
        return job_refuse(work, FERRY_ERR_INVALID, "count_type is %s. Give FERRY_U32 or FERRY_U64.",
                          ferry_type_name(count_type));
    if (count_type == FERRY_U32 && options->count > UINT32_MAX)
        return job_refuse(work, FERRY_ERR_INVALID,
                          "%zu samples could overflow a count of 32 bits. Set count_type to FERRY_U64.",
                          options->count);
    plan->in = operand_check(work, "in", options->in, options->type, options->count, OPERAND_READ);
    plan->edges = operand_check(work, "edges", options->edges, options->type, options->edges ? options->bins + 1 : 0,
                                OPERAND_READ);
    plan->counts = operand_check(work, "counts", options->counts, count_type, options->bins,
                                 options->accumulate ? OPERAND_UPDATE : OPERAND_WRITE);
    return operand_check_apart(work, &plan->counts, &plan->in) &&
           operand_check_apart(work, &plan->counts, &plan->edges);
}

/* Each block clears and adds up `counter_count` counters, so it should have at least as many samples. */
static void share_out(histogram_plan *plan, size_t counter_count)
{
    const size_t useful = larger(1, plan->in.count / larger(plan->tuning[RUN], counter_count));
    const size_t wanted = smaller(useful, plan->tuning[BLOCKS] * plan->work->info->compute_units);
    plan->blocks = larger(wanted, divide_up(plan->in.count, MAX_BLOCK_SAMPLES));
}

static void zero_counts(histogram_plan *plan)
{
    const operand *counts = &plan->counts;
    job_zero(plan->work, counts->address, counts->count * counts->element_bytes);
}

/* Whether the launch can write the counts, and so needs no fill before it. `room` is for a block's counters. */
static bool can_settle(const histogram_plan *plan, size_t room)
{
    const size_t bins = plan->counts.count;
    const bool has_bytes = plan->in.element_bytes == 1;
    return plan->counts.use != OPERAND_UPDATE && plan->slots + (has_bytes ? bins : 0) <= room &&
           bins <= (has_bytes ? MOST_SETTLED_BYTE_BINS : STREAM_ZEROS_BYTES / sizeof(uint32_t)) &&
           log2_up(plan->in.count + 1) + log2_up(larger(plan->blocks, 2)) <= 32;
}

static void ship_and_clear(histogram_plan *plan, bool settles)
{
    operand_ship(plan->work, &plan->in);
    operand_ship(plan->work, &plan->edges);
    operand_ship(plan->work, &plan->counts);
    plan->count_bits = settles ? log2_up(plan->in.count + 1) : 0;
    if (settles && plan->blocks > 1)
        plan->totals =
            (operand){.address = job_zeros(plan->work), .element_bytes = sizeof(uint32_t), .count = plan->counts.count};
    if (!settles && plan->counts.use != OPERAND_UPDATE)
        zero_counts(plan);
}

static size_t tables_of_a_thread(const histogram_plan *plan)
{
    return 4 * plan->slots <= plan->tuning[WORDS] ? 4 : 1;
}

static size_t words_of_a_block(const histogram_plan *plan)
{
    return smaller(plan->tuning[WORDS], plan->work->info->local_memory_bytes / sizeof(uint32_t));
}

static ferry_program *build(const histogram_plan *plan, ferry_type type)
{
    job *work = plan->work;
    work->hints = (self_test_hints){.span = smaller(plan->tuning[RUN], 64 * KIB), .plan = &plan->layout};
    variant source = variant_of(work, work->family == FERRY_FAMILY_CPU ? "histogram_cpu.cl" : "histogram_gpu.cl");
    if (work->family == FERRY_FAMILY_CPU) {
        variant_define_number(&source, "TABLES", tables_of_a_thread(plan));
    } else {
        variant_define_number(&source, "THREADS", job_block_threads(work, plan->tuning[THREADS]));
        variant_define_number(&source, "VECTORS", plan->tuning[VECTORS]);
        variant_define_number(&source, "WORDS", words_of_a_block(plan));
        variant_define_number(&source, "CACHED", plan->slots > words_of_a_block(plan));
    }
    variant_define(&source, "T", ferry_type_name(type));
    variant_define_number(&source, "RULE", plan->layout.rule);
    return variant_build(work, &source);
}

static void count_on_cpu(histogram_plan *plan)
{
    job *work = plan->work;
    const size_t tables = tables_of_a_thread(plan);
    const size_t pitch = round_up(plan->slots + 1, 16);

    share_out(plan, 8 * plan->slots);
    void *all_tables = job_scratch(work, plan->blocks * tables * pitch * sizeof(uint32_t));
    ship_and_clear(plan, can_settle(plan, SIZE_MAX));
    job_launch(work, plan->program, "histogram", ferry_blocks(plan->blocks, 1), HISTOGRAM_ARGUMENTS(plan), all_tables,
               pitch, divide_up(plan->in.count, plan->blocks));
}

static void count_on_gpu(histogram_plan *plan)
{
    job *work = plan->work;
    const size_t threads = job_block_threads(work, plan->tuning[THREADS]);
    const size_t words = words_of_a_block(plan);

    share_out(plan, smaller(plan->slots, words));
    const bool settles = can_settle(plan, words);
    const size_t room = words - (settles && plan->in.element_bytes == 1 ? plan->counts.count : 0);
    /* More counters than a quarter of the block's samples would cost more than they save. */
    const size_t counters = smaller(room, plan->in.count / plan->blocks / 4);
    const size_t columns = power_of_two_down(larger(1, smaller(MAX_COLUMNS, counters / plan->slots)));
    ship_and_clear(plan, settles);
    job_launch(work, plan->program, "histogram", ferry_blocks(plan->blocks, threads), HISTOGRAM_ARGUMENTS(plan),
               columns);
}

static void count_part(void *context, size_t first, size_t count)
{
    (void)first;
    (void)count;
    histogram_plan *plan = context;
    if (plan->work->family == FERRY_FAMILY_CPU)
        count_on_cpu(plan);
    else
        count_on_gpu(plan);
}

/* The edges and counts stay on the device, and every part adds to them. */
static void count_in_parts(histogram_plan *plan, const part_plan *parts)
{
    operand_ship(plan->work, &plan->edges);
    operand_ship(plan->work, &plan->counts);
    if (plan->counts.use != OPERAND_UPDATE)
        zero_counts(plan);
    const operand counts = plan->counts;
    plan->edges.is_shipped = plan->counts.is_shipped = false;
    plan->counts.use = OPERAND_UPDATE;
    parts_queue(plan->work, parts);
    plan->counts = counts;
}

static void run_histogram(histogram_plan *plan, const ferry_histogram_options *options)
{
    job *work = plan->work;
    tuning_read(work, tunables, TUNABLE_COUNT, plan->tuning);
    if (!check_call(plan, options))
        return;
    if (options->count == 0) {
        if (!options->accumulate)
            job_zero(work, options->counts, options->bins * plan->counts.element_bytes);
        return;
    }
    plan->slots = plan->in.element_bytes == 1 ? 256 : options->bins;
    plan->program = build(plan, options->type);
    if (!job_ok(work))
        return;
    plan->unordered = options->edges ? fault_watch(work) : (fault){0};
    plan->wrapped =
        options->accumulate && plan->counts.element_bytes == sizeof(uint32_t) ? fault_watch(work) : (fault){0};
    const part_plan parts = {.arrays = {&plan->in},
                             .array_count = 1,
                             .count = options->count,
                             .multiple = 1,
                             .queue = count_part,
                             .context = plan};
    if (parts_are_needed(work, &parts))
        count_in_parts(plan, &parts);
    else
        count_part(plan, 0, options->count);
    fault_report(work, &plan->unordered, "edges", "and the next edge are not in ascending order.");
    fault_report(work, &plan->wrapped, "counts", "has passed 2^32 - 1. Set count_type to FERRY_U64.");
    operand_return(work, &plan->counts);
}

static void queue_histogram(job *work, const void *given)
{
    ferry_histogram_options options;
    if (job_read_options(work, &options, sizeof options, given))
        run_histogram(&(histogram_plan){.work = work}, &options);
}

ferry_status ferry_histogram_at(ferry_site site, ferry_stream *stream, const ferry_histogram_options *options)
{
    return algorithm_call(&histogram_algorithm, site, stream, "ferry_histogram", options);
}

static ferry_status queue_workload(const workload_call *call)
{
    return ferry_histogram_at(call->site, call->stream,
                              FERRY_OPTIONS(ferry_histogram_options, .type = FERRY_U8, .in = call->in,
                                            .count = call->count * sizeof(uint32_t), .counts = call->out,
                                            .bins = WORKLOAD_BINS));
}

const algorithm histogram_algorithm = {
    .name = "histogram",
    .queue = queue_histogram,
    .self_test = self_test_of_histogram,
    .tuning = {queue_workload, .results = WORKLOAD_BINS, .on_cpu = {"histogram.blocks=1,2,8"},
               .on_gpu = {"histogram.threads=128,256,512,1024", "histogram.vectors=1,2,4,8",
                          "histogram.blocks=2,4,8,16"}},
};
