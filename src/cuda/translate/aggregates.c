/* Clang returns small structs as values. Each becomes a list of its leaves: the numbers and pointers in it. */
#include "cuda/translate/passes.h"

typedef struct {
    translator *state;
    table leaves; /* an array for each aggregate value */
} splitter;

typedef struct {
    LLVMTypeRef type;
    size_t offset;
} leaf_place;

static bool is_aggregate(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMStructTypeKind || LLVMGetTypeKind(type) == LLVMArrayTypeKind;
}

static size_t leaf_count(LLVMTypeRef type)
{
    if (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        return member_count(type) * leaf_count(LLVMGetElementType(type));
    if (!is_aggregate(type))
        return 1;
    size_t count = 0;
    for (unsigned i = 0; i < member_count(type); i++)
        count += leaf_count(member_type(type, i));
    return count;
}

static leaf_place place_of_leaf(const translator *state, LLVMTypeRef type, size_t leaf)
{
    size_t offset = 0;
    while (is_aggregate(type)) {
        unsigned member = 0;
        while (leaf >= leaf_count(member_type(type, member)))
            leaf -= leaf_count(member_type(type, member++));
        offset += member_offset(state, type, member);
        type = member_type(type, member);
    }
    return (leaf_place){type, offset};
}

/* The first leaf of the member that an insertvalue or an extractvalue names. */
static size_t first_leaf(LLVMValueRef instruction)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    size_t first = 0;
    for (unsigned level = 0; level < LLVMGetNumIndices(instruction); level++) {
        const unsigned member = LLVMGetIndices(instruction)[level];
        for (unsigned i = 0; i < member; i++)
            first += leaf_count(member_type(type, i));
        type = member_type(type, member);
    }
    return first;
}

/* Loads a leaf in place of `access`, or stores `value` there. */
static LLVMValueRef access_leaf(translator *state, LLVMValueRef access, leaf_place place, LLVMValueRef value)
{
    LLVMPositionBuilderBefore(state->builder, access);
    LLVMValueRef address = address_at(state, LLVMGetOperand(access, value ? 1 : 0), place.offset);
    LLVMValueRef made = value ? LLVMBuildStore(state->builder, value, address)
                              : LLVMBuildLoad2(state->builder, place.type, address, "member");
    LLVMSetAlignment(made, (unsigned)alignment_at(LLVMGetAlignment(access), place.offset));
    LLVMSetVolatile(made, LLVMGetVolatile(access));
    return made;
}

static LLVMValueRef leaf_of(splitter *work, LLVMValueRef value, size_t leaf);

static LLVMValueRef leaf_of_constant(splitter *work, LLVMValueRef constant, size_t leaf)
{
    unsigned member = 0;
    while (leaf >= leaf_count(member_type(LLVMTypeOf(constant), member)))
        leaf -= leaf_count(member_type(LLVMTypeOf(constant), member++));
    return leaf_of(work, LLVMGetAggregateElement(constant, member), leaf);
}

/* `*made` is set first, since a loop leads back to it. */
static void split_phi(splitter *work, LLVMValueRef phi, size_t leaf, LLVMValueRef *made)
{
    LLVMPositionBuilderBefore(work->state->builder, phi);
    *made = LLVMBuildPhi(work->state->builder, place_of_leaf(work->state, LLVMTypeOf(phi), leaf).type, name_of(phi));
    for (unsigned i = 0; i < LLVMCountIncoming(phi); i++) {
        LLVMValueRef incoming = leaf_of(work, LLVMGetIncomingValue(phi, i), leaf);
        LLVMBasicBlockRef block = LLVMGetIncomingBlock(phi, i);
        LLVMAddIncoming(*made, &incoming, &block, 1);
    }
}

