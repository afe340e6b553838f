/* Strings that grow, and numbers as text. Nothing here depends on the locale. */
#ifndef FERRY_BASE_TEXT_H
#define FERRY_BASE_TEXT_H

#include <ferry/base.h>

#include <stdarg.h>

/* Zero is empty. Running out of memory sets `failed` and makes further calls do nothing: check once, at the end. */
typedef struct {
    char *characters; /* always terminated; NULL until something is added */
    size_t length;
    size_t capacity;
    bool failed;
} text;

void text_add(text *string, const char *characters);
void text_add_bytes(text *string, const char *bytes, size_t count);
void text_format(text *string, const char *format, ...) FERRY_PRINTF_(2);
void text_format_list(text *string, const char *format, va_list arguments);
/* Never NULL. */
const char *text_view(const text *string);
void text_free(text *string);

bool text_starts_with(const char *whole, const char *start);
/* Whether `part`, of `part_length` characters, stands in `whole`, in any ASCII case. */
bool text_contains_ignoring_case(const char *whole, const char *part, size_t part_length);
/* Whether `word` is one of the words of `list`, which spaces separate. */
bool text_has_word(const char *list, const char *word);

/* Reads the digits at `*cursor` and moves past them. False if there are none or they overflow. */
bool text_read_size(const char **cursor, size_t *value);

/* Returned by value so that it can stand among a format's arguments: byte_count(n).text is such as "1.5 GiB". */
typedef struct {
    char text[32];
} byte_words;

byte_words byte_count(size_t bytes);

#endif
