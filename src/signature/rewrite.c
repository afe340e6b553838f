#include "signature/rewrite.h"

#include "base/array.h"
#include "base/error.h"
#include "source/tokens.h"

#include <ferry/launch.h>

#include <stdio.h>

#define BASE "ferry_base_%zu"
#define OFFSET "ferry_offset_%zu"

typedef enum {
    ADD_OFFSETS,
    ADD_FILLERS
} change;

typedef struct {
    change wanted;
    const signature_list *signatures;
    const bool *chosen;
    bool *defined; /* for each kernel: whether a body was seen */
    text *rewritten;
    const char *copied;

    /* The kernel whose body the next { opens. Under #if, several heads may share that body. */
    const kernel_signature *pending;
    bool renamed[FERRY_MAX_ARGUMENTS];
    bool brace_is_certain;
} rewriter;

static void copy_up_to(rewriter *state, const char *end)
{
    text_add_bytes(state->rewritten, state->copied, (size_t)(end - state->copied));
    state->copied = end;
}

/* What is written next takes the place of `word`. */
static void drop(rewriter *state, token word)
{
    copy_up_to(state, word.start);
    for (; state->copied < word.end; state->copied++) {
        if (*state->copied == '\n')
            text_add(state->rewritten, "\\\n");
    }
}

static token next_past_attributes(lexer *reader)
{
    token next = lexer_next(reader);
    while (TOKEN_IS_ANY(next, "__attribute__", "__attribute") && token_is(lexer_peek(reader), "(")) {
        lexer_next(reader);
        const token closing = lexer_close_bracket(reader);
        next = closing.kind == TOKEN_MARK ? lexer_next(reader) : closing;
    }
    return next;
}

static int compare_with_name(const void *word, const void *kernel)
{
    return token_compare(*(const token *)word, ((const kernel_signature *)kernel)->name);
}

static const kernel_signature *chosen_kernel(const rewriter *state, token word)
{
    const signature_list *list = state->signatures;
    const kernel_signature *found =
        list->count ? bsearch(&word, list->kernels, list->count, sizeof *found, compare_with_name) : NULL;
    return found && state->chosen[found - list->kernels] ? found : NULL;
}

/* `inside` stands after the opening parenthesis. */
static bool is_empty_list(lexer inside)
{
    const token first = lexer_next(&inside);
    return token_is(first, ")") || (token_is(first, "void") && token_is(lexer_next(&inside), ")"));
}

static void add_filler(rewriter *state, lexer inside, bool is_declaration)
{
    if (!is_empty_list(inside))
        return;
    const token first = lexer_next(&inside);
    drop(state, token_is(first, "void") ? first : (token){.start = first.start, .end = first.start});
    text_add(state->rewritten, is_declaration ? "int " FILLER_PARAMETER : "0");
}

static void rename_if_buffer(rewriter *state, token word)
{
    const kernel_signature *kernel = state->pending;
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        const ferry_parameter *parameter = &kernel->parameters[i].described;
        if (parameter_is_buffer(parameter) && token_is(word, parameter->name)) {
            drop(state, word);
            text_format(state->rewritten, BASE, i);
            state->renamed[i] = true;
        }
    }
}

static void rename_buffers(rewriter *state, lexer inside, token closing)
{
    token previous = {.kind = TOKEN_END};
    for (token word = next_past_attributes(&inside); word.start < closing.start; word = next_past_attributes(&inside)) {
        if (word.kind == TOKEN_DIRECTIVE) {
            lexer_finish_directive(&inside);
            continue;
        }
        /* A type may have a parameter's name: `struct grid *grid`. */
        const token next = lexer_peek(&inside);
        const bool is_type =
            TOKEN_IS_ANY(previous, "struct", "union", "enum") || TOKEN_IS_ANY(next, "*", "const", "volatile");
        if (word.kind == TOKEN_WORD && !is_type)
            rename_if_buffer(state, word);
        previous = word;
    }
}

static void add_offsets(rewriter *state, const kernel_signature *kernel, token closing, bool is_declaration)
{
    copy_up_to(state, closing.start);
    for (size_t i = 0; i < kernel->parameter_count; i++) {
        if (!parameter_is_buffer(&kernel->parameters[i].described))
            continue;
        if (is_declaration)
            text_format(state->rewritten, ", unsigned long " OFFSET, i);
        else
            text_add(state->rewritten, ", 0");
    }
}

