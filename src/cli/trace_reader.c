#include "trace_reader.h"

#include <ctype.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#define LARGEST_ID 0x1p53

/* The bytes that are left to read. */
typedef struct cursor {
    const char *at;
    const char *end;
} cursor;

typedef enum {
    EVENT_TAKEN,
    EVENT_DAMAGED,
    EVENT_LEFT_OUT
} event_outcome;

static bool member_is(const json_t *object, const char *key, const char *string)
{
    const char *value = json_string_value(json_object_get(object, key));
    return value && strcmp(value, string) == 0;
}

/* False unless the member is a number from 0 to `most`. */
static bool read_number(const json_t *object, const char *key, double most, double *number)
{
    const json_t *value = json_object_get(object, key);
    *number = json_number_value(value);
    return json_is_number(value) && *number >= 0 && *number <= most;
}

static void replace_value(json_t **held, json_t *value)
{
    json_decref(*held);
    *held = json_incref(value);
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

static size_t category_for(trace_digest *digest, json_t *name)
{
    size_t i = 0;
    while (i < digest->category_count && i + 1 < DIGEST_MAX_CATEGORIES && !json_equal(digest->categories[i], name))
        i++;
    if (i == digest->category_count)
        digest->categories[digest->category_count++] = json_incref(name);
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
        if (!json_equal(kept->name, next->name))
            replace_value(&kept->name, NULL);
        replace_value(&kept->arguments, NULL);
        json_decref(next->name);
        json_decref(next->arguments);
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

static event_outcome take_slice(trace_digest *digest, const digest_track *track, const json_t *event)
{
    json_t *name = json_object_get(event, "name");
    json_t *category = json_object_get(event, "cat");
    double start = 0;
    double length = 0;
    if (!read_number(event, "ts", LATEST_MICROSECOND, &start) ||
        !read_number(event, "dur", LATEST_MICROSECOND, &length) || !json_is_string(name) || !json_is_string(category))
        return EVENT_DAMAGED;
    if (digest->slice_count == DIGEST_MAX_SLICES)
        make_room_for_slices(digest);
    digest->slices[digest->slice_count++] = (digest_slice){
        .track = (size_t)(track - digest->tracks),
        .category = category_for(digest, category),
        .start = start,
        .end = start + length,
        .busy = length,
        .count = 1,
        .name = json_incref(name),
        .arguments = json_incref(json_object_get(event, "args")),
    };
    return EVENT_TAKEN;
}

static void take_sample(trace_digest *digest, json_t *event)
{
    if (digest->samples_seen++ % digest->sample_step != 0)
        return;
    if (digest->sample_count == DIGEST_MAX_SAMPLES) {
        digest->sample_count /= 2;
        digest->sample_step *= 2;
        for (size_t i = 0; i < digest->sample_count; i++) {
            json_decref(digest->samples[2 * i + 1]);
            digest->samples[i] = digest->samples[2 * i];
        }
    }
    digest->samples[digest->sample_count++] = json_incref(event);
}

static event_outcome take_name(json_t **name, const json_t *event)
{
    json_t *given = json_object_get(json_object_get(event, "args"), "name");
    if (!json_is_string(given))
        return EVENT_DAMAGED;
    replace_value(name, given);
    return EVENT_TAKEN;
}

static event_outcome take_track_event(trace_digest *digest, const digest_process *process, const json_t *event)
{
    double id = 0;
    if (!read_number(event, "tid", LARGEST_ID, &id))
        return EVENT_DAMAGED;
    digest_track *track = track_for(digest, process, id);
    if (!track)
        return EVENT_LEFT_OUT;
    return member_is(event, "ph", "X") ? take_slice(digest, track, event) : take_name(&track->name, event);
}

/* Events of other kinds are passed over, so that a later release may add some. */
static event_outcome take_event(trace_digest *digest, json_t *event)
{
    json_t *arguments = json_object_get(event, "args");
    const bool is_metadata = member_is(event, "ph", "M");
    double id = 0;
    if (!json_is_string(json_object_get(event, "ph")) || !read_number(event, "pid", LARGEST_ID, &id))
        return EVENT_DAMAGED;
    if (is_metadata && member_is(event, "name", "ferry_trace")) {
        double version = 0;
        if (!read_number(arguments, "version", INFINITY, &version))
            return EVENT_DAMAGED;
        digest->version = version;
        return EVENT_TAKEN;
    }

    digest_process *process = process_for(digest, id);
    if (!process)
        return EVENT_LEFT_OUT;
    if (member_is(event, "ph", "X") || (is_metadata && member_is(event, "name", "thread_name")))
        return take_track_event(digest, process, event);
    if (is_metadata && member_is(event, "name", "process_name"))
        return take_name(&process->name, event);

    const bool is_arrow_end = member_is(event, "ph", "s") || member_is(event, "ph", "f");
    if (is_arrow_end && digest->arrow_end_count < DIGEST_MAX_ARROW_ENDS)
        digest->arrow_ends[digest->arrow_end_count++] = json_incref(event);
    else if (member_is(event, "ph", "C"))
        take_sample(digest, event);
    else if (member_is(event, "cat", "profile") && json_is_object(arguments))
        replace_value(&process->profile, arguments);
    return EVENT_TAKEN;
}

static void skip_space(cursor *rest)
{
    while (rest->at < rest->end && isspace((unsigned char)*rest->at))
        rest->at++;
}

static bool take_mark(cursor *rest, char mark)
{
    skip_space(rest);
    const bool found = rest->at < rest->end && *rest->at == mark;
    rest->at += found;
    return found;
}

/* Moves past a value, or returns NULL and moves past the token that made no sense. */
static json_t *take_value(cursor *rest)
{
    json_error_t error;
    /* Jansson counts its position in an int. */
    json_t *value =
        json_loadb(rest->at, smaller((size_t)(rest->end - rest->at), INT_MAX),
                   JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY | JSON_DECODE_INT_AS_REAL | JSON_ALLOW_NUL, &error);
    rest->at += error.position;
    return value;
}

/* Ferry starts each event on a line of its own, and its brace may be the very token that ended the damaged one.
 * The search goes no further back, or damage could make it quadratic. */
static bool find_next_event(cursor *rest, const char *failed_event)
{
    for (const char *at = rest->at > failed_event + 1 ? rest->at - 1 : failed_event + 1; at < rest->end; at++) {
        if (at[0] == '{' && at[-1] == '\n') {
            rest->at = at;
            return true;
        }
    }
    return false;
}

/* A bracket that anything else follows is damage. */
static bool is_at_the_end(cursor rest)
{
    if (!take_mark(&rest, ']'))
        return false;
    return take_mark(&rest, '}') || (take_mark(&rest, ',') && take_mark(&rest, '"'));
}

static void take_events(trace_digest *digest, cursor rest)
{
    while (!digest->is_cut_short && !is_at_the_end(rest)) {
        skip_space(&rest);
        const char *start = rest.at;
        json_t *event = take_value(&rest);
        if (json_is_object(event)) {
            const event_outcome outcome = take_event(digest, event);
            digest->damaged_count += outcome == EVENT_DAMAGED;
            digest->left_out_count += outcome == EVENT_LEFT_OUT;
            take_mark(&rest, ',');
        } else if (start < rest.end && find_next_event(&rest, start)) {
            digest->damaged_count++;
        } else {
            digest->is_cut_short = true;
        }
        json_decref(event);
    }
}

static bool find_events(cursor *rest)
{
    for (char before = '{'; take_mark(rest, before); before = ',') {
        json_t *key = take_value(rest);
        const bool is_events = json_is_string(key) && strcmp(json_string_value(key), "traceEvents") == 0;
        json_decref(key);
        if (!take_mark(rest, ':'))
            return false;
        if (is_events)
            return take_mark(rest, '[');
        json_decref(take_value(rest));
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

static bool starts_with(const char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && memcmp(bytes, mark, strlen(mark)) == 0;
}

ferry_status trace_read(const char *bytes, size_t size, trace_digest **digest)
{
    *digest = NULL;
    if (starts_with(bytes, size, "\xFF\xFE") || starts_with(bytes, size, "\xFE\xFF"))
        return failure(FERRY_ERR_INVALID, "it was saved as UTF-16. Save it as UTF-8.");
    *digest = calloc(1, sizeof **digest);
    if (!*digest)
        return memory_failure();
    (*digest)->sample_step = 1;
    if (size > 0) {
        static const char byte_order_mark[] = "\xEF\xBB\xBF";
        cursor rest = {bytes + (starts_with(bytes, size, byte_order_mark) ? strlen(byte_order_mark) : 0), bytes + size};
        if (find_events(&rest))
            take_events(*digest, rest);
    }
    const ferry_status status = check_version((*digest)->version);
    if (status != FERRY_OK) {
        trace_digest_free(*digest);
        *digest = NULL;
    }
    return status;
}

static void release_values(json_t *const *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        json_decref(values[i]);
}

void trace_digest_free(trace_digest *digest)
{
    if (!digest)
        return;
    for (size_t i = 0; i < digest->process_count; i++) {
        json_decref(digest->processes[i].name);
        json_decref(digest->processes[i].profile);
    }
    for (size_t i = 0; i < digest->track_count; i++)
        json_decref(digest->tracks[i].name);
    for (size_t i = 0; i < digest->slice_count; i++) {
        json_decref(digest->slices[i].name);
        json_decref(digest->slices[i].arguments);
    }
    release_values(digest->categories, digest->category_count);
    release_values(digest->samples, digest->sample_count);
    release_values(digest->arrow_ends, digest->arrow_end_count);
    free(digest);
}
