/* Writing one value over a range. */
#include "base/numbers.h"
#include "device/await.h"
#include "driver/codes.h"
#include "memory/memory.h"
#include "transfer/transfer.h"

#include <stdlib.h>
#include <string.h>

/* The value follows the record, which is as long as that needs. */
typedef struct {
    command header;
    command_range range;
    size_t value_bytes;
    char value[FERRY_MAX_FILL_VALUE];
} fill_command;

static const char *value_of(const fill_command *fill)
{
    return (const char *)fill + offsetof(fill_command, value);
}

static void fill_host(char *to, size_t bytes, const fill_command *fill)
{
    /* Each pass repeats what is there, from a start that stays in the cache. */
    const size_t longest_pass = round_up(32 * KIB, fill->value_bytes);
    memcpy(to, value_of(fill), fill->value_bytes);
    for (size_t done = fill->value_bytes; done < bytes;) {
        const size_t pass = smaller(smaller(done, longest_pass), bytes - done);
        memcpy(to + done, to, pass);
        done += pass;
    }
}

/* The first copies of the value, which stay alive until the driver has read them. */
typedef struct {
    epilogue epilogue;
    char bytes[];
} seed;

static void free_seed(epilogue *self, bool succeeded)
{
    (void)succeeded;
    free(CONTAINER_OF(self, seed, epilogue));
}

/* For what the driver's fill does not take: writes the start, then doubles it with copies. */
static ferry_status fill_by_doubling(const fill_command *fill, cl_command_queue queue, const command_turn *turn)
{
    const command_range *to = &fill->range;
    size_t done = smaller(to->bytes, round_up(8 * KIB, fill->value_bytes));
    seed *start = malloc(sizeof *start + done);
    if (!start)
        return error_out_of_host_memory();
    start->epilogue = (epilogue){.run = free_seed};
    fill_host(start->bytes, done, fill);
    turn_add_epilogue(turn, &start->epilogue);

    cl_int code = cl.EnqueueWriteBuffer(queue, to->buffer, CL_FALSE, to->offset, done, start->bytes, 0, NULL, NULL);
    for (; done < to->bytes && code == CL_SUCCESS; done *= 2)
        code = cl.EnqueueCopyBuffer(queue, to->buffer, to->buffer, to->offset, to->offset + done,
                                    smaller(done, to->bytes - done), 0, NULL, NULL);
    return driver_check(code, "queue the fill");
}

static ferry_status fill_buffer(const fill_command *fill, cl_command_queue queue, const command_turn *turn,
                                cl_event *done)
{
    const command_range *to = &fill->range;
    const size_t size = fill->value_bytes;
    const bool power_of_two = (size & (size - 1)) == 0;
    /* NVIDIA's fill counts in 32 bits: it cuts a larger size short, and faults at an offset that looks negative. */
    const bool is_far = to->offset + to->bytes > INT32_MAX;
    if (!power_of_two || size > FERRY_MAX_FILL_VALUE || to->offset % size != 0 || is_far)
        return fill_by_doubling(fill, queue, turn);
    const cl_int code =
        cl.EnqueueFillBuffer(queue, to->buffer, value_of(fill), size, to->offset, to->bytes, 0, NULL, done);
    return driver_check(code, "queue the fill");
}

ferry_status transfer_enqueue_byte_fill(const command_turn *turn, const command_range *to, unsigned char value)
{
    const fill_command fill = {.range = *to, .value_bytes = 1, .value = {(char)value}};
    return fill_buffer(&fill, turn->queue, turn, NULL);
}

static ferry_status run_fill(command *self, command_turn *turn)
{
    const fill_command *fill = (const fill_command *)self;
    const command_range *to = &fill->range;
    if (to->buffer && to->device == turn->device)
        return fill_buffer(fill, turn->queue, turn, turn_event(turn));
    if (!turn->on_worker)
        return FERRY_PENDING;

    ferry_status status = turn_drain(turn);
    if (status != FERRY_OK)
        return status;
    turn->finished = true;
    if (!to->buffer) {
        fill_host(to->host, to->bytes, fill);
        return FERRY_OK;
    }
    status = fill_buffer(fill, to->device->service_queue, turn, NULL);
    const cl_int code = cl.Finish(to->device->service_queue);
    return code == CL_SUCCESS ? status : device_lose(to->device, code);
}

ferry_status transfer_submit_fill(ferry_site site, ferry_stream *stream, const command_range *to, const void *value,
                                  size_t value_bytes)
{
    static const command_type type = {.run = run_fill, .kind = COMMAND_FILL, .label = "fill"};
    fill_command on_stack;
    const size_t bytes = larger(sizeof on_stack, offsetof(fill_command, value) + value_bytes);
    fill_command *fill = bytes > sizeof on_stack ? malloc(bytes) : &on_stack;
    if (!fill) {
        error_out_of_host_memory();
        return stream_refuse_within(site, stream);
    }
    *fill = (fill_command){
        .header = {.type = &type, .bytes = bytes, .site = site, .ranges = &fill->range, .range_count = 1},
        .range = transfer_end(*to, ACCESS_WRITE),
        .value_bytes = value_bytes,
    };
    memcpy((char *)fill + offsetof(fill_command, value), value, value_bytes);
    const ferry_status status = stream_submit(stream, &fill->header);
    if (fill != &on_stack)
        free(fill);
    return status;
}

static ferry_status check_fill(ferry_site site, const void *to, const void *value, size_t value_bytes)
{
    if (!to)
        return error_null(site, "the fill's destination");
    if (value_bytes == 0 || value_bytes > FERRY_MAX_FILL_VALUE)
        return error_set(FERRY_ERR_INVALID,
                         "the fill's value has %zu bytes. Pass its size, from 1 to %d, then the count.", value_bytes,
                         FERRY_MAX_FILL_VALUE);
    if (!value)
        return error_set(FERRY_ERR_INVALID, "the fill's value is NULL. Pass its address, such as &(int){0}.");
    command_range source;
    if (memory_locate(value, value_bytes, ACCESS_READ, &source) != FERRY_OK)
        return error_prefix("the fill's value: ");
    if (!source.host)
        return error_set(FERRY_ERR_INVALID,
                         "the fill's value is in device memory. Pass the address of a host variable.");
    return FERRY_OK;
}

ferry_status ferry_fill_at(ferry_site site, ferry_stream *stream, void *to, const void *value, size_t value_bytes,
                           size_t count)
{
    const ferry_status status = stream_check(site, stream);
    if (status != FERRY_OK)
        return status;
    if (count == 0)
        return stream_status(site, stream);
    if (check_fill(site, to, value, value_bytes) != FERRY_OK)
        return stream_refuse(site, stream);
    command_range range;
    if (memory_locate(to, capped_product(value_bytes, count), ACCESS_WRITE, &range) != FERRY_OK) {
        error_prefix("the fill's destination: ");
        return stream_refuse(site, stream);
    }
    /* The value may be in memory whose reading waits for the stream, so it is read before the stream is locked. */
    char taken[FERRY_MAX_FILL_VALUE];
    memcpy(taken, value, value_bytes);
    stream_begin(stream);
    transfer_submit_fill(site, stream, &range, taken, value_bytes);
    return stream_end(site, stream);
}
