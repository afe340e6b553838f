#include "quantity.h"

#include "number.h"

#include <string.h>

/* 0 for what is no unit of that kind. */
static double factor_of(const char *unit, quantity_kind kind)
{
    static const struct {
        quantity_kind kind;
        const char *name;
        double factor;
    } units[] = {
        {QUANTITY_NUMBER, "k", 1e3},    {QUANTITY_NUMBER, "M", 1e6},    {QUANTITY_NUMBER, "G", 1e9},
        {QUANTITY_NUMBER, "T", 1e12},   {QUANTITY_SECONDS, "s", 1},     {QUANTITY_SECONDS, "ms", 1e-3},
        {QUANTITY_SECONDS, "us", 1e-6}, {QUANTITY_SECONDS, "ns", 1e-9},
    };
    if (kind == QUANTITY_BYTES)
        return (double)bytes_per_unit(unit);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (units[i].kind == kind && strcmp(unit, units[i].name) == 0)
            return units[i].factor;
    return *unit ? 0 : 1;
}

ferry_status quantity_read(const char *option, const char *input, quantity_kind kind, double *value)
{
    static const char *const examples[] = {[QUANTITY_NUMBER] = "2.5, 1e9 or 3G",
                                           [QUANTITY_BYTES] = "4096, 64M or 1.5GB",
                                           [QUANTITY_SECONDS] = "2s or 40ms"};
    if (!input)
        return FERRY_OK;
    double number = 0;
    const char *unit = number_read_real(input, false, &number);
    const double factor = unit != input ? factor_of(unit + strspn(unit, " "), kind) : 0;
    if (factor == 0 || !(number >= 0 && number * factor <= 1e30))
        return usage_failure("%s: cannot read '%s'. Write it like %s", option, input, examples[kind]);
    *value = number * factor;
    return FERRY_OK;
}
