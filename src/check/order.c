/* Vector clocks over the commands: finds two that meet with nothing to order them, and host memory that changes under
 * one. Only waits and events count, never how far the device happens to be, so a finding does not depend on timing.
 *
 * The host has one clock for all its threads, since Ferry cannot see how they order each other. */
#include "check/order.h"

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
    MOST_USES = 2048,
    MOST_CLOCKS = 256,
    RECENT_USES = 16
};

/* A command's use of some bytes, which the host has not yet waited for. */
typedef struct {
    footprint print;
    uintptr_t reach; /* with `reach_bytes`, all that it may touch */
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
    uint64_t last_unseen; /* the latest command whose writes are not among the uses, such as a host function */
    use *uses;            /* oldest first */
    size_t use_count;
    size_t use_room;
    list clocks; /* oldest first */
    size_t clock_count;
} track;

static os_mutex lock = OS_MUTEX_INIT;
static list tracks; /* one for each stream, kept as streams are */

#define EACH_TRACK(each) for (track * (each) = track_at(tracks.first); (each); (each) = track_at((each)->link.next))

static track *track_at(list_link *link)
{
    return link ? CONTAINER_OF(link, track, link) : NULL;
}

static track *track_of(ferry_stream *stream)
{
    EACH_TRACK (each) {
        if (each->stream == stream)
            return each;
    }
    track *made = calloc(1, sizeof *made);
    if (made) {
        made->stream = stream;
        list_append(&tracks, &made->link);
    }
    return made;
}

static vector_clock *clock_at(const track *own, uint64_t number)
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

static void drop_oldest_clock(track *own)
{
    free(CONTAINER_OF(list_take_first(&own->clocks), vector_clock, link));
    own->clock_count--;
}

static bool join_clock(track *own, uint64_t number, stream_point awaited)
{
    const track *source = track_of(awaited.stream);
    const vector_clock *mine = clock_at(own, number);
    const vector_clock *theirs = source ? clock_at(source, awaited.number) : NULL;
    const size_t most = 1 + (mine ? mine->count : 0) + (theirs ? theirs->count : 0);
    vector_clock *joined = source ? malloc(sizeof *joined + most * sizeof(stream_point)) : NULL;
    if (!joined)
        return false;
    *joined = (vector_clock){.from = number};
    EACH_TRACK (each) {
        uint64_t time = later_of(time_of(mine, each->stream), time_of(theirs, each->stream));
        if (each == source)
            time = later_of(time, awaited.number);
        if (each != own && time > each->waited_for)
            joined->points[joined->count++] = (stream_point){each->stream, time};
    }
    list_append(&own->clocks, &joined->link);
    list_link *oldest = own->clocks.first;
    if (++own->clock_count > MOST_CLOCKS && oldest->next) {
        CONTAINER_OF(oldest->next, vector_clock, link)->from = CONTAINER_OF(oldest, vector_clock, link)->from;
        drop_oldest_clock(own);
    }
    return true;
}

static bool meet(const footprint *a, const footprint *b)
{
    return extent_bytes(a->shape) > 0 && extent_bytes(b->shape) > 0 &&
           boxes_overlap((box){(uintptr_t)a->start, a->shape, a->pitch},
                         (box){(uintptr_t)b->start, b->shape, b->pitch});
}

static uint64_t fingerprint_of_rows(const footprint *print)
{
    uint64_t sum = 0;
    for (size_t z = 0; z < print->shape.slices; z++) {
        for (size_t y = 0; y < print->shape.rows; y++)
            sum =
                fingerprint(print->start + z * print->pitch.slice + y * print->pitch.row, print->shape.row_bytes, sum);
    }
    return sum;
}

typedef struct {
    char words[384];
} use_words;

static use_words name_use(const use *earlier)
{
    use_words name;
    const int length = snprintf(name.words, sizeof name.words, "%s", earlier->name.words);
    if (earlier->site.file)
        snprintf(name.words + length, sizeof name.words - (size_t)length, " at %s:%d", earlier->site.file,
                 earlier->site.line);
    return name;
}

