/* The sparse product on a CPU: a thread walks its stretch of the path, row by row. */
#include <ferry/kernels/spmv.h>

/* A long row has this many sums, so that no addition waits for the one before it. */
#define SUMS 8

typedef struct {
    global const number *in;
    global const INDEX *indices;
    global const number *values;
    INDEX_BITS last_column;
    position bad_entry; /* plus one */
} matrix;

FERRY_INLINE number product(matrix *a, ulong entry)
{
    const INDEX_BITS column = a->indices[entry];
    if (__builtin_expect(column > a->last_column, 0)) {
        a->bad_entry = entry + 1;
        return 0;
    }
    return times(a->values[entry], a->in[column]);
}

FERRY_INLINE number add_products(matrix *a, ulong entry, ulong end)
{
    number sum = 0;
    if (__builtin_expect(entry + 4 * SUMS <= end, 0)) {
        number sums[SUMS] = {0};
        for (; entry + SUMS <= end; entry += SUMS) {
            UNROLLED
            for (uint k = 0; k < SUMS; k++)
                sums[k] += product(a, entry + k);
        }
        UNROLLED
        for (uint k = 0; k < SUMS; k++)
            sum += sums[k];
    }
    for (; entry < end; entry++)
        sum += product(a, entry);
    return sum;
}

/* The block's rows after its first. Returns the row at which it stopped, which is early if the offsets are bad. */
FERRY_INLINE position multiply_rows(const result *to, matrix *a, global const OFFSET *offsets, const seam *block,
                                    ulong entry, ulong end_entry)
{
    for (ulong row = block->row + 1; row < block->open_row; row++) {
        const ulong end = offsets[row + 1];
        if (__builtin_expect(end < entry || end > end_entry, 0))
            return row;
        store_row(to, row, add_products(a, entry, end));
        entry = end;
    }
    return block->open_row;
}

FERRY_INLINE void join_all(const result *to, global const seam *seams, uint count)
{
    number carried = seams[0].tail;
    for (uint index = 1; index < count; index++) {
        const seam next = seams[index];
        if (next.row != next.open_row) {
            store_row(to, next.row, carried + next.head);
            carried = 0;
        }
        carried += next.tail;
    }
}

kernel BLOCK void spmv(global number *out, global seam *seams, global const number *in, global const OFFSET *offsets,
                       global const INDEX *indices, global const number *values, FAULT_PARAMETERS(bad_offset),
                       FAULT_PARAMETERS(bad_index), position rows, INDEX_BITS last_column, position count,
                       position stretch, REAL alpha, REAL beta, global uint *arrivals)
{
    local uint is_last;
    const result to = {out, alpha, beta};
    matrix a = {in, indices, values, last_column, 0};
    const uint index = get_group_id(0);
    const position start = index * stretch, stop = min(start + stretch, rows + count);
    seam mine = {0, 0, rows_after(offsets, rows, count, start), rows_after(offsets, rows, count, stop)};

    const position end_entry = stop - mine.open_row;
    position entry = start - mine.row;
    if (mine.row < mine.open_row) {
        const position end = check_row(offsets, mine.row, rows, count, FAULT_ARGUMENTS(bad_offset));
        mine.head = add_products(&a, entry, min(end, end_entry));
        if (index == 0)
            store_row(&to, 0, mine.head);
        /* Two loops, so that neither looks at beta for each row. */
        const result unread = {out, alpha, 0};
        const position reached = beta == 0 ? multiply_rows(&unread, &a, offsets, &mine, end, end_entry)
                                           : multiply_rows(&to, &a, offsets, &mine, end, end_entry);
        for (position row = reached; row < mine.open_row; row++)
            check_row(offsets, row, rows, count, FAULT_ARGUMENTS(bad_offset));
        entry = check_row(offsets, mine.open_row - 1, rows, count, FAULT_ARGUMENTS(bad_offset));
    }
    mine.tail = add_products(&a, entry, end_entry);
    if (a.bad_entry > 0)
        REPORT_FAULT(bad_index, a.bad_entry - 1);
    if (get_num_groups(0) > 1)
        seams[index] = mine;
    if (FINISHES && get_num_groups(0) > 1 && is_last_to_arrive(arrivals, &is_last))
        join_all(&to, seams, get_num_groups(0));
}

kernel BLOCK void join_seams(global number *out, global const seam *seams, uint count, REAL alpha, REAL beta)
{
    const result to = {out, alpha, beta};
    join_all(&to, seams, count);
}
