/* The public copies: checks, then a command. */
#include "base/numbers.h"
#include "memory/image.h"
#include "memory/memory.h"
#include "stream/streams.h"
#include "transfer/copy_record.h"

ferry_status copy_locate_end(ferry_site site, access_mode access, const void *pointer, extent shape, copy_end *end)
{
    const char *name = access == ACCESS_WRITE ? "the copy's destination" : "the copy's source";
    if (!pointer)
        return error_null(site, "%s", name);
    if (memory_locate(pointer, extent_span(shape, end->pitch), access, &end->range) != FERRY_OK)
        return error_prefix("%s: ", name);
    return FERRY_OK;
}

/* OpenCL copies a box within one buffer only if the pitches are equal, and drivers differ on rows that interleave. */
static bool needs_scratch(const copy_end *to, const copy_end *from, extent shape)
{
    return shape.rows > 1 && to->range.storage && to->range.storage == from->range.storage &&
           !range_is_pinned(&to->range);
}

static ferry_status copy_through_scratch(ferry_site site, ferry_stream *stream, const copy_end *to,
                                         const copy_end *from, extent shape)
{
    copy_end scratch = {.pitch = packed_pitches(shape)};
    if (memory_take_scratch(stream_device(stream), stream, extent_bytes(shape), &scratch.range) != FERRY_OK)
        return stream_refuse(site, stream);
    stream_begin(stream);
    transfer_submit_copy(site, stream, &scratch, from, shape);
    transfer_submit_copy(site, stream, to, &scratch, shape);
    const ferry_status status = stream_end(site, stream);
    memory_return_scratch(&scratch.range);
    return status;
}

ferry_status copy_queue(ferry_site site, ferry_stream *stream, void *to, copy_end target, const void *from,
                        copy_end source, extent shape)
{
    if (copy_locate_end(site, ACCESS_WRITE, to, shape, &target) != FERRY_OK ||
        copy_locate_end(site, ACCESS_READ, from, shape, &source) != FERRY_OK)
        return stream_refuse(site, stream);
    extent_simplify(&shape, &target.pitch, &source.pitch);
    if (boxes_overlap((box){(uintptr_t)to, shape, target.pitch}, (box){(uintptr_t)from, shape, source.pitch})) {
        error_set(FERRY_ERR_INVALID, "the copy's destination %p and its source %p overlap. Copy through a third array.",
                  to, from);
        return stream_refuse(site, stream);
    }
    if (needs_scratch(&target, &source, shape))
        return copy_through_scratch(site, stream, &target, &source, shape);

    stream_begin(stream);
    if (!source.is_awaited)
        stream_await_input(stream, &source.range, (box){(uintptr_t)from, shape, source.pitch});
    transfer_submit_copy(site, stream, &target, &source, shape);
    return stream_end(site, stream);
}

static ferry_status copy_row(ferry_site site, ferry_stream *stream, void *to, const void *from, size_t bytes,
                             bool is_awaited)
{
    if (bytes == 0)
        return stream_status(site, stream);
    if (is_image(to) || is_image(from))
        return pixels_copy_whole(site, stream, to, from, bytes);
    const extent shape = extent_of_row(bytes);
    const copy_end end = {.pitch = packed_pitches(shape), .is_awaited = is_awaited};
    return copy_queue(site, stream, to, end, from, end, shape);
}

ferry_status ferry_copy_at(ferry_site site, ferry_stream *stream, void *to, const void *from, size_t bytes)
{
    const ferry_status status = stream_check(site, stream);
    return status == FERRY_OK ? copy_row(site, stream, to, from, bytes, false) : status;
}

ferry_status ferry_copy_wait_at(ferry_site site, ferry_stream *stream, void *to, const void *from, size_t bytes)
{
    if (stream_check_waiter(site, stream) != FERRY_OK)
        return ferry_last_status();
    /* A refusal sticks to the stream, so the wait returns it. */
    copy_row(site, stream, to, from, bytes, true);
    return ferry_wait_at(site, stream);
}

