#include "memory/pool.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "device/await.h"
#include "driver/image.h"
#include "memory/block.h"
#include "os/clock.h"
#include "stream/listener.h"
#include "stream/progress.h"

enum {
    GRAIN = 256,
    LONGEST_SEARCH = 16,
    RESTING_FREES = 16
};

typedef struct {
    size_t bytes;
    size_t capacity;
    const ferry_image_info *shape; /* NULL for a buffer */
    const ferry_stream *stream;
    stream_point in_the_way; /* a command that keeps a block of the right size busy */
} request;

void pool_init(pool *blocks, ferry_device *device, buffer_kind kind, size_t budget, size_t keep)
{
    *blocks = (pool){.device = device, .kind = kind, .budget = budget, .keep = keep};
    os_mutex_init(&blocks->lock);
}

static size_t bin_of(size_t capacity)
{
    const unsigned doubling = log2_down(capacity);
    return (size_t)doubling * POOL_BINS_PER_DOUBLING + (capacity >> (doubling - 3)) % POOL_BINS_PER_DOUBLING;
}

static void report(const pool *blocks, activity_kind kind, const block *moved)
{
    if (moved->record && moved->record->phase == ALLOCATION_FREED)
        listeners_tell(blocks->device, .kind = kind, .address = moved->record->base, .memory = moved->record->kind);
}

static void remove_pooled(pool *blocks, block *taken)
{
    report(blocks, ACTIVITY_UNPOOLED, taken);
    list_remove(&blocks->bins[bin_of(taken->capacity)], &taken->by_size);
    list_remove(&blocks->by_age, &taken->by_age);
    blocks->pooled -= taken->capacity;
}

size_t pool_capacity_for(size_t bytes)
{
    return round_up(larger(bytes, 1), GRAIN);
}

static void put_back(pool *blocks, block *freed, bool was_lent)
{
    os_lock(&blocks->lock);
    blocks->lent -= was_lent ? freed->capacity : 0;
    list_append(&blocks->bins[bin_of(freed->capacity)], &freed->by_size);
    list_append(&blocks->by_age, &freed->by_age);
    blocks->in_use -= freed->capacity;
    blocks->pooled += freed->capacity;
    report(blocks, ACTIVITY_POOLED, freed);
    os_unlock(&blocks->lock);
}

void pool_return(pool *blocks, block *freed)
{
    put_back(blocks, freed, false);
}

void pool_take_back(pool *blocks, block *lent)
{
    put_back(blocks, lent, true);
}

/* Check mode catches a stale pointer only until its memory is reused. So while there is room, the latest frees rest. */
static bool is_resting(const pool *blocks, const block *candidate, size_t capacity)
{
    if (!candidate->record || !blocks->device->info.is_checked || !blocks->device->info.has_real_addresses ||
        blocks->in_use + blocks->pooled + capacity > blocks->budget / 2)
        return false;
    const list_link *newer = &candidate->by_age;
    for (unsigned frees = 0; newer && frees < RESTING_FREES; frees++)
        newer = newer->next;
    return !newer;
}

/* The waste is kept small beside the budget too, so that a program can fill a tight budget exactly. */
static bool suits(const pool *blocks, block *candidate, request *wanted)
{
    const size_t most_waste = smaller(wanted->capacity / POOL_BINS_PER_DOUBLING, blocks->budget / 1024);
    if (candidate->capacity < wanted->capacity || candidate->capacity - wanted->capacity > most_waste ||
        is_resting(blocks, candidate, wanted->capacity))
        return false;
    if (wanted->shape ? !image_shapes_match(&candidate->shape, wanted->shape) : candidate->shape.dimensions > 0)
        return false;
    /* What fits constant memory must stay in a buffer that does. */
    const size_t constant_bytes = blocks->device->info.constant_memory_bytes;
    if (wanted->capacity <= constant_bytes && candidate->capacity > constant_bytes)
        return false;
    stream_point pending;
    if (!resource_find_pending(&candidate->storage.resource, wanted->stream, &pending))
        return true;
    if (!wanted->in_the_way.stream || pending.number < wanted->in_the_way.number)
        wanted->in_the_way = pending;
    return false;
}

