#include "subprocess.h"

#include "os/child.h"
#include "print.h"
#include "quantity.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MARK "@ferry-subprocess "
/* Stands for a line's end inside a report. */
#define FOLD '\x1f'

typedef struct {
    const subprocess *task;
    bool finished;
    subprocess_result result;
    os_words step, last_output;
} subprocess_output;

static void replace_all(char *words, char from, char to)
{
    for (char *at = strchr(words, from); at; at = strchr(at + 1, from))
        *at = to;
}

static bool on_line(char *line, void *context)
{
    subprocess_output *received = context;
    char *key = strncmp(line, MARK, strlen(MARK)) == 0 ? line + strlen(MARK) : NULL;
    char *value = key ? strchr(key, ' ') : NULL;
    if (!value) {
        if (*line)
            received->last_output = format_text("\nIts last output: %.300s", line);
        return false;
    }
    *value++ = '\0';
    replace_all(value, FOLD, '\n');
    if (strcmp(key, "step") == 0) {
        received->step = format_text(" %s", value);
        received->last_output = (os_words){""};
    } else if (strcmp(key, "finished") == 0) {
        char *error = NULL;
        received->finished = true;
        received->result.status = (ferry_status)strtol(value, &error, 10);
        received->result.message = format_text("%s", error + (*error == ' '));
        received->step = (os_words){" as the process ended"};
    } else if (received->task->on_report) {
        received->task->on_report(key, value, received->task->context);
    }
    return true;
}

static os_words describe_death(const os_child_result *child, double timeout_seconds)
{
    switch (child->end) {
    case OS_CHILD_CRASHED:
        return format_text("crashed (%s)", child->reason);
    case OS_CHILD_HUNG:
        return format_text("hung for %g s", timeout_seconds);
    case OS_CHILD_NOT_STARTED:
        return format_text("could not be tried, as no process would start (%s)", child->reason);
    default:
        return format_text("exited with code %d", child->code);
    }
}

subprocess_result subprocess_run(const subprocess *task)
{
    fflush(stdout);
    subprocess_output received = {.task = task};
    const os_child_result child =
        os_child_run(&(os_child){task->arguments, task->settings, task->timeout_seconds, on_line, &received});
    if (received.finished && child.end == OS_CHILD_EXITED && child.code == 0) {
        received.result.end = received.result.status == FERRY_OK ? SUBPROCESS_DONE : SUBPROCESS_FAILED;
        return received.result;
    }
    return (subprocess_result){
        .end = SUBPROCESS_DIED,
        .message = format_text("%s%s%s", describe_death(&child, task->timeout_seconds).text, received.step.text,
                               received.last_output.text),
    };
}

ferry_status subprocess_read_timeout(const char *input, double *seconds)
{
    const ferry_status status = quantity_read("--timeout", input, QUANTITY_SECONDS, seconds);
    return status == FERRY_OK && *seconds <= 0 ? usage_failure("--timeout must be more than 0") : status;
}

void subprocess_report(const char *key, const char *format, ...)
{
    os_words value;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value.text, sizeof value.text, format, arguments);
    va_end(arguments);
    replace_all(value.text, '\n', FOLD);
    /* A driver may have left a line unfinished. */
    printf("\n" MARK "%s %s\n", key, value.text);
    fflush(stdout);
}

void subprocess_step(const char *doing)
{
    subprocess_report("step", "%s", doing);
}

ferry_status subprocess_finish(ferry_status outcome)
{
    subprocess_report("finished", "%d %s", (int)outcome, outcome == FERRY_OK ? "" : ferry_last_error());
    return FERRY_OK;
}
