/* What a device is and can do, read from its driver. */
#ifndef FERRY_DRIVER_CAPABILITIES_H
#define FERRY_DRIVER_CAPABILITIES_H

#include "driver/loader.h"
#include "driver/neighbours.h"
#include "driver/quirks.h"

#include <ferry/device.h>

typedef struct {
    ferry_device_info info;
    cl_platform_id platform;
    cl_device_id id;
    const driver_quirks *quirks;
    const char *platform_version;
    unsigned version; /* 120 for OpenCL 1.2 */
    unsigned address_bits;
    unsigned max_constant_arguments;
    bool has_uuid;
    unsigned char uuid[CL_UUID_SIZE_KHR];
    neighbour_list neighbours;
} hardware;

/* Fails for a device that Ferry cannot use, saying why. */
ferry_status hardware_read(hardware *device, cl_platform_id platform, cl_device_id id);
void hardware_free(hardware *device);

#endif
