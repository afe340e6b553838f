/* FERRY_OPTIONS in C++. Part of <ferry/base.h>.
 *
 * C++17 has designated initialisers only as an extension, and compilers warn of each member that they leave out. GCC
 * takes no pragma inside an expression, but keeps quiet about a system header's braces: hence a file of its own. */
#if !defined(FERRY_OPTIONS_CPP_H) && defined(__cplusplus)
#define FERRY_OPTIONS_CPP_H

#if defined(__clang__)
#define FERRY_BRACES_(type, ...)                                                                                      \
    _Pragma("clang diagnostic push")                                                                                  \
        _Pragma("clang diagnostic ignored \"-Wmissing-field-initializers\"") __extension__ type{__VA_ARGS__} _Pragma( \
            "clang diagnostic pop")
#elif defined(__GNUC__)
#pragma GCC system_header
#define FERRY_BRACES_(type, ...) (__extension__ type{__VA_ARGS__})
#else
#define FERRY_BRACES_(type, ...) (type{__VA_ARGS__})
#endif

#define FERRY_OPTIONS(type, ...) \
    (&static_cast<const type &>(FERRY_BRACES_(type, .struct_size = sizeof(type), __VA_ARGS__)))

template <typename T> T *ferry_address_(T &&temporary)
{
    return &temporary;
}

#define FERRY_WRITABLE_OPTIONS_(type, ...) ferry_address_(FERRY_BRACES_(type, .struct_size = sizeof(type), __VA_ARGS__))

/* See <ferry/typed_cpp.h>. */
#define FERRY_TYPED_OPTIONS_(type, ...) \
    ferry_address_(FERRY_BRACES_(type##_typed_<type>, .struct_size = sizeof(type), __VA_ARGS__).checked())

#endif
