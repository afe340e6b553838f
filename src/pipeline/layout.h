/* Checks a pipeline's arrays and describes them in items, the units that chunks are made of. */
#ifndef FERRY_PIPELINE_LAYOUT_H
#define FERRY_PIPELINE_LAYOUT_H

#include <ferry.h>

enum {
    LAYOUT_MAX_ARRAYS = FERRY_MAX_ARRAYS + 2
};

/* One array of a chunk. */
typedef struct {
    char *start; /* NULL for the producer's and the consumer's items */
    size_t item_bytes;
    bool is_read;
    bool is_written;
} layout_array;

typedef struct {
    layout_array arrays[LAYOUT_MAX_ARRAYS];
    size_t array_count;
    size_t count; /* of items; SIZE_MAX if only the producer knows */
    size_t halo;
    size_t multiple;    /* at least 1 */
    bool overwrites;    /* an output takes the place of an input */
    bool is_all_direct; /* no array needs staging */
} item_layout;

/* On failure, sets an error that has no site. */
ferry_status layout_read(const ferry_pipeline_options *options, item_layout *layout);

static inline bool layout_has_halo(const layout_array *array)
{
    return !array->is_written;
}

#endif
