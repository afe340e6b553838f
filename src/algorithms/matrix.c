/* Checks batches of matrices and copies them to and from the device. Two matrices may interleave without sharing an
 * element, so the test for overlap treats each as a lattice: rows of equal length at two nested strides. */
#include "algorithms/matrix.h"

#include "base/numbers.h"
#include "base/origin.h"

static size_t extent(size_t count, size_t step, size_t each)
{
    return count == 0 || each == 0 ? 0 : capped_sum(capped_product(count - 1, step), each);
}

static size_t span_of(matrix_layout layout)
{
    return extent(layout.batches, layout.batch_step, extent(layout.rows, layout.pitch, layout.columns));
}

static size_t elements_of(matrix_layout layout)
{
    return capped_product(layout.batches, capped_product(layout.rows, layout.columns));
}

/* Equal runs of elements at two nested steps, the longer first. An unused step has a count of 1. */
typedef struct {
    size_t start, run;
    size_t count[2], step[2];
} lattice;

static lattice lattice_of(size_t start, matrix_layout layout)
{
    if (layout.batches > 1 && (layout.batch_step > layout.pitch || layout.rows == 1))
        return (lattice){start, layout.columns, {layout.batches, layout.rows}, {layout.batch_step, layout.pitch}};
    if (layout.rows > 1)
        return (lattice){start, layout.columns, {layout.rows, layout.batches}, {layout.pitch, layout.batch_step}};
    return (lattice){start, layout.columns, {1, 1}, {0, 0}};
}

static size_t lattice_end(lattice x)
{
    return x.start + extent(x.count[0], x.step[0], extent(x.count[1], x.step[1], x.run));
}

static lattice lattice_piece(lattice x, size_t index)
{
    return (lattice){x.start + index * x.step[0], x.run, {x.count[1], 1}, {x.count[1] > 1 ? x.step[1] : 0, 0}};
}

static bool lattices_overlap(lattice x, lattice y);

/* Tries the pieces of x, from `first` on, that reach into the extent of y. */
static bool pieces_overlap(lattice x, size_t first, lattice y)
{
    const size_t first_end = lattice_end(lattice_piece(x, 0));
    if (y.start >= first_end)
        first = larger(first, (y.start - first_end) / x.step[0] + 1);
    for (size_t i = first; i < x.count[0] && x.start + i * x.step[0] < lattice_end(y); i++) {
        if (lattices_overlap(lattice_piece(x, i), y))
            return true;
    }
    return false;
}

static bool lattices_overlap(lattice x, lattice y)
{
    if (x.start >= lattice_end(y) || y.start >= lattice_end(x))
        return false;
    if (x.step[0] != y.step[0])
        return x.step[0] > y.step[0] ? pieces_overlap(x, 0, y) : pieces_overlap(y, 0, x);
    /* With equal steps, as in blocks of one matrix, only the distance between two pieces matters. */
    return x.step[0] == 0 || pieces_overlap(x, 0, lattice_piece(y, 0)) || pieces_overlap(y, 1, lattice_piece(x, 0));
}

static bool overlaps_itself(matrix_layout layout)
{
    const lattice all = lattice_of(0, layout);
    if (all.count[1] > 1 && all.step[1] < all.run)
        return true;
    return all.count[0] > 1 && pieces_overlap(all, 1, lattice_piece(all, 0));
}

matrix matrix_check(job *work, matrix_names names, const void *pointer, ferry_type type, matrix_layout layout,
                    operand_use use)
{
    if (layout.pitch != 0 && layout.pitch < layout.columns)
        job_refuse(work, FERRY_ERR_INVALID,
                   "%s is %zu, but '%s' has %zu elements side by side. Check the layout and the transposes, or leave "
                   "it 0 for a matrix without gaps.",
                   names.pitch, layout.pitch, names.matrix, layout.columns);
    if (layout.pitch == 0 || layout.rows == 1)
        layout.pitch = layout.columns;
    const bool is_shared = layout.batches > 1 && layout.batch_step == 0;
    if (is_shared || layout.batches == 1) {
        layout.batches = 1;
        layout.batch_step = 0;
    }
    const bool pitch_is_negative = is_negative(layout.pitch) && layout.pitch != layout.columns;
    if ((pitch_is_negative || is_negative(layout.batch_step)) && elements_of(layout) > 0)
        job_refuse(work, FERRY_ERR_INVALID,
                   "%s is %lld, and cannot be negative. It would count as a size of '%s', and no memory is that large.",
                   pitch_is_negative ? names.pitch : names.batch_step,
                   (long long)(ptrdiff_t)(pitch_is_negative ? layout.pitch : layout.batch_step), names.matrix);
    matrix array = {operand_check(work, names.matrix, pointer, type, span_of(layout), use), layout, layout};
    if (job_ok(work) && use != OPERAND_READ && array.span.count > 0 && (is_shared || overlaps_itself(layout)))
        job_refuse(work, FERRY_ERR_INVALID,
                   "%s is %zu, so the matrices of '%s' overlap. They follow each other at %zu.", names.batch_step,
                   layout.batch_step, names.matrix, layout.rows * layout.pitch);
    return array;
}

