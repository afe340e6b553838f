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

#endif
