/* Arithmetic that differs between CUDA and OpenCL C. */

/* A real that is out of range becomes the nearest integer, and NaN `for_nan`. NVIDIA's plain conversion does that. */
#ifdef FERRY_WARP_PTX
#define SATURATED(type, real, for_nan) (type)(real)
#else
#define SATURATED(type, real, for_nan) (isnan(real) ? (type)for_nan : convert_##type##_sat(real))
#endif

/* A program may divide by zero and throw the quotient away. Compilers other than NVIDIA's would conclude that the
 * divisor is never zero, and drop the test. */
#ifdef FERRY_WARP_PTX
#define DIVISOR(number) number
#else
#define DIVISOR(number) ((number) ?: 1)
#endif

/* CUDA's rough functions lose only a few bits, and OpenCL sets no bound for its own: on Intel's CPU runtime they keep
 * 12. So they are used only where they are known to be as good. */
#if !defined(FERRY_WARP_PTX) && !defined(__AMDGCN__) && !defined(ON_POCL)
#define native_divide(a, b) ((a) / (b))
#define native_sqrt sqrt
#define native_sin sin
#define native_cos cos
#define native_tan tan
#define native_exp exp
#define native_exp2 exp2
#define native_exp10 exp10
#define native_log log
#define native_log2 log2
#define native_log10 log10
#endif

/* A shift by the width or more leaves nothing, where OpenCL would shift by the remainder. NVIDIA's instruction does
 * that by itself, but hides the result from the optimiser: so each shift has two forms. */
#ifdef FERRY_WARP_PTX
#define NATIVE_SHIFT(name, instruction, constraint)                            \
    __asm__(instruction " %0, %0, %1;" : "+" constraint(value) : "r"(places)); \
    return value
#else
#define NATIVE_SHIFT(name, instruction, constraint) return cuda_shift_##name(value, places)
#endif
#define DEFINE_SHIFT(name, T, result, instruction, constraint) \
    INLINE T cuda_shift_##name(T value, uint places)           \
    {                                                          \
        return result;                                         \
    }                                                          \
    INLINE T native_shift_##name(T value, uint places)         \
    {                                                          \
        NATIVE_SHIFT(name, instruction, constraint);           \
    }
DEFINE_SHIFT(left32, uint, places < 32 ? value << places : 0, "shl.b32", "r")
DEFINE_SHIFT(left64, ulong, places < 64 ? value << places : 0, "shl.b64", "l")
DEFINE_SHIFT(right32, uint, places < 32 ? value >> places : 0, "shr.u32", "r")
DEFINE_SHIFT(right64, ulong, places < 64 ? value >> places : 0, "shr.u64", "l")
DEFINE_SHIFT(signed32, int, value >> (places < 32 ? places : 31), "shr.s32", "r")
DEFINE_SHIFT(signed64, long, value >> (places < 64 ? places : 63), "shr.s64", "l")

INLINE ulong cuda_reverse_bits(ulong bits)
{
#ifdef FERRY_WARP_PTX
    __asm__("brev.b64 %0, %0;" : "+l"(bits));
    return bits;
#else
    bits = (bits & 0x5555555555555555) << 1 | (bits >> 1 & 0x5555555555555555);
    bits = (bits & 0x3333333333333333) << 2 | (bits >> 2 & 0x3333333333333333);
    bits = (bits & 0x0F0F0F0F0F0F0F0F) << 4 | (bits >> 4 & 0x0F0F0F0F0F0F0F0F);
    return as_ulong(as_uchar8(bits).s76543210);
#endif
}

/* Operations that are never fused. NVIDIA's compiler fuses across statements, unless the rounding is named. */
#ifdef FERRY_WARP_PTX
#define DEFINE_ROUNDED(name, T, symbol, instruction, constraint)                 \
    OVERLOADED T name(T a, T b)                                                  \
    {                                                                            \
        __asm__(instruction " %0, %0, %1;" : "+" constraint(a) : constraint(b)); \
        return a;                                                                \
    }
#else
#define DEFINE_ROUNDED(name, T, symbol, instruction, constraint) \
    OVERLOADED T name(T a, T b)                                  \
    {                                                            \
        return a symbol b;                                       \
    }
#endif

/* `classes` are the bits of LLVM's is.fpclass: two for NaNs, then from negative to positive infinity. */
#define DEFINE_REAL(T, ptx_type, constraint)                                                             \
    DEFINE_ROUNDED(cuda_add, T, +, "add.rn." ptx_type, constraint)                                       \
    DEFINE_ROUNDED(cuda_subtract, T, -, "sub.rn." ptx_type, constraint)                                  \
    DEFINE_ROUNDED(cuda_multiply, T, *, "mul.rn." ptx_type, constraint)                                  \
    OVERLOADED T cuda_fraction_of(T value)                                                               \
    {                                                                                                    \
        int exponent;                                                                                    \
        return frexp(value, &exponent);                                                                  \
    }                                                                                                    \
    OVERLOADED int cuda_exponent_of(T value)                                                             \
    {                                                                                                    \
        int exponent;                                                                                    \
        frexp(value, &exponent);                                                                         \
        return exponent;                                                                                 \
    }                                                                                                    \
    OVERLOADED bool cuda_is_in_class(T value, uint classes)                                              \
    {                                                                                                    \
        const uint own = signbit(value) ? 0x3C : 0x3C0;                                                  \
        return ((classes & 3) && isnan(value)) || ((classes & own & 0x204) && isinf(value)) ||           \
               ((classes & own & 0x108) && isnormal(value)) || ((classes & own & 0x60) && value == 0) || \
               ((classes & own & 0x90) && isfinite(value) && !isnormal(value) && value != 0);            \
    }
DEFINE_REAL(float, "f32", "f")

INLINE float cuda_half_to_float(ushort bits)
{
#ifdef FERRY_WARP_PTX
    float value;
    __asm__("cvt.f32.f16 %0, %1;" : "=f"(value) : "h"(bits));
    return value;
#else
    return vload_half(0, (const private half *)&bits);
#endif
}

INLINE ushort cuda_float_to_half(float value)
{
    ushort bits;
#ifdef FERRY_WARP_PTX
    __asm__("cvt.rn.f16.f32 %0, %1;" : "=h"(bits) : "f"(value));
#else
    vstore_half_rte(value, 0, (private half *)&bits);
#endif
    return bits;
}

#ifdef HAS_DOUBLE
DEFINE_REAL(double, "f64", "d")

INLINE ushort cuda_double_to_half(double value)
{
    ushort bits;
    vstore_half_rte(value, 0, (private half *)&bits);
    return bits;
}
#endif
