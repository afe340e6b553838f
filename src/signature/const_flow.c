/* Whether a pointer to const can end up where something may write through it.
 *
 * The compiler refuses a write through such a pointer, but lets a cast drop the qualifier, and at most warns when an
 * assignment or a call does. So each use is followed outwards, until it is only read or compared, or is handed to
 * another pointer to const, whose uses are followed in turn. Whatever else happens to it counts as a write.
 * Only the bytes of a stored pointer are not followed, should a program read them as another type. */
#include "signature/analyses.h"

#include "base/numbers.h"

enum {
    MAX_STEPS = 4096 /* for one use, so that the cost stays linear */
};

typedef enum {
    FLOW_UNDECIDED,
    FLOW_KEEPS_CONST,
    FLOW_LOSES_CONST
} flow;

/* An expression that is, or lies in, memory that a pointer to const leads to. */
typedef struct {
    const outline *program;
    uint32_t first;
    uint32_t last;
    unsigned depth;     /* how many * or [] lead from it to a plain value */
    bool is_integer;    /* an address that was cast to one */
    bool holds_pointer; /* it is a member that does */
    unsigned steps;
} expression;

static flow kept_if(bool is_kept)
{
    return is_kept ? FLOW_KEEPS_CONST : FLOW_LOSES_CONST;
}

static bool is_pointer_to_const(const outline *program, const declaration *declared)
{
    return declared->role >= DECLARES_MEMBER && declared->role <= DECLARES_FUNCTION && declared->type.pointers > 0 &&
           outline_holds(program, &declared->type) == HOLDS_POINTER_TO_CONST;
}

static bool is_member(const outline *program, uint32_t at)
{
    return OUTLINE_IS_ANY(program, at - 1, ".", "->");
}

static bool closes_cast(const outline *program, uint32_t at)
{
    const uint32_t opening = program->items[at].partner;
    return opening < at && outline_meaning(program, opening)->role == DECLARES_CAST &&
           !OUTLINE_IS_ANY(program, opening - 1, "sizeof", "vec_step");
}

static bool ends_operand(const outline *program, uint32_t at)
{
    if (program->items[at].kind == TOKEN_MARK)
        return OUTLINE_IS_ANY(program, at, "]", ")") && !closes_cast(program, at);
    return outline_name(program, at)->word != WORD_STATEMENT;
}

static bool take_postfix(expression *value)
{
    const outline *program = value->program;
    const uint32_t next = value->last + 1;
    if (outline_is(program, next, "[")) {
        value->last = program->items[next].partner;
        value->depth -= value->depth > 0;
    } else if (OUTLINE_IS_ANY(program, next, ".", "->")) {
        value->last = next + 1;
        const declared_type *member = &outline_meaning(program, next + 1)->type;
        value->depth = member->dimensions;
        value->holds_pointer = member->pointers > 0 && !program->items[next + 1].is_assumed;
    } else if (value->depth > 0 && OUTLINE_IS_ANY(program, next, "++", "--")) {
        value->last = next;
    } else {
        return false;
    }
    return true;
}

static bool take_prefix(expression *value)
{
    const outline *program = value->program;
    const uint32_t previous = value->first - 1;
    if (value->depth > 0 && closes_cast(program, previous)) {
        value->first = program->items[previous].partner;
        const declared_type *type = &outline_meaning(program, value->first)->type;
        value->is_integer = type->pointers == 0;
        value->depth = value->is_integer ? 1 : type->pointers + type->dimensions;
        return true;
    }
    if (value->depth > 0 && !value->is_integer && outline_is(program, previous, "*"))
        value->depth--;
    else if (outline_is(program, previous, "&") && !ends_operand(program, previous - 1))
        value->depth++;
    else if (value->depth == 0 || !OUTLINE_IS_ANY(program, previous, "++", "--"))
        return false;
    value->first = previous;
    return true;
}

/* Too few bits of the address are left to reach memory with. */
static bool keeps_low_bits(const outline *program, uint32_t at)
{
    const uint32_t closing = program->items[at + 1].partner;
    const bool is_mask =
        (program->items[at + 1].kind == TOKEN_NUMBER && program->items[at + 1].symbol->length <= 4) ||
        (closing > at && outline_is(program, closing - 2, "-") && outline_is(program, closing - 1, "1"));
    return outline_is(program, at, "%") || (outline_is(program, at, "&") && is_mask);
}

