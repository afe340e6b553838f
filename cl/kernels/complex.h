/* Complex numbers in an expression. They are computed as vectors of two, since Mesa 25 loses structs that are copied in
 * a loop. But a vector's `*` and `+ 1` would compile, and work part by part. So the expression also stands in a
 * `sizeof`, where ferry_opaque turns each of them into a struct.
 *
 * This comes before the expression, so but for the functions that are meant for it, all its names start with ferry_. */
#ifndef FERRY_KERNELS_COMPLEX_H
#define FERRY_KERNELS_COMPLEX_H

#define FERRY_COMPLEX_INLINE_ static inline __attribute__((always_inline, overloadable))

/* Division scales the divisor, and halves a huge dividend, so that no square or sum overflows. As in C, dividing by an
 * infinity gives 0, dividing by 0 gives an infinity, and the exponential of a real number is always real. */
/* clang-format off */
#define FERRY_DEFINE_COMPLEX_(P)                                                                   \
    typedef struct {                                                                               \
        P re, im;                                                                                  \
    } ferry_complex_##P;                                                                           \
    __attribute__((overloadable)) ferry_complex_##P ferry_opaque(P##2 z);                          \
    __attribute__((overloadable)) P##2 ferry_as_complex(ferry_complex_##P z);                      \
    FERRY_COMPLEX_INLINE_ P##2 ferry_as_complex(P##2 z) { return z; }                              \
    FERRY_COMPLEX_INLINE_ P##2 ferry_as_complex(P x) { return (P##2)(x, (P)0); }                   \
    __attribute__((overloadable)) P##2 ferry_as_operand(ferry_complex_##P z);                      \
    FERRY_COMPLEX_INLINE_ P##2 ferry_as_operand(P##2 z) { return z; }                              \
    FERRY_COMPLEX_INLINE_ P##2 ferry_as_operand(P x) { return (P##2)(x, (P)0); }                   \
    FERRY_COMPLEX_INLINE_ P##2 ferry_cmplx(P re, P im) { return (P##2)(re, im); }                  \
    FERRY_COMPLEX_INLINE_ P##2 ferry_conj(P##2 z) { return (P##2)(z.x, -z.y); }                    \
    FERRY_COMPLEX_INLINE_ P ferry_cabs(P##2 z) { return hypot(z.x, z.y); }                         \
    FERRY_COMPLEX_INLINE_ P ferry_carg(P##2 z) { return atan2(z.y, z.x); }                         \
    FERRY_COMPLEX_INLINE_ P##2 ferry_cexp(P##2 z)                                                  \
    {                                                                                              \
        const P size = exp(z.x);                                                                   \
        return (P##2)(size * cos(z.y), z.y == 0 ? z.y : size * sin(z.y));                          \
    }                                                                                              \
    FERRY_COMPLEX_INLINE_ P ferry_share(P part, P size)                                            \
    {                                                                                              \
        return isinf(part) ? copysign((P)1, part) : part / size;                                   \
    }                                                                                              \
    FERRY_COMPLEX_INLINE_ P##2 ferry_quotient(P##2 a, P##2 b)                                      \
    {                                                                                              \
        const P size = fmax(fabs(b.x), fabs(b.y));                                                 \
        const P re = ferry_share(b.x, size), im = ferry_share(b.y, size);                          \
        const bool is_huge = fmax(fabs(a.x), fabs(a.y)) > 0x1p126f;                                \
        const P##2 c = a * (P)(is_huge ? 0.5f : 1);                                                \
        const P##2 top = (P##2)(c.x * re + c.y * im, c.y * re - c.x * im);                         \
        const P##2 quotient = top / (re * re + im * im) / size * (P)(is_huge ? 2 : 1);             \
        return b.x == 0 && b.y == 0 ? a * copysign((P)INFINITY, b.x) : quotient;                   \
    }

/* A and B are the operands' parts, and P is the result's. */
#define FERRY_DEFINE_ARITHMETIC_(A, B, P)                                                          \
    FERRY_COMPLEX_INLINE_ P##2 ferry_cadd(A##2 a, B##2 b)                                          \
    {                                                                                              \
        return (P##2)((P)a.x + b.x, (P)a.y + b.y);                                                 \
    }                                                                                              \
    FERRY_COMPLEX_INLINE_ P##2 ferry_csub(A##2 a, B##2 b)                                          \
    {                                                                                              \
        return (P##2)((P)a.x - b.x, (P)a.y - b.y);                                                 \
    }                                                                                              \
    FERRY_COMPLEX_INLINE_ P##2 ferry_cmul(A##2 a, B##2 b)                                          \
    {                                                                                              \
        return (P##2)((P)a.x * b.x - (P)a.y * b.y, (P)a.x * b.y + (P)a.y * b.x);                   \
    }                                                                                              \
    FERRY_COMPLEX_INLINE_ P##2 ferry_cdiv(A##2 a, B##2 b)                                          \
    {                                                                                              \
        return ferry_quotient((P##2)((P)a.x, (P)a.y), (P##2)((P)b.x, (P)b.y));                     \
    }

/* As in C, an integer operand takes the precision of the other, so it stays an integer, of type W, until then. Alone,
 * it counts as a float. */
#define FERRY_DEFINE_WHOLE_(T, W)                                                                  \
    FERRY_COMPLEX_INLINE_ float2 ferry_as_complex(T x) { return (float2)((float)x, 0.0f); }        \
    FERRY_COMPLEX_INLINE_ W##2 ferry_as_operand(T x) { return (W##2)((W)x, (W)0); }

#define FERRY_DEFINE_BESIDE_WHOLE_(A, P)                                                           \
    FERRY_DEFINE_ARITHMETIC_(A, long, P)                                                           \
    FERRY_DEFINE_ARITHMETIC_(A, ulong, P)
/* clang-format on */

FERRY_DEFINE_COMPLEX_(float)
FERRY_DEFINE_ARITHMETIC_(float, float, float)
FERRY_DEFINE_ARITHMETIC_(long, float, float)
FERRY_DEFINE_ARITHMETIC_(ulong, float, float)
FERRY_DEFINE_BESIDE_WHOLE_(float, float)
FERRY_DEFINE_BESIDE_WHOLE_(long, float)
FERRY_DEFINE_BESIDE_WHOLE_(ulong, float)
FERRY_DEFINE_WHOLE_(int, long)
FERRY_DEFINE_WHOLE_(uint, long)
FERRY_DEFINE_WHOLE_(long, long)
FERRY_DEFINE_WHOLE_(ulong, ulong)

/* It is stored as a `ulong`, of which there are runs and tables already. */
#define ferry_widen_cfloat(bits) as_float2(bits)
#define ferry_narrow_cfloat(z) as_ulong(convert_float2(ferry_as_complex(z)))

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
FERRY_DEFINE_COMPLEX_(double)
FERRY_DEFINE_ARITHMETIC_(float, double, double)
FERRY_DEFINE_ARITHMETIC_(double, float, double)
FERRY_DEFINE_ARITHMETIC_(double, double, double)
FERRY_DEFINE_ARITHMETIC_(long, double, double)
FERRY_DEFINE_ARITHMETIC_(ulong, double, double)
FERRY_DEFINE_BESIDE_WHOLE_(double, double)

/* How one is stored, and a run of 2 or 16. */
typedef double2 ferry_cdouble;
typedef double4 ferry_cdouble2;
typedef struct {
    double16 halves[2];
} ferry_cdouble16;
#define ferry_widen_cdouble(z) (z)
#define ferry_narrow_cdouble(z) convert_double2(ferry_as_operand(z))
#endif

#define cmplx(re, im) ferry_cmplx((__typeof__((re) + (im) + 0.0f))(re), (__typeof__((re) + (im) + 0.0f))(im))
#define creal(z) (ferry_as_complex(z).x)
#define cimag(z) (ferry_as_complex(z).y)
#define conj(z) ferry_conj(ferry_as_complex(z))
#define cabs(z) ferry_cabs(ferry_as_complex(z))
#define carg(z) ferry_carg(ferry_as_complex(z))
#define cexp(z) ferry_cexp(ferry_as_complex(z))
#define cadd(a, b) ferry_cadd(ferry_as_operand(a), ferry_as_operand(b))
#define csub(a, b) ferry_csub(ferry_as_operand(a), ferry_as_operand(b))
#define cmul(a, b) ferry_cmul(ferry_as_operand(a), ferry_as_operand(b))
#define cdiv(a, b) ferry_cdiv(ferry_as_operand(a), ferry_as_operand(b))

#define ferry_opaque_widen_cfloat(bits) ferry_opaque(ferry_widen_cfloat(bits))
#define ferry_opaque_widen_cdouble(z) ferry_opaque(z)
#define ferry_opaque_cmplx(re, im) ferry_opaque(cmplx(re, im))
#define ferry_opaque_conj(z) ferry_opaque(conj(z))
#define ferry_opaque_cexp(z) ferry_opaque(cexp(z))
#define ferry_opaque_cadd(a, b) ferry_opaque(cadd(a, b))
#define ferry_opaque_csub(a, b) ferry_opaque(csub(a, b))
#define ferry_opaque_cmul(a, b) ferry_opaque(cmul(a, b))
#define ferry_opaque_cdiv(a, b) ferry_opaque(cdiv(a, b))

#endif
