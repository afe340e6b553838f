#include "driver/copy.h"

#include "base/log.h"
#include "base/numbers.h"
#include "driver/codes.h"
#include "driver/context.h"
#include "driver/queue.h"

static cl_int enqueue_row(cl_command_queue queue, view to, view from, size_t bytes, cl_event *done)
{
    if (!from.buffer)
        return cl.EnqueueWriteBuffer(queue, to.buffer, CL_FALSE, to.offset, bytes, from.host, 0, NULL, done);
    if (!to.buffer)
        return cl.EnqueueReadBuffer(queue, from.buffer, CL_FALSE, from.offset, bytes, to.host, 0, NULL, done);
    return cl.EnqueueCopyBuffer(queue, from.buffer, to.buffer, from.offset, to.offset, bytes, 0, NULL, done);
}

static cl_int enqueue_box(cl_command_queue queue, view to, view from, extent shape, cl_event *done)
{
    const size_t region[3] = {shape.row_bytes, shape.rows, shape.slices};
    const size_t to_origin[3] = {to.offset};
    const size_t from_origin[3] = {from.offset};
    if (!from.buffer)
        return cl.EnqueueWriteBufferRect(queue, to.buffer, CL_FALSE, to_origin, from_origin, region, to.pitch.row,
                                         to.pitch.slice, from.pitch.row, from.pitch.slice, from.host, 0, NULL, done);
    if (!to.buffer)
        return cl.EnqueueReadBufferRect(queue, from.buffer, CL_FALSE, from_origin, to_origin, region, from.pitch.row,
                                        from.pitch.slice, to.pitch.row, to.pitch.slice, to.host, 0, NULL, done);
    return cl.EnqueueCopyBufferRect(queue, from.buffer, to.buffer, from_origin, to_origin, region, from.pitch.row,
                                    from.pitch.slice, to.pitch.row, to.pitch.slice, 0, NULL, done);
}

/* OpenCL wants a slice pitch of whole rows, and no fewer than the slice has. */
static bool driver_takes(pitches pitch, extent shape)
{
    return pitch.slice % pitch.row == 0 && pitch.slice / pitch.row >= shape.rows;
}

/* Within one buffer, OpenCL wants both ends to have the same pitches. */
static bool pitches_clash(view to, view from)
{
    return to.buffer == from.buffer && (to.pitch.row != from.pitch.row || to.pitch.slice != from.pitch.slice);
}

/* A box that the driver does not take goes in two halves, down to plain rows. That is also the way round NVIDIA's,
 * which wants room in the buffer for a whole pitch after the last row's start, and round a test for overlap that
 * accuses rows which only interleave. */
static cl_int enqueue_in_parts(cl_command_queue queue, view to, view from, extent shape, cl_event *done)
{
    extent_simplify(&shape, &to.pitch, &from.pitch);
    if (shape.rows == 1)
        return enqueue_row(queue, to, from, shape.row_bytes, done);
    if (driver_takes(to.pitch, shape) && driver_takes(from.pitch, shape) && !pitches_clash(to, from)) {
        const cl_int code = enqueue_box(queue, to, from, shape, done);
        if (code != CL_INVALID_VALUE && code != CL_MEM_COPY_OVERLAP)
            return code;
        log_line(FERRY_LOG_DEBUG,
                 "the driver refused %zu x %zu x %zu bytes from offset %zu, pitch %zu, to %zu, pitch %zu",
                 shape.row_bytes, shape.rows, shape.slices, from.offset, from.pitch.row, to.offset, to.pitch.row);
    }

    piece first = {.shape = shape};
    piece rest = {.shape = shape};
    if (shape.slices > 1)
        rest.shape.slices -= rest.z = first.shape.slices = shape.slices / 2;
    else
        rest.shape.rows -= rest.y = first.shape.rows = shape.rows / 2;
    cl_int code = enqueue_in_parts(queue, to, from, first.shape, NULL);
    if (code != CL_SUCCESS)
        return code;
    code = enqueue_in_parts(queue, view_of_piece(to, rest), view_of_piece(from, rest), rest.shape, done);
    if (code != CL_SUCCESS)
        cl.Finish(queue);
    return code;
}

ferry_status enqueue_copy(cl_command_queue queue, view to, view from, extent shape, cl_event *done)
{
    return driver_check(enqueue_in_parts(queue, to, from, shape, done), "queue the copy");
}

ferry_status enqueue_copy_and_flush(cl_command_queue queue, view to, view from, extent shape, cl_event *done)
{
    const ferry_status status = enqueue_copy(queue, to, from, shape, done);
    if (status != FERRY_OK)
        return status;
    const cl_int code = cl.Flush(queue);
    if (code != CL_SUCCESS)
        cl.Finish(queue);
    return driver_check(code, "start the copy");
}

ferry_status enqueue_copy_to_neighbour(const driver_context *context, cl_command_queue queue, view to, view from,
                                       size_t bytes, cl_event *done)
{
    neighbour_copy enqueue = context->hardware->neighbours.enqueue_copy;
    return driver_check(enqueue(queue, from.buffer, to.buffer, from.offset, to.offset, bytes, 0, NULL, done),
                        "queue the copy between the two devices");
}

bool fill_is_direct(view to, size_t bytes, size_t value_bytes)
{
    /* NVIDIA's fill counts in 32 bits: it cuts a larger size short, and faults at an offset that looks negative. */
    return (value_bytes & (value_bytes - 1)) == 0 && to.offset % value_bytes == 0 && to.offset + bytes <= INT32_MAX;
}

ferry_status enqueue_fill(const driver_context *context, cl_command_queue queue, view to, size_t bytes,
                          const char *value, size_t value_bytes, cl_event *done)
{
    cl_event spare = NULL;
    if (!done && context->hardware->quirks->fills_need_an_event)
        done = &spare;
    const cl_int code = cl.EnqueueFillBuffer(queue, to.buffer, value, value_bytes, to.offset, bytes, 0, NULL, done);
    if (code == CL_SUCCESS)
        event_release(&spare);
    return driver_check(code, "queue the fill");
}

ferry_status enqueue_fill_from_seed(cl_command_queue queue, view to, size_t bytes, const char *seed, size_t seed_bytes)
{
    cl_int code = cl.EnqueueWriteBuffer(queue, to.buffer, CL_FALSE, to.offset, seed_bytes, seed, 0, NULL, NULL);
    for (size_t done = seed_bytes; done < bytes && code == CL_SUCCESS; done *= 2)
        code = cl.EnqueueCopyBuffer(queue, to.buffer, to.buffer, to.offset, to.offset + done,
                                    smaller(done, bytes - done), 0, NULL, NULL);
    return driver_check(code, "queue the fill");
}

ferry_status enqueue_map(cl_command_queue queue, view mapped, size_t bytes, bool reads, char **host, cl_event *done)
{
    const cl_map_flags use = reads ? CL_MAP_READ : CL_MAP_WRITE_INVALIDATE_REGION;
    cl_int code = CL_SUCCESS;
    *host = cl.EnqueueMapBuffer(queue, mapped.buffer, CL_FALSE, use, mapped.offset, bytes, 0, NULL, done, &code);
    return driver_check(code, "map the memory for a copy");
}

ferry_status enqueue_unmap(cl_command_queue queue, view mapped, char *host, cl_event *done)
{
    return driver_check(cl.EnqueueUnmapMemObject(queue, mapped.buffer, host, 0, NULL, done),
                        "unmap the memory after a copy");
}
