/* Makes plans, and caches them for each device. It tries the methods from the fastest to the simplest, and keeps the
 * first plan that passes its self-test. */
#ifndef FERRY_FFT_PLANNER_H
#define FERRY_FFT_PLANNER_H

#include "plan.h"

/* Returns a plan that has passed its self-test, and is valid until planner_release. NULL, with the error set, if none
 * can be made. */
const fft_plan *planner_acquire(ferry_site site, ferry_device *device, const fft_problem *problem);
/* Accepts NULL. */
void planner_release(const fft_plan *plan);

#endif
