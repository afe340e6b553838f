/* Addresses, loads, stores and atomic operations. */
#include "base/numbers.h"
#include "cuda/translate/variables.h"
#include "cuda/translate/writer.h"

#include <inttypes.h>

enum {
    LONGEST_UNROLLED_COPY = 64 /* in accesses */
};

static LLVMValueRef operand(const writer *out, unsigned index)
{
    return LLVMGetOperand(out->current, index);
}

const char *array_for(writer *out, const char *name, LLVMTypeRef type, unsigned alignment)
{
    const size_t bytes = size_of(out->state, type);
    while (LLVMGetTypeKind(type) == LLVMArrayTypeKind)
        type = LLVMGetElementType(type);
    const bool is_real = LLVMGetTypeKind(type) == LLVMFloatTypeKind || LLVMGetTypeKind(type) == LLVMDoubleTypeKind;
    const size_t step = smaller(LLVMABIAlignmentOfType(out->state->layout, type), 8);
    return FORMAT(out, "%s %s[%zu] ALIGNED(%zu)",
                  is_real ? type_in_memory(out, type) : unsigned_type(8 * (unsigned)step), name,
                  larger(bytes / step, 1), larger(alignment, step));
}

void write_local_variable(writer *out)
{
    LLVMValueRef count = operand(out, 0);
    if (!LLVMIsAConstantInt(count)) {
        refuse(out->state, out->current, "this array's size is not a constant. Give it its largest size instead.");
        return;
    }
    LLVMTypeRef type = LLVMArrayType2(LLVMGetAllocatedType(out->current), LLVMConstIntGetZExtValue(count));
    const unsigned alignment =
        (unsigned)alignment_for_casts(LLVMGetAlignment(out->current), size_of(out->state, type), WIDEST_ACCESS);
    const char **address = TABLE_ENTRY(out->state->memory, &out->spellings, out->current, const char *);
    out->private_bytes += size_of(out->state, type);
    if (table_find(&out->spaces.framed, out->current)) {
        out->frame_bytes = round_up(out->frame_bytes, alignment);
        *address = FORMAT(out, "(frame + %zu)", out->frame_bytes);
        out->frame_bytes += larger(size_of(out->state, type), 1);
        out->frame_alignment = (unsigned)larger(out->frame_alignment, alignment);
        return;
    }
    const char *name = new_name(out, name_of(out->current));
    text_format(&out->declarations, "    %s;\n", array_for(out, name, type, alignment));
    *address = FORMAT(out, "((private uchar *)%s)", name);
}

void write_element_address(writer *out)
{
    const space_set set = spaces_of(&out->spaces, out->current);
    const char *address = value_for(out, operand(out, 0), out->current);
    LLVMTypeRef type = LLVMGetGEPSourceElementType(out->current);
    uint64_t offset = 0;
    for (unsigned i = 1; i < operand_count(out->current); i++) {
        LLVMValueRef index = operand(out, i);
        if (i > 1 && LLVMGetTypeKind(type) == LLVMStructTypeKind) {
            offset += member_offset(out->state, type, (unsigned)LLVMConstIntGetZExtValue(index));
            type = member_type(type, (unsigned)LLVMConstIntGetZExtValue(index));
            continue;
        }
        type = i > 1 ? LLVMGetElementType(type) : type;
        const size_t bytes = size_of(out->state, type);
        if (LLVMIsAConstantInt(index))
            offset += (uint64_t)LLVMConstIntGetSExtValue(index) * bytes;
        else if (bytes > 0 && is_one_space(set))
            address = FORMAT(out, "ELEMENT(%s, %zu, %s, %s)", space_keyword(set), bytes, address,
                             signed_value_of(out, index));
        else if (bytes > 0)
            address = FORMAT(out, "(%s + %zuul * (ulong)%s)", address, bytes, signed_value_of(out, index));
    }
    define(out, offset ? FORMAT(out, "%s + %" PRId64 "l", address, (int64_t)offset) : address);
}

/* An expression round one place in memory: before, the place, after. */
typedef struct {
    LLVMValueRef pointer;
    const char *offset; /* in bytes, or NULL */
    const char *type;
    const char *before;
    const char *after;
    bool is_volatile;
    bool writes;
    bool is_atomic; /* `before` and `after` then stand round the address */
} access;

