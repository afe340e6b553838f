/* Gives each branch and loop that holds a barrier a single way out, for pocl.
 *
 * Where paths with different barriers join, pocl copies the rest of the kernel once for each edge into the join. It
 * then takes a choice between two copies to be the same for the whole block, and sends every thread the first one's
 * way. So in `if (all) { barrier(...); if (mine) x = 1; }` every thread may set x, since the optimiser has led both
 * ends of the inner `if` straight to the join.
 *
 * Here such a branch or loop body is a "region". It ends in an "anchor": a call that the optimiser can neither remove
 * nor copy. A `return`, `break` or `continue` sets a flag and goes to that end, and the code after the region passes it
 * on:
 *
 *     if (a) { barrier(...); if (b) { flag = RETURNS; goto end_1; } ...; end_1: anchor(); }
 *     anchor(); if (flag) goto end_0;
 *
 * What follows a jump is conditional too, so each jump gives its region one more end, ahead of the earlier ones.
 * pocl adds barriers of its own to loops and branches, so an anchor also follows each one that stands in a region.
 * A `goto` of the user's is left as it is.
 *
 * pocl also keeps one copy, for the whole block, of each value that it takes to be uniform. It takes a loop's counter
 * for one even if threads leave the loop at different counts, and at random it gives a new value the verdict on a
 * deleted one that had the same address. So a kernel with a barrier starts with a "fork", which ends that analysis. */
#include "signature/rewrite.h"

#include "base/error.h"
#include "signature/analyses.h"
#include "signature/item_writer.h"

#include <stdlib.h>

enum {
    MAX_DEPTH = 1000
};

/* These combine with |, and are the values of the flag. */
typedef enum {
    STAYS = 0,
    RETURNS = 1,
    BREAKS = 2,
    CONTINUES = 4
} jumps;

typedef struct {
    unsigned number; /* in the names of its labels */
    unsigned last_end;
    jumps redirected; /* the others stay inside a loop or a switch that has no barrier */
} region;

typedef struct {
    item_writer out;
    const uint32_t *barriers_before; /* by place */
    bool has_result;
    unsigned depth;
    unsigned regions;
    bool is_too_deep;
} rewriter;

typedef struct {
    uint32_t next; /* the place after it */
    jumps leaves_by;
} statement;

static statement write_statement(rewriter *state, uint32_t labelled, region *within, bool is_outermost);

static bool has_barrier(const rewriter *state, uint32_t begin, uint32_t end)
{
    return state->barriers_before[end] > state->barriers_before[begin];
}

static uint32_t end_of_simple_statement(const outline *program, uint32_t place)
{
    return (uint32_t)smaller(outline_seek(program, place, program->end, ";") + 1, program->end);
}

static bool is_label(const outline *program, uint32_t place)
{
    return outline_is(program, place, "case") || outline_is(program, place + 1, ":");
}

/* Past any labels and attributes. */
static uint32_t start_of_statement(const outline *program, uint32_t place)
{
    while (place < program->end && (is_label(program, place) || outline_name(program, place)->word == WORD_ATTRIBUTE))
        place = outline_after(program,
                              is_label(program, place) ? outline_seek(program, place, program->end, ":") : place + 1);
    return place;
}

static uint32_t end_of_statement(rewriter *state, uint32_t place, unsigned depth)
{
    const outline *program = state->out.program;
    state->is_too_deep |= depth > MAX_DEPTH;
    place = start_of_statement(program, place);
    if (state->is_too_deep || place >= program->end)
        return program->end;
    if (outline_is(program, place, "}")) /* newer compilers take a label there */
        return place;
    if (outline_is(program, place, "{"))
        return outline_after(program, place);
    if (outline_is(program, place, "do"))
        return end_of_simple_statement(program, end_of_statement(state, place + 1, depth + 1));
    if (!OUTLINE_IS_ANY(program, place, "if", "switch", "for", "while"))
        return end_of_simple_statement(program, place);
    const uint32_t next = end_of_statement(state, outline_after(program, place + 1), depth + 1);
    const bool has_else = outline_is(program, place, "if") && outline_is(program, next, "else");
    return has_else ? end_of_statement(state, next + 1, depth + 1) : next;
}

