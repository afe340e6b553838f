/* How large a pipeline's chunks are, and how many are on the device at once. */
#ifndef FERRY_PIPELINE_PLAN_H
#define FERRY_PIPELINE_PLAN_H

#include "pipeline/layout.h"

typedef struct {
    size_t count; /* items in all */
    size_t chunk;
    size_t depth;
} pipeline_plan;

/* Plans for `count` items, which must not be 0. On failure, sets an error that has no call site. */
ferry_status plan_pipeline(ferry_device *device, const item_layout *layout, size_t count,
                           const ferry_pipeline_options *options, pipeline_plan *plan);

/* The size of one array's buffer for one chunk. */
size_t plan_buffer_bytes(const item_layout *layout, const layout_array *array, size_t chunk);

#endif
