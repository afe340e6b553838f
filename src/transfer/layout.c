#include "transfer/layout.h"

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

static uintptr_t row_start(extent shape, uintptr_t base, pitches pitch, size_t row)
{
    return base + row / shape.rows * pitch.slice + row % shape.rows * pitch.row;
}

bool extents_overlap(extent shape, uintptr_t a, pitches a_pitch, uintptr_t b, pitches b_pitch)
{
    if (!ranges_overlap(a, extent_span(shape, a_pitch), b, extent_span(shape, b_pitch)))
        return false;
    /* The rows of each end rise, so one pass through both finds any pair that meets. */
    const size_t rows = shape.rows * shape.slices;
    for (size_t i = 0, j = 0; i < rows && j < rows;) {
        const uintptr_t a_row = row_start(shape, a, a_pitch, i);
        const uintptr_t b_row = row_start(shape, b, b_pitch, j);
        if (ranges_overlap(a_row, shape.row_bytes, b_row, shape.row_bytes))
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
