#include "algorithms/variant.h"

#include "algorithms/tested_program.h"
#include "base/error.h"

variant variant_of(const job *work, const char *file)
{
    variant source; /* not zeroed: it is large */
    source.file = file;
    source.header = source.macros = "";
    source.hints = work->hints;
    source.length = 0;
    /* Some drivers print on standard error that there were warnings. */
    if (work->family == FERRY_FAMILY_FAST) {
        variant_append(&source, "-w -DFAMILY_FAST ");
        variant_append(&source, work->library->warp_options);
    } else if (work->family == FERRY_FAMILY_CPU) {
        variant_append(&source, "-w -DFAMILY_CPU");
    } else {
        variant_append(&source, "-w -DFAMILY_PORTABLE");
    }
    return source;
}

void variant_append_number(variant *source, size_t value)
{
    size_t end = source->length + 1;
    for (size_t rest = value; rest >= 10; rest /= 10)
        end++;
    if (end < sizeof source->options) {
        source->options[end] = '\0';
        for (size_t at = end; at > source->length; value /= 10)
            source->options[--at] = (char)('0' + value % 10);
    }
    source->length = end;
}

ferry_program *variant_try_build(job *work, const variant *source)
{
    if (source->length >= sizeof source->options) {
        error_set(FERRY_ERR_LIMIT, "its build options are too long");
        return NULL;
    }
    program_entry *entry =
        programs_find(work->library, &(program_recipe){source->file, source->options, source->header, source->macros});
    if (!entry)
        return NULL;
    /* The self-test of a call's first program covers its later programs too. */
    if (work->is_tested)
        return programs_build(work, entry);
    work->is_tested = true;
    return tested_program_build(work, entry, &source->hints);
}

ferry_program *variant_build(job *work, const variant *source)
{
    if (!job_ok(work))
        return NULL;
    ferry_program *program = variant_try_build(work, source);
    if (!program)
        job_refuse(work, ferry_last_status(), "%s", ferry_last_error());
    return program;
}
