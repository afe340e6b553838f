/* Part of <ferry/block.h>, in plain OpenCL 1.2: the values lie in local memory in rows of 16, one thread scans each
 * row, and every thread then combines the rows. A block of more rows than fit takes several turns. */

#define FERRY_ROW_ 16
#define FERRY_ROWS_(T) (sizeof(T) > 8 ? 8 : 16)
/* The rows' totals come first. A spare slot after each row keeps the threads that scan them in different banks. */
#define FERRY_BLOCK_BYTES_ (16 * (1 + FERRY_ROW_ + 1) * 8)

#define FERRY_DEFINE_BLOCK_SCANS_(NAME, T, combine, identity)                                                \
    FERRY_OVERLOADED_ T ferry_scan_row##NAME##_(local T *row, uint count)                                    \
    {                                                                                                        \
        T running = identity;                                                                                \
        FERRY_UNROLL_ON_GPU_                                                                                 \
        for (uint k = 0; k < FERRY_ROW_; k++) {                                                              \
            const T next = row[k];                                                                           \
            row[k] = running;                                                                                \
            running = k < count ? combine(running, next) : running;                                          \
        }                                                                                                    \
        return running;                                                                                      \
    }                                                                                                        \
    FERRY_OVERLOADED_ T ferry_block_exclusive##NAME(ferry_block block, T value, T *total)                    \
    {                                                                                                        \
        const uint thread = ferry_thread_index(), room = FERRY_ROWS_(T) * FERRY_ROW_;                        \
        local T *totals = (local T *)block, *table = totals + FERRY_ROWS_(T);                                \
        T running = identity, before = identity;                                                             \
        uint first = 0;                                                                                      \
        do {                                                                                                 \
            const uint place = thread - first, count = min(ferry_thread_count() - first, room);              \
            if (place < room)                                                                                \
                table[place + place / FERRY_ROW_] = value;                                                   \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
            if (thread * FERRY_ROW_ < count)                                                                 \
                totals[thread] =                                                                             \
                    ferry_scan_row##NAME##_(table + thread * (FERRY_ROW_ + 1), count - thread * FERRY_ROW_); \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
            FERRY_UNROLL_ON_GPU_                                                                             \
            for (uint row = 0; row < FERRY_ROWS_(T); row++) {                                                \
                const T next = ((FERRY_SHARED_ T *)totals)[row];                                             \
                before = row == place / FERRY_ROW_ ? running : before;                                       \
                running = row * FERRY_ROW_ < count ? combine(running, next) : running;                       \
            }                                                                                                \
            if (place < room)                                                                                \
                before = combine(before, ((FERRY_SHARED_ T *)table)[place + place / FERRY_ROW_]);            \
            barrier(CLK_LOCAL_MEM_FENCE);                                                                    \
        } while ((first += room) < ferry_thread_count());                                                    \
        *total = running;                                                                                    \
        return before;                                                                                       \
    }                                                                                                        \
    FERRY_OVERLOADED_ T ferry_block_prefix##NAME(ferry_block block, T value, T *total)                       \
    {                                                                                                        \
        const T before = ferry_block_exclusive##NAME(block, value, total);                                   \
        return combine(before, value);                                                                       \
    }                                                                                                        \
    FERRY_OVERLOADED_ T ferry_block##NAME(ferry_block block, T value)                                        \
    {                                                                                                        \
        T total;                                                                                             \
        ferry_block_exclusive##NAME(block, value, &total);                                                   \
        return total;                                                                                        \
    }
