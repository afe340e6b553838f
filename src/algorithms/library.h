/* What the kernel library keeps for each device. */
#ifndef FERRY_ALGORITHMS_LIBRARY_H
#define FERRY_ALGORITHMS_LIBRARY_H

#include "os/thread.h"

#include <ferry.h>

enum {
    LIBRARY_BUCKETS = 64
};

typedef struct {
    const ferry_device_info *info;
    _Atomic ferry_family family; /* never FERRY_FAMILY_AUTO */
    bool has_native_warps;
    unsigned warp_size; /* FERRY_WARP_SIZE in kernels: 16, 32 or 64 */
    char warp_options[128];
    /* All only grow until the device closes, so readers take no lock. */
    struct tuning_settings *_Atomic tuning;
    struct tuning_settings *_Atomic remembered[FERRY_FAMILY_FAST + 1]; /* for each family; NULL for none */
    struct built_variant *_Atomic variants[LIBRARY_BUCKETS];
} library;

/* NULL, with the error set, if the device is NULL or the environment cannot be read. */
library *library_of(ferry_site site, ferry_device *device);

#endif
