/* Finds the warp and block operations that some threads of a block would reach without the others.
 *
 * A running kernel cannot see that: pocl takes every thread down the first one's branch. So this follows what is
 * computed from a thread's index through the source. It follows no struct member, array element or goto, and so errs
 * on the side of silence. */
#include "signature/analyses.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ALONG_EVERY_AXIS = 1 << DIFFERS_ALONG_X | 1 << DIFFERS_ALONG_Y | 1 << DIFFERS_ALONG_Z,
    BETWEEN_WARPS = 1 << DIFFERS_BETWEEN_WARPS,
    /* Past either, the rest of a kernel goes unread. */
    MAX_DEPTH = 100,
    MAX_STEPS = 1000000
};

/* A bit for each thread_difference by which a value may differ. */
typedef unsigned variation;

typedef struct {
    uint32_t begin, end;
} span;

/* For each way in which threads differ, a condition that sends some of them elsewhere. Zeros if they all come. */
typedef struct {
    span conditions[THREAD_DIFFERENCES];
} divergence;

/* One call of a function. */
typedef struct {
    divergence outside; /* by the enclosing conditions */
    divergence returned, broke, continued;
    variation result;
} frame;

typedef struct {
    const outline *program;
    bool warps_may_diverge;
    variation *variables; /* by their declarations */
    collective_use *found;
    bool has_collective;
    frame call;
    unsigned depth;
    size_t steps;
} reader;

static variation read_expression(reader *state, span whole);
static uint32_t read_statement(reader *state, uint32_t place, uint32_t end);

static divergence joined(divergence first, divergence second)
{
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++) {
        if (first.conditions[way].end == 0)
            first.conditions[way] = second.conditions[way];
    }
    return first;
}

static divergence divergence_here(const reader *state)
{
    const frame *call = &state->call;
    return joined(joined(call->outside, call->returned), joined(call->broke, call->continued));
}

static variation variation_of(divergence threads)
{
    variation ways = 0;
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++)
        ways |= (variation)(threads.conditions[way].end != 0) << way;
    return ways;
}

static void enter_branch(reader *state, span condition, variation ways)
{
    divergence more = {0};
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++)
        more.conditions[way] = ways >> way & 1 ? condition : (span){0};
    state->call.outside = joined(state->call.outside, more);
}

static bool is_exhausted(reader *state)
{
    if (state->depth > MAX_DEPTH)
        state->steps = MAX_STEPS;
    return ++state->steps > MAX_STEPS;
}

static span inside(const outline *program, uint32_t bracket)
{
    return (span){bracket + 1, outline_after(program, bracket) - 1};
}

static uint32_t find(const outline *program, span within, const char *mark)
{
    return outline_seek(program, within.begin, within.end, mark);
}

static void describe(const outline *program, const char *operation, span condition, char *words, size_t room)
{
    size_t length = (size_t)snprintf(words, room, "%.40s depends on '", operation);
    for (uint32_t place = condition.begin; place < condition.end; place++) {
        const bool is_spaced =
            place > condition.begin && program->expanded.tokens.tokens[program->items[place].token].follows_space;
        const char *spelling = outline_spelling(program, place);
        const bool fits = length + strlen(spelling) + sizeof " ...'" < room;
        length += (size_t)snprintf(words + length, room - length, "%s%s", is_spaced && fits ? " " : "",
                                   fits ? spelling : "...");
        if (!fits)
            break;
    }
    (void)snprintf(words + length, room - length, "'");
}

static void note_collective(reader *state, const char *operation)
{
    state->has_collective = true;
    if (state->warps_may_diverge && text_starts_with(operation, "ferry_warp_"))
        return;
    const divergence threads = divergence_here(state);
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++) {
        char *words = state->found->divergences[way];
        if (threads.conditions[way].end != 0 && !*words)
            describe(state->program, operation, threads.conditions[way], words, sizeof state->found->divergences[way]);
    }
}