matrix matrix_scratch(job *work, size_t element_bytes, size_t rows, size_t columns, size_t batches)
{
    const matrix_layout dense = {rows, columns, columns, batches, batches > 1 ? capped_product(rows, columns) : 0};
    return (matrix){operand_scratch(work, element_bytes, elements_of(dense)), dense, dense};
}

/* In bytes, since two matrices may differ in their types. */
static lattice given_bytes(const matrix *array)
{
    const size_t size = array->span.element_bytes;
    const matrix_layout given = array->given;
    return lattice_of(
        (uintptr_t)array->span.given,
        (matrix_layout){given.rows, given.columns * size, given.pitch * size, given.batches, given.batch_step * size});
}

bool matrix_check_apart(job *work, const matrix *a, const matrix *b)
{
    if (job_ok(work) && a->span.count > 0 && b->span.count > 0 && lattices_overlap(given_bytes(a), given_bytes(b)))
        job_refuse(work, FERRY_ERR_INVALID, "'%s' and '%s' overlap. Give them separate memory.", a->span.name,
                   b->span.name);
    return job_ok(work);
}

static bool has_gaps(const matrix *array)
{
    return array->span.count > elements_of(array->layout);
}

/* The layouts differ in their pitches and batch steps alone. */
static void copy_rows(job *work, char *to, matrix_layout to_layout, const char *from, matrix_layout from_layout,
                      size_t size)
{
    /* The slices of one strided copy may not interleave. */
    const bool are_slices = to_layout.batch_step / to_layout.rows >= to_layout.pitch &&
                            from_layout.batch_step / from_layout.rows >= from_layout.pitch;
    const size_t slices = are_slices ? to_layout.batches : 1;
    for (size_t i = 0; i < to_layout.batches && job_ok(work); i += slices) {
        WITH_ORIGIN (ORIGIN_STEP, work->name)
            work->status = ferry_copy_strided_at(
                work->site, work->stream,
                FERRY_OPTIONS(ferry_copy_strided_options, .to = to + i * to_layout.batch_step * size,
                              .from = from + i * from_layout.batch_step * size, .row_bytes = to_layout.columns * size,
                              .rows = to_layout.rows, .slices = slices, .to_row_pitch = to_layout.pitch * size,
                              .to_slice_pitch = are_slices ? to_layout.batch_step * size : 0,
                              .from_row_pitch = from_layout.pitch * size,
                              .from_slice_pitch = are_slices ? from_layout.batch_step * size : 0));
    }
}

static void ship_without_gaps(job *work, matrix *array)
{
    const matrix_layout given = array->given;
    const matrix dense = matrix_scratch(work, array->span.element_bytes, given.rows, given.columns, given.batches);
    array->layout = dense.layout;
    array->span.address = dense.span.address;
    array->span.count = dense.span.count;
    if (array->span.use != OPERAND_WRITE)
        copy_rows(work, array->span.address, array->layout, array->span.given, given, array->span.element_bytes);
}

static bool is_host_memory(const void *pointer)
{
    ferry_pointer_info place;
    return ferry_pointer_describe_at(FERRY_NOWHERE, pointer, &place, sizeof place) == FERRY_OK &&
           (place.kind == FERRY_MEM_HOST || place.kind == FERRY_MEM_PINNED);
}

void matrix_ship(job *work, matrix *array)
{
    if (!job_ok(work) || array->span.count == 0)
        return;
    const bool is_input = array->span.use == OPERAND_READ;
    /* A launch may write all of a host range back, and so undo what someone else has put in the gaps meanwhile. */
    if (!is_input && has_gaps(array) && is_host_memory(array->span.given))
        array->span.is_shipped = true;
    /* One long copy beats many short ones, so narrow gaps travel with an input. */
    const bool drops_gaps = is_input ? array->span.count / 2 > elements_of(array->layout) : has_gaps(array);
    if (array->span.is_shipped && drops_gaps)
        ship_without_gaps(work, array);
    else
        operand_ship(work, &array->span);
}

void matrix_return(job *work, const matrix *array)
{
    if (!job_ok(work) || !array->span.is_shipped)
        return;
    if (array->span.count == span_of(array->given))
        operand_return(work, &array->span);
    else
        copy_rows(work, array->span.given, array->given, array->span.address, array->layout, array->span.element_bytes);
}

void matrix_set_aside(job *work, matrix *array)
{
    array->span.is_shipped = true;
    matrix_ship(work, array);
}

bool matrix_is_aligned(const matrix *array, size_t elements)
{
    const matrix_layout *layout = &array->layout;
    const size_t start = (uintptr_t)array->span.address / array->span.element_bytes;
    return (start | layout->columns | layout->pitch | layout->batch_step) % elements == 0;
}

ferry_arg matrix_output(const matrix *array, bool reads)
{
    return operand_range(&array->span, reads || has_gaps(array) ? FERRY_ARG_INOUT : FERRY_ARG_OUT);
}
