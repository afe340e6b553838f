/* __int128, as the ulong2 of opencl/wide.h. Loads, stores, phis and selections need nothing of their own. */
#include "cuda/translate/writer.h"

static const char *operand(writer *out, unsigned index)
{
    return value_of(out, LLVMGetOperand(out->current, index));
}

static const char *comparison(writer *out)
{
    const LLVMIntPredicate predicate = LLVMGetICmpPredicate(out->current);
    return FORMAT(out, "wide_compare(%s, %s, %d) %s 0", operand(out, 0), operand(out, 1), predicate >= LLVMIntSGT,
                  comparison_symbol(predicate));
}

/* NULL for an instruction that is not for this file. */
static const char *wide_operation(writer *out)
{
    static const char *const functions[] = {
        [LLVMAdd] = "add",
        [LLVMSub] = "subtract",
        [LLVMMul] = "multiply",
        [LLVMUDiv] = "divide",
        [LLVMSDiv] = "divide_signed",
        [LLVMURem] = "remainder",
        [LLVMSRem] = "remainder_signed",
        [LLVMShl] = "shift_left",
        [LLVMLShr] = "shift_right",
        [LLVMAShr] = "shift_signed",
        [LLVMAnd] = "and",
        [LLVMOr] = "or",
        [LLVMXor] = "xor",
    };
    const LLVMOpcode opcode = LLVMGetInstructionOpcode(out->current);
    if (opcode < sizeof functions / sizeof *functions && functions[opcode])
        return FORMAT(out, "wide_%s(%s, %s)", functions[opcode], operand(out, 0), operand(out, 1));
    switch (opcode) {
    case LLVMICmp:
        return comparison(out);
    case LLVMTrunc:
        return truncate_to(out, LLVMTypeOf(out->current), FORMAT(out, "%s.lo", operand(out, 0)));
    case LLVMZExt:
        return FORMAT(out, "(ulong2)((ulong)%s, 0ul)", operand(out, 0));
    case LLVMSExt:
        return FORMAT(out, "wide_from_long(%s)", signed_value_of(out, LLVMGetOperand(out->current, 0)));
    default:
        return NULL;
    }
}

bool write_wide_operation(writer *out)
{
    const bool is_arithmetic = LLVMIsABinaryOperator(out->current) || has_opcode(out->current, LLVMICmp) ||
                               (LLVMIsACastInst(out->current) && !has_opcode(out->current, LLVMBitCast));
    if (!is_arithmetic || !(is_wide(LLVMTypeOf(out->current)) || is_wide(LLVMTypeOf(LLVMGetOperand(out->current, 0)))))
        return false;
    const char *expression = wide_operation(out);
    if (expression)
        define(out, expression);
    else
        refuse(out->state, out->current,
               "an __int128 converts only to and from integers. Convert its two halves instead.");
    return true;
}
