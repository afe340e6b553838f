#include "trace_reader.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_ID 0x1p53

enum member {
    TYPE,
    PROCESS,
    THREAD,
    NAME,
    CATEGORY,
    START,
    LENGTH,
    ARGUMENTS,
    MEMBERS
};

typedef enum {
    EVENT_TAKEN,
    EVENT_DAMAGED,
    EVENT_LEFT_OUT
} event_outcome;

static bool spans_equal(json_span a, json_span b)
{
    if (!a.at || !b.at)
        return a.at == b.at;
    return a.end - a.at == b.end - b.at && memcmp(a.at, b.at, (size_t)(a.end - a.at)) == 0;
}

/* These two return NULL for one that is over the limit. */
static digest_process *process_for(trace_digest *digest, double id)
{
    size_t i = 0;
    while (i < digest->process_count && digest->processes[i].id != id)
        i++;
    if (i == DIGEST_MAX_PROCESSES)
        return NULL;
    if (i == digest->process_count)
        digest->processes[digest->process_count++].id = id;
    return &digest->processes[i];
}

static digest_track *track_for(trace_digest *digest, const digest_process *owner, double id)
{
    const size_t process = (size_t)(owner - digest->processes);
    size_t i = 0;
    while (i < digest->track_count && (digest->tracks[i].id != id || digest->tracks[i].process != process))
        i++;
    if (i == DIGEST_MAX_TRACKS)
        return NULL;
    if (i == digest->track_count)
        digest->tracks[digest->track_count++] = (digest_track){.process = process, .id = id};
    return &digest->tracks[i];
}

static size_t category_for(trace_digest *digest, json_span name)
{
    size_t i = 0;
    while (i < digest->category_count && i + 1 < DIGEST_MAX_CATEGORIES && !spans_equal(digest->categories[i], name))
        i++;
    if (i == digest->category_count)
        digest->categories[digest->category_count++] = name;
    return i;
}

static int compare_slices(const void *left, const void *right)
{
    const digest_slice *a = left;
    const digest_slice *b = right;
    if (a->track != b->track)
        return a->track < b->track ? -1 : 1;
    if (a->category != b->category)
        return a->category < b->category ? -1 : 1;
    return (a->start > b->start) - (a->start < b->start);
}

static bool belong_together(const digest_slice *a, const digest_slice *b, double grain)
{
    return a->track == b->track && a->category == b->category && a->end - a->start < grain &&
           b->end - b->start < grain && floor(a->start / grain) == floor(b->start / grain);
}

static void merge_neighbours(trace_digest *digest)
{
    digest_slice *kept = digest->slices;
    for (const digest_slice *next = kept + 1; next < digest->slices + digest->slice_count; next++) {
        if (!belong_together(kept, next, digest->merged_below)) {
            *++kept = *next;
            continue;
        }
        kept->end = fmax(kept->end, next->end);
        kept->busy += next->busy;
        kept->count += next->count;
        kept->name = spans_equal(kept->name, next->name) ? kept->name : (json_span){0};
        kept->arguments = (json_span){0};
    }
    digest->slice_count = (size_t)(kept - digest->slices) + 1;
}

/* This ends, since a grain as long as the trace leaves one slice for each category of each track. */
static void make_room_for_slices(trace_digest *digest)
{
    _Static_assert(DIGEST_MAX_TRACKS * DIGEST_MAX_CATEGORIES <= DIGEST_MAX_SLICES / 2,
                   "merging must be able to free half");
    qsort(digest->slices, digest->slice_count, sizeof *digest->slices, compare_slices);
    digest->merged_below = fmax(digest->merged_below, 1);
    for (merge_neighbours(digest); digest->slice_count > DIGEST_MAX_SLICES / 2; merge_neighbours(digest))
        digest->merged_below *= 2;
}

static event_outcome take_slice(trace_digest *digest, const digest_track *track, const json_span *members)
{
    double start = 0;
    double length = 0;
    if (!json_read_number(members[START], LATEST_MICROSECOND, &start) ||
        !json_read_number(members[LENGTH], LATEST_MICROSECOND, &length) || !json_is_string(members[NAME]) ||
        !json_is_string(members[CATEGORY]))
        return EVENT_DAMAGED;
    if (digest->slice_count == DIGEST_MAX_SLICES)
        make_room_for_slices(digest);
    digest->slices[digest->slice_count++] = (digest_slice){
        .track = (size_t)(track - digest->tracks),
        .category = category_for(digest, members[CATEGORY]),
        .start = start,
        .end = start + length,
        .busy = length,
        .count = 1,
        .name = members[NAME],
        .arguments = members[ARGUMENTS],
    };
    return EVENT_TAKEN;
}

static void take_sample(trace_digest *digest, json_span event)
{
    if (digest->samples_seen++ % digest->sample_step != 0)
        return;
    if (digest->sample_count == DIGEST_MAX_SAMPLES) {
        digest->sample_count /= 2;
        digest->sample_step *= 2;
        for (size_t i = 0; i < digest->sample_count; i++)
            digest->samples[i] = digest->samples[2 * i];
    }
    digest->samples[digest->sample_count++] = event;
}

static json_span member_of(json_span object, const char *key)
{
    json_span value;
    json_find_members(object, &key, &value, 1);
    return value;
}

