#include "device/device.h"

#include "base/log.h"
#include "base/numbers.h"
#include "base/origin.h"
#include "device/selector.h"
#include "driver/codes.h"
#include "driver/discovery.h"
#include "driver/partition.h"

#include <stdlib.h>

static void hold_to_portable_limits(ferry_device_info *info)
{
    static const size_t block[3] = {256, 256, 64};
    static const size_t image_side[3] = {1 << 27, 16384, 2048};
    info->max_block_threads = smaller(info->max_block_threads, block[0]);
    for (size_t axis = 0; axis < 3; axis++) {
        info->max_block[axis] = smaller(info->max_block[axis], block[axis]);
        info->max_image_side[axis] = smaller(info->max_image_side[axis], image_side[axis]);
    }
    info->local_memory_bytes = smaller(info->local_memory_bytes, 32 * KIB);
    info->extended_local_bytes = 0;
    info->constant_memory_bytes = smaller(info->constant_memory_bytes, 64 * KIB);
}

static ferry_status choose_hardware(ferry_device *device, const ferry_open_options *options)
{
    const hardware_list *found = discover_hardware();
    if (!found)
        return ferry_last_status();
    size_t index = 0;
    if (selector_choose(device->settings.selector, found->infos, found->count, &index) != FERRY_OK)
        return device->settings.selector_from_environment ? error_prefix("FERRY_DEVICE: ") : ferry_last_status();

    device->hardware = partition_of(&found->devices[index], options->first_compute_unit, options->compute_units);
    if (!device->hardware)
        return ferry_last_status();
    if (options->shared_context && device->hardware != &found->devices[index])
        return error_set(FERRY_ERR_INVALID, "a part of a device cannot be in its platform's context. Leave out "
                                            "shared_context: copies between parts need none.");
    return FERRY_OK;
}

static void apply_settings(ferry_device *device)
{
    device->quirks = device->hardware->quirks;
    device->info = device->hardware->info;
    device->info.is_checked = device->settings.check;
    device->info.has_real_addresses = device->settings.real_addresses;
    if (device->settings.check)
        device->info.largest_allocation -= 2 * GUARD_BYTES;
    if (device->settings.discrete || device->settings.check)
        device->info.shares_host_memory = device->info.uses_host_memory_in_place = false;
    if (device->settings.portable_limits)
        hold_to_portable_limits(&device->info);
}

static ferry_status adopt(ferry_device *device, const ferry_open_options *options, const foreign_context *given)
{
    if ((options->selector && *options->selector) || options->first_compute_unit || options->compute_units ||
        options->shared_context)
        return error_set(FERRY_ERR_INVALID, "an adopted context has chosen its device already. Leave out selector, "
                                            "first_compute_unit, compute_units and shared_context.");
    const ferry_status status = foreign_context_adopt(&device->driver, given, &device->settings.shared_context);
    device->hardware = device->driver.hardware;
    return status;
}

static ferry_status set_up(ferry_device *device, const ferry_open_options *options, const foreign_context *adopted)
{
    ferry_status status = settings_read(&device->settings, options);
    if (status == FERRY_OK)
        status = adopted ? adopt(device, options, adopted) : choose_hardware(device, options);
    if (status != FERRY_OK)
        return status;
    apply_settings(device);
    device->driver.hardware = device->hardware;
    if (context_open(&device->driver, device->settings.shared_context, device->settings.real_addresses) != FERRY_OK)
        return error_prefix("%s: ", device->info.name);
    return FERRY_OK;
}

ferry_device *device_create(const ferry_open_options *options, const foreign_context *adopted)
{
    ferry_device *device = calloc(1, sizeof *device);
    if (!device) {
        error_out_of_host_memory();
        return NULL;
    }
    if (set_up(device, options, adopted) != FERRY_OK) {
        device_destroy(device);
        return NULL;
    }
    if (origin_now().kind != ORIGIN_UNSEEN)
        log_line(FERRY_LOG_INFO, "opened %s (%s, driver %s)", device->info.name, device->info.platform,
                 device->info.driver_version);
    return device;
}

void device_destroy(ferry_device *device)
{
    context_close(&device->driver);
    failure_release(device->lost);
    settings_free(&device->settings);
    free(device);
}

ferry_status device_check(ferry_site site, const ferry_device *device)
{
    const ferry_status status = error_check_handle(site, device, "the device");
    if (status != FERRY_OK)
        return status;
    return error_raise(device->lost) == FERRY_OK ? FERRY_OK : error_locate(site);
}

ferry_status device_lose(ferry_device *device, cl_int code)
{
    error_set(FERRY_ERR_DEVICE_LOST,
              "%s was lost: its driver failed while running a command, with %s (%d). The usual cause is a kernel that "
              "reaches outside its arrays. Close the device and open it again.",
              device->info.name, driver_code_name(code), code);
    return device_lose_to_error(device);
}

ferry_status device_lose_to_error(ferry_device *device)
{
    failure *cause = error_capture();
    failure *none = NULL;
    if (!atomic_compare_exchange_strong(&device->lost, &none, cause))
        failure_release(cause);
    return error_raise(device->lost);
}

const ferry_device_info *ferry_device_describe_at(ferry_site site, const ferry_device *device)
{
    return error_check_handle(site, device, "the device") == FERRY_OK ? &device->info : NULL;
}
