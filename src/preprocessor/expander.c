#include "preprocessor/expander.h"

#include "base/array.h"
#include "base/error.h"

/* In `pending`, what follows a replacement. Its symbol is the macro's name. */
enum {
    END_OF_REPLACEMENT = TOKEN_OPEN_COMMENT + 1
};

typedef struct {
    size_t first; /* in the invocation's `written` */
    size_t count;
    token_list expanded;
    bool is_expanded;
} argument;

typedef struct {
    const macro *definition;
    uint32_t line; /* of its last token */
    token_list written;
    argument *arguments;
    size_t argument_count;
    bool omits_variable_arguments;
} invocation;

void expander_run_out_of_memory(expander *state)
{
    if (state->status == FERRY_OK)
        state->status = error_out_of_host_memory();
}

void expander_mark_uncertain(expander *state, const char *reason)
{
    if (!state->doubt)
        state->doubt = reason;
}

static void exceed(expander *state, int limit, const char *unit)
{
    if (state->status == FERRY_OK)
        state->status = error_set(FERRY_ERR_LIMIT,
                                  "with the macro %s, expansion is over its limit of %d %s. Use functions or loops in "
                                  "place of nested macros.",
                                  state->outermost.symbol->spelling, limit, unit);
}

/* A long token counts as several, or a few of them could fill the memory. */
static void spend(expander *state, size_t length)
{
    state->steps += 1 + length / sizeof(pp_token);
    if (state->steps > MAX_EXPANSION_STEPS + 2 * state->source_bytes)
        exceed(state, MAX_EXPANSION_STEPS, "steps");
}

pp_token expander_make_token(expander *state, token_kind kind, const char *spelling, size_t length)
{
    symbol *made = state->status == FERRY_OK ? symbols_add(&state->symbols, spelling, length) : NULL;
    if (!made)
        expander_run_out_of_memory(state);
    return made ? (pp_token){.symbol = made, .kind = (uint8_t)kind} : state->end;
}

pp_token expander_take_text(expander *state, token_kind kind, text *spelling)
{
    if (spelling->failed)
        expander_run_out_of_memory(state);
    const pp_token made = expander_make_token(state, kind, text_view(spelling), spelling->length);
    text_free(spelling);
    return made;
}

void expander_add(expander *state, token_list *list, pp_token added)
{
    spend(state, added.symbol->length);
    if (list->count > MAX_EXPANDED_TOKENS + state->source_bytes)
        exceed(state, MAX_EXPANDED_TOKENS, "tokens");
    if (state->status == FERRY_OK && !token_list_add(list, added))
        expander_run_out_of_memory(state);
}

void expander_start(expander *state)
{
    static symbol nothing;
    static const macro built_in[] = {{.kind = MACRO_LINE}, {.kind = MACRO_FILE}, {.kind = MACRO_COUNTER}};
    static const char *const names[] = {"__LINE__", "__FILE__", "__COUNTER__"};
    state->end = state->outermost = (pp_token){.symbol = &nothing};
    const pp_token end = expander_make_token(state, TOKEN_END, "", 0);
    state->end = state->outermost = end;
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        symbol *name = expander_make_token(state, TOKEN_WORD, names[i], strlen(names[i])).symbol;
        if (state->status == FERRY_OK) {
            name->definition = &built_in[i];
            name->times_set = 1;
        }
    }
}

void expander_free(expander *state)
{
    symbols_free(&state->symbols);
    token_list_free(&state->pending);
}

static pp_token take(expander *state, bool stops_at_directive)
{
    while (state->pending.count > 0 && state->status == FERRY_OK) {
        pp_token next = state->pending.tokens[--state->pending.count];
        if (next.kind != END_OF_REPLACEMENT) {
            next.is_painted = next.is_painted || next.symbol->is_expanding;
            return next;
        }
        next.symbol->is_expanding = false;
    }
    return state->status == FERRY_OK ? state->read(state, stops_at_directive) : state->end;
}

static void put_back(expander *state, pp_token next)
{
    if (next.kind != TOKEN_DIRECTIVE)
        expander_add(state, &state->pending, next);
}

static void push(expander *state, const pp_token *tokens, size_t count)
{
    while (count > 0 && state->status == FERRY_OK)
        expander_add(state, &state->pending, tokens[--count]);
}

static bool start_argument(expander *state, invocation *call)
{
    argument *added = ARRAY_ADD(call->arguments, call->argument_count);
    if (added)
        added->first = call->written.count;
    else
        expander_run_out_of_memory(state);
    return added != NULL;
}

