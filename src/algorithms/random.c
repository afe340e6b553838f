/* The ferry_random calls: checks each distribution's parameters and launches cl/kernels/random_fill.cl. */
#include "algorithms/random.h"

#include "algorithms/catalogue.h"
#include "algorithms/operand.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"
#include "algorithms/variant.h"
#include "base/numbers.h"

#include <float.h>
#include <inttypes.h>
#include <math.h>

typedef struct {
    job *work;
    ferry_random_options options;
    distribution kind;
    ferry_type type;
    ferry_arg shift, scale, most; /* as cl/kernels/random_fill.cl takes them */
} filling;

static bool check_type(job *work, distribution kind, ferry_type type)
{
    if (!job_check_computed_type(work, "the type", type) || type_is_integer(type) == (kind == BITS || kind == BELOW))
        return job_ok(work);
    return job_refuse(work, FERRY_ERR_INVALID, "the type is %s. For that, call %s.", ferry_type_name(type),
                      !type_is_integer(type) ? "ferry_random_uniform or ferry_random_normal"
                                             : "ferry_random_bits or ferry_random_below");
}

static ferry_program *build(filling *f, size_t step_blocks, size_t threads)
{
    static const char *const kinds[] = {"BITS", "BELOW", "UNIFORM", "NORMAL"};
    /* Each unsigned type follows its signed one, whose bits it can make. */
    const ferry_type made = type_is_signed_integer(f->type) ? f->type + 1 : type_computed(f->type);
    const char *element = ferry_type_name(made);
    variant source = variant_of(f->work, "random_fill.cl");
    variant_define_number(&source, kinds[f->kind], 1);
    variant_define(&source, "ELEMENT", element);
    variant_define_number(&source, "ELEMENT_BYTES", ferry_type_size(made));
    if (type_is_narrow(f->type))
        variant_define(&source, "NARROW_TYPE", ferry_type_name(f->type));
    variant_define(&source, "PARAMETER", type_is_real(made) ? element : "ulong");
    variant_define_number(&source, "STEP_BLOCKS", step_blocks);
    variant_define_number(&source, "THREADS", threads);
    return variant_build(f->work, &source);
}

/* A complex number is its two parts in turn. */
static void fill(filling *f, void *to, size_t count, size_t parts)
{
    job *work = f->work;
    const size_t n = capped_product(count, parts);
    const uint64_t first = f->options.first * parts;
    operand out = operand_check(work, "out", to, f->type, n, OPERAND_WRITE);
    if (n > 0 && (f->options.first > UINT64_MAX / parts || n - 1 > UINT64_MAX - first))
        job_refuse(work, FERRY_ERR_INVALID,
                   "%zu elements from place %" PRIu64 " pass the end of the sequence. Take another sequence.", count,
                   f->options.first);
    if (!job_ok(work) || n == 0)
        return;

    const bool on_cpu = work->family == FERRY_FAMILY_CPU;
    const size_t step_blocks = on_cpu ? 16 : 1;
    const size_t threads = job_block_threads(work, on_cpu ? 1 : 256);
    ferry_program *program = build(f, step_blocks, threads);

    const size_t block_elements = f->kind == BELOW ? 2 : 16 / ferry_type_size(type_computed(f->type));
    const size_t skipped = first % block_elements;
    const size_t steps = divide_up(skipped + n, step_blocks * block_elements);
    /* A few turns repay a GPU thread's setting up of its keys, once there are threads enough. */
    const size_t turns = on_cpu ? KIB : 1 + smaller(7, steps / threads / 16 / work->info->compute_units);
    operand_ship(work, &out);
    job_launch(work, program, "random_fill", ferry_blocks(divide_up(steps, turns * threads), threads),
               operand_out(&out), n, f->options.seed, f->options.sequence, first / block_elements, skipped, turns,
               f->shift, f->scale, f->most);
    operand_return(work, &out);
}

static void set_bound(filling *f, ferry_type type, uint64_t bound)
{
    const uint64_t greatest = type_greatest_integer(type);
    if (bound == 0)
        job_refuse(f->work, FERRY_ERR_INVALID,
                   "the bound is 0, and no number is below it. For all the numbers of the "
                   "type, call ferry_random_bits.");
    else if (bound - 1 > greatest)
        job_refuse(f->work, FERRY_ERR_INVALID, "the bound is %" PRIu64 ", but %s ends at %" PRIu64 ".", bound,
                   ferry_type_name(type), greatest);
    f->scale = ferry_arg_unsigned(bound);
}

