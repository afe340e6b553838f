/* Kernel arguments, and the rules that a launch checks them by.
 *
 * A number is converted to the parameter's type. An integer parameter refuses a fraction or a value out of range.
 *
 * A pointer must match its parameter. `T *` matches a pointer to T, to a vector of T, or to T of the other signedness.
 * 16-bit integers match `half`, and ferry_f16 and ferry_bf16 match 16-bit integers. Structs match by size. A pointer to
 * void or to a char type, on either side, matches everything. A two-dimensional array of T matches as `T *` does, if
 * each row holds a whole number of the kernel's vectors. If the parameter is itself an array of rows, the rows must be
 * of the same length. */
#ifndef FERRY_ARGUMENTS_H
#define FERRY_ARGUMENTS_H

#include <ferry/base.h>
#include <ferry/numbers.h>

/* An image: see <ferry/image.h>. Pass the handle to a launch directly. */
typedef struct ferry_image ferry_image;

/* A range of `count` elements (bytes, for a `void *`) that the kernel reads, writes, or both.
 *
 * Ordinary and pinned host memory is copied to or from the device for that launch, and must stay alive until the launch
 * has finished. Ferry takes a snapshot of a small input, as in ferry_copy. Ranges that overlap also alias in the
 * kernel. A kernel's writes to a ferry_in range never reach the host's array. For memory that kernels can access
 * directly, the range declares which part the kernel accesses, and how.
 *
 * The kernel must write all of a ferry_out range: what it leaves unwritten is unspecified afterwards. */
#define ferry_in(pointer, count) FERRY_RANGE_(FERRY_ARG_IN, pointer, count)
#define ferry_out(pointer, count) FERRY_RANGE_(FERRY_ARG_OUT, pointer, count)
#define ferry_inout(pointer, count) FERRY_RANGE_(FERRY_ARG_INOUT, pointer, count)

/* Passes an lvalue by value, copying its bytes during the call: a struct, a vector, or an array of up to 1 MiB for a
 * pointer to const. The structs and vectors of one launch may take 4,096 bytes in all.
 * A pointer variable is passed as that pointer. So an array that has decayed to a pointer is refused, like any other
 * pointer to ordinary memory. */
#define ferry_value(...)                                                                             \
    ferry_arg_value_(FERRY_IS_POINTER_(__VA_ARGS__), &(__VA_ARGS__), FERRY_VALUE_TYPE_(__VA_ARGS__), \
                     sizeof(__VA_ARGS__))

/* Local memory for a `local` pointer, in bytes for each block. */
#define ferry_local(bytes) ferry_arg_memory(FERRY_ARG_LOCAL, NULL, FERRY_UNTYPED, 1, FERRY_CAST_(size_t, bytes))

/* An absent buffer, which the kernel sees as a null pointer. A plain NULL is refused, since it usually comes from a
 * failed allocation. */
#define ferry_null() ferry_arg_memory(FERRY_ARG_NULL, NULL, FERRY_UNTYPED, 1, 0)

/* What a ferry_arg holds: a number, a plain pointer, an image, or what the macro of the same name makes. */
typedef enum ferry_arg_kind {
    FERRY_ARG_SIGNED = 1,
    FERRY_ARG_UNSIGNED,
    FERRY_ARG_REAL,
    FERRY_ARG_POINTER,
    FERRY_ARG_IN,
    FERRY_ARG_OUT,
    FERRY_ARG_INOUT,
    FERRY_ARG_VALUE,
    FERRY_ARG_LOCAL,
    FERRY_ARG_NULL,
    FERRY_ARG_IMAGE,
    FERRY_ARG_SAMPLER
} ferry_arg_kind;

/* One argument. ferry_arg_of(x) makes one from anything that ferry_launch takes. Other languages, and programs that
 * learn their types at run time, use the functions below. */
typedef struct ferry_arg {
    ferry_arg_kind kind;
    ferry_type type;      /* of one element */
    size_t element_bytes; /* times `count`, the size of a range, a value or local memory */
    size_t count;
    union {
        int64_t signed_integer;
        uint64_t unsigned_integer;
        double real;
        const void *pointer;
    } as;
} ferry_arg;

/* An argument of any kind but a number or a sampler: `count` elements of `type`, each of `element_bytes`, at `pointer`.
 * The type is FERRY_STRUCT for a struct, and FERRY_UNTYPED for plain bytes. The macros make these:
 *     FERRY_ARG_IN, FERRY_ARG_OUT, FERRY_ARG_INOUT   pointer, type, size of an element, count
 *     FERRY_ARG_POINTER                              pointer, type, size of an element, 0
 *     FERRY_ARG_VALUE                                address of the value, type, size of the value, 1
 *     FERRY_ARG_LOCAL                                NULL, FERRY_UNTYPED, 1, bytes
 *     FERRY_ARG_NULL                                 NULL, FERRY_UNTYPED, 1, 0
 *     FERRY_ARG_IMAGE                                image, FERRY_UNTYPED, 0, 0 */
