/* Calls that only compute: OpenCL's own functions, LLVM's intrinsics and C's math library. */
#include "cuda/translate/primitives.h"
#include "cuda/translate/writer.h"

#include <stdlib.h>

/* The type that a letter of a mangled name stands for, or NULL. */
static const char *mangled_type(char letter)
{
    static const char letters[] = "bachstijlmxyfd";
    static const char *const types[] = {"int",  "char", "char",  "uchar", "short", "ushort", "int",
                                        "uint", "long", "ulong", "long",  "ulong", "float",  "double"};
    const char *found = letter ? strchr(letters, letter) : NULL;
    return found ? types[found - letters] : NULL;
}

const char *call_of_opencl(writer *out, const char *symbol)
{
    char *name = NULL;
    const size_t length = strtoul(symbol + strlen(OPENCL_NAMESPACE), &name, 10);
    const char *letters = name + length + 1;
    text call = {0};
    text_format(&call, "%.*s(", (int)length, name);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(out->current); i++) {
        LLVMValueRef argument = LLVMGetOperand(out->current, i);
        const bool is_address = *letters == 'P';
        const char *type = mangled_type(letters[is_address]);
        if (!type || (is_address && spaces_of(&out->spaces, argument) != SPACE_PRIVATE)) {
            refuse(out->state, out->current,
                   "__ferry_cl::%.*s may take only numbers and the address of a local variable", (int)length, name);
            break;
        }
        text_format(&call, is_address ? "%s(private %s *)%s" : "%s(%s)%s", i ? ", " : "", type,
                    value_of(out, argument));
        letters += 1 + is_address;
    }
    text_add(&call, ")");
    const char *spelling = arena_keep(out->state->memory, &call);
    return kind_of(out->current) == LLVMVoidTypeKind ? spelling
                                                     : FORMAT(out, "(%s)%s", type_of(out, out->current), spelling);
}

/* OpenCL has these under the same names. */
static const char math_names[] =
    "acos acosh asin asinh atan atan2 atanh cbrt ceil copysign cos cosh erf erfc exp exp10 "
    "exp2 expm1 fabs fdim floor fma fmax fmin fmod hypot ilogb ldexp lgamma log log10 log1p "
    "log2 logb nextafter pow remainder rint round sin sinh sqrt tan tanh tgamma trunc";

/* $0 is the first argument, @0 the same with a sign, T their type and W its width. */
static const struct {
    const char *names;
    const char *pattern;
} patterns[] = {
    {"minnum", "fmin($0, $1)"},
    {"maxnum", "fmax($0, $1)"},
    {"fmuladd", "$0 * $1 + $2"},
    {"nearbyint roundeven", "rint($0)"},
    {"powi", "pown($0, @1)"},
    {"scalbn", "ldexp($0, @1)"},
    {"lrint llrint", "isnan($0) ? LONG_MIN : convert_long_sat_rte($0)"},
    {"lround llround", "isnan($0) ? LONG_MIN : convert_long_sat(round($0))"},
    {"canonicalize", "$0"},
    {"smin", "min(@0, @1)"},
    {"smax", "max(@0, @1)"},
    {"umin", "min($0, $1)"},
    {"umax", "max($0, $1)"},
    {"abs labs llabs", "abs(@0)"},
    {"ctpop", "popcount($0)"},
    {"ctlz", "clz($0)"},
    {"cttz", "popcount((T)(~$0 & ($0 - 1)))"},
    {"bitreverse", "cuda_reverse_bits((ulong)$0) >> (64 - W)"},
    {"bswap", "as_ulong(as_uchar8((ulong)$0).s76543210) >> (64 - W)"},
    {"fshl", "(T)($0 << $2 % W) | $1 >> 1 >> (W - 1 - $2 % W)"},
    {"fshr", "(T)($0 << 1 << (W - 1 - $2 % W)) | $1 >> $2 % W"},
    {"is", "cuda_is_in_class($0, $1)"}, /* is.fpclass */
};

