/* How C tells the kernel library what a pointer points to. Part of <ferry/algorithms.h>. */
#if !defined(FERRY_TYPED_C_H) && !defined(__cplusplus)
#define FERRY_TYPED_C_H

#include <ferry/algorithms.h>

/* NOLINTBEGIN(bugprone-macro-parentheses): a type name cannot stand in parentheses */
/* clang-format off */
#define FERRY_ELEMENT_CASE_(T, type, passed) FERRY_POINTER_CASE_(T, type, passed) T **: FERRY_POINTERS_,

#ifdef __STDC_NO_COMPLEX__
#define FERRY_C_COMPLEX_(X)
#else
#define FERRY_C_COMPLEX_(X) X(float _Complex, FERRY_COMPLEX_F32, ~) X(double _Complex, FERRY_COMPLEX_F64, ~)
#endif

#define FERRY_TYPE_OF_(x) \
    _Generic((x), FERRY_C_NUMBERS_(FERRY_ELEMENT_CASE_) FERRY_NARROW_NUMBERS_(FERRY_ELEMENT_CASE_) \
             FERRY_COMPLEX_NUMBERS_(FERRY_ELEMENT_CASE_) FERRY_C_COMPLEX_(FERRY_ELEMENT_CASE_) \
             void *: FERRY_UNTYPED, const void *: FERRY_UNTYPED, void **: FERRY_POINTERS_, default: FERRY_STRUCT)
/* clang-format on */
/* NOLINTEND(bugprone-macro-parentheses) */

/* C would drop a complex number's imaginary part on its way to a double. */
#ifdef __STDC_NO_COMPLEX__
#define FERRY_REAL_(x) (x)
#else
/* clang-format off */
#define FERRY_REAL_(x) \
    ((void)sizeof(struct { \
        _Static_assert(_Generic((x), float _Complex: 0, double _Complex: 0, long double _Complex: 0, default: 1), \
                       "this number must be real. ferry_gemm takes imaginary parts as .alpha_im and .beta_im"); \
        char unused; \
    }), (x))
/* clang-format on */
#endif

/* An initialiser converts its pointer before any macro or _Generic can see it, so C cannot check these. */
#define FERRY_TYPED_OPTIONS_(type, ...) FERRY_WRITABLE_OPTIONS_(type, __VA_ARGS__)

#endif
