#include "cuda/translate/divergence.h"

#include "cuda/translate/primitives.h"

enum {
    MAX_BARRIER_PATHS = 2
};

typedef struct {
    arena *memory;
    const control_flow *flow;
    const pointer_spaces *spaces;
    table varying;      /* values that may differ between the threads of a block, and branches on them */
    bool *is_divergent; /* by basic block: only some threads may be in it, or they may be in different iterations */
    bool *is_join;      /* threads may arrive by different edges */
} analysis;

static bool is_access(LLVMValueRef instruction)
{
    return has_opcode(instruction, LLVMLoad) || has_opcode(instruction, LLVMStore);
}

bool is_in_lockstep(const pointer_spaces *spaces, LLVMValueRef instruction)
{
    return is_access(instruction) && LLVMGetVolatile(instruction) &&
           (spaces_of(spaces, LLVMGetOperand(instruction, operand_count(instruction) - 1)) & SPACE_SHARED);
}

/* Whether it involves just the lanes that happen to be there. */
static bool needs_convergence(const pointer_spaces *spaces, LLVMValueRef instruction)
{
    const primitive_kind kind = primitive_called_by(instruction).kind;
    return kind == PRIMITIVE_ACTIVE_MASK || kind == PRIMITIVE_LOCKSTEP || is_in_lockstep(spaces, instruction);
}

static bool synchronises(const pointer_spaces *spaces, LLVMValueRef instruction)
{
    const primitive_kind kind = primitive_called_by(instruction).kind;
    return kind == PRIMITIVE_BARRIER || kind == PRIMITIVE_BARRIER_COUNT || kind == PRIMITIVE_WARP ||
           needs_convergence(spaces, instruction);
}

/* Whether it reads what another thread may be writing. */
static bool polls(LLVMValueRef instruction)
{
    if (has_opcode(instruction, LLVMLoad))
        return LLVMGetVolatile(instruction) || LLVMGetOrdering(instruction) != LLVMAtomicOrderingNotAtomic;
    return has_opcode(instruction, LLVMAtomicRMW) || has_opcode(instruction, LLVMAtomicCmpXchg) ||
           primitive_called_by(instruction).kind == PRIMITIVE_ATOMIC;
}

/* Whether a block's threads all find the same at one address. Global memory that the kernel writes may change under
 * them, as a flag does that ends a search early. */
static bool is_same_for_all(const pointer_spaces *spaces, LLVMValueRef address)
{
    if (!(spaces_of(spaces, address) & (SPACE_GLOBAL | SPACE_PRIVATE)))
        return true;
    LLVMValueRef base = base_of(address);
    if (LLVMIsAGlobalVariable(base))
        return LLVMIsGlobalConstant(base);
    LLVMValueRef kernel = LLVMIsAArgument(base) ? LLVMGetParamParent(base) : NULL;
    for (unsigned i = 0; kernel && i < LLVMCountParams(kernel); i++)
        if (LLVMGetParam(kernel, i) == base)
            return parameter_attribute(kernel, i, "byval") || parameter_attribute(kernel, i, "readonly");
    return false;
}

static bool varies_by_itself(const analysis *work, LLVMValueRef instruction)
{
    if (polls(instruction) || has_opcode(instruction, LLVMAlloca))
        return true;
    if (has_opcode(instruction, LLVMLoad))
        return !is_same_for_all(work->spaces, LLVMGetOperand(instruction, 0));
    const primitive_kind kind = primitive_called_by(instruction).kind;
    return kind == PRIMITIVE_THREAD_INDEX || kind == PRIMITIVE_WARP || kind == PRIMITIVE_ACTIVE_MASK ||
           kind == PRIMITIVE_CLOCK;
}

