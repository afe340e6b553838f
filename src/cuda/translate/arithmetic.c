/* Operations on numbers. Where LLVM leaves a result undefined and NVIDIA's hardware gives one, so do these. */
#include "cuda/translate/passes.h"
#include "cuda/translate/writer.h"

#include <inttypes.h>

static LLVMValueRef operand(const writer *out, unsigned index)
{
    return LLVMGetOperand(out->current, index);
}

static unsigned width_of(LLVMValueRef value)
{
    return LLVMGetIntTypeWidth(LLVMTypeOf(value));
}

static const char *symbol_of(LLVMOpcode opcode)
{
    static const char *const symbols[] = {
        [LLVMAdd] = "+",   [LLVMFAdd] = "+",  [LLVMSub] = "-",  [LLVMFSub] = "-", [LLVMMul] = "*",  [LLVMFMul] = "*",
        [LLVMUDiv] = "/",  [LLVMSDiv] = "/",  [LLVMFDiv] = "/", [LLVMURem] = "%", [LLVMSRem] = "%", [LLVMShl] = "<<",
        [LLVMLShr] = ">>", [LLVMAShr] = ">>", [LLVMAnd] = "&",  [LLVMOr] = "|",   [LLVMXor] = "^",
    };
    return symbols[opcode];
}

/* As a uint or a ulong, since C would make an int of a narrower one. */
static const char *wide_value_of(writer *out, LLVMValueRef value)
{
    return width_of(value) <= 16 ? FORMAT(out, "(uint)%s", value_of(out, value)) : value_of(out, value);
}

static const char *variable_shift(writer *out, LLVMOpcode opcode)
{
    const unsigned wide = width_of(out->current) <= 32 ? 32 : 64;
    const char *amount = wide_value_of(out, operand(out, 1));
    const char *form = may_become_constant(operand(out, 1), 4) ? "cuda" : "native";
    if (opcode == LLVMAShr)
        return FORMAT(out, "%s_shift_signed%u(%s, %s)", form, wide, signed_value_of(out, operand(out, 0)), amount);
    return FORMAT(out, "%s_shift_%s%u(%s, %s)", form, opcode == LLVMShl ? "left" : "right", wide,
                  wide_value_of(out, operand(out, 0)), amount);
}

void write_integer_operation(writer *out)
{
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(out->current);
    const bool is_shift = opcode == LLVMShl || opcode == LLVMLShr || opcode == LLVMAShr;
    const bool is_word = width_of(out->current) == 32 || width_of(out->current) == 64;
    /* The driver widens and strides an index only if it knows that it does not wrap. */
    const bool never_wraps =
        (opcode == LLVMAdd || opcode == LLVMSub || opcode == LLVMMul) && is_word && LLVMGetNSW(out->current);
    const bool is_signed = never_wraps || opcode == LLVMSDiv || opcode == LLVMSRem || opcode == LLVMAShr;

    const char *(*spell)(writer *, LLVMValueRef) = is_signed ? signed_value_of : wide_value_of;
    const bool is_variable = !LLVMIsAConstantInt(operand(out, 1));
    const char *right = spell(out, operand(out, 1));
    if (is_variable && is_division(out->current))
        right = FORMAT(out, "DIVISOR(%s)", right);
    const char *result = is_shift && is_variable
                             ? variable_shift(out, opcode)
                             : FORMAT(out, "%s %s %s", spell(out, operand(out, 0)), symbol_of(opcode), right);
    define(out, is_word && !is_signed ? result : truncate_to(out, LLVMTypeOf(out->current), result));
}

/* A half is computed as a float, which is wide enough to round it rightly. */
static const char *real_value_of(writer *out, LLVMValueRef value)
{
    const char *spelling = value_of(out, value);
    return kind_of(value) == LLVMHalfTypeKind ? FORMAT(out, "cuda_half_to_float(%s)", spelling) : spelling;
}

static void define_real(writer *out, const char *expression)
{
    define(out,
           kind_of(out->current) == LLVMHalfTypeKind ? FORMAT(out, "cuda_float_to_half(%s)", expression) : expression);
}

void write_real_operation(writer *out)
{
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(out->current);
    const char *left = real_value_of(out, operand(out, 0));
    if (opcode == LLVMFNeg) {
        define_real(out, FORMAT(out, "-%s", left));
        return;
    }
    const char *right = real_value_of(out, operand(out, 1));
    const LLVMFastMathFlags flags = LLVMGetFastMathFlags(out->current);
    const char *function = NULL;
    if (opcode == LLVMFRem)
        function = "fmod";
    else if (opcode == LLVMFDiv && (flags & LLVMFastMathApproxFunc) && kind_of(out->current) == LLVMFloatTypeKind)
        function = "native_divide";
    else if (opcode != LLVMFDiv && !(flags & LLVMFastMathAllowContract))
        function = opcode == LLVMFMul ? "cuda_multiply" : opcode == LLVMFAdd ? "cuda_add" : "cuda_subtract";
    define_real(out, function ? FORMAT(out, "%s(%s, %s)", function, left, right)
                              : FORMAT(out, "%s %s %s", left, symbol_of(opcode), right));
}

