/* The driver's samplers. There are few, so a device makes each on first use and keeps it. */
#ifndef FERRY_DRIVER_SAMPLERS_H
#define FERRY_DRIVER_SAMPLERS_H

#include "driver/buffer.h"

#include <ferry/image.h>

/* By their flags. Zero is empty. */
typedef struct {
    _Atomic(cl_sampler) made[2 * FERRY_SAMPLE_MIRROR];
} sampler_set;

/* Checks the flags of ferry_sampler. */
ferry_status sampler_find(driver_context *context, uint64_t flags, cl_sampler *sampler);

void samplers_destroy(sampler_set *samplers);

#endif
