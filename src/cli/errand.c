#include "errand.h"

#include "os/child.h"
#include "printout.h"
#include "quantity.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#define MARK "@ferry-errand "
/* Stands for a line's end inside a report. */
#define FOLD '\x1f'

typedef struct {
    const errand *task;
    bool finished;
    errand_result result;
    os_words step, last_noise;
} hearing;

static void replace_all(char *words, char from, char to)
{
    for (char *at = strchr(words, from); at; at = strchr(at + 1, from))
        *at = to;
}

static bool hear_line(char *line, void *listener)
{
    hearing *heard = listener;
    char *key = strncmp(line, MARK, strlen(MARK)) == 0 ? line + strlen(MARK) : NULL;
    char *value = key ? strchr(key, ' ') : NULL;
    if (!value) {
        if (*line)
            heard->last_noise = words_from("\nIts last output: %.300s", line);
        return false;
    }
    *value++ = '\0';
    replace_all(value, FOLD, '\n');
    if (strcmp(key, "step") == 0) {
        heard->step = words_from(" %s", value);
        heard->last_noise = (os_words){""};
    } else if (strcmp(key, "finished") == 0) {
        char *error = NULL;
        heard->finished = true;
        heard->result.status = (ferry_status)strtol(value, &error, 10);
        heard->result.account = words_from("%s", error + (*error == ' '));
        heard->step = (os_words){" as the process ended"};
    } else if (heard->task->hear) {
        heard->task->hear(key, value, heard->task->listener);
    }
    return true;
}

static os_words describe_death(const os_child_result *child, double patience)
{
    switch (child->end) {
    case OS_CHILD_CRASHED:
        return words_from("crashed (%s)", child->reason);
    case OS_CHILD_HUNG:
        return words_from("hung for %g s", patience);
    case OS_CHILD_NOT_STARTED:
        return words_from("could not be tried, as no process would start (%s)", child->reason);
    default:
        return words_from("exited with code %d", child->code);
    }
}

errand_result errand_run(const errand *task)
{
    fflush(stdout);
    hearing heard = {.task = task};
    const os_child_result child =
        os_child_run(&(os_child){task->words, task->settings, task->patience, hear_line, &heard});
    if (heard.finished && child.end == OS_CHILD_EXITED && child.code == 0) {
        heard.result.end = heard.result.status == FERRY_OK ? ERRAND_DONE : ERRAND_FAILED;
        return heard.result;
    }
    return (errand_result){
        .end = ERRAND_DIED,
        .account = words_from("%s%s%s", describe_death(&child, task->patience).words, heard.step.words,
                              heard.last_noise.words),
    };
}

ferry_status errand_read_patience(const char *text, double *seconds)
{
    const ferry_status status = quantity_read("--timeout", text, QUANTITY_SECONDS, seconds);
    return status == FERRY_OK && *seconds <= 0 ? usage_failure("--timeout must be more than 0") : status;
}

void errand_report(const char *key, const char *format, ...)
{
    os_words value;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(value.words, sizeof value.words, format, arguments);
    va_end(arguments);
    replace_all(value.words, '\n', FOLD);
    /* A driver may have left a line unfinished. */
    printf("\n" MARK "%s %s\n", key, value.words);
    fflush(stdout);
}

void errand_step(const char *doing)
{
    errand_report("step", "%s", doing);
}

ferry_status errand_finish(ferry_status outcome)
{
    errand_report("finished", "%d %s", (int)outcome, outcome == FERRY_OK ? "" : ferry_last_error());
    return FERRY_OK;
}
