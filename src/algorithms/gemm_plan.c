/* Chooses how a product runs. On a GPU it estimates the time of each tile size in a table, with and without splitting
 * k, and takes the least. On a CPU it sizes the tiles for the vector registers and shares them among the cores. */
#include "algorithms/gemm_plan.h"

#include "algorithms/gemm_units.h"
#include "algorithms/tile.h"
#include "algorithms/tuning.h"
#include "base/numbers.h"

enum {
    CHOICE,
    TILE_M,
    TILE_N,
    TILE_K,
    THREAD_M,
    THREAD_N,
    STAGES,
    SPLITS,
    FAVOURITE,
    UNITS,
    TEAM,
    VECTOR_ROWS,
    VECTOR_LOADS,
    TUNABLES
};

/* The values of gemm.units. */
enum {
    UNITS_NONE = 1,
    UNITS_WARPS,
    UNITS_HOPPER
};

/* Zero leaves the choice to the plan. */
static const tunable tunables[TUNABLES] = {
    {"gemm.choice", .most = 64},          {"gemm.tile_m", .most = 4096}, {"gemm.tile_n", .most = 4096},
    {"gemm.tile_k", .most = 1024},        {"gemm.thread_m", .most = 16}, {"gemm.thread_n", .most = 16},
    {"gemm.stages", .most = 8},           {"gemm.splits", .most = 4096}, {"gemm.favourite", .most = 64},
    {"gemm.units", .most = UNITS_HOPPER}, {"gemm.team", .most = 256},    {"gemm.vector_rows", .most = 8},
    {"gemm.vector_loads", .most = 16},
};

typedef struct {
    gemm_tile tile;
    double speed; /* on a full device, as a share of 128 multiply-adds a clock for each compute unit */
} candidate;

static const candidate portable_f32[] = {
    {{128, 128, 8, 8, 8, 2, false}, 0.72}, {{128, 64, 8, 8, 8, 2, false}, 0.69},  {{64, 64, 16, 8, 4, 2, false}, 0.60},
    {{32, 32, 16, 4, 4, 2, false}, 0.42},  {{128, 16, 16, 4, 4, 2, false}, 0.35}, {{16, 128, 16, 4, 4, 2, false}, 0.38},
};

/* Loading one number at a time costs the largest tile the most, and is faster through registers than around them. */
static const candidate ragged_f32[] = {
    {{128, 128, 8, 8, 8, 2, false}, 0.61}, {{128, 64, 8, 8, 8, 2, false}, 0.65},  {{64, 64, 16, 8, 4, 2, false}, 0.61},
    {{32, 32, 16, 4, 4, 2, false}, 0.42},  {{128, 16, 16, 4, 4, 2, false}, 0.35}, {{16, 128, 16, 4, 4, 2, false}, 0.38},
};

static const candidate portable_f64[] = {
    {{64, 64, 8, 8, 4, 2, false}, 0.34},
    {{32, 32, 8, 4, 4, 2, false}, 0.26},
    {{64, 16, 8, 4, 2, 2, false}, 0.18},
    {{16, 64, 8, 2, 4, 2, false}, 0.18},
};

static const candidate async_f32[] = {
    {{128, 128, 8, 16, 8, 3, true}, 0.78}, {{128, 64, 16, 8, 8, 3, true}, 0.72},  {{64, 64, 16, 8, 4, 3, false}, 0.63},
    {{32, 32, 16, 4, 4, 4, false}, 0.45},  {{128, 16, 16, 4, 4, 3, false}, 0.33}, {{16, 128, 16, 4, 4, 3, false}, 0.45},
};

static const candidate matrix_units_f64[] = {
    {{64, 128, 8, 8, 8, 3, false}, 0.82}, {{64, 64, 8, 4, 8, 4, false}, 0.72},  {{32, 32, 16, 2, 4, 3, false}, 0.35},
    {{64, 16, 16, 2, 4, 3, false}, 0.28}, {{16, 64, 16, 2, 4, 3, false}, 0.28},
};

static size_t threads_of(gemm_tile tile)
{
    return tile.m / tile.thread_m * (tile.n / tile.thread_n);
}

