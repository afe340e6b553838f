/* Uses VkFFT to generate a plan's kernels and tables. */
#ifndef FERRY_FFT_GENERATOR_H
#define FERRY_FFT_GENERATOR_H

#include "plan.h"

typedef struct {
    ferry_site site;
    ferry_stream *stream; /* for filling the tables; not the caller's */
    fft_problem problem;
    fft_array from, to;
    bool is_cautious; /* small blocks and few registers, which is slower and asks less of a compiler */
} generator_request;

/* Adds the steps of a transform to `plan`. Sets the error when it fails. */
ferry_status generator_add_steps(fft_plan *plan, const generator_request *request);

#endif