/* __typeof__ repeats any parameter's type, whatever macros, typedefs, qualifiers or array brackets spelled it. */
static void declare_buffer(const rewriter *state, size_t i)
{
    const ferry_parameter *parameter = &state->pending->parameters[i].described;
    const char *name = parameter->name;
    const char *space = parameter->kind == FERRY_PARAMETER_CONSTANT ? "__constant" : "__global";
    /* A name that a macro hides in the list can be assigned to instead. But a declaration that is in the wrong block
     * fails to compile, while an assignment there would quietly come too late. */
    if (!state->renamed[i] && state->brace_is_certain)
        text_format(state->rewritten, " %s = (__typeof__(%s))((%s char *)%s + " OFFSET ");", name, name, space, name,
                    i);
    else
        text_format(state->rewritten,
                    " __typeof__(" BASE ") %s = (__typeof__(" BASE "))((%s char *)" BASE " + " OFFSET ");", i, name, i,
                    space, i, i);
}

static void open_body(rewriter *state, token brace)
{
    state->defined[state->pending - state->signatures->kernels] = true;
    copy_up_to(state, brace.end);
    for (size_t i = 0; state->wanted == ADD_OFFSETS && i < state->pending->parameter_count; i++) {
        if (parameter_is_buffer(&state->pending->parameters[i].described))
            declare_buffer(state, i);
    }
}

/* The reader stands before the parenthesis that follows a kernel's name, and moves past the list. */
static void rewrite_list(rewriter *state, lexer *reader, const kernel_signature *kernel, token before_name)
{
    lexer inside = *reader;
    lexer_next(&inside);
    lexer after = inside;
    const token closing = lexer_close_bracket(&after);
    if (!token_is(closing, ")"))
        return;
    *reader = after;

    const bool has_brace = token_is(next_past_attributes(&after), "{");
    const bool follows_type = before_name.kind == TOKEN_WORD && !TOKEN_IS_ANY(before_name, "return", "else", "do");
    const bool is_declaration = has_brace || follows_type;
    if (is_declaration && reader->in_directive)
        return;
    if (is_declaration) {
        if (state->pending != kernel)
            memset(state->renamed, 0, sizeof state->renamed);
        state->pending = kernel;
        state->brace_is_certain = has_brace;
    }
    if (state->wanted == ADD_FILLERS) {
        add_filler(state, inside, is_declaration);
        return;
    }
    if (is_declaration)
        rename_buffers(state, inside, closing);
    add_offsets(state, kernel, closing, is_declaration);
}

static void rewrite_until(rewriter *state, lexer *reader, token_kind last);

/* A macro's body may call a kernel. */
static void rewrite_directive(rewriter *state, lexer *reader)
{
    if (token_is(lexer_next(reader), "define") && lexer_next(reader).kind == TOKEN_WORD)
        rewrite_until(state, reader, TOKEN_DIRECTIVE_END);
    lexer_finish_directive(reader);
}

static void rewrite_until(rewriter *state, lexer *reader, token_kind last)
{
    token previous = {.kind = TOKEN_END};
    for (token next = next_past_attributes(reader); next.kind != last; next = next_past_attributes(reader)) {
        if (next.kind == TOKEN_DIRECTIVE) {
            rewrite_directive(state, reader);
            continue;
        }
        const kernel_signature *kernel = next.kind == TOKEN_WORD ? chosen_kernel(state, next) : NULL;
        if (kernel && token_is(lexer_peek(reader), "(")) {
            rewrite_list(state, reader, kernel, previous);
        } else if (state->pending && !reader->in_directive && TOKEN_IS_ANY(next, "{", ";")) {
            if (token_is(next, "{"))
                open_body(state, next);
            state->pending = NULL;
        }
        previous = next;
    }
}

/* Leaves chosen only the kernels whose bodies it saw. */
static void rewrite(change wanted, const char *code, const signature_list *signatures, bool *chosen, text *rewritten)
{
    bool *defined = calloc(signatures->count + 1, sizeof *defined);
    if (!defined) {
        rewritten->failed = true;
        return;
    }
    rewriter state = {wanted, signatures, chosen, defined, rewritten, .copied = code};
    lexer reader = lexer_start(code);
    rewrite_until(&state, &reader, TOKEN_END);
    text_add(rewritten, state.copied);
    memcpy(chosen, defined, signatures->count * sizeof *defined);
    free(defined);
}

