#include "format.h"

#include <stdbool.h>
#include <stdint.h>

phrase format_bytes(size_t bytes)
{
    phrase result;
    if (bytes < 1024) {
        snprintf(result.words, sizeof result.words, "%zu byte%s", bytes, bytes == 1 ? "" : "s");
        return result;
    }
    const char *prefix = "KMGTPE";
    double scaled = (double)bytes / 1024;
    for (; scaled >= 1023.95; prefix++)
        scaled /= 1024;
    snprintf(result.words, sizeof result.words, "%.*f %ciB", scaled == (double)(int)scaled ? 0 : 1, scaled, *prefix);
    return result;
}

/* The length of the well-formed UTF-8 sequence of two to four bytes at `at`, or 0. */
static int sequence_length(const unsigned char *at)
{
    static const uint32_t smallest[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (at[0] < 0xC0 || at[0] >= 0xF8)
        return 0;
    const int length = 2 + (at[0] >= 0xE0) + (at[0] >= 0xF0);
    uint32_t code = at[0] & (0x7FU >> length);
    for (int i = 1; i < length; i++) {
        if ((at[i] & 0xC0) != 0x80)
            return 0;
        code = code << 6 | (at[i] & 0x3FU);
    }
    const bool is_surrogate = code >= 0xD800 && code <= 0xDFFF;
    return code >= smallest[length] && code <= 0x10FFFF && !is_surrogate ? length : 0;
}

void format_json_string(FILE *to, const char *string)
{
    fputc('"', to);
    for (const unsigned char *at = (const unsigned char *)string; *at;) {
        const int length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            fputs("\\ufffd", to);
        else if (*at < ' ' || *at == '<')
            fprintf(to, "\\u%04x", *at);
        else if (*at == '"' || *at == '\\')
            fprintf(to, "\\%c", *at);
        else
            fprintf(to, "%.*s", length, (const char *)at);
        at += length > 0 ? length : 1;
    }
    fputc('"', to);
}

/* Such bytes can only be in a string, whose closing quote keeps sequence_length within the value. */
void format_json_for_page(FILE *to, const char *value, size_t size)
{
    for (const unsigned char *at = (const unsigned char *)value; at < (const unsigned char *)value + size;) {
        const int length = *at < 0x80 ? 1 : sequence_length(at);
        if (length == 0)
            fputs("\\ufffd", to);
        else if (*at == '<')
            fputs("\\u003c", to);
        else
            (void)fwrite(at, 1, (size_t)length, to);
        at += length > 0 ? length : 1;
    }
}
