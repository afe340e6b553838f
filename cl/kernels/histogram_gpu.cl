/* Histograms on a GPU. Each block counts its samples in WORDS of local memory, then adds them to the result.
 *
 * If the bins fit, each has `columns` counters, and a thread keeps to one column. With 32 columns no two lanes of a
 * warp ever use the same bank, so the speed does not depend on the samples.
 *
 * If they do not (CACHED), local memory is a cache in which the first bin to reach an entry keeps it. Frequent bins
 * tend to come first, and they are the ones that would queue up in global memory, where the rest go. */
#include <ferry/kernels/alignment.h>
#include <ferry/kernels/histogram_bins.h>

#define ENTRIES (WORDS / 2)
#define NO_OWNER 0

#define PER_VECTOR (16 / (uint)sizeof(T))

typedef struct {
    local uint *words;
    local uint *column;
    uint columns;
    binning bins;
    result out;
} tally;

FERRY_INLINE void tally_sample(const tally *block, T sample)
{
    const uint slot = slot_of(block->bins, sample);
    if (!COUNTS_BYTES && slot == block->bins.count)
        return;
#if CACHED
    volatile local uint *entry = &block->words[ENTRIES + slot % ENTRIES];
    uint owner = NO_OWNER;
#ifdef FAMILY_FAST
    /* An owner never changes, so a plain read is enough once there is one. OpenCL 1.2 calls that a race. */
    owner = *entry;
#endif
    if (owner == NO_OWNER)
        owner = atomic_cmpxchg(entry, NO_OWNER, slot + 1);
    if (owner == NO_OWNER || owner == slot + 1)
        atomic_inc(&block->words[slot % ENTRIES]);
    else
        add_slot(block->out, block->bins, slot, 1);
#else
    atomic_inc(&block->column[slot * block->columns]);
#endif
}

FERRY_INLINE void tally_vector(const tally *block, uint4 vector)
{
    const union {
        uint4 vector;
        uint words[4];
        T samples[PER_VECTOR];
    } parts = {vector};
    /* Compilers make more of shifts than of narrow members, and the samples' order does not matter. */
#pragma unroll
    for (uint i = 0; i < PER_VECTOR; i++)
        tally_sample(block, sizeof(T) >= 4 ? parts.samples[i] : (T)(parts.words[i % 4] >> i / 4 * 8 * sizeof(T)));
}

FERRY_INLINE void tally_all(const tally *block, global const T *in, ulong n)
{
    const ulong head = min(n, (ulong)ELEMENTS_BEFORE_ALIGNED(in, 16, n));
    const ulong vector_count = (n - head) / PER_VECTOR;
    global const uint4 *vectors = (global const uint4 *)(in + head);

    ulong next = get_group_id(0) * (ulong)(THREADS * VECTORS) + get_local_id(0);
    for (; next + (VECTORS - 1) * THREADS < vector_count; next += get_num_groups(0) * (ulong)(THREADS * VECTORS)) {
        uint4 loaded[VECTORS];
#pragma unroll
        for (uint i = 0; i < VECTORS; i++)
            loaded[i] = vectors[next + i * THREADS];
#pragma unroll
        for (uint i = 0; i < VECTORS; i++)
            tally_vector(block, loaded[i]);
    }
    for (; next < vector_count; next += THREADS)
        tally_vector(block, vectors[next]);

    /* The samples before and after the vectors. */
    for (ulong i = get_global_id(0); i < n - vector_count * PER_VECTOR; i += get_global_size(0))
        tally_sample(block, in[i < head ? i : i + vector_count * PER_VECTOR]);
}

#if CACHED

FERRY_INLINE void add_tally(const tally *block, global uint *totals, uint count_bits)
{
    for (uint entry = (uint)get_local_id(0); entry < ENTRIES; entry += THREADS)
        add_slot(block->out, block->bins, block->words[ENTRIES + entry] - 1, block->words[entry]);
}

#else

/* Several bytes may share a bin, so with `count_bits` a block first adds them up behind its columns. */
FERRY_INLINE void add_tally(const tally *block, global uint *totals, uint count_bits)
{
    local uint *of_bytes = block->words + slot_count(block->bins) * block->columns;
    for (uint slot = (uint)get_local_id(0); slot < slot_count(block->bins); slot += THREADS) {
        uint count = 0;
        for (uint column = 0; column < block->columns; column++)
            count += block->words[slot * block->columns + ((column + slot) & (block->columns - 1))];
        if (count_bits == 0)
            add_slot(block->out, block->bins, slot, count);
        else if (!COUNTS_BYTES)
            settle_bin(block->out, totals, count_bits, slot, count);
        else if (bin_of(block->bins, (T)slot) < block->bins.count)
            atomic_add(&of_bytes[bin_of(block->bins, (T)slot)], count);
    }
    if (!COUNTS_BYTES)
        return;
    barrier(CLK_LOCAL_MEM_FENCE);
    for (uint bin = (uint)get_local_id(0); count_bits != 0 && bin < block->bins.count; bin += THREADS)
        settle_bin(block->out, totals, count_bits, bin, of_bytes[bin]);
}

#endif

kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void histogram(HISTOGRAM_PARAMETERS, uint columns)
{
    local uint words[WORDS];
    const tally block = {words, words + (get_local_id(0) & (columns - 1)), columns, BINNING, RESULT};
    const uint used = slot_count(block.bins) * columns + (COUNTS_BYTES && count_bits != 0 ? bin_count : 0);
    for (uint i = (uint)get_local_id(0); i < (CACHED ? WORDS : used); i += THREADS)
        words[i] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    tally_all(&block, in, n);
    barrier(CLK_LOCAL_MEM_FENCE);
    add_tally(&block, totals, count_bits);
    check_edges(block.bins, FAULT_ARGUMENTS(unordered));
}
