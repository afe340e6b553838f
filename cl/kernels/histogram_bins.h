/* What the histogram kernels share: which bin a sample belongs to, and how counts reach the result.
 *
 *     T      the samples' type
 *     RULE   one of those in histogram_layout.h */
#include <ferry/kernels/counters.h>
#include <ferry/kernels/fault.h>
#include <ferry/kernels/histogram_layout.h>

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif
/* Every device must round alike. */
#pragma OPENCL FP_CONTRACT OFF

typedef struct {
    bin_range range;
    global const T *edges;
    uint count;
} binning;

/* `range` is a bin_range. As a struct it would take a second compile, to learn its size. */
#define HISTOGRAM_PARAMETERS                                                                               \
    global const T *in, ulong n, global uint *counts, uint are_wide, global uint *totals, uint count_bits, \
        uint bin_count, ulong4 range, global const T *edges, FAULT_PARAMETERS(unordered), FAULT_PARAMETERS(wrapped)
#define BINNING ((binning){{range.s0, range.s1, range.s2, range.s3}, edges, bin_count})

/* Each returns `bins.count` for a sample in no bin. */
#if RULE == UNIT_BINS

FERRY_INLINE uint bin_of(binning bins, T sample)
{
    return (uint)min((ulong)sample - bins.range.low, (ulong)bins.count);
}

#elif RULE == INTEGER_BINS

FERRY_INLINE bool product_is_greater(ulong a, ulong b, ulong c, ulong d)
{
    return mul_hi(a, b) != mul_hi(c, d) ? mul_hi(a, b) > mul_hi(c, d) : a * b > c * d;
}

/* Exactly floor(distance * count / width). Only past 2^32 can the rounding of `fraction` make that one too many. */
FERRY_INLINE uint bin_of(binning bins, T sample)
{
    const ulong distance = (ulong)sample - bins.range.low;
    uint bin = (uint)distance * (uint)bins.range.whole + (uint)mul_hi(distance, bins.range.fraction);
    if (bins.range.width > 1UL << 32)
        bin -= product_is_greater(bin, bins.range.width, distance, bins.count);
    return distance <= bins.range.width - 1 ? bin : bins.count;
}

#elif RULE == REAL_BINS

FERRY_INLINE T real_in(ulong member)
{
    const union {
        ulong whole;
        T first;
    } bits = {member};
    return bits.first;
}

/* A rounded scale would put some samples that lie on an edge below it, so two products correct the estimate. */
FERRY_INLINE uint bin_of(binning bins, T sample)
{
    const T low = real_in(bins.range.low);
    const T width = real_in(bins.range.width);
    const T scaled = (sample - low) * (T)bins.count;
    T bin = floor((sample - low) * real_in(bins.range.fraction));
    bin += (bin + 1) * width <= scaled ? 1 : bin * width > scaled ? -1 : 0;
    return sample >= low && sample < real_in(bins.range.whole) ? min((uint)bin, bins.count - 1) : bins.count;
}

#else

/* Stays within the edges even if they are not in order. */
FERRY_INLINE uint bin_of(binning bins, T sample)
{
    uint bin = 0;
    for (uint left = bins.count; left > 1; left -= left / 2)
        bin += bins.edges[bin + left / 2] <= sample ? left / 2 : 0;
    return sample >= bins.edges[0] && sample < bins.edges[bins.count] ? bin : bins.count;
}

#endif

/* Samples are counted in slots. A byte is its own slot, so that only 256 bins are ever worked out. */
#define COUNTS_BYTES (sizeof(T) == 1)

FERRY_INLINE uint slot_count(binning bins)
{
    return COUNTS_BYTES ? 256 : bins.count;
}

FERRY_INLINE uint slot_of(binning bins, T sample)
{
    return COUNTS_BYTES ? (uchar)sample : bin_of(bins, sample);
}

typedef struct {
    global uint *words;
    bool is_wide;
    global ulong *wrapped_words;
    uint wrapped_number;
} result;
#define RESULT ((result){counts, are_wide, FAULT_ARGUMENTS(wrapped)})

FERRY_INLINE void add_slot(result out, binning bins, uint slot, uint count)
{
    const uint bin = COUNTS_BYTES ? bin_of(bins, (T)slot) : slot;
    if (count == 0 || bin == bins.count)
        return;
    if (out.is_wide)
        add_to_wide_counter((global ulong *)out.words + bin, count);
    else if (!IS_WATCHED(out.wrapped))
        atomic_add(&out.words[bin], count);
    else if (atomic_add(&out.words[bin], count) > UINT_MAX - count)
        REPORT_FAULT(out.wrapped, bin);
}

/* With `count_bits`, a launch writes the final counts itself, and needs no fill before it. Every block adds to every
 * bin's word in `totals`, and counts itself above those bits. So the last to come has the whole count, and leaves the
 * word zero. */
FERRY_INLINE void settle_bin(result out, global uint *totals, uint count_bits, uint bin, uint count)
{
    if (get_num_groups(0) > 1) {
        const uint earlier = atomic_add(&totals[bin], count + (1U << count_bits));
        if (earlier >> count_bits != get_num_groups(0) - 1)
            return;
        count += earlier & ((1U << count_bits) - 1);
        atomic_xchg(&totals[bin], 0);
    }
    if (out.is_wide)
        ((global ulong *)out.words)[bin] = count;
    else
        out.words[bin] = count;
}

/* Reports an edge that is above the next or is a NaN. */
FERRY_INLINE void check_edges(binning bins, FAULT_PARAMETERS(unordered))
{
#if RULE == EDGE_BINS
    for (ulong k = get_global_id(0); k < bins.count; k += get_global_size(0)) {
        if (!(bins.edges[k] <= bins.edges[k + 1]))
            REPORT_FAULT(unordered, k);
    }
#endif
}
