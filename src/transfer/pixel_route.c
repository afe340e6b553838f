/* How pixels travel. The driver moves them only between an image and packed rows on the same device. Any other end
 * is reached by an ordinary copy through scratch memory, and so gets that copy's speed and its order. */
#include "base/numbers.h"
#include "device/await.h"
#include "driver/image.h"
#include "memory/memory.h"
#include "transfer/copy_record.h"

/* The scratch memory of one copy. The upper bound is twice a ring of pinned chunks, which keeps the ring busy. */
#define SMALLEST_BAND (64 * KIB)
#define LARGEST_BAND (64 * MIB)

typedef struct {
    copy_body copy;
    bool is_image[ENDS];
    size_t pixel_bytes;
    bool feeds_download;
} pixel_body;

static ferry_status run_pixels(const command *self, command_turn *turn)
{
    const pixel_body *step = self->body;
    const pixel_view to = {transfer_view(turn->places[TO], step->copy.pitch[TO]), step->is_image[TO]};
    const pixel_view from = {transfer_view(turn->places[FROM], step->copy.pitch[FROM]), step->is_image[FROM]};
    ferry_device *owner = self->ranges[TO].storage->device;
    if (owner == turn->device)
        return enqueue_pixels(turn->queue, to, from, step->copy.shape, step->pixel_bytes, turn_event(turn));

    ferry_status status = turn_drain(turn);
    if (status != FERRY_OK || (status = error_raise(owner->lost)) != FERRY_OK)
        return status;
    turn->finished = turn_pause(turn);
    cl_event done = NULL;
    status = enqueue_pixels(owner->driver.service_queue, to, from, step->copy.shape, step->pixel_bytes, &done);
    return turn_resume(turn, device_complete(owner, owner->driver.service_queue, status, &done));
}

static void describe_pixels(const command *self, const placement *places, command_details *details)
{
    (void)places;
    const pixel_body *step = self->body;
    details->bytes = extent_bytes(step->copy.shape);
    details->route = FERRY_ROUTE_ON_DEVICE;
    details->feeds_download = step->feeds_download;
}

/* What all the steps of one copy share. */
typedef struct {
    ferry_site site;
    ferry_stream *stream;
    size_t pixel_bytes;
    bool is_download;
    command_range scratch[ENDS]; /* beside the image at that end; without storage if it needs none */
} pixel_copy;

static void submit_pixels(const pixel_copy *copy, const copy_end *to, const copy_end *from, extent shape)
{
    static const command_type type = {
        .run = run_pixels, .kind = COMMAND_COPY, .label = "image copy", .describe = describe_pixels};
    command_range ranges[ENDS];
    const pixel_body step = {
        .copy = copy_between(to, from, shape, ranges),
        .is_image = {to->is_image, from->is_image},
        .pixel_bytes = copy->pixel_bytes,
        .feeds_download = copy->is_download,
    };
    stream_submit(copy->stream, &(command){.type = &type,
                                           .site = copy->site,
                                           .ranges = ranges,
                                           .range_count = ENDS,
                                           .body = &step,
                                           .body_bytes = sizeof step});
}

static copy_end end_of_piece(copy_end whole, piece part)
{
    const size_t skipped = part.z * whole.pitch.slice + part.y * whole.pitch.row + part.x;
    whole.range = range_part(whole.range, skipped, extent_span(part.shape, whole.pitch));
    return whole;
}

/* Where the ordinary copy starts or ends: the end itself, or the scratch memory that stands for its image. */
static copy_end linear_end(const copy_end *end, command_range scratch, extent shape)
{
    scratch.bytes = extent_bytes(shape);
    return end->is_image ? (copy_end){.range = scratch, .pitch = packed_pitches(shape)} : *end;
}

static void submit_band(const pixel_copy *copy, copy_end to, copy_end from, extent shape)
{
    const copy_end first = linear_end(&from, copy->scratch[FROM], shape);
    const copy_end last = linear_end(&to, copy->scratch[TO], shape);
    if (from.is_image)
        submit_pixels(copy, &first, &from, shape);

    copy_end target = last;
    copy_end source = first;
    extent simple = shape;
    extent_simplify(&simple, &target.pitch, &source.pitch);
    transfer_submit_copy(copy->site, copy->stream, &target, &source, simple);

    if (to.is_image)
        submit_pixels(copy, &to, &last, shape);
}

/* A band leaves most of the budget to the program, and shrinks to the room that there is. */
static size_t band_for(const copy_end *end)
{
    if (!end->is_image)
        return LARGEST_BAND;
    const ferry_memory_usage usage = memory_measure(end->range.storage->device);
    const size_t room = smaller(LARGEST_BAND, smaller(usage.budget / 8, usage.available));
    return larger(SMALLEST_BAND, room - room % SMALLEST_BAND);
}

static ferry_status take_scratch(pixel_copy *copy, const copy_end *const *ends, size_t bytes)
{
    for (size_t end = 0; end < ENDS; end++) {
        if (ends[end]->is_image &&
            memory_take_scratch(ends[end]->range.storage->device, copy->stream, bytes, &copy->scratch[end]) != FERRY_OK)
            return error_prefix("the copy needs device memory for its pixels to pass through: ");
    }
    return FERRY_OK;
}

static ferry_status copy_in_bands(pixel_copy *copy, const copy_end *to, const copy_end *from, extent shape)
{
    const size_t band = smaller(extent_bytes(shape), smaller(band_for(to), band_for(from)));
    ferry_status status = take_scratch(copy, (const copy_end *const[]){to, from}, band);
    stream_begin(copy->stream);
    if (status == FERRY_OK)
        stream_await_input(copy->stream, &from->range, (box){(uintptr_t)from->range.address, shape, from->pitch});
    else
        stream_refuse_within(copy->site, copy->stream);
    for (size_t done = 0; status == FERRY_OK && done < extent_bytes(shape);) {
        const piece part = extent_next_piece(shape, done, band);
        submit_band(copy, end_of_piece(*to, part), end_of_piece(*from, part), part.shape);
        done += extent_bytes(part.shape);
    }
    status = stream_end(copy->site, copy->stream);
    for (size_t end = 0; end < ENDS; end++) {
        if (copy->scratch[end].storage)
            memory_return_scratch(&copy->scratch[end]);
    }
    return status;
}

static bool driver_takes(const copy_end *end, extent shape, size_t pixel_bytes)
{
    const command_range *range = &end->range;
    return end->is_image ||
           (!range_is_on_host(range) && range->bytes == extent_bytes(shape) && range->offset % pixel_bytes == 0);
}

ferry_status pixels_queue(ferry_site site, ferry_stream *stream, const copy_end *to, const copy_end *from, extent shape,
                          size_t pixel_bytes)
{
    pixel_copy copy = {
        .site = site, .stream = stream, .pixel_bytes = pixel_bytes, .is_download = range_is_on_host(&to->range)};
    if (range_device(&to->range) != range_device(&from->range) || !driver_takes(to, shape, pixel_bytes) ||
        !driver_takes(from, shape, pixel_bytes))
        return copy_in_bands(&copy, to, from, shape);
    stream_begin(stream);
    submit_pixels(&copy, to, from, shape);
    return stream_end(site, stream);
}
