/* Reads, writes, copies and fills. */
#include "icd/driver/driver.h"

#include <stdlib.h>
#include <string.h>

/* NVIDIA's driver takes the bytes of a pageable write of up to this size at the call, not in queue order. */
#define TAKEN_AT_THE_CALL (16 * KIB)

/* One end of a copy, in a buffer or else in host memory. */
typedef struct {
    cl_mem buffer;
    const char *host;
    const size_t *origin;
    size_t row_pitch;
    size_t slice_pitch;
    size_t offset; /* worked out from `origin`, like `span` */
    size_t span;
} end;

typedef struct {
    end to;
    end from;
    size_t region[3];
    char taken[];
} copy_work;

static size_t row_offset(const end *place, const size_t *region, size_t row)
{
    return place->offset + row / region[1] * place->slice_pitch + row % region[1] * place->row_pitch;
}

static char *row_address(const end *place, const size_t *region, size_t row)
{
    return (place->buffer ? buffer_storage(place->buffer) : (char *)place->host) + row_offset(place, region, row);
}

static void copy_rows(const end *to, const end *from, const size_t *region)
{
    for (size_t row = 0; row < region[1] * region[2]; row++)
        memcpy(row_address(to, region, row), row_address(from, region, row), region[0]);
}

static cl_int run_copy(void *work)
{
    const copy_work *copy = work;
    copy_rows(&copy->to, &copy->from, copy->region);
    return CL_SUCCESS;
}

static cl_int resolve(const char *call, end *place, const size_t *region)
{
    if (!place->host && buffer_check(call, place->buffer) != CL_SUCCESS)
        return CL_INVALID_MEM_OBJECT;
    if (region[0] == 0 || region[1] == 0 || region[2] == 0)
        return report(CL_INVALID_VALUE, call, "the region is empty");
    place->row_pitch = place->row_pitch ? place->row_pitch : region[0];
    place->slice_pitch = place->slice_pitch ? place->slice_pitch : region[1] * place->row_pitch;
    if (place->row_pitch < region[0] || place->slice_pitch < region[1] * place->row_pitch ||
        place->slice_pitch % place->row_pitch != 0)
        return report(CL_INVALID_VALUE, call, "a pitch is too small, or a slice is not whole rows");

    place->offset = place->origin[0] + place->origin[1] * place->row_pitch + place->origin[2] * place->slice_pitch;
    place->span = row_offset(place, region, region[1] * region[2] - 1) + region[0] - place->offset;
    if (place->buffer && capped_sum(place->offset, place->span) > place->buffer->bytes)
        return report(CL_INVALID_VALUE, call, "the region leaves the buffer");
    return CL_SUCCESS;
}

static cl_int check_within_buffer(const char *call, const end *to, const end *from, const size_t *region)
{
    if (to->buffer == from->buffer && (to->row_pitch != from->row_pitch || to->slice_pitch != from->slice_pitch))
        return report(CL_INVALID_VALUE, call, "the two ends are in one buffer and have different pitches");
    const size_t rows = region[1] * region[2];
    for (size_t i = 0, j = 0; i < rows && j < rows;) {
        const size_t written = to->buffer->origin + row_offset(to, region, i);
        const size_t read = from->buffer->origin + row_offset(from, region, j);
        if (ranges_overlap(written, region[0], read, region[0]))
            return report(CL_MEM_COPY_OVERLAP, call, "the two ends overlap");
        written < read ? i++ : j++;
    }
    return CL_SUCCESS;
}

static copy_work *plan(end to, end from, const size_t *region)
{
    const size_t bytes = region[0] * region[1] * region[2];
    const bool takes_now = from.host && bytes <= TAKEN_AT_THE_CALL && !is_pinned(from.host + from.offset, from.span);
    copy_work *work = allocate_zeroed(sizeof *work + (takes_now ? bytes : 0));
    *work = (copy_work){to, from, {region[0], region[1], region[2]}};
    if (takes_now) {
        work->from = (end){.host = work->taken, .row_pitch = region[0], .slice_pitch = region[0] * region[1]};
        /* Without the lock: the program's memory may be protected, with a fault handler that calls the driver. */
        pthread_mutex_unlock(&driver_lock);
        copy_rows(&work->from, &from, region);
        pthread_mutex_lock(&driver_lock);
    }
    return work;
}

