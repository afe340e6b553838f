/* The sparse product on a GPU. A block walks its stretch of the path in tiles. It reads a tile's entries densely and
 * leaves their products in local memory, where each thread adds VECTORS neighbours and a scan joins the threads. */
#include <ferry/kernels/open_sums.h>

typedef struct {
    position first_row, end_row; /* those that end in the tile */
    position first_entry;
    uint entries;
} tile;

FERRY_INLINE tile tile_at(FERRY_SHARED_ const position *rows_before, uint index, position steps, position path)
{
    const position first_row = rows_before[index], end_row = rows_before[index + 1];
    const position length = min(path - steps, (position)TILE);
    return (tile){first_row, end_row, steps - first_row, sub_sat(length, end_row - first_row)};
}

typedef struct {
    INDEX indices[VECTORS];
    number values[VECTORS];
} entries;

/* With a hint that keeps the matrix from pushing the vector out of the caches. */
#ifdef FERRY_WARP_PTX
#define DEFINE_READ(name, T)                                                     \
    FERRY_INLINE T name(global const T *from)                                    \
    {                                                                            \
        if (sizeof(T) != 4 && sizeof(T) != 8)                                    \
            return *from;                                                        \
        union {                                                                  \
            ulong wide;                                                          \
            uint word;                                                           \
            T whole;                                                             \
        } read;                                                                  \
        if (sizeof(T) == 4)                                                      \
            __asm__("ld.global.cs.b32 %0, [%1];" : "=r"(read.word) : "l"(from)); \
        else                                                                     \
            __asm__("ld.global.cs.b64 %0, [%1];" : "=l"(read.wide) : "l"(from)); \
        return read.whole;                                                       \
    }
DEFINE_READ(read_index, INDEX)
DEFINE_READ(read_value, number)
#else
#define read_index(from) (*(from))
#define read_value(from) (*(from))
#endif

FERRY_INLINE void load_entries(entries *mine, global const INDEX *indices, global const number *values, const tile *at)
{
    const uint thread = get_local_id(0);
    global const INDEX *index = indices + at->first_entry + thread;
    global const number *value = values + at->first_entry + thread;
    const int left = (int)at->entries - (int)thread;
    UNROLLED
    for (int v = 0; v < VECTORS; v++)
        mine->indices[v] = v * THREADS < left ? read_index(index + v * THREADS) : 0;
    UNROLLED
    for (int v = 0; v < VECTORS; v++)
        mine->values[v] = v * THREADS < left ? read_value(value + v * THREADS) : (number)(0);
}

/* Leaves the products in place of the values. */
FERRY_INLINE void multiply(entries *mine, global const number *restrict in, INDEX_BITS last, const tile *at,
                           FAULT_PARAMETERS(bad_index))
{
    const int left = (int)at->entries - (int)get_local_id(0);
    INDEX_BITS greatest = 0;
    UNROLLED
    for (int v = 0; v < VECTORS; v++) {
        const INDEX_BITS column = mine->indices[v];
        greatest = max(greatest, column);
        mine->values[v] = times(mine->values[v], v * THREADS < left ? in[min(column, last)] : (number)(0));
    }
    if (greatest > last) {
        int bad = 0;
        UNROLLED
        for (int v = VECTORS - 1; v >= 0; v--)
            bad = (INDEX_BITS)mine->indices[v] > last ? v : bad;
        REPORT_FAULT(bad_index, at->first_entry + get_local_id(0) + bad * THREADS);
    }
}

/* Each thread's word of `row_ends` gets a bit for each of its products that is the last of a row. */
FERRY_INLINE void mark_row_ends(local uint *row_ends, global const OFFSET *offsets, position rows, position count,
                                const tile *at, FAULT_PARAMETERS(bad_offset))
{
    for (position row = at->first_row + get_local_id(0); row < at->end_row; row += THREADS) {
        const position last = check_row(offsets, row, rows, count, FAULT_ARGUMENTS(bad_offset)) - at->first_entry - 1;
        if (last < at->entries)
            atomic_or(&row_ends[(uint)last / VECTORS], 1U << (uint)last % VECTORS);
    }
}

/* Leaves the sum of each row in place of its last product. */
FERRY_INLINE void add_rows(open_sums space, FERRY_SHARED_ number *products, uint ends, number *carried)
{
    FERRY_SHARED_ number *mine = products + get_local_id(0) * VECTORS;
    number sum = 0;
    UNROLLED
    for (uint v = 0; v < VECTORS; v++) {
        sum += mine[v];
        if (ends >> v & 1) {
            mine[v] = sum;
            sum = 0;
        }
    }
    const number before = pass_on(space, sum, ends != 0, carried);
    if (ends != 0)
        mine[31 - clz(ends & -ends)] += before;
}

/* A thread's most seams in one batch. */
#define SEAMS 4

/* Joins `each` seams for each thread, from `first` on. */
FERRY_INLINE void join_batch(open_sums space, const result *to, global const seam *seams, uint first, uint count,
                             const uint each, number *carried)
{
    const uint start = first + get_local_id(0) * each;
    number sums[SEAMS], tail = 0;
    position rows[SEAMS];
    uint ends = 0;
    UNROLLED
    for (uint k = 0; k < SEAMS; k++) {
        if (k >= each)
            break;
        global const seam *next = &seams[min(start + k, count - 1)];
        rows[k] = next->row;
        const bool ends_row = (start + k < count) & (rows[k] != next->open_row);
        sums[k] = tail + next->head;
        tail = ends_row ? next->tail : tail + next->tail;
        ends |= (uint)ends_row << k;
    }
    const number before = pass_on(space, tail, ends != 0, carried);
    UNROLLED
    for (uint k = 0; k < SEAMS; k++) {
        if (ends >> k & 1 && start + k > 0)
            store_row(to, rows[k], (ends & -ends) == 1U << k ? before + sums[k] : sums[k]);
    }
}

