/* Keeps launches of one kernel with different grids from running at once, on a driver that
 * miscounts_overlapping_grids. The driver's counts are the process's, so this spans all devices. */
#ifndef FERRY_DRIVER_OVERLAP_H
#define FERRY_DRIVER_OVERLAP_H

#include "driver/launch.h"

/* As launch_enqueue_plainly, but behind the unfinished launches that it must not overlap. An event cannot order two
 * contexts, so for a launch in another one this waits. */
cl_int overlap_enqueue(const driver_launch *launch, const ferry_grid *grid, cl_event *done);

/* Lets go of a device's events, which keep its context alive. */
void overlap_forget(const driver_context *context);

#endif