/* Reads from after the opening parenthesis. */
static bool read_arguments(expander *state, invocation *call)
{
    const macro *definition = call->definition;
    size_t depth = 0;
    for (bool has_room = start_argument(state, call); has_room;) {
        const pp_token next = take(state, false);
        const bool takes_commas = definition->is_variadic && call->argument_count == definition->parameter_count;
        if (next.kind == TOKEN_END) {
            put_back(state, next);
            return false;
        }
        if (depth == 0 && pp_is(next, ")")) {
            call->line = next.line;
            break;
        }
        if (depth == 0 && pp_is(next, ",") && !takes_commas) {
            has_room = start_argument(state, call);
            continue;
        }
        depth = depth + pp_is(next, "(") - pp_is(next, ")");
        expander_add(state, &call->written, next);
        call->arguments[call->argument_count - 1].count++;
    }
    call->omits_variable_arguments = definition->is_variadic && call->argument_count + 1 == definition->parameter_count;
    if (call->omits_variable_arguments)
        start_argument(state, call);
    const bool gives_none = call->argument_count == 1 && call->written.count == 0;
    return state->status == FERRY_OK &&
           (call->argument_count == definition->parameter_count || (gives_none && definition->parameter_count == 0));
}

/* # and ## take a spelling, which for one of the compiler's macros is not known. A compiler may also make macros of
 * the built-in functions, whose names are in lower case, but only to give them other names. */
static void rely_on_spelling(expander *state, pp_token word)
{
    const char *name = word.symbol->spelling;
    const bool is_prefix = word.symbol->length > 0 && name[word.symbol->length - 1] == '_';
    const bool may_be_predefined =
        *name == '_' || strncmp(name, "cl_", 3) == 0 || (*name >= 'A' && *name <= 'Z' && !is_prefix);
    if (word.kind == TOKEN_WORD && word.was_scanned && word.symbol->times_set == 0 && may_be_predefined &&
        predefined_has(state->known, name, ANSWER_NEEDED) == ANSWER_YES)
        expander_mark_uncertain(state, "it pastes or quotes the value of one of the compiler's own macros");
}

static pp_token stringize(expander *state, const pp_token *tokens, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        rely_on_spelling(state, tokens[i]);
        spend(state, tokens[i].symbol->length);
    }
    text literal = {0};
    if (state->status == FERRY_OK)
        tokens_quote(tokens, count, &literal);
    return expander_take_text(state, TOKEN_QUOTED, &literal);
}

static void paste(expander *state, pp_token *left, pp_token right)
{
    rely_on_spelling(state, *left);
    rely_on_spelling(state, right);
    text both = {0};
    text_add(&both, left->symbol->spelling);
    text_add(&both, right.symbol->spelling);
    spend(state, both.length);
    lexer reader = {.next = text_view(&both), .inside_line = true};
    const token first = lexer_next(&reader);
    const bool is_one_token = first.start == both.characters && !*first.end && first.kind != TOKEN_OPEN_COMMENT;
    if (!is_one_token)
        expander_mark_uncertain(state, "## makes something that is not one token");
    const pp_token made = expander_take_text(state, is_one_token ? first.kind : TOKEN_MARK, &both);
    *left =
        (pp_token){.symbol = made.symbol, .line = left->line, .kind = made.kind, .follows_space = left->follows_space};
}

/* The tokens that a part stands for. `single` is room for one. */
static token_list operand_of(expander *state, invocation *call, size_t index, pp_token *single)
{
    const macro_part *part = &call->definition->parts[index];
    argument *given = part->parameter ? &call->arguments[part->parameter - 1] : NULL;
    pp_token *written = given && given->count > 0 ? call->written.tokens + given->first : NULL;
    if (!given || part->is_stringized) {
        *single = given ? stringize(state, written, given->count) : part->token;
        single->line = call->line;
        return (token_list){.tokens = single, .count = 1};
    }
    if (part->is_pasted || (index + 1 < call->definition->part_count && part[1].is_pasted))
        return (token_list){.tokens = written, .count = written ? given->count : 0};
    if (!given->is_expanded && written)
        expander_expand(state, written, given->count, AS_TEXT, &given->expanded);
    given->is_expanded = true;
    return given->expanded;
}

