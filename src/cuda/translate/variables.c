#include "cuda/translate/variables.h"

#include "base/numbers.h"
#include "cuda/translate/passes.h"

enum {
    CONSTANT_SEGMENT_BYTES = 64 << 10, /* the least that OpenCL allows a device */
    SMALL_TABLE_BYTES = 256,
    LARGEST_LITERAL_BYTES = 2048,
    GLOBAL_ALIGNMENT = 256 /* which CUDA promises for a variable in global memory */
};

typedef struct {
    translator *state;
    const cuda_variable *variable;
    unsigned char *bytes;
    text *relocations; /* an array of cuda_relocation */
} image;

uint64_t bits_of(const translator *state, LLVMValueRef number, size_t first)
{
    const unsigned width = (unsigned)LLVMSizeOfTypeInBits(state->layout, LLVMTypeOf(number));
    LLVMTypeRef type = LLVMIntTypeInContext(state->context, width);
    /* Of constants, the builder makes a constant. */
    LLVMValueRef rest =
        LLVMBuildLShr(state->builder, LLVMConstBitCast(number, type), LLVMConstInt(type, first, false), "");
    return LLVMConstIntGetZExtValue(width > 64 ? LLVMConstTrunc(rest, LLVMInt64TypeInContext(state->context)) : rest);
}

static void put_number(const image *into, size_t offset, uint64_t bits, size_t bytes)
{
    for (size_t i = 0; i < bytes; i++)
        into->bytes[offset + i] = (unsigned char)(bits >> 8 * i);
}

static uint64_t offset_of_element(const translator *state, LLVMValueRef address)
{
    LLVMTypeRef type = LLVMGetGEPSourceElementType(address);
    uint64_t offset = (uint64_t)LLVMConstIntGetSExtValue(LLVMGetOperand(address, 1)) * size_of(state, type);
    for (unsigned i = 2; i < operand_count(address); i++) {
        const unsigned member = (unsigned)LLVMConstIntGetZExtValue(LLVMGetOperand(address, i));
        offset += member_offset(state, type, member);
        type = member_type(type, member);
    }
    return offset;
}

static bool put_address(const image *into, size_t offset, LLVMValueRef address)
{
    uint64_t distance = 0;
    for (; LLVMIsAConstantExpr(address); address = LLVMGetOperand(address, 0)) {
        if (LLVMGetConstOpcode(address) == LLVMGetElementPtr)
            distance += offset_of_element(into->state, address);
        else if (operand_count(address) != 1)
            return false;
    }
    const cuda_variable *target = table_find(&into->state->variables, address);
    if (target) {
        const cuda_relocation relocation = {into->variable->segment, into->variable->offset + offset, target->segment};
        text_add_bytes(into->relocations, (const char *)&relocation, sizeof relocation);
        distance += target->offset;
    } else if (LLVMIsAFunction(address)) {
        distance += address_of_function(address);
    } else if (LLVMIsAConstantInt(address)) {
        distance += LLVMConstIntGetZExtValue(address);
    } else if (!LLVMIsNull(address)) {
        return false;
    }
    put_number(into, offset, distance, sizeof distance);
    return true;
}

static bool put_constant(const image *into, size_t offset, LLVMValueRef constant)
{
    LLVMTypeRef type = LLVMTypeOf(constant);
    const size_t bytes = (size_t)LLVMStoreSizeOfType(into->state->layout, type);
    if (LLVMIsNull(constant) || LLVMIsUndef(constant))
        return true;
    if (LLVMIsAConstantInt(constant) || LLVMIsAConstantFP(constant)) {
        for (size_t done = 0; done < bytes; done += sizeof(uint64_t))
            put_number(into, offset + done, bits_of(into->state, constant, 8 * done),
                       smaller(bytes - done, sizeof(uint64_t)));
        return true;
    }
    if (is_pointer(constant) || LLVMIsAConstantExpr(constant))
        return bytes == sizeof(uint64_t) && put_address(into, offset, constant);
    for (unsigned i = 0; i < member_count(type); i++)
        if (!put_constant(into, offset + member_offset(into->state, type, i), LLVMGetAggregateElement(constant, i)))
            return false;
    return true;
}

