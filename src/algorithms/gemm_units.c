#include "algorithms/gemm_units.h"

#include "base/numbers.h"

typedef struct {
    gemm_tile tile; /* whose thread_m and thread_n are a warp's */
    double rate;    /* multiply-adds a clock for each compute unit, on a full device */
} candidate;

static const candidate hopper_narrow[] = {
    {{128, 256, 64, 16, 256, 4, false}, 1700}, {{128, 128, 64, 16, 128, 6, false}, 1580},
    {{64, 256, 64, 16, 256, 5, false}, 1540},  {{64, 128, 64, 16, 128, 8, false}, 1350},
    {{128, 64, 64, 16, 64, 8, false}, 1050},   {{64, 64, 64, 16, 64, 12, false}, 780},
};

static const candidate hopper_f64[] = {
    {{128, 128, 16, 64, 32, 6, false}, 130},
    {{128, 64, 16, 32, 32, 8, false}, 117},
    {{64, 64, 16, 16, 32, 8, false}, 98},
};

static const candidate warps_narrow[] = {
    {{128, 128, 32, 64, 64, 2, false}, 790},
    {{128, 64, 32, 64, 32, 3, false}, 680},
    {{64, 64, 32, 32, 32, 4, false}, 620},
    {{32, 64, 64, 16, 32, 3, false}, 440},
};

bool gemm_units_exist(const job *work, gemm_size size, gemm_method method)
{
    if (work->family != FERRY_FAMILY_FAST)
        return false;
    if (method == GEMM_WARPS)
        return size.is_narrow && work->info->has_half_matrix_units && work->info->local_memory_bytes >= 48 * KIB;
    /* A tensor map's coordinates are signed, and a tile may pass the end. */
    return (size.is_narrow || size.element_bytes == sizeof(double)) && work->info->extended_local_bytes > 0 &&
           larger(larger(size.m, size.n), size.k) <= GIB;
}

size_t gemm_units_threads(const gemm_plan *plan)
{
    const gemm_tile tile = plan->tile;
    return 32 * (tile.m / tile.thread_m * (tile.n / tile.thread_n) + (plan->method == GEMM_HOPPER));
}

/* In clocks. The constants were fitted on an H200. */
static double estimate(const job *work, gemm_size size, const candidate *choice, size_t splits)
{
    const gemm_tile tile = choice->tile;
    const size_t units = work->info->compute_units;
    const size_t tasks = gemm_count_tiles(size, tile.m, tile.n) * splits;
    /* Starting a tile and storing it take as long as four panels. */
    const double steps = (double)(round_up(divide_up(size.k, splits), tile.k) + 4 * tile.k);
    const double product = (double)divide_up(tasks, units) * (double)(tile.m * tile.n) * steps / choice->rate;
    const double bytes = (double)((size.m + size.n) * size.batches) * (double)size.k * (size.is_narrow ? 2 : 8);
    const double reading = bytes / (14.0 * (double)units);
    const double both = 0.75 * greater(product, reading) + 0.25 * (product + reading);
    const double parts = (double)(size.m * size.n * size.batches) * (double)splits / (double)units;
    /* The host takes so long over two launches. */
    return splits > 1 ? greater(both + 5000 + parts, 22000) : both;
}

void gemm_units_choose(job *work, gemm_size size, size_t only, gemm_plan *plan)
{
    const candidate *table = size.is_narrow ? hopper_narrow : hopper_f64;
    size_t count = size.is_narrow ? COUNT_OF(hopper_narrow) : COUNT_OF(hopper_f64);
    if (plan->method == GEMM_WARPS) {
        table = warps_narrow;
        count = COUNT_OF(warps_narrow);
    }
    if (gemm_check_choice(work, only, count) && only > 0) {
        table += only - 1;
        count = 1;
    }
    double least = 0;
    for (const candidate *choice = table; choice < table + count; choice++) {
        const size_t tiles = gemm_count_tiles(size, choice->tile.m, choice->tile.n);
        for (size_t tasks_each = 0; tasks_each <= 4; tasks_each++) {
            const size_t splits = larger(1, smaller(tasks_each * work->info->compute_units / tiles, size.k / 256));
            const double time = estimate(work, size, choice, splits);
            if (least > 0 && time >= least)
                continue;
            least = time;
            plan->tile = choice->tile;
            plan->splits = splits;
        }
    }
}
