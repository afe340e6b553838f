#include "algorithms/variant.h"

#include "algorithms/verdict.h"
#include "base/error.h"

#include <string.h>

static void add(variant *source, const char *words)
{
    const size_t length = strlen(words);
    if (source->length + length < sizeof source->options)
        memcpy(source->options + source->length, words, length + 1);
    source->length += length;
}

variant variant_of(const job *work, const char *file)
{
    variant source = {.file = file, .header = "", .macros = "", .hints = work->hints};
    add(&source, "-w "); /* some drivers print on standard error that there were warnings */
    if (work->family == FERRY_FAMILY_FAST) {
        add(&source, "-DFAMILY_FAST ");
        add(&source, work->library->warp_options);
    } else {
        add(&source, work->family == FERRY_FAMILY_CPU ? "-DFAMILY_CPU" : "-DFAMILY_PORTABLE");
    }
    return source;
}

void variant_add_option(variant *source, const char *option)
{
    add(source, " ");
    add(source, option);
}

void variant_define(variant *source, const char *name, const char *value)
{
    add(source, " -D");
    add(source, name);
    add(source, "=");
    add(source, value);
}

static void add_number(variant *source, size_t value)
{
    char digits[24] = {0};
    char *first = &digits[sizeof digits - 1];
    do
        *--first = (char)('0' + value % 10);
    while ((value /= 10) > 0);
    add(source, first);
}

void variant_define_number(variant *source, const char *name, size_t value)
{
    variant_define(source, name, "");
    add_number(source, value);
}

void variant_add_numbered_option(variant *source, const char *option, size_t value)
{
    variant_add_option(source, option);
    add_number(source, value);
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
    /* The proof of a call's first program has run its later ones too. */
    if (work->is_proved)
        return programs_build(work, entry);
    work->is_proved = true;
    return verdict_admit(work, entry, &source->hints);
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
