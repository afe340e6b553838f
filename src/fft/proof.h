/* VkFFT writes new kernels for each shape, and a driver compiles them: either may be at fault. */
#ifndef FERRY_FFT_PROOF_H
#define FERRY_FFT_PROOF_H

#include "plan.h"

/* Runs the plan on a known input and waits, unless it has passed before with this driver. If the result is wrong, sets
 * the error and returns FERRY_ERR_UNSUPPORTED. `stream` is not the caller's. */
ferry_status proof_run(ferry_site site, ferry_stream *stream, const fft_plan *plan);

#endif
