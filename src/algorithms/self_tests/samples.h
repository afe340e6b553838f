/* Inputs for the caller's expression, whose values the host cannot work out. Each element is one of a few samples. A
 * call on one sample alone gives its value, by other code than that which a whole tile takes. */
#ifndef FERRY_ALGORITHMS_SELF_TESTS_SAMPLES_H
#define FERRY_ALGORITHMS_SELF_TESTS_SAMPLES_H

#include "algorithms/inputs.h"
#include "algorithms/self_tests/self_tests.h"

enum {
    SAMPLES = 4
};

typedef struct {
    self_test *test;
    input_options given;    /* the caller's, or the stand-in */
    const int64_t *numbers; /* for each sample: the element of `in`. Those of other arrays lie a little above */
    bool with_tables;       /* the stand-in's */
} sampler;

/* A stand-in's `value`, unless either kind of table, or the zero before a padded one, is read wrongly. */
#define IF_TABLES_WORK(value) "checked[i + 1] == i + 2 && padded[i - 1] == i ? " value " : 0"
/* Fills two inputs with the tables of that expression, for `count` elements. */
void samples_upload_tables(self_test *test, size_t count, ferry_input *tables);

/* Sets what is known of the self-test's expression. A stand-in gives x, with `in` of `plain_type`. */
sampler sampler_of(self_test *test, const input_options *given, ferry_type plain_type, const int64_t *numbers);

/* Uploads every input for these samples, which are of FERRY_U8. Returns `in`, and fills `named`. */
const void *sampler_upload(const sampler *from, const reference_array *samples, ferry_input *named);

/* `count` samples in no order. */
reference_array samples_mixed(self_test *test, size_t count);
reference_array samples_one(self_test *test, size_t sample);

/* Gives up on the expression if its values are all alike, which a program that does nothing would give too. */
bool samples_differ(self_test *test, ferry_type type, const reference_number *values);

#endif
