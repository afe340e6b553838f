/* Histograms on a CPU. A block is one thread, which counts one run of the samples in tables of its own. TABLES of them
 * take turns, because an increment has to wait for the last one of the same counter. */
#include <ferry/kernels/histogram_bins.h>

#define BATCH 64

/* A table has `pitch` counters: one for each slot, one for samples in no bin, and padding. */
kernel __attribute__((reqd_work_group_size(1, 1, 1))) void histogram(HISTOGRAM_PARAMETERS, global uint *all_tables,
                                                                     ulong pitch, ulong run)
{
    const binning bins = BINNING;
    check_edges(bins, FAULT_ARGUMENTS(unordered));
    global uint *tables = all_tables + get_group_id(0) * TABLES * pitch;
    for (size_t i = 0; i < TABLES * pitch; i++)
        tables[i] = 0;

    size_t next = get_group_id(0) * run;
    const size_t end = min(next + run, n);
    for (; next + BATCH <= end; next += BATCH) {
        /* Apart from the increments, this loop vectorises. Bytes need no such work. */
        uint slots[BATCH];
        for (size_t i = 0; !COUNTS_BYTES && i < BATCH; i++)
            slots[i] = slot_of(bins, in[next + i]);
#pragma unroll 16
        for (size_t i = 0; i < BATCH; i++)
            (tables + i % TABLES * pitch)[COUNTS_BYTES ? slot_of(bins, in[next + i]) : slots[i]]++;
    }
    for (; next < end; next++)
        tables[slot_of(bins, in[next])]++;

    uint of_bytes[COUNTS_BYTES ? MOST_SETTLED_BYTE_BINS + 1 : 1] = {0};
    for (uint slot = 0; slot < slot_count(bins); slot++) {
        uint count = 0;
        for (uint table = 0; table < TABLES; table++)
            count += tables[table * pitch + slot];
        if (count_bits == 0)
            add_slot(RESULT, bins, slot, count);
        else if (COUNTS_BYTES)
            of_bytes[bin_of(bins, (T)slot)] += count;
        else
            settle_bin(RESULT, totals, count_bits, slot, count);
    }
    for (uint bin = 0; COUNTS_BYTES && count_bits != 0 && bin < bins.count; bin++)
        settle_bin(RESULT, totals, count_bits, bin, of_bytes[bin]);
}
