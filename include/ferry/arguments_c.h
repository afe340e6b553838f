/* How C finds the type of a kernel argument. Part of <ferry/arguments.h>. */
#if !defined(FERRY_ARGUMENTS_C_H) && !defined(__cplusplus)
#define FERRY_ARGUMENTS_C_H

#include <ferry/arguments.h>

/* _Generic picks a function, and every choice gets the same call: so all take a pointer's type and size. */
#define FERRY_DEFINE_TAKE_(name, parameter, result)                                        \
    static inline ferry_arg ferry_take_##name##_(parameter, ferry_type type, size_t bytes) \
    {                                                                                      \
        (void)type;                                                                        \
        (void)bytes;                                                                       \
        return result;                                                                     \
    }
FERRY_DEFINE_TAKE_(signed, int64_t x, ferry_arg_signed(x))
FERRY_DEFINE_TAKE_(unsigned, uint64_t x, ferry_arg_unsigned(x))
FERRY_DEFINE_TAKE_(real, long double x, ferry_arg_real((double)x))
FERRY_DEFINE_TAKE_(pointer, const volatile void *x, ferry_arg_memory(FERRY_ARG_POINTER, x, type, bytes, 0))
FERRY_DEFINE_TAKE_(image, const ferry_image *x, ferry_arg_memory(FERRY_ARG_IMAGE, x, FERRY_UNTYPED, 0, 0))
FERRY_DEFINE_TAKE_(arg, ferry_arg x, x)

/* NOLINTBEGIN(bugprone-macro-parentheses): a type name cannot stand in parentheses */
/* clang-format off */
#define FERRY_TAKE_CASE_(T, type, passed) T: ferry_take_##passed##_,
#define FERRY_POINTER_CASE_(T, type, passed) \
    T *: type, const T *: type, volatile T *: type, const volatile T *: type, T (*)[]: type, const T (*)[]: type,
#define FERRY_IS_POINTER_CASE_(T, type, passed) T **: 1, const T **: 1, T *const *: 1, const T *const *: 1,
#define FERRY_NUMBER_CASE_(T, type, passed) T: type,
#define FERRY_NO_POINTEE_CASE_(T, type, passed) T: "",

#define FERRY_POINTEE_TYPE_(x) \
    _Generic((x), FERRY_C_NUMBERS_(FERRY_POINTER_CASE_) FERRY_NARROW_NUMBERS_(FERRY_POINTER_CASE_) \
             void *: FERRY_UNTYPED, const void *: FERRY_UNTYPED, default: FERRY_STRUCT)

/* What cannot be dereferenced is swapped for a string first, since every branch of a _Generic must compile. */
/* NOLINTBEGIN(bugprone-sizeof-expression): the caller's argument may hold a sizeof of its own */
#define FERRY_POINTEE_BYTES_(x) \
    sizeof *_Generic((x), FERRY_C_NUMBERS_(FERRY_NO_POINTEE_CASE_) ferry_arg: "", void *: "", const void *: "", \
                     ferry_image *: "", const ferry_image *: "", default: (x))
/* NOLINTEND(bugprone-sizeof-expression) */

/* An array has the type of its elements. */
#define FERRY_VALUE_TYPE_(...) \
    _Generic((__VA_ARGS__), FERRY_C_NUMBERS_(FERRY_NUMBER_CASE_) FERRY_C_NUMBERS_(FERRY_POINTER_CASE_) \
             FERRY_NARROW_NUMBERS_(FERRY_NUMBER_CASE_) FERRY_NARROW_NUMBERS_(FERRY_POINTER_CASE_) default: FERRY_STRUCT)

/* An array is classified as a pointer too, but the comma changes its type. Plain C11 can only list some pointers. */
#if defined(__GNUC__)
#define FERRY_IS_POINTER_(...) \
    (__builtin_classify_type(((void)0, (__VA_ARGS__))) == __builtin_classify_type("") && \
     __builtin_types_compatible_p(__typeof__(__VA_ARGS__), __typeof__((void)0, (__VA_ARGS__))))
#else
#define FERRY_IS_POINTER_(...) _Generic(&(__VA_ARGS__), FERRY_C_NUMBERS_(FERRY_IS_POINTER_CASE_) default: 0)
#endif

#define ferry_arg_of(x) \
    _Generic((x), FERRY_C_NUMBERS_(FERRY_TAKE_CASE_) ferry_arg: ferry_take_arg_, ferry_image *: ferry_take_image_, \
             const ferry_image *: ferry_take_image_, default: ferry_take_pointer_)( \
        (x), FERRY_POINTEE_TYPE_(x), FERRY_POINTEE_BYTES_(x))
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

#endif
