/* A C preprocessor for OpenCL C whose includes have already been inlined. Ferry needs it to read kernels' signatures
 * and to add parameters to them, since macros can hide both.
 *
 * The compiler's predefined macros stay in the result, for the compiler to expand (see predefined.h). Reporting
 * mistakes is the compiler's job too. Source that is malformed, or that compilers treat differently, only sets `doubt`,
 * and the caller then does not rely on the result. */
#ifndef FERRY_PREPROCESSOR_PREPROCESSOR_H
#define FERRY_PREPROCESSOR_PREPROCESSOR_H

#include "preprocessor/predefined.h"
#include "preprocessor/token_list.h"

typedef struct {
    /* A TOKEN_DIRECTIVE is the whole of a directive or _Pragma that the compiler must still see. */
    token_list tokens;
    symbol_table symbols;
    const char *doubt;  /* why the compiler may read the text otherwise, or NULL */
    size_t failed_line; /* where a limit was passed */
} expansion;

/* `code` has only \n for line ends. The result is provisional if `known->has_guessed` is then set, and so is
 * FERRY_ERR_LIMIT. Call expansion_free even if it fails. */
ferry_status preprocess(const char *code, predefined *known, expansion *result);
void expansion_free(expansion *result);

/* Follows the directives of a text while that is being written, to tell what its macros are at the end. */
typedef struct preprocessor preprocessor;

/* NULL, with the error set, if it fails. */
preprocessor *preprocessor_create(predefined *known);
void preprocessor_destroy(preprocessor *state);

/* `more` continues the text, from the start of a line. */
ferry_status preprocessor_follow(preprocessor *state, const char *more);
/* Whether a line at the end of the text would be compiled. */
bool preprocessor_is_reached(const preprocessor *state);
/* Adds what the rest of a directive would expand to there. */
ferry_status preprocessor_expand_line(preprocessor *state, const char *rest, text *expanded);

#endif
