#include "observe/breakdown.h"

#include <stdlib.h>
#include <string.h>

static int compare_edges(const void *a, const void *b)
{
    const double first = ((const phase_edge *)a)->at;
    const double second = ((const phase_edge *)b)->at;
    return (first > second) - (first < second);
}

static void advance(phase_totals *totals, double to)
{
    if (to <= totals->until)
        return;
    const double length = to - totals->until;
    phase first = PHASE_KERNELS;
    while (first < PHASE_IDLE && totals->under_way[first] <= 0)
        first++;
    totals->seconds[first] += length;
    if (first != PHASE_PINNING && (totals->under_way[PHASE_UPLOAD] > 0 || totals->under_way[PHASE_DOWNLOAD] > 0)) {
        totals->transfer_seconds += length;
        totals->overlap_seconds += first == PHASE_KERNELS ? length : 0;
    }
    totals->until = to;
}

static void sweep(breakdown *split, size_t count, phase_totals *totals)
{
    qsort(split->edges, split->edge_count, sizeof *split->edges, compare_edges);
    for (size_t i = 0; i < count; i++) {
        advance(totals, split->edges[i].at);
        totals->under_way[split->edges[i].of] += split->edges[i].step;
    }
}

static void settle_older_half(breakdown *split)
{
    const size_t half = split->edge_count / 2;
    sweep(split, half, &split->settled);
    split->edge_count -= half;
    memmove(split->edges, split->edges + half, split->edge_count * sizeof *split->edges);
}

/* Adds work that was reported only after its time had been summed, on a stream that nobody waited for. What ran beside
 * it is no longer known, so it is assumed to have filled idle time. */
static void add_late(phase_totals *totals, phase of, double length)
{
    const double idle = totals->seconds[PHASE_IDLE];
    const double taken = length < idle ? length : idle;
    totals->seconds[PHASE_IDLE] -= taken;
    totals->seconds[of] += taken;
    if (of == PHASE_UPLOAD || of == PHASE_DOWNLOAD) {
        totals->transfer_seconds += length;
        totals->overlap_seconds += length - taken;
    }
}

void breakdown_add(breakdown *split, phase of, double start, double end)
{
    if (split->edge_count + 2 > MAX_PHASE_EDGES)
        settle_older_half(split);
    const double horizon = split->settled.until;
    if (start < horizon) {
        add_late(&split->settled, of, (end < horizon ? end : horizon) - start);
        start = horizon;
    }
    if (end <= start)
        return;
    split->edges[split->edge_count++] = (phase_edge){start, of, 1};
    split->edges[split->edge_count++] = (phase_edge){end, of, -1};
}

phase_totals breakdown_until(breakdown *split, double end)
{
    phase_totals totals = split->settled;
    sweep(split, split->edge_count, &totals);
    advance(&totals, end);
    return totals;
}
