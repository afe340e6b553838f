#include "algorithms/self_tests/samples.h"
#include "algorithms/types.h"

/* On both sides of the limits that predicates usually have. */
static const int64_t numbers[SAMPLES] = {0, 1, 100, -3};

static ferry_select_options choose(const sampler *from, const ferry_select_options *like,
                                   const reference_array *samples)
{
    self_test *test = from->test;
    ferry_select_options call = {.struct_size = sizeof call,
                                 .out = like->out ? self_test_output(test, like->type, samples->count) : NULL,
                                 .type = from->given.in_type,
                                 .count = samples->count,
                                 .predicate = from->given.expression};
    call.in = sampler_upload(from, samples, call.inputs);
    call.selected = self_test_output(test, FERRY_U64, 1);
    call.indices = like->indices ? self_test_output(test, FERRY_U64, samples->count) : NULL;
    self_test_call(test, &call);
    return call;
}

static bool find_choices(const sampler *from, const ferry_select_options *like, reference_number *chosen)
{
    self_test *test = from->test;
    for (size_t k = 0; k < SAMPLES; k++) {
        const reference_array one = samples_one(test, k);
        chosen[k] = reference_of(numbers[k] != 0);
        if (test->expression == EXPRESSION_TRIED)
            self_test_fetch(test, choose(from, like, &one).selected, FERRY_U64, &chosen[k]);
    }
    return test->expression != EXPRESSION_UNKNOWN && samples_differ(test, FERRY_U64, chosen);
}

void self_test_of_select(self_test *test, const void *options)
{
    const ferry_select_options *like = options;
    const input_options given = inputs_of_selection(like);
    sampler from = sampler_of(test, &given, like->out ? like->type : FERRY_U32, numbers);
    if (test->stands_in && type_is_complex(from.given.in_type))
        from.given.expression = "x.im";
    reference_number chosen[SAMPLES];
    if (!find_choices(&from, like, chosen))
        return;

    const reference_array samples = samples_mixed(test, 3 * test->hints.span + RAGGED_END);
    reference_array elements = self_test_array(test, like->out ? like->type : FERRY_U8, samples.count);
    reference_array indices = self_test_array(test, FERRY_U64, samples.count);
    const reference_array selected = self_test_array(test, FERRY_U64, 1);
    size_t count = 0;
    for (size_t i = 0; i < indices.count; i++) {
        const size_t sample = reference_get(&samples, i).whole;
        reference_set(&elements, count, reference_of(numbers[sample]));
        reference_set(&indices, count, reference_of((int64_t)i));
        count += chosen[sample].whole != 0;
    }
    elements.count = indices.count = count;
    reference_set(&selected, 0, reference_of((int64_t)count));

    const ferry_select_options call = choose(&from, like, &samples);
    if (call.out)
        self_test_expect(test, "element", call.out, &elements, 0);
    if (call.indices)
        self_test_expect(test, "index", call.indices, &indices, 0);
    self_test_expect(test, "count", call.selected, &selected, 0);
}
