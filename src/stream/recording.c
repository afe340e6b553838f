#include "stream/recording.h"

#include "base/numbers.h"
#include "stream/state.h"

#include <ferry/graph.h>

#include <stdlib.h>
#include <string.h>

static os_mutex lock = OS_MUTEX_INIT;
static list open_recordings;
static uint64_t last_number;

#define EACH_OPEN(each)                                                    \
    for (list_link *link = open_recordings.first; link; link = link->next) \
        for (recording * (each) = CONTAINER_OF(link, recording, link); (each); (each) = NULL)

/* Events and memory outlive a recording, so they know it by its number. */
static recording *find_open(uint64_t number)
{
    EACH_OPEN(each)
    {
        if (each->number == number)
            return each;
    }
    return NULL;
}

bool ferry_is_recording(const ferry_stream *stream)
{
    return stream && recording_of(stream);
}

static ferry_status invalidate(recording *open, ferry_site site)
{
    if (!open->failed) {
        error_locate(site);
        open->failed = error_capture();
    }
    return error_raise(open->failed);
}

ferry_status recording_refuse(const ferry_stream *stream, ferry_site site)
{
    os_lock(&lock);
    const ferry_status status = invalidate(stream->recording, site);
    os_unlock(&lock);
    return status;
}

ferry_status recording_status(const ferry_stream *stream)
{
    os_lock(&lock);
    const ferry_status status = error_raise(stream->recording->failed);
    os_unlock(&lock);
    return status;
}

ferry_status recording_open(recording *begun, ferry_site site, ferry_stream *stream)
{
    os_lock(&stream->lock);
    os_lock(&lock);
    ferry_status status = FERRY_OK;
    if (stream->recording || works_for(stream)) {
        error_set(FERRY_ERR_INVALID, "%s",
                  stream->recording ? "the stream is recording already. End that graph first."
                                    : "a host function cannot record on its own stream. Record on another.");
        status = stream->recording ? invalidate(stream->recording, site) : error_locate(site);
    } else {
        *begun = (recording){.number = ++last_number,
                             .site = site,
                             .origin = stream,
                             .thread = os_thread_id(),
                             .failed = failure_retain(failure_pending(stream)),
                             .stream_count = 1};
        list_append(&open_recordings, &begun->link);
        stream->recording = begun;
        stream->recorded_as = 0;
    }
    os_unlock(&lock);
    os_unlock(&stream->lock);
    return status;
}

static void dismiss_streams(const recording *sealed, const ferry_device *device)
{
    for (ferry_stream *each = streams_next(device, NULL); each; each = streams_next(device, each)) {
        os_lock(&each->lock);
        os_lock(&lock);
        if (each->recording == sealed)
            each->recording = NULL;
        os_unlock(&lock);
        os_unlock(&each->lock);
    }
}

recording *recording_seal(ferry_site site, ferry_stream *stream)
{
    os_lock(&lock);
    recording *open = stream->recording;
    const bool can_end = open && (stream->recorded_as == 0 || open->has_no_origin) && !open->is_sealed;
    if (can_end)
        open->is_sealed = true;
    os_unlock(&lock);
    if (can_end) {
        dismiss_streams(open, stream->device);
        return open;
    }
    ferry_set_error_at(site, FERRY_ERR_INVALID, "%s",
                       open ? "the stream only joined a recording. End that on the stream where it began."
                            : "the stream is not recording. Call ferry_graph_begin first.");
    return NULL;
}

void recording_abandon(recording *open)
{
    os_lock(&lock);
    open->is_sealed = true;
    os_unlock(&lock);
    dismiss_streams(open, open->origin->device);
}

void recording_borrow(recording *sealed, ferry_stream *stream, unsigned index)
{
    os_lock(&stream->lock);
    os_lock(&lock);
    stream->recording = sealed;
    stream->recorded_as = index;
    os_unlock(&lock);
    os_unlock(&stream->lock);
}

void recording_close(recording *sealed)
{
    os_lock(&lock);
    list_remove(&open_recordings, &sealed->link);
    os_unlock(&lock);
}

static void note_stack_array(recording *open, const command *record, const command_range *range)
{
    if (range->storage || range->is_snapshot || open->thread != os_thread_id() || !os_is_on_this_stack(range->address))
        return;
    if (!open->deepest_array || (uintptr_t)range->address < (uintptr_t)open->deepest_array) {
        open->deepest_array = range->address;
        open->deepest_use = record->site;
    }
}

