/* Halves and bfloat16s, which are stored as `ushort`, to and from floats. Nothing here needs cl_khr_fp16. It may come
 * before an expression, so all its names start with ferry_. */
#ifndef FERRY_KERNELS_NARROW_H
#define FERRY_KERNELS_NARROW_H

/* For one number, or with N for a vector. Rounding alone would carry a NaN's bits into a bfloat16's sign. */
#define FERRY_DEFINE_NARROW_(N)                                                                    \
    static inline __attribute__((always_inline)) float##N ferry_widen_half##N(ushort##N bits)      \
    {                                                                                              \
        return vload_half##N(0, (private const half *)&bits);                                      \
    }                                                                                              \
    static inline __attribute__((always_inline)) ushort##N ferry_narrow_half##N(float##N value)    \
    {                                                                                              \
        ushort##N bits;                                                                            \
        vstore_half##N##_rte(value, 0, (private half *)&bits);                                     \
        return bits;                                                                               \
    }                                                                                              \
    static inline __attribute__((always_inline)) float##N ferry_widen_bfloat##N(ushort##N bits)    \
    {                                                                                              \
        return as_float##N(convert_uint##N(bits) << 16);                                           \
    }                                                                                              \
    static inline __attribute__((always_inline)) ushort##N ferry_narrow_bfloat##N(float##N value)  \
    {                                                                                              \
        const uint##N bits = as_uint##N(value);                                                    \
        const uint##N rounded = (bits + 0x7FFFu + (bits >> 16 & 1u)) >> 16;                        \
        return convert_ushort##N((bits & 0x7FFFFFFFu) > 0x7F800000u ? (uint##N)0x7FC0u : rounded); \
    }

FERRY_DEFINE_NARROW_()

/* A float that narrows as the number itself would. The nearest float could be a tie that the number is not, so this
 * cuts the number short, and sets the last bit if anything was lost. */
#define FERRY_ROUND_TO_ODD_(T) static inline __attribute__((always_inline, overloadable)) float ferry_round_to_odd(T x)

FERRY_ROUND_TO_ODD_(float)
{
    return x;
}

FERRY_ROUND_TO_ODD_(ulong)
{
    const ulong lost = 0xFFFFFFFFFFUL >> clz(x | 1);
    return (float)((x | ((x & lost) + lost)) & ~lost);
}

FERRY_ROUND_TO_ODD_(long)
{
    return x < 0 ? -ferry_round_to_odd(-(ulong)x) : ferry_round_to_odd((ulong)x);
}

FERRY_ROUND_TO_ODD_(uint)
{
    return ferry_round_to_odd((ulong)x);
}

FERRY_ROUND_TO_ODD_(int)
{
    return ferry_round_to_odd((long)x);
}

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
FERRY_ROUND_TO_ODD_(double)
{
    const float nearest = (float)x;
    const uint cut = as_uint(nearest) - (fabs((double)nearest) > fabs(x));
    return as_float(cut | (nearest != x));
}
#endif

#endif