static bool varies(const analysis *work, const flow_block *block, LLVMValueRef instruction)
{
    if (work->is_divergent[block->index] || varies_by_itself(work, instruction) ||
        (work->is_join[block->index] && has_opcode(instruction, LLVMPHI)))
        return true;
    if (primitive_called_by(instruction).kind == PRIMITIVE_BARRIER_COUNT)
        return false;
    for (unsigned i = 0; i < operand_count(instruction); i++)
        if (table_find(&work->varying, LLVMGetOperand(instruction, i)))
            return true;
    return false;
}

/* Threads diverge at `branch`. The branch of each basic block that becomes divergent is examined later, so it is enough
 * to follow the chain of joins from each successor. */
static void diverge_at(analysis *work, const flow_block *branch)
{
    for (unsigned i = 0; i < branch->successors.count; i++)
        for (const flow_block *block = branch->successors.blocks[i]; block && block != branch->join;
             block = block->join)
            work->is_divergent[block->index] = true;
    if (branch->join)
        work->is_join[branch->join->index] = true;
}

static bool propagate_through(analysis *work, const flow_block *block)
{
    bool changed = false;
    EACH_IN_BLOCK (instruction, block->code) {
        if (table_find(&work->varying, instruction) || !varies(work, block, instruction))
            continue;
        *TABLE_ENTRY(work->memory, &work->varying, instruction, bool) = true;
        changed = true;
        if (LLVMIsATerminatorInst(instruction))
            diverge_at(work, block);
    }
    return changed;
}

static bool block_synchronises(const pointer_spaces *spaces, const flow_block *block)
{
    EACH_IN_BLOCK (instruction, block->code)
        if (synchronises(spaces, instruction))
            return true;
    return false;
}

/* `since` is the basic block after which every path has passed the same barriers. `paths` counts the different
 * sequences of barriers before it. */
typedef struct {
    const flow_block *since;
    unsigned paths;
    bool has_waited; /* on any of them */
} barrier_history;

static barrier_history history_before(const flow_block *block, const barrier_history *after)
{
    barrier_history joined = {0};
    for (unsigned i = 0; i < block->predecessors.count; i++) {
        const flow_block *from = block->predecessors.blocks[i];
        if (from->index >= block->index || after[from->index].since == joined.since)
            continue;
        joined =
            (barrier_history){joined.since ? block : after[from->index].since, joined.paths + after[from->index].paths,
                              joined.has_waited || after[from->index].has_waited};
    }
    return joined.since ? joined : (barrier_history){block, 1, false};
}

/* Whether threads may have parted since a barrier that not every path to `join` has passed. */
static bool parts_before_join(const flow_block *join, const barrier_history *after, const flow_block *last_parting)
{
    for (unsigned i = 0; last_parting && i < join->predecessors.count; i++) {
        const barrier_history *from = &after[join->predecessors.blocks[i]->index];
        if (from->has_waited && from->since->index <= last_parting->index)
            return true;
    }
    return false;
}

static bool has_complex_barriers(translator *state, const analysis *work)
{
    const control_flow *flow = work->flow;
    const pointer_spaces *spaces = work->spaces;
    barrier_history *after = ARENA_ARRAY(state->memory, barrier_history, flow->count);
    const flow_block *last_parting = NULL;
    for (unsigned i = 0; i < flow->count; i++) {
        const flow_block *block = flow->blocks[i];
        after[i] = history_before(block, after);
        if (after[i].paths > MAX_BARRIER_PATHS ||
            (after[i].since == block && (block->loop || parts_before_join(block, after, last_parting))))
            return true;
        if (table_find(&work->varying, LLVMGetBasicBlockTerminator(block->code)))
            last_parting = block;
        const bool waits = block_synchronises(spaces, block);
        if (waits && block->loop && block->loop->outer && block->loop->outer->outer)
            return true;
        if (waits || (block->loop == block && traits_of_loop(state, flow, spaces, block).may_wait))
            after[i] = (barrier_history){block, after[i].paths, true};
    }
    return false;
}