void join_dynamic_shared_arrays(translator *state)
{
    LLVMValueRef first = NULL;
    for (LLVMValueRef global = LLVMGetFirstGlobal(state->module); global; global = LLVMGetNextGlobal(global)) {
        if (!is_shared_variable(global) || !LLVMIsDeclaration(global))
            continue;
        if (first)
            LLVMReplaceAllUsesWith(global, first);
        else
            first = global;
    }
}

static bool lies_in_segment(LLVMValueRef global)
{
    return !LLVMIsDeclaration(global) && !is_shared_variable(global) && !starts_with(name_of(global), "llvm.");
}

/* Clang puts every const variable in the constant space. A GPU reads that quickly only where all the threads read one
 * address, which is less likely in a large table. */
static bool belongs_in_constant_segment(LLVMValueRef global, size_t bytes)
{
    return LLVMGetPointerAddressSpace(LLVMTypeOf(global)) == NVPTX_CONSTANT &&
           (!LLVMIsGlobalConstant(global) || bytes <= SMALL_TABLE_BYTES);
}

size_t alignment_for_casts(size_t alignment, size_t bytes, size_t most)
{
    while (2 * alignment <= smaller(bytes, most))
        alignment *= 2;
    return alignment;
}

static void place_variable(translator *state, cuda_module *module, LLVMValueRef global)
{
    const size_t bytes = size_of(state, LLVMGlobalGetValueType(global));
    const bool is_constant = belongs_in_constant_segment(global, bytes);
    const size_t alignment =
        alignment_for_casts(larger(LLVMPreferredAlignmentOfGlobal(state->layout, global), LLVMGetAlignment(global)),
                            bytes, is_constant ? WIDEST_ACCESS : GLOBAL_ALIGNMENT);
    const bool fits =
        round_up(module->segment_bytes[CUDA_SEGMENT_CONSTANT], alignment) + bytes <= CONSTANT_SEGMENT_BYTES;
    const cuda_segment segment = fits && is_constant ? CUDA_SEGMENT_CONSTANT : CUDA_SEGMENT_GLOBAL;
    const size_t offset = round_up(module->segment_bytes[segment], alignment);
    *TABLE_ENTRY(state->memory, &state->variables, global, cuda_variable) =
        (cuda_variable){arena_format(state->memory, "%s", name_of(global)), segment, offset, bytes, NULL};
    module->segment_bytes[segment] = offset + larger(bytes, 1);
}

void lay_out_variables(translator *state, cuda_module *module)
{
    for (LLVMValueRef global = LLVMGetFirstGlobal(state->module); global; global = LLVMGetNextGlobal(global))
        if (lies_in_segment(global))
            place_variable(state, module, global);

    cuda_variable *variables = ARENA_ARRAY(state->memory, cuda_variable, state->variables.count);
    text relocations = {0};
    for (LLVMValueRef global = LLVMGetFirstGlobal(state->module); global; global = LLVMGetNextGlobal(global)) {
        cuda_variable *variable = table_find(&state->variables, global);
        if (!variable)
            continue;
        LLVMValueRef initial = LLVMGetInitializer(global);
        if (!LLVMIsNull(initial) && !LLVMIsUndef(initial)) {
            const image into = {state, variable, arena_allocate(state->memory, variable->bytes, 1), &relocations};
            const size_t earlier = relocations.length;
            if (!put_constant(&into, 0, initial))
                refuse(state, global,
                       "the initial value of '%s' cannot be computed before the program runs. Set it in a kernel, or "
                       "with cudaMemcpyToSymbol.",
                       plain_name(state, global));
            variable->initial = into.bytes;
            if (relocations.length == earlier && variable->bytes <= LARGEST_LITERAL_BYTES && is_foldable_table(global))
                *TABLE_ENTRY(state->memory, &state->literals, global, bool) = true;
        }
        variables[module->variable_count++] = *variable;
    }
    module->variables = variables;
    module->relocation_count = relocations.length / sizeof(cuda_relocation);
    module->relocations = (const void *)arena_keep(state->memory, &relocations);
}
