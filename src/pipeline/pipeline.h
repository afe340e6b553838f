/* The part of a pipeline that teams use, beyond its public call. */
#ifndef FERRY_PIPELINE_PIPELINE_H
#define FERRY_PIPELINE_PIPELINE_H

#include "pipeline/layout.h"

/* The items from `first` up to `end`. */
typedef struct {
    size_t first;
    size_t end;
} item_range;

/* ferry_pipeline over a range of the items, which must not be empty. Halos reach beyond the range. `layout` comes from
 * layout_read on `options`. */
ferry_status pipeline_run(ferry_site site, ferry_stream *stream, const ferry_pipeline_options *options,
                          const item_layout *layout, item_range range);

#endif
