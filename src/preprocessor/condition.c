#include "preprocessor/condition.h"

#include "base/numbers.h"

#include <errno.h>
#include <stdlib.h>

enum {
    MAX_NESTING = 256
};

/* Compilers of OpenCL C compute in 64 bits or in 128. So a value that depends on the width is not known either. */
typedef struct {
    int64_t number; /* a guess, unless it is known */
    bool is_unsigned;
    bool is_known;
} value;

typedef struct {
    const pp_token *next;
    const pp_token *end;
    predefined *known;
    answer urgency;
    text question; /* the condition so far, without the source's own names */
    unsigned nesting;
    bool is_malformed;
    bool needs_more_than_names; /* to know which of its names are defined may not decide it */
    bool may_not_compile;       /* so it is asked only where the compiler is sure to meet it anyway */
} evaluator;

static value truth(bool is_true, bool is_known)
{
    return (value){.number = is_true, .is_known = is_known};
}

static value left_to_compiler(evaluator *state, bool may_not_compile)
{
    state->needs_more_than_names = true;
    state->may_not_compile = state->may_not_compile || may_not_compile;
    return (value){0};
}

static bool is_next(const evaluator *state, const char *spelling)
{
    return state->next < state->end && pp_is(*state->next, spelling);
}

static void keep(evaluator *state, const char *spelling)
{
    text_add(&state->question, state->question.length > 0 ? " " : "");
    text_add(&state->question, spelling);
}

static bool take(evaluator *state, const char *spelling)
{
    if (!is_next(state, spelling))
        return false;
    keep(state, spelling);
    state->next++;
    return true;
}

static void expect(evaluator *state, const char *spelling)
{
    state->is_malformed = !take(state, spelling) || state->is_malformed;
}

static value read_number(evaluator *state, const char *spelling)
{
    char *suffix = NULL;
    errno = 0;
    const bool is_binary = spelling[0] == '0' && (spelling[1] == 'b' || spelling[1] == 'B');
    const unsigned long long number = strtoull(spelling + (is_binary ? 2 : 0), &suffix, is_binary ? 2 : 0);
    if (suffix[strspn(suffix, "uUlL")])
        state->is_malformed = true;
    if (errno == ERANGE || number > INT64_MAX)
        return left_to_compiler(state, false);
    return (value){(int64_t)number, strpbrk(suffix, "uU") != NULL, true};
}

static value read_character(evaluator *state, const char *spelling)
{
    const size_t length = strlen(spelling);
    if (length < 3 || spelling[length - 1] != '\'')
        state->is_malformed = true;
    if (length == 3 && spelling[0] == '\'' && (unsigned char)spelling[1] < 0x80)
        return (value){.number = spelling[1], .is_known = true};
    return left_to_compiler(state, true);
}

static value read_defined(evaluator *state)
{
    const bool has_parentheses = is_next(state, "(");
    state->next += has_parentheses;
    if (state->next == state->end || state->next->kind != TOKEN_WORD) {
        state->is_malformed = true;
        return (value){0};
    }
    const pp_token name = *state->next++;
    state->is_malformed = state->is_malformed || (has_parentheses && !is_next(state, ")"));
    state->next += has_parentheses && is_next(state, ")");
    if (!name.symbol->first_read)
        name.symbol->first_read = name.line;
    if (name.symbol->times_set > 0) {
        keep(state, name.symbol->definition ? "1" : "0");
        return truth(name.symbol->definition != NULL, true);
    }
    keep(state, "defined");
    keep(state, name.symbol->spelling);
    const answer found = predefined_has(state->known, name.symbol->spelling, ANSWER_UNKNOWN);
    return truth(found == ANSWER_YES, found != ANSWER_UNKNOWN);
}

/* Such as __has_builtin(name). The reader stands before the parenthesis. */
static value read_call(evaluator *state, const char *name)
{
    size_t depth = 0;
    do {
        depth = depth + is_next(state, "(") - is_next(state, ")");
        keep(state, state->next++->symbol->spelling);
    } while (depth > 0 && state->next < state->end);
    state->is_malformed = state->is_malformed || depth > 0;
    return left_to_compiler(
        state, !SPELLING_IS_ANY(name, "__has_builtin", "__has_attribute", "__has_feature", "__has_extension"));
}

