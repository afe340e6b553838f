/* Complex numbers in an expression. They are structs, since a vector's `*` and `+ 1` would compile, and work part by
 * part. It comes before the expression, so but for the functions that are meant for it, all its names start with
 * ferry_. */
#ifndef FERRY_KERNELS_COMPLEX_H
#define FERRY_KERNELS_COMPLEX_H

#define FERRY_COMPLEX_INLINE_ static inline __attribute__((always_inline, overloadable))

#define FERRY_DEFINE_COMPLEX_(P)                                                  \
    typedef struct {                                                              \
        P re, im;                                                                 \
    } ferry_complex_##P;                                                          \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_cmplx(P re, P im)               \
    {                                                                             \
        const ferry_complex_##P z = {re, im};                                     \
        return z;                                                                 \
    }                                                                             \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_as_complex(ferry_complex_##P z) \
    {                                                                             \
        return z;                                                                 \
    }                                                                             \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_as_complex(P x)                 \
    {                                                                             \
        return ferry_cmplx(x, (P)0);                                              \
    }                                                                             \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_conj(ferry_complex_##P z)       \
    {                                                                             \
        return ferry_cmplx(z.re, -z.im);                                          \
    }                                                                             \
    FERRY_COMPLEX_INLINE_ P ferry_cabs(ferry_complex_##P z)                       \
    {                                                                             \
        return hypot(z.re, z.im);                                                 \
    }                                                                             \
    FERRY_COMPLEX_INLINE_ P ferry_carg(ferry_complex_##P z)                       \
    {                                                                             \
        return atan2(z.im, z.re);                                                 \
    }                                                                             \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_cexp(ferry_complex_##P z)       \
    {                                                                             \
        return ferry_cmplx(exp(z.re) * cos(z.im), exp(z.re) * sin(z.im));         \
    }

/* A and B are the operands' parts, and P is the result's. Division scales first, so that no square overflows. */
#define FERRY_DEFINE_ARITHMETIC_(A, B, P)                                                         \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_cadd(ferry_complex_##A a, ferry_complex_##B b)  \
    {                                                                                             \
        return ferry_cmplx(a.re + b.re, a.im + b.im);                                             \
    }                                                                                             \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_csub(ferry_complex_##A a, ferry_complex_##B b)  \
    {                                                                                             \
        return ferry_cmplx(a.re - b.re, a.im - b.im);                                             \
    }                                                                                             \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_cmul(ferry_complex_##A a, ferry_complex_##B b)  \
    {                                                                                             \
        return ferry_cmplx(a.re * b.re - a.im * b.im, a.re * b.im + a.im * b.re);                 \
    }                                                                                             \
    FERRY_COMPLEX_INLINE_ ferry_complex_##P ferry_cdiv(ferry_complex_##A a, ferry_complex_##B b)  \
    {                                                                                             \
        const P size = fmax(fabs(b.re), fabs(b.im)), re = b.re / size, im = b.im / size;          \
        const P divisor = b.re * re + b.im * im;                                                  \
        return ferry_cmplx((a.re * re + a.im * im) / divisor, (a.im * re - a.re * im) / divisor); \
    }

#define FERRY_DEFINE_STORE_(FROM, TO)                                    \
    FERRY_COMPLEX_INLINE_ TO##2 ferry_store_##TO(ferry_complex_##FROM z) \
    {                                                                    \
        return (TO##2)((TO)z.re, (TO)z.im);                              \
    }

FERRY_DEFINE_COMPLEX_(float)
FERRY_DEFINE_ARITHMETIC_(float, float, float)
FERRY_DEFINE_STORE_(float, float)

/* It is stored as a `ulong`, of which there are runs and tables already. */
FERRY_COMPLEX_INLINE_ ferry_complex_float ferry_widen_cfloat(ulong bits)
{
    return ferry_cmplx(as_float2(bits).x, as_float2(bits).y);
}

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
FERRY_DEFINE_COMPLEX_(double)
FERRY_DEFINE_ARITHMETIC_(float, double, double)
FERRY_DEFINE_ARITHMETIC_(double, float, double)
FERRY_DEFINE_ARITHMETIC_(double, double, double)
FERRY_DEFINE_STORE_(float, double)
FERRY_DEFINE_STORE_(double, float)
FERRY_DEFINE_STORE_(double, double)

/* How one is stored, and a run of 2 or 16. */
typedef double2 ferry_cdouble;
typedef double4 ferry_cdouble2;
typedef struct {
    double16 halves[2];
} ferry_cdouble16;

FERRY_COMPLEX_INLINE_ ferry_complex_double ferry_widen_cdouble(double2 z)
{
    return ferry_cmplx(z.x, z.y);
}
#endif

/* An integer counts as a float, as it does beside one in C. */
#define FERRY_DEFINE_WHOLE_(T)                                      \
    FERRY_COMPLEX_INLINE_ ferry_complex_float ferry_as_complex(T x) \
    {                                                               \
        return ferry_cmplx((float)x, 0.0f);                         \
    }
FERRY_DEFINE_WHOLE_(int)
FERRY_DEFINE_WHOLE_(uint)
FERRY_DEFINE_WHOLE_(long)
FERRY_DEFINE_WHOLE_(ulong)

#define ferry_narrow_cfloat(z) as_ulong(ferry_store_float(ferry_as_complex(z)))
#define ferry_narrow_cdouble(z) ferry_store_double(ferry_as_complex(z))

#define cmplx(re, im) ferry_cmplx((__typeof__((re) + (im) + 0.0f))(re), (__typeof__((re) + (im) + 0.0f))(im))
#define creal(z) (ferry_as_complex(z).re)
#define cimag(z) (ferry_as_complex(z).im)
#define conj(z) ferry_conj(ferry_as_complex(z))
#define cabs(z) ferry_cabs(ferry_as_complex(z))
#define carg(z) ferry_carg(ferry_as_complex(z))
#define cexp(z) ferry_cexp(ferry_as_complex(z))
#define cadd(a, b) ferry_cadd(ferry_as_complex(a), ferry_as_complex(b))
#define csub(a, b) ferry_csub(ferry_as_complex(a), ferry_as_complex(b))
#define cmul(a, b) ferry_cmul(ferry_as_complex(a), ferry_as_complex(b))
#define cdiv(a, b) ferry_cdiv(ferry_as_complex(a), ferry_as_complex(b))

#endif
