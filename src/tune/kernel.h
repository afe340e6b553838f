/* Tunes a user's kernel over the values of its macros, each combination of which is one build, and over block sizes. */
#ifndef FERRY_TUNE_KERNEL_H
#define FERRY_TUNE_KERNEL_H

#include "tune/search.h"

/* ferry_tune, after its checks. `test_clock` is NULL for the device's own. */
ferry_status tune_kernel(ferry_site site, ferry_kernel *kernel, ferry_grid grid, const ferry_tune_options *options,
                         search_clock *test_clock, ferry_tune_result *result);

#endif
