/* What teams use of a pipeline beyond its public call. */
#ifndef FERRY_PIPELINE_PIPELINE_H
#define FERRY_PIPELINE_PIPELINE_H

#include "pipeline/layout.h"

/* The items from `first` up to `end`. */
typedef struct {
    size_t first;
    size_t end;
} item_range;

/* ferry_pipeline over some of the items, which are not none. Halos reach beyond them. `layout` is that of `options`. */
ferry_status pipeline_run(ferry_site site, ferry_stream *stream, const ferry_pipeline_options *options,
                          const item_layout *layout, item_range range);

#endif