void rewrite_with_offsets(const char *code, const signature_list *signatures, bool *chosen, text *rewritten)
{
    for (size_t i = 0; i < signatures->count; i++) {
        const kernel_signature *kernel = &signatures->kernels[i];
        chosen[i] = chosen[i] && signature_buffer_count(kernel) > 0 && kernel->parameter_count <= FERRY_MAX_ARGUMENTS;
    }
    /* A trial shows which kernels can be changed: the prototypes and calls of the others must stay as they are. */
    text trial = {0};
    rewrite(ADD_OFFSETS, code, signatures, chosen, &trial);
    rewritten->failed = trial.failed;
    text_free(&trial);
    rewrite(ADD_OFFSETS, code, signatures, chosen, rewritten);
}

static bool is_named(const parameter_signature *parameter, bool is_offset, size_t number)
{
    char name[48];
    (void)snprintf(name, sizeof name, is_offset ? OFFSET : BASE, number);
    return strcmp(parameter->described.name, name) == 0;
}

bool rewrite_gave_offsets(const kernel_signature *plain, const kernel_signature *variant)
{
    if (!variant || variant->parameter_count != plain->parameter_count + signature_buffer_count(plain))
        return false;
    const parameter_signature *offset = &variant->parameters[plain->parameter_count];
    for (size_t i = 0; i < plain->parameter_count; i++) {
        const ferry_parameter *old = &plain->parameters[i].described;
        const bool kept_name = strcmp(variant->parameters[i].described.name, old->name) == 0;
        if (!kept_name && !is_named(&variant->parameters[i], false, i))
            return false;
        if (parameter_is_buffer(old) && !is_named(offset++, true, i))
            return false;
    }
    return true;
}

void rewrite_with_fillers(const char *code, const signature_list *signatures, filler_reach reach, text *rewritten)
{
    /* The last two leave alone a declaration and a call that have been filled in the text. */
    static const char lists[] = "#define FERRY_FILL_ int " FILLER_PARAMETER "\n#define FERRY_FILL_void FERRY_FILL_\n"
                                "#define FERRY_FILL_int int\n#define FERRY_FILL_0 0\n";
    bool *chosen = calloc(signatures->count + 1, sizeof *chosen);
    if (!chosen) {
        rewritten->failed = true;
        return;
    }
    for (size_t i = 0; i < signatures->count; i++) {
        const char *name = signatures->kernels[i].name;
        chosen[i] = signatures->kernels[i].has_filler;
        if (chosen[i] && reach == FILL_ALL)
            text_format(rewritten, "%s#define %s(list) %s(FERRY_FILL_##list)\n", rewritten->length ? "" : lists, name,
                        name);
    }
    rewrite(ADD_FILLERS, code, signatures, chosen, rewritten);
    free(chosen);
}

/* The reader stands after the word `kernel`. TOKEN_END unless a name and a list without parameters follow. */
static token bare_kernel_name(lexer reader)
{
    token name = {.kind = TOKEN_END};
    token next = next_past_attributes(&reader);
    for (; next.kind == TOKEN_WORD; next = next_past_attributes(&reader))
        name = next;
    return token_is(next, "(") && is_empty_list(reader) ? name : (token){.kind = TOKEN_END};
}

static bool add_bare_kernel(signature_list *found, token name)
{
    for (size_t i = 0; i < found->count; i++) {
        if (token_is(name, found->kernels[i].name))
            return true;
    }
    kernel_signature *added = ARRAY_ADD(found->kernels, found->count);
    if (!added)
        return false;
    text spelling = {0};
    token_spell(name, &spelling);
    *added = (kernel_signature){.name = spelling.characters, .has_filler = true};
    return !spelling.failed;
}

ferry_status rewrite_find_bare_kernels(const char *code, signature_list *found)
{
    *found = (signature_list){0};
    lexer reader = lexer_start(code);
    for (token next = lexer_next(&reader); next.kind != TOKEN_END; next = lexer_next(&reader)) {
        if (reader.in_directive || !TOKEN_IS_ANY(next, "kernel", "__kernel"))
            continue;
        const token name = bare_kernel_name(reader);
        if (name.kind == TOKEN_WORD && !add_bare_kernel(found, name))
            return error_out_of_host_memory();
    }
    signatures_sort(found);
    return FERRY_OK;
}
