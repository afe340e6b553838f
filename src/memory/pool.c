#include "memory/pool.h"

#include "base/error.h"
#include "base/numbers.h"
#include "base/text.h"
#include "device/await.h"
#include "driver/image.h"
#include "memory/pool_buffer.h"
#include "os/clock.h"
#include "stream/listener.h"
#include "stream/progress.h"

enum {
    GRAIN = 256,
    LONGEST_SEARCH = 16,
    QUARANTINED_FREES = 16
};

typedef struct {
    size_t bytes;
    size_t capacity;
    const ferry_image_info *shape; /* NULL for a buffer */
    const ferry_stream *stream;
    stream_point in_the_way; /* a command that keeps a buffer of the right size busy */
} request;

void pool_init(pool *self, ferry_device *device, buffer_kind kind, size_t budget, size_t keep)
{
    *self = (pool){.device = device, .kind = kind, .budget = budget, .keep = keep};
    os_mutex_init(&self->lock);
}

static size_t bin_of(size_t capacity)
{
    const unsigned doubling = log2_down(capacity);
    return (size_t)doubling * POOL_BINS_PER_DOUBLING + (capacity >> (doubling - 3)) % POOL_BINS_PER_DOUBLING;
}

static void report(const pool *self, activity_kind kind, const pool_buffer *moved)
{
    if (moved->record && moved->record->phase == ALLOCATION_FREED)
        listeners_tell(self->device, .kind = kind, .address = moved->record->base, .memory = moved->record->kind);
}

static void remove_pooled(pool *self, pool_buffer *taken)
{
    report(self, ACTIVITY_UNPOOLED, taken);
    list_remove(&self->bins[bin_of(taken->capacity)], &taken->by_size);
    list_remove(&self->by_age, &taken->by_age);
    self->pooled -= taken->capacity;
}

size_t pool_capacity_for(size_t bytes)
{
    return round_up(larger(bytes, 1), GRAIN);
}

void pool_return(pool_buffer *freed)
{
    pool *self = freed->owner;
    os_lock(&self->lock);
    self->lent -= freed->is_lent ? freed->capacity : 0;
    freed->is_lent = false;
    list_append(&self->bins[bin_of(freed->capacity)], &freed->by_size);
    list_append(&self->by_age, &freed->by_age);
    self->in_use -= freed->capacity;
    self->pooled += freed->capacity;
    report(self, ACTIVITY_POOLED, freed);
    os_unlock(&self->lock);
}

/* Check mode catches a stale pointer only until its memory is reused. So while there is room, the latest frees are
 * not reused. */
static bool is_quarantined(const pool *self, const pool_buffer *candidate, size_t capacity)
{
    if (!candidate->record || !self->device->info.is_checked || !self->device->info.has_real_addresses ||
        self->in_use + self->pooled + capacity > self->budget / 2)
        return false;
    const list_link *newer = &candidate->by_age;
    for (unsigned frees = 0; newer && frees < QUARANTINED_FREES; frees++)
        newer = newer->next;
    return !newer;
}