/* Not inline assembly, on which pocl 5 and 6 crash. Nor static, which OpenCL C 1.1 lacks. */
static const char anchor_function[] = "__attribute__((noinline, convergent, noduplicate)) int "
                                      "__ferry_anchor(int __ferry_given) { volatile int __ferry_kept = __ferry_given; "
                                      "return __ferry_kept; } ";

/* The analysis stops at a divergent branch if neither side is the join. No block is so large, and pocl removes both
 * tests once it knows the block. The types differ so that the optimiser cannot merge the two sides. */
static const char kernel_fork[] = "if (get_local_id(0) > 0xffffff) { volatile int __ferry_never = 0; } "
                                  "else if (get_local_id(1) > 0xffffff) { volatile char __ferry_never = 0; } ";

/* Passing the flag through it hides that value, so that no jump is led past the test that follows. */
static void write_anchor(rewriter *state, bool hides_flag)
{
    text_add(state->out.writer.code,
             hides_flag ? "__ferry_jump = __ferry_anchor(__ferry_jump); " : "__ferry_anchor(0); ");
}

static void write_goto(rewriter *state, const region *within)
{
    text_format(state->out.writer.code, "goto __ferry_end_%u_%u; ", within->number, within->last_end);
}

static void write_ends(rewriter *state, const region *ended)
{
    for (unsigned end = ended->last_end + 1; end-- > 0;) {
        text_format(state->out.writer.code, "__ferry_end_%u_%u: ", ended->number, end);
        write_anchor(state, ended->last_end > 0);
    }
}

/* A barrier is as good an end as an anchor, and costs no call. But pocl 5 and 6 crash on a value that comes into a join
 * straight from a barrier, so this stands at the end of a branch. A loop needs none. */
static const char after_barrier[] = "{ volatile char __ferry_after = 0; } ";

static bool ends_in_barrier(const outline *program, uint32_t place, uint32_t end)
{
    const uint32_t semicolon = end - 1 - outline_is(program, end - 1, "}");
    const uint32_t name = program->items[semicolon - 1].partner - 1;
    return outline_is(program, semicolon, ";") && outline_is(program, semicolon - 1, ")") &&
           outline_is(program, name, "barrier") &&
           (name == place || (outline_is(program, place, "{") && OUTLINE_IS_ANY(program, name - 1, ";", "{", "}")));
}

/* Leaves the braces that it has put round the statement open. */
static statement write_region(rewriter *state, uint32_t keyword, uint32_t place, jumps redirected)
{
    region inner = {.number = state->regions++, .redirected = redirected};
    write_through(&state->out, place - 1);
    text_add(state->out.writer.code, "{ ");
    if (outline_is(state->out.program, keyword, "if"))
        write_anchor(state, false);
    const statement written = write_statement(state, place, &inner, true);
    write_through(&state->out, written.next - 1);
    if (written.leaves_by || !ends_in_barrier(state->out.program, place, written.next))
        write_ends(state, &inner);
    else if (OUTLINE_IS_ANY(state->out.program, keyword, "if", "switch"))
        text_add(state->out.writer.code, after_barrier);
    return written;
}

/* After a statement that has regions. `caught` are the jumps that end there. */
static statement pass_jumps_on(rewriter *state, statement written, jumps caught, const region *within)
{
    if (!written.leaves_by)
        return written;
    write_through(&state->out, written.next - 1);
    write_anchor(state, true);
    if (written.leaves_by & caught)
        text_format(state->out.writer.code, "__ferry_jump &= ~%d; ", (int)caught);
    written.leaves_by &= ~caught;
    if (written.leaves_by) {
        text_add(state->out.writer.code, "if (__ferry_jump) ");
        write_goto(state, within);
    }
    return written;
}

/* pocl may put a barrier of its own at the start of either branch, so both are regions. An anchor at the start keeps
 * the optimiser from giving a branch a second way in. */
