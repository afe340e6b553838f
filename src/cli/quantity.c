#include "quantity.h"

#include "number.h"

#include <string.h>

/* Where one ends with another, the longer comes first. */
static const struct {
    quantity_kind kind;
    const char *suffix;
    double factor;
} units[] = {
    {QUANTITY_NUMBER, "k", 1e3},     {QUANTITY_NUMBER, "M", 1e6},     {QUANTITY_NUMBER, "G", 1e9},
    {QUANTITY_NUMBER, "T", 1e12},    {QUANTITY_BYTES, "KiB", 0x1p10}, {QUANTITY_BYTES, "MiB", 0x1p20},
    {QUANTITY_BYTES, "GiB", 0x1p30}, {QUANTITY_BYTES, "TiB", 0x1p40}, {QUANTITY_BYTES, "K", 0x1p10},
    {QUANTITY_BYTES, "M", 0x1p20},   {QUANTITY_BYTES, "G", 0x1p30},   {QUANTITY_BYTES, "T", 0x1p40},
    {QUANTITY_BYTES, "kB", 1e3},     {QUANTITY_BYTES, "MB", 1e6},     {QUANTITY_BYTES, "GB", 1e9},
    {QUANTITY_BYTES, "TB", 1e12},    {QUANTITY_SECONDS, "ms", 1e-3},  {QUANTITY_SECONDS, "us", 1e-6},
    {QUANTITY_SECONDS, "ns", 1e-9},  {QUANTITY_SECONDS, "s", 1},
};

ferry_status quantity_read(const char *option, const char *text, quantity_kind kind, double *value)
{
    static const char *const examples[] = {[QUANTITY_NUMBER] = "2.5, 1e9 or 3G",
                                           [QUANTITY_BYTES] = "4096, 64M or 1.5GB",
                                           [QUANTITY_SECONDS] = "2s or 40ms"};
    if (!text)
        return FERRY_OK;
    size_t length = strlen(text);
    double factor = 1;
    for (size_t i = 0; i < COUNT_OF(units); i++) {
        const size_t suffix = strlen(units[i].suffix);
        if (units[i].kind == kind && length > suffix && strcmp(text + length - suffix, units[i].suffix) == 0) {
            factor = units[i].factor;
            length -= suffix;
            break;
        }
    }
    phrase digits;
    snprintf(digits.words, sizeof digits.words, "%.*s", (int)length, text);
    double number = 0;
    if (length >= sizeof digits.words ||
        number_read_vector(digits.words, FERRY_F64, 1, (unsigned char *)&number) != FERRY_OK ||
        !(number >= 0 && number * factor <= 1e30))
        return usage_failure("%s: cannot read '%s'. Write it like %s", option, text, examples[kind]);
    *value = number * factor;
    return FERRY_OK;
}

phrase quantity_seconds(double seconds)
{
    const bool is_micro = seconds < 0.9995e-3;
    const bool is_milli = !is_micro && seconds < 0.9995;
    const double number = seconds * (is_micro ? 1e6 : is_milli ? 1e3 : 1);
    phrase result;
    snprintf(result.words, sizeof result.words, "%.*f %s", (number < 99.95) + (number < 9.995), number,
             is_micro   ? "us"
             : is_milli ? "ms"
                        : "s");
    return result;
}