/* Intrinsics that return two values. S is T with a sign. */
static const struct {
    const char *start;
    const char *members[2];
} pairs[] = {
    {"llvm.frexp.", {"cuda_fraction_of($0)", "cuda_exponent_of($0)"}},
    {"llvm.uadd.with.", {"$0 + $1", "add_sat($0, $1) != (T)($0 + $1)"}},
    {"llvm.usub.with.", {"$0 - $1", "$0 < $1"}},
    {"llvm.umul.with.", {"1ul * $0 * $1", "mul_hi($0, $1) != 0"}},
    {"llvm.sadd.with.", {"$0 + $1", "add_sat((S)$0, (S)$1) != (S)($0 + $1)"}},
    {"llvm.ssub.with.", {"$0 - $1", "sub_sat((S)$0, (S)$1) != (S)($0 - $1)"}},
    {"llvm.smul.with.", {"1ul * $0 * $1", "mul_hi((S)$0, (S)$1) != (S)(1ul * $0 * $1) >> (W - 1)"}},
};

static const char *fill_in(writer *out, LLVMValueRef instruction, const char *pattern)
{
    LLVMTypeRef type = LLVMTypeOf(LLVMGetOperand(instruction, 0));
    text call = {0};
    for (; *pattern; pattern++) {
        if (*pattern == '$' || *pattern == '@') {
            LLVMValueRef argument = LLVMGetOperand(instruction, (unsigned)(pattern[1] - '0'));
            text_add(&call, *pattern++ == '@' ? signed_value_of(out, argument) : value_of(out, argument));
        } else if (*pattern == 'T' || *pattern == 'S') {
            text_add(&call, *pattern == 'T' ? type_in_memory(out, type) : signed_type(LLVMGetIntTypeWidth(type)));
        } else if (*pattern == 'W') {
            text_format(&call, "%u", LLVMGetIntTypeWidth(type));
        } else {
            text_add_bytes(&call, pattern, 1);
        }
    }
    return arena_keep(out->state->memory, &call);
}

static const char *call_of_math(writer *out, const char *name)
{
    const bool is_approximate = kind_of(out->current) == LLVMFloatTypeKind &&
                                (LLVMGetFastMathFlags(out->current) & LLVMFastMathApproxFunc) &&
                                text_has_word("sqrt sin cos exp exp2 log log2 log10", name);
    text call = {0};
    text_format(&call, "%s%s(", is_approximate ? "native_" : "", name);
    for (unsigned i = 0; i < LLVMGetNumArgOperands(out->current); i++) {
        LLVMValueRef argument = LLVMGetOperand(out->current, i);
        text_format(&call, "%s%s", i ? ", " : "",
                    kind_of(argument) == LLVMIntegerTypeKind ? signed_value_of(out, argument)
                                                             : value_of(out, argument));
    }
    text_add(&call, ")");
    return arena_keep(out->state->memory, &call);
}

static const char *call_named(writer *out, const char *name)
{
    if (text_has_word(math_names, name))
        return call_of_math(out, name);
    for (size_t i = 0; i < sizeof patterns / sizeof *patterns; i++)
        if (text_has_word(patterns[i].names, name))
            return fill_in(out, out->current, patterns[i].pattern);
    return NULL;
}

/* OpenCL's functions come in these types only. */
static bool is_plain_number(LLVMValueRef value)
{
    if (kind_of(value) != LLVMIntegerTypeKind)
        return kind_of(value) == LLVMFloatTypeKind || kind_of(value) == LLVMDoubleTypeKind;
    const unsigned width = LLVMGetIntTypeWidth(LLVMTypeOf(value));
    return width == 8 || width == 16 || width == 32 || width == 64;
}

const char *call_of_library(writer *out, const char *symbol)
{
    if (LLVMGetNumArgOperands(out->current) == 0 || !is_plain_number(LLVMGetOperand(out->current, 0)))
        return NULL;
    const char *name = starts_with(symbol, "llvm.") ? symbol + strlen("llvm.") : symbol;
    const int length = (int)strcspn(name, ".");
    const char *call = call_named(out, FORMAT(out, "%.*s", length, name));
    if (!call && name == symbol && length > 1 && name[length - 1] == 'f')
        call = call_named(out, FORMAT(out, "%.*s", length - 1, name));
    if (!call || kind_of(out->current) != LLVMIntegerTypeKind)
        return call;
    return FORMAT(out, "(%s)(%s)", type_of(out, out->current), call);
}

const char *member_of_call(writer *out, LLVMValueRef call, unsigned member)
{
    const char *symbol = name_of(LLVMGetCalledValue(call));
    for (size_t i = 0; i < sizeof pairs / sizeof *pairs; i++)
        if (starts_with(symbol, pairs[i].start) && is_plain_number(LLVMGetOperand(call, 0)))
            return fill_in(out, call, pairs[i].members[member]);
    return NULL;
}
