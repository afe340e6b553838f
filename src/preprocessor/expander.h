/* Macro expansion, as C99 has it, with the GNU forms of variable arguments. */
#ifndef FERRY_PREPROCESSOR_EXPANDER_H
#define FERRY_PREPROCESSOR_EXPANDER_H

#include "preprocessor/macro.h"
#include "preprocessor/predefined.h"

enum {
    /* Beyond what the source itself holds: in the result, and in all the steps on the way. */
    MAX_EXPANDED_TOKENS = 4 << 20,
    MAX_EXPANSION_STEPS = 32 << 20,
    MAX_ARGUMENT_DEPTH = 256
};

typedef enum {
    AS_TEXT,
    AS_CONDITION /* the operand of `defined` is left alone */
} expansion_use;

typedef struct expander expander;

struct expander {
    /* The source's next token, or TOKEN_END. It obeys directives on the way, unless it is told to stop at one. */
    pp_token (*read)(expander *state, bool stops_at_directive);
    predefined *known;
    size_t source_bytes;

    symbol_table symbols;
    pp_token end;       /* what every reader gets after a failure */
    token_list pending; /* replacements to be scanned again, the next token last */
    pp_token outermost; /* the name of the macro whose expansion began in the source */
    size_t steps;
    unsigned depth;
    bool has_pending_space;

    /* For __FILE__, __LINE__ and __COUNTER__. */
    symbol *file;
    int64_t line_shift;
    size_t counter;

    ferry_status status; /* of the first failure: a limit, or memory */
    const char *doubt;   /* why the result may not be the compiler's, or NULL */
};

/* Call expander_free even if `state->status` says that it failed. */
void expander_start(expander *state);
void expander_free(expander *state);

/* These set `state->status` if they fail. */
pp_token expander_make_token(expander *state, token_kind kind, const char *spelling, size_t length);
/* Frees `spelling`. */
pp_token expander_take_text(expander *state, token_kind kind, text *spelling);
void expander_add(expander *state, token_list *list, pp_token added);
void expander_run_out_of_memory(expander *state);

/* Keeps the first reason. */
void expander_mark_uncertain(expander *state, const char *reason);

/* The next token that is no macro. */
pp_token expander_next(expander *state);
/* Adds the expansion of these tokens, which cannot reach any that follow them. */
void expander_expand(expander *state, const pp_token *tokens, size_t count, expansion_use use, token_list *expanded);

#endif