static variation read_built_in(reader *state, const char *name, span arguments)
{
    const variation given = read_expression(state, arguments);
    if (SPELLING_IS_ANY(name, "get_local_id", "get_global_id")) {
        const char axis = *outline_spelling(state->program, arguments.begin);
        return arguments.end == arguments.begin + 1 && axis >= '0' && axis <= '2' ? 1U << (axis - '0')
                                                                                  : ALONG_EVERY_AXIS;
    }
    if (SPELLING_IS_ANY(name, "ferry_thread_index", "ferry_warp_lane", "ferry_warp_lanes_below", "get_local_linear_id",
                        "get_global_linear_id") ||
        text_starts_with(name, "atomic_") || text_starts_with(name, "atom_") || text_starts_with(name, "ferry_atomic_"))
        return ALONG_EVERY_AXIS;
    if (SPELLING_IS_ANY(name, "ferry_warp_index", "ferry_warp_last_lane"))
        return BETWEEN_WARPS;
    const bool is_of_block = text_starts_with(name, "ferry_block_");
    if (!is_of_block && !text_starts_with(name, "ferry_warp_"))
        return given;

    note_collective(state, name);
    if (strstr(name, "_prefix_") || strstr(name, "_exclusive_"))
        return ALONG_EVERY_AXIS;
    if (text_starts_with(name, "ferry_warp_shuffle_") || strcmp(name, "ferry_warp_match") == 0)
        return given;
    return is_of_block || given == 0 ? 0 : BETWEEN_WARPS;
}

static variation read_function(reader *state, const declaration *function)
{
    const frame caller = state->call;
    state->call = (frame){.outside = divergence_here(state)};
    read_statement(state, function->body, outline_after(state->program, function->body));
    const variation result = state->call.result;
    state->call = caller;
    return result;
}

/* A struct or an array may mix values that differ between threads with values that do not. */
static bool is_followed(const outline *program, const declaration *variable)
{
    return variable->type.dimensions == 0 &&
           (variable->type.pointers > 0 || outline_base(program, &variable->type).members_end == 0);
}

/* No parameter is set before all the arguments are read, since one of them may call the same function. */
static void pass_arguments(reader *state, uint32_t parameter, span arguments)
{
    const outline *program = state->program;
    if (!parameter || is_exhausted(state))
        return;
    const uint32_t comma = find(program, arguments, ",");
    const variation given = read_expression(state, (span){arguments.begin, comma});
    state->depth++;
    pass_arguments(state, program->declarations[parameter].next_parameter, (span){comma + 1, arguments.end});
    state->depth--;
    state->variables[parameter] = is_followed(program, &program->declarations[parameter]) ? given : 0;
}

static variation read_call(reader *state, uint32_t name)
{
    const outline *program = state->program;
    const name_record *record = outline_name(program, name);
    const span arguments = inside(program, name + 1);
    if (!record->definition || record->is_overloaded || text_starts_with(outline_spelling(program, name), "ferry_"))
        return read_built_in(state, outline_spelling(program, name), arguments);
    const declaration *function = &program->declarations[record->definition];
    pass_arguments(state, function->next_parameter, arguments);
    return read_function(state, function);
}

/* Whether the name is that of a thread's own number or pointer, and is itself what an assignment would change. */
static bool is_private_variable(const outline *program, uint32_t place)
{
    const declaration *meant = outline_meaning(program, place);
    return (meant->role == DECLARES_VARIABLE || meant->role == DECLARES_PARAMETER) && !meant->outlives_launch &&
           meant->type.own.space != WORD_LOCAL && is_followed(program, meant) &&
           (meant->name == place || !outline_is(program, place - 1, "*"));
}

