#include "chevrons.h"

#include "tools.h"

#include <stdlib.h>
#include <string.h>

static string_list originals;
static string_list copies;

static const char *current_version(const char *path)
{
    for (size_t i = 0; i < originals.count; i++)
        if (is_same_file(originals.each[i], path))
            return copies.each[i];
    return path;
}

/* Moves the blanks from among three brackets to behind them, so that no other token changes its place. */
static bool join_brackets(const char *line, char *at)
{
    const char bracket = *at;
    if (bracket != '<' && bracket != '>')
        return false;
    const char run[] = {bracket, ' ', '\t', '\0'};
    char *end = at + strspn(at, run);
    while (end[-1] != bracket)
        end--;
    char *start = end;
    for (int found = 0; found < 3; found += *start == bracket) {
        if (start == line || !strchr(run, start[-1]))
            return false;
        start--;
    }
    if (end - start == 3)
        return false;
    memset(start, ' ', (size_t)(end - start));
    memset(start, bracket, 3);
    return true;
}

static bool repair_place(const char *path, unsigned long line_number, unsigned long column)
{
    size_t bytes = 0;
    const char *current = current_version(path);
    char *contents = read_file(current, &bytes);
    char *line = contents;
    for (; line && line_number > 1; line_number--) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    if (!line || column == 0 || column > strcspn(line, "\n") || !join_brackets(line, line + column - 1))
        return false;
    if (current == path) {
        current = intermediate_file(path, "fixed");
        string_list_add(&originals, path);
        string_list_add(&copies, current);
    }
    write_file(current, contents, bytes);
    return true;
}

/* A place in a macro is in a note. */
bool chevrons_repair(const char *messages)
{
    bool has_repaired = false;
    for (size_t length = 0; *messages; messages += length + (messages[length] != '\0')) {
        length = strcspn(messages, "\n");
        const size_t path_length = strcspn(messages, ":\n");
        if (path_length == length)
            continue;
        char *rest = NULL;
        const unsigned long line = strtoul(messages + path_length + 1, &rest, 10);
        const unsigned long column = *rest == ':' ? strtoul(rest + 1, &rest, 10) : 0;
        const char *path = formatted("%.*s", (int)path_length, messages);
        if ((starts_with(rest, ": error: expected") || starts_with(rest, ": note: expanded")) && is_regular_file(path))
            has_repaired |= repair_place(path, line, column);
    }
    return has_repaired;
}

string_list chevrons_remapped(string_list line)
{
    string_list whole = {0};
    string_list_join(&whole, line);
    for (size_t i = 0; i < originals.count; i++)
        string_list_add(&whole, "-Xclang", "-remap-file", "-Xclang",
                        formatted("%s;%s", originals.each[i], copies.each[i]));
    return whole;
}