static const char *access_in(writer *out, const access *place, space_set space, const char *address)
{
    const char *qualifier = "";
    if (place->is_volatile && space != SPACE_CONSTANT)
        qualifier = "volatile ";
    else if (out->divergence.synchronises && !place->writes && (space & (SPACE_GLOBAL | SPACE_SHARED)))
        qualifier = "ONCE ";
    if (place->offset)
        address = FORMAT(out, "%s + %s", address, place->offset);
    return FORMAT(out, place->is_atomic ? "%s(%s%s %s *)%s%s" : "%sAT(%s%s, %s, %s)%s",
                  place->before ? place->before : "", qualifier, space_keyword(space), place->type, address,
                  place->after ? place->after : "");
}

/* Tests the tag of a pointer that may be in several spaces. */
static const char *spell_access(writer *out, access place)
{
    space_set set = spaces_of(&out->spaces, place.pointer);
    if (is_one_space(set) && !(set == SPACE_CONSTANT && place.writes))
        return access_in(out, &place, set, value_of(out, place.pointer));

    if (set & SPACE_CONSTANT)
        set = (set & ~(space_set)SPACE_CONSTANT) | SPACE_GLOBAL;
    if (place.is_atomic)
        set &= ~(space_set)SPACE_PRIVATE;
    static const struct {
        space_set space;
        const char *name;
    } forms[] = {{SPACE_GLOBAL, "GLOBAL"}, {SPACE_SHARED, "LOCAL"}, {SPACE_PRIVATE, "PRIVATE"}};
    const char *number = number_of_pointer(out, place.pointer);
    const char *whole = NULL;
    for (size_t i = 0; i < sizeof forms / sizeof *forms; i++) {
        if (!(set & forms[i].space))
            continue;
        const char *one = access_in(out, &place, forms[i].space, FORMAT(out, "TO_%s(%s)", forms[i].name, number));
        whole = whole ? FORMAT(out, "(IS_%s(%s) ? (%s) : (%s))", forms[i].name, number, one, whole) : one;
    }
    return whole;
}

static bool is_ordered(LLVMAtomicOrdering ordering)
{
    return ordering > LLVMAtomicOrderingMonotonic;
}

static void fence_if(writer *out, bool is_needed)
{
    if (is_needed)
        write_statement(out, "cuda_fence_device();");
}

static access access_of(writer *out, LLVMValueRef pointer, LLVMTypeRef type)
{
    return (access){.pointer = pointer,
                    .type = type_in_memory(out, type),
                    .is_volatile =
                        LLVMGetVolatile(out->current) || LLVMGetOrdering(out->current) != LLVMAtomicOrderingNotAtomic,
                    .writes = has_opcode(out->current, LLVMStore)};
}

/* The size of the pieces in which a value must move, or 0 if it can move whole. Packed structs and bit-fields have
 * values that are not aligned, or whose size is no power of two. */
static size_t piece_bytes(writer *out, LLVMTypeRef type)
{
    const size_t bytes = (size_t)LLVMStoreSizeOfType(out->state->layout, type);
    const size_t piece = alignment_at(LLVMGetAlignment(out->current), bytes);
    if (piece < bytes && bytes > sizeof(uint64_t))
        refuse(out->state, out->current, "this value is not aligned to its size. Copy it with memcpy instead.");
    return piece < bytes && bytes <= sizeof(uint64_t) ? piece : 0;
}

static const char *load_in_pieces(writer *out, access place, LLVMTypeRef type, size_t piece)
{
    const size_t bytes = (size_t)LLVMStoreSizeOfType(out->state->layout, type);
    const char *whole_type = place.type;
    place.type = unsigned_type(8 * (unsigned)piece);
    text sum = {0};
    for (size_t offset = 0; offset < bytes; offset += piece) {
        place.offset = FORMAT(out, "%zu", offset);
        text_format(&sum, "%s(ulong)%s << %zu", offset ? " | " : "", spell_access(out, place), 8 * offset);
    }
    return FORMAT(out, "as_%s((%s)(%s))", whole_type, unsigned_type(8 * (unsigned)bytes),
                  arena_keep(out->state->memory, &sum));
}

void write_load(writer *out)
{
    LLVMTypeRef type = LLVMTypeOf(out->current);
    const access place = access_of(out, operand(out, 0), type);
    const size_t piece = piece_bytes(out, type);
    const char *value = piece ? load_in_pieces(out, place, type, piece) : spell_access(out, place);
    if (is_pointer(out->current))
        value = pointer_of_number(out, value, out->current);
    sync_before_access(out);
    write_statement(out, "%s = %s;", variable_of(out, out->current), value);
    fence_if(out, is_ordered(LLVMGetOrdering(out->current)));
}

