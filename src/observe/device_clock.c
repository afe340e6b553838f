#include "observe/device_clock.h"

double device_clock_to_host(const device_clock *clock, uint64_t stamp)
{
    return clock->host_at_origin + (double)(int64_t)(stamp - clock->origin) * 1e-9;
}

void device_clock_learn(device_clock *clock, uint64_t stamp, double not_before, double not_after)
{
    /* A command of several steps queues its last one late, so the upper bound is the better first guess. */
    if (!clock->is_set)
        *clock = (device_clock){.is_set = true, .origin = stamp, .host_at_origin = not_after};
    const double estimate = device_clock_to_host(clock, stamp);
    if (estimate > not_after)
        clock->host_at_origin -= estimate - not_after;
    else if (estimate < not_before)
        clock->host_at_origin += not_before - estimate;
}
