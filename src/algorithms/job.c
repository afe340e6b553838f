#include "algorithms/job.h"

#include "algorithms/repeat.h"
#include "algorithms/types.h"
#include "base/numbers.h"
#include "base/origin.h"
#include "base/text.h"
#include "runtime/sandbox.h"

void job_free_scratch(job *work, size_t kept)
{
    while (work->scratch_count > kept)
        job_take(work, ferry_free_at(work->site, work->scratch[--work->scratch_count]));
}

ferry_status job_end(job *work)
{
    job_free_scratch(work, 0);
    return work->status;
}

bool job_refuse(job *work, ferry_status status, const char *format, ...)
{
    if (!job_ok(work))
        return false;
    text message = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&message, format, arguments);
    va_end(arguments);
    work->status = ferry_fail_at(work->site, work->stream, status, "%s: %s", work->name, text_view(&message));
    text_free(&message);
    return false;
}

bool job_take(job *work, ferry_status status)
{
    if (job_ok(work) && status != FERRY_OK)
        work->status = ferry_fail_at(FERRY_NOWHERE, work->stream, status, "%s", ferry_last_error());
    return job_ok(work);
}

bool job_read_options(job *work, void *full, size_t full_size, const void *given)
{
    work->options = full;
    return job_ok(work) && job_take(work, ferry_read_options_at(work->site, full, full_size, given));
}

bool job_check_pointees(job *work, ferry_type type)
{
    if (type == FERRY_REFUSED_TYPE)
        return job_refuse(work, FERRY_ERR_INVALID, "%s", ferry_last_error());
    return job_ok(work);
}

bool job_check_any_type(job *work, const char *what, ferry_type type)
{
    if (!job_check_pointees(work, type))
        return false;
    if (type == FERRY_UNTYPED)
        return job_refuse(work, FERRY_ERR_INVALID, "%s is not set. Give a number type, such as FERRY_I8 or FERRY_F32.",
                          what);
    if (ferry_type_size(type) == 0)
        return job_refuse(work, FERRY_ERR_INVALID,
                          "%s is %d, which is not a number type, such as FERRY_I8 or FERRY_F32.", what, (int)type);
    return true;
}

bool job_check_computed_type(job *work, const char *what, ferry_type type)
{
    return job_check_any_type(work, what, type) && job_check_double_precision(work, what, type);
}

bool job_check_number_type(job *work, const char *what, ferry_type type)
{
    if (!job_check_any_type(work, what, type))
        return false;
    if (type_is_narrow(type) || type_is_complex(type))
        return job_refuse(work, FERRY_ERR_INVALID,
                          "%s is %s, which this call does not take. Give one of FERRY_I8 to FERRY_F64.", what,
                          type_constant(type));
    return job_check_double_precision(work, what, type);
}

bool job_check_double_precision(job *work, const char *what, ferry_type type)
{
    if (type_of_parts(type) == FERRY_F64 && !work->info->has_f64)
        return job_refuse(work, FERRY_ERR_UNSUPPORTED, "%s is %s, and %s has no double precision.", what,
                          type_constant(type), work->info->name);
    return job_ok(work);
}

bool job_check_integer_type(job *work, const char *what, ferry_type type)
{
    if (!job_check_pointees(work, type))
        return false;
    if (type < FERRY_I8 || type > FERRY_U64)
        return job_refuse(work, FERRY_ERR_INVALID, "%s is %s. Give one of FERRY_I8 to FERRY_U64.", what,
                          type == FERRY_UNTYPED ? "not set" : "not an integer type");
    return job_ok(work);
}

static bool begin_scratch(job *work)
{
    work->repeat = NULL;
    if (work->scratch_count == JOB_MAX_SCRATCH)
        job_refuse(work, FERRY_ERR_LIMIT, "it needs more than %d temporary arrays.", JOB_MAX_SCRATCH);
    return job_ok(work);
}

static void *keep_scratch(job *work, void *memory)
{
    if (memory)
        work->scratch[work->scratch_count++] = memory;
    else
        work->status = ferry_last_status();
    return memory;
}

