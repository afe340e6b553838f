/* The public FFT calls. Each checks its arguments, makes its arrays reachable by kernels, and queues a plan from
 * planner.c. */
#include "planner.h"

#include <ferry/fft.h>

#include <stdlib.h>

/* Batches go in parts of about this size, which bounds the scratch memory of a call and of its self-test. */
#define PART_BYTES ((size_t)256 << 20)

/* The self-test multiplies two indices in 64 bits. */
#define MAX_SIZE ((size_t)INT32_MAX)
#define MAX_ELEMENTS ((size_t)PTRDIFF_MAX / 64)

typedef struct {
    ferry_site site;
    const char *name;
    ferry_stream *stream;
    ferry_device *device;
    ferry_fft_options options;
    fft_problem problem;
} fft_call;

#define refuse(call, status, format, ...) \
    ferry_fail_at((call)->site, (call)->stream, status, "%s: " format, (call)->name, __VA_ARGS__)

static ferry_status check_type(const fft_call *call)
{
    const ferry_type type = call->options.type;
    const ferry_device_info *info = ferry_device_describe_at(FERRY_NOWHERE, call->device);
    if (type == FERRY_REFUSED_TYPE)
        return refuse(call, FERRY_ERR_INVALID, "%s", ferry_last_error());
    if (type != FERRY_COMPLEX_F32 && type != FERRY_COMPLEX_F64 && type != FERRY_F32 && type != FERRY_F64)
        return refuse(call, FERRY_ERR_INVALID,
                      "'type' is %s. Give FERRY_COMPLEX_F32 or _F64, or for a real signal FERRY_F32 or _F64.",
                      ferry_type_size(type) > 0 ? ferry_type_name(type) : "not set");
    if ((type == FERRY_COMPLEX_F64 || type == FERRY_F64) && !info->has_f64)
        return refuse(call, FERRY_ERR_UNSUPPORTED, "'type' is %s, and %s has no double precision.",
                      ferry_type_name(type), info->name);
    return FERRY_OK;
}

static size_t count_of(size_t option)
{
    return option == FERRY_ZERO ? 0 : option == 0 ? 1 : option;
}

static ferry_status check_options(const fft_call *call)
{
    const ferry_fft_options *options = &call->options;
    const unsigned dimensions = options->shape.dimensions;
    const bool is_real = options->type == FERRY_F32 || options->type == FERRY_F64;
    if (dimensions < 1 || dimensions > 3)
        return refuse(call, FERRY_ERR_INVALID,
                      "'shape' has %u dimensions. Give one to three, as in .shape = ferry_shape(rows, columns).",
                      dimensions);
    if (count_of(options->interleaved) > 1 && (is_real || dimensions == 3))
        return refuse(call, FERRY_ERR_INVALID, "'interleaved' is set for a signal %s. Transpose it first.",
                      is_real ? "that is real" : "of three dimensions");
    if (options->normalize && !options->inverse)
        return refuse(call, FERRY_ERR_INVALID, "%s", "'normalize' is set, but only an inverse takes it.");
    size_t elements = count_of(options->batches);
    for (unsigned d = 0; d <= dimensions; d++) {
        const size_t size = d < dimensions ? options->shape.sizes[d] : count_of(options->interleaved);
        if (size > MAX_SIZE)
            return refuse(call, FERRY_ERR_LIMIT, "a size is %zu, over the limit of %zu.", size, MAX_SIZE);
        if (__builtin_mul_overflow(elements, size, &elements) || elements > MAX_ELEMENTS)
            return refuse(call, FERRY_ERR_INVALID, "%s", "no memory is as large as 'shape' times 'batches'.");
    }
    return FERRY_OK;
}

static fft_problem problem_of(const ferry_fft_options *options)
{
    fft_problem problem = {.sizes = {count_of(options->interleaved), 1, 1},
                           .batches = count_of(options->batches),
                           .is_interleaved = count_of(options->interleaved) != 1,
                           .is_double = options->type == FERRY_COMPLEX_F64 || options->type == FERRY_F64,
                           .is_real = options->type == FERRY_F32 || options->type == FERRY_F64,
                           .is_inverse = options->inverse,
                           .normalizes = options->normalize};
    problem.is_padded = problem.is_real && options->out == options->in;
    size_t taken = problem.is_interleaved;
    for (unsigned d = options->shape.dimensions; d-- > 0;) {
        const size_t size = options->shape.sizes[d];
        if ((size != 1 || (problem.is_real && taken == 0)) && taken < 3)
            problem.sizes[taken++] = size;
    }
    return problem;
}

