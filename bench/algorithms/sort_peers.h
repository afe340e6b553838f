/* The libraries that Ferry's sort and histogram are timed beside. Each keeps its own arrays, and its temporary memory
 * where it lets the caller do so. */
#ifndef FERRY_BENCH_SORT_PEERS_H
#define FERRY_BENCH_SORT_PEERS_H

#include "support/report.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Host arrays. Keys are FERRY_U32, FERRY_U64 or FERRY_F32; only the first may have values. */
typedef struct sort_data {
    ferry_type type;
    size_t count;
    void *keys;
    uint32_t *values;
} sort_data;

typedef struct sort_implementation {
    /* `prepare` restores the unsorted input, and `run` sorts it. No name: the library is missing on this device. */
    bench_side side;
    /* Copies out the last result and frees the context. */
    void (*finish)(void *context, const sort_data *result);
} sort_implementation;

sort_implementation sort_with_cub(const sort_data *input, const ferry_device_info *device);
sort_implementation sort_with_boost(const sort_data *input, const char *device_name);

typedef enum sort_pinning {
    SORT_NOT_PINNED,
    SORT_PINNING_EACH_TIME,
    SORT_ALREADY_PINNED
} sort_pinning;

/* cudaMemcpy, CUB and cudaMemcpy on a host array of FERRY_U32, which the caller restores and checks. */
sort_implementation sort_host_array_with_cub(const sort_data *array, sort_pinning pinning,
                                             const ferry_device_info *device);

/* FERRY_U8, FERRY_U32 or FERRY_F32 samples on the host, for even bins from 0 to `high`. */
typedef struct histogram_data {
    ferry_type type;
    size_t count;
    const void *samples;
    size_t bins;
    unsigned high;
} histogram_data;

typedef struct histogram_implementation {
    bench_side side;
    void (*finish)(void *context, uint32_t *counts);
} histogram_implementation;

histogram_implementation histogram_with_cub(const histogram_data *input, const ferry_device_info *device);

#ifdef __cplusplus
}
#endif

#endif
