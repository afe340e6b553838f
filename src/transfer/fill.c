/* Writing one value over a range. */
#include "base/numbers.h"
#include "device/await.h"
#include "driver/copy.h"
#include "driver/queue.h"
#include "memory/memory.h"
#include "transfer/transfer.h"

#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t value_bytes;
    char value[FERRY_MAX_FILL_VALUE];
} fill_body;

static void fill_host(char *to, size_t bytes, const fill_body *fill)
{
    /* Each pass repeats what is there, from a start that stays in the cache. */
    const size_t longest_pass = round_up(32 * KIB, fill->value_bytes);
    memcpy(to, fill->value, fill->value_bytes);
    for (size_t done = fill->value_bytes; done < bytes;) {
        const size_t pass = smaller(smaller(done, longest_pass), bytes - done);
        memcpy(to + done, to, pass);
        done += pass;
    }
}

/* The first copies of the value, which stay alive until the driver has read them. */
typedef struct {
    completion_handler handler;
    char bytes[];
} seed;

static void free_seed(completion_handler *self, bool succeeded)
{
    (void)succeeded;
    free(CONTAINER_OF(self, seed, handler));
}

static ferry_status fill_buffer(const fill_body *fill, const command_turn *turn, const driver_context *context,
                                cl_command_queue queue, placement place, size_t bytes, cl_event *done)
{
    const view to = {.buffer = place.buffer->handle, .offset = place.offset};
    if (fill_is_direct(to, bytes, fill->value_bytes))
        return enqueue_fill(context, queue, to, bytes, fill->value, fill->value_bytes, done);
    const size_t seed_bytes = smaller(bytes, round_up(8 * KIB, fill->value_bytes));
    seed *start = malloc(sizeof *start + seed_bytes);
    if (!start)
        return error_out_of_host_memory();
    start->handler = (completion_handler){.run = free_seed};
    fill_host(start->bytes, seed_bytes, fill);
    turn_on_completion(turn, &start->handler);
    return enqueue_fill_from_seed(queue, to, bytes, start->bytes, seed_bytes);
}

ferry_status transfer_enqueue_byte_fill(const command_turn *turn, placement to, size_t bytes, unsigned char value)
{
    return fill_buffer(&(fill_body){1, {(char)value}}, turn, &turn->device->driver, turn->queue, to, bytes, NULL);
}

static ferry_status run_fill(const command *self, command_turn *turn)
{
    const placement to = turn->places[0];
    const size_t bytes = self->ranges[0].bytes;
    ferry_device *owner = to.host ? NULL : self->ranges[0].storage->device;
    if (owner && owner == turn->device)
        return fill_buffer(self->body, turn, &owner->driver, turn->queue, to, bytes, turn_event(turn));
    ferry_status status = turn_drain(turn);
    if (status != FERRY_OK)
        return status;
    if (owner)
        status = fill_buffer(self->body, turn, &owner->driver, owner->driver.service_queue, to, bytes, NULL);
    turn->finished = turn_pause(turn);
    if (to.host)
        fill_host(to.host, bytes, self->body);
    const cl_int code = owner ? queue_finish(owner->driver.service_queue) : CL_SUCCESS;
    return turn_resume(turn, code == CL_SUCCESS ? status : device_lose(owner, code));
}

bool transfer_fill_repeats(const command *fill, size_t bytes, uint64_t *value)
{
    const fill_body *body = fill->body;
    char first[sizeof *value] = {0};
    bool repeats = true;
    for (size_t i = 0; i < bytes * body->value_bytes; i++) {
        if (i < bytes)
            first[i] = body->value[i % body->value_bytes];
        repeats &= first[i % bytes] == body->value[i % body->value_bytes];
    }
    memcpy(value, first, sizeof *value);
    return repeats;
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
    if (!range_is_on_host(&source))
        return error_set(FERRY_ERR_INVALID,
                         "the fill's value is in device memory. Pass the address of a host variable.");
    return FERRY_OK;
}

ferry_status ferry_fill_at(ferry_site site, ferry_stream *stream, void *to, const void *value, size_t value_bytes,
                           size_t count)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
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
    fill_body fill = {.value_bytes = value_bytes};
    memcpy(fill.value, value, value_bytes);
    static const command_type type = {.run = run_fill, .kind = COMMAND_FILL, .label = "fill"};
    stream_begin(stream);
    stream_submit(
        stream,
        &(command){
            .type = &type, .site = site, .ranges = &range, .range_count = 1, .body = &fill, .body_bytes = sizeof fill});
    return stream_end(site, stream);
}
