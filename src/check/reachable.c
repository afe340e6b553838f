#include "check/reachable.h"

#include "base/numbers.h"
#include "check/redzones.h"
#include "driver/copy.h"
#include "driver/queue.h"
#include "memory/lookup.h"
#include "stream/listener.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAX_WATCHED = 128,
    MAX_FREED_BYTES = 16384
};

typedef struct {
    list_link link;
    const allocation *record;
    bool is_freed;
    bool has_pattern;
    size_t bytes;
    char seen[];
} watch;

static watch *watch_at(list_link *link)
{
    return link ? CONTAINER_OF(link, watch, link) : NULL;
}

#define EACH_WATCH(each, set) \
    for (watch * (each) = watch_at((set)->watched.first); (each); (each) = watch_at((each)->link.next))

static bool is_idle(const watch *one)
{
    stream_point pending;
    return !resource_find_pending(&one->record->storage->resource, NULL, &pending);
}

/* Waits for the copy. One that fails only leaves the memory unchecked. */
static bool copy_now(watch *one, bool to_device)
{
    const driver_buffer *buffer = &one->record->storage->buffer;
    cl_command_queue queue = one->record->device->driver.service_queue;
    const extent shape = extent_of_row(one->bytes);
    const view data = {.buffer = buffer->handle, .pitch = packed_pitches(shape)};
    const view host = packed_view(one->seen, shape);
    failure *earlier = error_capture();
    const ferry_status status = one->is_freed
                                    ? enqueue_copy(queue, to_device ? data : host, to_device ? host : data, shape, NULL)
                                    : redzones_copy(queue, buffer, one->record->bytes, one->seen, to_device);
    error_restore(earlier);
    return queue_finish(queue) == CL_SUCCESS && status == FERRY_OK;
}

/* Work that was queued before a free, or before scratch memory was reused, may still use the bytes. */
static void fill_if_idle(watch *one)
{
    if (one->has_pattern || !is_idle(one))
        return;
    memset(one->seen, REDZONE_PATTERN, one->bytes);
    one->has_pattern = copy_now(one, true);
}

static void drop(reachable_set *set, watch *one)
{
    list_remove(&set->watched, &one->link);
    set->count--;
    free(one);
}

void reachable_watch(reachable_set *set, const allocation *record)
{
    const bool is_freed = record->phase == ALLOCATION_FREED;
    const size_t bytes = is_freed ? smaller(record->bytes, MAX_FREED_BYTES) : BOTH_REDZONES_BYTES;
    watch *added = bytes > 0 && record->storage->buffer.kind == BUFFER_GUARDED ? malloc(sizeof *added + bytes) : NULL;
    if (!added)
        return;
    *added = (watch){.record = record, .is_freed = is_freed, .bytes = bytes};
    os_lock(&set->lock);
    if (set->count == MAX_WATCHED)
        drop(set, watch_at(set->watched.first));
    list_append(&set->watched, &added->link);
    set->count++;
    if (!is_freed)
        fill_if_idle(added);
    os_unlock(&set->lock);
}

void reachable_forget(reachable_set *set, const void *base)
{
    os_lock(&set->lock);
    watch *found = NULL;
    EACH_WATCH (each, set)
        found = each->record->base == base ? each : found;
    if (found)
        drop(set, found);
    os_unlock(&set->lock);
}

void reachable_prepare(reachable_set *set, stream_point launch)
{
    os_lock(&set->lock);
    set->has_launched = true;
    (void)resource_note_use(&set->launches, launch, true);
    EACH_WATCH (each, set)
        fill_if_idle(each);
    os_unlock(&set->lock);
}

/* Sets the error if it returns true. */
static bool was_written(const watch *one)
{
    const allocation *record = one->record;
    if (!one->is_freed) {
        const overrun_words overrun = redzones_find_overrun(one->seen);
        if (overrun.text[0])
            error_set(FERRY_ERR_CHECK, "a kernel wrote outside %s, %s, through a pointer that was stored in memory.",
                      allocation_name(record).text, overrun.text);
        return overrun.text[0];
    }
    for (size_t at = 0; at < one->bytes; at++) {
        if ((unsigned char)one->seen[at] != REDZONE_PATTERN) {
            allocation_refuse_freed(record, record->base + at);
            error_set(FERRY_ERR_CHECK, "a kernel wrote through a stale pointer: %s", ferry_last_error());
            return true;
        }
    }
    return false;
}

void reachable_compare(reachable_set *set, ferry_stream *stream)
{
    failure *earlier = error_capture();
    os_lock(&set->lock);
    stream_point pending;
    const bool may_write_later = resource_find_pending(&set->launches, NULL, &pending);
    EACH_WATCH (each, set) {
        if (set->has_launched && each->has_pattern && is_idle(each) && copy_now(each, false) && was_written(each)) {
            stream_report_finding(stream);
            each->has_pattern = false;
        }
    }
    set->has_launched = may_write_later;
    os_unlock(&set->lock);
    error_restore(earlier);
}

void reachable_close(reachable_set *set)
{
    for (list_link *link; (link = list_take_first(&set->watched)) != NULL;)
        free(watch_at(link));
    resource_forget(&set->launches);
    os_mutex_destroy(&set->lock);
}
