/* C++ leaves some results undefined that NVIDIA's hardware gives, and programs count on them: a shift by the width or
 * more, a real that no integer holds, a quotient by zero that is thrown away. LLVM would fold such an operation, and
 * all that depends on it, to nothing. So while the passes run, each is wrapped in a guard that spells its result out.
 * The guards are taken off again because arithmetic.c has a cheaper way to the same result. */
#include "cuda/translate/passes.h"

#include <llvm-c/DebugInfo.h>

/* Stands for the divisor in place of zero. A constant could be taken for a guard that the program itself has. */
#define SOME_DIVISOR "__ferry_some_divisor"

static unsigned integer_width(LLVMValueRef value)
{
    return kind_of(value) == LLVMIntegerTypeKind ? LLVMGetIntTypeWidth(LLVMTypeOf(value)) : 0;
}

static bool is_word(LLVMValueRef value)
{
    return integer_width(value) == 32 || integer_width(value) == 64;
}

static bool is_number(LLVMValueRef value, uint64_t number)
{
    return LLVMIsAConstantInt(value) && LLVMConstIntGetZExtValue(value) == number;
}

static bool is_call_of(LLVMValueRef value, const char *start)
{
    return has_opcode(value, LLVMCall) && starts_with(name_of(LLVMGetCalledValue(value)), start);
}

static bool is_shift(LLVMValueRef value)
{
    return is_word(value) && (has_opcode(value, LLVMShl) || has_opcode(value, LLVMLShr) || has_opcode(value, LLVMAShr));
}

bool is_division(LLVMValueRef value)
{
    return is_word(value) && (has_opcode(value, LLVMSDiv) || has_opcode(value, LLVMUDiv) ||
                              has_opcode(value, LLVMSRem) || has_opcode(value, LLVMURem));
}

static bool converts_to_signed(LLVMValueRef value)
{
    return integer_width(value) && (has_opcode(value, LLVMFPToSI) || is_call_of(value, "llvm.fptosi.sat."));
}

static bool converts_to_integer(LLVMValueRef value)
{
    return converts_to_signed(value) ||
           (integer_width(value) && (has_opcode(value, LLVMFPToUI) || is_call_of(value, "llvm.fptoui.sat.")));
}

uint64_t integer_for_nan(LLVMValueRef real, unsigned width)
{
    return width == 64 || (width == 32 && kind_of(real) == LLVMDoubleTypeKind) ? (uint64_t)1 << (width - 1) : 0;
}

static LLVMValueRef guard_shift(translator *state, LLVMValueRef shift)
{
    LLVMBuilderRef builder = state->builder;
    LLVMValueRef value = LLVMGetOperand(shift, 0);
    LLVMValueRef places = LLVMGetOperand(shift, 1);
    LLVMValueRef last = LLVMConstInt(LLVMTypeOf(shift), integer_width(shift) - 1, false);
    LLVMValueRef fits = LLVMBuildICmp(builder, LLVMIntULE, places, last, "fits");
    if (is_number(fits, 1))
        return NULL;
    LLVMValueRef shifted = LLVMBuildBinOp(builder, LLVMGetInstructionOpcode(shift), value, places, name_of(shift));
    LLVMValueRef emptied =
        has_opcode(shift, LLVMAShr) ? LLVMBuildAShr(builder, value, last, "sign") : LLVMConstNull(LLVMTypeOf(shift));
    return LLVMBuildSelect(builder, fits, shifted, emptied, "guard");
}

static void guard_divisor(translator *state, LLVMValueRef division)
{
    LLVMValueRef divisor = LLVMGetOperand(division, 1);
    LLVMValueRef is_zero = LLVMBuildIsNull(state->builder, divisor, "is_zero");
    if (is_number(is_zero, 0))
        return;
    const char *symbol = arena_format(state->memory, SOME_DIVISOR "%u", integer_width(division));
    LLVMTypeRef type = LLVMFunctionType(LLVMTypeOf(division), NULL, 0, false);
    LLVMValueRef function = LLVMGetNamedFunction(state->module, symbol);
    if (!function) {
        function = LLVMAddFunction(state->module, symbol, type);
        mark_as_pure(state, function);
    }
    LLVMValueRef other = LLVMBuildCall2(state->builder, type, function, NULL, 0, "other");
    LLVMSetOperand(division, 1, LLVMBuildSelect(state->builder, is_zero, other, divisor, "guard"));
}

/* A narrower integer is cut from one of 32 bits. */
static LLVMValueRef guard_conversion(translator *state, LLVMValueRef conversion)
{
    LLVMBuilderRef builder = state->builder;
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    const unsigned width = integer_width(conversion) < 32 ? 32 : integer_width(conversion);
    LLVMTypeRef types[] = {LLVMIntTypeInContext(state->context, width), LLVMTypeOf(real)};
    const char *name = converts_to_signed(conversion) ? "llvm.fptosi.sat" : "llvm.fptoui.sat";
    LLVMValueRef function =
        LLVMGetIntrinsicDeclaration(state->module, LLVMLookupIntrinsicID(name, strlen(name)), types, 2);
    LLVMValueRef integer = LLVMBuildCall2(builder, LLVMGlobalGetValueType(function), function, &real, 1, "conv");
    if (integer_for_nan(real, width))
        integer = LLVMBuildSelect(builder, LLVMBuildFCmp(builder, LLVMRealUNO, real, real, "is_nan"),
                                  LLVMConstInt(types[0], integer_for_nan(real, width), false), integer, "guard");
    return LLVMBuildTrunc(builder, integer, LLVMTypeOf(conversion), "conv");
}