static statement write_if_with_regions(rewriter *state, uint32_t keyword, uint32_t end, const region *within)
{
    statement whole = {outline_after(state->out.program, keyword + 1) - 1, STAYS};
    while (whole.next < end) {
        const statement branch = write_region(state, keyword, whole.next + 1, within->redirected);
        text_add(state->out.writer.code, "} ");
        whole = (statement){branch.next, whole.leaves_by | branch.leaves_by};
    }
    return pass_jumps_on(state, whole, STAYS, within);
}

static uint32_t body_of(const outline *program, uint32_t keyword)
{
    return outline_is(program, keyword, "do") ? keyword + 1 : outline_after(program, keyword + 1);
}

static jumps caught_by(const outline *program, uint32_t keyword)
{
    if (outline_is(program, keyword, "if"))
        return STAYS;
    return outline_is(program, keyword, "switch") ? BREAKS : BREAKS | CONTINUES;
}

static statement write_loop_or_switch(rewriter *state, uint32_t keyword, uint32_t end, const region *within)
{
    const outline *program = state->out.program;
    const jumps caught = caught_by(program, keyword);
    const statement written = write_region(state, keyword, body_of(program, keyword), within->redirected | caught);
    if (written.leaves_by && caught & CONTINUES)
        text_format(state->out.writer.code, "__ferry_jump &= ~%d; if (__ferry_jump) break; ", CONTINUES);
    text_add(state->out.writer.code, "} ");
    return pass_jumps_on(state, (statement){end, written.leaves_by}, caught, within);
}

/* An `if`, a loop or a switch, of which only the jumps change. Those of the outermost meet its other paths right after
 * it, or pocl would take one of its branches for the start of the next barrier's. */
static statement write_without_regions(rewriter *state, uint32_t keyword, uint32_t end, const region *within,
                                       bool is_outermost)
{
    const outline *program = state->out.program;
    region inside = is_outermost ? (region){.number = state->regions++} : *within;
    inside.redirected = within->redirected & ~caught_by(program, keyword);
    statement written = write_statement(state, body_of(program, keyword), &inside, false);
    if (outline_is(program, keyword, "if") && written.next < end)
        written.leaves_by |= write_statement(state, written.next + 1, &inside, false).leaves_by;
    written.next = end;
    if (!is_outermost || !written.leaves_by)
        return written;
    write_through(&state->out, end - 1);
    write_ends(state, &inside);
    return pass_jumps_on(state, written, STAYS, within);
}

static statement write_simple_statement(rewriter *state, uint32_t place, uint32_t end, const region *within)
{
    const outline *program = state->out.program;
    const jumps kind = outline_is(program, place, "return")     ? RETURNS
                       : outline_is(program, place, "break")    ? BREAKS
                       : outline_is(program, place, "continue") ? CONTINUES
                                                                : STAYS;
    if (!(kind & within->redirected))
        return (statement){end, STAYS};
    write_up_to(&state->out, place);
    state->out.written++;
    text_add(state->out.writer.code, kind == RETURNS && state->has_result ? "{ __ferry_result = (" : "{ ");
    write_up_to(&state->out, end - 1);
    state->out.written++;
    text_format(state->out.writer.code, "%s; __ferry_jump = %d; ", kind == RETURNS && state->has_result ? ")" : "",
                (int)kind);
    write_anchor(state, false);
    write_goto(state, within);
    text_add(state->out.writer.code, "} ");
    return (statement){end, kind};
}

static jumps write_sequence(rewriter *state, uint32_t place, uint32_t end, region *within, bool is_outermost)
{
    jumps leaves_by = STAYS;
    while (place < end) {
        const statement written = write_statement(state, place, within, is_outermost);
        leaves_by |= written.leaves_by;
        place = written.next;
    }
    return leaves_by;
}

