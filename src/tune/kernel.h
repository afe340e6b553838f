/* Tuning a user's kernel. */
#ifndef FERRY_TUNE_KERNEL_H
#define FERRY_TUNE_KERNEL_H

#include "tune/contest.h"

/* ferry_tune, after its checks. `given_clock` is NULL for the device's own. */
ferry_status tune_kernel(ferry_site site, ferry_kernel *kernel, ferry_grid grid, const ferry_tune_options *options,
                         contest_clock *given_clock, ferry_tune_result *result);

#endif
