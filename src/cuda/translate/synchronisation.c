/* Writes barriers and warp operations, as the macros of opencl/warps_ptx.h and opencl/warps_local.h. In a state machine
 * each is also a resume point, and their numbers rise through the kernel. */
#include "cuda/translate/primitives.h"
#include "cuda/translate/writer.h"

static const char *argument(writer *out, unsigned index)
{
    return value_of(out, LLVMGetOperand(out->current, index));
}

/* Whether a branch may end after this barrier, with nothing between that the driver's optimiser must leave in place. On
 * pocl, such a branch in a loop makes the kernel a state machine. */
static bool may_lead_into_join(const writer *out)
{
    for (LLVMValueRef next = LLVMGetNextInstruction(out->current); next; next = LLVMGetNextInstruction(next)) {
        if (LLVMIsAStoreInst(next) || primitive_called_by(next).kind == PRIMITIVE_BARRIER)
            return false;
    }
    const flow_block *here = block_of(&out->flow, LLVMGetInstructionParent(out->current));
    const flow_block *always_reached = out->flow.blocks[0];
    while (always_reached && always_reached != here)
        always_reached = always_reached->join;
    return !here->loop && !always_reached;
}

/* `how` is the macro for a kernel whose threads stay together. Its _SUSPEND form, for a state machine, takes the resume
 * point's number first. */
static void write_sync(writer *out, const char *how, const char *arguments)
{
    if (out->divergence.is_state_machine)
        write_statement(out, "%s_SUSPEND(%u%s%s);", how, ++out->resume_point_count, *arguments ? ", " : "", arguments);
    else
        write_statement(out, "%s(%s);%s", how, arguments, may_lead_into_join(out) ? " AFTER_BARRIER" : "");
    out->lanes = LANES_TOGETHER;
}

void write_barrier(writer *out)
{
    write_sync(out, "BARRIER", "");
}

void write_lockstep(writer *out)
{
    write_sync(out, "LOCKSTEP", "");
    write_line(out, "KEEP_ORDER;");
}

void write_barrier_count(writer *out)
{
    out->uses_scratch = true;
    write_sync(out, "BARRIER_COUNT", FORMAT(out, "%s, %s", variable_of(out, out->current), argument(out, 0)));
}

void write_warp_operation(writer *out, const char *function)
{
    out->uses_scratch = true;
    write_sync(out, "EXCHANGE", FORMAT(out, "%s, %s", argument(out, 0), argument(out, 1)));
    text arguments = {0};
    for (unsigned i = 0; i < LLVMGetNumArgOperands(out->current); i++)
        text_format(&arguments, ", %s", argument(out, i));
    assign(out, FORMAT(out, "%s(&self%s)", function, arena_keep(out->state->memory, &arguments)));
    out->lanes = LANES_APART; /* the mask may name only some of them */
}

void write_active_mask(writer *out, const char *function)
{
    out->uses_scratch = true;
    write_sync(out, "CONVERGE", "");
    assign(out, FORMAT(out, "%s(&self)", function));
}

void sync_before_access(writer *out)
{
    const bool reads = has_opcode(out->current, LLVMLoad);
    const bool must_sync = out->lanes == LANES_APART || (out->lanes == LANES_READING && !reads);
    if (must_sync && is_in_lockstep(&out->spaces, out->current))
        write_sync(out, "LOCKSTEP", "");
    if (spaces_of(&out->spaces, LLVMGetOperand(out->current, reads ? 0 : 1)) & SPACE_SHARED)
        out->lanes = reads && out->lanes != LANES_APART ? LANES_READING : LANES_APART;
}

void sync_after_access(writer *out)
{
    if (is_in_lockstep(&out->spaces, out->current))
        write_sync(out, "LOCKSTEP", "");
}

/* A thread that resumes in the middle of a loop would give it a second entry, which some compilers get wrong. So each
 * round starts from the top again. */
void sync_at_loop_start(writer *out, const flow_block *header)
{
    if (out->divergence.is_state_machine && traits_of_loop(out->state, &out->flow, &out->spaces, header).may_wait)
        write_line(out, "RESUME(%u);", ++out->resume_point_count);
}

void sync_at_loop_end(writer *out, const flow_block *header)
{
    if (!out->divergence.is_state_machine)
        return;
    const loop_traits traits = traits_of_loop(out->state, &out->flow, &out->spaces, header);
    if (traits.may_spin)
        write_sync(out, "YIELD", "");
    else if (traits.has_lockstep)
        write_sync(out, "LOCKSTEP", "");
}

void write_exit(writer *out)
{
    write_line(out, out->divergence.is_state_machine ? "EXIT_STATE_MACHINE;" : "return;");
}