ferry_status copy_complete_pitches(const char *prefix, extent shape, pitches *pitch)
{
    const bool row_is_negative = shape.rows > 1 && is_negative(pitch->row);
    if (row_is_negative || (shape.slices > 1 && is_negative(pitch->slice)))
        return error_set(FERRY_ERR_INVALID,
                         "%s%s_pitch is negative, and a copy only goes forwards. Reverse the order in a kernel.",
                         prefix, row_is_negative ? "row" : "slice");
    if (pitch->row == 0)
        pitch->row = shape.row_bytes;
    if (pitch->slice == 0)
        pitch->slice = capped_product(pitch->row, shape.rows);
    if (pitch->row < shape.row_bytes)
        return error_set(FERRY_ERR_INVALID, "%srow_pitch is %zu, less than a row's %zu bytes. Pitches count bytes.",
                         prefix, pitch->row, shape.row_bytes);
    const size_t slice_span = extent_span((extent){shape.row_bytes, shape.rows, 1}, *pitch);
    if (pitch->slice < slice_span)
        return error_set(FERRY_ERR_INVALID, "%sslice_pitch is %zu, less than a slice's %zu bytes. Pitches count bytes.",
                         prefix, pitch->slice, slice_span);
    return FERRY_OK;
}

static ferry_status read_layout(const ferry_copy_strided_options *copy, extent *shape, pitches *to, pitches *from)
{
    if (copy->slices == FERRY_ZERO)
        return error_set(FERRY_ERR_INVALID, ".slices was computed as 0. Give 1 for a 2D copy, or skip an empty one.");
    *shape = (extent){copy->row_bytes, copy->rows, larger(copy->slices, 1)};
    *to = (pitches){copy->to_row_pitch, copy->to_slice_pitch};
    *from = (pitches){copy->from_row_pitch, copy->from_slice_pitch};
    return copy_complete_pitches("to_", *shape, to) == FERRY_OK ? copy_complete_pitches("from_", *shape, from)
                                                                : FERRY_ERR_INVALID;
}

ferry_status ferry_copy_strided_at(ferry_site site, ferry_stream *stream, const ferry_copy_strided_options *copy)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    ferry_copy_strided_options full;
    if (ferry_read_options_at(site, &full, sizeof full, copy) != FERRY_OK)
        return stream_refuse(site, stream);
    if (full.row_bytes == 0 || full.rows == 0)
        return stream_status(site, stream);

    extent shape;
    copy_end target = {0};
    copy_end source = {0};
    if (read_layout(&full, &shape, &target.pitch, &source.pitch) != FERRY_OK)
        return stream_refuse(site, stream);
    return copy_queue(site, stream, full.to, target, full.from, source, shape);
}

ferry_route ferry_copy_strided_route_at(ferry_site site, const ferry_copy_strided_options *copy)
{
    ferry_copy_strided_options full;
    if (error_check_handle(site, copy, "the options struct") != FERRY_OK ||
        ferry_read_options_at(site, &full, sizeof full, copy) != FERRY_OK)
        return FERRY_ROUTE_NONE;
    if (full.row_bytes == 0 || full.rows == 0)
        full = (ferry_copy_strided_options){.to = full.to, .from = full.from, .rows = 1};

    extent shape;
    copy_end target = {0};
    copy_end source = {0};
    if (read_layout(&full, &shape, &target.pitch, &source.pitch) == FERRY_OK &&
        copy_locate_end(site, ACCESS_WRITE, full.to, shape, &target) == FERRY_OK &&
        copy_locate_end(site, ACCESS_READ, full.from, shape, &source) == FERRY_OK)
        return transfer_route(&target, &source, shape);
    error_locate(site);
    return FERRY_ROUTE_NONE;
}

ferry_route ferry_copy_route_at(ferry_site site, const void *to, const void *from, size_t bytes)
{
    return ferry_copy_strided_route_at(
        site, FERRY_OPTIONS(ferry_copy_strided_options, .to = (void *)to, .from = from, .row_bytes = bytes, .rows = 1));
}
