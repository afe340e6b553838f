/* The host side of the radix sort. cl/kernels/sort_keys.h says what the kernels share. */
#include "../../cl/kernels/sort_layout.h"
#include "algorithms/catalogue.h"
#include "algorithms/key_order.h"
#include "algorithms/operand.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/sort_runs.h"
#include "algorithms/tested_program.h"
#include "algorithms/tile.h"
#include "algorithms/tuning.h"
#include "algorithms/types.h"
#include "algorithms/variant.h"
#include "base/numbers.h"

enum {
    TILE_THREADS = DIGITS,
    PATH_EXTENDED = 2 /* of the self_test */
};

/* Positions have 32 bits below this, with room for a step past the end. One block never counts more keys. */
#define NARROW_LIMIT ((size_t)1 << 31)

enum {
    ITEMS,
    BLOCKS,
    MERGE,
    RUN,
    WINDOW,
    PATIENCE,
    GUESS,
    SECTOR,
    PORTION,
    WIDE,
    EXTENDED_FROM,
    EXTENDED_ITEMS,
    TUNABLE_COUNT
};

static const tunable tunables[TUNABLE_COUNT] = {
    /* The most keys for each thread of a tile. With an odd number, evenly spread digits start in different banks. */
    [ITEMS] = {"sort.items", .portable = 35, .fast = 35, .least = 1, .most = 64},
    /* For each compute unit. */
    [BLOCKS] = {"sort.blocks", .cpu = 4, .portable = 6, .fast = 6, .least = 1, .most = 1024},
    /* The most keys that a GPU sorts by merging runs, and the most that one block sorts alone. */
    [MERGE] = {"sort.merge", .portable = 1 << 17, .fast = 1 << 17, .least = 0, .most = NARROW_LIMIT},
    [RUN] = {"sort.run", .cpu = 65535, .portable = 4096, .fast = 4096, .least = 1, .most = NARROW_LIMIT},
    /* The status words that a thread reads at once, and its polls before it counts a stalled tile itself. */
    [WINDOW] = {"sort.window", .portable = 2, .fast = 4, .least = 1, .most = 16},
    [PATIENCE] = {"sort.patience", .portable = 4096, .fast = 4096, .least = 0, .most = UINT32_MAX},
    /* Whether to try placing keys by atomic increments. */
    [GUESS] = {"sort.guess", .fast = 1, .least = 0, .most = 1},
    /* The bytes of memory that are best written in one store. */
    [SECTOR] = {"sort.sector", .portable = 32, .fast = 32, .least = 1, .most = 64},
    /* The fewest pairs of 32-bit numbers that take a tile in extended local memory, and its keys for each thread. */
    [EXTENDED_FROM] = {"sort.extended_from", .fast = 1 << 22, .least = 0, .most = SIZE_MAX},
    [EXTENDED_ITEMS] = {"sort.extended_items", .fast = 63, .least = 1, .most = 105},
    /* With these two, a short array takes the paths of one past 2^32. */
    [PORTION] = {"sort.portion", .portable = 1 << 29, .fast = 1 << 29, .least = 1, .most = 1 << 29},
    [WIDE] = {"sort.wide", .least = 0, .most = 1},
};

typedef struct {
    job work;
    size_t tuning[TUNABLE_COUNT];
    operand keys, values; /* without values, `values` is all zeros */
    operand spare_keys, spare_values;
    ferry_type type;
    size_t n;
    size_t planned_n; /* which chooses the program */
    uint64_t flip;
    bool is_wide;
    bool is_extended;
    size_t tile; /* the keys that one block of a GPU holds */
    ferry_program *program;
} sorter;

/* For SORT_PARAMETERS. */
#define SORT_ARGUMENTS(sort)                                                                          \
    operand_inout(&(sort)->keys), operand_inout(&(sort)->values), operand_inout(&(sort)->spare_keys), \
        operand_inout(&(sort)->spare_values), (sort)->n, (sort)->flip

static size_t pair_bytes(const sorter *sort)
{
    return sort->keys.element_bytes + sort->values.element_bytes;
}

static size_t pass_count(const sorter *sort)
{
    return larger(2, sort->keys.element_bytes);
}

/* The rows of 256 counters that keep the sort's counters well within a tenth of the data. */
static size_t affordable_rows(const sorter *sort)
{
    return larger(16, sort->n * pair_bytes(sort) / (DIGITS * sizeof(uint32_t)) / 16);
}

static size_t block_count(const sorter *sort, size_t useful)
{
    const size_t wanted = smaller(useful, sort->tuning[BLOCKS] * sort->work.info->compute_units);
    return larger(wanted, divide_up(sort->n, NARROW_LIMIT));
}

