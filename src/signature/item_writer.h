/* Writes an outline's program out again, stopping at the items where a rewriter has something to change. */
#ifndef FERRY_SIGNATURE_ITEM_WRITER_H
#define FERRY_SIGNATURE_ITEM_WRITER_H

#include "signature/outline.h"
#include "signature/signature.h"

typedef struct {
    const outline *program;
    token_writer writer;
    uint32_t written; /* how many of the expansion's tokens */
} item_writer;

static inline void write_tokens_before(item_writer *state, size_t end)
{
    for (; state->written < end; state->written++)
        token_writer_put(&state->writer, state->program->expanded.tokens.tokens[state->written]);
}

/* Up to the item, so with the directives before it. */
static inline void write_up_to(item_writer *state, uint32_t place)
{
    const outline *program = state->program;
    write_tokens_before(state, place < program->end ? program->items[place].token : program->expanded.tokens.count);
}

static inline void write_rest(item_writer *state)
{
    write_up_to(state, state->program->end);
    text_add(state->writer.code, "\n");
}

/* With the item, but not the directives after it. */
static inline void write_through(item_writer *state, uint32_t place)
{
    write_tokens_before(state, (size_t)state->program->items[place].token + 1);
}

/* Some pragmas must open their braces, and the others must stay with the loop that follows them. */
static inline bool must_precede_declarations(pp_token directive)
{
    const char *words = directive.symbol->spelling;
    return directive.kind == TOKEN_DIRECTIVE && !strstr(words, "unroll") && !strstr(words, "loop") &&
           !strstr(words, "ivdep");
}

/* Up to the first place after this brace where a declaration may stand. */
static inline void write_past_brace(item_writer *state, uint32_t brace)
{
    const pp_token *tokens = state->program->expanded.tokens.tokens;
    write_through(state, brace);
    while (must_precede_declarations(tokens[state->written]))
        token_writer_put(&state->writer, tokens[state->written++]);
}

/* Writes the program, and lets `change` write each kernel that is named nowhere but in its definition. */
void write_changing_kernels(const outline *program, const signature_list *signatures,
                            void (*change)(item_writer *state, const declaration *defined,
                                           const kernel_signature *kernel),
                            text *rewritten);

#endif
