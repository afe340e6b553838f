#include "proof.h"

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
} proof;

/* Fills `in`, or checks `out`. The known values are floats, and so the limit is theirs: that of a few roundings of the
 * greatest, which a misplaced element or a wrong factor far exceeds. */
static void visit(const proof *trial, void *array, bool checks)
{
    const fft_problem *problem = trial->problem;
    const bool is_spectrum = checks != problem->is_inverse;
    const size_t count = (is_spectrum ? problem_spectrum_row(problem) : problem->sizes[0]) * problem_rows(problem);
    const size_t pitch = is_spectrum ? 2 * problem_spectrum_row(problem) : problem_signal_row(problem);
    const float points = (float)problem_points(problem);
    const float scale = problem->is_inverse && !problem->normalizes ? points : 1;
    const float tolerance = 1e-4F + (is_spectrum ? 1e-5F * sqrtf(points) : 0);
    ferry_launch_at(trial->site, trial->stream, trial->kernel, ferry_at_least(count), array, trial->wrong, checks,
                    is_spectrum, count, problem->sizes[0], problem->sizes[1], problem->sizes[2], pitch,
                    problem->is_interleaved, problem->is_real, scale, tolerance);
}

static ferry_status try_plan(proof *trial, const fft_plan *plan)
{
    const fft_problem *problem = &plan->problem;
    const uint32_t zero = 0;
    const uint32_t nan_bits = UINT32_MAX;
    void *in = ferry_scratch_at(trial->site, trial->stream, problem_in_bytes(problem));
    void *out = problem->is_padded ? in : ferry_scratch_at(trial->site, trial->stream, problem_out_bytes(problem));
    trial->wrong = ferry_scratch_at(trial->site, trial->stream, sizeof zero);
    uint32_t wrong = 0;
    if (in && out && trial->wrong) {
        ferry_fill_at(trial->site, trial->stream, trial->wrong, &zero, sizeof zero, 1);
        ferry_fill_at(trial->site, trial->stream, out, &nan_bits, sizeof nan_bits,
                      problem_out_bytes(problem) / sizeof nan_bits);
        visit(trial, in, false);
        (void)plan_queue(trial->site, trial->stream, plan, out, in);
        visit(trial, out, true);
        ferry_copy_at(trial->site, trial->stream, &wrong, trial->wrong, sizeof wrong);
    }
    (void)ferry_free_at(FERRY_NOWHERE, trial->wrong);
    (void)ferry_free_at(FERRY_NOWHERE, out == in ? NULL : out);
    (void)ferry_free_at(FERRY_NOWHERE, in);
    const ferry_status status = ferry_wait_at(trial->site, trial->stream);
    if (status == FERRY_OK && wrong)
        return ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_UNSUPPORTED,
                                  "its kernels give a wrong result for a known input on this device");
    return status;
}

ferry_status proof_run(ferry_site site, ferry_stream *stream, const fft_plan *plan)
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

    const ferry_build_options source = source_for(SOURCE_PROOF, problem);
    ferry_program *program = ferry_build_at(site, device, &source);
    if (!program)
        return ferry_last_status();
    proof trial = {site, stream, problem, ferry_kernel_get_at(site, program, "fft_proof"), NULL};
    const ferry_status status = try_plan(&trial, plan);
    ferry_program_release(program);
    if (status == FERRY_OK && ferry_can_remember(device))
        (void)ferry_remember_at(site, device, key, &passed, sizeof passed);
    return status;
}
