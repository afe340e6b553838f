/* Types, constants and pointers as OpenCL C. */
#include "cuda/translate/passes.h"
#include "cuda/translate/variables.h"
#include "cuda/translate/writer.h"

#include <inttypes.h>
#include <math.h>

const char *signed_type(unsigned width)
{
    return unsigned_type(width) + 1;
}

const char *unsigned_type(unsigned width)
{
    if (width <= 16)
        return width <= 8 ? "uchar" : "ushort";
    return width <= 32 ? "uint" : "ulong";
}

const char *space_keyword(space_set space)
{
    if (space == SPACE_SHARED || space == SPACE_PRIVATE)
        return space == SPACE_SHARED ? "local" : "private";
    return space == SPACE_CONSTANT ? "constant" : "global";
}

static const char *refuse_type(writer *out, LLVMTypeRef type)
{
    char *spelling = LLVMPrintTypeToString(type);
    refuse(out->state, out->current,
           "OpenCL has no type for this value (%s). Use C's own number types, or a struct of them.", spelling);
    LLVMDisposeMessage(spelling);
    return "uint";
}

static bool is_opencl_vector(LLVMTypeRef type)
{
    const unsigned count = LLVMGetVectorSize(type);
    LLVMTypeRef element = LLVMGetElementType(type);
    const unsigned width = LLVMGetTypeKind(element) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(element) : 8;
    return count >= 2 && count <= 16 && (count & (count - 1)) == 0 && width >= 8 && width <= 64 &&
           (width & (width - 1)) == 0 && LLVMGetTypeKind(element) != LLVMPointerTypeKind;
}

const char *type_in_memory(writer *out, LLVMTypeRef type)
{
    switch (LLVMGetTypeKind(type)) {
    case LLVMIntegerTypeKind:
        if (is_wide(type))
            return "ulong2";
        return LLVMGetIntTypeWidth(type) <= 64 ? unsigned_type(LLVMGetIntTypeWidth(type)) : refuse_type(out, type);
    case LLVMHalfTypeKind:
        return "ushort";
    case LLVMFloatTypeKind:
        return "float";
    case LLVMDoubleTypeKind:
        return "double";
    case LLVMPointerTypeKind:
        return "ulong";
    case LLVMVectorTypeKind:
        if (is_opencl_vector(type))
            return FORMAT(out, "%s%u", type_in_memory(out, LLVMGetElementType(type)), LLVMGetVectorSize(type));
        return refuse_type(out, type);
    default:
        return refuse_type(out, type);
    }
}

const char *type_of(writer *out, LLVMValueRef value)
{
    if (has_opcode(value, LLVMAtomicCmpXchg)) /* holds only what was found */
        return type_in_memory(out, LLVMTypeOf(LLVMGetOperand(value, 1)));
    if (is_pointer(value) && is_one_space(spaces_of(&out->spaces, value)))
        return FORMAT(out, "%s uchar *", space_keyword(spaces_of(&out->spaces, value)));
    if (kind_of(value) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(LLVMTypeOf(value)) == 1)
        return "bool";
    return type_in_memory(out, LLVMTypeOf(value));
}

const char *truncate_to(writer *out, LLVMTypeRef type, const char *expression)
{
    const unsigned width = LLVMGetIntTypeWidth(type);
    const char *name = type_in_memory(out, type);
    if (width >= 64 || (width >= 8 && (width & (width - 1)) == 0))
        return FORMAT(out, "(%s)(%s)", name, expression);
    return FORMAT(out, "(%s)((%s) & 0x%" PRIx64 "u)", width == 1 ? "bool" : name, expression,
                  ((uint64_t)1 << width) - 1);
}

static const char *integer_constant(writer *out, LLVMValueRef constant)
{
    const unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(constant));
    if (width == 128)
        return FORMAT(out, "((ulong2)(0x%" PRIx64 "ul, 0x%" PRIx64 "ul))", bits_of(out->state, constant, 0),
                      bits_of(out->state, constant, 64));
    if (width > 64)
        return refuse_type(out, LLVMTypeOf(constant));
    const uint64_t value = LLVMConstIntGetZExtValue(constant);
    if (width == 1)
        return value ? "true" : "false";
    if (width <= 16)
        return FORMAT(out, "(%s)%" PRIu64, unsigned_type(width), value);
    return FORMAT(out, value > 0xFFFFFF ? "0x%" PRIx64 "%s" : "%" PRIu64 "%s", value, width <= 32 ? "u" : "ul");
}

