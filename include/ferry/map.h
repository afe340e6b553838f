/* Expressions over arrays, fused into one kernel. The rules of <ferry/algorithms.h> apply.
 *
 *     ferry_map(s, .out = y, .type = FERRY_F32, .count = n, .expression = "a * x + y",
 *               .inputs = {ferry_array("x", x), ferry_array("y", y), ferry_scalar("a", 2.0f)});
 *
 * An expression is one expression of OpenCL C, with its built-in functions. It sees each input under its name, with its
 * own type, and the element's index as `ulong i`. Statements, comments, quotes, directives and functions such as
 * get_global_id are refused. Each new text is compiled and kept until the device closes, so pass a number that changes
 * as a scalar. */
#ifndef FERRY_MAP_H
#define FERRY_MAP_H

#include <ferry/algorithms.h>

/* An array, whose element i the expression sees. ferry_array takes the type from the pointer. ferry_array_of names it,
 * and the pointer must match. */
#define ferry_array(name, pointer) ferry_array_of(name, ferry_type_of(pointer), pointer)
#define ferry_array_of(name, type, pointer)       \
    ferry_input_of(name, FERRY_INPUT_ARRAY, type, \
                   ferry_arg_memory(FERRY_ARG_POINTER, pointer, ferry_type_of(pointer), 1, 0))

/* A number, passed by value. With ferry_scalar it keeps its C type, so 2.0 makes the arithmetic double and 2.0f does
 * not. ferry_scalar_of converts it, and refuses a value out of range, or a fraction for an integer. */
#define ferry_scalar(name, number) ferry_scalar_of(name, FERRY_VALUE_TYPE_(number), number)
#define ferry_scalar_of(name, type, number) ferry_input_of(name, FERRY_INPUT_SCALAR, type, ferry_arg_of(number))

/* One number in any kind of memory, read in stream order. So it can be an earlier call's result, with no wait
 * between. */
#define ferry_scalar_from(name, pointer) ferry_scalar_from_of(name, ferry_type_of(pointer), pointer)
#define ferry_scalar_from_of(name, type, pointer)       \
    ferry_input_of(name, FERRY_INPUT_SCALAR_FROM, type, \
                   ferry_arg_memory(FERRY_ARG_POINTER, pointer, ferry_type_of(pointer), 1, 0))

/* An array of `length` elements that the expression indexes itself: x[i + 1], w[i / n], x[column[i]]. An index out of
 * bounds accesses no memory. In a ferry_table it fails the stream's next wait, with the element's position. In a
 * ferry_padded, which suits a stencil, it reads 0. Neither may overlap the call's outputs. */
#define ferry_table(name, pointer, length) FERRY_SIZED_INPUT_(name, FERRY_INPUT_TABLE, pointer, 1, length)
#define ferry_padded(name, pointer, length) FERRY_SIZED_INPUT_(name, FERRY_INPUT_PADDED, pointer, 1, length)

/* As ferry_array, for elements that are `stride` bytes apart, such as a column of a matrix. ferry_member takes one
 * member of each struct in an array: ferry_member("m", particles, mass). Neither may overlap the call's outputs. */
#define ferry_strided(name, pointer, stride) FERRY_SIZED_INPUT_(name, FERRY_INPUT_STRIDED, pointer, stride, 0)
#define ferry_member(name, structs, member) ferry_strided(name, &(structs)->member, sizeof *(structs))

#define FERRY_SIZED_INPUT_(name, kind, pointer, stride, length)                                                      \
    ferry_input_of(name, kind, ferry_type_of(pointer),                                                               \
                   ferry_arg_memory(FERRY_ARG_POINTER, pointer, ferry_type_of(pointer), FERRY_CAST_(size_t, stride), \
                                    FERRY_CAST_(size_t, length)))

/* The most inputs in one call, `in` included. */
#define FERRY_MAX_INPUTS 8

/* Which of the macros above made an input. An unused one is zero. */
typedef enum ferry_input_kind {
    FERRY_INPUT_NONE,
    FERRY_INPUT_ARRAY,
    FERRY_INPUT_SCALAR,
    FERRY_INPUT_SCALAR_FROM,
    FERRY_INPUT_TABLE,
    FERRY_INPUT_PADDED,
    FERRY_INPUT_STRIDED
} ferry_input_kind;

/* A value that an expression sees by name. The name is any identifier, and hides what else it would mean,
 * except for a built-in function that is called. */
typedef struct ferry_input {
    const char *name;
    ferry_input_kind kind;
    ferry_type type;
    ferry_arg value; /* a number or a pointer, whose `count` is a length and whose `element_bytes` is a stride */
} ferry_input;

/* The function behind the macros above, for other languages. For a scalar, `value` is a number. For the other kinds it
 * is a FERRY_ARG_POINTER from ferry_arg_memory, whose `element_bytes` is the stride of a strided input and otherwise 1,
 * and whose `count` is the length of a table or padded array and otherwise 0. */
FERRY_API_INLINE_ ferry_input ferry_input_of(const char *name, ferry_input_kind kind, ferry_type type, ferry_arg value)
{
    const ferry_input input = {name, kind, type, value};
    return input;
}

typedef struct ferry_map_options {
    size_t struct_size;
    void *out;          /* may be one of the arrays, if their elements are of one size */
    ferry_type type;    /* of `out`; the value is converted as by an assignment */
    const void *in;     /* if set, short for an array named x */
    ferry_type in_type; /* by default, `type` */
    size_t count;
    const char *expression; /* by default "x", which converts */
    ferry_input inputs[FERRY_MAX_INPUTS];
} ferry_map_options;

/* Queues out[i] = expression, for each i below `count`. */
FERRY_API ferry_status ferry_map_at(ferry_site site, ferry_stream *stream, const ferry_map_options *options);
#define ferry_map(stream, ...) ferry_map_at(FERRY_HERE, stream, FERRY_TYPED_OPTIONS_(ferry_map_options, __VA_ARGS__))

#endif