static value read_name(evaluator *state, const symbol *name)
{
    keep(state, name->times_set > 0 ? "0" : name->spelling);
    /* Where they are keywords, these have a value without being macros. */
    if (name->times_set == 0 && SPELLING_IS_ANY(name->spelling, "true", "false"))
        return left_to_compiler(state, false);
    if (name->times_set > 0 || predefined_has(state->known, name->spelling, ANSWER_UNKNOWN) == ANSWER_NO)
        return truth(false, true);
    if (is_next(state, "("))
        return read_call(state, name->spelling);
    const bool is_reserved = strncmp(name->spelling, "__", 2) == 0 || strncmp(name->spelling, "CL_", 3) == 0 ||
                             strncmp(name->spelling, "cl_", 3) == 0;
    return left_to_compiler(state, !is_reserved);
}

static value fitted(evaluator *state, value result, bool overflows)
{
    return overflows || (result.is_unsigned && result.number < 0) ? left_to_compiler(state, false) : result;
}

static value read_conditional(evaluator *state);

static value read_operand(evaluator *state)
{
    const pp_token first = *state->next++;
    if (pp_is(first, "defined"))
        return read_defined(state);
    if (first.kind == TOKEN_WORD)
        return read_name(state, first.symbol);
    keep(state, first.symbol->spelling);
    if (first.kind == TOKEN_NUMBER)
        return read_number(state, first.symbol->spelling);
    if (first.kind == TOKEN_QUOTED)
        return read_character(state, first.symbol->spelling);
    state->is_malformed = state->is_malformed || !pp_is(first, "(");
    const value inner = read_conditional(state);
    expect(state, ")");
    return inner;
}

static value read_unary(evaluator *state)
{
    state->is_malformed = state->is_malformed || state->next == state->end || state->nesting >= MAX_NESTING;
    if (state->is_malformed)
        return (value){0};
    const char *mark = state->next->symbol->spelling;
    const bool has_operator = SPELLING_IS_ANY(mark, "+", "-", "~", "!") && take(state, mark);
    state->nesting++;
    value result = has_operator ? read_unary(state) : read_operand(state);
    state->nesting--;
    if (!has_operator || *mark == '+')
        return result;
    if (*mark == '!')
        return truth(result.number == 0, result.is_known);
    const bool overflows = *mark == '-' && __builtin_sub_overflow(0, result.number, &result.number);
    result.number = *mark == '~' ? ~result.number : result.number;
    return fitted(state, result, overflows);
}

typedef enum {
    OR,
    AND,
    BIT_OR,
    BIT_XOR,
    BIT_AND,
    EQUAL,
    UNEQUAL,
    LESS,
    GREATER,
    AT_MOST,
    AT_LEAST,
    SHIFT_LEFT,
    SHIFT_RIGHT,
    ADD,
    SUBTRACT,
    MULTIPLY,
    DIVIDE,
    REMAINDER,
    NO_OPERATOR
} binary_operator;

static const struct {
    const char *mark;
    unsigned precedence;
} operators[] = {
    [OR] = {"||", 1},          [AND] = {"&&", 2},       [BIT_OR] = {"|", 3},    [BIT_XOR] = {"^", 4},
    [BIT_AND] = {"&", 5},      [EQUAL] = {"==", 6},     [UNEQUAL] = {"!=", 6},  [LESS] = {"<", 7},
    [GREATER] = {">", 7},      [AT_MOST] = {"<=", 7},   [AT_LEAST] = {">=", 7}, [SHIFT_LEFT] = {"<<", 8},
    [SHIFT_RIGHT] = {">>", 8}, [ADD] = {"+", 9},        [SUBTRACT] = {"-", 9},  [MULTIPLY] = {"*", 10},
    [DIVIDE] = {"/", 10},      [REMAINDER] = {"%", 10},
};

/* Returns whether it overflows. */
static bool calculate(binary_operator operation, int64_t a, int64_t b, int64_t *result)
{
    switch (operation) {
    case ADD:
        return __builtin_add_overflow(a, b, result);
    case SUBTRACT:
        return __builtin_sub_overflow(a, b, result);
    case MULTIPLY:
        return __builtin_mul_overflow(a, b, result);
    case SHIFT_LEFT:
        return b < 0 || b > 62 || __builtin_mul_overflow(a, (int64_t)1 << b, result);
    case SHIFT_RIGHT:
        *result = a >> (b & 63);
        return b < 0 || b > 63;
    case DIVIDE:
    case REMAINDER:
        if (b == 0 || (a == INT64_MIN && b == -1))
            return true;
        *result = operation == DIVIDE ? a / b : a % b;
        return false;
    default: {
        const int64_t results[NO_OPERATOR] = {[BIT_OR] = a | b,   [BIT_XOR] = a ^ b,  [BIT_AND] = a & b,
                                              [EQUAL] = a == b,   [UNEQUAL] = a != b, [LESS] = a<b, [GREATER] = a> b,
                                              [AT_MOST] = a <= b, [AT_LEAST] = a >= b};
        *result = results[operation];
        return false;
    }
    }
}