static bool check_arrays(sorter *sort, const ferry_sort_options *options)
{
    job *work = &sort->work;
    if (!key_order_check(work, "the type", options->type))
        return false;
    sort->keys = operand_check(work, "keys", options->keys, options->type, options->count, OPERAND_UPDATE);
    if (!options->values && options->value_type == FERRY_UNTYPED)
        return job_ok(work);
    if (!job_check_any_type(work, "value_type", options->value_type))
        return false;
    if (ferry_type_size(options->value_type) > sizeof(uint64_t))
        return job_refuse(work, FERRY_ERR_INVALID,
                          "value_type is %s, but a value has at most 8 bytes. Sort indices, and gather by them.",
                          type_constant(options->value_type));
    sort->values = operand_check(work, "values", options->values, options->value_type, options->count, OPERAND_UPDATE);
    return operand_check_apart(work, &sort->keys, &sort->values);
}

/* The most keys for each thread with which `tile` of sort_tile.h, and the words beside it, fit in local memory. */
static size_t fit_items(sorter *sort)
{
    job *work = &sort->work;
    const bool is_fast = work->family == FERRY_FAMILY_FAST;
    const bool has_warps = is_fast && work->library->has_native_warps;
    const size_t rows = TILE_THREADS / (is_fast ? work->library->warp_size : PORTABLE_ROW_THREADS);
    /* A block's scan takes two slots of 16 bytes for each native warp. Emulated warps take a word for each thread. */
    const size_t emulation = is_fast ? TILE_THREADS * sizeof(uint32_t) : 0;
    const size_t operations = has_warps ? 16 * (2 * rows + 1) : TILE_BLOCK_OPERATIONS_BYTES + emulation;
    const size_t fixed = TILE_FIXED_BYTES(rows, sort->is_wide ? sizeof(uint64_t) : sizeof(uint32_t)) + operations;
    const size_t room = smaller(work->info->local_memory_bytes, 48 * KIB);
    if (room < 32 * KIB || job_block_threads(work, TILE_THREADS) < TILE_THREADS) {
        job_refuse(work, FERRY_ERR_UNSUPPORTED,
                   "it needs blocks of %d threads with 32 KiB of local memory, which %s does not offer.", TILE_THREADS,
                   work->info->name);
        return 1;
    }
    size_t fitting = (room - fixed) / (TILE_THREADS * pair_bytes(sort));
    /* Each key and each value takes a register or two, and the rest of the kernel four times as many. */
    const size_t words = divide_up(sort->keys.element_bytes, 4) + divide_up(sort->values.element_bytes, 4);
    if (work->info->thread_registers > 0)
        fitting = smaller(fitting, larger(1, work->info->thread_registers / 5 / words));
    return smaller(sort->tuning[ITEMS], fitting < 8 ? fitting : (fitting - 1) | 1);
}

/* Narrower elements would leave too few of a store's 32 threads with work, so they go without. */
static size_t sector_keys(const sorter *sort)
{
    const size_t value_bytes = sort->values.element_bytes;
    const size_t bytes = value_bytes >= 4 ? smaller(value_bytes, sort->keys.element_bytes) : sort->keys.element_bytes;
    return bytes < 4 ? 1 : power_of_two_down(larger(1, sort->tuning[SECTOR] / bytes));
}

/* NVIDIA's compiler would spend so many registers on a tile that two blocks fit a compute unit, not three. It ignores a
 * limit for a kernel that states its block. Pairs and doubles are no faster for a third block. */
static void limit_registers(const sorter *sort, variant *source)
{
    const bool gains = sort->values.count == 0 && pair_bytes(sort) >= 4 && sort->type != FERRY_F64 && !sort->is_wide;
    if (!*sort->work.info->register_limit_option || sort->work.family != FERRY_FAMILY_FAST || !gains)
        return;
    variant_add_option(source, "-DLIMITS_REGISTERS");
    variant_add_numbered_option(source, sort->work.info->register_limit_option, 80);
}

static void build(sorter *sort, const char *file, bool sweeps)
{
    job *work = &sort->work;
    variant source = variant_of(work, file);
    key_order_define(&source, sort->type);
    if (sort->values.count > 0)
        variant_define(&source, "VALUE", ferry_type_name(type_of_bits(sort->values.element_bytes)));
    variant_define(&source, "POSITION", sort->is_wide ? "ulong" : "uint");
    if (work->family != FERRY_FAMILY_CPU) {
        variant_define_number(&source, "ITEMS", sort->tile / TILE_THREADS);
        variant_define_number(&source, "UNROLLED", work->info->kind < FERRY_CPU);
        variant_define_number(&source, "FEW_REGISTERS", tile_has_few_registers(work));
        variant_define_number(&source, "SECTOR_KEYS", sector_keys(sort));
    }
    if (sweeps) {
        limit_registers(sort, &source);
        variant_define_number(&source, "WINDOW", sort->tuning[WINDOW]);
        variant_define_number(&source, "GUESSES", sort->tuning[GUESS]);
    }
    if (sort->is_extended)
        variant_add_option(&source, "-DFERRY_SM_90A_");
    sort->program = variant_build(work, &source);
}

