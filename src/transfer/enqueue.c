#include "transfer/enqueue.h"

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

static cl_int enqueue_slice_by_slice(cl_command_queue queue, view to, view from, extent shape, cl_event *done)
{
    cl_int code = CL_SUCCESS;
    for (size_t z = 0; z < shape.slices && code == CL_SUCCESS; z++) {
        const piece slice = {.z = z, .shape = {shape.row_bytes, shape.rows, 1}};
        view to_slice = view_of_piece(to, slice);
        view from_slice = view_of_piece(from, slice);
        to_slice.pitch.slice = from_slice.pitch.slice = 0;
        code = enqueue_box(queue, to_slice, from_slice, slice.shape, z + 1 == shape.slices ? done : NULL);
    }
    if (code != CL_SUCCESS)
        cl.Finish(queue);
    return code;
}

ferry_status enqueue_copy(cl_command_queue queue, view to, view from, extent shape, cl_event *done)
{
    extent_simplify(&shape, &to.pitch, &from.pitch);
    cl_int code;
    if (shape.rows == 1)
        code = enqueue_row(queue, to, from, shape.row_bytes, done);
    else if (driver_takes(to.pitch, shape) && driver_takes(from.pitch, shape))
        code = enqueue_box(queue, to, from, shape, done);
    else
        code = enqueue_slice_by_slice(queue, to, from, shape, done);
    return driver_check(code, "queue the copy");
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
