/* The arrays and scalars that an expression reads: the host's side of cl/kernels/inputs.h. */
#ifndef FERRY_ALGORITHMS_INPUTS_H
#define FERRY_ALGORITHMS_INPUTS_H

#include "algorithms/expression.h"
#include "algorithms/parts.h"

typedef struct {
    size_t count;
    expression_parameter parameters[FERRY_MAX_INPUTS + 1]; /* the last is the index */
    ferry_input_kind kinds[FERRY_MAX_INPUTS];
    operand arrays[FERRY_MAX_INPUTS]; /* empty for a scalar */
    uint64_t words[FERRY_MAX_INPUTS]; /* the bits of each scalar */
    size_t first_index;               /* of element 0, where the arrays are a part of the caller's */
} input_set;

/* What the options of a call say about its inputs. */
typedef struct {
    const char *expression;
    const void *in;
    bool needs_in; /* even if the expression does not mention x */
    ferry_type in_type;
    const ferry_input *named; /* FERRY_MAX_INPUTS of them */
    size_t count;
} input_options;

input_options inputs_of_map(const ferry_map_options *call);
input_options inputs_of_reduction(const ferry_reduce_options *call);
input_options inputs_of_selection(const ferry_select_options *call);
/* A NULL `in` that the expression relies on is a failed allocation, or an empty array, and so counts. */
bool inputs_include_in(const input_options *given);

/* Checks them all. `in`, if there is one, becomes the first. */
void inputs_check(job *work, input_set *inputs, const input_options *given);
/* Refuses an output that overlaps an input, unless `may_be_one` and it is one of the arrays. */
void inputs_check_output(job *work, const input_set *inputs, const operand *out, bool may_be_one);
/* The input that is the same array as `out`, or NULL. */
const operand *inputs_find(const input_set *inputs, const operand *out);
/* The largest element of the arrays, and at least `least`. */
size_t inputs_widest(const input_set *inputs, size_t least);

/* Adds EACH_INPUT and ferry_expression. */
void inputs_generate(job *work, const input_set *inputs, expression_header *header, const char *option,
                     const char *expression, const char *result);

/* Adds the arrays to the plan. */
void inputs_plan_parts(input_set *inputs, part_plan *plan);

void inputs_ship(job *work, input_set *inputs);

/* `written` is the launch's output, or NULL. */
ferry_arg inputs_range(const input_set *inputs, size_t slot, const operand *written);
/* The ten arguments that end the kernel's parameters. */
#define INPUT_ARGUMENTS(inputs, written)                                                                      \
    (inputs)->first_index, ferry_value((inputs)->words), inputs_range(inputs, 0, written),                    \
        inputs_range(inputs, 1, written), inputs_range(inputs, 2, written), inputs_range(inputs, 3, written), \
        inputs_range(inputs, 4, written), inputs_range(inputs, 5, written), inputs_range(inputs, 6, written), \
        inputs_range(inputs, 7, written)

#endif
