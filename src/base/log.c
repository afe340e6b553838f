#include "base/log.h"

#include "base/error.h"
#include "base/text.h"
#include "os/process.h"

#include <stdatomic.h>
#include <stdio.h>
#include <string.h>

static const char *const level_names[] = {"off", "warn", "info", "debug"};
static _Atomic ferry_log_level chosen_level;
static atomic_bool chosen_by_program;

void ferry_set_log_level(ferry_log_level level)
{
    chosen_by_program = true;
    chosen_level = level;
}

ferry_status log_read_environment(void)
{
    const char *value = os_variable("FERRY_LOG");
    for (ferry_log_level level = FERRY_LOG_OFF; level <= FERRY_LOG_DEBUG; level++) {
        if (!value || strcmp(value, level_names[level]) == 0) {
            if (!chosen_by_program)
                chosen_level = level;
            return FERRY_OK;
        }
    }
    return error_set(FERRY_ERR_INVALID, "FERRY_LOG is '%s'. Set it to warn, info or debug.", value);
}

void log_line(ferry_log_level level, const char *format, ...)
{
    if (level > chosen_level)
        return;
    /* One write, so that lines from several threads do not mix. */
    text line = {0};
    text_format(&line, "ferry: %s: ", level_names[level]);
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&line, format, arguments);
    va_end(arguments);
    text_add(&line, "\n");
    (void)fputs(text_view(&line), stderr);
    text_free(&line);
}