static bool compares(const outline *program, uint32_t at)
{
    return OUTLINE_IS_ANY(program, at, "==", "!=", "<", ">", "<=", ">=", "&&", "||");
}

static bool ends_sum(const outline *program, uint32_t at)
{
    return at < program->first || at >= program->end || compares(program, at) || outline_assigns(program, at) ||
           OUTLINE_IS_ANY(program, at, ",", ";", "?", ":", "|", "^", "return");
}

/* The place before the item, or before the brackets that it closes. */
static uint32_t step_left(expression *value, uint32_t at)
{
    const uint32_t partner = value->program->items[at].partner;
    value->steps++;
    return (partner && partner < at ? partner : at) - 1;
}

/* Whether the sum that it is part of is only tested. */
static bool is_tested(expression *value)
{
    const outline *program = value->program;
    uint32_t right = value->last + 1;
    for (; !ends_sum(program, right) && !OUTLINE_IS_ANY(program, right, ")", "]", "}"); right++, value->steps++)
        right = program->items[right].partner ? program->items[right].partner : right;
    uint32_t left = value->first - 1;
    while (!ends_sum(program, left) && !OUTLINE_IS_ANY(program, left, "(", "[", "{", "}"))
        left = step_left(value, left);
    return compares(program, left) || compares(program, right) || outline_is(program, right, "?") ||
           OUTLINE_IS_ANY(program, value->first - 1, "!", "sizeof") ||
           (value->is_integer && keeps_low_bits(program, value->last + 1));
}

static bool is_only_read_by(const outline *program, uint32_t callee, size_t index)
{
    const declaration *function = outline_meaning(program, callee);
    const char *name = outline_spelling(program, callee);
    if (function->role != DECLARES_FUNCTION)
        return text_starts_with(name, "vload") || strstr(name, "sub_group_block_read") ||
               SPELLING_IS_ANY(name, "prefetch", "__builtin_prefetch", "__builtin_nontemporal_load", "printf") ||
               (index == 1 && text_starts_with(name, "async_work_group_"));
    /* The call may go to any of several overloads. */
    for (; function->role == DECLARES_FUNCTION; function = &program->declarations[function->hidden]) {
        const declaration *parameter = outline_parameter(program, function, index);
        if (!parameter || parameter->type.pointers == 0 ||
            outline_holds(program, &parameter->type) == HOLDS_WRITABLE_POINTER)
            return false;
    }
    return true;
}

static flow leave_parentheses(expression *value, uint32_t opening, size_t index)
{
    const outline *program = value->program;
    if (OUTLINE_IS_ANY(program, opening - 1, "if", "while", "for", "sizeof", "typeof", "__typeof", "__typeof__"))
        return FLOW_KEEPS_CONST;
    const outline_item *before = &program->items[opening - 1];
    if (before->kind == TOKEN_QUOTED || (before->kind == TOKEN_WORD && ends_operand(program, opening - 1)))
        return kept_if(is_only_read_by(program, opening - 1, index));
    /* Such as (f)(p), as opposed to a statement that starts with a parenthesis. */
    if (outline_is(program, opening - 1, ")") && !closes_cast(program, opening - 1) &&
        !OUTLINE_IS_ANY(program, before->partner - 1, "if", "while", "for"))
        return FLOW_LOSES_CONST;
    value->first = opening;
    value->last = program->items[opening].partner;
    return FLOW_UNDECIDED;
}

/* `at` is the last item of what is assigned to. */
static bool takes_pointer_to_const(const outline *program, uint32_t at)
{
    while (outline_is(program, at, "]"))
        at = program->items[at].partner - 1;
    const declaration *target = outline_meaning(program, at);
    return is_pointer_to_const(program, target) && !target->is_in_union && !program->items[at].is_assumed;
}

/* Whichever member of the initialiser gets it. */
static bool initialises_pointers_to_const(const outline *program, uint32_t brace)
{
    uint32_t at = outline_is(program, brace - 1, "=") ? brace - 2 : program->items[brace - 1].partner;
    while (outline_is(program, at, "]"))
        at = program->items[at].partner - 1;
    return outline_holds(program, &outline_meaning(program, at)->type) == HOLDS_POINTER_TO_CONST;
}