static cl_int enqueue_copy(request wanted, end to, end from, const size_t *region)
{
    LOCK_UNTIL_RETURN;
    cl_int code = resolve(wanted.call, &to, region);
    if (code == CL_SUCCESS)
        code = resolve(wanted.call, &from, region);
    if (code == CL_SUCCESS && to.buffer && from.buffer && to.buffer->root == from.buffer->root)
        code = check_within_buffer(wanted.call, &to, &from, region);
    if (code == CL_SUCCESS && from.host && to.buffer &&
        (to.buffer->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_READ_ONLY)))
        code = report(CL_INVALID_OPERATION, wanted.call, "the buffer's flags forbid the host to write it");
    if (code == CL_SUCCESS && to.host && from.buffer &&
        (from.buffer->flags & (CL_MEM_HOST_NO_ACCESS | CL_MEM_HOST_WRITE_ONLY)))
        code = report(CL_INVALID_OPERATION, wanted.call, "the buffer's flags forbid the host to read it");
    if (code != CL_SUCCESS)
        return code;

    const buffer_use uses[] = {{to.buffer, true}, {from.buffer, false}};
    wanted.uses = to.buffer ? uses : uses + 1;
    wanted.use_count = to.buffer && from.buffer ? 2 : 1;
    const end *on_host = to.host ? &to : &from;
    if (on_host->host) {
        wanted.host = on_host->host + on_host->offset;
        wanted.host_bytes = on_host->span;
    }
    wanted.run = run_copy;
    wanted.work = plan(to, from, region);
    code = command_enqueue(&wanted);
    counts.peer_copies += code == CL_SUCCESS && wanted.reaches_peer;
    return code;
}

/* These rely on the names that every enqueue below gives its parameters. */
#define REQUEST(name, kind, blocks) \
    ((request){name, kind, queue, blocks, .awaited_count = awaited_count, .awaited = awaited, .event = event})
#define AT(offset)              \
    .origin = (const size_t[3]) \
    {                           \
        offset                  \
    }
#define ROW(bytes) ((const size_t[3]){bytes, 1, 1})

static cl_int read_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes,
                          void *host, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    return enqueue_copy(REQUEST("clEnqueueReadBuffer", CL_COMMAND_READ_BUFFER, blocking), (end){.host = host, AT(0)},
                        (end){buffer, AT(offset)}, ROW(bytes));
}

static cl_int write_buffer(cl_command_queue queue, cl_mem buffer, cl_bool blocking, size_t offset, size_t bytes,
                           const void *host, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    return enqueue_copy(REQUEST("clEnqueueWriteBuffer", CL_COMMAND_WRITE_BUFFER, blocking), (end){buffer, AT(offset)},
                        (end){.host = host, AT(0)}, ROW(bytes));
}

static cl_int copy_buffer(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                          size_t bytes, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    return enqueue_copy(REQUEST("clEnqueueCopyBuffer", CL_COMMAND_COPY_BUFFER, false), (end){to, AT(to_offset)},
                        (end){from, AT(from_offset)}, ROW(bytes));
}

static cl_int check_peers(const char *call, cl_command_queue queue, cl_mem from, cl_mem to)
{
    LOCK_UNTIL_RETURN;
    if (object_check(call, queue, QUEUE) != CL_SUCCESS || buffer_check(call, from) != CL_SUCCESS ||
        buffer_check(call, to) != CL_SUCCESS)
        return CL_INVALID_VALUE;
    cl_device_id a = from->base.context->device;
    cl_device_id b = to->base.context->device;
    if (queue->base.context != from->base.context && queue->base.context != to->base.context)
        return report(CL_INVALID_CONTEXT, call, "neither buffer belongs to the queue's context");
    if (a == b || a->platform != b->platform || a->model != b->model)
        return report(CL_INVALID_CONTEXT, call, "the buffers' devices are not each other's peers");
    return from->base.context->lost || to->base.context->lost ? CL_OUT_OF_RESOURCES : CL_SUCCESS;
}

cl_int copy_between_peers(cl_command_queue queue, cl_mem from, cl_mem to, size_t from_offset, size_t to_offset,
                          size_t bytes, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    request wanted = REQUEST("clEnqueueCopyBufferP2PAMD", CL_COMMAND_COPY_BUFFER, false);
    wanted.reaches_peer = true;
    const cl_int code = check_peers(wanted.call, queue, from, to);
    if (code != CL_SUCCESS)
        return code;
    return enqueue_copy(wanted, (end){to, AT(to_offset)}, (end){from, AT(from_offset)}, ROW(bytes));
}

