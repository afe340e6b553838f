#include "preprocessor/preprocessor.h"

#include "base/array.h"
#include "base/error.h"
#include "base/list.h"
#include "preprocessor/condition.h"
#include "preprocessor/expander.h"

typedef enum {
    GROUP_TAKEN,
    GROUP_SKIPPED, /* and a later one of its #if may be taken */
    GROUP_PAST     /* an earlier one was taken, or the whole #if is skipped */
} group;

/* From #pragma push_macro. */
typedef struct {
    symbol *name;
    const macro *definition;
    bool was_set;
} saved_macro;

struct preprocessor {
    expander macros;
    lexer reader;
    const char *counted; /* up to here, the text's lines are in `line` */
    uint32_t line;
    bool only_follows;
    token_list output;
    group *groups;
    size_t group_count;
    macro **definitions; /* kept to the end, since one may be redefined among its own arguments */
    size_t definition_count;
    saved_macro *saved;
    size_t saved_count;
};

bool preprocessor_is_reached(const preprocessor *state)
{
    return state->group_count == 0 || state->groups[state->group_count - 1] == GROUP_TAKEN;
}

static uint32_t line_at(preprocessor *state, const char *place)
{
    for (; state->counted < place; state->counted++)
        state->line += *state->counted == '\n';
    return state->line;
}

static bool starts_trigraph(const char *at)
{
    return at[0] == '?' && at[1] == '?' && at[2] && strchr("=/'()!<>-", at[2]);
}

static pp_token keep_token(preprocessor *state, const lexer *reader, token found, uint32_t line)
{
    const size_t length = (size_t)(found.end - found.start);
    for (const char *at = found.start; found.kind >= TOKEN_QUOTED && at < found.end; at++) {
        if (starts_trigraph(at))
            expander_mark_uncertain(&state->macros, "it has a trigraph");
    }
    pp_token made;
    if (memchr(found.start, '\n', length)) {
        text spelling = {0};
        token_spell(found, &spelling);
        made = expander_take_text(&state->macros, found.kind, &spelling);
    } else {
        made = expander_make_token(&state->macros, found.kind, found.start, length);
    }
    made.line = line;
    made.follows_space = reader->passed_space;
    return made;
}

static void read_rest_of_line(preprocessor *state, lexer *reader, uint32_t line, token_list *tokens)
{
    for (token next = lexer_next(reader); next.kind != TOKEN_DIRECTIVE_END; next = lexer_next(reader))
        expander_add(&state->macros, tokens, keep_token(state, reader, next, line));
}

static lexer inside_directive(const char *rest)
{
    return (lexer){.next = rest, .inside_line = true, .in_directive = true};
}

/* Frees `words`. */
static void pass_on(preprocessor *state, text *words, uint32_t line)
{
    pp_token made = expander_take_text(&state->macros, TOKEN_DIRECTIVE, words);
    made.line = line;
    if (!state->only_follows)
        expander_add(&state->macros, &state->output, made);
}

static void pass_on_directive(preprocessor *state, const char *name, const pp_token *tokens, size_t count,
                              uint32_t line)
{
    text words = {0};
    text_format(&words, "#%s ", name);
    tokens_spell(tokens, count, &words);
    pass_on(state, &words, line);
}

static void define(preprocessor *state, const token_list *rest, bool is_removal)
{
    expander *macros = &state->macros;
    if (rest->count == 0 || rest->tokens[0].kind != TOKEN_WORD || pp_is(rest->tokens[0], "defined")) {
        expander_mark_uncertain(macros, "a #define or #undef has no name");
        return;
    }
    const pp_token name = rest->tokens[0];
    /* From here on, a predefined macro of this name must not change the result. */
    if (name.symbol->times_set++ == 0)
        pass_on_directive(state, "undef", &name, 1, name.line);
    name.symbol->definition = NULL;
    symbol *variable = expander_make_token(macros, TOKEN_WORD, "__VA_ARGS__", strlen("__VA_ARGS__")).symbol;
    if (is_removal || macros->status != FERRY_OK)
        return;
    macro **kept = ARRAY_ADD(state->definitions, state->definition_count);
    if (kept)
        name.symbol->definition = *kept = macro_read(rest->tokens + 1, rest->count - 1, variable);
    if (!name.symbol->definition)
        expander_run_out_of_memory(macros);
}

