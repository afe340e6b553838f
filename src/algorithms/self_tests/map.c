#include "algorithms/self_tests/samples.h"

static const int64_t numbers[SAMPLES] = {1, 2, 5, 7};

static const void *map(const sampler *from, ferry_type type, const reference_array *samples)
{
    ferry_map_options call = {.struct_size = sizeof call,
                              .out = self_test_output(from->test, type, samples->count),
                              .type = type,
                              .in_type = from->given.in_type,
                              .count = samples->count,
                              .expression = from->given.expression};
    call.in = sampler_upload(from, samples, call.inputs);
    self_test_call(from->test, &call);
    return call.out;
}

static bool find_values(const sampler *from, ferry_type type, reference_number *values)
{
    self_test *test = from->test;
    for (size_t k = 0; k < SAMPLES; k++) {
        const reference_array one = samples_one(test, k);
        values[k] = reference_of(numbers[k]);
        if (test->expression == EXPRESSION_TRIED)
            self_test_fetch(test, map(from, type, &one), type, &values[k]);
    }
    return test->expression != EXPRESSION_UNKNOWN && samples_differ(test, type, values);
}

void self_test_of_map(self_test *test, const void *options)
{
    const ferry_map_options *call = options;
    const input_options given = inputs_of_map(call);
    const sampler from = sampler_of(test, &given, call->type, numbers);
    reference_number values[SAMPLES];
    if (!find_values(&from, call->type, values))
        return;

    const reference_array samples = samples_mixed(test, 2 * test->hints.span + RAGGED_END);
    const reference_array expected = self_test_array(test, call->type, samples.count);
    for (size_t i = 0; i < expected.count; i++)
        reference_set(&expected, i, values[reference_get(&samples, i).whole]);
    /* A built-in function may round otherwise in a vector. */
    double tolerance = 0;
    for (size_t k = 0; k < SAMPLES; k++)
        tolerance += 1e-5 * (values[k].real < 0 ? -values[k].real : values[k].real);
    self_test_expect(test, "element", map(&from, call->type, &samples), &expected, tolerance);
}
