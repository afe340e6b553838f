/* Finds the names in an expression's text, for the files that check it and translate it. There is no parser:
 * they walk over names and brackets, and leave the grammar to the device's compiler. */
#ifndef FERRY_ALGORITHMS_EXPRESSION_NAMES_H
#define FERRY_ALGORITHMS_EXPRESSION_NAMES_H

#include "algorithms/expression.h"
#include "base/numbers.h"

#include <string.h>

enum {
    MAX_DEPTH = 100 /* compilers overflow their stacks, or give up, not far past this */
};

static const char spaces[] = " \t\r\n\f\v";

static inline bool is_word_character(char c)
{
    return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || (c >= '0' && c <= '9') || c == '_';
}

static inline size_t word_length(const char *words)
{
    size_t length = 0;
    while (is_word_character(words[length]))
        length++;
    return length;
}

static inline bool is_word(const char *start, size_t length, const char *word)
{
    return strncmp(start, word, length) == 0 && word[length] == '\0';
}

/* Where the next identifier at or after `at` starts, or the end. Numbers and the members after a dot do not count. */
static inline const char *next_name(const char *at)
{
    for (bool follows_dot = false; *at; at += larger(1, word_length(at))) {
        if (is_word_character(*at) && !follows_dot && !(*at >= '0' && *at <= '9'))
            break;
        follows_dot = *at == '.' || (follows_dot && strchr(spaces, *at));
    }
    return at;
}

#define FOR_EACH_NAME(at, words) \
    for (const char *(at) = next_name(words); *(at); (at) = next_name((at) + word_length(at)))

/* A number cannot be called, so `step(0, step)` has a built-in function and a parameter. */
static inline bool is_use_of(const char *at, const char *name)
{
    const size_t length = word_length(at);
    return is_word(at, length, name) && at[length + strspn(at + length, spaces)] != '(';
}

static inline const char *after_name(const char *at)
{
    at += word_length(at);
    return at + strspn(at, spaces);
}

/* NULL if the name at `at` is none. */
static inline const expression_parameter *parameter_at(const char *at, const expression_parameter *parameters,
                                                       size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (is_use_of(at, parameters[i].name))
            return &parameters[i];
    }
    return NULL;
}

#endif