/* To clang a bool is the lowest bit of its byte. To nvcc any byte but zero is true, as in a mask that was read from a
 * file. */
static LLVMValueRef test_whole_byte(translator *state, LLVMValueRef load)
{
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(state->context, "range", strlen("range")), NULL);
    LLVMSetMetadata(load, LLVMGetMDKindIDInContext(state->context, "noundef", strlen("noundef")), NULL);
    return LLVMBuildIsNotNull(state->builder, load, "is_true");
}

static LLVMValueRef guarded(translator *state, LLVMValueRef instruction)
{
    if (is_shift(instruction))
        return guard_shift(state, instruction);
    if (converts_to_integer(instruction))
        return guard_conversion(state, instruction);
    if (has_opcode(instruction, LLVMTrunc) && integer_width(instruction) == 1 &&
        has_opcode(LLVMGetOperand(instruction, 0), LLVMLoad) && integer_width(LLVMGetOperand(instruction, 0)) == 8)
        return test_whole_byte(state, LLVMGetOperand(instruction, 0));
    if (is_division(instruction))
        guard_divisor(state, instruction);
    return NULL;
}

static bool is_shift_guard(LLVMValueRef test, LLVMValueRef shift, LLVMValueRef emptied)
{
    if (!is_shift(shift) || !has_opcode(test, LLVMICmp) || LLVMGetICmpPredicate(test) != LLVMIntULE ||
        LLVMGetOperand(test, 0) != LLVMGetOperand(shift, 1) ||
        !is_number(LLVMGetOperand(test, 1), integer_width(shift) - 1))
        return false;
    if (!has_opcode(shift, LLVMAShr))
        return is_number(emptied, 0);
    return has_opcode(emptied, LLVMAShr) && LLVMGetOperand(emptied, 0) == LLVMGetOperand(shift, 0) &&
           LLVMGetOperand(emptied, 1) == LLVMGetOperand(test, 1);
}

static bool is_nan_guard(LLVMValueRef test, LLVMValueRef for_nan, LLVMValueRef conversion)
{
    if (!is_word(conversion) || !converts_to_integer(conversion) || !has_opcode(test, LLVMFCmp))
        return false;
    LLVMValueRef real = LLVMGetOperand(conversion, 0);
    return LLVMGetFCmpPredicate(test) == LLVMRealUNO && LLVMGetOperand(test, 0) == real &&
           LLVMGetOperand(test, 1) == real && is_number(for_nan, integer_for_nan(real, integer_width(conversion)));
}

static LLVMValueRef without_guard(translator *state, LLVMValueRef instruction)
{
    (void)state;
    if (!has_opcode(instruction, LLVMSelect))
        return NULL;
    LLVMValueRef test = LLVMGetOperand(instruction, 0);
    LLVMValueRef then = LLVMGetOperand(instruction, 1);
    LLVMValueRef otherwise = LLVMGetOperand(instruction, 2);
    if (is_shift_guard(test, then, otherwise))
        return then;
    /* The passes may have made a selection of their own between it and another divisor. */
    const bool is_divisor_guard = is_call_of(then, SOME_DIVISOR) && has_opcode(test, LLVMICmp) &&
                                  LLVMGetICmpPredicate(test) == LLVMIntEQ && LLVMGetOperand(test, 0) == otherwise &&
                                  is_number(LLVMGetOperand(test, 1), 0);
    return is_divisor_guard || is_nan_guard(test, then, otherwise) ? otherwise : NULL;
}

static LLVMValueRef without_call(translator *state, LLVMValueRef instruction)
{
    if (is_call_of(instruction, SOME_DIVISOR))
        return LLVMConstInt(LLVMTypeOf(instruction), 1, false);
    if (!has_opcode(instruction, LLVMCall) || !converts_to_integer(instruction))
        return NULL;
    return LLVMBuildCast(state->builder, converts_to_signed(instruction) ? LLVMFPToSI : LLVMFPToUI,
                         LLVMGetOperand(instruction, 0), LLVMTypeOf(instruction), "conv");
}

/* `replacement_for` may build ahead of the instruction, and returns NULL to keep it. */
static void replace_each(translator *state, LLVMValueRef (*replacement_for)(translator *, LLVMValueRef))
{
    EACH_FUNCTION (function, state->module) {
        LLVMValueRef next = NULL;
        for (LLVMValueRef instruction = first_instruction(function); instruction; instruction = next) {
            next = next_instruction(instruction);
            LLVMPositionBuilderBefore(state->builder, instruction);
            LLVMSetCurrentDebugLocation2(state->builder, LLVMInstructionGetDebugLoc(instruction));
            LLVMValueRef replacement = replacement_for(state, instruction);
            if (!replacement)
                continue;
            LLVMReplaceAllUsesWith(instruction, replacement);
            LLVMInstructionEraseFromParent(instruction);
        }
    }
    LLVMSetCurrentDebugLocation2(state->builder, NULL);
}

void add_guards(translator *state)
{
    replace_each(state, guarded);
}

void remove_guards(translator *state)
{
    replace_each(state, without_guard);
    replace_each(state, without_call);
}
