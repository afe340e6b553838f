/* Inputs for the caller's expression, whose values the host cannot work out. Each element is one of a few samples. A
 * call on one sample alone gives its value, by other code than that which a whole tile takes. */
#ifndef FERRY_ALGORITHMS_PROOFS_SAMPLES_H
#define FERRY_ALGORITHMS_PROOFS_SAMPLES_H

#include "algorithms/inputs.h"
#include "algorithms/proofs/proofs.h"

enum {
    SAMPLES = 4
};

typedef struct {
    proof *trial;
    input_options given;    /* the caller's, or the stand-in */
    const int64_t *numbers; /* for each sample: the element of `in`. Those of other arrays lie a little above */
} sampler;

/* Sets what is known of the proof's expression. A stand-in is "x", with `in` of `plain_type`. */
sampler sampler_of(proof *trial, const input_options *given, ferry_type plain_type, const int64_t *numbers);

/* Uploads every input for these samples, which are of FERRY_U8. Returns `in`, and fills `named`. */
const void *sampler_upload(const sampler *from, const known_array *samples, ferry_input *named);

/* `count` samples in no order. */
known_array samples_mixed(proof *trial, size_t count);
known_array samples_one(proof *trial, size_t sample);

/* Gives up on the expression if its values are all alike, which a program that does nothing would give too. */
bool samples_differ(proof *trial, ferry_type type, const known_number *values);

#endif