/* From here on the memory may change rightly. */
static void verify_unchanged(const track *own, use *earlier)
{
    if (earlier->has_fingerprint && fingerprint_of_rows(&earlier->print) != earlier->fingerprint) {
        failure *before = error_capture();
        error_set(FERRY_ERR_CHECK,
                  "the %zu bytes of host memory at %p changed after %s was queued and before a wait showed that it had "
                  "read them. Wait for its stream, or for an event, before changing or freeing them.",
                  extent_bytes(earlier->print.shape), (const void *)earlier->print.start, name_use(earlier).words);
        stream_report_finding(own->stream);
        error_restore(before);
    }
    earlier->has_fingerprint = false;
}

static void pass(track *own, uint64_t number)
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

static void synchronise(track *own, uint64_t number)
{
    const vector_clock *clock = clock_at(own, number);
    pass(own, number);
    for (size_t i = 0; clock && i < clock->count; i++)
        pass(track_of(clock->points[i].stream), clock->points[i].number);
    while (own->clocks.first && CONTAINER_OF(own->clocks.first, vector_clock, link)->from <= number)
        drop_oldest_clock(own);
}

void order_synchronise(stream_point point)
{
    os_lock(&lock);
    track *own = track_of(point.stream);
    if (own)
        synchronise(own, point.number);
    os_unlock(&lock);
}

static bool starts_within(const use *earlier, const char *start, size_t bytes)
{
    return (uintptr_t)earlier->print.start - (uintptr_t)start < bytes;
}

void order_synchronise_with(const char *start, size_t bytes, bool writes)
{
    os_lock(&lock);
    EACH_TRACK (each) {
        uint64_t last = 0;
        for (size_t i = 0; i < each->use_count; i++) {
            const use *earlier = &each->uses[i];
            /* What has not passed was held back, and so not waited for. */
            if ((writes || earlier->print.writes) &&
                ranges_overlap(earlier->reach, earlier->reach_bytes, (uintptr_t)start, bytes) &&
                point_has_passed((stream_point){each->stream, earlier->number}))
                last = later_of(last, earlier->number);
        }
        synchronise(each, last);
    }
    os_unlock(&lock);
}

void order_forget(const char *start, size_t bytes)
{
    os_lock(&lock);
    EACH_TRACK (each) {
        size_t kept = 0;
        for (size_t i = 0; i < each->use_count; i++) {
            if (!starts_within(&each->uses[i], start, bytes))
                each->uses[kept++] = each->uses[i];
        }
        each->use_count = kept;
    }
    os_unlock(&lock);
}

static ferry_status refuse_race(const command *record, const footprint *print, const use *earlier)
{
    const allocation *owner = allocation_find(print->start);
    return error_set(
        FERRY_ERR_CHECK,
        "a race: %s %s %p, in %s, and %s %s the same bytes on another stream, with no event or wait between "
        "them. Order the streams with ferry_record and ferry_after.",
        name_command(record).words, print->writes ? "writes" : "reads", (const void *)print->start,
        owner ? allocation_name(owner).words : "host memory", name_use(earlier).words,
        earlier->print.writes ? "writes" : "reads");
}

static const use *find_race(const track *own, const footprint *print)
{
    const vector_clock *clock = clock_at(own, UINT64_MAX);
    EACH_TRACK (each) {
        const uint64_t ordered = each == own || each->use_count == 0 ? UINT64_MAX : time_of(clock, each->stream);
        for (size_t i = 0; i < each->use_count && ordered < UINT64_MAX; i++) {
            const use *earlier = &each->uses[i];
            if (earlier->number > ordered && (print->writes || earlier->print.writes) && meet(print, &earlier->print))
                return earlier;
        }
    }
    return NULL;
}

ferry_status order_vet(const command *record, stream_point point)
{
    os_lock(&lock);
    track *own = track_of(point.stream);
    /* Here, where running out of memory can refuse the command: to forget an order would invent a race. */
    const bool has_order = own && (record->type->kind != COMMAND_AFTER ||
                                   join_clock(own, point.number, command_describe(record, NULL).awaited));
    ferry_status status = has_order ? FERRY_OK : error_out_of_host_memory();
    for (size_t i = 0; own && i < record->range_count && status == FERRY_OK; i++) {
        const footprint print = footprint_of(record, i);
        const use *earlier = find_race(own, &print);
        if (earlier)
            status = refuse_race(record, &print, earlier);
    }
    os_unlock(&lock);
    return status;
}