static event_outcome take_name(json_span *name, const json_span *members)
{
    const json_span given = member_of(members[ARGUMENTS], "name");
    if (!json_is_string(given))
        return EVENT_DAMAGED;
    *name = given;
    return EVENT_TAKEN;
}

static event_outcome take_track_event(trace_digest *digest, const digest_process *process, const json_span *members)
{
    double id = 0;
    if (!json_read_number(members[THREAD], LARGEST_ID, &id))
        return EVENT_DAMAGED;
    digest_track *track = track_for(digest, process, id);
    if (!track)
        return EVENT_LEFT_OUT;
    return json_is(members[TYPE], "X") ? take_slice(digest, track, members) : take_name(&track->name, members);
}

/* Events of other kinds are passed over, so that a later release may add some. */
static event_outcome take_event(trace_digest *digest, json_span event)
{
    static const char *const keys[MEMBERS] = {"ph", "pid", "tid", "name", "cat", "ts", "dur", "args"};
    json_span members[MEMBERS];
    json_find_members(event, keys, members, MEMBERS);
    const bool is_metadata = json_is(members[TYPE], "M");
    double id = 0;
    if (!json_is_string(members[TYPE]) || !json_read_number(members[PROCESS], LARGEST_ID, &id))
        return EVENT_DAMAGED;
    if (is_metadata && json_is(members[NAME], "ferry_trace"))
        return json_read_number(member_of(members[ARGUMENTS], "version"), INFINITY, &digest->version) ? EVENT_TAKEN
                                                                                                      : EVENT_DAMAGED;

    digest_process *process = process_for(digest, id);
    if (!process)
        return EVENT_LEFT_OUT;
    if (json_is(members[TYPE], "X") || (is_metadata && json_is(members[NAME], "thread_name")))
        return take_track_event(digest, process, members);
    if (is_metadata && json_is(members[NAME], "process_name"))
        return take_name(&process->name, members);

    const bool is_arrow_end = json_is(members[TYPE], "s") || json_is(members[TYPE], "f");
    if (is_arrow_end && digest->arrow_end_count < DIGEST_MAX_ARROW_ENDS)
        digest->arrow_ends[digest->arrow_end_count++] = event;
    else if (json_is(members[TYPE], "C"))
        take_sample(digest, event);
    else if (json_is(members[CATEGORY], "profile") && json_is_object(members[ARGUMENTS]))
        process->profile = members[ARGUMENTS];
    return EVENT_TAKEN;
}

/* Ferry starts each event on a line of its own. The search never goes back, or damage could make it quadratic. */
static bool find_next_event(json_span *rest, const char *failed_event)
{
    for (const char *at = rest->at > failed_event ? rest->at : failed_event + 1; at < rest->end; at++) {
        if (at[0] == '{' && at[-1] == '\n') {
            rest->at = at;
            return true;
        }
    }
    return false;
}

/* A bracket that anything else follows is damage. */
static bool is_at_the_end(json_span rest)
{
    if (!json_take_mark(&rest, ']'))
        return false;
    return json_take_mark(&rest, '}') || (json_take_mark(&rest, ',') && json_take_mark(&rest, '"'));
}

static void take_events(trace_digest *digest, json_span rest)
{
    while (!is_at_the_end(rest)) {
        json_span event;
        if (json_take_value(&rest, &event) && json_is_object(event)) {
            const event_outcome outcome = take_event(digest, event);
            digest->damaged_count += outcome == EVENT_DAMAGED;
            digest->left_out_count += outcome == EVENT_LEFT_OUT;
            json_take_mark(&rest, ',');
        } else if (event.at < rest.end && find_next_event(&rest, event.at)) {
            digest->damaged_count++;
        } else {
            digest->is_cut_short = true;
            return;
        }
    }
}

static bool find_events(json_span *rest)
{
    json_span key;
    json_span value;
    if (!json_take_mark(rest, '{'))
        return false;
    while (json_take_key(rest, &key)) {
        if (json_is(key, "traceEvents"))
            return json_take_mark(rest, '[');
        if (!json_take_value(rest, &value) || !json_take_mark(rest, ','))
            return false;
    }
    return false;
}

static ferry_status check_version(double version)
{
    if (version > NEWEST_TRACE_VERSION)
        return failure(FERRY_ERR_UNSUPPORTED,
                       "its format is version %.6g, and this command reads up to %d. Use a newer Ferry.", version,
                       NEWEST_TRACE_VERSION);
    if (version < 1)
        return failure(FERRY_ERR_INVALID,
                       "it is not a trace that Ferry wrote, or its start is damaged. Run the program "
                       "with FERRY_TRACE=trace.json to make one.");
    return FERRY_OK;
}

ferry_status trace_read(const char *bytes, size_t size, trace_digest **digest)
{
    *digest = calloc(1, sizeof **digest);
    if (!*digest)
        return memory_failure();
    (*digest)->sample_step = 1;
    json_span rest = size > 0 ? (json_span){bytes, bytes + size} : (json_span){0};
    if (size > 0 && find_events(&rest))
        take_events(*digest, rest);
    const ferry_status status = check_version((*digest)->version);
    if (status != FERRY_OK) {
        free(*digest);
        *digest = NULL;
    }
    return status;
}
