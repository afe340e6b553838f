#include "preprocessor/tokens.h"

#include "base/numbers.h"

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
    return at[1] == '\\' ? skip_splices(at + 1) : at + 1;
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
    while (is_in_word(*step(at)))
        at = step(at);
    return at + 1;
}

static const char *end_of_number(const char *at)
{
    for (;; at = step(at)) {
        const char next = *step(at);
        if (!is_in_word(next) && next != '.' && !((next == '+' || next == '-') && strchr("eEpP", *at)))
            return at + 1;
    }
}

static const char *end_of_mark(const char *at)
{
    /* Each comes before those that it starts with. */
    static const char marks[][5] = {
        "%:%:", "...", "<<=", ">>=", "->", "++", "--", "<<", ">>", "<=", ">=", "==", "!=", "&&", "||",
        "*=",   "/=",  "%=",  "+=",  "-=", "&=", "^=", "|=", "##", "<:", ":>", "<%", "%>", "%:"};
    if (strchr("()[]{},;", *at) || !strchr(":.<>+-=&|#%", *step(at)))
        return at + 1;
    for (size_t i = 0; i < COUNT_OF(marks); i++) {
        const char *last = at;
        for (const char *wanted = marks[i]; *last == *wanted; last = step(last)) {
            if (!*++wanted)
                return last + 1;
        }
    }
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
    if (is_digit(*at) || (*at == '.' && is_digit(*step(at))))
        return (token){TOKEN_NUMBER, at, end_of_number(at)};
    if (*at == 'L' && (*step(at) == '"' || *step(at) == '\''))
        return (token){TOKEN_QUOTED, at, end_of_quoted(step(at))};
    if (is_in_word(*at))
        return (token){TOKEN_WORD, at, end_of_word(at)};
    if (*at == '"' || *at == '\'')
        return (token){TOKEN_QUOTED, at, end_of_quoted(at)};
    if (*at == '/' && *step(at) == '*')
        return (token){TOKEN_OPEN_COMMENT, at, at + strlen(at)};
    if (!reader->inside_line && end_of_hash(at) && end_of_mark(at) <= end_of_hash(at))
        return (token){TOKEN_DIRECTIVE, at, end_of_hash(at)};
    return (token){TOKEN_MARK, at, end_of_mark(at)};
}

token lexer_next(lexer *reader)
{
    const char *first = skip_splices(reader->next);
    const token found = read_token(reader, skip_space(reader));
    reader->passed_space = found.start != first;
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

bool token_is(token word, const char *spelling)
{
    const char *at = word.start;
    for (; at < word.end && *at == *spelling; spelling++)
        at = step(at);
    return at >= word.end && !*spelling;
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