static ferry_status append(recording *open, unsigned index, const command *record, size_t event)
{
    for (size_t i = 0; i < record->range_count; i++) {
        const command_range *range = &record->ranges[i];
        note_stack_array(open, record, range);
        if (range->storage && range->storage->device == open->origin->device) {
            range->storage->recorded_in = open->number;
            range->storage->used_by_streams |= 1U << index;
        } else if (range->storage && !range->address) {
            return error_set(FERRY_ERR_UNSUPPORTED, "a copy with another device's image cannot be recorded. Copy it "
                                                    "to this device before ferry_graph_begin.");
        }
    }
    recorded_command *kept = recorded_create(record);
    if (kept) {
        kept->record.origin = origin_now();
        kept->stream_index = index;
        kept->event = event;
        kept->thread = os_thread_id();
    }
    if (record->type->cleans_up)
        return command_list_append(&open->clean_ups, kept);
    const bool waits_for_self_test =
        record->type->kind == COMMAND_HOST_FUNCTION && origin_now().kind == ORIGIN_INTERNAL;
    return command_list_append(waits_for_self_test ? &open->self_test_waits : &open->commands, kept);
}

ferry_status recording_add(const ferry_stream *stream, const command *record)
{
    recording *open = stream->recording;
    os_lock(&lock);
    const bool is_added =
        (!open->failed || record->type->runs_after_failure) && append(open, stream->recorded_as, record, 0) == FERRY_OK;
    const ferry_status status = is_added ? FERRY_OK : invalidate(open, record->site);
    os_unlock(&lock);
    return status;
}

ferry_status recording_add_event(const ferry_stream *stream, ferry_site site, recorded_event *added)
{
    static const command_type type = {.kind = COMMAND_RECORD, .label = "event"};
    recording *open = stream->recording;
    os_lock(&lock);
    *added = (recorded_event){open->number, open->event_count++};
    const bool is_added =
        append(open, stream->recorded_as, &(command){.type = &type, .site = site}, added->index) == FERRY_OK;
    const ferry_status status = is_added ? FERRY_OK : invalidate(open, site);
    os_unlock(&lock);
    return status;
}

static ferry_status join(ferry_stream *stream, recorded_event awaited)
{
    recording *open = find_open(awaited.recording);
    if (awaited.recording == 0)
        return error_set(FERRY_ERR_INVALID, "a wait for an event from outside the recording cannot be recorded. Call "
                                            "ferry_after before ferry_graph_begin, or before the replay.");
    if (!open || open->is_sealed)
        return error_set(FERRY_ERR_INVALID, "the event is part of a graph, and happens only inside its replays. "
                                            "Record another after ferry_replay.");
    if (open->origin->device != stream->device)
        return error_set(FERRY_ERR_UNSUPPORTED, "the event is being recorded in a graph, which has one device. Use a "
                                                "stream of that device.");
    if (works_for(stream) || (stream->recording && stream->recording != open))
        return error_set(FERRY_ERR_INVALID, "the event is being recorded in a graph that this stream cannot join, as "
                                            "it is recording another or running this host function.");
    if (!stream->recording) {
        stream->recording = open;
        stream->recorded_as = (unsigned)smaller(open->stream_count++, RECORDING_STREAMS - 1);
        open->streams_apart++;
    }
    return FERRY_OK;
}

ferry_status recording_add_wait(ferry_stream *stream, ferry_site site, recorded_event awaited)
{
    static const command_type type = {.kind = COMMAND_AFTER, .label = "after event"};
    os_lock(&lock);
    ferry_status status = join(stream, awaited);
    if (status == FERRY_OK)
        status = append(stream->recording, stream->recorded_as, &(command){.type = &type, .site = site}, awaited.index);
    os_unlock(&lock);
    return status == FERRY_OK ? FERRY_OK : stream_refuse_within(site, stream);
}

void recording_leave(ferry_stream *stream)
{
    if (!stream->recording)
        return;
    os_lock(&lock);
    recording *open = stream->recording;
    open->has_no_origin |= stream->recorded_as == 0;
    if (stream->is_joined && stream->trunk == open->origin && !open->has_no_origin)
        open->streams_apart--;
    stream->recording = NULL;
    os_unlock(&lock);
}

static ferry_status refuse_wait(recording *open, ferry_site site)
{
    error_set(FERRY_ERR_INVALID, "a wait cannot be recorded, since recorded calls do not run until a replay. Wait "
                                 "after ferry_replay, or do the host's work in ferry_call.");
    return open && !open->is_sealed ? invalidate(open, site) : error_locate(site);
}

ferry_status recording_refuse_wait(uint64_t number, ferry_site site)
{
    os_lock(&lock);
    const ferry_status status = refuse_wait(find_open(number), site);
    os_unlock(&lock);
    return status;
}

ferry_status recordings_check_waiter(ferry_site site, const ferry_device *device)
{
    ferry_status status = FERRY_OK;
    os_lock(&lock);
    EACH_OPEN(each)
    {
        if (each->origin->recording == each && each->origin->device == device && each->thread == os_thread_id())
            status = refuse_wait(each, site);
    }
    os_unlock(&lock);
    return status;
}

