/* A phase: statements that run together with no synchronisation between blocks, as the values that they load, compute
 * and store.
 *
 * Each block first works out the phase's single numbers: it loads those that are in memory, finishes the reductions of
 * the phase before, and runs the statements of one element. The first block stores them. Then all go through the
 * elements. What a statement reads of an earlier one's output is passed in a register, so every load sees memory as it
 * was before the phase, and no two stores overlap. Nothing here touches a device. */
#ifndef FERRY_ALGORITHMS_FUSION_PHASE_H
#define FERRY_ALGORITHMS_FUSION_PHASE_H

#include "algorithms/fusion/statement.h"

enum {
    PHASE_STEPS = 12,
    PHASE_PARAMETERS = 44, /* of the kernel, for this phase's sake; any one statement needs fewer */
    PHASE_FOLDS = FERRY_MAX_OUTPUTS,
    NO_SLOT = -1
};

typedef enum {
    ACCESS_ONE,  /* a single number, which every thread sees */
    ACCESS_EACH, /* element i, for each i of the phase */
    ACCESS_ANY   /* a table, or an array with a stride */
} access_pattern;

typedef struct {
    char *start;
    size_t bytes;
    size_t element_bytes;
    access_pattern pattern;
    int value; /* its number among the phase's */
    int slot;  /* for a single number that goes through scratch memory, in place of `start` */
} phase_access;

typedef struct {
    const statement *said;
    bool is_single;
    int inputs[FERRY_MAX_INPUTS]; /* for each in memory: its load if that is ACCESS_ANY, and otherwise its value */
    int first_output;             /* the values of the outputs follow each other */
} phase_step;

/* A reduction, whose blocks each leave a partial result. The next phase finishes it, as a total. */
typedef struct {
    const statement *said;
    const statement_output *output;
    int value;  /* that it takes, or as a total that it gives */
    int number; /* among all the plan's */
} phase_fold;

typedef struct {
    bool has_elements;
    size_t count;
    bool follows_last; /* it takes totals or slots from the phase before */
    int value_count;
    size_t parameters;
    size_t step_count, load_count, store_count, fold_count, total_count;
    phase_step steps[PHASE_STEPS];
    phase_access loads[PHASE_PARAMETERS];
    phase_access stores[PHASE_PARAMETERS];
    phase_fold folds[PHASE_FOLDS];
    phase_fold totals[PHASE_FOLDS];
} phase;

/* What the phases of a plan share. */
typedef struct {
    size_t one_block; /* the most elements that one block takes by itself */
    int slot_count;
    int fold_count;
} phase_context;

/* Starts with the totals of `last`, which may be NULL. */
void phase_begin(phase *next, const phase *last);
/* False if the statement must wait for a later phase. The three may then have changed, so keep copies. */
bool phase_add(phase *own, phase *last, const statement *said, phase_context *context);

static inline bool phase_is_one_block(const phase *own, const phase_context *context)
{
    return !own->has_elements || own->count <= context->one_block;
}

bool phase_overwrites_a_number(const phase *own);
/* Whether the later one must not start until the earlier has ended. */
bool phases_conflict(const phase *earlier, const phase *later);
/* The bytes of arrays that it moves. */
size_t phase_traffic(const phase *own);
size_t phase_widest_element(const phase *own);

bool statements_commute(const statement *a, const statement *b);

#endif