static void restore_macro(preprocessor *state, symbol *name)
{
    size_t above = state->saved_count;
    while (above > 0 && state->saved[above - 1].name != name)
        above--;
    state->macros.steps += state->saved_count - above;
    if (above == 0)
        return;
    const saved_macro found = state->saved[above - 1];
    memmove(&state->saved[above - 1], &state->saved[above], (state->saved_count-- - above) * sizeof found);
    name->definition = found.definition;
    if (!found.was_set && name->times_set > 0 &&
        predefined_has(state->macros.known, name->spelling, ANSWER_NEEDED) == ANSWER_YES)
        expander_mark_uncertain(&state->macros, "it brings back one of the compiler's own macros with pop_macro");
}

static void push_or_pop_macro(preprocessor *state, const token_list *words)
{
    const symbol *quoted = words->count == 4 ? words->tokens[2].symbol : NULL;
    if (!quoted || quoted->spelling[0] != '"' || quoted->length < 2) {
        expander_mark_uncertain(&state->macros, "push_macro or pop_macro has no name in quotes");
        return;
    }
    symbol *name = expander_make_token(&state->macros, TOKEN_WORD, quoted->spelling + 1, quoted->length - 2).symbol;
    if (pp_is(words->tokens[0], "pop_macro")) {
        restore_macro(state, name);
        return;
    }
    saved_macro *added = ARRAY_ADD(state->saved, state->saved_count);
    if (added)
        *added = (saved_macro){name, name->definition, name->times_set > 0};
    else
        expander_run_out_of_memory(&state->macros);
}

/* An operator stays one, so that the lines keep their numbers. */
static void obey_pragma(preprocessor *state, const token_list *words, uint32_t line, bool is_operator)
{
    if (words->count == 0)
        return;
    const char *first = words->tokens[0].symbol->spelling;
    if (SPELLING_IS_ANY(first, "push_macro", "pop_macro")) {
        push_or_pop_macro(state, words);
        return;
    }
    /* A compiler expands what follows the pragma's own name, except in the standard ones. */
    const bool has_namespace = SPELLING_IS_ANY(first, "clang", "GCC");
    const size_t kept =
        SPELLING_IS_ANY(first, "OPENCL", "STDC") ? words->count : smaller(words->count, 1U + has_namespace);
    token_list expanded = {0};
    for (size_t i = 0; i < kept; i++)
        expander_add(&state->macros, &expanded, words->tokens[i]);
    expander_expand(&state->macros, words->tokens + kept, words->count - kept, AS_TEXT, &expanded);
    if (is_operator) {
        text whole = {0};
        text_add(&whole, "_Pragma(");
        tokens_quote(expanded.tokens, expanded.count, &whole);
        text_add(&whole, ")");
        pass_on(state, &whole, line);
    } else {
        pass_on_directive(state, "pragma", expanded.tokens, expanded.count, line);
    }
    token_list_free(&expanded);
}

static void obey_pragma_operator(preprocessor *state, uint32_t line)
{
    expander *macros = &state->macros;
    const bool opens = pp_is(expander_next(macros), "(");
    const pp_token literal = expander_next(macros);
    if (!opens || literal.symbol->spelling[0] != '"' || !pp_is(expander_next(macros), ")")) {
        expander_mark_uncertain(macros, "_Pragma has no string in parentheses");
        return;
    }
    text plain = {0};
    for (const char *at = literal.symbol->spelling + 1; at[0] && at[1]; at++) {
        at += at[0] == '\\' && (at[1] == '"' || at[1] == '\\');
        text_add_bytes(&plain, at, 1);
    }
    if (plain.failed)
        expander_run_out_of_memory(macros);
    token_list words = {0};
    lexer reader = inside_directive(text_view(&plain));
    read_rest_of_line(state, &reader, line, &words);
    obey_pragma(state, &words, line, true);
    token_list_free(&words);
    text_free(&plain);
}

static void obey_line(preprocessor *state, const token_list *rest, uint32_t line)
{
    token_list expanded = {0};
    expander_expand(&state->macros, rest->tokens, rest->count, AS_TEXT, &expanded);
    const char *digits = expanded.count > 0 ? expanded.tokens[0].symbol->spelling : "";
    size_t number = 0;
    if (text_read_size(&digits, &number) && !*digits && number <= UINT32_MAX)
        state->macros.line_shift = (int64_t)number - line_at(state, state->reader.next);
    else
        expander_mark_uncertain(&state->macros, "#line has no number");
    if (expanded.count > 1)
        state->macros.file = expanded.tokens[1].symbol;
    pass_on_directive(state, "line", expanded.tokens, smaller(expanded.count, 2), line);
    token_list_free(&expanded);
}

