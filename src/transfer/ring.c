#include "transfer/ring.h"

#include "device/await.h"
#include "driver/codes.h"
#include "transfer/enqueue.h"
#include "transfer/staging.h"

#define SMALLEST_PIECE (512 * KIB)
/* A download larger than this would only push the program's own data out of the cache. */
#define LARGEST_CACHED (8 * MIB)

/* One end of a copy in progress. */
typedef struct {
    ring_end end;
    ring *ring; /* NULL for host memory */
} side;

/* Pieces start and end small, because the bus waits for the first to be filled, and the threads for the last. */
static piece piece_at(extent shape, size_t done)
{
    const size_t ramp = smaller(done, (extent_bytes(shape) - done) / 2) / SMALLEST_PIECE * SMALLEST_PIECE;
    return extent_next_piece(shape, done, smaller(CHUNK_BYTES, larger(SMALLEST_PIECE, ramp)));
}

static ring *free_ring(struct staging *staging)
{
    for (size_t i = 0; i < RING_COUNT; i++) {
        if (!staging->rings[i].leased)
            return &staging->rings[i];
    }
    return NULL;
}

static void lease(side *user)
{
    if (!user->end.device)
        return;
    struct staging *staging = user->end.device->staging;
    os_lock(&staging->rings_lock);
    while ((user->ring = free_ring(staging)) == NULL)
        os_wait(&staging->ring_returned, &staging->rings_lock);
    user->ring->leased = true;
    os_unlock(&staging->rings_lock);
}

static void give_back(const side *user)
{
    if (!user->ring)
        return;
    struct staging *staging = user->end.device->staging;
    os_lock(&staging->rings_lock);
    user->ring->leased = false;
    os_wake_one(&staging->ring_returned);
    os_unlock(&staging->rings_lock);
}

static chunk *chunk_at(const side *user, unsigned turn)
{
    return &user->ring->chunks[turn % RING_CHUNKS];
}

/* The next chunk in turn, once the bus has finished with it; NULL on failure. */
static chunk *next_chunk(const side *user)
{
    chunk *next = chunk_at(user, user->ring->next++);
    if (device_finish_event(user->end.device, &next->busy) != FERRY_OK)
        return NULL;
    return next->pages.host || staging_pin(user->end.device, CHUNK_BYTES, &next->pages) == FERRY_OK ? next : NULL;
}

/* The source's side of the pipeline, which runs up to a whole ring ahead. */
typedef struct {
    side from;
    extent shape;
    size_t requested;
    unsigned oldest; /* the turn of the chunk that holds the next piece */
} reader;

static ferry_status read_ahead(reader *source)
{
    const side *from = &source->from;
    while (source->requested < extent_bytes(source->shape) && from->ring->next - source->oldest < RING_CHUNKS) {
        const piece part = piece_at(source->shape, source->requested);
        chunk *target = next_chunk(from);
        if (!target ||
            enqueue_copy_and_flush(from->end.queue, packed_view(target->pages.host, part.shape),
                                   view_of_piece(from->end.place, part), part.shape, &target->busy) != FERRY_OK)
            return ferry_last_status();
        source->requested += extent_bytes(part.shape);
    }
    return FERRY_OK;
}

/* Brings the next piece to the host, where it stays until the next call. */
static ferry_status fetch(reader *source, piece part, view *fetched)
{
    if (!source->from.ring) {
        *fetched = view_of_piece(source->from.end.place, part);
        return FERRY_OK;
    }
    const ferry_status status = read_ahead(source);
    if (status != FERRY_OK)
        return status;
    chunk *filled = chunk_at(&source->from, source->oldest++);
    *fetched = packed_view(filled->pages.host, part.shape);
    return device_finish_event(source->from.end.device, &filled->busy);
}

static ferry_status deliver(const side *to, crew *team, view fetched, piece part, write_policy policy)
{
    const view destination = view_of_piece(to->end.place, part);
    if (!to->ring) {
        crew_copy(team, destination, fetched, part.shape, policy);
        return FERRY_OK;
    }
    chunk *carrier = next_chunk(to);
    if (!carrier)
        return ferry_last_status();
    const view packed = packed_view(carrier->pages.host, part.shape);
    crew_copy(team, packed, fetched, part.shape, WRITE_THROUGH_CACHE);
    return enqueue_copy_and_flush(to->end.queue, destination, packed, part.shape, &carrier->busy);
}

static ferry_status pump(const side *to, const side *from, extent shape)
{
    reader source = {.from = *from, .shape = shape, .oldest = from->ring ? from->ring->next : 0};
    crew *team = &(to->ring ? to : from)->end.device->staging->crew;
    const write_policy policy = extent_bytes(shape) > LARGEST_CACHED ? WRITE_PAST_CACHE : WRITE_THROUGH_CACHE;
    ferry_status status = FERRY_OK;
    for (size_t done = 0; done < extent_bytes(shape) && status == FERRY_OK;) {
        const piece part = piece_at(shape, done);
        view fetched;
        status = fetch(&source, part, &fetched);
        if (status == FERRY_OK)
            status = deliver(to, team, fetched, part, policy);
        done += extent_bytes(part.shape);
    }
    return status;
}

/* Waits until the bus has finished with the whole ring, whatever fails. */
static ferry_status settle(const side *user, ferry_status status)
{
    for (unsigned i = 0; user->ring && i < RING_CHUNKS; i++) {
        if (device_finish_event(user->end.device, &chunk_at(user, i)->busy) != FERRY_OK)
            status = FERRY_ERR_DEVICE_LOST;
    }
    return status;
}

static bool hand_over_last_event(const side *to, cl_event *done)
{
    cl_event last = chunk_at(to, to->ring->next - 1)->busy;
    if (cl.RetainEvent(last) != CL_SUCCESS)
        return false;
    *done = last;
    return true;
}

ferry_status ring_copy(ring_end to, ring_end from, extent shape, cl_event *done)
{
    side target = {.end = to};
    side source = {.end = from};
    /* In one order, or copies that cross between two devices could each hold the ring that the other needs. */
    const bool target_first = (uintptr_t)to.device < (uintptr_t)from.device;
    lease(target_first ? &target : &source);
    lease(target_first ? &source : &target);

    ferry_status status = settle(&source, pump(&target, &source, shape));
    if (status != FERRY_OK || !done || !target.ring || !hand_over_last_event(&target, done))
        status = settle(&target, status);
    give_back(&source);
    give_back(&target);
    return status;
}
