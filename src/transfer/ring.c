/* Large staged copies. The copy threads fill or empty one chunk of a ring of pinned memory while the bus moves the
 * others, so that a copy of ordinary memory runs at nearly the speed of one of pinned memory. */
#include "device/await.h"
#include "driver/copy.h"
#include "driver/queue.h"
#include "stream/listener.h"
#include "transfer/staging.h"

#define SMALLEST_PIECE MIB

static ring *free_ring(struct staging *staging)
{
    for (size_t i = 0; i < RING_COUNT; i++) {
        if (!staging->rings[i].leased)
            return &staging->rings[i];
    }
    return NULL;
}

static void lease(ring_end *user)
{
    user->ring = NULL;
    if (!user->device)
        return;
    struct staging *staging = user->device->staging;
    os_lock(&staging->rings_lock);
    while ((user->ring = free_ring(staging)) == NULL)
        os_wait(&staging->ring_returned, &staging->rings_lock);
    user->ring->leased = true;
    os_unlock(&staging->rings_lock);
}

static void give_back(const ring_end *user)
{
    if (!user->ring)
        return;
    struct staging *staging = user->device->staging;
    os_lock(&staging->rings_lock);
    user->ring->leased = false;
    os_wake_one(&staging->ring_returned);
    os_unlock(&staging->rings_lock);
}

static chunk *chunk_at(const ring_end *user, unsigned position)
{
    return &user->ring->chunks[position % RING_CHUNKS];
}

/* The next chunk in turn, once the bus has finished with it; NULL on failure. */
static chunk *next_chunk(const ring_end *user)
{
    chunk *next = chunk_at(user, user->ring->next++);
    if (device_finish_event(user->device, &next->busy) != FERRY_OK)
        return NULL;
    return next->pages.host || staging_pin(user->device, CHUNK_BYTES, &next->pages) == FERRY_OK ? next : NULL;
}

typedef struct {
    ring_end to;
    ring_end from;
    extent shape;
    copy_threads *threads;
    cache_policy policy;
    /* A source buffer is read up to a whole ring ahead. The turns are those of its ring. */
    size_t requested;
    unsigned next_fetched;
    unsigned oldest_held;
} staged_copy;

/* Demoting gains only while the ring stays in the shared cache. A busy host keeps about 10 MiB of it there. */
static size_t largest_piece(const staged_copy *copy)
{
    if (!cache_policy_demotes(copy->policy))
        return CHUNK_BYTES;
    return extent_bytes(copy->shape) < 128 * MIB ? 2 * MIB : 3 * MIB;
}

/* Pieces start and end small, because the bus waits for the first to be filled, and the threads for the last. */
static piece piece_at(const staged_copy *copy, size_t done)
{
    const size_t ramp = smaller(done, (extent_bytes(copy->shape) - done) / 2) / SMALLEST_PIECE * SMALLEST_PIECE;
    return extent_next_piece(copy->shape, done, smaller(largest_piece(copy), larger(SMALLEST_PIECE, ramp)));
}

/* A piece that the threads are copying. */
typedef struct {
    piece part;
    chunk *target; /* where it goes, if the destination is a buffer */
    copy_job job;
} active_piece;

static ferry_status read_ahead(staged_copy *copy)
{
    const ring_end *from = &copy->from;
    while (copy->requested < extent_bytes(copy->shape) && from->ring->next - copy->oldest_held < RING_CHUNKS) {
        const piece part = piece_at(copy, copy->requested);
        chunk *target = next_chunk(from);
        if (!target || enqueue_copy_and_flush(from->queue, packed_view(target->pages.host, part.shape),
                                              view_of_piece(from->place, part), part.shape, &target->busy) != FERRY_OK)
            return ferry_last_status();
        copy->requested += extent_bytes(part.shape);
    }
    return FERRY_OK;
}