static condition_result evaluate(preprocessor *state, token name, const token_list *rest, answer urgency)
{
    expander *macros = &state->macros;
    token_list expanded = {0};
    if (TOKEN_IS_ANY(name, "if", "elif")) {
        expander_expand(macros, rest->tokens, rest->count, AS_CONDITION, &expanded);
    } else if (rest->count > 0) {
        if (TOKEN_IS_ANY(name, "ifndef", "elifndef"))
            expander_add(macros, &expanded, expander_make_token(macros, TOKEN_MARK, "!", 1));
        expander_add(macros, &expanded, expander_make_token(macros, TOKEN_WORD, "defined", strlen("defined")));
        expander_add(macros, &expanded, rest->tokens[0]);
    }
    const condition_result result = condition_evaluate(&expanded, macros->known, urgency);
    token_list_free(&expanded);
    return result;
}

/* After a guess, any later condition may come to matter, and any of its names may turn out not to be the source's.
 * Asking for those as well saves compiling again. */
static bool test(preprocessor *state, token name, uint32_t line, bool is_reached)
{
    predefined *known = state->macros.known;
    if (!is_reached && !known->has_guessed)
        return false;
    token_list rest = {0};
    read_rest_of_line(state, &state->reader, line, &rest);
    for (size_t i = 0; i < rest.count && known->has_guessed; i++) {
        if (rest.tokens[i].kind == TOKEN_WORD && !pp_is(rest.tokens[i], "defined"))
            predefined_has(known, rest.tokens[i].symbol->spelling, ANSWER_WANTED);
    }
    const condition_result result = evaluate(state, name, &rest, is_reached ? ANSWER_NEEDED : ANSWER_WANTED);
    if (result == CONDITION_MALFORMED)
        expander_mark_uncertain(&state->macros, "the condition of an #if is malformed");
    token_list_free(&rest);
    return is_reached && result == CONDITION_TRUE;
}

static void open_group(preprocessor *state, token name, uint32_t line)
{
    const bool is_reached = preprocessor_is_reached(state);
    const bool is_true = test(state, name, line, is_reached);
    group *added = ARRAY_ADD(state->groups, state->group_count);
    if (!added)
        expander_run_out_of_memory(&state->macros);
    else if (!is_true)
        *added = is_reached ? GROUP_SKIPPED : GROUP_PAST;
}

static void leave_group(preprocessor *state, token name, uint32_t line)
{
    if (state->group_count == 0) {
        expander_mark_uncertain(&state->macros, "a directive has no #if before it");
        return;
    }
    /* An older compiler takes these for unknown directives, and passes over them in a group that it skips. */
    if (TOKEN_IS_ANY(name, "elifdef", "elifndef"))
        expander_mark_uncertain(&state->macros, "it uses #elifdef or #elifndef, which only some compilers have");
    group *open = &state->groups[state->group_count - 1];
    const bool is_reached = *open == GROUP_SKIPPED;
    if (token_is(name, "endif"))
        state->group_count--;
    else if (token_is(name, "else") ? is_reached : test(state, name, line, is_reached))
        *open = GROUP_TAKEN;
    else if (!is_reached)
        *open = GROUP_PAST;
}

static void obey_reached(preprocessor *state, token name, uint32_t line)
{
    token_list rest = {0};
    if (name.kind == TOKEN_NUMBER)
        expander_add(&state->macros, &rest, keep_token(state, &state->reader, name, line));
    read_rest_of_line(state, &state->reader, line, &rest);
    if (TOKEN_IS_ANY(name, "define", "undef"))
        define(state, &rest, token_is(name, "undef"));
    else if (token_is(name, "pragma"))
        obey_pragma(state, &rest, line, false);
    else if (token_is(name, "line") || name.kind == TOKEN_NUMBER)
        obey_line(state, &rest, line);
    else if (TOKEN_IS_ANY(name, "error", "warning"))
        pass_on_directive(state, token_is(name, "error") ? "error" : "warning", rest.tokens, rest.count, line);
    else
        expander_mark_uncertain(&state->macros, "it has a directive that C does not");
    token_list_free(&rest);
}

static void obey_directive(preprocessor *state, token hash)
{
    const uint32_t line = line_at(state, hash.start);
    if (*hash.start == '?')
        expander_mark_uncertain(&state->macros, "it has a trigraph");
    const token name = lexer_next(&state->reader);
    if (TOKEN_IS_ANY(name, "if", "ifdef", "ifndef"))
        open_group(state, name, line);
    else if (TOKEN_IS_ANY(name, "elif", "elifdef", "elifndef", "else", "endif"))
        leave_group(state, name, line);
    else if (preprocessor_is_reached(state) && name.kind != TOKEN_DIRECTIVE_END)
        obey_reached(state, name, line);
    lexer_finish_directive(&state->reader);
}