static bool fits_device(const job *work, gemm_tile tile, size_t element_bytes)
{
    return threads_of(tile) <= job_block_threads(work, 256) &&
           tile.stages * tile.k * (tile.m + tile.n + 8) * element_bytes <= work->info->local_memory_bytes;
}

size_t gemm_count_tiles(gemm_size size, size_t tile_m, size_t tile_n)
{
    return divide_up(size.m, tile_m) * divide_up(size.n, tile_n) * size.batches;
}

static void split_depth(gemm_plan *plan, size_t k, size_t splits, size_t granule)
{
    /* A kernel counts its panels in an int. */
    plan->split_depth = smaller(round_up(divide_up(larger(k, 1), larger(splits, 1)), granule), GIB);
    plan->splits = larger(1, divide_up(k, plan->split_depth));
}

/* In 128ths of a clock. The constants were fitted on an H200. */
static double estimate(const job *work, gemm_size size, const candidate *choice, size_t splits)
{
    const gemm_tile tile = choice->tile;
    const size_t units = work->info->compute_units;
    const double blocks_each = (double)divide_up(gemm_count_tiles(size, tile.m, tile.n) * splits, units);
    const double steps = (double)round_up(divide_up(size.k, splits), tile.k) + 32;
    /* Too few threads leave lanes of the compute unit idle. */
    const double work_each = blocks_each * (double)(tile.m * tile.n);
    const double least = 128.0 * (double)(tile.thread_m * tile.thread_n);
    const double product = ((work_each > least ? work_each : least) / choice->speed + 1200) * steps;
    const double parts = (double)(size.m * size.n * size.batches) * (double)splits / (double)units;
    return product + (splits > 1 ? 1.5e6 + 30 * parts : 0);
}

/* `favourite` is the row, from 1, that was measured to be this device's fastest for large products of floats. It is
 * rated above the rest, and other shapes still get their own tiles. */
static candidate rate(const candidate *table, const candidate *choice, size_t favourite)
{
    return (candidate){choice->tile, (size_t)(choice - table) + 1 == favourite ? 1.1 * table->speed : choice->speed};
}

static bool is_large_and_ragged(gemm_size size)
{
    return size.is_ragged && size.element_bytes == sizeof(float) && smaller(size.m, size.n) >= 256;
}

/* A table's largest tiles come first, and this counts those that would spill. The factors, the panel on its way and the
 * addresses take as many registers as the sums. */
static size_t count_too_large(const job *work, const candidate *table, size_t count, size_t element_bytes)
{
    const size_t most_sums = divide_up(work->info->thread_registers, 2) * sizeof(uint32_t) / element_bytes;
    size_t row = 0;
    while (most_sums > 0 && row + 1 < count && table[row].tile.thread_m * table[row].tile.thread_n > most_sums)
        row++;
    return row;
}

bool gemm_check_choice(job *work, size_t choice, size_t rows)
{
    return choice <= rows || job_refuse(work, FERRY_ERR_INVALID,
                                        "the tuning sets gemm.choice to %zu, but there are %zu tiles.", choice, rows);
}

/* `only` is a row of the table, from 1, or 0 for the best. */
static void choose_tile(job *work, gemm_size size, size_t only, size_t favourite, gemm_plan *plan)
{
    const bool single = size.element_bytes == sizeof(float);
    const candidate *table = single ? portable_f32 : portable_f64;
    size_t count = single ? COUNT_OF(portable_f32) : COUNT_OF(portable_f64);
    if (plan->matrix_units || (single && plan->async_copy)) {
        table = single ? async_f32 : matrix_units_f64;
        count = single ? COUNT_OF(async_f32) : COUNT_OF(matrix_units_f64);
    } else if (is_large_and_ragged(size)) {
        table = ragged_f32;
        count = COUNT_OF(ragged_f32);
        favourite = 0;
    }
    const size_t too_large = count_too_large(work, table, count, size.element_bytes);
    table += too_large;
    count -= too_large;
    if (gemm_check_choice(work, only, count) && only > 0) {
        table += only - 1;
        count = 1;
    }
    const size_t units = work->info->compute_units;
    double least = 0;
    for (const candidate *choice = table; choice < table + count; choice++) {
        if (!fits_device(work, choice->tile, size.element_bytes))
            continue;
        const candidate rated = rate(table, choice, favourite);
        /* The splits worth trying are none, and those that just fill each compute unit with so many blocks. */
        const size_t tiles = gemm_count_tiles(size, choice->tile.m, choice->tile.n);
        for (size_t blocks_each = 0; blocks_each <= 8; blocks_each++) {
            const size_t splits = larger(1, smaller(blocks_each * units / tiles, size.k / 32));
            const double time = blocks_each == 0 || splits > 1 ? estimate(work, size, &rated, splits) : least;
            if (plan->method == GEMM_TILED && time >= least)
                continue;
            least = time;
            plan->method = GEMM_TILED;
            plan->tile = choice->tile;
            plan->splits = splits;
        }
    }
}