/* `start` is the semicolon or brace before it. The last statement of ({ ... }) gives its value to something. */
static flow leave_statement(expression *value, uint32_t start)
{
    const outline *program = value->program;
    uint32_t at = value->last + 1;
    for (; at < program->end && !OUTLINE_IS_ANY(program, at, ";", "}", ")"); value->steps++)
        at = outline_after(program, at);
    if (outline_is(program, at, "}"))
        return kept_if(!value->is_integer && initialises_pointers_to_const(program, start));
    return kept_if(!outline_is(program, at + 1, "}") || !outline_is(program, at + 2, ")"));
}

/* Finds what takes the address. */
static flow hand_on(expression *value, const declaration *function)
{
    const outline *program = value->program;
    size_t commas = 0;
    for (uint32_t at = value->first - 1; at >= program->first && value->steps < MAX_STEPS; at = step_left(value, at)) {
        commas += outline_is(program, at, ",");
        if (commas == 0 && outline_assigns(program, at))
            return kept_if(takes_pointer_to_const(program, at - 1));
        if (outline_is(program, at, "return"))
            return kept_if(function && is_pointer_to_const(program, function));
        if (outline_is(program, at, "("))
            return leave_parentheses(value, at, commas);
        if (OUTLINE_IS_ANY(program, at, ";", "{", "["))
            return outline_is(program, at, "[") ? FLOW_LOSES_CONST : leave_statement(value, at);
    }
    return FLOW_LOSES_CONST;
}

static flow follow(expression *value, const declaration *function)
{
    const outline *program = value->program;
    const uint32_t previous = value->first - 1;
    const uint32_t next = value->last + 1;
    /* A pointer that was read from there leads elsewhere. */
    if (value->depth == 0 && value->holds_pointer &&
        (OUTLINE_IS_ANY(program, next, "[", "->") || outline_is(program, previous, "*")))
        return FLOW_KEEPS_CONST;
    if (take_postfix(value) || take_prefix(value))
        return FLOW_UNDECIDED;
    if (value->depth > 0)
        return is_tested(value) ? FLOW_KEEPS_CONST : hand_on(value, function);
    /* An operand of asm may be written. */
    if (program->items[previous].partner == next && program->items[previous - 1].kind == TOKEN_QUOTED)
        return FLOW_LOSES_CONST;
    if (program->items[previous].partner == next && outline_is(program, previous, "(") &&
        (program->items[previous - 1].kind != TOKEN_WORD || !ends_operand(program, previous - 1))) {
        value->first = previous;
        value->last = next;
        return FLOW_UNDECIDED;
    }
    return kept_if(!outline_assigns(program, next) && !OUTLINE_IS_ANY(program, next, "++", "--") &&
                   !OUTLINE_IS_ANY(program, previous, "++", "--"));
}

/* The start of such as `a[i]->b.member`. */
static uint32_t start_of_access(expression *value, uint32_t at)
{
    const outline *program = value->program;
    while (value->steps++ < MAX_STEPS && at >= program->first) {
        const uint32_t opening = OUTLINE_IS_ANY(program, at, "]", ")", "}") ? program->items[at].partner : 0;
        if (!opening && !is_member(program, at))
            break;
        if (opening && outline_is(program, at, ")") &&
            !(program->items[opening - 1].kind == TOKEN_WORD && ends_operand(program, opening - 1)))
            return opening;
        at = opening ? opening - 1 : at - 2;
    }
    return (uint32_t)larger(at, program->first);
}

bool const_may_be_lost(const outline *program, const declaration *function, uint32_t place)
{
    const declaration *source = outline_meaning(program, place);
    /* A designator, as in {.from = in}, reads nothing. */
    if (!is_pointer_to_const(program, source) || source->name == place ||
        (is_member(program, place) && OUTLINE_IS_ANY(program, place - 2, "{", ",")))
        return false;
    const bool is_call = source->role == DECLARES_FUNCTION && outline_is(program, place + 1, "(");
    expression value = {.program = program,
                        .last = is_call ? program->items[place + 1].partner : place,
                        .depth = source->type.pointers + source->type.dimensions};
    value.first = start_of_access(&value, place);
    flow found = FLOW_UNDECIDED;
    while (found == FLOW_UNDECIDED && value.steps++ < MAX_STEPS)
        found = follow(&value, function);
    return found != FLOW_KEEPS_CONST;
}
