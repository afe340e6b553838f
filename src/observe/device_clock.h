/* A device's times on the host's clock.
 *
 * OpenCL 1.2 has no call that reads both clocks. But the driver stamps a command as queued during the call that queues
 * it, so each command bounds the offset from both sides; and it has ended when the host sees that. The estimate moves
 * only as far as those bounds push it, which makes it settle on the tightest, and follow any drift. */
#ifndef FERRY_OBSERVE_DEVICE_CLOCK_H
#define FERRY_OBSERVE_DEVICE_CLOCK_H

#include <stdbool.h>
#include <stdint.h>

/* Zero knows nothing yet. */
typedef struct {
    bool is_set;
    uint64_t origin; /* nanoseconds, which may be too many for a double */
    double host_at_origin;
} device_clock;

/* The device's clock read `stamp` at some moment between these two times of the host's. */
void device_clock_learn(device_clock *clock, uint64_t stamp, double not_before, double not_after);
double device_clock_to_host(const device_clock *clock, uint64_t stamp);

#endif
