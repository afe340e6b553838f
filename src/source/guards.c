/* What keeps a header from being included twice. */
#include "source/source_files.h"

static const token none = {.kind = TOKEN_END};

static bool take(lexer *reader, const char *spelling)
{
    const bool is_next = token_is(lexer_peek(reader), spelling);
    if (is_next)
        lexer_next(reader);
    return is_next;
}

/* The word that names the next directive. */
static token next_directive(lexer *reader)
{
    token next = lexer_next(reader);
    while (next.kind != TOKEN_END && next.kind != TOKEN_DIRECTIVE)
        next = lexer_next(reader);
    return lexer_next(reader);
}

static token read_opening(lexer *reader)
{
    if (!take(reader, "#"))
        return none;
    if (!take(reader, "ifndef") && !(take(reader, "if") && take(reader, "!") && take(reader, "defined")))
        return none;
    take(reader, "(");
    const token macro = lexer_next(reader);
    take(reader, ")");
    const bool is_guard = lexer_next(reader).kind == TOKEN_DIRECTIVE_END && take(reader, "#") &&
                          take(reader, "define") && tokens_match(lexer_next(reader), macro);
    return is_guard ? macro : none;
}

token guard_macro_of(const char *source)
{
    lexer reader = lexer_start(source);
    const token macro = read_opening(&reader);
    if (macro.kind != TOKEN_WORD)
        return none;
    for (size_t depth = 1; depth > 0;) {
        const token name = next_directive(&reader);
        if (name.kind == TOKEN_END || (depth == 1 && TOKEN_IS_ANY(name, "else", "elif")))
            return none;
        depth += TOKEN_IS_ANY(name, "if", "ifdef", "ifndef");
        depth -= token_is(name, "endif");
    }
    lexer_finish_directive(&reader);
    return lexer_next(&reader).kind == TOKEN_END ? macro : none;
}

bool guard_has_pragma_once(const char *source)
{
    lexer reader = lexer_start(source);
    for (token name = next_directive(&reader); name.kind != TOKEN_END; name = next_directive(&reader)) {
        if (token_is(name, "pragma") && take(&reader, "once"))
            return true;
    }
    return false;
}
