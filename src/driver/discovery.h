/* The devices of all platforms. */
#ifndef FERRY_DRIVER_DISCOVERY_H
#define FERRY_DRIVER_DISCOVERY_H

#include "driver/capabilities.h"

/* Ends every message about a device that was not found. */
#define DOCTOR_ADVICE "The command 'ferry doctor' finds out why a device is missing."

enum {
    MAX_DEVICES = 128
};

typedef struct {
    size_t count;
    hardware devices[MAX_DEVICES];
    const ferry_device_info *infos[MAX_DEVICES];
} hardware_list;

/* Best first, each card once, kept for the life of the process. NULL, with the remedy, if there is none. */
const hardware_list *discover_hardware(void);

#endif
