/* Opens and closes a device by opening each of its parts, in the order of their dependencies. It also keeps the list of
 * open devices, whose work is finished when the process exits. */
#include "runtime/runtime.h"

#include "base/answer.h"
#include "base/text.h"
#include "check/check.h"
#include "device/device.h"
#include "managed/managed.h"
#include "memory/memory.h"
#include "observe/observe.h"
#include "os/clock.h"
#include "os/process.h"
#include "program/program.h"
#include "runtime/states.h"
#include "stream/streams.h"
#include "transfer/staging.h"

#include <string.h>

static os_mutex open_lock = OS_MUTEX_INIT;
static list open_devices;

static void report_uncollected(ferry_device *device)
{
    failure *earlier = error_capture();
    if (streams_collect_for_exit(device) != FERRY_OK) {
        text line = {0};
        text_format(&line, "ferry: the program exits with a failure that no wait has collected: %s\n",
                    ferry_last_error());
        os_write_error(text_view(&line));
        text_free(&line);
    }
    error_restore(earlier);
}

/* A driver that is torn down while it compiles or runs a command can crash the process. The limit is for a host
 * function that waits for something which the exiting program will never do. */
static void drain_at_exit(void)
{
    const double deadline = os_now() + 10;
    os_lock(&open_lock);
    for (list_link *link = open_devices.first; link; link = link->next) {
        if (!streams_drain(CONTAINER_OF(link, ferry_device, open_link), deadline))
            os_write_error("ferry: the program exits with queued work that has not finished after 10 seconds\n");
    }
    for (list_link *link = open_devices.first; link; link = link->next) {
        ferry_device *device = CONTAINER_OF(link, ferry_device, open_link);
        observe_conclude(device);
        report_uncollected(device);
    }
    os_unlock(&open_lock);
}

/* Memory goes before staging, since it waits for other devices' copies, which use this device's rings. */
static void close_parts(ferry_site site, ferry_device *device)
{
    streams_close(device);
    programs_close(device);
    memory_release_all(site, device);
    managed_close(device);
    memory_close(device);
    staging_close(device);
    check_close(device);
    observe_close(device);
    device_destroy(device);
}

static bool open_parts(ferry_device *device)
{
    return streams_open(device) == FERRY_OK && memory_open(device) == FERRY_OK && programs_open(device) == FERRY_OK &&
           staging_open(device) == FERRY_OK && managed_open(device) == FERRY_OK;
}

ferry_device *runtime_open_unwatched(ferry_device *owner)
{
    ferry_device *device = device_create(&(ferry_open_options){.cache_dir = "off", .copy_threads = 1},
                                         &(foreign_context){owner->driver.handle, owner->hardware->id});
    if (!device)
        return NULL;
    device->settings.memory_limit = 0;
    device->settings.portable_limits = owner->settings.portable_limits;
    device->info = owner->info;
    device->info.is_checked = device->settings.check = false;
    device->info.has_real_addresses = device->settings.real_addresses;
    if (open_parts(device))
        return device;
    close_parts(FERRY_NOWHERE, device);
    return NULL;
}

void runtime_close_unwatched(ferry_device *device)
{
    streams_drain(device, OS_NEVER);
    close_parts(FERRY_NOWHERE, device);
}

ferry_device *runtime_open(const ferry_open_options *options, const foreign_context *adopted)
{
    ferry_device *device = device_create(options, adopted);
    if (!device)
        return NULL;
    if (check_open(device) != FERRY_OK || observe_open(device) != FERRY_OK || !open_parts(device)) {
        close_parts(FERRY_NOWHERE, device);
        return NULL;
    }
    os_lock(&open_lock);
    list_append(&open_devices, &device->open_link);
    os_unlock(&open_lock);
    os_call_at_exit(drain_at_exit);
    return device;
}

ferry_device *ferry_open_with_at(ferry_site site, const ferry_open_options *options)
{
    ferry_open_options full;
    if (error_check_handle(site, options, "the options struct") != FERRY_OK ||
        ferry_read_options_at(site, &full, sizeof full, options) != FERRY_OK)
        return NULL;
    ferry_device *device = runtime_open(&full, NULL);
    if (!device)
        error_locate(site);
    return device;
}

ferry_device *ferry_open_at(ferry_site site, const char *selector)
{
    return ferry_open_with_at(site, FERRY_OPTIONS(ferry_open_options, .selector = selector));
}

/* Compares addresses only, since a device that is not open may be gone. */
static ferry_status remove_from_open_list(ferry_site site, ferry_device *device)
{
    os_lock(&open_lock);
    list_link *link = open_devices.first;
    while (link && CONTAINER_OF(link, ferry_device, open_link) != device)
        link = link->next;
    const ferry_status status = link ? streams_check_waiter(site, device)
                                     : ferry_set_error_at(site, FERRY_ERR_INVALID, "the device was already closed");
    if (link && status == FERRY_OK)
        list_remove(&open_devices, link);
    os_unlock(&open_lock);
    return status;
}

ferry_status ferry_close_at(ferry_site site, ferry_device *device)
{
    if (error_check_handle(site, device, "the device") != FERRY_OK || remove_from_open_list(site, device) != FERRY_OK)
        return ferry_last_status();

    streams_drain(device, OS_NEVER);
    states_close(device);
    streams_drain(device, OS_NEVER);
    failure *write_back_error = mirrors_write_back(site, device) == FERRY_OK ? NULL : error_capture();
    observe_conclude(device);
    const bool is_clean = streams_collect_for_close(device) == FERRY_OK && error_raise(write_back_error) == FERRY_OK &&
                          observe_check(device) == FERRY_OK;
    failure_release(write_back_error);
    const ferry_status status = is_clean ? FERRY_OK : error_locate(site);
    check_list_leaks(device);
    close_parts(site, device);
    return status;
}

ferry_status ferry_memory_describe_at(ferry_site site, ferry_device *device, ferry_memory_usage *usage,
                                      size_t struct_size)
{
    if (error_check_handle(site, device, "the device") != FERRY_OK ||
        error_check_handle(site, usage, "the pointer for the answer") != FERRY_OK)
        return ferry_last_status();
    ferry_memory_usage measured = memory_measure(device);
    measured.staging = device->staging->bytes;
    answer_store(usage, struct_size, &measured, sizeof measured);
    return FERRY_OK;
}
