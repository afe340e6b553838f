/* The sparse product on a GPU. A block walks its stretch of the path in tiles. It reads a tile's entries densely and
 * leaves their products in local memory, where each thread adds VECTORS neighbours and a scan joins the threads. */
#include <ferry/kernels/spmv.h>

#include <ferry/block.h>

/* A sum, and whether a row has ended before it. */
typedef JOIN(REAL, 2) open_sum;

FERRY_INLINE open_sum extend(open_sum a, open_sum b)
{
    return b.y != 0 ? b : (open_sum)(a.x + b.x, a.y);
}

FERRY_DEFINE_BLOCK_OPERATOR(open, open_sum, extend, (open_sum)(0))

FERRY_INLINE REAL pass_real_on(ferry_block block, REAL tail, bool ends_row, REAL *carried)
{
    const open_sum start = {*carried, 0};
    open_sum all;
    const open_sum before = ferry_block_exclusive_open(block, (open_sum)(tail, (REAL)ends_row), &all);
    *carried = extend(start, all).x;
    return extend(start, before).x;
}

/* Takes the sum of what follows this thread's last row, and returns what its first row has in earlier threads.
 * `carried` is the same for the whole block, before and after. */
FERRY_INLINE number pass_on(ferry_block block, number tail, bool ends_row, number *carried)
{
#if COMPLEX
    REAL real = carried->x, imaginary = carried->y;
    number before;
    before.x = pass_real_on(block, tail.x, ends_row, &real);
    before.y = pass_real_on(block, tail.y, ends_row, &imaginary);
    *carried = (number)(real, imaginary);
    return before;
#else
    return pass_real_on(block, tail, ends_row, carried);
#endif
}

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

#if STREAMS && defined(FERRY_WARP_PTX) && !COMPLEX
#define STREAMED(T, type, constraint)                                                                               \
    FERRY_OVERLOADED_ T read_once(global const T *from)                                                             \
    {                                                                                                               \
        T value;                                                                                                    \
        if (STREAMS == 1)                                                                                           \
            __asm__("ld.global.nc.L1::no_allocate" type " %0, [%1];" : "=" constraint(value) : "l"(from));          \
        else if (STREAMS == 2)                                                                                      \
            __asm__("ld.global.cs" type " %0, [%1];" : "=" constraint(value) : "l"(from));                          \
        else                                                                                                        \
            __asm__("ld.global.nc.L1::evict_first.L2::256B" type " %0, [%1];" : "=" constraint(value) : "l"(from)); \
        return value;                                                                                               \
    }
STREAMED(int, ".s32", "r")
STREAMED(float, ".f32", "f")
STREAMED(double, ".f64", "d")
#else
#define read_once(from) (*(from))
#endif

FERRY_INLINE void load_entries(entries *mine, global const INDEX *indices, global const number *values, const tile *at)
{
    const uint thread = get_local_id(0);
    global const INDEX *index = indices + at->first_entry + thread;
    global const number *value = values + at->first_entry + thread;
    const int left = (int)at->entries - (int)thread;
    UNROLLED
    for (int v = 0; v < VECTORS; v++)
        mine->indices[v] = v * THREADS < left ? read_once(index + v * THREADS) : 0;
    UNROLLED
    for (int v = 0; v < VECTORS; v++)
        mine->values[v] = v * THREADS < left ? read_once(value + v * THREADS) : (number)(0);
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
FERRY_INLINE void add_rows(ferry_block block, FERRY_SHARED_ number *products, uint ends, number *carried)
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
    const number before = pass_on(block, sum, ends != 0, carried);
    if (ends != 0)
        mine[31 - clz(ends & -ends)] += before;
}

kernel BLOCK void spmv(global number *restrict out, global seam *restrict seams, global const number *restrict in,
                       global const OFFSET *restrict offsets, global const INDEX *restrict indices,
                       global const number *restrict values, FAULT_PARAMETERS(bad_offset), FAULT_PARAMETERS(bad_index),
                       position rows, INDEX_BITS last_column, position count, position stretch, REAL alpha, REAL beta)
{
    local number products[TILE];
    local uint row_ends[THREADS];
    local position rows_before[THREADS];
    FERRY_BLOCK_BEGIN(block);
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
        add_rows(block, products, ends, &carried);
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
}

/* Each block joins THREADS seams. The row that is open before them may reach far back, so it first adds that up. */
kernel BLOCK void join_seams(global number *out, global const seam *seams, uint count, REAL alpha, REAL beta)
{
    FERRY_BLOCK_BEGIN(block);
    const result to = {out, alpha, beta};
    const uint thread = get_local_id(0), first = get_group_id(0) * THREADS, index = first + thread;
    const seam mine = seams[min(index, count - 1)];
    const bool ends_row = index < count && mine.row != mine.open_row;
    const position open_row = seams[first].row;
    number earlier = 0, carried = 0;
    for (uint batch = 0; batch < first && seams[first - batch - 1].open_row == open_row; batch += 8 * THREADS) {
        UNROLLED
        for (uint k = 0; k < 8; k++) {
            const uint back = batch + k * THREADS + thread;
            global const seam *other = &seams[sub_sat(first - 1, back)];
            const number tail = other->tail;
            earlier += (back < first) & (other->open_row == open_row) ? tail : (number)(0);
        }
    }
    pass_on(block, earlier, false, &carried);
    const number before = pass_on(block, mine.tail, ends_row, &carried);
    if (ends_row && index > 0)
        store_row(&to, mine.row, before + mine.head);
}