/* `is_outermost`: no condition stands between the statement and its region. */
static statement write_statement(rewriter *state, uint32_t labelled, region *within, bool is_outermost)
{
    const outline *program = state->out.program;
    const uint32_t place = start_of_statement(program, labelled);
    const uint32_t end = end_of_statement(state, place, state->depth);
    if (state->is_too_deep)
        return (statement){end, STAYS};
    if (is_outermost && OUTLINE_IS_ANY(program, labelled, "case", "default")) {
        write_through(&state->out, labelled - 1);
        write_anchor(state, false);
    }
    const bool is_sequence = outline_is(program, place, "{");
    statement written = {end, STAYS};
    state->depth++;
    if (is_sequence)
        written.leaves_by = write_sequence(state, place + 1, end - 1, within, is_outermost);
    else if (!OUTLINE_IS_ANY(program, place, "if", "for", "while", "do", "switch"))
        written = write_simple_statement(state, place, end, within);
    else if (!has_barrier(state, outline_is(program, place, "if") ? body_of(program, place) : place, end))
        written = write_without_regions(state, place, end, within, is_outermost);
    else if (outline_is(program, place, "if"))
        written = write_if_with_regions(state, place, end, within);
    else
        written = write_loop_or_switch(state, place, end, within);
    state->depth--;
    if (is_outermost && OUTLINE_IS_ANY(program, place, "if", "for", "while", "switch")) {
        write_through(&state->out, end - 1);
        write_anchor(state, false);
    }
    within->last_end += is_outermost && !is_sequence && written.leaves_by;
    return written;
}

static void declare_result(rewriter *state, const declaration *function)
{
    const outline *program = state->out.program;
    text_format(state->out.writer.code, "__typeof__(%s(", outline_spelling(program, function->name));
    for (uint32_t link = function->next_parameter; link; link = program->declarations[link].next_parameter)
        text_format(state->out.writer.code, "%s%s", link == function->next_parameter ? "" : ", ",
                    outline_spelling(program, program->declarations[link].name));
    text_add(state->out.writer.code, ")) __ferry_result; ");
}

static bool returns_early(const outline *program, uint32_t brace)
{
    const uint32_t closing = program->items[brace].partner;
    uint32_t first = brace;
    while (first < closing && !outline_is(program, first, "return"))
        first++;
    return first < closing &&
           (!OUTLINE_IS_ANY(program, first - 1, ";", "{", "}") || end_of_simple_statement(program, first) != closing);
}

static void write_function(rewriter *state, const declaration *function)
{
    const outline *program = state->out.program;
    const uint32_t closing = program->items[function->body].partner;
    const declared_type *type = &function->type;
    const bool is_void = type->pointers == 0 && type->base && strcmp(type->base->spelling, "void") == 0;
    region body = {.number = state->regions++, .redirected = returns_early(program, function->body) ? RETURNS : STAYS};
    state->has_result = !is_void && body.redirected;

    write_past_brace(&state->out, function->body);
    text_add(state->out.writer.code, "int __ferry_jump = 0; ");
    if (function->is_kernel)
        text_add(state->out.writer.code, kernel_fork);
    if (state->has_result)
        declare_result(state, function);
    const jumps leaves_by = write_sequence(state, function->body + 1, closing, &body, true);
    write_up_to(&state->out, closing);
    if (leaves_by)
        write_ends(state, &body);
    if (state->has_result)
        text_add(state->out.writer.code, "return __ferry_result; ");
}

ferry_status single_exits_add(const outline *program, text *rewritten)
{
    const symbol *promise = symbols_find(&program->expanded.symbols, "FERRY_SUITS_POCL_");
    if (promise && promise->times_set > 0)
        return FERRY_OK;
    uint32_t *barriers_before = traits_count_barriers(program);
    if (!barriers_before)
        return error_out_of_host_memory();
    rewriter state = {.out = {.program = program, .writer.code = rewritten}, .barriers_before = barriers_before};
    text_add(rewritten, anchor_function);
    for (uint32_t place = program->first; place < program->end && !state.is_too_deep; place++) {
        const declaration *meant = outline_meaning(program, place);
        if (meant->body && meant->name == place &&
            has_barrier(&state, meant->body, program->items[meant->body].partner))
            write_function(&state, meant);
    }
    free(barriers_before);
    if (state.is_too_deep)
        return error_set(FERRY_ERR_LIMIT, "a function with a barrier nests its statements more than %d deep",
                         MAX_DEPTH);
    if (state.out.written > 0)
        write_rest(&state.out);
    else
        text_free(rewritten);
    return FERRY_OK;
}
