/* Some programs read what another lane has just written, with no barrier between. That is a race, but it works on
 * NVIDIA's devices, where a warp's lanes run in lockstep. This pass looks for such pairs of accesses by comparing their
 * addresses, and synchronises the warp before each. A false match costs only time. Volatile shared memory needs no
 * search, since synchronisation.c treats every access to it so. */
#include "cuda/translate/flow.h"
#include "cuda/translate/linear.h"
#include "cuda/translate/passes.h"
#include "cuda/translate/primitives.h"
#include "cuda/translate/variables.h"

#include <stdlib.h>

enum {
    LANES = 32
};

typedef struct {
    LLVMValueRef instruction;
    LLVMValueRef array;
    const flow_block *block;
    linear_form address;
    size_t order; /* in the kernel */
    bool may_race;
    const flow_block *loop; /* the innermost loop that also holds an access that it may race with */
} memory_access;

typedef struct {
    translator *state;
    control_flow flow;
    table accesses;
    table varying;             /* values that are computed from a thread's index */
    memory_access **last_from; /* by a block's index: whose search came there last */
    const flow_block **pending;
    unsigned pending_count;
} search;

static void find_varying(search *work, LLVMValueRef kernel)
{
    for (size_t known = SIZE_MAX; known != work->varying.count;) {
        known = work->varying.count;
        EACH_INSTRUCTION (instruction, kernel) {
            bool varies =
                primitive_called_by(instruction).kind == PRIMITIVE_THREAD_INDEX || has_opcode(instruction, LLVMAlloca);
            for (unsigned i = 0; i < operand_count(instruction) && !varies; i++)
                varies = table_find(&work->varying, LLVMGetOperand(instruction, i)) != NULL;
            if (varies)
                *TABLE_ENTRY(work->state->memory, &work->varying, instruction, bool) = true;
        }
    }
}

/* Not a compare-and-swap, whose loop is right whatever it has read before. */
static bool is_atomic_update(LLVMValueRef instruction)
{
    return has_opcode(instruction, LLVMAtomicRMW) || primitive_called_by(instruction).kind == PRIMITIVE_ATOMIC;
}

/* NULL unless the instruction is an access that this pass looks at. */
static LLVMValueRef address_of(LLVMValueRef instruction)
{
    if (is_atomic_update(instruction))
        return is_shared_variable(base_of(LLVMGetOperand(instruction, 0))) ? LLVMGetOperand(instruction, 0) : NULL;
    if (!has_opcode(instruction, LLVMLoad) && !has_opcode(instruction, LLVMStore))
        return NULL;
    LLVMValueRef address = LLVMGetOperand(instruction, operand_count(instruction) - 1);
    LLVMValueRef array = base_of(address);
    return (is_shared_variable(array) ? LLVMGetVolatile(instruction) : LLVMIsAAllocaInst(array) != NULL) ? NULL
                                                                                                         : address;
}

static void find_accesses(search *work, const flow_block *block)
{
    EACH_IN_BLOCK (instruction, block->code) {
        LLVMValueRef address = address_of(instruction);
        const size_t order = work->accesses.count;
        if (address)
            *TABLE_ENTRY(work->state->memory, &work->accesses, instruction, memory_access) =
                (memory_access){.instruction = instruction,
                                .array = base_of(address),
                                .block = block,
                                .address = linear_form_of(work->state, address),
                                .order = order};
    }
}

/* threadIdx.x, or its remainder. */
static bool is_lane_index(LLVMValueRef value)
{
    if (has_opcode(value, LLVMAnd) || has_opcode(value, LLVMURem) || has_opcode(value, LLVMSRem))
        value = LLVMGetOperand(value, 0);
    return primitive_called_by(value).kind == PRIMITIVE_THREAD_INDEX && LLVMIsNull(LLVMGetOperand(value, 0));
}

/* A loop's variable that is halved or doubled, as the distance in a reduction or a scan is. */
static bool is_geometric(LLVMValueRef value)
{
    for (unsigned i = 0; has_opcode(value, LLVMPHI) && i < LLVMCountIncoming(value); i++) {
        LLVMValueRef next = LLVMGetIncomingValue(value, i);
        const LLVMOpcode opcode = LLVMGetInstructionOpcode(next);
        if ((opcode == LLVMMul || opcode == LLVMUDiv || opcode == LLVMSDiv || opcode == LLVMShl || opcode == LLVMLShr ||
             opcode == LLVMAShr) &&
            LLVMGetOperand(next, 0) == value)
            return true;
    }
    return false;
}

