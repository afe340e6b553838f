/* Writes a kernel's basic blocks, in order. Loops become `for`, which can carry a pragma, and other branches become
 * `goto`. */
#include "cuda/translate/writer.h"

static const char *label_of(writer *out, const flow_block *block)
{
    return FORMAT(out, "block%u", block->index);
}

static LLVMValueRef incoming_value(LLVMValueRef phi, const flow_block *from)
{
    unsigned i = 0;
    while (LLVMGetIncomingBlock(phi, i) != from->code)
        i++;
    return LLVMGetIncomingValue(phi, i);
}

#define EACH_PHI(name, block)                                                                   \
    for (LLVMValueRef name = LLVMGetFirstInstruction((block)->code); has_opcode(name, LLVMPHI); \
         (name) = LLVMGetNextInstruction(name))

/* An undefined value is written too, because the driver may treat a path that copies an unset variable as
 * unreachable. */
static bool changes_on_edge(LLVMValueRef phi, const flow_block *from)
{
    return incoming_value(phi, from) != phi;
}

/* A block's phis take their values all at once, so one that reads another needs the old value. */
static void write_phis(writer *out, const flow_block *from, const flow_block *to)
{
    text before = {0};
    text copies = {0};
    EACH_PHI (phi, to) {
        if (!changes_on_edge(phi, from))
            continue;
        LLVMValueRef incoming = incoming_value(phi, from);
        const char *value = value_for(out, incoming, phi);
        if (has_opcode(incoming, LLVMPHI) && LLVMGetInstructionParent(incoming) == to->code) {
            const char *old = new_name(out, "old");
            text_format(&out->declarations, "    %s %s;\n", type_of(out, phi), old);
            text_format(&before, "%s = %s; ", old, value);
            value = old;
        }
        text_format(&copies, "%s%s = %s;", copies.length ? " " : "", variable_of(out, phi), value);
    }
    if (copies.length)
        write_line(out, "%s%s", text_view(&before), text_view(&copies));
    text_free(&before);
    text_free(&copies);
}

static bool is_back_edge(const flow_block *from, const flow_block *to)
{
    return to->loop == to && is_in_loop(from, to);
}

static bool falls_through(const flow_block *from, const flow_block *to)
{
    return to->index == from->index + 1 && (!from->loop || is_in_loop(to, from->loop));
}

static void write_edge(writer *out, const flow_block *from, const flow_block *to, bool is_last)
{
    write_phis(out, from, to);
    if (is_back_edge(from, to))
        sync_at_loop_end(out, to);
    if (is_back_edge(from, to) && from->loop == to)
        write_line(out, "continue;");
    else if (!is_last || !falls_through(from, to))
        write_line(out, "goto %s;", label_of(out, to));
}

static void write_conditional_edge(writer *out, const flow_block *from, const flow_block *to, const char *condition)
{
    write_statement(out, "if (%s) {", without_parentheses(out, condition));
    out->depth++;
    write_edge(out, from, to, false);
    out->depth--;
    write_line(out, "}");
}

static void write_branch(writer *out, const flow_block *block)
{
    flow_block *const *targets = block->successors.blocks;
    if (block->successors.count == 1) {
        write_edge(out, block, targets[0], true);
        return;
    }
    const char *condition = value_of(out, LLVMGetCondition(out->current));
    const bool is_inverted = falls_through(block, targets[0]);
    write_conditional_edge(out, block, targets[is_inverted], is_inverted ? FORMAT(out, "!%s", condition) : condition);
    write_edge(out, block, targets[!is_inverted], true);
}

/* This is written as a chain of `if`, because a `switch` would capture the `case` labels at which a state machine
 * resumes. The driver's compiler turns it back into one. */
static void write_switch(writer *out, const flow_block *block)
{
    const char *value = value_of(out, LLVMGetOperand(out->current, 0));
    const char *test = is_wide(LLVMTypeOf(LLVMGetOperand(out->current, 0))) ? "all" : "";
    for (unsigned i = 1; i < block->successors.count; i++)
        write_conditional_edge(
            out, block, block->successors.blocks[i],
            FORMAT(out, "%s(%s == %s)", test, value, value_of(out, LLVMGetOperand(out->current, 2 * i))));
    write_edge(out, block, block->successors.blocks[0], true);
}

static void write_selection(writer *out)
{
    LLVMValueRef selection = out->current;
    const char *choice = FORMAT(out, "%s ? %s : %s", value_of(out, LLVMGetOperand(selection, 0)),
                                value_for(out, LLVMGetOperand(selection, 1), selection),
                                value_for(out, LLVMGetOperand(selection, 2), selection));
    const bool is_promoted = kind_of(selection) != LLVMVectorTypeKind && size_of(out->state, LLVMTypeOf(selection)) < 4;
    define(out, is_promoted ? FORMAT(out, "(%s)(%s)", type_of(out, selection), choice) : choice);
}

static void write_fence(writer *out)
{
    write_statement(out, "cuda_fence_device();");
}