static kept_memory *find_kept(const recording *open, const storage *memory)
{
    for (list_link *link = open->kept.last; link; link = link->previous) {
        if (CONTAINER_OF(link, kept_memory, link)->storage == memory)
            return CONTAINER_OF(link, kept_memory, link);
    }
    return NULL;
}

static bool keep(recording *open, storage *freed, void *pointer, size_t bytes)
{
    kept_memory *kept = freed->is_kept ? find_kept(open, freed) : malloc(sizeof *kept);
    if (kept && !freed->is_kept) {
        *kept = (kept_memory){.storage = freed, .pointer = pointer, .bytes = bytes};
        list_append(&open->kept, &kept->link);
    } else if (!kept && !freed->is_kept) {
        error_out_of_host_memory();
        invalidate(open, FERRY_NOWHERE);
        return false;
    }
    freed->is_kept = true;
    /* What the caller has from ferry_alloc may hold data that the next replay reads. */
    if (kept)
        kept->is_idle = freed->taken_in == open->number;
    return true;
}

/* Memory knows only the last recording that used it, and another may still be open. */
static recording *find_user(const storage *memory)
{
    EACH_OPEN(each)
    {
        for (size_t i = 0; !each->is_sealed && i < each->commands.count; i++) {
            const command *record = &each->commands.items[i]->record;
            for (size_t k = 0; k < record->range_count; k++) {
                if (record->ranges[k].storage == memory)
                    return each;
            }
        }
    }
    return NULL;
}

bool recording_keep(storage *freed, void *pointer, size_t bytes)
{
    if (atomic_load_explicit(&freed->recorded_in, memory_order_relaxed) == 0)
        return false;
    os_lock(&lock);
    recording *open = find_open(freed->recorded_in);
    if (!open)
        open = find_user(freed);
    const bool is_kept = open ? keep(open, freed, pointer, bytes) : freed->is_kept;
    if (!is_kept)
        freed->recorded_in = 0;
    freed->is_reused = false;
    os_unlock(&lock);
    return is_kept;
}

bool recording_owns(const storage *memory)
{
    if (atomic_load_explicit(&memory->recorded_in, memory_order_relaxed) == 0)
        return false;
    os_lock(&lock);
    const bool is_owned = memory->is_kept && !memory->is_reused;
    os_unlock(&lock);
    return is_owned;
}

bool recording_let_go(const kept_memory *kept)
{
    os_lock(&lock);
    const bool is_in_use = kept->pointer && kept->storage->is_reused;
    kept->storage->is_kept = kept->storage->is_reused = false;
    os_unlock(&lock);
    return !is_in_use;
}

void recording_note_scratch(const ferry_stream *stream, storage *taken)
{
    os_lock(&lock);
    taken->taken_in = stream->recording ? stream->recording->number : 0;
    taken->used_by_streams = 1U << stream->recorded_as;
    os_unlock(&lock);
}

const kept_memory *recording_reuse(const ferry_stream *stream, bool has_pointer, size_t bytes)
{
    const size_t longest_search = 64;
    os_lock(&lock);
    const recording *open = stream->recording;
    /* A planner's commands come in among the others. */
    list_link *link = open && !open->is_sealed ? open->kept.last : NULL;
    kept_memory *found = NULL;
    for (size_t tries = 0; link && !found && tries < longest_search; link = link->previous, tries++) {
        kept_memory *each = CONTAINER_OF(link, kept_memory, link);
        const bool follows_its_uses =
            open->streams_apart == 0 || each->storage->used_by_streams == 1U << stream->recorded_as;
        if (each->is_idle && follows_its_uses && each->bytes == bytes && (each->pointer != NULL) == has_pointer)
            found = each;
    }
    if (found) {
        found->is_idle = false;
        found->storage->is_reused = true;
        found->storage->used_by_streams = 1U << stream->recorded_as;
    }
    os_unlock(&lock);
    return found;
}

void *_Atomic *recording_zeros(const ferry_stream *stream)
{
    return &stream->recording->zeros[stream->recorded_as];
}

size_t recording_mark(const ferry_stream *stream)
{
    os_lock(&lock);
    const size_t mark = stream->recording ? stream->recording->commands.count : 0;
    os_unlock(&lock);
    return mark;
}

void recording_describe(const ferry_stream *stream, size_t mark, const void *words, size_t bytes)
{
    call_description *added = malloc(sizeof *added + bytes);
    os_lock(&lock);
    recording *open = stream->recording;
    bool is_whole = added && open && !open->is_sealed && mark < open->commands.count;
    for (size_t i = mark; is_whole && i < open->commands.count; i++)
        is_whole = open->commands.items[i]->thread == os_thread_id() &&
                   open->commands.items[i]->stream_index == stream->recorded_as;
    if (is_whole) {
        *added = (call_description){.first = mark, .end = open->commands.count};
        memcpy(added->words, words, bytes);
        list_append(&open->descriptions, &added->link);
    }
    os_unlock(&lock);
    if (!is_whole)
        free(added);
}
