/* Selectors, as ferry_open describes them. */
#ifndef FERRY_DEVICE_SELECTOR_H
#define FERRY_DEVICE_SELECTOR_H

#include "driver/discovery.h"

typedef struct {
    size_t count;
    size_t indices[MAX_DEVICES];
} selection;

/* As ferry_match_devices. `devices` is not empty and has the best first. A failure lists them. */
ferry_status selector_match(const char *selector, const ferry_device_info *const *devices, size_t count,
                            selection *chosen);

/* The first of those. */
ferry_status selector_choose(const char *selector, const ferry_device_info *const *devices, size_t count,
                             size_t *chosen);

#endif
