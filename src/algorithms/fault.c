#include "algorithms/fault.h"

#include "base/origin.h"

#include <stdarg.h>
#include <stdio.h>

fault fault_watch(job *work)
{
    error_word *word = job_ok(work) ? error_word_take(work->site, work->stream) : NULL;
    if (!word) {
        job_take(work, ferry_last_status());
        return (fault){0};
    }
    if (word->page)
        return (fault){word, word->page, (uint32_t)(&word->value - word->page) + 1};
    uint64_t *on_device = job_scratch(work, sizeof *on_device);
    job_zero(work, on_device, sizeof *on_device);
    return (fault){word, on_device, 1};
}

void fault_report(job *work, const fault *watched, const char *array, const char *complaint_format, ...)
{
    if (!watched->word)
        return;
    error_word_message message = {.call = work->name, .array = array};
    va_list arguments;
    va_start(arguments, complaint_format);
    (void)vsnprintf(message.complaint, sizeof message.complaint, complaint_format, arguments);
    va_end(arguments);

    if (!watched->word->page)
        job_copy(work, &watched->word->value, watched->words, sizeof *watched->words);
    WITH_ORIGIN (ORIGIN_INTERNAL, work->name)
        job_take(work, error_word_check(work->site, work->stream, watched->word, &message));
}
