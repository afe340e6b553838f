#include "algorithms/proofs/samples.h"

static const int64_t numbers[SAMPLES] = {1, 2, 5, 7};

static const void *map(const sampler *from, ferry_type type, const known_array *samples)
{
    ferry_map_options call = {.struct_size = sizeof call,
                              .out = proof_room(from->trial, type, samples->count),
                              .type = type,
                              .in_type = from->given.in_type,
                              .count = samples->count,
                              .expression = from->given.expression};
    call.in = sampler_upload(from, samples, call.inputs);
    proof_call(from->trial, &call);
    return call.out;
}

static bool find_values(const sampler *from, ferry_type type, known_number *values)
{
    proof *trial = from->trial;
    for (size_t k = 0; k < SAMPLES; k++) {
        const known_array one = samples_one(trial, k);
        values[k] = known_of(numbers[k]);
        if (trial->expression == EXPRESSION_TRIED)
            proof_fetch(trial, map(from, type, &one), type, &values[k]);
    }
    return trial->expression != EXPRESSION_UNKNOWN && samples_differ(trial, type, values);
}

void prove_map(proof *trial, const void *options)
{
    const ferry_map_options *call = options;
    const input_options given = inputs_of_map(call);
    const sampler from = sampler_of(trial, &given, call->type, numbers);
    known_number values[SAMPLES];
    if (!find_values(&from, call->type, values))
        return;

    const known_array samples = samples_mixed(trial, 2 * trial->hints.span + RAGGED_END);
    const known_array expected = proof_array(trial, call->type, samples.count);
    for (size_t i = 0; i < expected.count; i++)
        known_set(&expected, i, values[known_get(&samples, i).whole]);
    /* A built-in function may round otherwise in a vector. */
    double tolerance = 0;
    for (size_t k = 0; k < SAMPLES; k++)
        tolerance += 1e-5 * (values[k].real < 0 ? -values[k].real : values[k].real);
    proof_expect(trial, "element", map(&from, call->type, &samples), &expected, tolerance);
}
