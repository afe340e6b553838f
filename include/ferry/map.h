/* Expressions over arrays, fused into one kernel. The rules of <ferry/algorithms.h> apply.
 *
 *     ferry_map(s, .out = y, .type = FERRY_F32, .count = n, .expression = "a * x + y",
 *               .inputs = {ferry_array("x", x), ferry_array("y", y), ferry_scalar("a", 2.0f)});
 *
 * An expression is one expression of OpenCL C, with its built-in functions. It sees each input under its name, with
 * its own type, and the element's index as `ulong i`. Each new text is compiled and kept until the device closes, so
 * pass a number that changes as a scalar. */
#ifndef FERRY_MAP_H
#define FERRY_MAP_H

#include <ferry/algorithms.h>

/* An array, whose element i the expression sees. The type is that of the pointer, or else one that the pointer fits. */
#define ferry_array(name, pointer) ferry_array_of(name, ferry_type_of(pointer), pointer)
#define ferry_array_of(name, type, pointer)       \
    ferry_input_of(name, FERRY_INPUT_ARRAY, type, \
                   ferry_arg_memory(FERRY_ARG_POINTER, pointer, ferry_type_of(pointer), 1, 0))

/* A number, taken at the call. It keeps its C type, so 2.0 makes the arithmetic double and 2.0f does not.
 * ferry_scalar_of converts it, and refuses a value out of range, or a fraction for an integer. */
#define ferry_scalar(name, number) ferry_scalar_of(name, FERRY_VALUE_TYPE_(number), number)
#define ferry_scalar_of(name, type, number) ferry_input_of(name, FERRY_INPUT_SCALAR, type, ferry_arg_of(number))

/* One number in any kind of memory, read in stream order: the result of an earlier call, with no wait between. */
#define ferry_scalar_from(name, pointer) ferry_scalar_from_of(name, ferry_type_of(pointer), pointer)
#define ferry_scalar_from_of(name, type, pointer)       \
    ferry_input_of(name, FERRY_INPUT_SCALAR_FROM, type, \
                   ferry_arg_memory(FERRY_ARG_POINTER, pointer, ferry_type_of(pointer), 1, 0))

/* The most inputs in one call, `in` included. */
#define FERRY_MAX_INPUTS 8

/* Which of ferry_array, ferry_scalar and ferry_scalar_from made an input. An unused one is zero. */
typedef enum ferry_input_kind {
    FERRY_INPUT_NONE,
    FERRY_INPUT_ARRAY,
    FERRY_INPUT_SCALAR,
    FERRY_INPUT_SCALAR_FROM
} ferry_input_kind;

/* A value that an expression sees by name. The name is any identifier, and hides what else it would mean,
 * except for a built-in function that is called. */
typedef struct ferry_input {
    const char *name;
    ferry_input_kind kind;
    ferry_type type;
    ferry_arg value; /* a number or a pointer */
} ferry_input;

/* An input of a kind that is known only at run time. */
static inline ferry_input ferry_input_of(const char *name, ferry_input_kind kind, ferry_type type, ferry_arg value)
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
