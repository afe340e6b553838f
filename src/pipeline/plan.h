/* How large a pipeline's chunks are, and how many are on the device at once. */
#ifndef FERRY_PIPELINE_PLAN_H
#define FERRY_PIPELINE_PLAN_H

#include "pipeline/layout.h"

typedef struct {
    size_t count; /* items in all */
    size_t chunk;
    size_t depth;
} pipeline_plan;

/* For `count` of the layout's items, which are not none. On failure, sets an error that has no site. */
ferry_status plan_pipeline(ferry_device *device, const item_layout *layout, size_t count,
                           const ferry_pipeline_options *options, pipeline_plan *plan);

/* The size of one lane's buffer for one chunk. */
size_t plan_buffer_bytes(const item_layout *layout, const layout_lane *lane, size_t chunk);

#endif