static LLVMValueRef split_instruction(splitter *work, LLVMValueRef value, size_t leaf)
{
    translator *state = work->state;
    const leaf_place place = place_of_leaf(state, LLVMTypeOf(value), leaf);
    switch (LLVMGetInstructionOpcode(value)) {
    case LLVMInsertValue: {
        LLVMValueRef inserted = LLVMGetOperand(value, 1);
        const size_t within = leaf - first_leaf(value);
        return within < leaf_count(LLVMTypeOf(inserted)) ? leaf_of(work, inserted, within)
                                                         : leaf_of(work, LLVMGetOperand(value, 0), leaf);
    }
    case LLVMFreeze:
        return leaf_of(work, LLVMGetOperand(value, 0), leaf);
    case LLVMLoad:
        return access_leaf(state, value, place, NULL);
    case LLVMSelect: {
        LLVMValueRef then = leaf_of(work, LLVMGetOperand(value, 1), leaf);
        LLVMValueRef otherwise = leaf_of(work, LLVMGetOperand(value, 2), leaf);
        LLVMPositionBuilderBefore(state->builder, value);
        return LLVMBuildSelect(state->builder, LLVMGetOperand(value, 0), then, otherwise, "");
    }
    default: /* a compare-and-swap or an intrinsic, whose members are numbers; or a call that will be refused */
        LLVMPositionBuilderBefore(state->builder, LLVMGetNextInstruction(value));
        if (leaf_count(LLVMTypeOf(value)) == member_count(LLVMTypeOf(value)) &&
            member_type(LLVMTypeOf(value), (unsigned)leaf) == place.type)
            return LLVMBuildExtractValue(state->builder, value, (unsigned)leaf, "");
        return LLVMGetUndef(place.type);
    }
}

/* The result of a compare-and-swap or a call stays whole, for the writer to translate or refuse. */
static bool stays_whole(LLVMValueRef value)
{
    return has_opcode(value, LLVMAtomicCmpXchg) || has_opcode(value, LLVMCall);
}

static LLVMValueRef leaf_of(splitter *work, LLVMValueRef value, size_t leaf)
{
    if (has_opcode(value, LLVMExtractValue) && !stays_whole(LLVMGetOperand(value, 0)))
        return leaf_of(work, LLVMGetOperand(value, 0), first_leaf(value) + leaf);
    if (!is_aggregate(LLVMTypeOf(value)))
        return value;
    if (LLVMIsConstant(value))
        return leaf_of_constant(work, value, leaf);

    const size_t bytes = leaf_count(LLVMTypeOf(value)) * sizeof(LLVMValueRef);
    LLVMValueRef *made = (LLVMValueRef *)table_entry(work->state->memory, &work->leaves, value, bytes) + leaf;
    if (*made)
        return *made;
    if (has_opcode(value, LLVMPHI))
        split_phi(work, value, leaf, made);
    else
        *made = split_instruction(work, value, leaf);
    return *made;
}

void split_aggregates(translator *state, LLVMValueRef kernel)
{
    splitter work = {.state = state};
    LLVMValueRef next = NULL;
    for (LLVMValueRef instruction = first_instruction(kernel); instruction; instruction = next) {
        next = next_instruction(instruction);
        if (has_opcode(instruction, LLVMExtractValue) && !is_aggregate(LLVMTypeOf(instruction)) &&
            !stays_whole(LLVMGetOperand(instruction, 0)))
            LLVMReplaceAllUsesWith(instruction, leaf_of(&work, instruction, 0));
        if (!has_opcode(instruction, LLVMStore) || !is_aggregate(LLVMTypeOf(LLVMGetOperand(instruction, 0))))
            continue;
        LLVMValueRef value = LLVMGetOperand(instruction, 0);
        for (size_t leaf = 0; leaf < leaf_count(LLVMTypeOf(value)); leaf++)
            access_leaf(state, instruction, place_of_leaf(state, LLVMTypeOf(value), leaf), leaf_of(&work, value, leaf));
        LLVMInstructionEraseFromParent(instruction);
    }
}
