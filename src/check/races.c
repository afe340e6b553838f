/* Finds data races between streams, and host memory that changes while a queued command still has to read it.
 *
 * Each stream has a vector clock, and a list of the memory that its commands use. Two uses race if they overlap, one
 * writes, and no event or wait orders them. Only waits and events count, never how far the device happens to be, so a
 * finding does not depend on timing. Host memory is hashed when a command is queued and again at the wait.
 *
 * The host has one clock for all its threads, since Ferry cannot see how they synchronise with each other. */
#include "check/races.h"

#include "base/fingerprint.h"
#include "base/numbers.h"
#include "check/footprint.h"
#include "memory/lookup.h"
#include "stream/progress.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Beyond these, the oldest are forgotten. That can hide a race, and never invents one. */
enum {
    MAX_USES = 2048,
    MAX_CLOCKS = 256,
    RECENT_USES = 16
};

/* A command's use of some bytes, which the host has not yet waited for. */
typedef struct {
    footprint area;
    uintptr_t reach; /* with `reach_bytes`, all the memory that it may access */
    size_t reach_bytes;
    uint64_t number;
    ferry_site site;
    command_words name;
    bool has_fingerprint; /* of host memory that it reads */
    uint64_t fingerprint;
} use;

/* The commands of other streams that come before a stream's commands from number `from` on. */
typedef struct {
    list_link link;
    uint64_t from;
    size_t count;
    stream_point points[];
} vector_clock;

typedef struct {
    list_link link;
    ferry_stream *stream;
    uint64_t waited_for;
    uint64_t last_untracked; /* the latest command whose writes are not among the uses, such as a host function */
    use *uses;               /* oldest first */
    size_t use_count;
    size_t use_capacity;
    list clocks; /* oldest first */
    size_t clock_count;
} stream_history;

static os_mutex lock = OS_MUTEX_INIT;
static list histories; /* one for each stream, kept as streams are */

#define EACH_HISTORY(each) \
    for (stream_history * (each) = history_at(histories.first); (each); (each) = history_at((each)->link.next))

static stream_history *history_at(list_link *link)
{
    return link ? CONTAINER_OF(link, stream_history, link) : NULL;
}

static stream_history *history_of(ferry_stream *stream)
{
    EACH_HISTORY (each) {
        if (each->stream == stream)
            return each;
    }
    stream_history *made = calloc(1, sizeof *made);
    if (made) {
        made->stream = stream;
        list_append(&histories, &made->link);
    }
    return made;
}

static vector_clock *clock_at(const stream_history *own, uint64_t number)
{
    list_link *link = own->clocks.last;
    while (link && CONTAINER_OF(link, vector_clock, link)->from > number)
        link = link->previous;
    return link ? CONTAINER_OF(link, vector_clock, link) : NULL;
}

static uint64_t time_of(const vector_clock *clock, const ferry_stream *stream)
{
    for (size_t i = 0; clock && i < clock->count; i++) {
        if (clock->points[i].stream == stream)
            return clock->points[i].number;
    }
    return 0;
}

static uint64_t later_of(uint64_t a, uint64_t b)
{
    return a > b ? a : b;
}

static void drop_oldest_clock(stream_history *own)
{
    free(CONTAINER_OF(list_take_first(&own->clocks), vector_clock, link));
    own->clock_count--;
}

static bool join_clock(stream_history *own, uint64_t number, stream_point awaited)
{
    const stream_history *source = history_of(awaited.stream);
    const vector_clock *mine = clock_at(own, number);
    const vector_clock *theirs = source ? clock_at(source, awaited.number) : NULL;
    const size_t most = 1 + (mine ? mine->count : 0) + (theirs ? theirs->count : 0);
    vector_clock *joined = source ? malloc(sizeof *joined + most * sizeof(stream_point)) : NULL;
    if (!joined)
        return false;
    *joined = (vector_clock){.from = number};
    EACH_HISTORY (each) {
        uint64_t time = later_of(time_of(mine, each->stream), time_of(theirs, each->stream));
        if (each == source)
            time = later_of(time, awaited.number);
        if (each != own && time > each->waited_for)
            joined->points[joined->count++] = (stream_point){each->stream, time};
    }
    list_append(&own->clocks, &joined->link);
    list_link *oldest = own->clocks.first;
    if (++own->clock_count > MAX_CLOCKS && oldest->next) {
        CONTAINER_OF(oldest->next, vector_clock, link)->from = CONTAINER_OF(oldest, vector_clock, link)->from;
        drop_oldest_clock(own);
    }
    return true;
}

static bool overlap(const footprint *a, const footprint *b)
{
    return extent_bytes(a->shape) > 0 && extent_bytes(b->shape) > 0 &&
           boxes_overlap((box){(uintptr_t)a->start, a->shape, a->pitch},
                         (box){(uintptr_t)b->start, b->shape, b->pitch});
}

