#include "source.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Appends `flag` as it is, then `value`, if there is one, in a shell's quotes so that it stays one word. */
static ferry_status add_option(source *code, const char *flag, const char *value)
{
    static const char escaped_quote[] = "'\\''";
    const size_t length = code->options ? strlen(code->options) : 0;
    const size_t value_room = value ? strlen(value) * strlen(escaped_quote) : 0;
    char *grown = realloc(code->options, length + strlen(flag) + value_room + sizeof " '' ");
    if (!grown)
        return memory_failure();
    code->options = grown;

    char *end = stpcpy(grown + length, flag);
    if (value) {
        end = stpcpy(end, " '");
        for (; *value; value++)
            end = stpcpy(end, *value == '\'' ? escaped_quote : (const char[]){*value, '\0'});
        end = stpcpy(end, "'");
    }
    stpcpy(end, " ");
    return FERRY_OK;
}

static bool take_compiler_option(source *code, command_line *line, const char *name)
{
    const char *value = NULL;
    if (!line_take_option(line, name, &value))
        return false;
    if (value)
        line->status = strcmp(name, "--options") == 0 ? add_option(code, value, NULL) : add_option(code, name, value);
    return true;
}

bool source_take(source *code, command_line *line)
{
    return line_take_option(line, "--device", &code->selector) || take_compiler_option(code, line, "-D") ||
           take_compiler_option(code, line, "-I") || take_compiler_option(code, line, "--options") ||
           line_take_operand(line, &code->path);
}

ferry_status source_build(source *code)
{
    if (!code->path)
        return usage_failure("name a .cl file");
    code->device = ferry_open(code->selector);
    if (code->device)
        code->program = ferry_build_file(code->device, code->path, code->options);
    if (!code->program)
        return ferry_last_status();

    const char *log = ferry_program_describe(code->program)->log;
    if (*log)
        fprintf(stderr, "%s%s", log, log[strlen(log) - 1] == '\n' ? "" : "\n");
    return FERRY_OK;
}

ferry_status source_close(source *code, ferry_status status)
{
    /* A failed close replaces the error's text, and the first failure is the one to show. */
    char *first = status != FERRY_OK ? strdup(ferry_last_error()) : NULL;
    const ferry_status closed = code->device ? ferry_close(code->device) : FERRY_OK;
    if (first)
        ferry_set_error(status, "%s", first);
    free(first);
    free(code->options);
    *code = (source){0};
    return status != FERRY_OK ? status : closed;
}