static void take_spares(sorter *sort)
{
    sort->spare_keys = operand_scratch(&sort->work, sort->keys.element_bytes, sort->n);
    if (sort->values.count > 0)
        sort->spare_values = operand_scratch(&sort->work, sort->values.element_bytes, sort->n);
}

static void *take_counters(sorter *sort, size_t zeroed_bytes, size_t other_bytes)
{
    void *counters = job_scratch(&sort->work, zeroed_bytes + other_bytes);
    job_zero(&sort->work, counters, zeroed_bytes);
    return counters;
}

static void sort_on_one_thread(sorter *sort)
{
    take_spares(sort);
    job_launch(&sort->work, sort->program, "sort_small", ferry_blocks(1, 1), SORT_ARGUMENTS(sort));
}

static void sort_by_merging(sorter *sort)
{
    const bool is_one_run = sort->n <= smaller(sort->tuning[RUN], sort->tile);
    const size_t run = round_up(is_one_run ? sort->n : divide_up(sort->n, MAX_RUNS), TILE_THREADS);
    if (run < sort->n)
        take_spares(sort);
    job_launch(&sort->work, sort->program, "sort_runs", ferry_blocks(divide_up(sort->n, run), TILE_THREADS),
               SORT_ARGUMENTS(sort), run);
    if (run < sort->n)
        job_launch(&sort->work, sort->program, "sort_merge", ferry_at_least(sort->n), SORT_ARGUMENTS(sort), run);
}

/* The CPU family: each thread owns one run of the array, and a pass counts before it moves. */
static void sort_in_runs(sorter *sort)
{
    job *work = &sort->work;
    const size_t useful = divide_up(sort->n, sort->tuning[RUN]);
    const size_t run = round_up(divide_up(sort->n, block_count(sort, smaller(useful, affordable_rows(sort)))), 64);
    const size_t blocks = divide_up(sort->n, run);

    take_spares(sort);
    void *counters = take_counters(sort, sizeof(uint64_t), blocks * DIGITS * sizeof(uint32_t));
    const ferry_grid grid = ferry_blocks(blocks, 1);
    for (size_t pass = 0; pass < pass_count(sort); pass++) {
        if (pass < sort->keys.element_bytes)
            job_launch(work, sort->program, "sort_count", grid, SORT_ARGUMENTS(sort), counters, pass, run);
        job_launch(work, sort->program, "sort_pass", grid, SORT_ARGUMENTS(sort), counters, pass, run);
    }
}

/* The GPU families: one count for all passes, each of which is one launch for each portion of the array. */
static void sort_in_sweeps(sorter *sort)
{
    job *work = &sort->work;
    const size_t tiles = divide_up(sort->n, sort->tile);
    /* On an emulated GPU, blocks would keep counting for each other, in loops that Mesa 22 cuts short. So one block
     * sorts, a few tiles at a time. */
    const bool goes_singly = work->info->emulates_gpu;
    const size_t most_tiles =
        smaller(divide_up(sort->tuning[PORTION], sort->tile), goes_singly ? 16 : affordable_rows(sort));
    const size_t portions = divide_up(tiles, most_tiles);
    const size_t portion_tiles = divide_up(tiles, portions);

    take_spares(sort);
    void *counters = take_counters(sort, LEDGER_BYTES + portion_tiles * DIGITS * sizeof(uint32_t), 0);
    job_launch(work, sort->program, "sort_count", ferry_blocks(block_count(sort, tiles), TILE_THREADS),
               SORT_ARGUMENTS(sort), counters);
    const ferry_grid grid = ferry_blocks(goes_singly ? 1 : block_count(sort, portion_tiles), TILE_THREADS);
    for (size_t pass = 0; pass < pass_count(sort); pass++) {
        for (size_t portion = 0; portion < portions; portion++)
            job_launch(work, sort->program, "sort_pass", grid, SORT_ARGUMENTS(sort), counters, pass, portion, portions,
                       portion_tiles, sort->tuning[PATIENCE]);
    }
}

typedef struct {
    const char *file;
    void (*queue)(sorter *sort);
} method;

static method choose_method(const sorter *sort)
{
    if (sort->work.family == FERRY_FAMILY_CPU)
        return (method){"sort_cpu.cl", sort->planned_n <= sort->tuning[RUN] ? sort_on_one_thread : sort_in_runs};
    if (sort->planned_n <= smaller(sort->tuning[MERGE], MAX_RUNS * sort->tile))
        return (method){"sort_small.cl", sort_by_merging};
    return (method){"sort_gpu.cl", sort_in_sweeps};
}

