#include "tune/blocks.h"

#include "base/numbers.h"

#include <string.h>

/* Shorter rows waste most of each access to memory. */
#define SHORTEST_ROW 8
#define DEEPEST_BLOCK 8

static void add_candidate(const ferry_grid *grid, const ferry_device_info *device, block_list *list,
                          const size_t wanted[3])
{
    size_t sides[3];
    for (size_t i = 0; i < 3; i++) {
        if (wanted[i] > smaller(grid->threads[i], device->max_block[i]))
            return;
        sides[i] = wanted[i];
        while (!grid->round_up && grid->threads[i] % sides[i] != 0)
            sides[i]--;
    }
    for (size_t i = 0; i < list->count; i++) {
        if (memcmp(list->sides[i], sides, sizeof sides) == 0)
            return;
    }
    if (list->count < MAX_BLOCKS)
        memcpy(list->sides[list->count++], sides, sizeof sides);
}

void blocks_for(const ferry_grid *grid, const ferry_device_info *device, block_list *list)
{
    static const size_t volumes[] = {256, 128, 512, 1024, 64, 32};
    const size_t shortest = power_of_two_down(smaller(SHORTEST_ROW, larger(grid->threads[0], 1)));
    list->count = 0;
    for (const size_t *volume = volumes; volume < volumes + COUNT_OF(volumes); volume++) {
        for (size_t x = *volume; x >= shortest && *volume <= device->max_block_threads; x /= 2) {
            for (size_t z = 1; z <= smaller(*volume / x, DEEPEST_BLOCK); z *= 2)
                add_candidate(grid, device, list, (const size_t[]){x, *volume / x / z, z});
        }
    }
}