/* How far apart two neighbouring lanes' addresses are, or 0 if the address does not say. */
static int64_t lane_stride(const linear_form *address)
{
    for (unsigned i = 0; i < address->count; i++)
        if (is_lane_index(address->terms[i].value))
            return llabs(address->terms[i].factor);
    return 0;
}

/* Whether one lane's address may be a nearby lane's. Both addresses grow by `stride` from lane to lane. They are taken
 * to be the thread's own unless they differ by a few lanes, as s[t] does from s[t + 16] and s[t + step]. */
static bool is_neighbouring_lane(const search *work, const linear_form *distance, int64_t stride)
{
    if (distance->count == 0)
        return distance->constant != 0 && distance->constant % stride == 0 &&
               llabs(distance->constant) < LANES * stride;
    for (unsigned i = 0; i < distance->count; i++) {
        const term part = distance->terms[i];
        const bool is_near = llabs(part.factor) >= stride && llabs(part.factor) < LANES * stride;
        if (is_near && !has_opcode(part.value, LLVMMul) &&
            (is_geometric(part.value) || table_find(&work->varying, part.value)))
            return true;
    }
    return false;
}

static const flow_block *common_loop(const flow_block *a, const flow_block *b)
{
    const flow_block *loop = a->loop;
    while (loop && !is_in_loop(b, loop))
        loop = loop->outer;
    return loop;
}

static bool has_varying_term(const search *work, const linear_form *form)
{
    for (unsigned i = 0; i < form->count; i++)
        if (table_find(&work->varying, form->terms[i].value))
            return true;
    return false;
}

/* Most kernels that update global memory in place have no race, and would be much slower for a false match. So this
 * knows only the two usual forms: a reduction or a scan, and one lane that gathers what the others have stored. */
static bool may_cross_lanes_in_global(const search *work, const memory_access *first, const memory_access *second)
{
    const linear_form distance = subtract_forms(second->address, &first->address);
    const int64_t stride = lane_stride(&first->address);
    if (stride && !has_varying_term(work, &distance))
        return is_neighbouring_lane(work, &distance, stride);
    return has_opcode(first->instruction, LLVMStore) && has_varying_term(work, &first->address) &&
           !has_varying_term(work, &second->address) && !common_loop(first->block, second->block);
}

/* A warp clears its counters, adds to them and reads them. Correct kernels have two other pairs: a read that decides
 * whether to update, and a counter that gives out places in the same array. */
static bool may_cross_lanes_by_atomic(const search *work, const memory_access *first, const memory_access *second)
{
    const bool is_cleared = has_opcode(first->instruction, LLVMStore);
    const bool is_read = has_opcode(second->instruction, LLVMLoad) && second->order > first->order;
    if (!is_cleared && !is_read)
        return false;
    const memory_access *update = is_cleared ? second : first;
    const linear_form distance = subtract_forms(second->address, &first->address);
    if (distance.count == 0 && !lane_stride(&first->address))
        return distance.constant == 0;
    if (!has_varying_term(work, &distance))
        return lane_stride(&first->address) && is_neighbouring_lane(work, &distance, lane_stride(&first->address));
    return !LLVMGetFirstUse(update->instruction) || has_varying_term(work, &update->address);
}

static bool may_cross_lanes(const search *work, const memory_access *first, const memory_access *second)
{
    if (is_atomic_update(first->instruction) || is_atomic_update(second->instruction))
        return may_cross_lanes_by_atomic(work, first, second);
    if (!is_shared_variable(first->array))
        return may_cross_lanes_in_global(work, first, second);
    const linear_form distance = subtract_forms(second->address, &first->address);
    const int64_t stride = lane_stride(&first->address);
    if (stride && !lane_stride(&distance))
        return is_neighbouring_lane(work, &distance, stride);
    if (has_varying_term(work, &distance))
        return true;
    /* Under a condition, one lane may store what all load. */
    return first->block != second->block && distance.count == 0 && distance.constant == 0;
}

static void mark_racing(memory_access *access, const flow_block *loop)
{
    if (!access->may_race || (loop && is_in_loop(loop, access->loop)))
        access->loop = loop;
    access->may_race = true;
}

/* Compares `from` with the accesses of the other kind from `start` on, and queues the next basic blocks unless a
 * synchronisation comes first. */