static bool is_power_of_two(size_t value)
{
    return (value & (value - 1)) == 0;
}

static void check_tuned_tile(job *work, const gemm_plan *plan, size_t element_bytes)
{
    const gemm_tile tile = plan->tile;
    const size_t wide = 16 / element_bytes;
    const size_t least_m = plan->matrix_units ? 8 : 2;
    const size_t least_n = plan->matrix_units ? 4 : 1;
    const bool well_formed = is_power_of_two(tile.m) && is_power_of_two(tile.n) && is_power_of_two(tile.k) &&
                             is_power_of_two(tile.thread_m) && is_power_of_two(tile.thread_n) && tile.k >= 8 &&
                             tile.thread_m >= wide && tile.thread_n >= larger(wide, least_n) &&
                             tile.m >= least_m * tile.thread_m && tile.n >= least_n * tile.thread_n && tile.stages >= 2;
    if (!well_formed || !fits_device(work, tile, element_bytes))
        job_refuse(
            work, FERRY_ERR_INVALID,
            "the tuning asks for tiles of %zu x %zu x %zu, %zu x %zu for each thread, in %zu stages. Give powers "
            "of two that fit a block's threads and local memory.",
            tile.m, tile.n, tile.k, tile.thread_m, tile.thread_n, tile.stages);
}

static size_t tuned_or(size_t tuned, size_t planned)
{
    return tuned ? tuned : planned;
}

size_t gemm_direct_threads(const job *work)
{
    return job_block_threads(work, 256);
}

/* A team along k waits for its whole block, so that is small. Teams across it need neighbours to read with. */
size_t gemm_weights_threads(const job *work, bool a_along_depth)
{
    return a_along_depth ? job_block_threads(work, 128) : gemm_direct_threads(work);
}

/* The threads that keep a GPU's memory busy. */
static size_t threads_to_fill(const job *work)
{
    return (size_t)work->info->compute_units * 2048;
}

unsigned gemm_team_bits(const job *work, size_t sums, size_t n, size_t depth, bool along_depth)
{
    /* Neighbours should read neighbours: within a team if the terms are adjacent, and otherwise across teams. */
    const size_t threads = gemm_direct_threads(work);
    const size_t least = along_depth && (n == 1 || depth >= 64) ? smaller(32, depth / 4) : 1;
    const size_t most = along_depth ? threads : threads / larger(1, smaller(smaller(32, threads), sums));
    const size_t wanted = smaller(threads_to_fill(work) / larger(1, sums), depth / 8);
    return log2_down(larger(1, smaller(larger(least, wanted), most)));
}

static size_t direct_splits(const job *work, gemm_size size)
{
    const size_t sums = size.m * size.n * size.batches;
    const size_t team = (size_t)1 << gemm_team_bits(work, sums, size.n, size.k, size.a_along_depth);
    const size_t terms_each = size.k / team;
    return terms_each <= 64 ? 1 : smaller(threads_to_fill(work) / larger(1, sums * team), terms_each / 16);
}

