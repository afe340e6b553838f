#include "driver/discovery.h"

#include "base/error.h"
#include "base/log.h"
#include "base/numbers.h"
#include "base/text.h"
#include "driver/codes.h"
#include "os/library.h"
#include "os/process.h"
#include "os/signals.h"
#include "os/thread.h"

#include <string.h>

enum {
    MAX_PLATFORMS = 32
};

/* One platform never lists a card twice, but its partitions of one card may share an address. */
static bool is_same_card(const hardware *a, const hardware *b)
{
    static const unsigned char blank[CL_UUID_SIZE_KHR];
    if (a->id == b->id) /* one driver that is registered twice */
        return true;
    if (a->platform == b->platform || a->info.kind == FERRY_CPU || b->info.kind == FERRY_CPU)
        return false;
    if (*a->info.pci_address && *b->info.pci_address)
        return strcmp(a->info.pci_address, b->info.pci_address) == 0;
    return a->has_uuid && b->has_uuid && memcmp(a->uuid, blank, sizeof blank) != 0 &&
           memcmp(a->uuid, b->uuid, sizeof a->uuid) == 0;
}

/* Memory decides between GPUs because compute units mean something else to each vendor. It is compared in whole
 * gigabytes so that like cards keep their driver's order. */
static bool is_better(const ferry_device_info *a, const ferry_device_info *b)
{
    if (a->kind != b->kind)
        return a->kind < b->kind;
    if (a->kind == FERRY_DISCRETE_GPU)
        return divide_up(a->memory_bytes, GIB) > divide_up(b->memory_bytes, GIB);
    return a->compute_units > b->compute_units;
}

static void remove_at(hardware_list *found, size_t index)
{
    hardware_free(&found->devices[index]);
    found->count--;
    memmove(&found->devices[index], &found->devices[index + 1], (found->count - index) * sizeof(hardware));
}

/* Of two drivers for one card, the one with more extensions is the vendor's own rather than a layer over it. */
static void add_device(hardware_list *found, hardware *device)
{
    for (size_t i = 0; i < found->count; i++) {
        if (!is_same_card(&found->devices[i], device))
            continue;
        log_line(FERRY_LOG_INFO, "%s and %s both list %s, which is used once", found->devices[i].info.platform,
                 device->info.platform, device->info.name);
        if (strlen(device->info.extensions) <= strlen(found->devices[i].info.extensions)) {
            hardware_free(device);
            return;
        }
        remove_at(found, i);
        break;
    }
    size_t place = found->count++;
    for (; place > 0 && is_better(&device->info, &found->devices[place - 1].info); place--)
        found->devices[place] = found->devices[place - 1];
    found->devices[place] = *device;
}

static void note_passed_over(text *reasons)
{
    log_line(FERRY_LOG_WARN, "passed over: %s", ferry_last_error());
    text_format(reasons, "\n  %s", ferry_last_error());
}

static void add_platform(hardware_list *found, cl_platform_id platform, text *reasons)
{
    cl_device_id ids[MAX_DEVICES];
    cl_uint count = 0;
    const cl_int code = cl.GetDeviceIDs(platform, CL_DEVICE_TYPE_ALL, MAX_DEVICES, ids, &count);
    if (code != CL_SUCCESS || count == 0) {
        char name[256] = "a platform";
        cl.GetPlatformInfo(platform, CL_PLATFORM_NAME, sizeof name - 1, name, NULL);
        if (code == CL_SUCCESS || code == CL_DEVICE_NOT_FOUND)
            error_set(FERRY_ERR_NO_DEVICE, "%s has no device", name);
        else
            error_set(FERRY_ERR_NO_DEVICE, "%s cannot list its devices: %s", name, driver_code_name(code));
        note_passed_over(reasons);
        return;
    }
    for (size_t i = 0; i < smaller(count, MAX_DEVICES) && found->count < MAX_DEVICES; i++) {
        hardware device;
        if (hardware_read(&device, platform, ids[i]) == FERRY_OK)
            add_device(found, &device);
        else
            note_passed_over(reasons);
    }
}

static ferry_status search_platforms(hardware_list *found)
{
    if (loader_open() != FERRY_OK)
        return ferry_last_status();
    cl_platform_id platforms[MAX_PLATFORMS];
    cl_uint count = 0;
    if (cl.GetPlatformIDs(MAX_PLATFORMS, platforms, &count) != CL_SUCCESS || count == 0)
        return error_set(FERRY_ERR_NO_DEVICE,
                         "no OpenCL driver is installed. Install your GPU's or, for the CPU, " OS_CPU_PACKAGE
                         "." OS_UNSEEN_DRIVER_HINT);

    failure *earlier = error_capture();
    text reasons = {0};
    for (size_t i = 0; i < smaller(count, MAX_PLATFORMS); i++)
        add_platform(found, platforms[i], &reasons);
    error_restore(earlier);

    for (size_t i = 0; i < found->count; i++) {
        found->devices[i].info.index = i;
        found->infos[i] = &found->devices[i].info;
    }
    ferry_status status = FERRY_OK;
    if (found->count == 0)
        status = error_set(FERRY_ERR_NO_DEVICE,
                           "OpenCL is installed but offers no usable device. Check the GPU's driver and your access to "
                           "it or, for the CPU, install " OS_CPU_PACKAGE ".%s",
                           text_view(&reasons));
    text_free(&reasons);
    return status;
}

const hardware_list *discover_hardware(void)
{
    static os_mutex lock = OS_MUTEX_INIT;
    static hardware_list found;

    os_watch_for_fork();
    os_lock(&lock);
    os_signals_note();
    const ferry_status status = found.count > 0 ? FERRY_OK : search_platforms(&found);
    os_signals_restore();
    os_unlock(&lock);
    if (status == FERRY_ERR_NO_DEVICE)
        error_set(status, "%s\n" DOCTOR_ADVICE, ferry_last_error());
    return status == FERRY_OK ? &found : NULL;
}

const ferry_device_info *const *ferry_list_devices_at(ferry_site site, size_t *count)
{
    if (count)
        *count = 0;
    if (error_check_handle(site, count, "the pointer for the count") != FERRY_OK)
        return NULL;
    const hardware_list *found = log_read_environment() == FERRY_OK ? discover_hardware() : NULL;
    if (!found) {
        error_locate(site);
        return NULL;
    }
    *count = found->count;
    return found->infos;
}
