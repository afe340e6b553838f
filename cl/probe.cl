/* Ferry appends this to a program to learn what the types of its kernels' parameters stand for.
 * FERRY_PROBE(kernel's name, type) is an empty kernel whose required block size is
 *     (1 + the type's size, 1 + its code, 1 + its alignment).
 * The code is a ferry_type plus 16 times the lanes; or 0 for a struct, an array or `long long`. */

/* The program may have made macros of these. */
#undef char
#undef short
#undef int
#undef long
#undef float
#undef double
#undef half

#define FERRY_PROBE_IS(T, U) __builtin_types_compatible_p(T, U)
#define FERRY_PROBE_VECTOR(T, name, lanes) (FERRY_PROBE_IS(T, name##lanes) ? 16 * lanes : 0)
#define FERRY_PROBE_LANES(T, name)                                                                      \
    (FERRY_PROBE_VECTOR(T, name, 2) + FERRY_PROBE_VECTOR(T, name, 3) + FERRY_PROBE_VECTOR(T, name, 4) + \
     FERRY_PROBE_VECTOR(T, name, 8) + FERRY_PROBE_VECTOR(T, name, 16))
#define FERRY_PROBE_SCALAR(T, name, type) (FERRY_PROBE_IS(T, name) ? 16 + type : 0)
#define FERRY_PROBE_NUMBER(T, name, type) \
    (FERRY_PROBE_LANES(T, name) ? FERRY_PROBE_LANES(T, name) + type : FERRY_PROBE_SCALAR(T, name, type))

#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#define FERRY_PROBE_DOUBLE(T) FERRY_PROBE_NUMBER(T, double, 10)
#else
#define FERRY_PROBE_DOUBLE(T) 0
#endif

#ifdef cl_khr_fp16
#pragma OPENCL EXTENSION cl_khr_fp16 : enable
#define FERRY_PROBE_HALF(T) FERRY_PROBE_NUMBER(T, half, 11)
#else
#define FERRY_PROBE_HALF(T) (FERRY_PROBE_IS(T, half) ? 16 + 11 : 0)
#endif

#define FERRY_PROBE_CODE(T)                                                                                  \
    (FERRY_PROBE_IS(T, void) * 16 + FERRY_PROBE_SCALAR(T, signed char, 1) + FERRY_PROBE_NUMBER(T, char, 1) + \
     FERRY_PROBE_NUMBER(T, uchar, 2) + FERRY_PROBE_NUMBER(T, short, 3) + FERRY_PROBE_NUMBER(T, ushort, 4) +  \
     FERRY_PROBE_NUMBER(T, int, 5) + FERRY_PROBE_NUMBER(T, uint, 6) + FERRY_PROBE_NUMBER(T, long, 7) +       \
     FERRY_PROBE_NUMBER(T, ulong, 8) + FERRY_PROBE_NUMBER(T, float, 9) + FERRY_PROBE_DOUBLE(T) + FERRY_PROBE_HALF(T))

/* OpenCL C refuses the size of void. */
#define FERRY_PROBE_SIZED(T) __typeof__(*__builtin_choose_expr(FERRY_PROBE_IS(T, void), (char *)0, (T *)0))

#define FERRY_PROBE(name, T)                                                                                \
    __kernel __attribute__((reqd_work_group_size(1 + sizeof(FERRY_PROBE_SIZED(T)), 1 + FERRY_PROBE_CODE(T), \
                                                 1 + __alignof__(FERRY_PROBE_SIZED(T))))) void              \
    name(int ferry_unused)                                                                                  \
    {                                                                                                       \
    }
