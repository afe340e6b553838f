/* Where a device sits in the machine. */
#ifndef FERRY_CLI_LOCATION_H
#define FERRY_CLI_LOCATION_H

#include "failure.h"

enum {
    MAX_BRIDGES = 32
};

typedef struct location {
    const char *source; /* "hwloc" or "sysfs"; NULL if neither knows the device */
    double link_rate;   /* GB/s each way, as the link is now; 0 if unknown */
    int numa_node;      /* -1 if unknown */
    size_t bridge_count;
    short_text bridges[MAX_BRIDGES]; /* from the host's, such as "pci0000:3a", down to the device, by PCI address */
} location;

/* Fills one location for each device. */
void locations_find(const ferry_device_info *const *devices, size_t count, location *locations);

/* The part of that which hwloc knows. Defined only where Ferry is built with it. */
void locations_ask_hwloc(const ferry_device_info *const *devices, size_t count, location *locations);

/* The lowest bridge above both, or NULL. */
const char *location_common_bridge(const location *a, const location *b);

#endif