/* Moves `*place` to the last item that it has read. */
static variation read_name(reader *state, uint32_t *place, uint32_t end)
{
    const outline *program = state->program;
    const uint32_t name = *place;
    if (outline_is(program, name + 1, "(")) {
        *place = outline_after(program, name + 1) - 1;
        return outline_is(program, name, "sizeof") ? 0 : read_call(state, name);
    }
    variation *variable = &state->variables[program->items[name].meaning];
    if (!is_private_variable(program, name))
        return *variable;
    uint32_t next = name + 1;
    while (outline_is(program, next, ".")) /* a vector's components count as one */
        next += 2;
    if (OUTLINE_IS_ANY(program, next, "++", "--") || OUTLINE_IS_ANY(program, name - 1, "++", "--"))
        *variable |= variation_of(divergence_here(state));
    if (outline_assigns(program, next)) {
        const span value = {next + 1, find(program, (span){next + 1, end}, ",")};
        const variation assigned = read_expression(state, value) | variation_of(divergence_here(state));
        *variable = assigned | (outline_is(program, name + 1, "=") ? 0 : *variable);
        *place = value.end - 1;
    }
    return *variable;
}

static variation read_expression(reader *state, span whole)
{
    const outline *program = state->program;
    /* This is how `!FERRY_WARPS_MAY_DIVERGE || ...` reads where they may not. */
    if (whole.begin + 2 < whole.end && outline_is(program, whole.begin, "!") &&
        outline_is(program, whole.begin + 1, "0") && outline_is(program, whole.begin + 2, "||"))
        return 0;
    const divergence outside = state->call.outside;
    variation ways = 0;
    span operand = {whole.begin, 0};
    variation of_operand = 0;
    state->depth++;
    for (uint32_t place = whole.begin; place < whole.end && !is_exhausted(state); place++) {
        if (OUTLINE_IS_ANY(program, place, "&&", "||", "?")) {
            operand.end = place;
            enter_branch(state, operand, of_operand);
        } else if (outline_is(program, place, ",")) {
            state->call.outside = outside;
            operand.begin = place + 1;
            of_operand = 0;
        } else if (outline_assigns(program, place)) {
            operand.begin = place + 1;
            of_operand = 0;
        } else if (program->items[place].kind == TOKEN_WORD) {
            of_operand |= read_name(state, &place, whole.end);
        } else if (program->items[place].partner > place) {
            of_operand |= read_expression(state, inside(program, place));
            place = program->items[place].partner;
        }
        ways |= of_operand;
    }
    state->depth--;
    state->call.outside = outside;
    return ways;
}

typedef struct {
    span condition, step;
    uint32_t body;
    bool tests_first;
} loop;

/* Twice, for what one round passes to the next. Returns the place after the body. */
static uint32_t read_loop(reader *state, loop parts, uint32_t end)
{
    const frame before = state->call;
    uint32_t next = end;
    for (int round = 0; round < 2; round++) {
        if (parts.tests_first || round > 0)
            enter_branch(state, parts.condition, read_expression(state, parts.condition));
        next = read_statement(state, parts.body, end);
        state->call.continued = before.continued;
        state->call.outside = divergence_here(state);
        read_expression(state, parts.step);
        if (!parts.tests_first && next + 1 < end)
            parts.condition = inside(state->program, next + 1);
    }
    state->call.broke = before.broke;
    return next;
}

static uint32_t read_for(reader *state, uint32_t bracket, uint32_t end)
{
    const span header = inside(state->program, bracket);
    const uint32_t first = find(state->program, header, ";");
    const uint32_t second = find(state->program, (span){first + 1, header.end}, ";");
    read_expression(state, (span){header.begin, first});
    return read_loop(state, (loop){{first + 1, second}, {second + 1, header.end}, header.end + 1, true}, end);
}

static uint32_t read_choice(reader *state, uint32_t keyword, uint32_t end)
{
    const outline *program = state->program;
    const span condition = inside(program, keyword + 1);
    const divergence broke = state->call.broke;
    enter_branch(state, condition, read_expression(state, condition));
    uint32_t next = read_statement(state, condition.end + 1, end);
    if (outline_is(program, keyword, "switch"))
        state->call.broke = broke;
    else if (next < end && outline_is(program, next, "else"))
        next = read_statement(state, next + 1, end);
    return next;
}

