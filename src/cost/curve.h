/* Measurements as data. */
#ifndef FERRY_COST_CURVE_H
#define FERRY_COST_CURVE_H

#include <ferry/cost.h>

#include <float.h>

/* Neither negative, infinite nor NaN. */
static inline bool is_amount(double value)
{
    return value >= 0 && value <= DBL_MAX;
}

/* The name of the first member that no device could have, or NULL. */
const char *measurements_find_fault(const ferry_measurements *measured);

#endif