/* The driver ignores a limit to the registers of a kernel whose block is fixed. Without a limit, a thread has room to
 * load the next tile while it adds up this one. */
#ifdef LIMITS_REGISTERS
#define TILE_BLOCK
#define PREFETCH 0
#else
#define TILE_BLOCK BLOCK
#define PREFETCH 1
#endif

kernel TILE_BLOCK void spmv(global number *restrict out, global seam *seams, global const number *restrict in,
                            global const OFFSET *restrict offsets, global const INDEX *restrict indices,
                            global const number *restrict values, FAULT_PARAMETERS(bad_offset),
                            FAULT_PARAMETERS(bad_index), position rows, INDEX_BITS last_column, position count,
                            position stretch, REAL alpha, REAL beta, global uint *arrivals)
{
    local uint is_last;
    local number products[TILE];
    local uint row_ends[THREADS];
    local position rows_before[THREADS];
    OPEN_SUMS_BEGIN(space);
    const result to = {out, alpha, beta};
    const uint thread = get_local_id(0);
    const position path = rows + count, start = get_group_id(0) * stretch;
    const uint tiles = (min(path - start, stretch) + TILE - 1) / TILE;
    if (thread <= tiles)
        rows_before[thread] = rows_after(offsets, rows, count, min(start + thread * TILE, path));
    row_ends[thread] = 0;
    barrier(CLK_LOCAL_MEM_FENCE);
    const position seam_row = get_group_id(0) > 0 ? ((FERRY_SHARED_ position *)rows_before)[0] : NO_ROW;

    number carried = 0;
    entries mine;
    tile next = tile_at(rows_before, 0, start, path);
    if (PREFETCH)
        load_entries(&mine, indices, values, &next);
    for (uint index = 0; index < tiles; index++) {
        const tile at = next;
        if (!PREFETCH)
            load_entries(&mine, indices, values, &at);
        if (PREFETCH)
            multiply(&mine, in, last_column, &at, FAULT_ARGUMENTS(bad_index));
        mark_row_ends(row_ends, offsets, rows, count, &at, FAULT_ARGUMENTS(bad_offset));
        if (!PREFETCH)
            multiply(&mine, in, last_column, &at, FAULT_ARGUMENTS(bad_index));
        barrier(CLK_LOCAL_MEM_FENCE);
        UNROLLED
        for (uint v = 0; v < VECTORS; v++)
            products[v * THREADS + thread] = mine.values[v];
        if (index + 1 < tiles) {
            next = tile_at(rows_before, index + 1, start + (index + 1) * TILE, path);
            if (PREFETCH)
                load_entries(&mine, indices, values, &next);
        }
        const uint ends = ((FERRY_SHARED_ uint *)row_ends)[thread];
        row_ends[thread] = 0;
        barrier(CLK_LOCAL_MEM_FENCE);

        /* A row may end here although its last entry was in the tile before. */
        const number left_over = carried;
        if (at.first_row < at.end_row && offset_at(offsets, at.first_row + 1, count) <= at.first_entry)
            carried = 0;
        add_rows(space, products, ends, &carried);
        barrier(CLK_LOCAL_MEM_FENCE);

        for (position row = at.first_row + thread; row < at.end_row; row += THREADS) {
            const position end = offsets[row + 1], last = end - at.first_entry - 1;
            number sum = row == at.first_row ? left_over : (number)(0);
            if (last < at.entries && end != (position)offsets[row])
                sum = ((FERRY_SHARED_ number *)products)[last];
            if (row == seam_row)
                seams[get_group_id(0)].head = sum;
            else
                store_row(&to, row, sum);
        }
    }
    if (thread == 0 && get_num_groups(0) > 1) {
        seams[get_group_id(0)].tail = carried;
        seams[get_group_id(0)].row = rows_before[0];
        seams[get_group_id(0)].open_row = rows_before[tiles];
    }
#if FINISHES
    const uint to_join = get_num_groups(0) > 1 && is_last_to_arrive(arrivals, &is_last) ? get_num_groups(0) : 0;
    carried = 0;
    for (uint first = 0; first < to_join; first += SEAMS * THREADS) {
        join_batch(space, &to, seams, first, to_join, SEAMS, &carried);
        barrier(CLK_LOCAL_MEM_FENCE);
    }
#endif
}

/* Each block joins THREADS seams. The row that is open before them may reach far back, so it first adds that up. */
kernel BLOCK void join_seams(global number *out, global const seam *seams, uint count, REAL alpha, REAL beta)
{
    OPEN_SUMS_BEGIN(space);
    const result to = {out, alpha, beta};
    const uint first = get_group_id(0) * THREADS;
    const position open_row = seams[first].row;
    number earlier = 0, carried = 0;
    for (uint batch = 0; batch < first && seams[first - batch - 1].open_row == open_row; batch += 8 * THREADS) {
        UNROLLED
        for (uint k = 0; k < 8; k++) {
            const uint back = batch + k * THREADS + get_local_id(0);
            global const seam *other = &seams[sub_sat(first - 1, back)];
            const number tail = other->tail;
            earlier += (back < first) & (other->open_row == open_row) ? tail : (number)(0);
        }
    }
    pass_on(space, earlier, false, &carried);
    barrier(CLK_LOCAL_MEM_FENCE);
    join_batch(space, &to, seams, first, count, 1, &carried);
}