static uint64_t fingerprint_of_rows(const footprint *area)
{
    uint64_t sum = 0;
    for (size_t z = 0; z < area->shape.slices; z++) {
        for (size_t y = 0; y < area->shape.rows; y++)
            sum = fingerprint(area->start + z * area->pitch.slice + y * area->pitch.row, area->shape.row_bytes, sum);
    }
    return sum;
}

typedef struct {
    char text[384];
} use_words;

static use_words name_use(const use *earlier)
{
    use_words name;
    const int length = snprintf(name.text, sizeof name.text, "%s", earlier->name.text);
    if (earlier->site.file)
        snprintf(name.text + length, sizeof name.text - (size_t)length, " at %s:%d", earlier->site.file,
                 earlier->site.line);
    return name;
}

/* Called at the last moment before the memory may legitimately change. */
static void verify_unchanged(const stream_history *own, use *earlier)
{
    if (earlier->has_fingerprint && fingerprint_of_rows(&earlier->area) != earlier->fingerprint) {
        failure *before = error_capture();
        error_set(FERRY_ERR_CHECK,
                  "the %zu bytes of host memory at %p changed after %s was queued and before a wait showed that it had "
                  "read them. Wait for its stream, or for an event, before changing or freeing them.",
                  extent_bytes(earlier->area.shape), (const void *)earlier->area.start, name_use(earlier).text);
        stream_report_finding(own->stream);
        error_restore(before);
    }
    earlier->has_fingerprint = false;
}

static void retire_uses(stream_history *own, uint64_t number)
{
    if (!own || number <= own->waited_for)
        return;
    own->waited_for = number;
    size_t kept = 0;
    for (size_t i = 0; i < own->use_count; i++) {
        if (own->uses[i].number <= number)
            verify_unchanged(own, &own->uses[i]);
        else
            own->uses[kept++] = own->uses[i];
    }
    own->use_count = kept;
}

static void synchronise(stream_history *own, uint64_t number)
{
    const vector_clock *clock = clock_at(own, number);
    retire_uses(own, number);
    for (size_t i = 0; clock && i < clock->count; i++)
        retire_uses(history_of(clock->points[i].stream), clock->points[i].number);
    while (own->clocks.first && CONTAINER_OF(own->clocks.first, vector_clock, link)->from <= number)
        drop_oldest_clock(own);
}

void races_host_waited(stream_point point)
{
    os_lock(&lock);
    stream_history *own = history_of(point.stream);
    if (own)
        synchronise(own, point.number);
    os_unlock(&lock);
}

static bool starts_within(const use *earlier, const char *start, size_t bytes)
{
    return (uintptr_t)earlier->area.start - (uintptr_t)start < bytes;
}

void races_host_accessed(const char *start, size_t bytes, bool writes)
{
    os_lock(&lock);
    EACH_HISTORY (each) {
        uint64_t last = 0;
        for (size_t i = 0; i < each->use_count; i++) {
            const use *earlier = &each->uses[i];
            /* A command that has not finished was held back, so the host did not wait for it. */
            if ((writes || earlier->area.writes) &&
                ranges_overlap(earlier->reach, earlier->reach_bytes, (uintptr_t)start, bytes) &&
                point_has_passed((stream_point){each->stream, earlier->number}))
                last = later_of(last, earlier->number);
        }
        synchronise(each, last);
    }
    os_unlock(&lock);
}

void races_forget(const char *start, size_t bytes)
{
    os_lock(&lock);
    EACH_HISTORY (each) {
        size_t kept = 0;
        for (size_t i = 0; i < each->use_count; i++) {
            if (!starts_within(&each->uses[i], start, bytes))
                each->uses[kept++] = each->uses[i];
        }
        each->use_count = kept;
    }
    os_unlock(&lock);
}

static ferry_status refuse_race(const command *record, const footprint *area, const use *earlier)
{
    const allocation *owner = allocation_find(area->start);
    return error_set(
        FERRY_ERR_CHECK,
        "a race: %s %s %p, in %s, and %s %s the same bytes on another stream, with no event or wait between "
        "them. Order the streams with ferry_record and ferry_after.",
        name_command(record).text, area->writes ? "writes" : "reads", (const void *)area->start,
        owner ? allocation_name(owner).text : "host memory", name_use(earlier).text,
        earlier->area.writes ? "writes" : "reads");
}

static const use *find_race(const stream_history *own, const footprint *area)
{
    const vector_clock *clock = clock_at(own, UINT64_MAX);
    EACH_HISTORY (each) {
        const uint64_t ordered = each == own || each->use_count == 0 ? UINT64_MAX : time_of(clock, each->stream);
        for (size_t i = 0; i < each->use_count && ordered < UINT64_MAX; i++) {
            const use *earlier = &each->uses[i];
            if (earlier->number > ordered && (area->writes || earlier->area.writes) && overlap(area, &earlier->area))
                return earlier;
        }
    }
    return NULL;
}