/* NaN for what the type cannot hold. */
static double rounded(ferry_type type, double value)
{
    if (type_is_narrow(type)) {
        const float narrow = type_value_of_narrow(type, type_bits_of_narrow(type, value));
        return isfinite(narrow) ? narrow : NAN;
    }
    const double most = type == FERRY_F32 ? FLT_MAX : DBL_MAX;
    if (!(value >= -most && value <= most))
        return NAN;
    return type == FERRY_F32 ? (float)value : value;
}

/* nextafter towards minus infinity, without the maths library, which the core does not link. */
static double just_below(ferry_type type, double value)
{
    if (type_is_narrow(type))
        return type_value_of_narrow(
            type, (uint16_t)(value == 0 ? 0x8001 : type_bits_of_narrow(type, value) + (value > 0 ? -1 : 1)));
    if (value == 0)
        return type == FERRY_F32 ? -FLT_TRUE_MIN : -DBL_TRUE_MIN;
    const int64_t step = value > 0 ? -1 : 1;
    if (type == FERRY_F32) {
        union {
            float real;
            int32_t bits;
        } single = {(float)value};
        single.bits += (int32_t)step;
        return single.real;
    }
    union {
        double real;
        int64_t bits;
    } whole = {value};
    whole.bits += step;
    return whole.real;
}

static void set_range(filling *f, ferry_type type, double low, double high)
{
    const double width = rounded(type_computed(type), rounded(type, high) - rounded(type, low));
    if (!(width > 0))
        job_refuse(f->work, FERRY_ERR_INVALID,
                   "the range is [%g, %g). As %s, 'low' must be less than 'high', and their distance finite.", low,
                   high, ferry_type_name(type));
    f->shift = ferry_arg_real(rounded(type, low));
    f->scale = ferry_arg_real(width);
    /* Rounding can carry the largest fractions up to `high` itself. */
    f->most = ferry_arg_real(just_below(type, rounded(type, high)));
}

static void set_bell(filling *f, ferry_type type, double mean, double deviation)
{
    if (isnan(rounded(type, mean)) || !(rounded(type, deviation) >= 0))
        job_refuse(f->work, FERRY_ERR_INVALID,
                   "the mean is %g and the deviation %g. Both must be finite as %s, and the deviation at least 0.",
                   mean, deviation, ferry_type_name(type));
    f->shift = ferry_arg_real(rounded(type_computed(type), mean));
    f->scale = ferry_arg_real(rounded(type_computed(type), deviation));
}

static void queue_random(job *work, const void *given)
{
    const random_call *call = given;
    filling f = {.work = work, .kind = call->kind, .type = type_of_parts(call->type)};
    f.shift = f.scale = f.most = ferry_arg_unsigned(0);
    if (!job_read_options(work, &f.options, sizeof f.options, call->options) || !check_type(work, f.kind, call->type))
        return;
    if (f.kind == BELOW)
        set_bound(&f, f.type, call->bound);
    else if (f.kind == UNIFORM)
        set_range(&f, f.type, call->first, call->second);
    else if (f.kind == NORMAL)
        set_bell(&f, f.type, call->first, call->second);
    work->hints.plan = call;
    fill(&f, call->out, call->count, type_is_complex(call->type) ? 2 : 1);
}

ferry_status ferry_random_bits_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, size_t n,
                                  const ferry_random_options *options)
{
    return algorithm_call(&random_algorithm, site, stream, "ferry_random_bits",
                          &(random_call){BITS, type, out, n, .options = options});
}

ferry_status ferry_random_below_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, size_t n,
                                   uint64_t bound, const ferry_random_options *options)
{
    return algorithm_call(&random_algorithm, site, stream, "ferry_random_below",
                          &(random_call){BELOW, type, out, n, .options = options, .bound = bound});
}

ferry_status ferry_random_uniform_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, size_t n,
                                     double low, double high, const ferry_random_options *options)
{
    return algorithm_call(&random_algorithm, site, stream, "ferry_random_uniform",
                          &(random_call){UNIFORM, type, out, n, .options = options, .first = low, .second = high});
}

ferry_status ferry_random_normal_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, size_t n,
                                    double mean, double deviation, const ferry_random_options *options)
{
    return algorithm_call(&random_algorithm, site, stream, "ferry_random_normal",
                          &(random_call){NORMAL, type, out, n, .options = options, .first = mean, .second = deviation});
}

const algorithm random_algorithm = {
    .name = "random",
    .queue = queue_random,
    .self_test = self_test_of_random,
};