static const char *compare_reals(writer *out)
{
    /* An unordered comparison is the negation of the opposite ordered one, and LLVM numbers them so. */
    static const char *const symbols[] = {
        [LLVMRealOEQ] = "==", [LLVMRealOGT] = ">", [LLVMRealOGE] = ">=", [LLVMRealOLT] = "<", [LLVMRealOLE] = "<="};
    const LLVMRealPredicate predicate = LLVMGetFCmpPredicate(out->current);
    const bool is_negated = predicate >= LLVMRealUNO;
    const unsigned ordered = is_negated ? LLVMRealPredicateTrue - predicate : predicate;
    const char *left = real_value_of(out, operand(out, 0));
    const char *right = real_value_of(out, operand(out, 1));
    const char *test = "false";
    if (ordered == LLVMRealONE || ordered == LLVMRealORD)
        test = FORMAT(out, "%s(%s, %s) != 0", ordered == LLVMRealONE ? "islessgreater" : "isordered", left, right);
    else if (ordered != LLVMRealPredicateFalse)
        test = FORMAT(out, "%s %s %s", left, symbols[ordered], right);
    return is_negated ? FORMAT(out, "!(%s)", test) : test;
}

const char *comparison_symbol(LLVMIntPredicate predicate)
{
    static const char *const symbols[] = {"==", "!=", ">", ">=", "<", "<=", ">", ">=", "<", "<="};
    return symbols[predicate - LLVMIntEQ];
}

void write_comparison(writer *out)
{
    if (has_opcode(out->current, LLVMFCmp)) {
        define(out, compare_reals(out));
        return;
    }
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(out->current);
    const char *(*spell)(writer *, LLVMValueRef) = predicate >= LLVMIntSGT ? signed_value_of : value_of;
    if (is_pointer(operand(out, 0))) {
        const space_set both = spaces_of(&out->spaces, operand(out, 0)) | spaces_of(&out->spaces, operand(out, 1));
        spell = is_one_space(both) ? value_of : number_of_pointer;
    }
    define(out, FORMAT(out, "%s %s %s", spell(out, operand(out, 0)), comparison_symbol(predicate),
                       spell(out, operand(out, 1))));
}

static const char *real_to_integer(writer *out, bool is_signed)
{
    const unsigned wide = width_of(out->current) <= 32 ? 32 : 64;
    const char *type = is_signed ? signed_type(wide) : unsigned_type(wide);
    return truncate_to(out, LLVMTypeOf(out->current),
                       FORMAT(out, "SATURATED(%s, %s, %#" PRIx64 ")", type, real_value_of(out, operand(out, 0)),
                              integer_for_nan(operand(out, 0), wide)));
}

static const char *to_real(writer *out, const char *number)
{
    if (kind_of(out->current) != LLVMHalfTypeKind)
        return FORMAT(out, "(%s)%s", type_of(out, out->current), number);
    const bool is_double = kind_of(operand(out, 0)) == LLVMDoubleTypeKind;
    return FORMAT(out, is_double ? "cuda_double_to_half(%s)" : "cuda_float_to_half((float)%s)", number);
}

static const char *reinterpret(writer *out, LLVMValueRef from)
{
    const char *type = type_of(out, out->current);
    if (is_pointer(from) || strcmp(type, type_of(out, from)) == 0)
        return value_for(out, from, out->current);
    return FORMAT(out, "as_%s(%s)", type, value_of(out, from));
}

static const char *conversion(writer *out)
{
    LLVMValueRef from = operand(out, 0);
    LLVMTypeRef type = LLVMTypeOf(out->current);
    switch (LLVMGetInstructionOpcode(out->current)) {
    case LLVMTrunc:
        return truncate_to(out, type, value_of(out, from));
    case LLVMZExt:
        return FORMAT(out, "(%s)%s", type_of(out, out->current),
                      LLVMGetNNeg(out->current) ? signed_value_of(out, from) : value_of(out, from));
    case LLVMSExt:
        return truncate_to(out, type, signed_value_of(out, from));
    case LLVMFPToUI:
        return real_to_integer(out, false);
    case LLVMFPToSI:
        return real_to_integer(out, true);
    case LLVMUIToFP:
        return to_real(out, value_of(out, from));
    case LLVMSIToFP:
        return to_real(out, signed_value_of(out, from));
    case LLVMFPTrunc:
    case LLVMFPExt:
        return to_real(out, real_value_of(out, from));
    case LLVMPtrToInt:
        return truncate_to(out, type, number_of_pointer(out, from));
    case LLVMIntToPtr:
        return pointer_of_number(out, FORMAT(out, "(ulong)%s", value_of(out, from)), out->current);
    default:
        return reinterpret(out, from);
    }
}

void write_conversion(writer *out)
{
    define(out, conversion(out));
}

/* The passes leave vectors only round loads and stores, with constant indices. */
void write_element_operation(writer *out)
{
    LLVMValueRef index = operand(out, operand_count(out->current) - 1);
    if (!LLVMIsAConstantInt(index)) {
        refuse(out->state, out->current, "an element of a vector is chosen by a variable. Use an array instead.");
        return;
    }
    const unsigned element = (unsigned)LLVMConstIntGetZExtValue(index);
    if (has_opcode(out->current, LLVMExtractElement)) {
        define(out, FORMAT(out, "%s.s%x", value_of(out, operand(out, 0)), element));
        return;
    }
    /* A chain of insertions fills one variable. */
    LLVMValueRef before = operand(out, 0);
    if (has_opcode(before, LLVMInsertElement) && !LLVMGetNextUse(LLVMGetFirstUse(before)) &&
        LLVMGetInstructionParent(before) == LLVMGetInstructionParent(out->current) &&
        !table_find(&out->spellings, out->current))
        *TABLE_ENTRY(out->state->memory, &out->spellings, out->current, const char *) = value_of(out, before);
    else
        assign(out, value_of(out, before));
    write_statement(out, "%s.s%x = %s;", variable_of(out, out->current), element, value_of(out, operand(out, 1)));
}