/* The newest are the likeliest to be in a cache or on the same stream, and the oldest to be idle. */
static block *search_bin(const pool *blocks, const list *bin, request *wanted)
{
    list_link *newer = bin->last;
    list_link *older = bin->first;
    for (unsigned tries = 0; newer && tries < LONGEST_SEARCH; tries++) {
        if (suits(blocks, CONTAINER_OF(newer, block, by_size), wanted))
            return CONTAINER_OF(newer, block, by_size);
        if (suits(blocks, CONTAINER_OF(older, block, by_size), wanted))
            return CONTAINER_OF(older, block, by_size);
        newer = newer->previous;
        older = older->next;
    }
    return NULL;
}

static block *reuse(pool *blocks, request *wanted)
{
    const list *bin = &blocks->bins[bin_of(wanted->capacity)];
    block *found = search_bin(blocks, bin, wanted);
    if (!found)
        found = search_bin(blocks, bin + 1, wanted);
    if (found) {
        remove_pooled(blocks, found);
        blocks->in_use += found->capacity;
        blocks->peak = larger(blocks->peak, blocks->in_use);
    }
    return found;
}

static void destroy_block(block *made)
{
    resource_wait(&made->storage.resource);
    block_destroy(made);
}

static const char *name_of(const pool *blocks)
{
    if (blocks->kind == BUFFER_DEVICE || blocks->kind == BUFFER_GUARDED)
        return "device memory";
    return blocks->kind == BUFFER_PINNED ? "pinned memory" : "mapped memory";
}

/* Finds the oldest idle block, or else a command that this thread can wait for to get one. */
static block *oldest_idle(const pool *blocks, stream_point *to_wait_for)
{
    *to_wait_for = (stream_point){0};
    for (list_link *link = blocks->by_age.first; link; link = link->next) {
        block *candidate = CONTAINER_OF(link, block, by_age);
        stream_point pending;
        if (!resource_find_pending(&candidate->storage.resource, NULL, &pending))
            return candidate;
        if (!to_wait_for->stream && !point_is_behind_this_thread(pending))
            *to_wait_for = pending;
    }
    return NULL;
}

/* Releases one block, or waits for one until the deadline. Gives up the lock meanwhile. False if it could do neither.
 */
static bool shed(pool *blocks, double deadline)
{
    stream_point busy;
    block *idle = oldest_idle(blocks, &busy);
    if (idle)
        remove_pooled(blocks, idle);
    os_unlock(&blocks->lock);
    if (idle)
        destroy_block(idle);
    const bool progressed = idle || (busy.stream && point_wait(busy, deadline));
    os_lock(&blocks->lock);
    return progressed;
}

static void refuse_over_budget(const pool *blocks, size_t bytes)
{
    const bool limited = blocks->budget == blocks->device->settings.memory_limit;
    error_set(FERRY_ERR_OUT_OF_MEMORY,
              "cannot allocate %s (%zu bytes) of %s: %s of %s %s is in use, and %s is freed but still needed by queued "
              "work. Free some, or work in parts.",
              byte_count(bytes).words, bytes, name_of(blocks), byte_count(blocks->in_use).words,
              limited ? "the memory limit of" : "the device's", byte_count(blocks->budget).words,
              byte_count(blocks->pooled).words);
}

static bool driver_has_passed(pool *blocks, stream_point point)
{
    os_unlock(&blocks->lock);
    const bool passed = point_wait(point, OS_AT_ONCE);
    os_lock(&blocks->lock);
    return passed;
}

/* The capacity counts as in use while the lock is given up, so that other threads leave room for it. A loan counts
 * as lent too, or they would take it for memory that cannot be evicted. */
