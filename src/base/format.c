#include "base/format.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

short_text format_decimal(double value, unsigned decimals)
{
    uint64_t scale = 1;
    for (unsigned i = 0; i < decimals; i++)
        scale *= 10;
    const double largest = 1e19;
    const double scaled = value > 0 ? value * (double)scale + 0.5 : 0;
    const uint64_t units = (uint64_t)(scaled < largest ? scaled : largest);

    short_text result;
    (void)snprintf(result.text, sizeof result.text, "%" PRIu64 "%s%.*" PRIu64, units / scale, decimals > 0 ? "." : "",
                   (int)decimals, units % scale);
    return result;
}

short_text format_seconds(double seconds)
{
    const char *unit = "s";
    double value = seconds;
    if (seconds < 0.9995e-3) {
        unit = "us";
        value = seconds * 1e6;
    } else if (seconds < 0.9995) {
        unit = "ms";
        value = seconds * 1e3;
    }
    const unsigned decimals = (unsigned)(value < 99.95) + (value < 9.995);
    short_text result;
    (void)snprintf(result.text, sizeof result.text, "%.24s %s", format_decimal(value, value > 0 ? decimals : 0).text,
                   unit);
    return result;
}

/* The length of the well-formed UTF-8 sequence of two to four bytes at `at`, or 0. */
static size_t sequence_length(const unsigned char *at)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (at[0] < 0xC0 || at[0] >= 0xF8)
        return 0;
    const size_t length = 2U + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    uint32_t code = at[0] & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

static size_t plain_length(const unsigned char *at)
{
    size_t length = 0;
    for (size_t step = 1; step > 0; length += step) {
        const unsigned char next = at[length];
        step = next >= 0x80 ? sequence_length(at + length) : next >= ' ' && next != '"' && next != '\\';
    }
    return length;
}

void format_json_escaped(text *out, const char *characters)
{
    for (;; characters++) {
        const size_t plain = plain_length((const unsigned char *)characters);
        text_add_bytes(out, characters, plain);
        characters += plain;
        const unsigned char special = (unsigned char)*characters;
        if (special == '\0')
            return;
        if (special == '"' || special == '\\')
            text_format(out, "\\%c", special);
        else
            text_format(out, "\\u%04x", special < 0x80 ? special : 0xFFFDU);
    }
}

uint64_t bytes_per_unit(const char *unit)
{
    static const char prefixes[] = "KkMmGgTt";
    if (!*unit || strcmp(unit, "B") == 0)
        return 1;
    const char *prefix = strchr(prefixes, *unit);
    const bool is_decimal = strcmp(unit + 1, "B") == 0;
    if (!prefix || !(is_decimal || !unit[1] || strcmp(unit + 1, "iB") == 0))
        return 0;
    uint64_t bytes = 1;
    for (ptrdiff_t power = 0; power <= (prefix - prefixes) / 2; power++)
        bytes *= is_decimal ? 1000 : 1024;
    return bytes;
}