/* Enough keys for every kernel of the method, and for several blocks where it has those. */
static void set_self_test_hints(sorter *sort, method chosen)
{
    self_test_hints *hints = &sort->work.hints;
    hints->path = sort->is_extended ? PATH_EXTENDED : chosen.queue == sort_on_one_thread;
    if (sort->work.family == FERRY_FAMILY_CPU)
        hints->span = chosen.queue == sort_on_one_thread ? 4 * KIB : smaller(sort->tuning[RUN], 64 * KIB) + KIB;
    else
        hints->span = 3 * sort->tile;
}

/* A longer tile writes longer runs of each digit, but a short array would have too few of them to fill the device. */
static bool wants_extended_tile(const sorter *sort)
{
    const job *work = &sort->work;
    if (work->under_test)
        return work->under_test->path == PATH_EXTENDED;
    return work->family == FERRY_FAMILY_FAST && work->info->extended_local_bytes > 0 && sort->keys.element_bytes == 4 &&
           sort->values.element_bytes == 4 && sort->n >= sort->tuning[EXTENDED_FROM] && sort->n > sort->tuning[MERGE] &&
           !sort->is_wide;
}

static method choose_and_build(sorter *sort)
{
    const size_t items = sort->work.family == FERRY_FAMILY_CPU ? 0
                         : sort->is_extended                   ? sort->tuning[EXTENDED_ITEMS]
                                                               : fit_items(sort);
    sort->tile = items * TILE_THREADS;
    const method chosen = choose_method(sort);
    set_self_test_hints(sort, chosen);
    build(sort, chosen.file, chosen.queue == sort_in_sweeps);
    return chosen;
}

static void run_sort(sorter *sort, const ferry_sort_options *options)
{
    job *work = &sort->work;
    tuning_read(work, tunables, TUNABLE_COUNT, sort->tuning);
    if (!check_arrays(sort, options) || options->count < 2)
        return;
    if (sort_needs_runs(work, &sort->keys, &sort->values)) {
        sort_by_runs(work, options, &sort->keys, &sort->values);
        return;
    }
    sort->type = options->type;
    sort->n = options->count;
    sort->planned_n = job_planned_count(work, sort->n);
    sort->flip = key_order_flip(options->type, options->descending);
    sort->is_wide = sort->planned_n >= NARROW_LIMIT || sort->tuning[WIDE];
    sort->is_extended = wants_extended_tile(sort);
    method chosen = choose_and_build(sort);
    if (work->status == JOB_REJECTED && sort->is_extended) {
        program_entry *unbuilt = tested_program_fall_back(work);
        sort->is_extended = false;
        chosen = choose_and_build(sort);
        tested_program_end_fallback(work, unbuilt);
    }
    if (!job_ok(work))
        return;

    operand_ship(work, &sort->keys);
    operand_ship(work, &sort->values);
    chosen.queue(sort);
    operand_return(work, &sort->keys);
    operand_return(work, &sort->values);
}

static void queue_sort(job *work, const void *given)
{
    ferry_sort_options options;
    if (!job_read_options(work, &options, sizeof options, given))
        return;
    sorter sort = {.work = *work};
    run_sort(&sort, &options);
    *work = sort.work;
}

ferry_status ferry_sort_with_at(ferry_site site, ferry_stream *stream, const ferry_sort_options *options)
{
    return algorithm_call(&sort_algorithm, site, stream, "ferry_sort_with", options);
}

ferry_status ferry_sort_at(ferry_site site, ferry_stream *stream, ferry_type type, void *keys, size_t n)
{
    return algorithm_call(&sort_algorithm, site, stream, "ferry_sort",
                          FERRY_OPTIONS(ferry_sort_options, .type = type, .keys = keys, .count = n));
}

ferry_status(ferry_sort)(ferry_stream *stream, ferry_type type, void *keys, size_t n)
{
    return ferry_sort_at(FERRY_NOWHERE, stream, type, keys, n);
}

static ferry_status queue_workload(const workload_call *call)
{
    ferry_copy_at(call->site, call->stream, call->out, call->in, call->count * sizeof(uint32_t));
    return ferry_sort_at(call->site, call->stream, FERRY_U32, call->out, call->count);
}

const algorithm sort_algorithm = {
    .name = "sort",
    .queue = queue_sort,
    .self_test = self_test_of_sort,
    .tuning = {queue_workload, .on_cpu = {"sort.blocks=1,2,8,16"},
               .on_gpu = {"sort.items=7,11,15,19,23,27,31,35", "sort.blocks=2,4,8,16", "sort.sector=64"}},
};