void *job_scratch(job *work, size_t bytes)
{
    return begin_scratch(work) ? keep_scratch(work, ferry_scratch_at(work->site, work->stream, bytes)) : NULL;
}

void *job_zeros(job *work)
{
    void *zeros = job_ok(work) ? stream_zeros(work->site, work->stream) : NULL;
    if (!zeros && job_ok(work))
        work->status = ferry_last_status();
    if (work->repeat)
        work->repeat->launch.zeros = zeros;
    return zeros;
}

void *job_bind(job *work, ferry_arg range)
{
    if (!begin_scratch(work))
        return NULL;
    void *bound = NULL;
    WITH_ORIGIN (ORIGIN_STEP, work->name)
        bound = ferry_bind_at(work->site, work->stream, range);
    return bound == range.as.pointer ? bound : keep_scratch(work, bound);
}

void job_bring_back(job *work, void *to, void *from, size_t bytes)
{
    for (size_t i = 0; i < work->scratch_count && job_ok(work); i++) {
        if (work->scratch[i] == from) {
            work->scratch[i] = NULL;
            job_copy(work, to, from, bytes);
            job_take(work, ferry_free_at(work->site, from));
        }
    }
}

void job_zero(job *work, void *memory, size_t bytes)
{
    const uint32_t zero = 0;
    const size_t unit = ((uintptr_t)memory | bytes) % sizeof zero == 0 ? sizeof zero : 1;
    work->repeat = NULL;
    if (job_ok(work))
        WITH_ORIGIN (ORIGIN_STEP, work->name)
            work->status = ferry_fill_at(work->site, work->stream, memory, &zero, unit, bytes / unit);
}

void job_copy(job *work, void *to, const void *from, size_t bytes)
{
    work->repeat = NULL;
    if (job_ok(work))
        WITH_ORIGIN (ORIGIN_STEP, work->name)
            work->status = ferry_copy_at(work->site, work->stream, to, from, bytes);
}

size_t job_planned_count(job *work, size_t count)
{
    return work->hints.count = work->under_test ? work->under_test->count : count;
}

size_t job_block_threads(const job *work, size_t wanted)
{
    const size_t limit = smaller(work->info->max_block_threads, work->info->max_block[0]);
    return power_of_two_down(larger(1, smaller(wanted, limit)));
}

static void launch(job *work, ferry_program *program, const char *kernel, ferry_grid grid, const ferry_arg *args,
                   size_t count)
{
    if (!job_ok(work))
        return;
    ferry_kernel *found = ferry_kernel_get_at(work->site, program, kernel);
    if (work->sandbox)
        found = sandbox_borrow(work->sandbox, found);
    WITH_ORIGIN (ORIGIN_STEP, work->name)
        work->status = ferry_launch_args_at(work->site, work->stream, found, grid, args, count);
}

static void launch_without_nulls(job *work, ferry_program *program, const char *kernel, ferry_grid grid,
                                 const ferry_arg *args, size_t count)
{
    const size_t widest_element = 128;
    ferry_arg complete[FERRY_MAX_ARGUMENTS] = {0};
    void *stand_in = NULL;
    for (size_t i = 0; i < count; i++) {
        if (args[i].kind == FERRY_ARG_NULL && !stand_in) {
            stand_in = job_scratch(work, widest_element);
            job_zero(work, stand_in, widest_element);
        }
        complete[i] = args[i].kind == FERRY_ARG_NULL ? ferry_arg_of(stand_in) : args[i];
    }
    launch(work, program, kernel, grid, complete, count);
    if (stand_in)
        job_take(work, ferry_free_at(work->site, work->scratch[--work->scratch_count]));
}

void job_launch_args(job *work, ferry_program *program, const char *kernel, ferry_grid grid, const ferry_arg *args,
                     size_t count)
{
    if (work->repeat)
        repeat_note_launch(work, program, kernel, grid, args, count);
    if (job_ok(work) && !work->info->takes_null_buffers)
        launch_without_nulls(work, program, kernel, grid, args, count);
    else
        launch(work, program, kernel, grid, args, count);
}