static block *create(pool *blocks, const request *wanted, bool to_lend)
{
    const size_t capacity = wanted->capacity;
    blocks->in_use += capacity;
    blocks->lent += to_lend ? capacity : 0;
    os_unlock(&blocks->lock);
    block *made = block_create(blocks->device, blocks->kind, capacity, wanted->shape);
    if (!made)
        device_probe(blocks->device);
    os_lock(&blocks->lock);
    blocks->lent -= to_lend ? capacity : 0;
    if (made)
        return made;
    blocks->in_use -= capacity;
    error_prefix("cannot allocate %s of %s, with %s in use: ", byte_count(capacity).words, name_of(blocks),
                 byte_count(blocks->in_use).words);
    return NULL;
}

/* With powers of two, a loop over many sizes finds them all in a pool of twice its largest. That wastes up to half, so
 * it is done only far from the budget, and never under a limit, which a program may fill exactly. */
static size_t capacity_for(const pool *blocks, const request *asked, bool to_lend)
{
    const size_t exact = pool_capacity_for(asked->bytes);
    if (!blocks->sizes_vary || to_lend || asked->shape || blocks->budget == blocks->device->settings.memory_limit)
        return exact;
    const size_t rounded = power_of_two_up(exact);
    const size_t constant_bytes = blocks->device->info.constant_memory_bytes;
    const bool leaves_constant_memory = exact <= constant_bytes && rounded > constant_bytes;
    return blocks->in_use + rounded <= blocks->keep / 2 && !leaves_constant_memory ? rounded : exact;
}

/* Releases an idle block if the pool holds too much. If queued work needs them all, that counts towards the peak. */
static bool shed_excess(pool *blocks, size_t needed)
{
    blocks->peak = larger(blocks->peak, needed);
    if (blocks->pooled <= smaller(blocks->keep, larger(4 * MIB, 3 * blocks->peak)))
        return false;
    const bool progressed = shed(blocks, OS_AT_ONCE);
    blocks->sizes_vary |= progressed;
    blocks->peak = larger(blocks->peak, progressed ? 0 : needed + blocks->pooled);
    return progressed;
}

/* Reuses a block or makes one. Unless it is to be lent, waits for pooled blocks that are in the way. */
static block *reuse_or_create(pool *blocks, request asked, bool to_lend)
{
    const double deadline = to_lend ? OS_AT_ONCE : OS_NEVER;
    for (;;) {
        request wanted = asked;
        wanted.capacity = capacity_for(blocks, &asked, to_lend);
        block *found = reuse(blocks, &wanted);
        if (found)
            return found;
        if (wanted.in_the_way.stream && driver_has_passed(blocks, wanted.in_the_way))
            continue;

        const size_t needed = blocks->in_use + wanted.capacity;
        const bool fits = needed + blocks->pooled <= blocks->budget;
        if (needed <= blocks->budget && (fits ? shed_excess(blocks, needed) : shed(blocks, deadline)))
            continue;
        if (blocks->in_use + wanted.capacity + blocks->pooled > blocks->budget) {
            refuse_over_budget(blocks, wanted.bytes);
            return NULL;
        }
        /* Other programs share the device, so the driver may refuse what the budget allows: then the pool gives way. */
        found = create(blocks, &wanted, to_lend);
        if (found || !shed(blocks, deadline))
            return found;
    }
}

static ferry_status call_in_for(pool *blocks, size_t bytes)
{
    if (blocks->lent == 0 || !blocks->call_in || blocks->in_use - blocks->lent + bytes > blocks->budget)
        return FERRY_PENDING;
    os_unlock(&blocks->lock);
    const ferry_status status = blocks->call_in(blocks->device);
    os_lock(&blocks->lock);
    return status;
}

bool pool_promise(pool *blocks, size_t bytes, stream_point point)
{
    os_lock(&blocks->lock);
    blocks->promised = larger(blocks->promised, bytes);
    const bool noted = resource_note_use(&blocks->promised_to, point, false);
    os_unlock(&blocks->lock);
    return noted;
}

