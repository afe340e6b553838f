/* A recorder's life, and the public calls on it. */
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
    recorder *watcher = calloc(1, sizeof *watcher);
    if (!watcher)
        return error_out_of_host_memory();
    watcher->header.type = &recorder_type;
    watcher->device = device;
    os_mutex_init(&watcher->lock);
    listeners_add(device, &watcher->header);

    if (settings->trace && trace_open(&watcher->timeline, settings->trace, &device->info) != FERRY_OK)
        return ferry_last_status();
    watcher->summarised_at = os_now();
    if (settings->trace)
        trace_write_memory(&watcher->timeline, watcher->summarised_at, watcher->bytes_in_use);
    watcher->totals = profile_create(watcher->summarised_at);
    return watcher->totals ? FERRY_OK : error_out_of_host_memory();
}

void observe_close(ferry_device *device)
{
    recorder *watcher = (recorder *)listeners_remove(device, &recorder_type);
    if (!watcher)
        return;
    if (watcher->timeline.file)
        trace_file_release(watcher->timeline.file);
    for (list_link *link; (link = list_take_first(&watcher->open_ranges)) != NULL;)
        free(CONTAINER_OF(link, open_range, link));
    recorder_free_lanes(watcher);
    profile_destroy(watcher->totals);
    vocabulary_free(&watcher->words);
    os_mutex_destroy(&watcher->lock);
    free(watcher);
}

/* Needs the lock. False if this thread has none open. */
static bool end_latest_range(recorder *watcher)
{
    list_link *link = watcher->open_ranges.last;
    while (link && CONTAINER_OF(link, open_range, link)->thread != os_thread_id())
        link = link->previous;
    if (!link)
        return false;
    open_range *range = CONTAINER_OF(link, open_range, link);
    const observation seen = {
        .kind = OBSERVED_RANGE, .name = range->name, .site = range->site, .start = range->start, .end = os_now()};
    trace_write(&watcher->timeline, THIS_THREAD, &seen);
    list_remove(&watcher->open_ranges, link);
    watcher->open_range_count--;
    free(range);
    return true;
}

void observe_conclude(ferry_device *device)
{
    recorder *watcher = recorder_of(device);
    if (!watcher)
        return;
    os_lock(&watcher->lock);
    while (end_latest_range(watcher))
        continue;
    ferry_profile *figures = watcher->is_concluded ? NULL : recorder_summarise(watcher);
    watcher->is_concluded = true;
    os_unlock(&watcher->lock);

    if (watcher->timeline.file)
        trace_file_flush(watcher->timeline.file);
    if (figures && device->settings.profile == FERRY_PROFILE_REPORT)
        (void)fputs(figures->report, stderr);
    ferry_profile_release(figures);
}

ferry_status observe_check(const ferry_device *device)
{
    const recorder *watcher = recorder_of(device);
    return watcher && watcher->timeline.file ? trace_file_check(watcher->timeline.file) : FERRY_OK;
}

/* `*watcher` is NULL, with no wait, if the device has none. */
static ferry_status catch_up(ferry_site site, ferry_device *device, recorder **watcher)
{
    ferry_status status = error_check_handle(site, device, "the device");
    if (status == FERRY_OK)
        status = streams_check_waiter(site, device);
    *watcher = status == FERRY_OK ? recorder_of(device) : NULL;
    if (*watcher)
        streams_drain(device, OS_NEVER);
    return status;
}

ferry_profile *ferry_profile_take_at(ferry_site site, ferry_device *device)
{
    recorder *watcher = NULL;
    if (catch_up(site, device, &watcher) != FERRY_OK)
        return NULL;
    if (!watcher) {
        ferry_set_error_at(site, FERRY_ERR_INVALID,
                           "the device keeps no profile. Open it with ferry_open_with(.profile = FERRY_PROFILE_QUIET), "
                           "or set FERRY_PROFILE=1.");
        return NULL;
    }
    os_lock(&watcher->lock);
    ferry_profile *figures = recorder_summarise(watcher);
    os_unlock(&watcher->lock);
    if (!figures) {
        error_out_of_host_memory();
        error_locate(site);
    }
    return figures;
}

ferry_status ferry_profile_reset_at(ferry_site site, ferry_device *device)
{
    recorder *watcher = NULL;
    const ferry_status status = catch_up(site, device, &watcher);
    if (!watcher)
        return status;
    profile *fresh = profile_create(os_now());
    if (!fresh) {
        error_out_of_host_memory();
        return error_locate(site);
    }
    os_lock(&watcher->lock);
    profile *stale = watcher->totals;
    watcher->totals = fresh;
    os_unlock(&watcher->lock);
    profile_destroy(stale);
    return FERRY_OK;
}

static recorder *tracer_of(const ferry_device *device)
{
    recorder *watcher = recorder_of(device);
    return watcher && watcher->timeline.file ? watcher : NULL;
}

ferry_status ferry_range_begin_at(ferry_site site, ferry_device *device, const char *name)
{
    if (error_check_handle(site, device, "the device") != FERRY_OK ||
        error_check_handle(site, name, "the range's name") != FERRY_OK)
        return ferry_last_status();
    recorder *watcher = tracer_of(device);
    if (!watcher)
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

    os_lock(&watcher->lock);
    range->site = ferry_site_of(vocabulary_keep(&watcher->words, site.file), site.line);
    const bool has_room = watcher->open_range_count < MAX_OPEN_RANGES;
    if (has_room) {
        list_append(&watcher->open_ranges, &range->link);
        watcher->open_range_count++;
    }
    os_unlock(&watcher->lock);
    if (has_room)
        return FERRY_OK;
    free(range);
    return ferry_set_error_at(site, FERRY_ERR_LIMIT, "%d ranges are open already. End each with ferry_range_end.",
                              MAX_OPEN_RANGES);
}

ferry_status ferry_range_end_at(ferry_site site, ferry_device *device)
{
    const ferry_status status = error_check_handle(site, device, "the device");
    recorder *watcher = status == FERRY_OK ? tracer_of(device) : NULL;
    if (!watcher)
        return status;
    os_lock(&watcher->lock);
    const bool ended = end_latest_range(watcher);
    os_unlock(&watcher->lock);
    if (ended)
        return FERRY_OK;
    return ferry_set_error_at(site, FERRY_ERR_INVALID,
                              "this thread has no range open on the device. End a range on the thread that began it.");
}