kernel_divergence analyse_divergence(translator *state, const control_flow *flow, const pointer_spaces *spaces)
{
    kernel_divergence result = {0};
    for (unsigned i = 0; i < flow->count; i++) {
        const flow_block *block = flow->blocks[i];
        /* On a CPU, the thread that it waits for would never run. */
        result.is_state_machine |= block->loop == block && traits_of_loop(state, flow, spaces, block).may_spin;
        result.synchronises |= result.is_state_machine || block_synchronises(spaces, block);
    }

    analysis work = {state->memory,
                     flow,
                     spaces,
                     {0},
                     ARENA_ARRAY(state->memory, bool, flow->count),
                     ARENA_ARRAY(state->memory, bool, flow->count)};
    for (bool changed = result.synchronises; changed;) {
        changed = false;
        for (unsigned i = 0; i < flow->count; i++)
            changed |= propagate_through(&work, flow->blocks[i]);
    }
    for (unsigned i = 0; i < flow->count; i++)
        result.is_state_machine |= work.is_divergent[i] && block_synchronises(spaces, flow->blocks[i]);
    result.has_complex_barriers = result.synchronises && !result.is_state_machine && has_complex_barriers(state, &work);
    return result;
}

typedef struct {
    arena *memory;
    const control_flow *flow;
    const pointer_spaces *spaces;
    const flow_block *header;
    unsigned end; /* the index after the loop's last basic block */
    bool has_fence;
    table seen;
} loop_search;

/* The basic block of an instruction of the loop that the search has not met yet, or NULL. */
static const flow_block *visit(loop_search *search, LLVMValueRef value)
{
    const flow_block *block =
        LLVMIsAInstruction(value) ? block_of(search->flow, LLVMGetInstructionParent(value)) : NULL;
    if (!block || !is_in_loop(block, search->header) || table_find(&search->seen, value))
        return NULL;
    *TABLE_ENTRY(search->memory, &search->seen, value, bool) = true;
    return block;
}

static bool is_inner_loop_phi(const loop_search *search, const flow_block *block, LLVMValueRef value)
{
    return has_opcode(value, LLVMPHI) && block->loop == block && block != search->header;
}

/* An exchange, or a compare-and-swap that expects a constant or a parameter. */
static bool may_take_lock(LLVMValueRef instruction)
{
    if (has_opcode(instruction, LLVMAtomicCmpXchg))
        return !LLVMIsAInstruction(LLVMGetOperand(instruction, 1));
    return has_opcode(instruction, LLVMAtomicRMW) && LLVMGetAtomicRMWBinOp(instruction) == LLVMAtomicRMWBinOpXchg;
}

/* Whether each round computes the value from what it has found in that array. The retries of an inner loop do not
 * count, and neither does the outcome of a comparison. */
static bool is_read_afresh(loop_search *search, LLVMValueRef value, LLVMValueRef array)
{
    const flow_block *block = visit(search, value);
    if (!block || has_opcode(value, LLVMICmp))
        return false;
    if (has_opcode(value, LLVMLoad) || polls(value))
        return base_of(LLVMGetOperand(value, 0)) == array;
    const flow_block *inner = is_inner_loop_phi(search, block, value) ? block : NULL;
    for (unsigned i = 0; i < operand_count(value); i++) {
        const flow_block *source = inner ? block_of(search->flow, LLVMGetIncomingBlock(value, i)) : NULL;
        const bool is_retry = source && is_in_loop(source, inner);
        if (!is_retry && is_read_afresh(search, LLVMGetOperand(value, i), array))
            return true;
    }
    return false;
}

/* A compare-and-swap that expects the value that it last read only updates that value, and waits for no other thread.
 * That of printf is one. */
static bool only_updates(const loop_search *search, LLVMValueRef swap)
{
    loop_search apart = *search;
    apart.seen = (table){0};
    LLVMValueRef array = base_of(LLVMGetOperand(swap, 0));
    return primitive_called_by(array).kind == PRIMITIVE_MESSAGES ||
           is_read_afresh(&apart, LLVMGetOperand(swap, 1), array);
}