static const char *real_constant(writer *out, LLVMValueRef constant)
{
    const uint64_t bits = bits_of(out->state, constant, 0);
    if (kind_of(constant) != LLVMFloatTypeKind && kind_of(constant) != LLVMDoubleTypeKind)
        return FORMAT(out, "(%s)0x%" PRIx64, type_of(out, constant), bits);
    const bool is_float = kind_of(constant) == LLVMFloatTypeKind;
    LLVMBool is_rounded = false;
    const double value = LLVMConstRealGetDouble(constant, &is_rounded);
    if (!isfinite(value))
        return FORMAT(out, is_float ? "as_float(0x%" PRIx64 "u)" : "as_double(0x%" PRIx64 "ul)", bits);
    /* Enough digits to give the same bits. */
    const char *digits = FORMAT(out, "%.*g", is_float ? 9 : 17, value);
    digits = FORMAT(out, "%s%s%s", digits, strpbrk(digits, ".e") ? "" : ".0", is_float ? "f" : "");
    return signbit(value) ? FORMAT(out, "(%s)", digits) : digits;
}

static const char *vector_constant(writer *out, LLVMValueRef constant)
{
    text list = {0};
    for (unsigned i = 0; i < LLVMGetVectorSize(LLVMTypeOf(constant)); i++)
        text_format(&list, "%s%s", i ? ", " : "", value_of(out, LLVMGetAggregateElement(constant, i)));
    return FORMAT(out, "((%s)(%s))", type_of(out, constant), arena_keep(out->state->memory, &list));
}

static const char *address_of_shared(writer *out, LLVMValueRef variable)
{
    if (LLVMIsDeclaration(variable)) {
        out->uses_dynamic_shared = true;
        return "((local uchar *)dynamic_shared)";
    }
    LLVMTypeRef type = LLVMGlobalGetValueType(variable);
    const size_t bytes = size_of(out->state, type);
    /* So that the driver may join neighbouring accesses. */
    const unsigned alignment = bytes % 16 == 0 && LLVMGetAlignment(variable) < 16 ? 16 : LLVMGetAlignment(variable);
    const char *name = new_name(out, "shared");
    text_format(&out->declarations, "    local %s;\n", array_for(out, name, type, alignment));
    out->shared_bytes += bytes;
    return FORMAT(out, "((local uchar *)%s)", name);
}

static const char *address_of_literal(writer *out, LLVMValueRef global, const cuda_variable *variable)
{
    const size_t alignment = LLVMPreferredAlignmentOfGlobal(out->state->layout, global);
    const size_t step = alignment_at(alignment | sizeof(uint64_t), variable->bytes);
    const char *name = new_name(out, "table");
    text_format(&out->declarations, "    constant %s %s[] ALIGNED(%zu) = {", unsigned_type(8 * (unsigned)step), name,
                alignment_for_casts(alignment, variable->bytes, WIDEST_ACCESS));
    for (size_t offset = 0; offset < variable->bytes; offset += step) {
        uint64_t bits = 0;
        for (size_t i = 0; i < step; i++)
            bits |= (uint64_t)variable->initial[offset + i] << 8 * i;
        text_format(&out->declarations, "%s0x%" PRIx64 ",", offset % 32 ? " " : "\n        ", bits);
    }
    text_add(&out->declarations, "\n    };\n");
    return FORMAT(out, "((constant uchar *)%s)", name);
}