/* One of the caller's arrays. */
typedef struct {
    const char *name;
    ferry_arg range;
    size_t bytes;
    size_t alignment; /* what kernels need, which for a complex number is more than C gives it */
    void *bound;
    void *address; /* `bound`, or an aligned copy */
} fft_operand;

static fft_operand operand_of(const fft_call *call, bool is_out)
{
    const fft_problem *problem = &call->problem;
    const ferry_fft_options *options = &call->options;
    const size_t bytes = is_out ? problem_out_bytes(problem) : problem_in_bytes(problem);
    const ferry_arg_kind kind = options->in == options->out ? FERRY_ARG_INOUT : is_out ? FERRY_ARG_OUT : FERRY_ARG_IN;
    return (fft_operand){is_out ? "out" : "in",
                         ferry_arg_memory(kind, is_out ? options->out : options->in, FERRY_UNTYPED, 1, bytes), bytes,
                         .alignment = 2 * problem_real_bytes(problem)};
}

static ferry_status check_operand(const fft_call *call, const fft_operand *array)
{
    const uintptr_t start = (uintptr_t)array->range.as.pointer;
    ferry_pointer_info place;
    if (start == 0)
        return refuse(call, FERRY_ERR_INVALID, "'%s' is NULL.", array->name);
    if (ferry_pointer_describe_at(FERRY_NOWHERE, array->range.as.pointer, &place, sizeof place) != FERRY_OK)
        return refuse(call, ferry_last_status(), "'%s': %s", array->name, ferry_last_error());
    if (start % problem_real_bytes(&call->problem) != 0)
        return refuse(call, FERRY_ERR_INVALID, "'%s' is at %p, which is not aligned for its type.", array->name,
                      array->range.as.pointer);
    if (place.kind == FERRY_MEM_HOST)
        return FERRY_OK;
    const size_t room = place.bytes - (start - (uintptr_t)place.base);
    if (array->bytes > room)
        return refuse(call, FERRY_ERR_INVALID, "'%s' needs %zu bytes, but its allocation ends after %zu.%s",
                      array->name, array->bytes, room,
                      call->problem.is_real ? " The spectrum of n reals has n / 2 + 1 complex numbers." : "");
    if (place.kind != FERRY_MEM_PINNED && place.device != call->device)
        return refuse(call, FERRY_ERR_INVALID,
                      "'%s' is memory of another device. Copy it to this stream's device with ferry_copy.",
                      array->name);
    return FERRY_OK;
}

static ferry_status check_operands(const fft_call *call, const fft_operand *out, const fft_operand *in)
{
    ferry_status status = check_operand(call, out);
    if (status == FERRY_OK)
        status = check_operand(call, in);
    const uintptr_t to = (uintptr_t)call->options.out;
    const uintptr_t from = (uintptr_t)call->options.in;
    if (status == FERRY_OK && to != from && to < from + in->bytes && from < to + out->bytes)
        return refuse(call, FERRY_ERR_INVALID, "%s",
                      "'out' and 'in' overlap in part. Give them separate memory, or the same array.");
    return status;
}

/* After a failure here, the stream skips the rest. */
static bool bind_operand(const fft_call *call, fft_operand *array)
{
    array->address = array->bound = ferry_bind_at(call->site, call->stream, array->range);
    if ((uintptr_t)array->bound % array->alignment != 0) {
        array->address = ferry_scratch_at(call->site, call->stream, array->bytes);
        if (array->address && array->range.kind != FERRY_ARG_OUT)
            ferry_copy_at(call->site, call->stream, array->address, array->bound, array->bytes);
    }
    return array->address != NULL;
}

static ferry_status unbind_operand(const fft_call *call, const fft_operand *array)
{
    if (array->address && array->address != array->bound) {
        if (array->range.kind != FERRY_ARG_IN)
            ferry_copy_at(call->site, call->stream, array->bound, array->address, array->bytes);
        (void)ferry_free_at(call->site, array->address);
    }
    return array->bound ? ferry_unbind_at(call->site, call->stream, array->bound, array->range) : ferry_last_status();
}

/* `rest` is for the last part, if that is shorter. */
typedef struct {
    const fft_plan *whole, *rest;
} part_plans;

