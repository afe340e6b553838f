#include "quote.h"

#include "base/format.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void print_json_string(const char *string)
{
    text escaped = {0};
    format_json_escaped(&escaped, string);
    if (escaped.failed) {
        fputs("ferry: out of host memory\n", stderr);
        exit(EXIT_FAILURE);
    }
    printf("\"%s\"", text_view(&escaped));
    text_free(&escaped);
}

void add_shell_word(text *out, const char *word)
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_+-./:";
    if (*word && word[strspn(word, plain)] == '\0') {
        text_add(out, word);
        return;
    }
    text_add(out, "'");
    /* Not \', since on Windows a backslash in build options is part of a path. */
    for (; *word; word++)
        text_add(out, *word == '\'' ? "'\"'\"'" : (const char[]){*word, '\0'});
    text_add(out, "'");
}