static void substitute(expander *state, invocation *call, token_list *result)
{
    const macro *definition = call->definition;
    bool left_is_empty = true;
    bool has_pending_space = false;
    for (size_t i = 0; i < definition->part_count && state->status == FERRY_OK; i++) {
        const macro_part *part = &definition->parts[i];
        pp_token single;
        const token_list operand = operand_of(state, call, i, &single);
        spend(state, 0);
        pp_token *left = part->is_pasted && !left_is_empty && result->count ? &result->tokens[result->count - 1] : NULL;
        /* `, ## __VA_ARGS__` pastes nothing, and loses its comma if there are no such arguments. */
        const bool is_optional_comma = left && pp_is(*left, ",") && definition->is_variadic &&
                                       part->parameter == definition->parameter_count && !part->is_stringized;
        if (is_optional_comma && call->omits_variable_arguments)
            result->count--;
        has_pending_space = has_pending_space || (part->token.follows_space && !part->is_pasted && i > 0);
        for (size_t k = 0; k < operand.count && state->status == FERRY_OK; k++) {
            pp_token next = operand.tokens[k];
            if (k == 0 && !is_optional_comma)
                next.follows_space = has_pending_space;
            if (k == 0 && left && !is_optional_comma)
                paste(state, left, next);
            else
                expander_add(state, result, next);
            has_pending_space = false;
        }
        left_is_empty = operand.count == 0 && (!part->is_pasted || left_is_empty || is_optional_comma);
    }
}

static pp_token built_in_value(expander *state, pp_token name)
{
    text value = {0};
    const macro_kind kind = name.symbol->definition->kind;
    if (kind == MACRO_FILE && !state->file)
        expander_mark_uncertain(state, "it uses __FILE__ before any #line");
    if (kind == MACRO_FILE)
        text_add(&value, state->file ? state->file->spelling : "\"\"");
    else
        text_format(&value, "%zu", kind == MACRO_LINE ? (size_t)(name.line + state->line_shift) : state->counter++);
    pp_token made = expander_take_text(state, kind == MACRO_FILE ? TOKEN_QUOTED : TOKEN_NUMBER, &value);
    made.line = name.line;
    return made;
}

/* Puts the macro's replacement in front of what is still to be read. */
static void replace(expander *state, pp_token name)
{
    invocation call = {.definition = name.symbol->definition, .line = name.line};
    token_list result = {0};
    if (call.definition->kind > MACRO_FUNCTION)
        expander_add(state, &result, built_in_value(state, name));
    else if (!call.definition->is_understood)
        expander_mark_uncertain(state, "it uses a macro that is malformed or has __VA_OPT__");
    else if (call.definition->kind == MACRO_FUNCTION && !read_arguments(state, &call))
        expander_mark_uncertain(state, "a macro gets the wrong number of arguments");
    else
        substitute(state, &call, &result);

    expander_add(state, &state->pending, (pp_token){.symbol = name.symbol, .kind = END_OF_REPLACEMENT});
    name.symbol->is_expanding = true;
    if (result.count > 0)
        result.tokens[0].follows_space = false;
    state->has_pending_space = name.follows_space;
    push(state, result.tokens, result.count);

    for (size_t i = 0; i < call.argument_count; i++)
        token_list_free(&call.arguments[i].expanded);
    free(call.arguments);
    token_list_free(&call.written);
    token_list_free(&result);
}

static bool take_parenthesis(expander *state)
{
    const pp_token next = take(state, true);
    if (!pp_is(next, "("))
        put_back(state, next);
    return pp_is(next, "(");
}

pp_token expander_next(expander *state)
{
    for (;;) {
        pp_token next = take(state, false);
        next.follows_space = next.follows_space || state->has_pending_space;
        state->has_pending_space = false;
        const macro *definition = next.kind == TOKEN_WORD && !next.is_painted ? next.symbol->definition : NULL;
        const bool is_outermost = state->pending.count == 0;
        if (!definition || (definition->kind == MACRO_FUNCTION && !take_parenthesis(state))) {
            next.was_scanned = true;
            return next;
        }
        if (is_outermost)
            state->outermost = next;
        if (!next.symbol->first_read)
            next.symbol->first_read = next.line;
        replace(state, next);
    }
}

static void copy_operand_of_defined(expander *state, token_list *expanded)
{
    pp_token next = take(state, false);
    if (pp_is(next, "(")) {
        expander_add(state, expanded, next);
        next = take(state, false);
    }
    if (next.kind == TOKEN_WORD)
        expander_add(state, expanded, next);
    else
        put_back(state, next);
}

void expander_expand(expander *state, const pp_token *tokens, size_t count, expansion_use use, token_list *expanded)
{
    if (state->depth == MAX_ARGUMENT_DEPTH)
        exceed(state, MAX_ARGUMENT_DEPTH, "calls inside each other's arguments");
    state->has_pending_space = false;
    state->depth++;
    expander_add(state, &state->pending, state->end);
    push(state, tokens, count);
    for (pp_token next = expander_next(state); next.kind != TOKEN_END; next = expander_next(state)) {
        expander_add(state, expanded, next);
        if (use == AS_CONDITION && pp_is(next, "defined"))
            copy_operand_of_defined(state, expanded);
    }
    state->depth--;
}
