#include "memory/pool.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "device/device.h"
#include "os/clock.h"
#include "stream/progress.h"

enum {
    GRAIN = 256,
    LONGEST_SEARCH = 16
};

typedef struct {
    size_t capacity;
    const ferry_stream *stream;
    stream_point in_the_way; /* a command that keeps a block of the right size busy */
} request;

void pool_init(pool *blocks, ferry_device *device, const block_source *source, size_t budget, size_t keep)
{
    *blocks = (pool){.device = device, .source = source, .budget = budget, .keep = keep};
    os_mutex_init(&blocks->lock);
}

static size_t bin_of(size_t capacity)
{
    const unsigned doubling = log2_down(capacity);
    return (size_t)doubling * POOL_BINS_PER_DOUBLING + (capacity >> (doubling - 3)) % POOL_BINS_PER_DOUBLING;
}

static void remove_pooled(pool *blocks, block *taken)
{
    list_remove(&blocks->bins[bin_of(taken->capacity)], &taken->by_size);
    list_remove(&blocks->by_age, &taken->by_age);
    blocks->pooled -= taken->capacity;
}

void pool_return(pool *blocks, block *freed)
{
    os_lock(&blocks->lock);
    list_append(&blocks->bins[bin_of(freed->capacity)], &freed->by_size);
    list_append(&blocks->by_age, &freed->by_age);
    blocks->in_use -= freed->capacity;
    blocks->pooled += freed->capacity;
    os_unlock(&blocks->lock);
}

/* The waste is kept small beside the budget too, so that a program can fill a tight budget exactly. */
static bool suits(const pool *blocks, block *candidate, request *wanted)
{
    const size_t most_waste = smaller(wanted->capacity / POOL_BINS_PER_DOUBLING, blocks->budget / 1024);
    if (candidate->capacity < wanted->capacity || candidate->capacity - wanted->capacity > most_waste)
        return false;
    stream_point pending;
    if (!resource_find_pending(&candidate->resource, wanted->stream, &pending))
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
    }
    return found;
}

static void destroy_block(const pool *blocks, block *made)
{
    resource_retire(&made->resource);
    blocks->source->destroy(blocks->device, made);
}

/* Finds the oldest idle block, or else a command that this thread can wait for to get one. */
static block *oldest_idle(const pool *blocks, stream_point *to_wait_for)
{
    *to_wait_for = (stream_point){0};
    for (list_link *link = blocks->by_age.first; link; link = link->next) {
        block *candidate = CONTAINER_OF(link, block, by_age);
        stream_point pending;
        if (!resource_find_pending(&candidate->resource, NULL, &pending))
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
        destroy_block(blocks, idle);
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
              byte_count(bytes).words, bytes, blocks->source->name, byte_count(blocks->in_use).words,
              limited ? "the memory limit of" : "the device's", byte_count(blocks->budget).words,
              byte_count(blocks->pooled).words);
}

/* The capacity counts as in use while the lock is given up, so that other threads leave room for it. */
static block *create(pool *blocks, size_t capacity)
{
    blocks->in_use += capacity;
    os_unlock(&blocks->lock);
    block *made = blocks->source->create(blocks->device, capacity);
    os_lock(&blocks->lock);
    if (made)
        made->capacity = capacity;
    else
        blocks->in_use -= capacity;
    return made;
}

/* Other programs share the device, so the driver may refuse what the budget allows: then the pool gives way. */
static block *create_or_make_room(pool *blocks, size_t capacity)
{
    failure *earlier = error_capture();
    block *made = create(blocks, capacity);
    if (!made && blocks->pooled > 0) {
        while (blocks->pooled > 0 && shed(blocks, OS_NEVER))
            continue;
        made = create(blocks, capacity);
    }
    if (made) {
        error_restore(earlier);
        return made;
    }
    failure_release(earlier);
    error_prefix("cannot allocate %s of %s, with %s in use: ", byte_count(capacity).words, blocks->source->name,
                 byte_count(blocks->in_use).words);
    return NULL;
}

static bool driver_has_passed(pool *blocks, stream_point point)
{
    os_unlock(&blocks->lock);
    const bool passed = point_wait(point, OS_AT_ONCE);
    os_lock(&blocks->lock);
    return passed;
}

static block *take_locked(pool *blocks, size_t bytes, const ferry_stream *stream)
{
    for (;;) {
        request wanted = {.capacity = round_up(larger(bytes, 1), GRAIN), .stream = stream};
        block *found = reuse(blocks, &wanted);
        if (found)
            return found;
        if (wanted.in_the_way.stream && driver_has_passed(blocks, wanted.in_the_way))
            continue;

        const size_t needed = blocks->in_use + wanted.capacity;
        const bool fits = needed + blocks->pooled <= blocks->budget;
        if (needed <= blocks->budget && (!fits || blocks->pooled > blocks->keep) &&
            shed(blocks, fits ? OS_AT_ONCE : OS_NEVER))
            continue;
        if (blocks->in_use + wanted.capacity + blocks->pooled <= blocks->budget)
            return create_or_make_room(blocks, wanted.capacity);
        refuse_over_budget(blocks, bytes);
        return NULL;
    }
}

block *pool_take(pool *blocks, size_t bytes, const ferry_stream *stream)
{
    const size_t largest = blocks->device->info.largest_allocation;
    if (bytes > largest / GRAIN * GRAIN) {
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "cannot allocate %s (%zu bytes) of %s: one allocation on %s holds at most %s (%zu bytes), of %s in "
                  "all. Split the data.",
                  byte_count(bytes).words, bytes, blocks->source->name, blocks->device->info.name,
                  byte_count(largest).words, largest, byte_count(blocks->device->info.memory_bytes).words);
        return NULL;
    }
    os_lock(&blocks->lock);
    block *taken = take_locked(blocks, bytes, stream);
    os_unlock(&blocks->lock);
    return taken;
}

void pool_trim(pool *blocks)
{
    os_lock(&blocks->lock);
    while (shed(blocks, OS_AT_ONCE))
        continue;
    os_unlock(&blocks->lock);
}

void pool_destroy(pool *blocks)
{
    for (list_link *link; (link = list_take_first(&blocks->by_age)) != NULL;)
        destroy_block(blocks, CONTAINER_OF(link, block, by_age));
    os_mutex_destroy(&blocks->lock);
}

void pool_measure(pool *blocks, size_t *in_use, size_t *pooled)
{
    os_lock(&blocks->lock);
    *in_use = blocks->in_use;
    *pooled = blocks->pooled;
    os_unlock(&blocks->lock);
}
