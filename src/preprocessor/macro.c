#include "preprocessor/macro.h"

#include <stdlib.h>

/* Notes each parameter's number on its symbol, and returns the place after the list, or 0 if that is malformed. */
static size_t read_parameters(macro *made, const pp_token *tokens, size_t count, symbol *variable_arguments)
{
    if (count > 1 && pp_is(tokens[1], ")"))
        return 2;
    for (size_t at = 1; at + 1 < count; at += 2) {
        made->is_variadic = pp_is(tokens[at], "...");
        symbol *name = made->is_variadic ? variable_arguments : tokens[at].symbol;
        if (name->note != 0 || (!made->is_variadic && tokens[at].kind != TOKEN_WORD))
            return 0;
        name->note = (uint32_t)++made->parameter_count;
        if (!made->is_variadic && pp_is(tokens[at + 1], "...") && at + 2 < count) {
            made->is_variadic = true;
            at++;
        }
        if (pp_is(tokens[at + 1], ")"))
            return at + 2;
        if (made->is_variadic || !pp_is(tokens[at + 1], ","))
            return 0;
    }
    return 0;
}

static bool read_replacement(macro *made, const pp_token *tokens, size_t count)
{
    bool follows_paste = false;
    for (size_t at = 0; at < count; at++) {
        if (SPELLING_IS_ANY(tokens[at].symbol->spelling, "##", "%:%:")) {
            if (at == 0 || follows_paste)
                return false;
            follows_paste = true;
            continue;
        }
        macro_part *part = &made->parts[made->part_count++];
        *part = (macro_part){.token = tokens[at], .is_pasted = follows_paste};
        follows_paste = false;
        part->is_stringized = made->kind == MACRO_FUNCTION && SPELLING_IS_ANY(tokens[at].symbol->spelling, "#", "%:");
        at += part->is_stringized && at + 1 < count;
        part->parameter = tokens[at].symbol->note;
        if ((part->is_stringized && !part->parameter) || pp_is(tokens[at], "__VA_OPT__"))
            return false;
    }
    return !follows_paste;
}

macro *macro_read(const pp_token *tokens, size_t count, symbol *variable_arguments)
{
    macro *made = calloc(1, sizeof *made + count * sizeof *made->parts);
    if (!made)
        return NULL;
    const bool has_list = count > 0 && pp_is(tokens[0], "(") && !tokens[0].follows_space;
    made->kind = has_list ? MACRO_FUNCTION : MACRO_OBJECT;
    const size_t body = has_list ? read_parameters(made, tokens, count, variable_arguments) : 0;
    made->is_understood = (!has_list || body > 0) && read_replacement(made, tokens + body, count - body);
    for (size_t i = 0; i < count; i++)
        tokens[i].symbol->note = 0;
    variable_arguments->note = 0;
    return made;
}