FERRY_API_INLINE_ ferry_arg ferry_arg_memory(ferry_arg_kind kind, const volatile void *pointer, ferry_type type,
                                             size_t element_bytes, size_t count)
{
    ferry_arg arg = {kind, type, element_bytes, count, {0}};
#ifdef __cplusplus
    arg.as.pointer = const_cast<const void *>(pointer);
#else
    /* A cast would draw -Wcast-qual. */
    const union {
        const volatile void *given;
        const void *plain;
    } same = {pointer};
    arg.as.pointer = same.plain;
#endif
    return arg;
}

/* A signed integer, which the launch converts to the parameter's type. */
FERRY_API_INLINE_ ferry_arg ferry_arg_signed(int64_t value)
{
    const ferry_arg arg = {FERRY_ARG_SIGNED, FERRY_I64, sizeof value, 1, {value}};
    return arg;
}

/* The same for an unsigned integer. */
FERRY_API_INLINE_ ferry_arg ferry_arg_unsigned(uint64_t value)
{
    ferry_arg arg = {FERRY_ARG_UNSIGNED, FERRY_U64, sizeof value, 1, {0}};
    arg.as.unsigned_integer = value;
    return arg;
}

/* The same for a floating-point number. */
FERRY_API_INLINE_ ferry_arg ferry_arg_real(double value)
{
    ferry_arg arg = {FERRY_ARG_REAL, FERRY_F64, sizeof value, 1, {0}};
    arg.as.real = value;
    return arg;
}

/* The rest is how the macros find an argument's type. */

static inline ferry_arg ferry_arg_value_(bool is_pointer, const volatile void *variable, ferry_type type, size_t bytes)
{
    if (!is_pointer)
        return ferry_arg_memory(FERRY_ARG_VALUE, variable, type, bytes, 1);
    const bool to_numbers = type != FERRY_STRUCT && type != FERRY_UNTYPED;
    ferry_arg arg = ferry_arg_memory(FERRY_ARG_POINTER, NULL, to_numbers ? type : FERRY_UNTYPED,
                                     to_numbers ? ferry_type_size(type) : 1, 0);
    /* Only bytes may alias a pointer of any type. */
    unsigned char *to = FERRY_CAST_(unsigned char *, FERRY_CAST_(void *, &arg.as.pointer));
    for (size_t i = 0; i < bytes && i < sizeof arg.as.pointer; i++)
        to[i] = FERRY_CAST_(const volatile unsigned char *, variable)[i];
    return arg;
}

#define FERRY_RANGE_(kind, pointer, count)                                                       \
    ferry_arg_memory(kind, pointer, FERRY_POINTEE_TYPE_(pointer), FERRY_POINTEE_BYTES_(pointer), \
                     FERRY_CAST_(size_t, count))

/* X(C type, its ferry_type, how it is passed) */
#define FERRY_C_NUMBERS_(X)                                                 \
    X(bool, FERRY_U8, unsigned)                                             \
    X(char, FERRY_I8, signed)                                               \
    X(signed char, FERRY_I8, signed)                                        \
    X(unsigned char, FERRY_U8, unsigned)                                    \
    X(short, FERRY_I16, signed)                                             \
    X(unsigned short, FERRY_U16, unsigned)                                  \
    X(int, FERRY_I32, signed)                                               \
    X(unsigned, FERRY_U32, unsigned)                                        \
    X(long, (sizeof(long) == 8 ? FERRY_I64 : FERRY_I32), signed)            \
    X(unsigned long, (sizeof(long) == 8 ? FERRY_U64 : FERRY_U32), unsigned) \
    X(long long, FERRY_I64, signed)                                         \
    X(unsigned long long, FERRY_U64, unsigned)                              \
    X(float, FERRY_F32, real)                                               \
    X(double, FERRY_F64, real)                                              \
    X(long double, FERRY_STRUCT, real)

/* The same for the numbers that C represents as structs. A launch treats the complex ones as it does any struct. */
#define FERRY_NARROW_NUMBERS_(X) X(ferry_f16, FERRY_F16, ~) X(ferry_bf16, FERRY_BF16, ~)
#define FERRY_COMPLEX_NUMBERS_(X) X(ferry_complex_f32, FERRY_COMPLEX_F32, ~) X(ferry_complex_f64, FERRY_COMPLEX_F64, ~)

#ifdef __cplusplus
#include <ferry/arguments_cpp.h>
#else
#include <ferry/arguments_c.h>
#endif

#endif
