#include "command_line.h"

#include <string.h>

static bool at_option(const command_line *line)
{
    return !line->options_ended && (*line->next)[0] == '-';
}

bool line_continues(command_line *line)
{
    if (*line->next && line_take_flag(line, "--"))
        line->options_ended = true;
    return line->status == FERRY_OK && *line->next;
}

bool line_take_flag(command_line *line, const char *name)
{
    if (!at_option(line) || strcmp(*line->next, name) != 0)
        return false;
    line->next++;
    return true;
}

bool line_take_option(command_line *line, const char *name, const char **value)
{
    if (!at_option(line) || strncmp(*line->next, name, strlen(name)) != 0)
        return false;
    const char *attached = *line->next + strlen(name);
    const bool is_long = name[1] == '-';
    if (is_long && *attached != '\0' && *attached != '=')
        return false;
    line->next++;

    if (*value)
        line->status = usage_failure("%s is given twice", name);
    else if (*attached != '\0')
        *value = is_long ? attached + 1 : attached;
    else if (*line->next)
        *value = *line->next++;
    else
        line->status = usage_failure("%s needs a value", name);
    return true;
}

bool line_take_output(command_line *line, const char **value)
{
    return line_take_option(line, "-o", value) || line_take_option(line, "--output", value);
}

bool line_take_operand(command_line *line, const char **operand)
{
    if (*operand || at_option(line))
        return false;
    *operand = *line->next++;
    return true;
}

void line_refuse(command_line *line)
{
    line->status = usage_failure("%s '%s'", at_option(line) ? "unknown option" : "unexpected word", *line->next);
}