/* A command that is held back may take any time, so it is waited for only if the request is sure to leave it no room.
 */
static void keep_promises(pool *blocks, size_t bytes)
{
    while (blocks->promised > 0) {
        stream_point pending;
        if (!resource_find_pending(&blocks->promised_to, NULL, &pending)) {
            blocks->promised = 0;
            return;
        }
        const size_t needed = blocks->in_use - blocks->lent + pool_capacity_for(bytes) + blocks->promised;
        if (needed + blocks->pooled <= blocks->budget || point_is_behind_this_thread(pending))
            return;
        const bool must_wait = needed > blocks->budget;
        os_unlock(&blocks->lock);
        point_wait(must_wait ? pending : point_within_reach(pending), OS_NEVER);
        os_lock(&blocks->lock);
        if (!point_has_passed(pending))
            return;
    }
}

static block *take_locked(pool *blocks, request asked)
{
    keep_promises(blocks, asked.bytes);
    failure *earlier = error_capture();
    block *taken;
    do {
        taken = reuse_or_create(blocks, asked, false);
    } while (!taken && call_in_for(blocks, asked.bytes) == FERRY_OK);
    if (taken)
        error_restore(earlier);
    else
        failure_release(earlier);
    return taken;
}

static block *take(pool *blocks, request asked)
{
    const size_t bytes = asked.bytes;
    const size_t largest = blocks->device->info.largest_allocation;
    if (bytes > largest / GRAIN * GRAIN) {
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "cannot allocate %s (%zu bytes) of %s: one allocation on %s holds at most %s (%zu bytes), of %s in "
                  "all. Split the data.",
                  byte_count(bytes).words, bytes, name_of(blocks), blocks->device->info.name, byte_count(largest).words,
                  largest, byte_count(blocks->device->info.memory_bytes).words);
        return NULL;
    }
    os_lock(&blocks->lock);
    block *taken = take_locked(blocks, asked);
    os_unlock(&blocks->lock);
    return taken;
}

block *pool_take(pool *blocks, size_t bytes, const ferry_stream *stream)
{
    return take(blocks, (request){.bytes = bytes, .stream = stream});
}

block *pool_take_image(pool *blocks, const ferry_image_info *shape)
{
    return take(blocks, (request){.bytes = shape->bytes, .shape = shape});
}

block *pool_lend(pool *blocks, size_t bytes, stream_point *in_the_way)
{
    *in_the_way = (stream_point){0};
    os_lock(&blocks->lock);
    block *lent = reuse_or_create(blocks, (request){.bytes = bytes}, true);
    if (lent)
        blocks->lent += lent->capacity;
    for (list_link *link = blocks->by_age.first; link && !lent && !in_the_way->stream; link = link->next) {
        stream_point pending;
        if (resource_find_pending(&CONTAINER_OF(link, block, by_age)->storage.resource, NULL, &pending) &&
            point_is_issued(pending))
            *in_the_way = pending;
    }
    os_unlock(&blocks->lock);
    return lent;
}

void pool_trim(pool *blocks)
{
    os_lock(&blocks->lock);
    while (shed(blocks, OS_AT_ONCE))
        continue;
    blocks->peak = blocks->in_use;
    blocks->sizes_vary = false;
    os_unlock(&blocks->lock);
}

void pool_destroy(pool *blocks)
{
    for (list_link *link; (link = list_take_first(&blocks->by_age)) != NULL;)
        destroy_block(CONTAINER_OF(link, block, by_age));
    resource_forget(&blocks->promised_to);
    os_mutex_destroy(&blocks->lock);
}

pool_totals pool_measure(pool *blocks)
{
    os_lock(&blocks->lock);
    const pool_totals totals = {.in_use = blocks->in_use, .lent = blocks->lent, .pooled = blocks->pooled};
    os_unlock(&blocks->lock);
    return totals;
}
