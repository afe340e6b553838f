/* Runs one call of an algorithm. It tries the device's own family of kernels first. If that family's program does not
 * compile or fails its self-test, it runs the call again in the next family. */
#include "algorithms/algorithm.h"

#include "algorithms/programs.h"
#include "algorithms/repeat.h"
#include "base/error.h"
#include "base/log.h"

/* The failures of the families that have been tried. */
typedef struct {
    failure *first;
    program_entry *unbuilt[FERRY_FAMILY_FAST];
    size_t unbuilt_count;
    unsigned tried; /* a bit for each family */
} rejections;

/* A family that was asked for by name is being tested, as it is in the tuner, so there is no fallback to another. */
static bool may_change_family(const job *work)
{
    return !work->library->family_is_forced && !tuning_is_being_tried();
}

static ferry_family next_family(const job *work, unsigned tried)
{
    for (ferry_family family = FERRY_FAMILY_PORTABLE; family <= FERRY_FAMILY_FAST; family++) {
        if (may_change_family(work) && !(tried & 1U << family))
            return family;
    }
    return FERRY_FAMILY_AUTO;
}

static void note_rejection(rejections *before, const job *work)
{
    if (!before->first)
        before->first = error_capture();
    if (work->unbuilt)
        before->unbuilt[before->unbuilt_count++] = work->unbuilt;
    before->tried |= 1U << work->family;
}

static ferry_status refuse(job *work, const rejections *before)
{
    const ferry_status status = error_raise(before->first);
    work->status = FERRY_OK;
    job_refuse(work, status, "%s. %s",
               may_change_family(work)
                   ? "no family of kernels works on this device. Update its driver, or use another device"
                   : "the family that was asked for does not work on this device. Leave the choice to Ferry",
               ferry_last_error());
    return work->status;
}

static ferry_status try_families(const job *begun, const void *call, rejections *before)
{
    for (ferry_family family = begun->family;;) {
        job work = *begun;
        work.family = family;
        if (before->tried)
            work.repeat = NULL;
        work.algorithm->queue(&work, call);
        if (job_end(&work) == FERRY_OK)
            repeat_remember(&work);
        if (work.status != JOB_REJECTED)
            return work.status;
        note_rejection(before, &work);
        family = next_family(&work, before->tried);
        if (family == FERRY_FAMILY_AUTO)
            return refuse(&work, before);
        if (work.rejection_is_new)
            log_line(FERRY_LOG_WARN, "%s takes the %s family of kernels. %s", work.name, ferry_family_name(family),
                     ferry_last_error());
    }
}

ferry_status algorithm_call(const algorithm *called, ferry_site site, ferry_stream *stream, const char *name,
                            const void *call)
{
    job begun;
    if (!library_begin_job(&begun, site, stream, name))
        return begun.status;
    begun.algorithm = called;
    failure *earlier = error_capture();
    rejections before = {0};
    repeat room;
    const ferry_status status =
        repeat_queue(&begun, call, &room) ? job_end(&begun) : try_families(&begun, call, &before);
    failure_release(before.first);
    if (status != FERRY_OK) {
        failure_release(earlier);
        return status;
    }
    /* A full disk fails a build too. So the failure is stored only now that another build has worked. */
    for (size_t i = 0; i < before.unbuilt_count; i++)
        programs_record_unbuilt(begun.library, before.unbuilt[i]);
    error_restore(earlier);
    return FERRY_OK;
}

void algorithm_step(job *work, const algorithm *step, const void *call)
{
    const algorithm *const whole = work->algorithm;
    const void *const options = work->options;
    const self_test_hints hints = work->hints;
    const bool was_tested = work->is_tested;
    work->algorithm = step;
    work->hints = (self_test_hints){0};
    work->is_tested = work->under_test != NULL;
    if (job_ok(work))
        step->queue(work, call);
    work->algorithm = whole;
    work->options = options;
    work->hints = hints;
    work->is_tested = was_tested;
}
