/* Converts a device's timestamps to the host's clock.
 *
 * OpenCL 1.2 has no call that reads both clocks. But the driver stamps a command as queued during the call that queues
 * it, which bounds the offset from both sides, and a command has ended before the host sees that it has. The estimate
 * moves only as far as those bounds push it, so it settles on the tightest and follows any drift. */
#ifndef FERRY_OBSERVE_DEVICE_CLOCK_H
#define FERRY_OBSERVE_DEVICE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Initialise it to zero. */
typedef struct {
    bool is_set;
    uint64_t origin; /* nanoseconds, which may be too many for a double */
    double host_at_origin;
} device_clock;

/* The device's clock read `stamp` at some moment between these two times of the host's. */
void device_clock_learn(device_clock *clock, uint64_t stamp, double not_before, double not_after);
double device_clock_to_host(const device_clock *clock, uint64_t stamp);

#endif
