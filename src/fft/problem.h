/* A transform in a normal form, which is the key of the plan cache. */
#ifndef FERRY_FFT_PROBLEM_H
#define FERRY_FFT_PROBLEM_H

#include <ferry.h>

typedef struct {
    /* The first is the contiguous dimension. Dimensions of size 1 come last, except for a real signal's first. */
    size_t sizes[3];
    size_t batches;
    bool is_interleaved; /* the first dimension is not transformed */
    bool is_double;
    bool is_real;
    bool is_padded; /* a real signal's rows are as long as the spectrum's */
    bool is_inverse;
    bool normalizes;
} fft_problem;

static inline size_t problem_real_bytes(const fft_problem *problem)
{
    return problem->is_double ? sizeof(double) : sizeof(float);
}

static inline size_t problem_rows(const fft_problem *problem)
{
    return problem->sizes[1] * problem->sizes[2] * problem->batches;
}

/* The elements of one transform. */
static inline size_t problem_points(const fft_problem *problem)
{
    return (problem->is_interleaved ? 1 : problem->sizes[0]) * problem->sizes[1] * problem->sizes[2];
}

/* The length of a spectrum's row, in complex numbers. */
static inline size_t problem_spectrum_row(const fft_problem *problem)
{
    return problem->is_real ? problem->sizes[0] / 2 + 1 : problem->sizes[0];
}

/* The length of a signal's row, in real numbers. */
static inline size_t problem_signal_row(const fft_problem *problem)
{
    return problem->is_real && !problem->is_padded ? problem->sizes[0] : 2 * problem_spectrum_row(problem);
}

static inline size_t problem_spectrum_bytes(const fft_problem *problem)
{
    return 2 * problem_spectrum_row(problem) * problem_rows(problem) * problem_real_bytes(problem);
}

static inline size_t problem_signal_bytes(const fft_problem *problem)
{
    return problem_signal_row(problem) * problem_rows(problem) * problem_real_bytes(problem);
}

static inline size_t problem_in_bytes(const fft_problem *problem)
{
    return problem->is_inverse ? problem_spectrum_bytes(problem) : problem_signal_bytes(problem);
}

static inline size_t problem_out_bytes(const fft_problem *problem)
{
    return problem->is_inverse ? problem_signal_bytes(problem) : problem_spectrum_bytes(problem);
}

#endif
