#include "os/child_lines.h"

#include "os/clock.h"

child_lines child_lines_begin(const os_child *child, bool ends_with_return)
{
    return (child_lines){.child = child, .ends_with_return = ends_with_return, .deadline = os_now() + child->timeout};
}

static void end_line(child_lines *lines)
{
    if (lines->ends_with_return && lines->length > 0 && lines->line[lines->length - 1] == '\r')
        lines->length--;
    lines->line[lines->length] = '\0';
    lines->length = 0;
    if (lines->child->on_line(lines->line, lines->child->context))
        lines->deadline = os_now() + lines->child->timeout;
}

void child_lines_add(child_lines *lines, const char *bytes, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        if (bytes[i] == '\n')
            end_line(lines);
        else if (lines->length < sizeof lines->line - 1)
            lines->line[lines->length++] = bytes[i];
    }
}

void child_lines_finish(child_lines *lines)
{
    if (lines->length > 0)
        end_line(lines);
}
