/* A lexer for OpenCL C. It skips comments and line splices, and expands no macros. */
#ifndef FERRY_PREPROCESSOR_TOKENS_H
#define FERRY_PREPROCESSOR_TOKENS_H

#include "base/text.h"

typedef enum {
    TOKEN_END,
    TOKEN_WORD,
    TOKEN_NUMBER,
    TOKEN_QUOTED,
    TOKEN_MARK,          /* a punctuator, or any other character */
    TOKEN_DIRECTIVE,     /* the # that opens one */
    TOKEN_DIRECTIVE_END, /* the newline that closes one */
    TOKEN_OPEN_COMMENT   /* a comment that the source ends in */
} token_kind;

typedef struct {
    token_kind kind;
    const char *start;
    const char *end;
} token;

/* Copy one to look ahead. */
typedef struct {
    const char *next;
    bool inside_line;
    bool in_directive;
    bool passed_space; /* before the last token; a comment is space */
} lexer;

/* `source` has only \n for line ends. */
static inline lexer lexer_start(const char *source)
{
    return (lexer){.next = source};
}

token lexer_next(lexer *reader);
token lexer_peek(const lexer *reader);
/* Moves past the end of the directive, if the reader is in one. */
void lexer_finish_directive(lexer *reader);
/* Reads "name" or <name>, in which neither escapes nor comments exist. Returns the opening character, or 0. */
char lexer_header_name(lexer *reader, text *name);

bool token_is(token word, const char *spelling);
/* `spellings` ends in NULL. */
bool token_is_among(token word, const char *const *spellings);
#define TOKEN_IS_ANY(word, ...) token_is_among(word, (const char *const[]){__VA_ARGS__, NULL})
bool tokens_match(token a, token b);
void token_spell(token word, text *spelling);

#endif