static bool depends_on_polling(loop_search *search, LLVMValueRef value);

/* Whether a poll decides a branch before `block` whose paths do not join before the basic block at `open_until`. */
static bool follows_polled_branch(loop_search *search, const flow_block *block, unsigned open_until)
{
    for (unsigned i = search->header->index; i < block->index; i++) {
        const flow_block *branch = search->flow->blocks[i];
        if ((!branch->join || branch->join->index >= open_until) &&
            depends_on_polling(search, LLVMGetBasicBlockTerminator(branch->code)))
            return true;
    }
    return false;
}

static bool polling_decides(loop_search *search, const flow_block *block, LLVMValueRef instruction)
{
    return depends_on_polling(search, instruction) || follows_polled_branch(search, block, block->index + 1);
}

/* Of the search's loop, or of one inside it. */
static bool polling_decides_exit(loop_search *search, const flow_block *header)
{
    for (unsigned i = header->index; i < search->end && is_in_loop(search->flow->blocks[i], header); i++) {
        const flow_block *block = search->flow->blocks[i];
        for (unsigned j = 0; j < block->successors.count; j++)
            if (!is_in_loop(block->successors.blocks[j], header) &&
                polling_decides(search, block, LLVMGetBasicBlockTerminator(block->code)))
                return true;
    }
    return false;
}

/* A thread may keep what it has seen so far in an array. */
static bool polling_decides_store(loop_search *search, LLVMValueRef array)
{
    for (unsigned i = search->header->index; i < search->end; i++) {
        const flow_block *block = search->flow->blocks[i];
        EACH_IN_BLOCK (instruction, block->code)
            if (has_opcode(instruction, LLVMStore) && base_of(LLVMGetOperand(instruction, 1)) == array &&
                !table_find(&search->seen, instruction) && polling_decides(search, block, instruction))
                return true;
    }
    return false;
}

static bool depends_on_polling(loop_search *search, LLVMValueRef value)
{
    const flow_block *block = visit(search, value);
    if (!block)
        return false;
    if (polls(value))
        return !has_opcode(value, LLVMAtomicCmpXchg) || !only_updates(search, value);
    if (has_opcode(value, LLVMLoad)) {
        LLVMValueRef address = LLVMGetOperand(value, 0);
        /* After a fence, even a plain load reads memory again. */
        if ((search->has_fence && (spaces_of(search->spaces, address) & (SPACE_GLOBAL | SPACE_SHARED))) ||
            polling_decides_store(search, base_of(address)))
            return true;
    }
    if (is_inner_loop_phi(search, block, value)
            ? polling_decides_exit(search, block)
            : has_opcode(value, LLVMPHI) && follows_polled_branch(search, block, block->index))
        return true;
    for (unsigned i = 0; i < operand_count(value); i++)
        if (depends_on_polling(search, LLVMGetOperand(value, i)))
            return true;
    return false;
}

loop_traits traits_of_loop(translator *state, const control_flow *flow, const pointer_spaces *spaces,
                           const flow_block *header)
{
    loop_traits traits = {0};
    loop_search search = {state->memory, flow, spaces, header, header->index, false, {0}};
    for (; search.end < flow->count && is_in_loop(flow->blocks[search.end], header); search.end++) {
        EACH_IN_BLOCK (instruction, flow->blocks[search.end]->code) {
            traits.may_wait |= synchronises(spaces, instruction) || polls(instruction);
            traits.has_lockstep |= needs_convergence(spaces, instruction);
            traits.may_spin |= may_take_lock(instruction);
            search.has_fence |= primitive_called_by(instruction).kind == PRIMITIVE_FENCE;
        }
    }
    traits.may_spin |= (traits.may_wait || search.has_fence) && polling_decides_exit(&search, header);
    traits.may_wait |= traits.may_spin;
    return traits;
}
