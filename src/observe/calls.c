/* Opens and closes a device's recorder, and implements the public calls for profiles and named ranges. */
#include "observe/observe.h"
#include "observe/recorder.h"
#include "stream/streams.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Bounds the memory of a program that forgets to end its ranges. */
#define MAX_OPEN_RANGES 65536

typedef struct {
    list_link link;
    uint64_t thread;
    ferry_site site;
    double start;
    char name[];
} open_range;

static recorder *recorder_of(const ferry_device *device)
{
    return (recorder *)listeners_find(device, &recorder_type);
}

ferry_status observe_open(ferry_device *device)
{
    const device_settings *settings = &device->settings;
    if (!settings->trace && settings->profile == FERRY_PROFILE_OFF)
        return FERRY_OK;
    recorder *own = calloc(1, sizeof *own);
    if (!own)
        return error_out_of_host_memory();
    own->header.type = &recorder_type;
    own->device = device;
    os_mutex_init(&own->lock);
    listeners_add(device, &own->header);

    if (settings->trace && trace_open(&own->timeline, settings->trace, &device->info) != FERRY_OK)
        return ferry_last_status();
    own->summarised_at = os_now();
    if (settings->trace)
        trace_write_memory(&own->timeline, own->summarised_at, own->bytes_in_use);
    own->totals = profile_create(own->summarised_at);
    return own->totals ? FERRY_OK : error_out_of_host_memory();
}

void observe_close(ferry_device *device)
{
    recorder *own = (recorder *)listeners_remove(device, &recorder_type);
    if (!own)
        return;
    if (own->timeline.file)
        trace_file_release(own->timeline.file);
    for (list_link *link; (link = list_take_first(&own->open_ranges)) != NULL;)
        free(CONTAINER_OF(link, open_range, link));
    recorder_free_streams(own);
    profile_destroy(own->totals);
    string_pool_free(&own->strings);
    os_mutex_destroy(&own->lock);
    free(own);
}

/* Needs the lock. Returns false if this thread has no open range. */
static bool end_latest_range(recorder *own)
{
    list_link *link = own->open_ranges.last;
    while (link && CONTAINER_OF(link, open_range, link)->thread != os_thread_id())
        link = link->previous;
    if (!link)
        return false;
    open_range *range = CONTAINER_OF(link, open_range, link);
    const observation seen = {
        .kind = OBSERVED_RANGE, .name = range->name, .site = range->site, .start = range->start, .end = os_now()};
    trace_write(&own->timeline, THIS_THREAD, &seen);
    list_remove(&own->open_ranges, link);
    own->open_range_count--;
    free(range);
    return true;
}

void observe_conclude(ferry_device *device)
{
    recorder *own = recorder_of(device);
    if (!own)
        return;
    os_lock(&own->lock);
    while (end_latest_range(own))
        continue;
    ferry_profile *figures = own->is_concluded ? NULL : recorder_summarise(own);
    own->is_concluded = true;
    os_unlock(&own->lock);

    if (own->timeline.file)
        trace_file_flush(own->timeline.file);
    if (figures && device->settings.profile == FERRY_PROFILE_REPORT)
        (void)fputs(figures->report, stderr);
    ferry_profile_release(figures);
}

ferry_status observe_check(const ferry_device *device)
{
    const recorder *own = recorder_of(device);
    return own && own->timeline.file ? trace_file_check(own->timeline.file) : FERRY_OK;
}

/* Waits for the device's streams, so that their commands are counted. If the device has no recorder, sets `*own` to
 * NULL and does not wait. */
static ferry_status catch_up(ferry_site site, ferry_device *device, recorder **own)
{
    ferry_status status = error_check_handle(site, device, "the device");
    if (status == FERRY_OK)
        status = streams_check_waiter(site, device);
    *own = status == FERRY_OK ? recorder_of(device) : NULL;
    if (*own)
        streams_drain(device, OS_NEVER);
    return status;
}

ferry_profile *ferry_profile_take_at(ferry_site site, ferry_device *device)
{
    recorder *own = NULL;
    if (catch_up(site, device, &own) != FERRY_OK)
        return NULL;
    if (!own) {
        ferry_set_error_at(site, FERRY_ERR_INVALID,
                           "the device keeps no profile. Open it with ferry_open_with(.profile = FERRY_PROFILE_QUIET), "
                           "or set FERRY_PROFILE=1.");
        return NULL;
    }
    os_lock(&own->lock);
    ferry_profile *figures = recorder_summarise(own);
    os_unlock(&own->lock);
    if (!figures) {
        error_out_of_host_memory();
        error_locate(site);
    }
    return figures;
}

ferry_status ferry_profile_reset_at(ferry_site site, ferry_device *device)
{
    recorder *own = NULL;
    const ferry_status status = catch_up(site, device, &own);
    if (!own)
        return status;
    profile *fresh = profile_create(os_now());
    if (!fresh) {
        error_out_of_host_memory();
        return error_locate(site);
    }
    os_lock(&own->lock);
    profile *stale = own->totals;
    own->totals = fresh;
    os_unlock(&own->lock);
    profile_destroy(stale);
    return FERRY_OK;
}

static recorder *tracer_of(const ferry_device *device)
{
    recorder *own = recorder_of(device);
    return own && own->timeline.file ? own : NULL;
}

ferry_status ferry_range_begin_at(ferry_site site, ferry_device *device, const char *name)
{
    if (error_check_handle(site, device, "the device") != FERRY_OK ||
        error_check_handle(site, name, "the range's name") != FERRY_OK)
        return ferry_last_status();
    recorder *own = tracer_of(device);
    if (!own)
        return FERRY_OK;
    const size_t name_bytes = strlen(name) + 1;
    open_range *range = malloc(sizeof *range + name_bytes);
    if (!range) {
        error_out_of_host_memory();
        return error_locate(site);
    }
    memcpy(range->name, name, name_bytes);
    range->thread = os_thread_id();
    range->start = os_now();

    os_lock(&own->lock);
    range->site = ferry_site_of(string_pool_intern(&own->strings, site.file), site.line);
    const bool has_room = own->open_range_count < MAX_OPEN_RANGES;
    if (has_room) {
        list_append(&own->open_ranges, &range->link);
        own->open_range_count++;
    }
    os_unlock(&own->lock);
    if (has_room)
        return FERRY_OK;
    free(range);
    return ferry_set_error_at(site, FERRY_ERR_LIMIT, "%d ranges are open already. End each with ferry_range_end.",
                              MAX_OPEN_RANGES);
}

ferry_status ferry_range_end_at(ferry_site site, ferry_device *device)
{
    const ferry_status status = error_check_handle(site, device, "the device");
    recorder *own = status == FERRY_OK ? tracer_of(device) : NULL;
    if (!own)
        return status;
    os_lock(&own->lock);
    const bool ended = end_latest_range(own);
    os_unlock(&own->lock);
    if (ended)
        return FERRY_OK;
    return ferry_set_error_at(site, FERRY_ERR_INVALID,
                              "this thread has no range open on the device. End a range on the thread that began it.");
}
