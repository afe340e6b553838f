/* Kernel arguments, and the rules that they are checked by.
 *
 * A number is converted to the parameter's type. A fraction, or a value out of range, is refused for an integer.
 *
 * `T *` fits a pointer to T, to T's vectors and to the other signedness; 16-bit integers fit `half`, and
 * ferry_f16 and ferry_bf16 fit them; structs fit by size; a pointer to void or to any char type, on either side, fits
 * everything. An array of rows of T fits as `T *` does, if each row is whole vectors, and as long as the kernel's rows
 * if it has any. */
#ifndef FERRY_ARGUMENTS_H
#define FERRY_ARGUMENTS_H

#include <ferry/base.h>
#include <ferry/numbers.h>

/* See <ferry/image.h>. A launch takes it as it is. */
typedef struct ferry_image ferry_image;

/* A range of `count` elements (bytes, for a `void *`) that the kernel reads, writes, or both. Ordinary and pinned host
 * memory is shipped for that launch, and must stay alive until the stream has passed it; a small input is
 * taken at the call, as by ferry_copy. What the kernel writes to a ferry_in range never reaches that memory. For memory
 * that kernels can reach, the range says which part they touch, and how. What the kernel leaves unwritten of a
 * ferry_out range is unspecified afterwards. */
#define ferry_in(pointer, count) FERRY_RANGE_(FERRY_ARG_IN, pointer, count)
#define ferry_out(pointer, count) FERRY_RANGE_(FERRY_ARG_OUT, pointer, count)
#define ferry_inout(pointer, count) FERRY_RANGE_(FERRY_ARG_INOUT, pointer, count)

/* The bytes of an lvalue, taken at the call: a struct, a vector, or a small table for a pointer to const.
 * A pointer of any type stays a bare pointer. So a table that has decayed to one, and has lost its size, is refused. */
#define ferry_value(...)                                                                             \
    ferry_arg_value_(FERRY_IS_POINTER_(__VA_ARGS__), &(__VA_ARGS__), FERRY_VALUE_TYPE_(__VA_ARGS__), \
                     sizeof(__VA_ARGS__))

/* Local memory for a `local` pointer, in bytes for each block. */
#define ferry_local(bytes) ferry_arg_memory(FERRY_ARG_LOCAL, NULL, FERRY_UNTYPED, 1, FERRY_CAST_(size_t, bytes))

/* An absent buffer, which the kernel sees as a null pointer. A plain NULL is refused as a failed allocation. */
#define ferry_null() ferry_arg_memory(FERRY_ARG_NULL, NULL, FERRY_UNTYPED, 1, 0)

/* What a ferry_arg holds: a number, a bare pointer, an image, or what the macro of the same name makes. */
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

/* One argument. ferry_arg_of(x) makes one from anything that ferry_launch takes. Programs that learn their types at
 * run time use the functions below, and other languages fill the struct. */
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

/* An argument of any kind but a number: `count` elements of `type`, each of `element_bytes`, at `pointer`. */
static inline ferry_arg ferry_arg_memory(ferry_arg_kind kind, const volatile void *pointer, ferry_type type,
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
static inline ferry_arg ferry_arg_signed(int64_t value)
{
    const ferry_arg arg = {FERRY_ARG_SIGNED, FERRY_I64, sizeof value, 1, {value}};
    return arg;
}

/* The same for an unsigned integer. */
static inline ferry_arg ferry_arg_unsigned(uint64_t value)
{
    ferry_arg arg = {FERRY_ARG_UNSIGNED, FERRY_U64, sizeof value, 1, {0}};
    arg.as.unsigned_integer = value;
    return arg;
}

/* The same for a floating-point number. */
static inline ferry_arg ferry_arg_real(double value)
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

/* The same for the numbers that are structs to C. A launch takes the complex ones as it takes any struct. */
#define FERRY_NARROW_NUMBERS_(X) X(ferry_f16, FERRY_F16, ~) X(ferry_bf16, FERRY_BF16, ~)
#define FERRY_COMPLEX_NUMBERS_(X) X(ferry_complex_f32, FERRY_COMPLEX_F32, ~) X(ferry_complex_f64, FERRY_COMPLEX_F64, ~)

#ifdef __cplusplus
#include <ferry/arguments_cpp.h>
#else
#include <ferry/arguments_c.h>
#endif

#endif
