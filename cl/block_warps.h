/* Part of <ferry/block.h>: each warp combines its lanes, and one thread then combines the warps. */

#if defined(FERRY_FIXED_BLOCK_)
#define FERRY_MOST_THREADS_ FERRY_FIXED_BLOCK_
#elif defined(FERRY_WARP_SUB_GROUPS) && defined(FERRY_DEVICE_THREADS_)
#define FERRY_MOST_THREADS_ FERRY_DEVICE_THREADS_
#else
#define FERRY_MOST_THREADS_ 1024
#endif

/* The loads of a batch overlap. */
#define FERRY_WARPS_AT_ONCE_ (FERRY_MOST_WARPS_ < 8 ? FERRY_MOST_WARPS_ : 8)
#define FERRY_MOST_WARPS_ ((FERRY_MOST_THREADS_ - 1) / FERRY_WARP_SIZE + 1)

/* The warps' totals, then what comes before each warp, then the block's total. Threads write the first part before
 * the first barrier and read the rest after the second, so the next operation needs no third. */
#define FERRY_BLOCK_BYTES_ ((2 * FERRY_MOST_WARPS_ + 1) * FERRY_MOST_BYTES_)

#define FERRY_DEFINE_BLOCK_SCANS_(NAME, T, combine, identity)                                                          \
    FERRY_OVERLOADED_ T ferry_take_warps##NAME##_(local T *totals, local T *before, uint count, bool scans, T running) \
    {                                                                                                                  \
        T loaded[FERRY_WARPS_AT_ONCE_];                                                                                \
        FERRY_UNROLL_                                                                                                  \
        for (uint k = 0; k < count; k++)                                                                               \
            loaded[k] = totals[k];                                                                                     \
        FERRY_UNROLL_                                                                                                  \
        for (uint k = 0; k < count; k++) {                                                                             \
            if (scans)                                                                                                 \
                before[k] = running;                                                                                   \
            running = combine(running, loaded[k]);                                                                     \
        }                                                                                                              \
        return running;                                                                                                \
    }                                                                                                                  \
    /* `through` is the warp's total in its last lane. Returns that of the earlier warps, if asked. */                 \
    FERRY_OVERLOADED_ T ferry_across_warps##NAME##_(ferry_block block, T through, bool scans, T *total)                \
    {                                                                                                                  \
        local T *totals = (local T *)block;                                                                            \
        local T *before = (local T *)(block + FERRY_MOST_WARPS_);                                                      \
        if (ferry_warp_lane() == ferry_warp_last_lane())                                                               \
            totals[ferry_warp_index()] = through;                                                                      \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        if (ferry_thread_index() == 0) {                                                                               \
            const uint warps = (ferry_thread_count() - 1) / FERRY_WARP_SIZE + 1;                                       \
            T running = identity;                                                                                      \
            uint done = 0;                                                                                             \
            FERRY_KEEP_ROLLED_                                                                                         \
            for (; done + FERRY_WARPS_AT_ONCE_ <= warps; done += FERRY_WARPS_AT_ONCE_)                                 \
                running =                                                                                              \
                    ferry_take_warps##NAME##_(totals + done, before + done, FERRY_WARPS_AT_ONCE_, scans, running);     \
            FERRY_KEEP_ROLLED_                                                                                         \
            for (; done < warps; done++)                                                                               \
                running = ferry_take_warps##NAME##_(totals + done, before + done, 1, scans, running);                  \
            before[FERRY_MOST_WARPS_] = running;                                                                       \
        }                                                                                                              \
        barrier(CLK_LOCAL_MEM_FENCE);                                                                                  \
        *total = ((FERRY_SHARED_ T *)before)[FERRY_MOST_WARPS_];                                                       \
        return scans ? ((FERRY_SHARED_ T *)before)[ferry_warp_index()] : through;                                      \
    }                                                                                                                  \
    FERRY_OVERLOADED_ T ferry_block##NAME(ferry_block block, T value)                                                  \
    {                                                                                                                  \
        T total;                                                                                                       \
        ferry_across_warps##NAME##_(block, ferry_warp##NAME(0, value), false, &total);                                 \
        return total;                                                                                                  \
    }                                                                                                                  \
    FERRY_OVERLOADED_ T ferry_block_prefix##NAME(ferry_block block, T value, T *total)                                 \
    {                                                                                                                  \
        const T through = ferry_warp_prefix##NAME(0, value);                                                           \
        const T before = ferry_across_warps##NAME##_(block, through, true, total);                                     \
        return combine(before, through);                                                                               \
    }                                                                                                                  \
    FERRY_OVERLOADED_ T ferry_block_exclusive##NAME(ferry_block block, T value, T *total)                              \
    {                                                                                                                  \
        T through = ferry_warp_prefix##NAME(0, value);                                                                 \
        const T before = ferry_across_warps##NAME##_(block, through, true, total);                                     \
        FERRY_MOVE_(T, through, ferry_word_up_, 0, 1);                                                                 \
        return ferry_warp_lane() > 0 ? combine(before, through) : before;                                              \
    }