ferry_status races_check(const command *record, stream_point point)
{
    os_lock(&lock);
    stream_history *own = history_of(point.stream);
    /* The clocks are joined here, where running out of memory can still refuse the command. To lose an ordering would
     * report a false race. */
    const bool has_order = own && (record->type->kind != COMMAND_AFTER ||
                                   join_clock(own, point.number, command_describe(record, NULL).awaited));
    ferry_status status = has_order ? FERRY_OK : error_out_of_host_memory();
    for (size_t i = 0; own && i < record->range_count && status == FERRY_OK; i++) {
        const footprint area = footprint_of(record, i);
        const use *earlier = find_race(own, &area);
        if (earlier)
            status = refuse_race(record, &area, earlier);
    }
    os_unlock(&lock);
    return status;
}

/* Whether queued work may change the memory before the stream reaches a command that reads it now. */
static bool may_yet_be_written(const stream_history *own, const footprint *area)
{
    const vector_clock *clock = clock_at(own, UINT64_MAX);
    EACH_HISTORY (each) {
        const bool precedes = each == own || time_of(clock, each->stream) > each->waited_for;
        if (precedes && each->last_untracked > each->waited_for)
            return true;
        for (size_t i = 0; precedes && i < each->use_count; i++) {
            if (each->uses[i].area.writes && overlap(area, &each->uses[i].area))
                return true;
        }
    }
    return false;
}

static void verify_before_write(const footprint *area)
{
    EACH_HISTORY (each) {
        for (size_t i = 0; i < each->use_count; i++) {
            if (each->uses[i].has_fingerprint && overlap(area, &each->uses[i].area))
                verify_unchanged(each, &each->uses[i]);
        }
    }
}

/* Mapped and managed memory do not count, because kernels may write them without declaring a range. */
static bool is_plain_host_memory(const command_range *range)
{
    const allocation *owner = range->storage && range->address ? allocation_find(range->address) : NULL;
    return range_is_on_host(range) && (!owner || owner->kind == FERRY_MEM_PINNED);
}

static void remember(stream_history *own, const use *added)
{
    /* A loop uses the same bytes again and again, and only the last time can matter. */
    for (size_t i = own->use_count; i > 0 && i + RECENT_USES > own->use_count; i--) {
        use *same = &own->uses[i - 1];
        const footprint *area = &same->area;
        if (area->start == added->area.start && area->writes == added->area.writes &&
            memcmp(&area->shape, &added->area.shape, sizeof area->shape) == 0 &&
            memcmp(&area->pitch, &added->area.pitch, sizeof area->pitch) == 0 &&
            same->has_fingerprint == added->has_fingerprint && same->fingerprint == added->fingerprint) {
            *same = *added;
            return;
        }
    }
    if (own->use_count == own->use_capacity) {
        const size_t capacity = larger(RECENT_USES, 2 * own->use_capacity);
        use *grown = capacity <= MAX_USES ? realloc(own->uses, capacity * sizeof *grown) : NULL;
        if (grown) {
            own->uses = grown;
            own->use_capacity = capacity;
        } else if (own->use_count > 0) {
            own->use_count /= 2;
            memmove(own->uses, own->uses + own->use_count, own->use_count * sizeof *own->uses);
            own->last_untracked = added->number;
        } else {
            own->last_untracked = added->number;
            return;
        }
    }
    own->uses[own->use_count++] = *added;
}

static void note_range(stream_history *own, const command *record, size_t range, use *added)
{
    added->area = footprint_of(record, range);
    /* A small input that is copied at the call has been read by the time the call returns. */
    if (extent_bytes(added->area.shape) == 0 || record->ranges[range].is_snapshot)
        return;
    added->reach = (uintptr_t)record->ranges[range].address - range_lead(&record->ranges[range]);
    added->reach_bytes = range_lead(&record->ranges[range]) + record->ranges[range].bytes;
    const bool is_on_host = is_plain_host_memory(&record->ranges[range]);
    if (is_on_host && added->area.writes)
        verify_before_write(&added->area);
    added->has_fingerprint = is_on_host && !added->area.writes && !may_yet_be_written(own, &added->area);
    added->fingerprint = added->has_fingerprint ? fingerprint_of_rows(&added->area) : 0;
    remember(own, added);
}

void races_record(const command *record, stream_point point)
{
    use added = {.number = point.number, .site = record->site, .name = name_command(record)};

    os_lock(&lock);
    stream_history *own = history_of(point.stream); /* created by races_check */
    if (record->type->kind == COMMAND_HOST_FUNCTION)
        own->last_untracked = point.number;
    for (size_t i = 0; i < record->range_count; i++)
        note_range(own, record, i, &added);
    os_unlock(&lock);
}
