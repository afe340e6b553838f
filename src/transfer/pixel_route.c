/* How pixels travel. The driver moves them only between an image and packed rows on the same device. Any other end
 * is reached by an ordinary copy through scratch memory, and so gets that copy's speed and its order. */
#include "base/numbers.h"
#include "device/await.h"
#include "driver/codes.h"
#include "memory/memory.h"
#include "transfer/pixels.h"

/* The scratch memory of one copy. The upper bound is twice a ring of pinned chunks, which keeps the ring busy. */
#define SMALLEST_BAND (64 * KIB)
#define LARGEST_BAND (64 * MIB)

typedef struct {
    copy_command copy;
    bool is_image[ENDS];
    size_t pixel_bytes;
    bool feeds_download;
} pixel_command;

static cl_int enqueue_pixels(const pixel_command *step, cl_command_queue queue, cl_event *done)
{
    const copy_command *copy = &step->copy;
    cl_mem memory[ENDS];
    size_t offset[ENDS];
    size_t origin[ENDS][3];
    for (size_t end = 0; end < ENDS; end++) {
        const command_range *range = &copy->ranges[end];
        const pitches pitch = copy->pitch[end];
        const view place = transfer_view(range, pitch);
        memory[end] = place.buffer;
        offset[end] = place.offset;
        origin[end][0] = range->offset % pitch.row / step->pixel_bytes;
        origin[end][1] = range->offset % pitch.slice / pitch.row;
        origin[end][2] = range->offset / pitch.slice;
    }
    const size_t region[] = {copy->shape.row_bytes / step->pixel_bytes, copy->shape.rows, copy->shape.slices};
    if (!step->is_image[FROM])
        return cl.EnqueueCopyBufferToImage(queue, memory[FROM], memory[TO], offset[FROM], origin[TO], region, 0, NULL,
                                           done);
    if (!step->is_image[TO])
        return cl.EnqueueCopyImageToBuffer(queue, memory[FROM], memory[TO], origin[FROM], region, offset[TO], 0, NULL,
                                           done);
    return cl.EnqueueCopyImage(queue, memory[FROM], memory[TO], origin[FROM], origin[TO], region, 0, NULL, done);
}

static ferry_status run_on_other_device(const pixel_command *step, ferry_device *owner, command_turn *turn)
{
    if (turn_drain(turn) != FERRY_OK)
        return ferry_last_status();
    if (owner->lost)
        return error_raise(owner->lost);
    cl_event done = NULL;
    const cl_int code = enqueue_pixels(step, owner->service_queue, &done);
    turn->finished = true;
    return device_complete(owner, owner->service_queue, code, &done, "copy the pixels");
}

static ferry_status run_pixels(command *self, command_turn *turn)
{
    const pixel_command *step = (const pixel_command *)self;
    ferry_device *owner = step->copy.ranges[TO].device;
    if (owner == turn->device)
        return driver_check(enqueue_pixels(step, turn->queue, turn_event(turn)), "copy the pixels");
    return turn->on_worker ? run_on_other_device(step, owner, turn) : FERRY_PENDING;
}

static void describe_pixels(const command *self, command_details *details)
{
    const pixel_command *step = (const pixel_command *)self;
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
    command_range scratch[ENDS]; /* beside the image at that end; without a resource if it needs none */
} journey;

static void submit_pixels(const journey *trip, const pixel_end *to, const pixel_end *from, extent shape)
{
    static const command_type type = {
        .run = run_pixels, .kind = COMMAND_COPY, .label = "image copy", .describe = describe_pixels};
    pixel_command step = {
        .copy = copy_between(&to->place, &from->place, shape),
        .is_image = {to->is_image, from->is_image},
        .pixel_bytes = trip->pixel_bytes,
        .feeds_download = trip->is_download,
    };
    step.copy.header = (command){
        .type = &type, .bytes = sizeof step, .site = trip->site, .ranges = step.copy.ranges, .range_count = ENDS};
    stream_submit(trip->stream, &step.copy.header);
}