static cl_int read_box(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *buffer_origin,
                       const size_t *host_origin, const size_t *region, size_t buffer_row, size_t buffer_slice,
                       size_t host_row, size_t host_slice, void *host, cl_uint awaited_count, const cl_event *awaited,
                       cl_event *event)
{
    return enqueue_copy(REQUEST("clEnqueueReadBufferRect", CL_COMMAND_READ_BUFFER_RECT, blocking),
                        (end){.host = host, host_origin, host_row, host_slice},
                        (end){buffer, .origin = buffer_origin, buffer_row, buffer_slice}, region);
}

static cl_int write_box(cl_command_queue queue, cl_mem buffer, cl_bool blocking, const size_t *buffer_origin,
                        const size_t *host_origin, const size_t *region, size_t buffer_row, size_t buffer_slice,
                        size_t host_row, size_t host_slice, const void *host, cl_uint awaited_count,
                        const cl_event *awaited, cl_event *event)
{
    return enqueue_copy(REQUEST("clEnqueueWriteBufferRect", CL_COMMAND_WRITE_BUFFER_RECT, blocking),
                        (end){buffer, .origin = buffer_origin, buffer_row, buffer_slice},
                        (end){.host = host, host_origin, host_row, host_slice}, region);
}

static cl_int copy_box(cl_command_queue queue, cl_mem from, cl_mem to, const size_t *from_origin,
                       const size_t *to_origin, const size_t *region, size_t from_row, size_t from_slice, size_t to_row,
                       size_t to_slice, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    return enqueue_copy(REQUEST("clEnqueueCopyBufferRect", CL_COMMAND_COPY_BUFFER_RECT, false),
                        (end){to, .origin = to_origin, to_row, to_slice},
                        (end){from, .origin = from_origin, from_row, from_slice}, region);
}

typedef struct {
    cl_mem buffer;
    size_t offset;
    size_t bytes;
    size_t value_bytes;
    char value[128];
} fill_work;

static cl_int run_fill(void *work)
{
    const fill_work *fill = work;
    char *to = memcpy(buffer_storage(fill->buffer) + fill->offset, fill->value, fill->value_bytes);
    for (size_t done = fill->value_bytes; done < fill->bytes; done *= 2)
        memcpy(to + done, to, smaller(done, fill->bytes - done));
    return CL_SUCCESS;
}

static cl_int fill_buffer(cl_command_queue queue, cl_mem buffer, const void *value, size_t value_bytes, size_t offset,
                          size_t bytes, cl_uint awaited_count, const cl_event *awaited, cl_event *event)
{
    LOCK_UNTIL_RETURN;
    request wanted = REQUEST("clEnqueueFillBuffer", CL_COMMAND_FILL_BUFFER, false);
    const cl_int code = resolve(wanted.call, &(end){buffer, AT(offset)}, ROW(bytes));
    if (code != CL_SUCCESS)
        return code;
    fill_work work = {buffer, offset, bytes, .value_bytes = value_bytes};
    if (value_bytes == 0 || value_bytes > sizeof work.value || (value_bytes & (value_bytes - 1)) != 0 ||
        offset % value_bytes != 0 || bytes % value_bytes != 0)
        return report(CL_INVALID_VALUE, wanted.call, "a pattern of %zu bytes does not suit the region", value_bytes);
    memcpy(work.value, value, value_bytes);
    wanted.uses = &(buffer_use){buffer, true};
    wanted.use_count = 1;
    wanted.run = run_fill;
    wanted.work = duplicate(&work, sizeof work);
    return command_enqueue(&wanted);
}

void copy_add_calls(void)
{
    dispatch.clEnqueueReadBuffer = read_buffer;
    dispatch.clEnqueueWriteBuffer = write_buffer;
    dispatch.clEnqueueCopyBuffer = copy_buffer;
    dispatch.clEnqueueReadBufferRect = read_box;
    dispatch.clEnqueueWriteBufferRect = write_box;
    dispatch.clEnqueueCopyBufferRect = copy_box;
    dispatch.clEnqueueFillBuffer = fill_buffer;
}
