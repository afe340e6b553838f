#include "device/adoption.h"

#include "device/device.h"
#include "device/discovery.h"
#include "driver/codes.h"

#include <stdlib.h>

/* NULL for a whole device. */
static cl_device_id parent_of(cl_device_id id)
{
    cl_device_id parent = NULL;
    const cl_int code = cl.GetDeviceInfo(id, CL_DEVICE_PARENT_DEVICE, sizeof(cl_device_id), (void *)&parent, NULL);
    return code == CL_SUCCESS ? parent : NULL;
}

/* pocl lists the whole device for a context that was made from a part of it. */
static bool is_among(cl_device_id id, const cl_device_id *members, size_t count)
{
    for (; id; id = parent_of(id)) {
        for (size_t i = 0; i < count; i++) {
            if (members[i] == id)
                return true;
        }
    }
    return false;
}

static ferry_status choose_member(const foreign_context *given, cl_device_id *id, size_t *count)
{
    cl_device_id members[MAX_DEVICES];
    size_t bytes = 0;
    const cl_int code = cl.GetContextInfo(given->context, CL_CONTEXT_DEVICES, sizeof members, (void *)members, &bytes);
    if (code != CL_SUCCESS)
        return driver_error(code, "describe the context");
    *count = bytes / sizeof(cl_device_id);
    if (!given->id && *count != 1)
        return error_set(FERRY_ERR_INVALID, "the context has %zu devices. Pass the id of the one to open.", *count);
    *id = given->id ? given->id : members[0];
    if (!is_among(*id, members, *count))
        return error_set(FERRY_ERR_INVALID,
                         "the device is not one of the context's. Pass an id that the context was made with.");
    return FERRY_OK;
}

/* A part has the index of its whole. A card that is listed under another driver has none. */
static size_t index_of(const hardware_list *listed, cl_device_id id)
{
    for (; id; id = parent_of(id)) {
        for (size_t i = 0; i < listed->count; i++) {
            if (listed->devices[i].id == id)
                return i;
        }
    }
    return SIZE_MAX;
}

static ferry_status read_hardware(ferry_device *device, const hardware_list *listed, cl_device_id id)
{
    cl_platform_id platform = NULL;
    const cl_int code = cl.GetDeviceInfo(id, CL_DEVICE_PLATFORM, sizeof(cl_platform_id), (void *)&platform, NULL);
    if (code != CL_SUCCESS)
        return driver_error(code, "describe the device");
    hardware *own = malloc(sizeof *own);
    if (!own)
        return error_out_of_host_memory();
    ferry_status status = hardware_read(own, platform, id);
    if (status == FERRY_OK && (status = driver_check(cl.RetainDevice(id), "keep the device")) != FERRY_OK)
        hardware_free(own);
    if (status != FERRY_OK) {
        free(own);
        return status;
    }
    own->info.index = index_of(listed, id);
    device->hardware = device->adopted_hardware = own;
    return FERRY_OK;
}

ferry_status adoption_begin(ferry_device *device, const foreign_context *given, const ferry_open_options *options)
{
    if ((options->selector && *options->selector) || options->first_compute_unit || options->compute_units ||
        options->shared_context)
        return error_set(FERRY_ERR_INVALID, "an adopted context has chosen its device already. Leave out selector, "
                                            "first_compute_unit, compute_units and shared_context.");
    const hardware_list *listed = discover_hardware();
    cl_device_id id = NULL;
    size_t members = 0;
    if (!listed || choose_member(given, &id, &members) != FERRY_OK || read_hardware(device, listed, id) != FERRY_OK ||
        driver_check(cl.RetainContext(given->context), "keep the context") != FERRY_OK)
        return ferry_last_status();
    device->context = given->context;
    device->settings.shared_context = members > 1;
    return FERRY_OK;
}

void adoption_end(ferry_device *device)
{
    hardware *own = device->adopted_hardware;
    if (!own)
        return;
    if (device->context)
        cl.ReleaseContext(device->context);
    device->context = NULL;
    cl.ReleaseDevice(own->id);
    hardware_free(own);
    free(own);
}
