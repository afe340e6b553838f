/* Checks a set of measurements. curve.c also interpolates the measured curves, for ferry_curve_seconds. */
#ifndef FERRY_COST_CURVE_H
#define FERRY_COST_CURVE_H

#include <ferry/cost.h>

#include <float.h>

static inline bool is_finite_and_not_negative(double value)
{
    return value >= 0 && value <= DBL_MAX;
}

/* Returns the name of the first member whose value no device could have, or NULL. */
const char *measurements_find_invalid(const ferry_measurements *measured);

#endif
