/* Where a device sits in the machine. */
#ifndef FERRY_CLI_PLACE_H
#define FERRY_CLI_PLACE_H

#include "format.h"

#include <ferry.h>

enum {
    MAX_BRIDGES = 32
};

typedef struct place {
    const char *source; /* "hwloc" or "sysfs"; NULL if neither knows the device */
    double link_rate;   /* GB/s each way, as the link is now; 0 if unknown */
    int numa_node;      /* -1 if unknown */
    size_t bridge_count;
    phrase bridges[MAX_BRIDGES]; /* from the host's, such as "pci0000:3a", down to the device, by PCI address */
} place;

/* Fills one place for each device. */
void places_find(const ferry_device_info *const *devices, size_t count, place *places);

/* The part of that which hwloc knows. Defined only where Ferry is built with it. */
void places_ask_hwloc(const ferry_device_info *const *devices, size_t count, place *places);

/* The lowest bridge above both, or NULL. */
const char *place_common_bridge(const place *a, const place *b);

#endif