static pixel_end end_of_piece(pixel_end whole, piece part)
{
    command_range *range = &whole.place.range;
    const size_t skipped = part.z * whole.place.pitch.slice + part.y * whole.place.pitch.row + part.x;
    range->address += skipped;
    range->offset += skipped;
    range->host = range->host ? range->host + skipped : NULL;
    range->bytes = extent_span(part.shape, whole.place.pitch);
    return whole;
}

/* Where the ordinary copy starts or ends: the end itself, or the scratch memory that stands for its image. */
static pixel_end stop_for(const pixel_end *end, command_range scratch, extent shape)
{
    scratch.bytes = extent_bytes(shape);
    return end->is_image ? (pixel_end){.place = {scratch, packed_pitches(shape)}} : *end;
}

static void submit_band(const journey *trip, pixel_end to, pixel_end from, extent shape)
{
    const pixel_end first = stop_for(&from, trip->scratch[FROM], shape);
    const pixel_end last = stop_for(&to, trip->scratch[TO], shape);
    if (from.is_image)
        submit_pixels(trip, &first, &from, shape);

    copy_end target = last.place;
    copy_end source = first.place;
    extent simple = shape;
    extent_simplify(&simple, &target.pitch, &source.pitch);
    transfer_submit_copy(trip->site, trip->stream, &target, &source, simple);

    if (to.is_image)
        submit_pixels(trip, &to, &last, shape);
}

/* A band leaves most of the budget to the program, and shrinks to the room that there is. */
static size_t band_for(const pixel_end *end)
{
    if (!end->is_image)
        return LARGEST_BAND;
    const ferry_memory_usage usage = memory_measure(end->place.range.device);
    const size_t room = smaller(LARGEST_BAND, smaller(usage.budget / 8, usage.available));
    return larger(SMALLEST_BAND, room - room % SMALLEST_BAND);
}

static ferry_status take_scratch(journey *trip, const pixel_end *const *ends, size_t bytes)
{
    for (size_t end = 0; end < ENDS; end++) {
        if (ends[end]->is_image &&
            memory_take_scratch_of(ends[end]->place.range.device, trip->stream, bytes, &trip->scratch[end]) != FERRY_OK)
            return error_prefix("the copy needs device memory for its pixels to pass through: ");
    }
    return FERRY_OK;
}

static ferry_status copy_in_bands(journey *trip, const pixel_end *to, const pixel_end *from, extent shape)
{
    const size_t band = smaller(extent_bytes(shape), smaller(band_for(to), band_for(from)));
    ferry_status status = take_scratch(trip, (const pixel_end *const[]){to, from}, band);
    stream_begin(trip->stream);
    if (status != FERRY_OK)
        stream_refuse_within(trip->site, trip->stream);
    for (size_t done = 0; status == FERRY_OK && done < extent_bytes(shape);) {
        const piece part = extent_next_piece(shape, done, band);
        submit_band(trip, end_of_piece(*to, part), end_of_piece(*from, part), part.shape);
        done += extent_bytes(part.shape);
    }
    status = stream_end(trip->site, trip->stream);
    for (size_t end = 0; end < ENDS; end++) {
        if (trip->scratch[end].resource)
            memory_return_scratch(&trip->scratch[end]);
    }
    return status;
}

static bool driver_takes(const pixel_end *end, extent shape, size_t pixel_bytes)
{
    const command_range *range = &end->place.range;
    return end->is_image || (range->buffer && !range->host && !range->residency &&
                             range->bytes == extent_bytes(shape) && range->offset % pixel_bytes == 0);
}

ferry_status pixels_queue(ferry_site site, ferry_stream *stream, const pixel_end *to, const pixel_end *from,
                          extent shape, size_t pixel_bytes)
{
    journey trip = {.site = site, .stream = stream, .pixel_bytes = pixel_bytes, .is_download = to->place.range.host};
    if (to->place.range.device != from->place.range.device || !driver_takes(to, shape, pixel_bytes) ||
        !driver_takes(from, shape, pixel_bytes))
        return copy_in_bands(&trip, to, from, shape);
    stream_begin(stream);
    submit_pixels(&trip, to, from, shape);
    return stream_end(site, stream);
}
