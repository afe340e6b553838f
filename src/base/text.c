#include "base/text.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    SPARE_BYTES = 256 /* an algorithm writes its source word by word at each call, and should not reallocate for each */
};

static bool make_room(text *string, size_t more)
{
    if (string->failed || more >= SIZE_MAX / 2 - string->length) {
        string->failed = true;
        return false;
    }
    const size_t needed = string->length + more + 1;
    if (needed <= string->capacity)
        return true;
    const size_t capacity = needed + needed / 2 + SPARE_BYTES;
    char *grown = realloc(string->characters, capacity);
    if (!grown) {
        string->failed = true;
        return false;
    }
    string->characters = grown;
    string->capacity = capacity;
    return true;
}

void text_add_bytes(text *string, const char *bytes, size_t count)
{
    if (!make_room(string, count))
        return;
    if (count > 0)
        memcpy(string->characters + string->length, bytes, count);
    string->length += count;
    string->characters[string->length] = '\0';
}

void text_add(text *string, const char *characters)
{
    text_add_bytes(string, characters, strlen(characters));
}

void text_format_list(text *string, const char *format, va_list arguments)
{
    if (string->failed)
        return;
    va_list measured;
    va_copy(measured, arguments);
    /* Several targets compile this file, and clang-tidy knows va_start only in the first that it reads. */
    const int length = vsnprintf(NULL, 0, format, measured); /* NOLINT(clang-analyzer-valist.Uninitialized) */
    va_end(measured);
    if (make_room(string, (size_t)length))
        string->length += (size_t)vsnprintf(string->characters + string->length, (size_t)length + 1, format, arguments);
}

void text_format(text *string, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    text_format_list(string, format, arguments);
    va_end(arguments);
}

const char *text_view(const text *string)
{
    return string->characters ? string->characters : "";
}

void text_free(text *string)
{
    free(string->characters);
    *string = (text){0};
}

bool text_starts_with(const char *whole, const char *start)
{
    return strncmp(whole, start, strlen(start)) == 0;
}

static int lower_case(char letter)
{
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

bool text_contains_ignoring_case(const char *whole, const char *part, size_t part_length)
{
    for (;; whole++) {
        size_t matched = 0;
        while (matched < part_length && whole[matched] && lower_case(whole[matched]) == lower_case(part[matched]))
            matched++;
        if (matched == part_length)
            return true;
        if (!whole[matched])
            return false;
    }
}

bool text_has_word(const char *list, const char *word)
{
    const size_t length = strlen(word);
    while (*list) {
        const size_t listed = strcspn(list, " ");
        if (listed == length && memcmp(list, word, length) == 0)
            return true;
        list += listed + (list[listed] == ' ');
    }
    return false;
}

bool text_read_size(const char **cursor, size_t *value)
{
    const char *next = *cursor;
    *value = 0;
    for (; *next >= '0' && *next <= '9'; next++) {
        const size_t digit = (size_t)(*next - '0');
        if (*value > (SIZE_MAX - digit) / 10)
            return false;
        *value = *value * 10 + digit;
    }
    const bool found = next != *cursor;
    *cursor = next;
    return found;
}

byte_words byte_count(size_t bytes)
{
    static const char *const units[] = {"bytes", "KiB", "MiB", "GiB", "TiB", "PiB", "EiB"};
    unsigned unit = 0;
    while ((uint64_t)bytes >> (10 * unit) >= 1024)
        unit++;
    const uint64_t whole = (uint64_t)bytes >> (10 * unit);
    const uint64_t rest = (uint64_t)bytes - (whole << (10 * unit));

    byte_words result;
    if (rest == 0)
        (void)snprintf(result.text, sizeof result.text, "%u %s", (unsigned)whole, bytes == 1 ? "byte" : units[unit]);
    else
        (void)snprintf(result.text, sizeof result.text, "%u.%u %s", (unsigned)whole,
                       (unsigned)(rest * 10 >> (10 * unit)), units[unit]);
    return result;
}
