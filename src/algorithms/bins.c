#include "algorithms/bins.h"

#include "algorithms/types.h"

#include <float.h>

#define MAX_BINS ((size_t)1 << 31)

/* `number` is whole, from -2^63 to 2^64. */
static uint64_t wrapped(double number)
{
    return number < 0 ? (uint64_t)(int64_t)number : number < 0x1p64 ? (uint64_t)number : 0;
}

/* `number` is within the range above. Every double past 2^53 is whole. */
static bool is_whole(double number)
{
    return number >= 0x1p53 || (double)(int64_t)number == number;
}

/* numerator * 2^64 / denominator, rounded up, by long division. The numerator is the smaller, and a denominator of
 * zero stands for 2^64. */
static uint64_t binary_fraction(uint64_t numerator, uint64_t denominator)
{
    if (denominator == 0)
        return numerator;
    uint64_t quotient = 0;
    for (int bit = 0; bit < 64; bit++) {
        const bool fits = numerator >= denominator - numerator;
        numerator = 2 * numerator - (fits ? denominator : 0);
        quotient = 2 * quotient + fits;
    }
    return quotient + (numerator != 0);
}

static bool lay_out_integers(job *work, const ferry_histogram_options *options, bin_layout *layout)
{
    const bool is_u64 = options->type == FERRY_U64;
    if (options->low < (is_u64 ? 0 : -0x1p63) || options->high > (is_u64 ? 0x1p64 : 0x1p63))
        return job_refuse(work, FERRY_ERR_INVALID, "the range is %g to %g, but for %s samples it must lie within %s.",
                          options->low, options->high, ferry_type_name(options->type),
                          is_u64 ? "0 to 2^64" : "-2^63 to 2^63");
    if (!is_whole(options->low) || !is_whole(options->high))
        return job_refuse(work, FERRY_ERR_INVALID,
                          "the range is %g to %g, but for integer samples its ends must be whole numbers.",
                          options->low, options->high);
    const uint64_t low = wrapped(options->low);
    const uint64_t width = wrapped(options->high) - low;
    layout->rule = width == options->bins ? UNIT_BINS : INTEGER_BINS;
    layout->range = (bin_range){.low = low, .width = width, .whole = width ? options->bins / width : 0};
    layout->range.fraction = binary_fraction(options->bins - layout->range.whole * width, width);
    return true;
}

static double rounded_to(ferry_type type, double number)
{
    return type == FERRY_F32 ? (float)number : number;
}

static bool lay_out_reals(job *work, const ferry_histogram_options *options, bin_layout *layout)
{
    const ferry_type type = options->type;
    const double least = type == FERRY_F32 ? FLT_MIN : DBL_MIN;
    const double most = type == FERRY_F32 ? FLT_MAX : DBL_MAX;
    const double bins = (double)options->bins;
    const double width = rounded_to(type, rounded_to(type, options->high) - rounded_to(type, options->low));
    /* The kernel multiplies by the width and by its inverse, and some devices flush subnormal numbers to zero. */
    const bool is_usable = width / bins >= least && bins / width >= least && width * (bins + 1) <= most;
    if (!is_usable)
        return job_refuse(work, FERRY_ERR_INVALID,
                          "%zu bins from %g to %g are too narrow or too wide for the arithmetic of %s. Give edges.",
                          options->bins, options->low, options->high, ferry_type_name(type));
    layout->rule = REAL_BINS;
    layout->range = (bin_range){.low = type_bits_of_real(type, options->low),
                                .width = type_bits_of_real(type, width),
                                .fraction = type_bits_of_real(type, bins / width),
                                .whole = type_bits_of_real(type, options->high)};
    return true;
}

bool bins_lay_out(job *work, const ferry_histogram_options *options, bin_layout *layout)
{
    const bool is_real = type_is_real(options->type);
    const bool has_range = options->low != 0 || options->high != 0;
    *layout = (bin_layout){.rule = options->edges ? EDGE_BINS : UNIT_BINS};
    if (options->bins == 0 || options->bins > MAX_BINS)
        return job_refuse(work, FERRY_ERR_INVALID, "'bins' is %zu. Give from 1 to 2^31.", options->bins);
    if (options->edges && has_range)
        return job_refuse(work, FERRY_ERR_INVALID, "both a range and edges are set. Give one of them.");
    if (is_real && !options->edges && !has_range)
        return job_refuse(work, FERRY_ERR_INVALID, "%s samples need 'low' and 'high', or 'edges'.",
                          ferry_type_name(options->type));
    if (!has_range)
        return true;
    if (!(options->low < options->high))
        return job_refuse(work, FERRY_ERR_INVALID, "the range is %g to %g, but 'low' must be below 'high'.",
                          options->low, options->high);
    return is_real ? lay_out_reals(work, options, layout) : lay_out_integers(work, options, layout);
}