static gemm_plan plan_for_weights(const job *work, gemm_size size, const size_t *tuned)
{
    const size_t threads = gemm_weights_threads(work, size.a_along_depth);
    const bool is_spacious = !tile_has_few_registers(work);
    /* A run of bytes takes as many registers, once it is widened, as two of halves. */
    const bool has_bytes = size.run == 16;
    const size_t rows = size.a_along_depth ? tuned_or(tuned[VECTOR_ROWS], has_bytes ? 1 : 2) : size.run;
    const size_t loads = tuned_or(tuned[VECTOR_LOADS], is_spacious && !size.a_along_depth ? 8 : 2);
    const size_t tasks = gemm_count_tiles(size, rows, 1);
    const size_t runs = size.a_along_depth ? size.k / size.run : size.k;
    /* Neighbours should read neighbours: within a team along k, and otherwise across teams. */
    const size_t least = size.a_along_depth ? smaller(32, runs) : 1;
    const size_t most = size.a_along_depth ? threads : threads / smaller(smaller(threads, 64 / size.run), tasks);
    /* Each thread keeps many loads in flight, and a longer run repays its start. */
    const size_t fill = threads_to_fill(work) / (size.run > 1 ? 4 : 1);
    const size_t wanted = (size.a_along_depth && !has_bytes ? threads_to_fill(work) : fill) / tasks;
    const size_t team = tuned_or(tuned[TEAM], smaller(larger(least, smaller(wanted, runs / loads)), most));
    gemm_plan plan = {.method = GEMM_WEIGHTS,
                      .tile = {.m = rows, .n = 1, .k = size.run, .stages = loads},
                      .team_bits = log2_down(larger(1, smaller(team, threads)))};
    const size_t splits = smaller(fill / (tasks << plan.team_bits), (runs >> plan.team_bits) / (2 * loads));
    split_depth(&plan, size.k, tuned_or(tuned[SPLITS], splits), 32);
    return plan;
}

/* GEMM_TILED for none. A copy with aligned rows pays only if each of its elements is used many times. */
static gemm_method choose_units(job *work, gemm_size size, size_t tuned, bool has_tuned_tile)
{
    if (tuned > UNITS_NONE) {
        const gemm_method method = tuned == UNITS_HOPPER ? GEMM_HOPPER : GEMM_WARPS;
        if (gemm_units_exist(work, size, method))
            return method;
        job_refuse(work, FERRY_ERR_UNSUPPORTED,
                   "the tuning sets gemm.units to %zu, which the %s family lacks for this type on %s.", tuned,
                   ferry_family_name(work->family), work->info->name);
    }
    const size_t least_side = size.is_narrow ? (size.needs_packing ? 64 : 2) : (size.needs_packing ? 1024 : 256);
    if (tuned || has_tuned_tile || smaller(size.m, size.n) < least_side || size.m * size.n <= 64)
        return GEMM_TILED;
    if (!size.avoids_hopper && gemm_units_exist(work, size, GEMM_HOPPER))
        return GEMM_HOPPER;
    return gemm_units_exist(work, size, GEMM_WARPS) ? GEMM_WARPS : GEMM_TILED;
}

static gemm_plan plan_for_gpu(job *work, gemm_size size, const size_t *tuned)
{
    if (size.n == 1 && size.is_narrow && size.k > 0)
        return plan_for_weights(work, size, tuned);
    const bool is_tuned =
        tuned[CHOICE] || tuned[TILE_M] || tuned[TILE_N] || tuned[TILE_K] || tuned[THREAD_M] || tuned[THREAD_N];
    const gemm_method units = size.k > 0 ? choose_units(work, size, tuned[UNITS], is_tuned) : GEMM_TILED;
    if (units != GEMM_TILED) {
        gemm_plan plan = {.method = units, .is_forced = tuned[UNITS] != 0};
        plan.wants_whole_sectors = units == GEMM_HOPPER && size.is_narrow && smaller(size.m, size.n) >= 2048;
        gemm_units_choose(work, size, tuned[CHOICE], &plan);
        split_depth(&plan, size.k, tuned_or(tuned[SPLITS], plan.splits), plan.tile.k);
        return plan;
    }
    const bool is_fast = work->family == FERRY_FAMILY_FAST && !size.is_narrow;
    gemm_plan plan = {.method = GEMM_DIRECT,
                      .async_copy = is_fast && work->info->has_async_copy && !is_large_and_ragged(size)};
    plan.matrix_units = is_fast && work->info->has_f64_matrix_units && size.element_bytes == sizeof(double);
    if (is_tuned || (size.n > 1 && size.m * size.n > 64))
        choose_tile(work, size, tuned[CHOICE], size.element_bytes == sizeof(float) ? tuned[FAVOURITE] : 0, &plan);
    if (plan.method == GEMM_DIRECT) {
        split_depth(&plan, size.k, tuned_or(tuned[SPLITS], direct_splits(work, size)), 32);
        return plan;
    }
    const gemm_tile tile = plan.tile;
    plan.tile = (gemm_tile){tuned_or(tuned[TILE_M], tile.m),
                            tuned_or(tuned[TILE_N], tile.n),
                            tuned_or(tuned[TILE_K], tile.k),
                            tuned_or(tuned[THREAD_M], tile.thread_m),
                            tuned_or(tuned[THREAD_N], tile.thread_n),
                            plan.async_copy ? tuned_or(tuned[STAGES], tile.stages) : 2,
                            tile.transposes_in_registers};
    check_tuned_tile(work, &plan, size.element_bytes);
    split_depth(&plan, size.k, tuned_or(tuned[SPLITS], plan.splits), plan.tile.k);
    return plan;
}

