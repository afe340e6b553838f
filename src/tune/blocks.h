/* The block sizes that are worth trying for a grid. */
#ifndef FERRY_TUNE_BLOCKS_H
#define FERRY_TUNE_BLOCKS_H

#include <ferry/device.h>
#include <ferry/launch.h>

enum {
    MAX_BLOCKS = 64
};

typedef struct {
    size_t count;
    size_t sides[MAX_BLOCKS][3];
} block_list;

/* The likeliest come first. Each fits the device, and divides the grid unless that may be rounded up. */
void blocks_for(const ferry_grid *grid, const ferry_device_info *device, block_list *list);

#endif
