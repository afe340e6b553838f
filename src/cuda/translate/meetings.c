/* The places where threads wait for each other, in the macros of opencl/warps_ptx.h and opencl/warps_local.h.
 * In a kernel whose threads take turns, each place has a number, and the numbers rise through the kernel. */
#include "cuda/translate/writer.h"

static const char *argument(writer *out, unsigned index)
{
    return value_of(out, LLVMGetOperand(out->current, index));
}

/* `how` is the macro for a kernel whose threads stay together. With _IN_TURN it takes the place's number first. */
static void meet(writer *out, const char *how, const char *arguments)
{
    if (out->divergence.takes_turns)
        write_statement(out, "%s_IN_TURN(%u%s%s);", how, ++out->turn_count, *arguments ? ", " : "", arguments);
    else
        write_statement(out, "%s(%s);", how, arguments);
    out->lanes = LANES_TOGETHER;
}

void write_barrier(writer *out)
{
    meet(out, "BARRIER", "");
}

void write_lockstep(writer *out)
{
    meet(out, "LOCKSTEP", "");
    write_line(out, "KEEP_ORDER;");
}

void write_barrier_count(writer *out)
{
    out->uses_scratch = true;
    meet(out, "BARRIER_COUNT", FORMAT(out, "%s, %s", variable_of(out, out->current), argument(out, 0)));
}

void write_warp_operation(writer *out, const char *function)
{
    out->uses_scratch = true;
    meet(out, "EXCHANGE", FORMAT(out, "%s, %s", argument(out, 0), argument(out, 1)));
    text arguments = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(out->current); i++)
        text_format(&arguments, ", %s", argument(out, i));
    assign(out, FORMAT(out, "%s(&self%s)", function, arena_keep(out->state->memory, &arguments)));
    out->lanes = LANES_APART; /* the mask may name only some of them */
}

void write_active_mask(writer *out, const char *function)
{
    out->uses_scratch = true;
    meet(out, "CONVERGE", "");
    assign(out, FORMAT(out, "%s(&self)", function));
}

void meet_before_access(writer *out)
{
    const bool reads = has_opcode(out->current, LLVMLoad);
    const bool must_meet = out->lanes == LANES_APART || (out->lanes == LANES_READING && !reads);
    if (must_meet && is_in_lockstep(&out->spaces, out->current))
        meet(out, "LOCKSTEP", "");
    if (spaces_of(&out->spaces, LLVMGetOperand(out->current, reads ? 0 : 1)) & SPACE_SHARED)
        out->lanes = reads && out->lanes != LANES_APART ? LANES_READING : LANES_APART;
}

void meet_after_access(writer *out)
{
    if (is_in_lockstep(&out->spaces, out->current))
        meet(out, "LOCKSTEP", "");
}

/* A thread that resumes in the middle of a loop would give it a second entry, which some compilers get wrong. So each
 * round starts from the top again. */
void meet_at_loop_start(writer *out, const flow_block *header)
{
    if (out->divergence.takes_turns && traits_of_loop(out->state, &out->flow, &out->spaces, header).may_wait)
        write_line(out, "RESUME(%u);", ++out->turn_count);
}

void meet_at_loop_end(writer *out, const flow_block *header)
{
    if (!out->divergence.takes_turns)
        return;
    const loop_traits traits = traits_of_loop(out->state, &out->flow, &out->spaces, header);
    if (traits.may_spin)
        meet(out, "YIELD", "");
    else if (traits.has_lockstep)
        meet(out, "LOCKSTEP", "");
}

void write_exit(writer *out)
{
    write_line(out, out->divergence.takes_turns ? "LEAVE_TURNS;" : "return;");
}