size_t gemm_cpu_lanes(const job *work, size_t element_bytes)
{
    const size_t floats = smaller(larger(work->info->float_vector_width, 4), 16);
    return power_of_two_down(floats) * sizeof(float) / element_bytes;
}

/* The least multiple of `granule` that covers `size` in as many parts as `most` would. */
static size_t even_parts(size_t size, size_t most, size_t granule)
{
    return round_up(divide_up(size, divide_up(size, most)), granule);
}

/* Large tiles pack less, so they shrink only while that shares the work out better. */
static void share_among_cores(gemm_size size, size_t cores, gemm_tile *tile)
{
    for (;;) {
        const size_t tiles = gemm_count_tiles(size, tile->m, tile->n);
        const bool by_rows = tile->m >= tile->n;
        size_t *side = by_rows ? &tile->m : &tile->n;
        if (8 * tiles >= 7 * round_up(tiles, cores) || *side <= 64)
            return;
        *side = even_parts(by_rows ? size.m : size.n, *side - (by_rows ? tile->thread_m : tile->thread_n),
                           by_rows ? tile->thread_m : tile->thread_n);
    }
}

static gemm_plan plan_for_cpu(const job *work, gemm_size size, const size_t *tuned)
{
    const size_t lanes = gemm_cpu_lanes(work, size.element_bytes);
    const size_t cores = work->info->compute_units;
    /* CPUs with 64-byte vectors have 32 registers; the others may have 16. */
    const size_t sums = lanes * size.element_bytes == 64 ? 24 : 12;
    const size_t vectors = sums == 24 && size.n > 2 * lanes ? 4 : 2;
    gemm_tile tile = {.thread_m = sums / vectors, .thread_n = vectors * lanes};
    tile.k = round_up(tuned_or(tuned[TILE_K], 256), lanes);
    gemm_plan plan = {.method = size.n == 1 ? GEMM_VECTOR : GEMM_BLOCKED};
    if (plan.method == GEMM_VECTOR) {
        tile.m = even_parts(size.m, smaller(tuned_or(tuned[TILE_M], SIZE_MAX), GEMM_CPU_VECTOR_RUN), 1);
        tile.n = 1;
    } else {
        tile.m = even_parts(size.m, tuned_or(tuned[TILE_M], 1024), tile.thread_m);
        tile.n = even_parts(size.n, tuned_or(tuned[TILE_N], 2 * KIB / size.element_bytes), tile.thread_n);
    }
    /* Waking a second core costs more than this many multiply-adds. */
    const bool is_small = capped_product(capped_product(size.m * size.batches, size.k), larger(size.n, 8)) < MIB;
    if (!is_small)
        share_among_cores(size, cores, &tile);
    plan.tile = tile;
    const size_t splits = is_small ? 1 : smaller(cores / gemm_count_tiles(size, tile.m, tile.n), size.k / tile.k);
    split_depth(&plan, size.k, tuned_or(tuned[SPLITS], splits), lanes);
    return plan;
}

gemm_plan gemm_plan_of(job *work, gemm_size size)
{
    size_t tuned[TUNABLES];
    tuning_read(work, tunables, TUNABLES, tuned);
    return work->family == FERRY_FAMILY_CPU ? plan_for_cpu(work, size, tuned) : plan_for_gpu(work, size, tuned);
}