static ferry_status begin_piece(staged_copy *copy, active_piece *moving)
{
    const piece part = moving->part;
    view from = view_of_piece(copy->from.place, part);
    view to = view_of_piece(copy->to.place, part);
    if (copy->from.ring) {
        chunk *filled = chunk_at(&copy->from, copy->next_fetched++);
        if (read_ahead(copy) != FERRY_OK || device_finish_event(copy->from.device, &filled->busy) != FERRY_OK)
            return ferry_last_status();
        from = packed_view(filled->pages.host, part.shape);
    }
    if (copy->to.ring) {
        moving->target = next_chunk(&copy->to);
        if (!moving->target)
            return ferry_last_status();
        to = packed_view(moving->target->pages.host, part.shape);
    }
    copy_threads_start(copy->threads, &moving->job, to, from, part.shape, copy->policy);
    return FERRY_OK;
}

/* `status` is the copy's so far. After a failure, this only sees the threads out. */
static ferry_status end_piece(staged_copy *copy, active_piece *moving, ferry_status status)
{
    copy_threads_finish(copy->threads, &moving->job);
    copy->oldest_held++;
    if (status != FERRY_OK || !copy->to.ring)
        return status;
    const piece part = moving->part;
    return enqueue_copy_and_flush(copy->to.queue, view_of_piece(copy->to.place, part),
                                  packed_view(moving->target->pages.host, part.shape), part.shape,
                                  &moving->target->busy);
}

/* Each piece is begun before the last is ended, so that the helpers never idle while this thread talks to the driver.
 */
static ferry_status copy_pieces(const ring_end *to, const ring_end *from, extent shape)
{
    const unsigned first_position = from->ring ? from->ring->next : 0;
    copy_threads *threads = &(to->ring ? to : from)->device->staging->threads;
    const staged_ends pinned = !from->ring ? STAGED_TARGET : to->ring ? STAGED_BOTH : STAGED_SOURCE;
    staged_copy copy = {
        .to = *to,
        .from = *from,
        .shape = shape,
        .threads = threads,
        .policy = copy_policy_for_staging(threads, pinned, shape),
        .next_fetched = first_position,
        .oldest_held = first_position,
    };
    active_piece pieces[2];
    active_piece *earlier = NULL;
    ferry_status status = FERRY_OK;
    for (size_t done = 0; done < extent_bytes(shape) && status == FERRY_OK;) {
        active_piece *later = earlier == pieces ? pieces + 1 : pieces;
        later->part = piece_at(&copy, done);
        done += extent_bytes(later->part.shape);
        const ferry_status begun = begin_piece(&copy, later);
        status = earlier ? end_piece(&copy, earlier, begun) : begun;
        earlier = begun == FERRY_OK ? later : NULL;
    }
    return earlier ? end_piece(&copy, earlier, status) : status;
}

/* Waits until the bus has finished with the whole ring, whatever fails. */
static ferry_status drain_ring(const ring_end *user, ferry_status status)
{
    for (unsigned i = 0; user->ring && i < RING_CHUNKS; i++) {
        if (device_finish_event(user->device, &chunk_at(user, i)->busy) != FERRY_OK)
            status = FERRY_ERR_DEVICE_LOST;
    }
    return status;
}

static bool hand_over_last_event(const ring_end *to, cl_event *done)
{
    *done = event_retain(chunk_at(to, to->ring->next - 1)->busy);
    return *done != NULL;
}

ferry_status ring_copy(ring_end to, ring_end from, extent shape, cl_event *done)
{
    const ferry_device *device = to.device ? to.device : from.device;
    const double start = listeners_clock(device);
    /* In one order, or copies that cross between two devices could each hold the ring that the other needs. */
    const bool target_first = (uintptr_t)to.device < (uintptr_t)from.device;
    lease(target_first ? &to : &from);
    lease(target_first ? &from : &to);

    ferry_status status = drain_ring(&from, copy_pieces(&to, &from, shape));
    if (status != FERRY_OK || !done || !to.ring || !hand_over_last_event(&to, done))
        status = drain_ring(&to, status);
    give_back(&from);
    give_back(&to);
    listeners_tell(device, .kind = ACTIVITY_STAGING, .start = start, .label = "staging", .bytes = extent_bytes(shape));
    return status;
}
