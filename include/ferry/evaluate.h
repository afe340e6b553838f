/* Several maps and reductions in one pass over the same inputs. The rules of <ferry/algorithms.h> apply.
 *
 *     ferry_evaluate(s, .count = n, .inputs = {ferry_array("x", x), ferry_array("y", y)},
 *                    .outputs = {ferry_to_array(x, "x + y"), ferry_to_array(y, "x - y"),
 *                                ferry_to_sum(&total, "x * y")});
 */
#ifndef FERRY_EVALUATE_H
#define FERRY_EVALUATE_H

#include <ferry/reduce.h>

/* Element i of the array gets the expression, as in ferry_map. The type is that of the pointer. */
#define ferry_to_array(pointer, expression) FERRY_OUTPUT_(FERRY_OUTPUT_ARRAY, pointer, expression)

/* One number gets the sum, minimum or maximum of the expression, as in ferry_reduce. The bound on a sum's rounding
 * holds for up to 2^31 elements. */
#define ferry_to_sum(pointer, expression) FERRY_OUTPUT_(FERRY_OUTPUT_SUM, pointer, expression)
#define ferry_to_min(pointer, expression) FERRY_OUTPUT_(FERRY_OUTPUT_MIN, pointer, expression)
#define ferry_to_max(pointer, expression) FERRY_OUTPUT_(FERRY_OUTPUT_MAX, pointer, expression)

#define FERRY_OUTPUT_(kind, pointer, expression) ferry_output_of(kind, ferry_type_of(pointer), pointer, expression)

/* The most outputs in one call. */
#define FERRY_MAX_OUTPUTS 8

/* Which of the macros above made an output. An unused one is zero. */
typedef enum ferry_output_kind {
    FERRY_OUTPUT_NONE,
    FERRY_OUTPUT_ARRAY,
    FERRY_OUTPUT_SUM,
    FERRY_OUTPUT_MIN,
    FERRY_OUTPUT_MAX
} ferry_output_kind;

/* Where one expression goes. */
typedef struct ferry_output {
    ferry_output_kind kind;
    ferry_type type;
    void *pointer;
    const char *expression;
} ferry_output;

/* The function behind the macros above, for other languages and for a kind or type that is known only at run time. */
FERRY_API_INLINE_ ferry_output ferry_output_of(ferry_output_kind kind, ferry_type type, void *pointer,
                                               const char *expression)
{
    const ferry_output output = {kind, type, pointer, expression};
    return output;
}

typedef struct ferry_evaluate_options {
    size_t struct_size;
    size_t count;
    ferry_input inputs[FERRY_MAX_INPUTS];
    ferry_output outputs[FERRY_MAX_OUTPUTS]; /* an array may be one of the inputs', if their elements are of one size */
} ferry_evaluate_options;

/* Queues one pass that computes every output. Each expression sees the inputs as they were before the call. Host arrays
 * are copied whole, so they must fit on the device. The 16-bit floating-point and complex types are not supported. */
FERRY_API ferry_status ferry_evaluate_at(ferry_site site, ferry_stream *stream, const ferry_evaluate_options *options);
#define ferry_evaluate(stream, ...) \
    ferry_evaluate_at(FERRY_HERE, stream, FERRY_OPTIONS(ferry_evaluate_options, __VA_ARGS__))

#endif