static uint32_t read_simple_statement(reader *state, uint32_t place, uint32_t end)
{
    const outline *program = state->program;
    const uint32_t semicolon = find(program, (span){place, end}, ";");
    const bool returns = outline_is(program, place, "return");
    const variation ways = read_expression(state, (span){place + returns, semicolon});
    if (returns) {
        state->call.result |= ways | variation_of(divergence_here(state));
        state->call.returned = divergence_here(state);
    } else if (outline_is(program, place, "break")) {
        state->call.broke = divergence_here(state);
    } else if (outline_is(program, place, "continue")) {
        state->call.continued = divergence_here(state);
    }
    return semicolon + 1;
}

/* Returns the place after the statement. A label or an attribute counts as one. */
static uint32_t read_statement(reader *state, uint32_t place, uint32_t end)
{
    const outline *program = state->program;
    if (place >= end || is_exhausted(state))
        return end;
    const divergence outside = state->call.outside;
    uint32_t next = outline_after(program, place);
    state->depth++;
    if (outline_is(program, place, "{")) {
        for (uint32_t inner = place + 1; inner < next - 1;)
            inner = read_statement(state, inner, next - 1);
    } else if (OUTLINE_IS_ANY(program, place, "if", "switch")) {
        next = read_choice(state, place, end);
    } else if (outline_is(program, place, "for")) {
        next = read_for(state, next, end);
    } else if (outline_is(program, place, "while")) {
        next = read_loop(state, (loop){inside(program, next), {0}, outline_after(program, next), true}, end);
    } else if (outline_is(program, place, "do")) {
        next = find(program, (span){read_loop(state, (loop){.body = next}, end), end}, ";") + 1;
    } else if (outline_is(program, place, "case") || outline_is(program, next, ":")) {
        next = find(program, (span){place, end}, ":") + 1;
    } else if (outline_name(program, place)->word == WORD_ATTRIBUTE) {
        next = read_statement(state, outline_after(program, next), end);
    } else {
        next = read_simple_statement(state, place, end);
    }
    state->depth--;
    state->call.outside = outside;
    return next < end ? next : end;
}

/* An enumerator of <ferry/warp.h>, or 0 without that header. */
static unsigned value_of(const outline *program, const char *name)
{
    const symbol *wanted = symbols_find(&program->expanded.symbols, name);
    for (uint32_t place = program->first; wanted && place < program->end; place++) {
        if (program->items[place].symbol == wanted)
            return (unsigned)smaller(strtoul(outline_spelling(program, place + 2), NULL, 10), 64);
    }
    return 0;
}

static bool fixes_sub_group_size(const outline *program, const declaration *kernel)
{
    for (uint32_t place = outline_start_of(program, kernel); place < kernel->body; place++) {
        if (outline_is(program, place, "intel_reqd_sub_group_size"))
            return true;
    }
    return false;
}

ferry_status divergence_read(const outline *program, signature_list *signatures)
{
    const unsigned warp_size = program->doubt ? 0 : value_of(program, "ferry_warp_width_");
    if (warp_size == 0)
        return FERRY_OK;
    const bool may_diverge = value_of(program, "ferry_warps_may_diverge_");
    const bool needs_attribute = value_of(program, "ferry_warp_needs_attribute_");
    variation *variables = calloc(program->declaration_count + 1, sizeof *variables);
    if (!variables)
        return error_out_of_host_memory();
    for (kernel_signature *kernel = signatures->kernels; kernel < signatures->kernels + signatures->count; kernel++) {
        const declaration *defined = outline_find_kernel(program, kernel->name);
        if (!defined)
            continue;
        memset(variables, 0, program->declaration_count * sizeof *variables);
        reader state = {.program = program,
                        .warps_may_diverge = may_diverge,
                        .variables = variables,
                        .found = &kernel->collectives};
        read_function(&state, defined);
        kernel->collectives.warp_size = warp_size;
        kernel->collectives.lacks_attribute =
            state.has_collective && needs_attribute && !fixes_sub_group_size(program, defined);
    }
    free(variables);
    return FERRY_OK;
}