static value combine(evaluator *state, binary_operator operation, value a, value b)
{
    if (operation == OR || operation == AND) {
        const bool decisive = operation == OR;
        const bool a_decides = (a.number != 0) == decisive;
        const bool b_decides = (b.number != 0) == decisive;
        return truth(a_decides || b_decides ? decisive : !decisive,
                     (a.is_known && b.is_known) || (a.is_known && a_decides) || (b.is_known && b_decides));
    }
    if ((operation == DIVIDE || operation == REMAINDER) && b.number == 0)
        return left_to_compiler(state, true);
    const bool is_shift = operation == SHIFT_LEFT || operation == SHIFT_RIGHT;
    const bool is_unsigned = a.is_unsigned || (b.is_unsigned && !is_shift);
    const bool is_comparison = operation >= EQUAL && operation <= AT_LEAST;
    value result = {.is_unsigned = is_unsigned && !is_comparison, .is_known = a.is_known && b.is_known};
    const bool overflows = calculate(operation, a.number, b.number, &result.number);
    return fitted(state, result, overflows || (is_unsigned && (a.number < 0 || b.number < 0)));
}

static value read_binary(evaluator *state, unsigned least_precedence)
{
    value left = read_unary(state);
    while (!state->is_malformed) {
        binary_operator operation = OR;
        while (operation < NO_OPERATOR && !is_next(state, operators[operation].mark))
            operation++;
        if (operation == NO_OPERATOR || operators[operation].precedence < least_precedence)
            break;
        take(state, operators[operation].mark);
        left = combine(state, operation, left, read_binary(state, operators[operation].precedence + 1));
    }
    return left;
}

static value read_conditional(evaluator *state)
{
    const value test = read_binary(state, 1);
    if (state->is_malformed || !take(state, "?"))
        return test;
    state->nesting++;
    const value first = read_conditional(state);
    expect(state, ":");
    const value second = read_conditional(state);
    state->nesting--;
    /* The operand that is not chosen still decides whether the result has a sign. */
    const value result = {test.number ? first.number : second.number, first.is_unsigned || second.is_unsigned,
                          test.is_known && first.is_known && second.is_known};
    return fitted(state, result, false);
}

static answer ask_compiler(evaluator *state, const token_list *tokens)
{
    const char *question = text_view(&state->question);
    const answer found = predefined_ask(state->known, question, ANSWER_UNKNOWN);
    if (found != ANSWER_UNKNOWN)
        return found;
    for (size_t i = 0; i < tokens->count; i++) {
        const pp_token word = tokens->tokens[i];
        if (word.kind == TOKEN_WORD && word.symbol->times_set == 0 && !pp_is(word, "defined"))
            predefined_has(state->known, word.symbol->spelling, state->urgency);
    }
    if (!state->known->has_guessed || (state->needs_more_than_names && !state->may_not_compile))
        predefined_ask(state->known, question, state->urgency);
    return ANSWER_UNKNOWN;
}

condition_result condition_evaluate(const token_list *tokens, predefined *known, answer urgency)
{
    if (tokens->count == 0)
        return CONDITION_MALFORMED;
    evaluator state = {
        .next = tokens->tokens, .end = tokens->tokens + tokens->count, .known = known, .urgency = urgency};
    const value result = read_conditional(&state);
    const bool is_malformed = state.is_malformed || state.next < state.end || state.question.failed;
    known->failed = known->failed || state.question.failed;
    const answer found = result.is_known || is_malformed ? ANSWER_UNKNOWN : ask_compiler(&state, tokens);
    text_free(&state.question);
    if (is_malformed)
        return CONDITION_MALFORMED;
    return (found == ANSWER_UNKNOWN ? result.number != 0 : found == ANSWER_YES) ? CONDITION_TRUE : CONDITION_FALSE;
}