static void search_block(search *work, memory_access *from, const flow_block *block, LLVMValueRef start)
{
    for (LLVMValueRef instruction = start; instruction; instruction = LLVMGetNextInstruction(instruction)) {
        memory_access *to = table_find(&work->accesses, instruction);
        if (to && to->array == from->array && opcode_of(instruction) != opcode_of(from->instruction) &&
            may_cross_lanes(work, from, to)) {
            mark_racing(from, common_loop(from->block, block));
            mark_racing(to, common_loop(from->block, block));
        }
        const primitive_kind kind = primitive_called_by(instruction).kind;
        if (kind == PRIMITIVE_BARRIER || kind == PRIMITIVE_BARRIER_COUNT || kind == PRIMITIVE_WARP)
            return;
    }
    for (unsigned i = 0; i < block->successors.count; i++) {
        const flow_block *next = block->successors.blocks[i];
        if (work->last_from[next->index] != from)
            work->pending[work->pending_count++] = next;
        work->last_from[next->index] = from;
    }
}

/* Searches from every store and update, but only from the loads that may race, since a correct reduction has a load and
 * then a store too. */
static void search_from_each(search *work, LLVMValueRef kernel, LLVMOpcode opcode)
{
    EACH_INSTRUCTION (instruction, kernel) {
        memory_access *from = has_opcode(instruction, opcode) ? table_find(&work->accesses, instruction) : NULL;
        if (!from || (opcode == LLVMLoad && !from->may_race))
            continue;
        search_block(work, from, from->block, instruction);
        while (work->pending_count > 0) {
            const flow_block *block = work->pending[--work->pending_count];
            search_block(work, from, block, LLVMGetFirstInstruction(block->code));
        }
    }
}

static void insert_warp_sync(translator *state, LLVMValueRef instruction)
{
    LLVMValueRef previous = LLVMGetPreviousInstruction(instruction);
    if (previous && primitive_called_by(previous).kind == PRIMITIVE_LOCKSTEP)
        return;
    LLVMTypeRef type = LLVMFunctionType(LLVMVoidTypeInContext(state->context), NULL, 0, false);
    LLVMValueRef function = LLVMGetNamedFunction(state->module, LOCKSTEP_SYMBOL);
    LLVMPositionBuilderBefore(state->builder, instruction);
    LLVMBuildCall2(state->builder, type, function ? function : LLVMAddFunction(state->module, LOCKSTEP_SYMBOL, type),
                   NULL, 0, "");
}

/* One synchronisation serves a run of loads, or of stores. It goes outside any loop that holds only one access of the
 * pair. */
static void add_warp_syncs(search *work, const flow_block *block)
{
    LLVMOpcode served = 0;
    EACH_IN_BLOCK (instruction, block->code) {
        const memory_access *access = table_find(&work->accesses, instruction);
        if (!access || !access->may_race)
            continue;
        if (access->loop == block->loop) {
            if (served != opcode_of(instruction))
                insert_warp_sync(work->state, instruction);
            served = opcode_of(instruction);
            continue;
        }
        const flow_block *header = block->loop;
        while (header->outer != access->loop)
            header = header->outer;
        for (unsigned i = 0; i < header->predecessors.count; i++)
            if (!is_in_loop(header->predecessors.blocks[i], header))
                insert_warp_sync(work->state, LLVMGetBasicBlockTerminator(header->predecessors.blocks[i]->code));
    }
}

void find_unmarked_lockstep(translator *state, LLVMValueRef kernel)
{
    search work = {.state = state, .flow = analyse_flow(state, kernel)};
    for (unsigned i = 0; i < work.flow.count; i++)
        find_accesses(&work, work.flow.blocks[i]);
    if (work.accesses.count == 0)
        return;
    work.last_from = ARENA_ARRAY(state->memory, memory_access *, work.flow.count);
    work.pending = ARENA_ARRAY(state->memory, const flow_block *, work.flow.count);
    find_varying(&work, kernel);
    search_from_each(&work, kernel, LLVMStore);
    search_from_each(&work, kernel, LLVMAtomicRMW);
    search_from_each(&work, kernel, LLVMCall);
    search_from_each(&work, kernel, LLVMLoad);
    for (unsigned i = 0; i < work.flow.count; i++)
        add_warp_syncs(&work, work.flow.blocks[i]);
}