static const char *value_in_memory(writer *out, LLVMValueRef value)
{
    return is_pointer(value) ? number_of_pointer(out, value) : value_of(out, value);
}

void write_store(writer *out)
{
    LLVMTypeRef type = LLVMTypeOf(operand(out, 0));
    access place = access_of(out, operand(out, 1), type);
    const char *value = value_in_memory(out, operand(out, 0));
    const size_t piece = piece_bytes(out, type);
    fence_if(out, is_ordered(LLVMGetOrdering(out->current)));
    sync_before_access(out);
    if (!piece) {
        place.after = FORMAT(out, " = %s", value);
        write_statement(out, "%s;", spell_access(out, place));
    }
    const size_t bytes = (size_t)LLVMStoreSizeOfType(out->state->layout, type);
    for (size_t offset = 0; piece && offset < bytes; offset += piece) {
        place.type = unsigned_type(8 * (unsigned)piece);
        place.offset = FORMAT(out, "%zu", offset);
        place.after =
            FORMAT(out, " = (%s)(as_%s(%s) >> %zu)", place.type, unsigned_type(8 * (unsigned)bytes), value, 8 * offset);
        write_statement(out, "%s;", spell_access(out, place));
    }
    sync_after_access(out);
}

/* A call of `function` on the first operand, as the address of a `type`. */
static const char *atomic_call(writer *out, const char *function, const char *type, const char *arguments)
{
    if (spaces_of(&out->spaces, operand(out, 0)) == SPACE_PRIVATE)
        refuse(out->state, out->current,
               "an atomic operation needs global or shared memory, and this is a thread's own variable. Use a plain "
               "operation instead.");
    if (spaces_of(&out->spaces, operand(out, 0)) & SPACE_SHARED)
        out->lanes = LANES_APART;
    return spell_access(out, (access){.pointer = operand(out, 0),
                                      .type = type,
                                      .before = FORMAT(out, "%s(", function),
                                      .after = FORMAT(out, ", %s)", arguments),
                                      .is_volatile = true,
                                      .writes = true,
                                      .is_atomic = true});
}

void write_atomic_call(writer *out, const char *function)
{
    assign(out, atomic_call(out, function, "uint", value_of(out, operand(out, 1))));
}

static unsigned atomic_width(writer *out)
{
    const unsigned width = 8 * (unsigned)size_of(out->state, LLVMTypeOf(operand(out, 1)));
    if (width != 32 && width != 64)
        refuse(out->state, out->current,
               "OpenCL has no atomic operation on %u bits. Use atomicCAS, or a type of 32 or 64 bits.", width);
    return width;
}

void write_atomic_operation(writer *out)
{
    static const char *const names[] = {
        [LLVMAtomicRMWBinOpXchg] = "xchg", [LLVMAtomicRMWBinOpAdd] = "add",  [LLVMAtomicRMWBinOpSub] = "sub",
        [LLVMAtomicRMWBinOpAnd] = "and",   [LLVMAtomicRMWBinOpOr] = "or",    [LLVMAtomicRMWBinOpXor] = "xor",
        [LLVMAtomicRMWBinOpMax] = "max",   [LLVMAtomicRMWBinOpMin] = "min",  [LLVMAtomicRMWBinOpUMax] = "max",
        [LLVMAtomicRMWBinOpUMin] = "min",  [LLVMAtomicRMWBinOpFAdd] = "add", [LLVMAtomicRMWBinOpFSub] = "add",
    };
    const LLVMAtomicRMWBinOp operation = LLVMGetAtomicRMWBinOp(out->current);
    if (operation >= sizeof names / sizeof *names || !names[operation]) {
        refuse(out->state, out->current, "OpenCL has no such atomic operation. Use a loop with atomicCAS.");
        return;
    }
    const unsigned width = atomic_width(out);
    const char *own_type = type_in_memory(out, LLVMTypeOf(out->current));
    const char *type = unsigned_type(width);
    const char *function = FORMAT(out, "%s_%s", width == 64 ? "atom" : "atomic", names[operation]);
    const char *value = value_in_memory(out, operand(out, 1));
    if (operation == LLVMAtomicRMWBinOpMax || operation == LLVMAtomicRMWBinOpMin) {
        type = signed_type(width);
    } else if (operation >= LLVMAtomicRMWBinOpFAdd) {
        type = own_type;
        function = "ferry_atomic_add";
        value = FORMAT(out, "%s%s", operation == LLVMAtomicRMWBinOpFSub ? "-" : "", value);
        out->uses_ferry_atomics = true;
    }
    const bool is_other_type = strcmp(type, own_type) != 0;
    const char *found = atomic_call(out, function, type, is_other_type ? FORMAT(out, "as_%s(%s)", type, value) : value);
    if (is_other_type)
        found = FORMAT(out, "as_%s(%s)", own_type, found);
    fence_if(out, is_ordered(LLVMGetOrdering(out->current)));
    write_statement(out, "%s = %s;", variable_of(out, out->current),
                    is_pointer(out->current) ? pointer_of_number(out, found, out->current) : found);
    fence_if(out, is_ordered(LLVMGetOrdering(out->current)));
}

