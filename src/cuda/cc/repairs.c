#include "repairs.h"

#include "tools.h"

#include <stdlib.h>
#include <string.h>

#define ANY_PLACES " ::ferry_cuda::any_places() "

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

typedef struct {
    const char *path;
    unsigned long line;
    unsigned long column;
} place;

/* Puts an operand and a second operator behind a shift's own. */
static const char *with_safe_shift(const char *contents, const char *at)
{
    if ((!starts_with(at, "<<") && !starts_with(at, ">>")) || at[2] == '=' || starts_with(at + 2, ANY_PLACES))
        return NULL;
    return formatted("%.*s" ANY_PLACES "%s", (int)(at + 2 - contents), contents, at);
}

static bool repair_place(place found, bool is_shift)
{
    size_t bytes = 0;
    const char *current = current_version(found.path);
    char *contents = read_file(current, &bytes);
    char *line = contents;
    for (unsigned long number = 1; line && number < found.line; number++) {
        line = strchr(line, '\n');
        line = line ? line + 1 : NULL;
    }
    if (!line || found.column == 0 || found.column > strcspn(line, "\n") || strlen(contents) < bytes)
        return false;
    char *at = line + found.column - 1;
    const char *repaired = is_shift ? with_safe_shift(contents, at) : join_brackets(line, at) ? contents : NULL;
    if (!repaired)
        return false;
    if (current == found.path) {
        current = intermediate_file(found.path, "fixed");
        string_list_add(&originals, found.path);
        string_list_add(&copies, current);
    }
    write_file(current, repaired, strlen(repaired));
    return true;
}

void add_repair_flags(string_list *line)
{
    string_list_add(line, "-Wno-everything", "-Wshift-count-overflow", "-Wshift-count-negative");
}

static bool is_listed(string_list list, const char *word)
{
    for (size_t i = 0; i < list.count; i++)
        if (strcmp(list.each[i], word) == 0)
            return true;
    return false;
}

/* A place in a macro is in a note. A shift's repair moves the rest of its line, which must wait for clang's next run.
 */
bool repair_sources(const char *messages)
{
    string_list moved = {0};
    bool has_repaired = false;
    bool is_shift = false;
    for (size_t length = 0; *messages; messages += length + (messages[length] != '\0')) {
        length = strcspn(messages, "\n");
        const size_t path_length = strcspn(messages, ":\n");
        if (path_length == length)
            continue;
        char *rest = NULL;
        place found = {formatted("%.*s", (int)path_length, messages), strtoul(messages + path_length + 1, &rest, 10),
                       0};
        const char *line = formatted("%.*s", (int)(rest - messages), messages);
        found.column = *rest == ':' ? strtoul(rest + 1, &rest, 10) : 0;
        const bool names_shift =
            starts_with(rest, ": warning: shift count") || starts_with(rest, ": note: shift count");
        if (names_shift || starts_with(rest, ": warning: ") || starts_with(rest, ": error: "))
            is_shift = names_shift;
        if (!names_shift && !starts_with(rest, ": error: expected") && !starts_with(rest, ": note: expanded"))
            continue;
        if (!is_regular_file(found.path) || is_listed(moved, line) || !repair_place(found, is_shift))
            continue;
        has_repaired = true;
        if (is_shift)
            string_list_add(&moved, line);
    }
    return has_repaired;
}

string_list with_repairs(string_list line)
{
    string_list whole = {0};
    string_list_join(&whole, line);
    for (size_t i = 0; i < originals.count; i++)
        string_list_add(&whole, "-Xclang", "-remap-file", "-Xclang",
                        formatted("%s;%s", originals.each[i], copies.each[i]));
    return whole;
}
