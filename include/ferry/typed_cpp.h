/* How C++ tells the kernel library what a pointer points to. Part of <ferry/algorithms.h>.
 *
 * The macros fill a typed copy of each options struct, whose pointers keep their element type. Its `checked` lists
 * every member of the real struct by position, so the compiler warns when that gains one. */
#if !defined(FERRY_TYPED_CPP_H) && defined(__cplusplus)
#define FERRY_TYPED_CPP_H

#include <ferry/algorithms.h>

#include <cstddef>
#include <type_traits>
#include <utility>

/* C++ itself refuses to pass a complex number as a double. */
#define FERRY_REAL_(x) (x)

/* std::complex is known by its members, since <complex> takes ten times as long to compile as the rest. */
template <template <typename> class Complex, typename Part,
          typename = decltype(std::declval<Complex<Part> &>().imag(std::declval<Part>()))>
constexpr ferry_type ferry_type_of_class_(Complex<Part> *)
{
    return std::is_same<Part, float>::value    ? FERRY_COMPLEX_F32
           : std::is_same<Part, double>::value ? FERRY_COMPLEX_F64
                                               : FERRY_STRUCT;
}

constexpr ferry_type ferry_type_of_class_(...)
{
    return FERRY_STRUCT;
}

/* T may be incomplete, so its size is not asked for. */
template <typename T> constexpr ferry_type ferry_type_of_element_()
{
    return std::is_pointer<T>::value ? FERRY_POINTERS_
           : std::is_class<T>::value ? ferry_type_of_class_(static_cast<T *>(nullptr))
           : std::is_void<T>::value
               ? FERRY_UNTYPED
               : ferry_element_<typename std::conditional<std::is_arithmetic<T>::value, T, void *>::type>::type;
}

#define FERRY_DEFINE_TYPE_OF_(T, number_type, passed)            \
    template <> constexpr ferry_type ferry_type_of_element_<T>() \
    {                                                            \
        return number_type;                                      \
    }
FERRY_NARROW_NUMBERS_(FERRY_DEFINE_TYPE_OF_)
FERRY_COMPLEX_NUMBERS_(FERRY_DEFINE_TYPE_OF_)

template <typename P> using ferry_pointee_ = typename std::remove_pointer<typename std::decay<P>::type>::type;

template <typename P> constexpr ferry_type ferry_type_of_()
{
    return std::is_pointer<typename std::decay<P>::type>::value
               ? ferry_type_of_element_<
                     typename std::remove_cv<typename std::remove_all_extents<ferry_pointee_<P>>::type>::type>()
               : FERRY_STRUCT;
}

#define FERRY_TYPE_OF_(x) ferry_type_of_<decltype(x)>()

/* Takes whatever a `Void *` takes. */
template <typename Void> struct ferry_typed_pointer_ {
    Void *address = nullptr;
    ferry_type pointee = FERRY_UNTYPED;

    ferry_typed_pointer_() = default;
    ferry_typed_pointer_(std::nullptr_t)
    {
    }
    template <typename P, typename = typename std::enable_if<std::is_convertible<P, Void *>::value>::type>
    ferry_typed_pointer_(P &&pointer) : address(std::forward<P>(pointer)), pointee(ferry_type_of_<P>())
    {
    }
    operator Void *() const
    {
        return address;
    }
    ferry_type as(ferry_type type, const char *name) const
    {
        return ferry_check_pointee(type, pointee, name);
    }
    /* For a type that may be left out, and is then `otherwise`. */
    ferry_type as(ferry_type type, ferry_type otherwise, const char *name) const
    {
        return as(type == FERRY_UNTYPED ? otherwise : type, name);
    }
};
using ferry_written_ = ferry_typed_pointer_<void>;
using ferry_read_ = ferry_typed_pointer_<const void>;

/* clang-format off */
#define FERRY_EACH_INPUT_(a) {(a)[0], (a)[1], (a)[2], (a)[3], (a)[4], (a)[5], (a)[6], (a)[7]}

template <typename Options> struct ferry_map_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    ferry_type in_type;
    size_t count;
    const char *expression;
    decltype(Options::inputs) inputs;

    Options checked() const
    {
        return {struct_size, out, out.as(type, "out"), in, in.as(in_type, type, "in"), count, expression,
                FERRY_EACH_INPUT_(inputs)};
    }
};

template <typename Options> struct ferry_reduce_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    ferry_type in_type;
    size_t count;
    const char *expression;
    decltype(Options::inputs) inputs;
    decltype(Options::op) op;
    uint64_t *index;
    const char *combine, *identity;
    size_t segments;
    ferry_read_ offsets;
    ferry_type offset_type;

    Options checked() const
    {
        return {struct_size, out, out.as(type, "out"), in, in.as(in_type, type, "in"), count, expression,
                FERRY_EACH_INPUT_(inputs), op, index, combine, identity, segments, offsets,
                offsets.as(offset_type, "offsets")};
    }
};

template <typename Options> struct ferry_scan_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    ferry_type in_type;
    size_t count;
    bool inclusive;
    decltype(Options::op) op;
    const char *combine, *identity;
    decltype(Options::initial) initial;

    Options checked() const
    {
        return {struct_size, out, out.as(type, "out"), in, in.as(in_type, type, "in"), count, inclusive, op, combine,
                identity, initial};
    }
};

template <typename Options> struct ferry_select_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    size_t count;
    const char *predicate;
    decltype(Options::inputs) inputs;
    uint64_t *selected, *indices;
    size_t capacity;

    Options checked() const
    {
        return {struct_size, out, in.as(out.as(type, "out"), "in"), in, count, predicate, FERRY_EACH_INPUT_(inputs),
                selected, indices, capacity};
    }
};

