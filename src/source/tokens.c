#include "source/tokens.h"

#include <string.h>

static bool is_blank(char character)
{
    return character == ' ' || character == '\t' || character == '\f' || character == '\v';
}

static bool is_digit(char character)
{
    return character >= '0' && character <= '9';
}

static bool is_in_word(char character)
{
    return (character >= 'a' && character <= 'z') || (character >= 'A' && character <= 'Z') || is_digit(character) ||
           character == '_' || character == '$' || (unsigned char)character >= 0x80;
}

/* Compilers allow blanks between the backslash and the newline. */
static const char *skip_splices(const char *at)
{
    while (*at == '\\') {
        const char *after = at + 1;
        while (is_blank(*after))
            after++;
        if (*after != '\n')
            break;
        at = after + 1;
    }
    return at;
}

static const char *step(const char *at)
{
    return skip_splices(at + 1);
}

/* NULL if the comment never ends. */
static const char *skip_block_comment(const char *at)
{
    for (at = step(step(at)); *at; at = step(at)) {
        if (*at == '*' && *step(at) == '/')
            return step(step(at));
    }
    return NULL;
}

static const char *skip_space(lexer *reader)
{
    const char *at = skip_splices(reader->next);
    for (;;) {
        if (is_blank(*at) || (*at == '\n' && !reader->in_directive)) {
            reader->inside_line = reader->inside_line && *at != '\n';
            at = step(at);
        } else if (*at == '/' && *step(at) == '/') {
            while (*at && *at != '\n')
                at = step(at);
        } else {
            const char *after = *at == '/' && *step(at) == '*' ? skip_block_comment(at) : NULL;
            if (!after)
                return at;
            at = after;
        }
    }
}

/* A quote that is not closed, as in the prose of a false #if, ends with its line. */
static const char *end_of_quoted(const char *at)
{
    const char quote = *at;
    for (at = step(at); *at && *at != '\n'; at = step(at)) {
        if (*at == quote)
            return at + 1;
        if (*at == '\\' && *step(at) && *step(at) != '\n')
            at = step(at);
    }
    return at;
}

static const char *end_of_word(const char *at)
{
    const bool is_number = is_digit(*at);
    while (is_in_word(*step(at)) || (is_number && *step(at) == '.'))
        at = step(at);
    return at + 1;
}

/* The digraph and the trigraph count too, or an #include could reach the compiler unseen. NULL for anything else. */
static const char *end_of_hash(const char *at)
{
    if (*at == '#')
        return at + 1;
    if (*at == '%' && *step(at) == ':')
        return step(at) + 1;
    return at[0] == '?' && at[1] == '?' && at[2] == '=' ? at + 3 : NULL;
}

static token read_token(const lexer *reader, const char *at)
{
    if (reader->in_directive && (!*at || *at == '\n'))
        return (token){TOKEN_DIRECTIVE_END, at, *at ? at + 1 : at};
    if (!*at)
        return (token){TOKEN_END, at, at};
    if (is_in_word(*at))
        return (token){is_digit(*at) ? TOKEN_NUMBER : TOKEN_WORD, at, end_of_word(at)};
    if (*at == '"' || *at == '\'')
        return (token){TOKEN_QUOTED, at, end_of_quoted(at)};
    if (*at == '/' && *step(at) == '*')
        return (token){TOKEN_OPEN_COMMENT, at, at + strlen(at)};
    if (!reader->inside_line && end_of_hash(at))
        return (token){TOKEN_DIRECTIVE, at, end_of_hash(at)};
    return (token){TOKEN_MARK, at, at + 1};
}

token lexer_next(lexer *reader)
{
    const token found = read_token(reader, skip_space(reader));
    reader->next = found.end;
    reader->inside_line = found.kind != TOKEN_DIRECTIVE_END;
    if (found.kind == TOKEN_DIRECTIVE || found.kind == TOKEN_DIRECTIVE_END)
        reader->in_directive = found.kind == TOKEN_DIRECTIVE;
    return found;
}

token lexer_peek(const lexer *reader)
{
    lexer ahead = *reader;
    return lexer_next(&ahead);
}

void lexer_finish_directive(lexer *reader)
{
    while (reader->in_directive)
        lexer_next(reader);
}

token lexer_close_bracket(lexer *reader)
{
    for (size_t depth = 1;;) {
        const token next = lexer_next(reader);
        if (next.kind == TOKEN_DIRECTIVE)
            lexer_finish_directive(reader);
        if (next.kind == TOKEN_MARK && strchr("([{", *next.start))
            depth++;
        if (next.kind == TOKEN_MARK && strchr(")]}", *next.start))
            depth--;
        if (depth == 0 || next.kind == TOKEN_END || next.kind == TOKEN_DIRECTIVE_END)
            return next;
    }
}

char lexer_header_name(lexer *reader, text *name)
{
    const char *at = skip_space(reader);
    const char opening = *at;
    if (opening != '"' && opening != '<')
        return 0;
    for (at = step(at); *at != (opening == '<' ? '>' : '"'); at = step(at)) {
        if (!*at || *at == '\n')
            return 0;
        text_add_bytes(name, at, 1);
    }
    reader->next = at + 1;
    return opening;
}

int token_compare(token word, const char *spelling)
{
    const char *at = word.start;
    for (; at < word.end && *at == *spelling; spelling++)
        at = step(at);
    return (at < word.end ? (unsigned char)*at : 0) - (unsigned char)*spelling;
}

bool token_is(token word, const char *spelling)
{
    return token_compare(word, spelling) == 0;
}

bool token_is_among(token word, const char *const *spellings)
{
    for (; *spellings; spellings++) {
        if (token_is(word, *spellings))
            return true;
    }
    return false;
}

bool tokens_match(token a, token b)
{
    while (a.start < a.end && b.start < b.end && *a.start == *b.start) {
        a.start = step(a.start);
        b.start = step(b.start);
    }
    return a.start >= a.end && b.start >= b.end;
}

void token_spell(token word, text *spelling)
{
    for (const char *at = word.start; at < word.end; at = step(at))
        text_add_bytes(spelling, at, 1);
}
