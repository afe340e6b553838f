/* Lists of preprocessing tokens, and how they are written back as text. */
#ifndef FERRY_PREPROCESSOR_TOKEN_LIST_H
#define FERRY_PREPROCESSOR_TOKEN_LIST_H

#include "preprocessor/symbols.h"
#include "preprocessor/tokens.h"

#include <string.h>

typedef struct {
    symbol *symbol;
    uint32_t line; /* counted in the text, whatever #line says */
    uint8_t kind;  /* a token_kind */
    bool follows_space;
    bool is_painted;  /* it named a macro during that macro's own expansion, so it never expands */
    bool was_scanned; /* it would have been expanded by now if the compiler had a macro of this name */
} pp_token;

/* Zero is empty. */
typedef struct {
    pp_token *tokens;
    size_t count;
    size_t capacity;
} token_list;

static inline bool pp_is(pp_token word, const char *spelling)
{
    return word.symbol->spelling[0] == spelling[0] && strcmp(word.symbol->spelling, spelling) == 0;
}

/* `spellings` ends in NULL. */
bool spelling_is_among(const char *spelling, const char *const *spellings);
#define SPELLING_IS_ANY(spelling, ...) spelling_is_among(spelling, (const char *const[]){__VA_ARGS__, NULL})

/* False if memory runs out. */
bool token_list_add(token_list *list, pp_token added);
void token_list_free(token_list *list);

/* With a space where the source had any. */
void tokens_spell(const pp_token *tokens, size_t count, text *spelling);
/* The same as a string literal, by the rules of the # operator. */
void tokens_quote(const pp_token *tokens, size_t count, text *literal);

/* Writes preprocessed tokens as source, each on the line that it came from, so that a compiler's log stays true. */
typedef struct {
    text *code;
    size_t lines_ended;
} token_writer;

void token_writer_put(token_writer *writer, pp_token next);

#endif
