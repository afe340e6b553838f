/* Short arrays on a GPU, where launches are the cost. Each block sorts one run through every pass in local memory.
 * If there are several runs, one more launch merges them. */
#include <ferry/kernels/sort_tile.h>

TILE_KERNEL void sort_runs(SORT_PARAMETERS, uint run)
{
    ROWS_BEGIN(warp);
    FERRY_BLOCK_BEGIN(block);
    local tile shared;
    const uint start = (uint)get_group_id(0) * run;
    const uint size = min(run, (uint)n - start);
    const uint items = (size + THREADS - 1) / THREADS;
    const uint first = first_item(items);

    held mine;
    tile_load(&mine, HOME, start, size, items, flip);
    KEEP_ROLLED
    for (uint pass = 0; pass < sizeof(KEY); pass++) {
        tile_begin(&shared);
        block_sync();
        tile_scan(block, &shared, tile_count(&shared, &mine, items, flip, pass));
        tile_place(warp, &shared, &mine, items, flip, pass);
        block_sync();
        FOR_EACH_ITEM (i, items)
            mine.keys[i] = (shared.keys + first)[i * ROW_THREADS];
        FOR_EACH_ITEM (i, HAS_VALUES ? items : 0)
            mine.values[i] = (shared.values + first)[i * ROW_THREADS];
    }

    /* A single run is stored over keys that other threads loaded, and the barriers above order only local memory. */
    barrier(CLK_GLOBAL_MEM_FENCE);
    const arrays to = run < n ? SPARE : HOME;
    for (uint place = thread_index(); place < size; place += THREADS) {
        to.keys[start + place] = shared.keys[place];
        if (HAS_VALUES)
            to.values[start + place] = shared.values[place];
    }
}

/* A key's place is the number of keys that precede it in all the runs. The searches go in step, so that their reads
 * overlap. Equal keys are ordered by where they are now. */
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void sort_merge(SORT_PARAMETERS, uint run)
{
    const uint own = min((uint)get_global_id(0), (uint)n - 1);
    const KEY bits = ordered(spare_keys[own], flip);
    uint preceding[MAX_RUNS] = {0};
    for (uint step = 1U << (31 - clz(run)); step > 0; step /= 2) {
        KEY others[MAX_RUNS];
        UNROLL
        for (uint each = 0; each < MAX_RUNS; each++)
            others[each] = spare_keys[min(each * run + preceding[each] + step, (uint)n) - 1];
        /* No && here: a branch would take its read with it. */
        UNROLL
        for (uint each = 0; each < MAX_RUNS; each++) {
            const uint other = each * run + preceding[each] + step - 1;
            const KEY other_bits = ordered(others[each], flip);
            const bool exists = other < min((each + 1) * run, (uint)n);
            preceding[each] += step * (exists & ((other_bits < bits) | ((other_bits == bits) & (other < own))));
        }
    }
    uint place = 0;
    UNROLL
    for (uint each = 0; each < MAX_RUNS; each++)
        place += preceding[each];
    if (get_global_id(0) < n) {
        keys[place] = spare_keys[own];
        if (HAS_VALUES)
            values[place] = spare_values[own];
    }
}
