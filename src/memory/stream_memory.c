#include "memory/stream_memory.h"

#include "driver/copy.h"
#include "memory/kind.h"
#include "stream/recording.h"
#include "stream/streams.h"

#include <ferry/graph.h>

/* Until a fill has reached the driver each call queues one, since a failure may have skipped the last. */
static ferry_status run_clear(const command *self, command_turn *turn)
{
    const view to = {.buffer = turn->places[0].buffer->handle};
    const char zero[sizeof(uint32_t)] = {0};
    const ferry_status status = enqueue_fill(&turn->device->driver, turn->queue, to, self->ranges[0].bytes, zero,
                                             sizeof zero, turn_event(turn));
    stream_memory_of(turn->stream)->is_cleared = status == FERRY_OK;
    return status;
}

/* Of two threads that each make one, the second leaves its own unused. */
static allocation *make_zeros(ferry_device *device, stream_memory *own)
{
    allocation *known = NULL;
    allocation *made = memory_allocate_internal(device, FERRY_MEM_DEVICE, STREAM_MEMORY_BYTES);
    return made && !atomic_compare_exchange_strong(&own->zeros, &known, made) ? known : made;
}

/* The graph clears them when it is made, and frees them. */
static void *zeros_of_graph(ferry_site site, ferry_stream *stream)
{
    void *_Atomic *own = recording_zeros(stream);
    void *known = *own;
    void *made = known ? NULL : ferry_alloc_at(site, stream_device(stream), FERRY_MEM_DEVICE, STREAM_MEMORY_BYTES);
    if (made && !atomic_compare_exchange_strong(own, &known, made))
        ferry_free_at(site, made);
    if (!*own)
        stream_refuse(site, stream);
    return *own;
}

void *stream_zeros(ferry_site site, ferry_stream *stream)
{
    static const command_type type = {.run = run_clear, .label = "clear the stream's counters"};
    if (ferry_is_recording(stream))
        return zeros_of_graph(site, stream);
    stream_memory *own = stream_memory_of(stream);
    if (own->is_cleared)
        return own->zeros->base;
    const allocation *zeros = own->zeros ? own->zeros : make_zeros(stream_device(stream), own);
    if (!zeros) {
        stream_refuse(site, stream);
        return NULL;
    }
    const command_range all = {.storage = zeros->storage,
                               .address = zeros->base,
                               .bytes = zeros->bytes,
                               .allocation_bytes = zeros->bytes,
                               .access = ACCESS_WRITE};
    const command clear = {.type = &type, .site = site, .ranges = &all, .range_count = 1};
    return stream_enqueue(stream, &clear) == FERRY_OK ? zeros->base : NULL;
}

void stream_invalidate_zeros(ferry_stream *stream)
{
    stream_memory_of(stream)->is_cleared = false;
}
