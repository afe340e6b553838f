/* A call that works element by element, as all that a planner need know of it: a map, a reduction of a whole array, an
 * evaluation, a fill or a copy. It has been checked. */
#ifndef FERRY_ALGORITHMS_FUSION_STATEMENT_H
#define FERRY_ALGORITHMS_FUSION_STATEMENT_H

#include "algorithms/inputs.h"
#include "algorithms/operator.h"

typedef struct {
    void *pointer;
    const char *expression;
    bool reduces;
    operator_choice choice; /* its type is the output's, also if it does not reduce */
} statement_output;

typedef struct {
    ferry_site site;
    const char *call;
    size_t count;
    input_set inputs;
    bool has_no_names; /* its scalar is a fill's value, which ferry_graph_set does not know */
    size_t output_count;
    statement_output outputs[FERRY_MAX_OUTPUTS];
} statement;

/* Where the job's commands will start if its stream is recording; otherwise NOT_RECORDED. */
size_t statement_begin(const job *work);
#define NOT_RECORDED SIZE_MAX
/* Tells the recording that the job's commands since then are this, unless it is better left alone. */
void statement_describe(job *work, size_t start, const statement *said);
/* The same for a call with one output. */
void statement_describe_one(job *work, size_t start, const input_set *inputs, size_t count, statement_output output);
/* A description's statement, whose texts stay in the description. */
statement statement_read(const void *description);

/* to[i] = from[i], or `value` if `from` is NULL, for unsigned elements of this size. */
statement statement_of_move(ferry_site site, void *to, const void *from, uint64_t value, size_t element_bytes,
                            size_t count);

#endif
