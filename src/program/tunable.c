/* Whether tuning may choose a macro's value. */
#include "program/compiler.h"
#include "program/contents.h"
#include "program/program.h"

/* Another macro's value may bring a branch to life, so a mention in any of them counts. */
static bool is_mentioned(const char *code, const char *name)
{
    lexer reader = lexer_start(code);
    for (token word = lexer_next(&reader); word.kind != TOKEN_END; word = lexer_next(&reader)) {
        if (word.kind == TOKEN_WORD && token_is(word, name))
            return true;
    }
    return false;
}

static ferry_status judge(const ferry_program *program, const symbol *macro, bool is_in_text)
{
    const char *name = macro->spelling;
    if (macro->times_set > 1)
        return error_set(FERRY_ERR_INVALID,
                         "%s is set by the options or the source of %s. Leave it out of the options, and put its "
                         "default under #ifndef %s.",
                         name, program->info.name, name);
    if (macro->first_read && macro->first_read <= program->lines_that_name_headers)
        return error_set(FERRY_ERR_INVALID,
                         "%s reads %s before it includes a header that a macro names, and tuning cannot change which "
                         "header that is. Write the header's name out, under #if.",
                         program->info.name, name);
    if (!macro->first_read && !is_in_text)
        return error_set(FERRY_ERR_INVALID, "%s never mentions %s, so there is nothing to tune", program->info.name,
                         name);
    return FERRY_OK;
}

ferry_status program_check_tunable(const ferry_program *program, const char *name)
{
    /* The definition takes the place of the first line, so the others keep their numbers. */
    const char *untuned =
        program->module.words ? "" : strchr(program->code.characters, '\n') + 1 + program->tuned_bytes;
    text code = {0};
    text_format(&code, "#define %s 1\n%s", name, untuned);
    predefined known = {0};
    outline read = {0};
    compiler_macros_recall(&program->compiler, &known);
    ferry_status status =
        code.failed ? error_out_of_host_memory() : outline_exactly(&program->compiler, code.characters, &known, &read);
    const symbol *macro = status == FERRY_OK ? symbols_find(&read.expanded.symbols, name) : NULL;
    if (macro)
        status = judge(program, macro, is_mentioned(untuned, name));
    outline_free(&read);
    predefined_free(&known);
    text_free(&code);
    return status;
}