static const char *address_of_variable(writer *out, LLVMValueRef global)
{
    if (is_shared_variable(global))
        return address_of_shared(out, global);
    const cuda_variable *variable = table_find(&out->state->variables, global);
    if (!variable) {
        refuse(
            out->state, out->current,
            "the device variable '%s' is not defined in this file. Define it here, or compile and link with -rdc=true.",
            plain_name(out->state, global));
        return "0";
    }
    if (table_find(&out->state->literals, global))
        return address_of_literal(out, global, variable);
    const bool is_constant = variable->segment == CUDA_SEGMENT_CONSTANT;
    *(is_constant ? &out->uses_constant_space : &out->uses_segment[CUDA_SEGMENT_GLOBAL]) = true;
    return FORMAT(out, "(%s + %zu)", is_constant ? "(constant uchar *)constants" : "(global uchar *)variables",
                  variable->offset);
}

static const char *spell_constant(writer *out, LLVMValueRef constant)
{
    if (LLVMIsAConstantInt(constant))
        return integer_constant(out, constant);
    if (LLVMIsAConstantFP(constant))
        return real_constant(out, constant);
    if (LLVMIsAGlobalVariable(constant))
        return address_of_variable(out, constant);
    if (LLVMIsAFunction(constant))
        return FORMAT(out, "((global uchar *)0x%" PRIx64 "ul)", address_of_function(constant));
    if (LLVMIsUndef(constant) || LLVMIsNull(constant))
        return FORMAT(out, "((%s)0)", type_of(out, constant));
    if (kind_of(constant) == LLVMVectorTypeKind && !LLVMIsAConstantExpr(constant))
        return vector_constant(out, constant);
    refuse(out->state, out->current, "this constant cannot be translated. Compute it in a variable instead.");
    return "0";
}

const char *value_of(writer *out, LLVMValueRef value)
{
    if (!LLVMIsConstant(value))
        return variable_of(out, value);
    const char **spelling = TABLE_ENTRY(out->state->memory, &out->spellings, value, const char *);
    if (!*spelling)
        *spelling = spell_constant(out, value);
    return *spelling;
}

const char *signed_value_of(writer *out, LLVMValueRef value)
{
    const unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    const unsigned wide = width <= 32 ? 32 : 64;
    if (LLVMIsAConstantInt(value) && width <= 64 && LLVMConstIntGetSExtValue(value) > INT32_MIN) {
        const long long number = LLVMConstIntGetSExtValue(value);
        return FORMAT(out, number < 0 ? "(%lld%s)" : "%lld%s", number, wide == 64 ? "l" : "");
    }
    if (width == wide)
        return FORMAT(out, "(%s)%s", signed_type(wide), value_of(out, value));
    if (width == 8 || width == 16)
        return FORMAT(out, "(int)(%s)%s", signed_type(width), value_of(out, value));
    return FORMAT(out, "((%s)((%s)%s << %u) >> %u)", signed_type(wide), unsigned_type(wide), value_of(out, value),
                  wide - width, wide - width);
}

const char *number_of_pointer(writer *out, LLVMValueRef pointer)
{
    const char *value = value_of(out, pointer);
    switch (spaces_of(&out->spaces, pointer)) {
    case SPACE_GLOBAL:
        return FORMAT(out, "(ulong)%s", value);
    case SPACE_SHARED:
        return FORMAT(out, "FROM_LOCAL(%s)", value);
    case SPACE_PRIVATE:
        return FORMAT(out, "FROM_PRIVATE(%s)", value);
    case SPACE_CONSTANT:
        out->uses_segment[CUDA_SEGMENT_CONSTANT] = true;
        return FORMAT(out, "FROM_CONSTANT(%s)", value);
    default:
        return value;
    }
}

const char *pointer_of_number(writer *out, const char *number, LLVMValueRef user)
{
    return spaces_of(&out->spaces, user) == SPACE_GLOBAL ? FORMAT(out, "(global uchar *)(%s)", number) : number;
}

const char *value_for(writer *out, LLVMValueRef value, LLVMValueRef user)
{
    if (!is_pointer(value))
        return value_of(out, value);
    const space_set wanted = spaces_of(&out->spaces, user);
    if (!is_one_space(wanted))
        return number_of_pointer(out, value);
    /* Only an undefined pointer can be in another space. */
    return spaces_of(&out->spaces, value) == wanted ? value_of(out, value) : FORMAT(out, "((%s)0)", type_of(out, user));
}