static ferry_status acquire_plans(const fft_call *call, part_plans *plans)
{
    fft_problem part = call->problem;
    /* An even number of real signals keeps the next part aligned. */
    const size_t pairs = PART_BYTES / 2 / (problem_spectrum_bytes(&part) / part.batches);
    const size_t most = pairs > 0 ? 2 * pairs : 1;
    const size_t rest = part.batches > most ? part.batches % most : 0;
    part.batches = part.batches > most ? most : part.batches;
    plans->whole = planner_acquire(call->site, call->device, &part);
    part.batches = rest;
    if (plans->whole && rest > 0)
        plans->rest = planner_acquire(call->site, call->device, &part);
    if (!plans->whole || (rest > 0 && !plans->rest))
        return refuse(call, ferry_last_status(), "no plan could be made: %s", ferry_last_error());
    return FERRY_OK;
}

static void queue_parts(const fft_call *call, const part_plans *plans, char *out, const char *in)
{
    ferry_status status = FERRY_OK;
    for (size_t left = call->problem.batches; left > 0 && status == FERRY_OK;) {
        const fft_plan *plan = plans->rest && left == plans->rest->problem.batches ? plans->rest : plans->whole;
        status = plan_queue(call->site, call->stream, plan, out, in);
        out += plan->bytes[ARRAY_OUT];
        in += plan->bytes[ARRAY_IN];
        left -= plan->problem.batches;
    }
}

static ferry_status queue(const fft_call *call, const part_plans *plans, fft_operand *out, fft_operand *in)
{
    const bool is_in_place = call->options.out == call->options.in;
    if (bind_operand(call, out) && (is_in_place || bind_operand(call, in)))
        queue_parts(call, plans, out->address, is_in_place ? out->address : in->address);
    if (!is_in_place)
        (void)unbind_operand(call, in);
    return unbind_operand(call, out);
}

static void release_plan(void *plan)
{
    planner_release(plan);
}

/* Queued launches keep the plan's tables alive by themselves, but the launches of a graph do not. */
static void release_after_use(const fft_call *call, const fft_plan *plan)
{
    if (!plan || !ferry_is_recording(call->stream) ||
        ferry_defer_at(call->site, call->stream, release_plan, (void *)plan) != FERRY_OK)
        planner_release(plan);
}

static ferry_status transform(const fft_call *call)
{
    const fft_problem *problem = &call->problem;
    if (problem->sizes[0] * problem_rows(problem) == 0)
        return FERRY_OK;
    fft_operand out = operand_of(call, true);
    fft_operand in = operand_of(call, false);
    ferry_status status = check_operands(call, &out, &in);
    if (status != FERRY_OK)
        return status;
    if (!problem->is_real && problem_points(problem) == 1)
        return ferry_copy_at(call->site, call->stream, call->options.out, call->options.in,
                             call->options.out == call->options.in ? 0 : out.bytes);
    part_plans plans = {0};
    status = acquire_plans(call, &plans);
    if (status == FERRY_OK && plans.whole)
        status = queue(call, &plans, &out, &in);
    release_after_use(call, plans.whole);
    release_after_use(call, plans.rest);
    return status;
}

static ferry_status call_fft(ferry_site site, const char *name, ferry_stream *stream, const ferry_fft_options *options)
{
    fft_call call = {site, name, stream, .device = ferry_stream_device_at(site, stream)};
    if (!call.device)
        return ferry_last_status();
    if (ferry_read_options_at(site, &call.options, sizeof call.options, options) != FERRY_OK)
        return ferry_fail_at(FERRY_NOWHERE, stream, ferry_last_status(), "%s", ferry_last_error());
    ferry_status status = check_type(&call);
    if (status == FERRY_OK)
        status = check_options(&call);
    if (status != FERRY_OK)
        return status;
    call.problem = problem_of(&call.options);
    return transform(&call);
}

ferry_status ferry_fft_with_at(ferry_site site, ferry_stream *stream, const ferry_fft_options *options)
{
    return call_fft(site, "ferry_fft_with", stream, options);
}

ferry_status ferry_fft_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, const void *in, size_t n)
{
    return call_fft(site, "ferry_fft", stream,
                    FERRY_OPTIONS(ferry_fft_options, .out = out, .type = type, .in = in, .shape = ferry_shape(n)));
}

ferry_status ferry_inverse_fft_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, const void *in,
                                  size_t n)
{
    return call_fft(
        site, "ferry_inverse_fft", stream,
        FERRY_OPTIONS(ferry_fft_options, .out = out, .type = type, .in = in, .shape = ferry_shape(n), .inverse = true));
}
