#include "self_test.h"

#include "sources.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

typedef struct {
    ferry_site site;
    ferry_stream *stream;
    const fft_problem *problem;
    ferry_kernel *kernel;
    uint32_t *wrong;
} self_test;

/* Fills the input or, if `checks` is set, checks the output. The known values are floats, so the tolerance is a few
 * float roundings of the largest value. A misplaced element or a wrong factor far exceeds that. */
static void fill_or_check(const self_test *test, void *array, bool checks)
{
    const fft_problem *problem = test->problem;
    const bool is_spectrum = checks != problem->is_inverse;
    const size_t count = (is_spectrum ? problem_spectrum_row(problem) : problem->sizes[0]) * problem_rows(problem);
    const size_t pitch = is_spectrum ? 2 * problem_spectrum_row(problem) : problem_signal_row(problem);
    const float points = (float)problem_points(problem);
    const float scale = problem->is_inverse && !problem->normalizes ? points : 1;
    const float tolerance = 1e-4F + (is_spectrum ? 1e-5F * sqrtf(points) : 0);
    ferry_launch_at(test->site, test->stream, test->kernel, ferry_at_least(count), array, test->wrong, checks,
                    is_spectrum, count, problem->sizes[0], problem->sizes[1], problem->sizes[2], pitch,
                    problem->is_interleaved, problem->is_real, scale, tolerance);
}

static ferry_status try_plan(self_test *test, const fft_plan *plan)
{
    const fft_problem *problem = &plan->problem;
    const uint32_t zero = 0;
    const uint32_t nan_bits = UINT32_MAX;
    void *in = ferry_scratch_at(test->site, test->stream, problem_in_bytes(problem));
    void *out = problem->is_padded ? in : ferry_scratch_at(test->site, test->stream, problem_out_bytes(problem));
    test->wrong = ferry_scratch_at(test->site, test->stream, sizeof zero);
    uint32_t wrong = 0;
    if (in && out && test->wrong) {
        ferry_fill_at(test->site, test->stream, test->wrong, &zero, sizeof zero, 1);
        ferry_fill_at(test->site, test->stream, out, &nan_bits, sizeof nan_bits,
                      problem_out_bytes(problem) / sizeof nan_bits);
        fill_or_check(test, in, false);
        (void)plan_queue(test->site, test->stream, plan, out, in);
        fill_or_check(test, out, true);
        ferry_copy_at(test->site, test->stream, &wrong, test->wrong, sizeof wrong);
    }
    (void)ferry_free_at(FERRY_NOWHERE, test->wrong);
    (void)ferry_free_at(FERRY_NOWHERE, out == in ? NULL : out);
    (void)ferry_free_at(FERRY_NOWHERE, in);
    const ferry_status status = ferry_wait_at(test->site, test->stream);
    if (status == FERRY_OK && wrong)
        return ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_UNSUPPORTED,
                                  "its kernels give a wrong result for a known input on this device");
    return status;
}

ferry_status self_test_run(ferry_site site, ferry_stream *stream, const fft_plan *plan)
{
    ferry_device *device = ferry_stream_device_at(FERRY_NOWHERE, stream);
    const fft_problem *problem = &plan->problem;
    char key[256];
    (void)snprintf(key, sizeof key, "ferry-fft %s %s passed %016" PRIx64 " on %zu x %zu x %zu x %zu, %d%d",
                   FERRY_VERSION, fft_sources_digest, plan->source_hash, problem->batches, problem->sizes[2],
                   problem->sizes[1], problem->sizes[0], problem->is_inverse, problem->is_padded);
    bool passed = true;
    size_t bytes = 0;
    if (ferry_recall_at(site, device, key, &passed, sizeof passed, &bytes) == FERRY_OK && bytes > 0)
        return FERRY_OK;

    const ferry_build_options source = source_for(SOURCE_SELF_TEST, problem);
    ferry_program *program = ferry_build_at(site, device, &source);
    if (!program)
        return ferry_last_status();
    self_test test = {site, stream, problem, ferry_kernel_get_at(site, program, "fft_self_test"), NULL};
    const ferry_status status = try_plan(&test, plan);
    ferry_program_release(program);
    if (status == FERRY_OK && ferry_can_remember(device))
        (void)ferry_remember_at(site, device, key, &passed, sizeof passed);
    return status;
}