void write_compare_and_swap(writer *out)
{
    if (has_opcode(out->current, LLVMExtractValue)) {
        LLVMValueRef swap = operand(out, 0);
        const char *found = value_of(out, swap);
        if (LLVMGetIndices(out->current)[0] == 1)
            define(out, FORMAT(out, "%s == %s", found, value_in_memory(out, LLVMGetOperand(swap, 1))));
        else
            define(out, is_pointer(out->current) ? pointer_of_number(out, found, out->current) : found);
        return;
    }
    const unsigned width = atomic_width(out);
    const char *values =
        FORMAT(out, "%s, %s", value_in_memory(out, operand(out, 1)), value_in_memory(out, operand(out, 2)));
    fence_if(out, is_ordered(LLVMGetCmpXchgSuccessOrdering(out->current)));
    assign(out, atomic_call(out, width == 64 ? "atom_cmpxchg" : "atomic_cmpxchg", unsigned_type(width), values));
    fence_if(out, is_ordered(LLVMGetCmpXchgSuccessOrdering(out->current)));
}

/* The widest access that suits the size of a memcpy or a memset, and its first `pointers` operands. */
static size_t step_of(const writer *out, unsigned pointers)
{
    LLVMValueRef size = operand(out, 2);
    size_t all = WIDEST_ACCESS | (LLVMIsAConstantInt(size) ? (size_t)LLVMConstIntGetZExtValue(size) : 1);
    for (unsigned i = 0; i < pointers; i++)
        all = alignment_at(alignment_of_argument(out->current, i), all);
    return all;
}

static access piece_of(const writer *out, unsigned pointer, size_t step, const char *offset)
{
    return (access){.pointer = operand(out, pointer),
                    .offset = offset,
                    .type = step == WIDEST_ACCESS ? "uint4" : unsigned_type(8 * (unsigned)step),
                    .is_volatile = !LLVMIsNull(operand(out, 3)),
                    .writes = pointer == 0};
}

static void write_loop(writer *out, size_t step, access target)
{
    LLVMValueRef size = operand(out, 2);
    const char *statement = spell_access(out, target);
    if (LLVMIsAConstantInt(size) && LLVMConstIntGetZExtValue(size) <= LONGEST_UNROLLED_COPY * step)
        write_line(out, "UNROLL");
    write_statement(out, "for (ulong at = 0; at < %s; at += %zu) %s;", value_of(out, size), step, statement);
}

void write_copy(writer *out, bool may_overlap)
{
    const size_t step = step_of(out, 2);
    const char *offset = "at";
    const space_set both = spaces_of(&out->spaces, operand(out, 0)) | spaces_of(&out->spaces, operand(out, 1));
    const bool are_apart = !(spaces_of(&out->spaces, operand(out, 0)) & spaces_of(&out->spaces, operand(out, 1)));
    if (may_overlap && !are_apart) {
        const char *(*spell)(writer *, LLVMValueRef) = is_one_space(both) ? value_of : number_of_pointer;
        offset = FORMAT(out, "(%s > %s ? %s - %zu - at : at)", spell(out, operand(out, 0)), spell(out, operand(out, 1)),
                        value_of(out, operand(out, 2)), step);
    }
    access target = piece_of(out, 0, step, offset);
    target.after = FORMAT(out, " = %s", spell_access(out, piece_of(out, 1, step, offset)));
    write_loop(out, step, target);
}

void write_fill(writer *out)
{
    const size_t step = step_of(out, 1);
    access target = piece_of(out, 0, step, "at");
    target.after = FORMAT(out, " = (%s)((%s)(0x0101010101010101ul * %s))", target.type,
                          step == WIDEST_ACCESS ? "uint" : target.type, value_of(out, operand(out, 1)));
    write_loop(out, step, target);
}
