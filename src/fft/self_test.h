/* The self-test of a new plan. VkFFT generates new kernels for each shape and a driver compiles them, and either can
 * get them wrong. */
#ifndef FERRY_FFT_SELF_TEST_H
#define FERRY_FFT_SELF_TEST_H

#include "plan.h"

/* Runs the plan on a known input and waits, unless it has passed before with this driver. If the result is wrong, sets
 * the error and returns FERRY_ERR_UNSUPPORTED. `stream` is not the caller's. */
ferry_status self_test_run(ferry_site site, ferry_stream *stream, const fft_plan *plan);

#endif