/* The waste is kept small beside the budget too, so that a program can fill a tight budget exactly. */
static bool suits(const pool *self, pool_buffer *candidate, request *wanted)
{
    const size_t most_waste = smaller(wanted->capacity / POOL_BINS_PER_DOUBLING, self->budget / 1024);
    if (candidate->capacity < wanted->capacity || candidate->capacity - wanted->capacity > most_waste ||
        is_quarantined(self, candidate, wanted->capacity))
        return false;
    if (wanted->shape ? !image_shapes_match(&candidate->shape, wanted->shape) : candidate->shape.dimensions > 0)
        return false;
    /* What fits constant memory must stay in a buffer that does. */
    const size_t constant_bytes = self->device->info.constant_memory_bytes;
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
static pool_buffer *search_bin(const pool *self, const list *bin, request *wanted)
{
    list_link *newer = bin->last;
    list_link *older = bin->first;
    for (unsigned tries = 0; newer && tries < LONGEST_SEARCH; tries++) {
        if (suits(self, CONTAINER_OF(newer, pool_buffer, by_size), wanted))
            return CONTAINER_OF(newer, pool_buffer, by_size);
        if (suits(self, CONTAINER_OF(older, pool_buffer, by_size), wanted))
            return CONTAINER_OF(older, pool_buffer, by_size);
        newer = newer->previous;
        older = older->next;
    }
    return NULL;
}

static pool_buffer *reuse(pool *self, request *wanted)
{
    const list *bin = &self->bins[bin_of(wanted->capacity)];
    pool_buffer *found = search_bin(self, bin, wanted);
    if (!found)
        found = search_bin(self, bin + 1, wanted);
    if (found) {
        remove_pooled(self, found);
        self->in_use += found->capacity;
        self->peak = larger(self->peak, self->in_use);
    }
    return found;
}

static const char *name_of(const pool *self)
{
    if (self->kind == BUFFER_DEVICE || self->kind == BUFFER_GUARDED)
        return "device memory";
    return self->kind == BUFFER_PINNED ? "pinned memory" : "mapped memory";
}

/* Finds the oldest idle buffer, or else a command that this thread can wait for to get one. */
static pool_buffer *oldest_idle(const pool *self, stream_point *to_wait_for)
{
    *to_wait_for = (stream_point){0};
    for (list_link *link = self->by_age.first; link; link = link->next) {
        pool_buffer *candidate = CONTAINER_OF(link, pool_buffer, by_age);
        stream_point pending;
        if (!resource_find_pending(&candidate->storage.resource, NULL, &pending))
            return candidate;
        if (!to_wait_for->stream && !point_is_behind_this_thread(pending))
            *to_wait_for = pending;
    }
    return NULL;
}

/* Releases one buffer, or waits for one until the deadline. Gives up the lock meanwhile. False if it could do neither.
 */
static bool release_one(pool *self, double deadline)
{
    stream_point busy;
    pool_buffer *idle = oldest_idle(self, &busy);
    if (idle)
        remove_pooled(self, idle);
    os_unlock(&self->lock);
    if (idle)
        pool_buffer_destroy(idle);
    const bool progressed = idle || (busy.stream && point_wait(busy, deadline));
    os_lock(&self->lock);
    return progressed;
}

static void refuse_over_budget(const pool *self, size_t bytes)
{
    const bool limited = self->budget == self->device->settings.memory_limit;
    error_set(FERRY_ERR_OUT_OF_MEMORY,
              "cannot allocate %s (%zu bytes) of %s: %s of %s %s is in use, and %s is freed but still needed by queued "
              "work. Free some, or work in parts.",
              byte_count(bytes).text, bytes, name_of(self), byte_count(self->in_use).text,
              limited ? "the memory limit of" : "the device's", byte_count(self->budget).text,
              byte_count(self->pooled).text);
}

static bool driver_has_passed(pool *self, stream_point point)
{
    os_unlock(&self->lock);
    const bool passed = point_wait(point, OS_AT_ONCE);
    os_lock(&self->lock);
    return passed;
}

/* The capacity counts as in use while the lock is given up, so that other threads leave room for it. A loan counts
 * as lent too, or they would take it for memory that cannot be evicted. */
static pool_buffer *create(pool *self, const request *wanted, bool to_lend)
{
    const size_t capacity = wanted->capacity;
    self->in_use += capacity;
    self->lent += to_lend ? capacity : 0;
    os_unlock(&self->lock);
    pool_buffer *made = pool_buffer_create(self->device, self->kind, capacity, wanted->shape);
    if (made)
        made->owner = self;
    else
        device_probe(self->device);
    os_lock(&self->lock);
    self->lent -= to_lend ? capacity : 0;
    if (made)
        return made;
    self->in_use -= capacity;
    error_prefix("cannot allocate %s of %s, with %s in use: ", byte_count(capacity).text, name_of(self),
                 byte_count(self->in_use).text);
    return NULL;
}

/* With powers of two, a loop over many sizes finds them all in a pool of twice its largest. That wastes up to half, so
 * it is done only far from the budget, and never under a limit, which a program may fill exactly. */
static size_t capacity_for(const pool *self, const request *asked, bool to_lend)
{
    const size_t exact = pool_capacity_for(asked->bytes);
    if (!self->sizes_vary || to_lend || asked->shape || self->budget == self->device->settings.memory_limit)
        return exact;
    const size_t rounded = power_of_two_up(exact);
    const size_t constant_bytes = self->device->info.constant_memory_bytes;
    const bool leaves_constant_memory = exact <= constant_bytes && rounded > constant_bytes;
    return self->in_use + rounded <= self->keep / 2 && !leaves_constant_memory ? rounded : exact;
}

/* Releases an idle buffer if the pool holds too much. If queued work needs them all, that counts towards the peak. */
static bool release_excess(pool *self, size_t needed)
{
    self->peak = larger(self->peak, needed);
    if (self->pooled <= smaller(self->keep, larger(4 * MIB, 3 * self->peak)))
        return false;
    const bool progressed = release_one(self, OS_AT_ONCE);
    self->sizes_vary |= progressed;
    self->peak = larger(self->peak, progressed ? 0 : needed + self->pooled);
    return progressed;
}

/* Reuses a buffer or makes one. Unless it is to be lent, waits for pooled buffers that are in the way. */
static pool_buffer *reuse_or_create(pool *self, request asked, bool to_lend)
{
    const double deadline = to_lend ? OS_AT_ONCE : OS_NEVER;
    for (;;) {
        request wanted = asked;
        wanted.capacity = capacity_for(self, &asked, to_lend);
        pool_buffer *found = reuse(self, &wanted);
        if (found)
            return found;
        if (wanted.in_the_way.stream && driver_has_passed(self, wanted.in_the_way))
            continue;

        const size_t needed = self->in_use + wanted.capacity;
        const bool fits = needed + self->pooled <= self->budget;
        if (needed <= self->budget && (fits ? release_excess(self, needed) : release_one(self, deadline)))
            continue;
        if (self->in_use + wanted.capacity + self->pooled > self->budget) {
            refuse_over_budget(self, wanted.bytes);
            return NULL;
        }
        /* Other programs share the device, so the driver may refuse what the budget allows: then the pool gives way. */
        found = create(self, &wanted, to_lend);
        if (found || !release_one(self, deadline))
            return found;
    }
}

static ferry_status reclaim_for(pool *self, size_t bytes)
{
    if (self->lent == 0 || !self->reclaim || self->in_use - self->lent + bytes > self->budget)
        return FERRY_PENDING;
    os_unlock(&self->lock);
    const ferry_status status = self->reclaim(self->device);
    os_lock(&self->lock);
    return status;
}

bool pool_reserve(pool *self, size_t bytes, stream_point point)
{
    os_lock(&self->lock);
    self->reserved = larger(self->reserved, bytes);
    const bool noted = resource_note_use(&self->reserved_for, point, false);
    os_unlock(&self->lock);
    return noted;
}

/* A command that is held back may take any time, so it is waited for only if the request is sure to leave it no room.
 */
static void honour_reservations(pool *self, size_t bytes)
{
    while (self->reserved > 0) {
        stream_point pending;
        if (!resource_find_pending(&self->reserved_for, NULL, &pending)) {
            self->reserved = 0;
            return;
        }
        const size_t needed = self->in_use - self->lent + pool_capacity_for(bytes) + self->reserved;
        if (needed + self->pooled <= self->budget || point_is_behind_this_thread(pending))
            return;
        const bool must_wait = needed > self->budget;
        os_unlock(&self->lock);
        point_wait(must_wait ? pending : point_within_reach(pending), OS_NEVER);
        os_lock(&self->lock);
        if (!point_has_passed(pending))
            return;
    }
}

pool_buffer *pool_take(pool *self, size_t bytes, const ferry_image_info *shape, const ferry_stream *stream)
{
    const size_t largest = self->device->info.largest_allocation;
    if (bytes > largest / GRAIN * GRAIN) {
        error_set(FERRY_ERR_OUT_OF_MEMORY,
                  "cannot allocate %s (%zu bytes) of %s: one allocation on %s holds at most %s (%zu bytes), of %s in "
                  "all. Split the data.",
                  byte_count(bytes).text, bytes, name_of(self), self->device->info.name, byte_count(largest).text,
                  largest, byte_count(self->device->info.memory_bytes).text);
        return NULL;
    }
    os_lock(&self->lock);
    honour_reservations(self, bytes);
    failure *earlier = error_capture();
    pool_buffer *taken;
    do {
        taken = reuse_or_create(self, (request){.bytes = bytes, .shape = shape, .stream = stream}, false);
    } while (!taken && reclaim_for(self, bytes) == FERRY_OK);
    error_restore_if_ok(earlier, taken ? FERRY_OK : ferry_last_status());
    os_unlock(&self->lock);
    return taken;
}

pool_buffer *pool_lend(pool *self, size_t bytes, stream_point *in_the_way)
{
    *in_the_way = (stream_point){0};
    os_lock(&self->lock);
    pool_buffer *lent = reuse_or_create(self, (request){.bytes = bytes}, true);
    if (lent) {
        self->lent += lent->capacity;
        lent->is_lent = true;
    }
    for (list_link *link = self->by_age.first; link && !lent && !in_the_way->stream; link = link->next) {
        stream_point pending;
        if (resource_find_pending(&CONTAINER_OF(link, pool_buffer, by_age)->storage.resource, NULL, &pending) &&
            point_is_issued(pending))
            *in_the_way = pending;
    }
    os_unlock(&self->lock);
    return lent;
}

void pool_trim(pool *self)
{
    os_lock(&self->lock);
    while (release_one(self, OS_AT_ONCE))
        continue;
    self->peak = self->in_use;
    self->sizes_vary = false;
    os_unlock(&self->lock);
}

void pool_destroy(pool *self)
{
    for (list_link *link; (link = list_take_first(&self->by_age)) != NULL;)
        pool_buffer_destroy(CONTAINER_OF(link, pool_buffer, by_age));
    resource_forget(&self->reserved_for);
    os_mutex_destroy(&self->lock);
}

ferry_memory_usage pool_measure(pool *self)
{
    os_lock(&self->lock);
    const ferry_memory_usage usage = {
        .budget = self->budget,
        .in_use = self->in_use,
        .evictable = self->lent,
        .available = self->budget - (self->in_use - self->lent),
        .pooled = self->pooled,
    };
    os_unlock(&self->lock);
    return usage;
}
