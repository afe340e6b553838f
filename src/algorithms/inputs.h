/* The arrays and scalars that an expression reads: the host's side of cl/kernels/inputs.h. */
#ifndef FERRY_ALGORITHMS_INPUTS_H
#define FERRY_ALGORITHMS_INPUTS_H

#include "algorithms/codegen_cache.h"
#include "algorithms/expression.h"
#include "algorithms/fault.h"
#include "algorithms/parts.h"

typedef struct {
    size_t count;
    expression_parameter parameters[FERRY_MAX_INPUTS + 1]; /* the last is the index */
    operand arrays[FERRY_MAX_INPUTS];                      /* empty for a scalar */
    ferry_arg numbers[FERRY_MAX_INPUTS];                   /* a scalar, a table's length, or a stride in elements */
    ferry_type given_types[FERRY_MAX_INPUTS];              /* a parameter widens a scalar of 16 bits */
    bool checks_indices;                                   /* it has a ferry_table */
    size_t first_index; /* of element 0, where the arrays are a part of the caller's */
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

/* How the name of a scalar's parameter starts. */
const char *inputs_scalar_prefix(const input_set *inputs, size_t slot);

/* Checks them all. `in`, if there is one, becomes the first. */
void inputs_check(job *work, input_set *inputs, const input_options *given);
/* Refuses an output that overlaps an input, unless `may_be_one` and it is one of the arrays. */
void inputs_check_output(job *work, const input_set *inputs, const operand *out, bool may_be_one);
/* The input that is the same array as `out`, or NULL. */
const operand *inputs_find(const input_set *inputs, const operand *out);
/* The largest element of the arrays, and at least `least`. */
size_t inputs_widest(const input_set *inputs, size_t least);

/* Their names, kinds and types. */
void inputs_add_to_key(const input_set *inputs, codegen_key *key);
/* Adds EACH_INPUT and ferry_expression. */
void inputs_generate(job *work, const input_set *inputs, expression_header *header, const char *option,
                     const char *expression, ferry_type result);

/* Adds the arrays to the plan, and ships the other inputs, which every part needs whole. */
void inputs_plan_parts(job *work, input_set *inputs, part_plan *plan);

void inputs_ship(job *work, input_set *inputs);

/* Queues the check of a launch that could miss one of the tables. */
void inputs_report_missed(job *work, const input_set *inputs, const fault *missed);

/* job_launch for a kernel whose parameters end with INPUT_PARAMETERS. `written` is the launch's output, or NULL. */
void inputs_launch_args(job *work, const input_set *inputs, const operand *written, ferry_program *program,
                        const char *kernel, ferry_grid grid, const ferry_arg *args, size_t count);
#define inputs_launch(work, inputs, written, program, kernel, ...)                               \
    inputs_launch_args(work, inputs, written, program, kernel, FERRY_FIRST_(__VA_ARGS__, 0),     \
                       &(const ferry_arg[]){ferry_null() FERRY_EACH_BUT_FIRST_(__VA_ARGS__)}[1], \
                       FERRY_COUNT_BUT_FIRST_(__VA_ARGS__))

#endif
