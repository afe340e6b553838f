/* How C++ finds the type of a kernel argument. Part of <ferry/arguments.h>. */
#if !defined(FERRY_ARGUMENTS_CPP_H) && defined(__cplusplus)
#define FERRY_ARGUMENTS_CPP_H

#include <ferry/arguments.h>

#include <cstddef>
#include <type_traits>

template <typename T> struct ferry_element_ {
    static_assert(std::is_trivially_destructible<T>::value,
                  "A kernel gets only an object's bytes. For a container, pass ferry_in(v.data(), v.size()).");
    static constexpr ferry_type type = FERRY_STRUCT;
    static constexpr size_t bytes = sizeof(T);
};

/* A row has the type of its elements. */
template <typename T, size_t N> struct ferry_element_<T[N]> {
    static constexpr ferry_type type = ferry_element_<T>::type;
    static constexpr size_t bytes = sizeof(T[N]);
};

template <> struct ferry_element_<void> {
    static constexpr ferry_type type = FERRY_UNTYPED;
    static constexpr size_t bytes = 1;
};

template <> struct ferry_element_<ferry_image> : ferry_element_<void> {
};

#define FERRY_DEFINE_ELEMENT_(T, number_type, passed)   \
    template <> struct ferry_element_<T> {              \
        static constexpr ferry_type type = number_type; \
        static constexpr size_t bytes = sizeof(T);      \
    };
FERRY_NARROW_NUMBERS_(FERRY_DEFINE_ELEMENT_)

#define FERRY_DEFINE_NUMBER_(T, number_type, passed)                         \
    FERRY_DEFINE_ELEMENT_(T, number_type, passed)                            \
    static inline ferry_arg ferry_arg_of(T x)                                \
    {                                                                        \
        return ferry_arg_##passed(static_cast<FERRY_WIDEST_##passed##_>(x)); \
    }
#define FERRY_WIDEST_signed_ int64_t
#define FERRY_WIDEST_unsigned_ uint64_t
#define FERRY_WIDEST_real_ double
FERRY_C_NUMBERS_(FERRY_DEFINE_NUMBER_)

/* The element of a pointer or an array, or else the type itself. */
template <typename T>
using ferry_element_of_ =
    ferry_element_<typename std::remove_cv<typename std::remove_pointer<typename std::decay<T>::type>::type>::type>;

#define FERRY_POINTEE_TYPE_(x) ferry_element_of_<decltype(x)>::type
#define FERRY_POINTEE_BYTES_(x) ferry_element_of_<decltype(x)>::bytes
#define FERRY_VALUE_TYPE_(...) ferry_element_of_<decltype(__VA_ARGS__)>::type
#define FERRY_IS_POINTER_(...) std::is_pointer<typename std::remove_reference<decltype(__VA_ARGS__)>::type>::value

template <typename T> inline ferry_arg ferry_arg_of(T *x)
{
    return ferry_arg_memory(FERRY_ARG_POINTER, x, FERRY_POINTEE_TYPE_(x), FERRY_POINTEE_BYTES_(x), 0);
}

static inline ferry_arg ferry_arg_of(const ferry_image *x)
{
    return ferry_arg_memory(FERRY_ARG_IMAGE, x, FERRY_UNTYPED, 0, 0);
}

static inline ferry_arg ferry_arg_of(ferry_image *x)
{
    return ferry_arg_of(static_cast<const ferry_image *>(x));
}

static inline ferry_arg ferry_arg_of(std::nullptr_t)
{
    return ferry_arg_of(static_cast<void *>(nullptr));
}

static inline ferry_arg ferry_arg_of(ferry_arg x)
{
    return x;
}

#endif
