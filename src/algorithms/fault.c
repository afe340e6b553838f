#include "algorithms/fault.h"

#include "base/origin.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    uint64_t word;
    ferry_site site;
    const char *name;
    const char *array;
    char complaint[192];
} fault_check;

uint64_t *fault_watch(job *work)
{
    uint64_t *word = job_scratch(work, sizeof *word);
    job_zero(work, word, sizeof *word);
    return word;
}

static ferry_status judge(void *user)
{
    const fault_check *check = user;
    if (check->word == 0)
        return FERRY_OK;
    return ferry_set_error_at(check->site, FERRY_ERR_INVALID, "%s: %s[%llu] %s", check->name, check->array,
                              (unsigned long long)check->word - 1, check->complaint);
}

void fault_report(job *work, const uint64_t *word, const char *array, const char *complaint_format, ...)
{
    if (!job_ok(work))
        return;
    fault_check *check = malloc(sizeof *check);
    if (!check) {
        job_refuse(work, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
        return;
    }
    *check = (fault_check){.site = work->site, .name = work->name, .array = array};
    va_list arguments;
    va_start(arguments, complaint_format);
    (void)vsnprintf(check->complaint, sizeof check->complaint, complaint_format, arguments);
    va_end(arguments);

    job_copy(work, &check->word, word, sizeof *word);
    WITH_ORIGIN (ORIGIN_INTERNAL, work->name) {
        if (job_ok(work))
            work->status = ferry_call_at(work->site, work->stream, judge, check);
        /* If even this is refused, the copy may still be in flight, so the record must stay. */
        job_take(work, ferry_defer_at(work->site, work->stream, free, check));
    }
}