template <typename Options> struct ferry_indexed_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    size_t element_bytes;
    ferry_read_ in, indices;
    ferry_type index_type;
    size_t count, bound;
    bool skip_invalid;

    Options checked() const
    {
        return {struct_size, out, in.as(out.as(type, "out"), "in"), element_bytes, in, indices,
                indices.as(index_type, "indices"), count, bound, skip_invalid};
    }
};

template <typename Options> struct ferry_sort_options_typed_ {
    size_t struct_size;
    ferry_type type;
    ferry_written_ keys;
    size_t count;
    ferry_type value_type;
    ferry_written_ values;
    bool descending;

    Options checked() const
    {
        return {struct_size, keys.as(type, "keys"), keys, count, values.as(value_type, "values"), values, descending};
    }
};

template <typename Options> struct ferry_histogram_options_typed_ {
    size_t struct_size;
    ferry_type type;
    ferry_read_ in;
    size_t count;
    ferry_written_ counts;
    size_t bins;
    ferry_type count_type;
    double low, high;
    ferry_read_ edges;
    bool accumulate;

    Options checked() const
    {
        return {struct_size, edges.as(in.as(type, "in"), "edges"), in, count, counts, bins,
                counts.as(count_type, FERRY_U32, "counts"), low, high, edges, accumulate};
    }
};

template <typename Options> struct ferry_gemm_options_typed_ {
    size_t struct_size;
    ferry_type type;
    ferry_written_ c;
    ferry_read_ a, b;
    size_t m, n, k, lda, ldb, ldc, stride_a, stride_b, stride_c;
    decltype(Options::layout) layout;
    bool transpose_a, transpose_b;
    double alpha_im, beta_im;
    ferry_type c_type;
    bool conjugate_a, conjugate_b;

    Options checked() const
    {
        return {struct_size, b.as(a.as(c_type == FERRY_UNTYPED ? c.as(type, "c") : type, "a"), "b"), c, a, b, m, n, k,
                lda, ldb, ldc, stride_a, stride_b, stride_c, layout, transpose_a, transpose_b, alpha_im, beta_im,
                c.as(c_type, "c"), conjugate_a, conjugate_b};
    }
};

template <typename Options> struct ferry_matvec_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    ferry_type in_type;
    ferry_read_ weights;
    ferry_type weight_type;
    size_t rows, columns, ld;
    ferry_read_ scales;
    ferry_type scale_type;
    size_t group;
    bool accumulate;

    Options checked() const
    {
        return {struct_size, out, out.as(type, "out"), in, in.as(in_type, type, "in"), weights,
                weights.as(weight_type, type, "weights"), rows, columns, ld, scales,
                scales.as(scale_type, FERRY_F32, "scales"), group, accumulate};
    }
};

template <typename Options> struct ferry_transpose_options_typed_ {
    size_t struct_size;
    ferry_type type;
    ferry_written_ out;
    ferry_read_ in;
    size_t rows, columns, ld_out, ld_in, stride_out, stride_in;

    Options checked() const
    {
        return {struct_size, in.as(out.as(type, "out"), "in"), out, in, rows, columns, ld_out, ld_in, stride_out,
                stride_in};
    }
};

template <typename Options> struct ferry_reduce_by_key_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    ferry_type in_type;
    size_t count;
    ferry_read_ keys;
    ferry_type key_type;
    ferry_written_ out_keys;
    uint64_t *runs;
    size_t capacity;
    const char *expression;
    decltype(Options::inputs) inputs;
    decltype(Options::op) op;
    const char *combine, *identity;

    Options checked() const
    {
        return {struct_size, out, out.as(type, "out"), in, in.as(in_type, type, "in"), count, keys,
                out_keys.as(keys.as(key_type, "keys"), "out_keys"), out_keys, runs, capacity, expression,
                FERRY_EACH_INPUT_(inputs), op, combine, identity};
    }
};

template <typename Options> struct ferry_scan_by_key_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    ferry_type in_type;
    size_t count;
    ferry_read_ keys;
    ferry_type key_type;
    bool inclusive;
    const char *expression;
    decltype(Options::inputs) inputs;
    decltype(Options::op) op;
    const char *combine, *identity;

    Options checked() const
    {
        return {struct_size, out, out.as(type, "out"), in, in.as(in_type, type, "in"), count, keys,
                keys.as(key_type, "keys"), inclusive, expression, FERRY_EACH_INPUT_(inputs), op, combine, identity};
    }
};

template <typename Options> struct ferry_runs_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    size_t count;
    ferry_written_ lengths;
    ferry_type length_type;
    uint64_t *runs;
    size_t capacity;

    Options checked() const
    {
        return {struct_size, out, in.as(out.as(type, "out"), "in"), in, count, lengths,
                lengths.as(length_type, "lengths"), runs, capacity};
    }
};

template <typename Options> struct ferry_search_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type index_type, type;
    ferry_read_ in;
    size_t count;
    ferry_read_ sorted;
    size_t sorted_count;
    decltype(Options::find) find;
    bool descending;

    Options checked() const
    {
        return {struct_size, out, out.as(index_type, "out"), sorted.as(in.as(type, "in"), "sorted"), in, count, sorted,
                sorted_count, find, descending};
    }
};

template <typename Options> struct ferry_spmv_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    size_t rows, columns, count;
    ferry_read_ offsets, indices, values;
    ferry_type index_type, offset_type;

    Options checked() const
    {
        return {struct_size, out, values.as(in.as(out.as(type, "out"), "in"), "values"), in, rows, columns, count,
                offsets, indices, values, indices.as(index_type, "indices"),
                offsets.as(offset_type, index_type, "offsets")};
    }
};
/* clang-format on */

#endif
