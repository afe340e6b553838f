#include "string_list.h"

#include "base/numbers.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void quit(int code, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fputs("ferry cc: ", stderr);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(code);
}

/* A chain keeps them reachable, so that a leak checker reports only what is lost by mistake. */
void *allocate_forever(size_t bytes)
{
    typedef struct piece {
        struct piece *earlier;
        max_align_t bytes[];
    } piece;
    static piece *volatile latest;
    piece *made = calloc(1, capped_sum(sizeof *made, bytes));
    if (!made)
        quit(EXIT_FAILURE, "out of memory");
    made->earlier = latest;
    latest = made;
    return made->bytes;
}

char *formatted(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    const size_t room = (size_t)vsnprintf(NULL, 0, format, arguments) + 1;
    va_end(arguments);
    char *made = allocate_forever(room);
    va_start(arguments, format);
    vsnprintf(made, room, format, arguments);
    va_end(arguments);
    return made;
}

bool is_among(const char *word, const char *list)
{
    for (size_t length = 0; *list; list += length + (list[length] == ' ')) {
        length = strcspn(list, " ");
        const bool is_start = list[length - 1] == '*';
        if (strncmp(word, list, length - is_start) == 0 && (is_start || word[length] == '\0'))
            return true;
    }
    return false;
}

const char *base_name(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

const char *suffix_of(const char *path)
{
    const char *dot = strrchr(base_name(path), '.');
    return dot ? dot : "";
}

const char *stem_of(const char *path)
{
    const char *name = base_name(path);
    return formatted("%.*s", (int)(strlen(name) - strlen(suffix_of(name))), name);
}

void string_list_add_list(string_list *line, const char *const *added, size_t count)
{
    const size_t room = power_of_two_up(line->count + count + 1);
    if (!line->each || room > power_of_two_up(line->count + 1)) {
        const char **grown = (const char **)allocate_forever(room * sizeof *grown);
        for (size_t i = 0; line->each && i < line->count; i++)
            grown[i] = line->each[i];
        line->each = grown;
    }
    for (size_t i = 0; i < count; i++)
        line->each[line->count++] = added[i];
}

void string_list_join(string_list *line, string_list added)
{
    string_list_add_list(line, added.each, added.count);
}

string_list string_list_split(const char *list, const char *separators)
{
    string_list parts = {0};
    char *next = allocate_forever(strlen(list) + 1);
    while (*(list += strspn(list, separators))) {
        string_list_add(&parts, next);
        for (bool is_quoted = false; *list && (is_quoted || !strchr(separators, *list)); list++) {
            if (*list == '"')
                is_quoted = !is_quoted;
            else
                *next++ = *(list += *list == '\\' && list[1]);
        }
        next++;
    }
    return parts;
}
