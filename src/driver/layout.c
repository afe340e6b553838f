#include "driver/layout.h"

#include "base/numbers.h"

size_t extent_span(extent shape, pitches pitch)
{
    const size_t last_row =
        capped_sum(capped_product(shape.slices - 1, pitch.slice), capped_product(shape.rows - 1, pitch.row));
    return capped_sum(last_row, shape.row_bytes);
}

static void make_slices_rows(extent *shape, pitches *to, pitches *from)
{
    const bool evenly_spaced = to->slice == to->row * shape->rows && from->slice == from->row * shape->rows;
    if (shape->rows == 1) {
        to->row = to->slice;
        from->row = from->slice;
    } else if (!evenly_spaced) {
        return;
    }
    shape->rows *= shape->slices;
    shape->slices = 1;
}

void extent_simplify(extent *shape, pitches *to, pitches *from)
{
    if (shape->rows == 1 && shape->slices == 1) {
        *to = *from = packed_pitches(*shape);
        return;
    }
    if (to->row == shape->row_bytes && from->row == shape->row_bytes)
        *shape = (extent){shape->row_bytes * shape->rows, 1, shape->slices};
    make_slices_rows(shape, to, from);
    if (shape->slices == 1 && to->row == shape->row_bytes && from->row == shape->row_bytes)
        *shape = extent_of_row(extent_bytes(*shape));
    if (shape->rows == 1)
        to->row = from->row = shape->row_bytes;
    if (shape->slices == 1) {
        to->slice = to->row * shape->rows;
        from->slice = from->row * shape->rows;
    }
}

static uintptr_t row_start(box whole, size_t row)
{
    return whole.start + row / whole.shape.rows * whole.pitch.slice + row % whole.shape.rows * whole.pitch.row;
}

/* How many of its rows end at or before the address. */
static size_t rows_before(box whole, uintptr_t address)
{
    size_t low = 0;
    for (size_t high = whole.shape.rows * whole.shape.slices; low < high;) {
        const size_t middle = low + (high - low) / 2;
        if (row_start(whole, middle) + whole.shape.row_bytes <= address)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

bool boxes_overlap(box a, box b)
{
    if (!ranges_overlap(a.start, extent_span(a.shape, a.pitch), b.start, extent_span(b.shape, b.pitch)))
        return false;
    /* The rows of each rise, so one pass through both finds any pair that meets. */
    size_t i = rows_before(a, b.start);
    size_t j = rows_before(b, a.start);
    while (i < a.shape.rows * a.shape.slices && j < b.shape.rows * b.shape.slices) {
        const uintptr_t a_row = row_start(a, i);
        const uintptr_t b_row = row_start(b, j);
        if (ranges_overlap(a_row, a.shape.row_bytes, b_row, b.shape.row_bytes))
            return true;
        if (a_row < b_row)
            i++;
        else
            j++;
    }
    return false;
}

piece extent_next_piece(extent shape, size_t done, size_t most)
{
    const size_t slice_bytes = shape.row_bytes * shape.rows;
    piece next = {.x = done % shape.row_bytes, .y = done % slice_bytes / shape.row_bytes, .z = done / slice_bytes};
    if (next.x > 0 || shape.row_bytes > most)
        next.shape = extent_of_row(smaller(most, shape.row_bytes - next.x));
    else if (next.y > 0 || slice_bytes > most)
        next.shape = (extent){shape.row_bytes, smaller(most / shape.row_bytes, shape.rows - next.y), 1};
    else
        next.shape = (extent){shape.row_bytes, shape.rows, smaller(most / slice_bytes, shape.slices - next.z)};
    return next;
}

view view_of_piece(view whole, piece part)
{
    const size_t skipped = part.z * whole.pitch.slice + part.y * whole.pitch.row + part.x;
    if (whole.buffer)
        whole.offset += skipped;
    else
        whole.host += skipped;
    return whole;
}
