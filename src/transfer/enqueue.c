#include "transfer/enqueue.h"

#include "base/log.h"
#include "device/await.h"
#include "driver/codes.h"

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

ferry_status enqueue_copy_and_wait(ferry_device *device, cl_command_queue queue, view to, view from, extent shape)
{
    cl_event done = NULL;
    const ferry_status status = enqueue_copy_and_flush(queue, to, from, shape, &done);
    return device_finish_event(device, &done) == FERRY_OK ? status : FERRY_ERR_DEVICE_LOST;
}