static pp_token read_source(expander *macros, bool stops_at_directive)
{
    preprocessor *state = CONTAINER_OF(macros, preprocessor, macros);
    while (macros->status == FERRY_OK) {
        const lexer before = state->reader;
        const token next = lexer_next(&state->reader);
        if (next.kind == TOKEN_END)
            break;
        if (next.kind == TOKEN_DIRECTIVE && stops_at_directive) {
            state->reader = before;
            return (pp_token){.symbol = macros->end.symbol, .kind = TOKEN_DIRECTIVE};
        }
        if (next.kind == TOKEN_DIRECTIVE) {
            obey_directive(state, next);
        } else if (!state->only_follows && preprocessor_is_reached(state)) {
            pp_token made = keep_token(state, &state->reader, next, line_at(state, next.start));
            made.follows_space = made.follows_space || !before.inside_line;
            return made;
        }
    }
    return macros->end;
}

static ferry_status status_of(preprocessor *state)
{
    if (state->macros.known->failed)
        expander_run_out_of_memory(&state->macros);
    return state->macros.status;
}

/* Written out again, these would run into their neighbours or start a directive. */
static bool is_stray(pp_token word)
{
    const char *at = word.symbol->spelling;
    if (word.kind != TOKEN_QUOTED)
        return word.kind == TOKEN_OPEN_COMMENT || *at == '#' || *at == '\\' || (at[0] == '%' && at[1] == ':');
    at += *at == 'L';
    const char quote = *at++;
    while (*at && *at != quote)
        at += at[0] == '\\' && at[1] ? 2 : 1;
    return !*at || at[1];
}

static ferry_status read_text(preprocessor *state, const char *code)
{
    state->reader = lexer_start(code);
    state->counted = code;
    state->macros.source_bytes += strlen(code);
    /* This one joins lines, in a comment too. */
    if (strstr(code, "?\?/\n"))
        expander_mark_uncertain(&state->macros, "it has a trigraph");
    for (pp_token next = expander_next(&state->macros); next.kind != TOKEN_END; next = expander_next(&state->macros)) {
        if (is_stray(next))
            expander_mark_uncertain(&state->macros, "it has a stray mark, or a quote or comment that is not closed");
        if (pp_is(next, "_Pragma"))
            obey_pragma_operator(state, next.line);
        else
            expander_add(&state->macros, &state->output, next);
    }
    line_at(state, state->reader.next);
    return status_of(state);
}

preprocessor *preprocessor_create(predefined *known)
{
    preprocessor *state = calloc(1, sizeof *state);
    if (!state) {
        error_out_of_host_memory();
        return NULL;
    }
    state->macros = (expander){.read = read_source, .known = known};
    state->line = 1;
    expander_start(&state->macros);
    return state;
}

void preprocessor_destroy(preprocessor *state)
{
    if (!state)
        return;
    expander_free(&state->macros);
    token_list_free(&state->output);
    for (size_t i = 0; i < state->definition_count; i++)
        free(state->definitions[i]);
    free((void *)state->definitions);
    free(state->groups);
    free(state->saved);
    free(state);
}

ferry_status preprocessor_follow(preprocessor *state, const char *more)
{
    state->only_follows = true;
    return read_text(state, more);
}

ferry_status preprocessor_expand_line(preprocessor *state, const char *rest, text *expanded)
{
    token_list written = {0};
    token_list tokens = {0};
    lexer reader = inside_directive(rest);
    read_rest_of_line(state, &reader, state->line, &written);
    expander_expand(&state->macros, written.tokens, written.count, AS_CONDITION, &tokens);
    tokens_spell(tokens.tokens, tokens.count, expanded);
    if (expanded->failed)
        expander_run_out_of_memory(&state->macros);
    token_list_free(&written);
    token_list_free(&tokens);
    return status_of(state);
}

ferry_status preprocess(const char *code, predefined *known, expansion *result)
{
    *result = (expansion){0};
    preprocessor *state = preprocessor_create(known);
    if (!state)
        return ferry_last_status();
    const ferry_status status = read_text(state, code);
    if (state->group_count > 0)
        expander_mark_uncertain(&state->macros, "an #if has no #endif");
    *result = (expansion){state->output, state->macros.symbols, state->macros.doubt, state->macros.outermost.line};
    state->output = (token_list){0};
    state->macros.symbols = (symbol_table){0};
    preprocessor_destroy(state);
    return status;
}

void expansion_free(expansion *result)
{
    token_list_free(&result->tokens);
    symbols_free(&result->symbols);
    *result = (expansion){0};
}
