#include "source.h"

#include "quote.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Appends `flag` as it is, then `value`, if there is one, as one word. */
static ferry_status add_option(source *code, const char *flag, const char *value)
{
    text_format(&code->options, "%s ", flag);
    if (value) {
        add_shell_word(&code->options, value);
        text_add(&code->options, " ");
    }
    return code->options.failed ? memory_failure() : FERRY_OK;
}

ferry_status source_add_macro(void *code, const char *definition)
{
    return add_option(code, "-D", definition);
}

ferry_status source_add_folder(void *code, const char *folder)
{
    return add_option(code, "-I", folder);
}

ferry_status source_add_options(void *code, const char *options)
{
    return add_option(code, options, NULL);
}

ferry_status source_build(source *code)
{
    if (!code->path)
        return usage_failure("name a .cl file");
    code->device = ferry_open(code->selector);
    if (code->device)
        code->program = ferry_build_file(code->device, code->path, code->options.characters);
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
    text_free(&code->options);
    *code = (source){0};
    return status != FERRY_OK ? status : closed;
}
