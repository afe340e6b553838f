/* The plans that a device keeps, and how one is made. */
#ifndef FERRY_FFT_PLANNER_H
#define FERRY_FFT_PLANNER_H

#include "plan.h"

/* A plan that has passed its proof, until planner_release. NULL, with the error set, if there is none. */
const fft_plan *planner_acquire(ferry_site site, ferry_device *device, const fft_problem *problem);
/* Accepts NULL. */
void planner_release(const fft_plan *plan);

#endif
