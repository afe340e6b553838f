/* A library that passes.c compares Ferry with. Each call returns once its work has finished. */
#ifndef FERRY_BENCH_PASSES_PEER_H
#define FERRY_BENCH_PASSES_PEER_H

#include <ferry.h>

typedef struct passes_peer {
    const char *name;
    /* Puts the input on the same hardware as `device`. False if it cannot use that. */
    bool (*load)(const ferry_device_info *device, const uint32_t *in, size_t n);
    /* Each takes the first `n` elements, and leaves its result on the device. */
    void (*sum)(size_t n);
    void (*prefix_sum)(size_t n);
    void (*select_below)(size_t n, uint32_t threshold);
    void (*map)(size_t n); /* 3 x + 1 */
    void (*read)(uint32_t *out, size_t n);
    void (*unload)(void);
} passes_peer;

#ifdef __cplusplus
extern "C" {
#endif

extern const passes_peer passes_of_cub;
extern const passes_peer passes_of_boost;

#ifdef __cplusplus
}
#endif

#endif