static void write_member(writer *out)
{
    LLVMValueRef whole = LLVMGetOperand(out->current, 0);
    if (has_opcode(whole, LLVMAtomicCmpXchg)) {
        write_compare_and_swap(out);
        return;
    }
    const char *member =
        has_opcode(whole, LLVMCall) ? member_of_call(out, whole, LLVMGetIndices(out->current)[0]) : NULL;
    if (member)
        define(out, FORMAT(out, "(%s)(%s)", type_of(out, out->current), member));
    else if (!out->state->error_count) /* or the call has been refused */
        refuse(out->state, out->current, "this struct cannot be taken apart. Pass it by reference instead.");
}

static void write_instruction(writer *out, const flow_block *block)
{
    static void (*const writers[])(writer *) = {
        [LLVMRet] = write_exit,
        [LLVMUnreachable] = write_exit,
        [LLVMFNeg] = write_real_operation,
        [LLVMAlloca] = write_local_variable,
        [LLVMLoad] = write_load,
        [LLVMStore] = write_store,
        [LLVMGetElementPtr] = write_element_address,
        [LLVMICmp] = write_comparison,
        [LLVMFCmp] = write_comparison,
        [LLVMCall] = write_call,
        [LLVMSelect] = write_selection,
        [LLVMExtractElement] = write_element_operation,
        [LLVMInsertElement] = write_element_operation,
        [LLVMExtractValue] = write_member,
        [LLVMFreeze] = write_conversion,
        [LLVMFence] = write_fence,
        [LLVMAtomicCmpXchg] = write_compare_and_swap,
        [LLVMAtomicRMW] = write_atomic_operation,
    };
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(out->current);
    if (write_wide_operation(out))
        return;
    if (opcode < sizeof writers / sizeof *writers && writers[opcode])
        writers[opcode](out);
    else if (opcode == LLVMBr)
        write_branch(out, block);
    else if (opcode == LLVMSwitch)
        write_switch(out, block);
    else if (LLVMIsACastInst(out->current))
        write_conversion(out);
    else if (LLVMIsABinaryOperator(out->current) && kind_of(out->current) == LLVMIntegerTypeKind)
        write_integer_operation(out);
    else if (LLVMIsABinaryOperator(out->current) && kind_of(out->current) != LLVMVectorTypeKind)
        write_real_operation(out);
    else if (opcode != LLVMPHI)
        refuse(out->state, out->current,
               "OpenCL has nothing like this operation. Use plain C++ without GNU extensions.");
}

static bool needs_label(const flow_block *block)
{
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        const flow_block *from = block->predecessors.blocks[i];
        const bool continues = is_back_edge(from, block) && from->loop == block;
        const bool is_one_edge =
            from->successors.count == 1 || (has_opcode(LLVMGetBasicBlockTerminator(from->code), LLVMBr) &&
                                            from->successors.blocks[0] != from->successors.blocks[1]);
        if (!continues && !(is_one_edge && falls_through(from, block)))
            return true;
    }
    return false;
}

/* The macro for the user's #pragma unroll, which clang notes on the branch back, or NULL. */
static const char *unrolling_of(writer *out, const flow_block *latch)
{
    const unsigned kind = LLVMGetMDKindIDInContext(out->state->context, "llvm.loop", strlen("llvm.loop"));
    LLVMValueRef notes = LLVMGetMetadata(LLVMGetBasicBlockTerminator(latch->code), kind);
    for (unsigned i = 1; notes && i < operand_count(notes); i++) {
        LLVMValueRef note = LLVMGetOperand(notes, i);
        if (!note || !LLVMIsAMDNode(note) || operand_count(note) == 0)
            continue;
        LLVMValueRef key = LLVMGetOperand(note, 0);
        if (is_string(key, "llvm.loop.unroll.enable") || is_string(key, "llvm.loop.unroll.full"))
            return "UNROLL_ON_GPU";
        if (is_string(key, "llvm.loop.unroll.disable"))
            return "UNROLL_BY(1)";
        if (is_string(key, "llvm.loop.unroll.count"))
            return FORMAT(out, "UNROLL_BY(%llu)", LLVMConstIntGetZExtValue(LLVMGetOperand(note, 1)));
    }
    return NULL;
}

static void open_loop(writer *out, const flow_block *header)
{
    const char *unrolling = NULL;
    for (unsigned i = 0; i < header->predecessors.count && !unrolling; i++)
        if (is_back_edge(header->predecessors.blocks[i], header))
            unrolling = unrolling_of(out, header->predecessors.blocks[i]);
    write_line(out, "%s%sfor (;;) {", unrolling ? unrolling : "", unrolling ? " " : "");
    out->depth++;
    sync_at_loop_start(out, header);
}

void write_body(writer *out)
{
    for (unsigned i = 0; i < out->flow.count; i++) {
        const flow_block *block = out->flow.blocks[i];
        if (needs_label(block)) {
            out->depth--;
            write_line(out, "%s:;", label_of(out, block));
            out->depth++;
        }
        if (block->loop == block)
            open_loop(out, block);
        out->lanes = LANES_APART;
        EACH_IN_BLOCK (instruction, block->code) {
            out->current = instruction;
            write_instruction(out, block);
        }
        const flow_block *next = i + 1 < out->flow.count ? out->flow.blocks[i + 1] : NULL;
        for (const flow_block *loop = block->loop; loop && !(next && is_in_loop(next, loop)); loop = loop->outer) {
            out->depth--;
            write_line(out, "}");
        }
    }
}