/* Whether queued work may change the memory before the stream reaches a command that reads it now. */
static bool may_yet_be_written(const track *own, const footprint *print)
{
    const vector_clock *clock = clock_at(own, UINT64_MAX);
    EACH_TRACK (each) {
        const bool precedes = each == own || time_of(clock, each->stream) > each->waited_for;
        if (precedes && each->last_unseen > each->waited_for)
            return true;
        for (size_t i = 0; precedes && i < each->use_count; i++) {
            if (each->uses[i].print.writes && meet(print, &each->uses[i].print))
                return true;
        }
    }
    return false;
}

static void verify_before_write(const footprint *print)
{
    EACH_TRACK (each) {
        for (size_t i = 0; i < each->use_count; i++) {
            if (each->uses[i].has_fingerprint && meet(print, &each->uses[i].print))
                verify_unchanged(each, &each->uses[i]);
        }
    }
}

/* Kernels write the other kinds of memory that the host can touch, where no range may have been declared. */
static bool is_plain_host_memory(const command_range *range)
{
    const allocation *owner = range->storage && range->address ? allocation_find(range->address) : NULL;
    return range_is_on_host(range) && (!owner || owner->kind == FERRY_MEM_PINNED);
}

static void remember(track *own, const use *added)
{
    /* A loop uses the same bytes again and again, and only the last time can matter. */
    for (size_t i = own->use_count; i > 0 && i + RECENT_USES > own->use_count; i--) {
        use *same = &own->uses[i - 1];
        const footprint *print = &same->print;
        if (print->start == added->print.start && print->writes == added->print.writes &&
            memcmp(&print->shape, &added->print.shape, sizeof print->shape) == 0 &&
            memcmp(&print->pitch, &added->print.pitch, sizeof print->pitch) == 0 &&
            same->has_fingerprint == added->has_fingerprint && same->fingerprint == added->fingerprint) {
            *same = *added;
            return;
        }
    }
    if (own->use_count == own->use_room) {
        const size_t room = larger(RECENT_USES, 2 * own->use_room);
        use *grown = room <= MOST_USES ? realloc(own->uses, room * sizeof *grown) : NULL;
        if (grown) {
            own->uses = grown;
            own->use_room = room;
        } else if (own->use_count > 0) {
            own->use_count /= 2;
            memmove(own->uses, own->uses + own->use_count, own->use_count * sizeof *own->uses);
            own->last_unseen = added->number;
        } else {
            own->last_unseen = added->number;
            return;
        }
    }
    own->uses[own->use_count++] = *added;
}

static void note_range(track *own, const command *record, size_t range, use *added)
{
    added->print = footprint_of(record, range);
    /* What is taken has been read by the time that the call returns. */
    if (extent_bytes(added->print.shape) == 0 || record->ranges[range].is_snapshot)
        return;
    added->reach = (uintptr_t)record->ranges[range].address - range_lead(&record->ranges[range]);
    added->reach_bytes = range_lead(&record->ranges[range]) + record->ranges[range].bytes;
    const bool is_on_host = is_plain_host_memory(&record->ranges[range]);
    if (is_on_host && added->print.writes)
        verify_before_write(&added->print);
    added->has_fingerprint = is_on_host && !added->print.writes && !may_yet_be_written(own, &added->print);
    added->fingerprint = added->has_fingerprint ? fingerprint_of_rows(&added->print) : 0;
    remember(own, added);
}

void order_note(const command *record, stream_point point)
{
    use added = {.number = point.number, .site = record->site, .name = name_command(record)};

    os_lock(&lock);
    track *own = track_of(point.stream); /* made when the command was vetted */
    if (record->type->kind == COMMAND_HOST_FUNCTION)
        own->last_unseen = point.number;
    for (size_t i = 0; i < record->range_count; i++)
        note_range(own, record, i, &added);
    os_unlock(&lock);
}
