#include "placement.h"

#include <stdio.h>

enum {
    MAX_CANDIDATES = 128
};

/* NULL, with FERRY_ERR_UNSUPPORTED, where the driver cannot split the device. */
static ferry_device *open_share(ferry_site site, ferry_open_options options, unsigned units, unsigned sharer,
                                unsigned sharers)
{
    options.first_compute_unit = sharer * units / sharers;
    options.compute_units = (sharer + 1) * units / sharers - options.first_compute_unit;
    return ferry_open_with_at(site, &options);
}

ferry_device *placement_open(ferry_site site, const ferry_open_options *given, unsigned place, unsigned ranks_on_node)
{
    ferry_open_options options = {0};
    if (given && ferry_read_options_at(site, &options, sizeof options, given) != FERRY_OK)
        return NULL;
    const ferry_device_info *candidates[MAX_CANDIDATES];
    const size_t matches = ferry_match_devices_at(site, options.selector, candidates, MAX_CANDIDATES);
    if (matches == 0)
        return NULL;

    const unsigned count = matches < MAX_CANDIDATES ? (unsigned)matches : MAX_CANDIDATES;
    const ferry_device_info *chosen = candidates[place % count];
    char index[24];
    snprintf(index, sizeof index, "%zu", chosen->index);
    options.struct_size = sizeof options;
    options.selector = index;

    /* Otherwise each rank would start work on every core. */
    const unsigned sharers = ranks_on_node / count + (place % count < ranks_on_node % count);
    const bool is_left_to_us = !options.first_compute_unit && !options.compute_units && !options.shared_context;
    if (is_left_to_us && chosen->kind == FERRY_CPU && sharers > 1 && sharers <= chosen->compute_units) {
        ferry_device *share = open_share(site, options, chosen->compute_units, place / count, sharers);
        if (share || ferry_last_status() != FERRY_ERR_UNSUPPORTED)
            return share;
    }
    return ferry_open_with_at(site, &options);
}
