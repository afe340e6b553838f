/* The launches of one transform. A finished plan never changes, so any number of threads may queue it. */
#ifndef FERRY_FFT_PLAN_H
#define FERRY_FFT_PLAN_H

#include "problem.h"

enum {
    PLAN_MAX_STEPS = 24, /* five for each dimension at most, and those of a real signal */
    PLAN_MAX_PROGRAMS = 64,
    PLAN_MAX_TABLES = 64,
    STEP_MAX_ARGUMENTS = 8
};

/* The arrays that differ from call to call. The last two are scratch memory. */
typedef enum {
    ARRAY_IN,
    ARRAY_OUT,
    ARRAY_SPECTRUM,
    ARRAY_TEMPORARY,
    ARRAYS
} fft_array;

typedef struct {
    ferry_kernel *kernel;
    ferry_grid grid;
    fft_array from, to; /* the first two arguments */
    ferry_arg args[STEP_MAX_ARGUMENTS];
    size_t arg_count;
} fft_step;

typedef struct {
    fft_problem problem;
    size_t bytes[ARRAYS]; /* 0 if no step uses it */
    fft_step steps[PLAN_MAX_STEPS];
    size_t step_count;
    ferry_program *programs[PLAN_MAX_PROGRAMS];
    size_t program_count;
    void *tables[PLAN_MAX_TABLES]; /* device memory, such as twiddle factors */
    size_t table_count;
    uint64_t source_hash;
} fft_plan;

/* Each of these sets the error when it fails. */
ferry_program *plan_build(ferry_site site, fft_plan *plan, ferry_device *device, const ferry_build_options *options);
void *plan_allocate_table(ferry_site site, fft_plan *plan, ferry_device *device, size_t bytes);
ferry_status plan_add_step(fft_plan *plan, const fft_step *step);

/* The arrays are memory that kernels reach, aligned for a whole element. */
ferry_status plan_queue(ferry_site site, ferry_stream *stream, const fft_plan *plan, void *out, const void *in);

/* Leaves a plan with no steps. Launches that are queued still run. */
void plan_clear(fft_plan *plan);

#endif
