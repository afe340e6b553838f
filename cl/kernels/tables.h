/* What `x[index]` means in an expression: src/algorithms/expression.c writes these calls in its place. An index outside
 * the table touches no memory. It comes before the expression, so all its names start with ferry_. */
#ifndef FERRY_KERNELS_TABLES_H
#define FERRY_KERNELS_TABLES_H

#define FERRY_DEFINE_TABLE_(T)                                                                                      \
    static inline __attribute__((always_inline)) T ferry_padded_##T(global const T *table, ulong length, ulong at)  \
    {                                                                                                               \
        return at < length ? table[at] : (T)0;                                                                      \
    }                                                                                                               \
    /* `missed` becomes the position of the element, plus one. The kernel reports it, since a store here would keep \
     * the next load from starting. */                                                                              \
    static inline __attribute__((always_inline))                                                                    \
    T ferry_checked_##T(ulong position, ulong *missed, global const T *table, ulong length, ulong at)               \
    {                                                                                                               \
        const ulong own = at < length ? 0 : position + 1;                                                           \
        *missed = own > *missed ? own : *missed;                                                                    \
        return ferry_padded_##T(table, length, at);                                                                 \
    }

FERRY_DEFINE_TABLE_(char)
FERRY_DEFINE_TABLE_(uchar)
FERRY_DEFINE_TABLE_(short)
FERRY_DEFINE_TABLE_(ushort)
FERRY_DEFINE_TABLE_(int)
FERRY_DEFINE_TABLE_(uint)
FERRY_DEFINE_TABLE_(long)
FERRY_DEFINE_TABLE_(ulong)
FERRY_DEFINE_TABLE_(float)
#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
FERRY_DEFINE_TABLE_(double)
FERRY_DEFINE_TABLE_(double2)
#endif

#endif
