/* An opened device: one OpenCL context, and a place for each of the layers above to keep its part. */
#ifndef FERRY_DEVICE_DEVICE_H
#define FERRY_DEVICE_DEVICE_H

#include "base/error.h"
#include "base/list.h"
#include "device/settings.h"
#include "driver/context.h"
#include "driver/foreign.h"

#include <stdatomic.h>

struct ferry_device {
    ferry_device_info info; /* the hardware's, as the settings change it */
    const hardware *hardware;

    const driver_quirks *quirks;
    device_settings settings;
    driver_context driver;
    _Atomic(failure *) lost;

    struct listener *listeners;
    struct stream_set *streams;
    struct device_memory *memory;
    struct program_set *programs;
    struct staging *staging;
    struct managed_set *managed;
    _Atomic(struct attached_state *) states;
    list_link open_link;
};

/* Makes the context alone; src/runtime adds the parts. `adopted` may be NULL. */
ferry_device *device_create(const ferry_open_options *options, const foreign_context *adopted);
void device_destroy(ferry_device *device);

/* What a public call on a device does first: as error_check_handle, and refuses a lost device. */
ferry_status device_check(ferry_site site, const ferry_device *device);

/* Notes that the driver failed while it ran a command. Raises the device's first such failure. */
ferry_status device_lose(ferry_device *device, cl_int code);
/* The same, with this thread's error as the cause. */
ferry_status device_lose_to_error(ferry_device *device);

/* For the end of a message. */
static inline const char *limits_in_force(const ferry_device *opened)
{
    return opened->settings.portable_limits ? " under portable limits" : "";
}

#endif
