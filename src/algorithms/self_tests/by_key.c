#include "algorithms/by_key.h"

#include "algorithms/self_tests/samples.h"
#include "base/numbers.h"

static const int64_t numbers[SAMPLES] = {2, 1, 5, 3};

/* Runs of one element, then one that covers the second tile and more, then short ones. */
static reference_array make_keys(self_test *test, ferry_type type, size_t count)
{
    const size_t span = test->hints.span;
    const reference_array keys = self_test_array(test, type, count);
    int64_t key = 0;
    for (size_t i = 0; i < keys.count; i++) {
        if (i + 9 < span || (i > 2 * span + 9 && reference_noise(~i) % 32 == 0))
            key = (key + 1) % 100;
        reference_set(&keys, i, reference_of(key));
    }
    return keys;
}

/* `like` says which outputs are wanted. */
static by_key_options call_on(const sampler *from, by_key_options like, const reference_array *samples,
                              const reference_array *keys)
{
    self_test *test = from->test;
    ferry_reduce_by_key_options *call = &like.reduction;
    call->count = samples->count;
    call->capacity = 0;
    call->expression = from->given.expression;
    call->in_type = from->given.in_type;
    call->in = sampler_upload(from, samples, call->inputs);
    call->keys = self_test_upload(test, keys);
    call->out = call->out ? self_test_output(test, call->type, call->count) : NULL;
    call->out_keys = call->out_keys ? self_test_output(test, call->key_type, call->count) : NULL;
    call->runs = like.scans ? NULL : self_test_output(test, FERRY_U64, 1);
    self_test_call(test, &(by_key_call){BY_KEY_GENERAL, &like});
    return like;
}

/* False if nothing can be expected of the caller's expression. */
static bool find_values(const sampler *from, by_key_options like, reference_number *values)
{
    self_test *test = from->test;
    const ferry_reduce_by_key_options *call = &like.reduction;
    const bool are_ones = like.counts && !test->stands_in;
    /* Without `out` the values do not matter, but the kernel may still compute them. */
    if (are_ones || (!call->out && test->expression == EXPRESSION_TRIED))
        test->expression = EXPRESSION_KNOWN;
    like.inclusive = true;
    for (size_t k = 0; k < SAMPLES; k++) {
        const reference_array one = samples_one(test, k);
        const reference_array key = self_test_array(test, call->key_type, 1);
        values[k] = reference_of(are_ones ? 1 : numbers[k]);
        if (test->expression == EXPRESSION_TRIED)
            self_test_fetch(test, call_on(from, like, &one, &key).reduction.out, call->type, &values[k]);
    }
    return test->expression == EXPRESSION_KNOWN ||
           (test->expression == EXPRESSION_TRIED && samples_differ(test, call->type, values));
}

/* Sums of the caller's reals depend on their order. */
static double tolerance_of(const self_test *test, const ferry_reduce_by_key_options *call,
                           const reference_number *values)
{
    double greatest = 0;
    for (size_t k = 0; k < SAMPLES && test->expression == EXPRESSION_TRIED; k++)
        greatest = greater(greatest, fabs(values[k].real));
    return greatest * (call->op == FERRY_OP_SUM ? 1e-3 * (double)test->hints.span : 1e-5);
}

void self_test_of_by_key(self_test *test, const void *options)
{
    by_key_options like = *(const by_key_options *)options;
    ferry_reduce_by_key_options *call = &like.reduction;
    if (!self_test_knows_operator(test, &call->combine, &call->identity))
        return;
    if (call->capacity == FERRY_ZERO)
        call->out = call->out_keys = NULL;
    like.inclusive = like.inclusive || call->op != FERRY_OP_SUM;
    const input_options given = inputs_by_key(call);
    const sampler from = sampler_of(test, &given, call->type, numbers);
    reference_number values[SAMPLES];
    if (!find_values(&from, like, values))
        return;

    const reference_array samples = samples_mixed(test, 3 * test->hints.span + RAGGED_END);
    const reference_array keys = make_keys(test, call->key_type, samples.count);
    reference_array results = self_test_array(test, call->type, samples.count);
    reference_array heads = self_test_array(test, call->key_type, samples.count);
    const reference_array runs = self_test_array(test, FERRY_U64, 1);
    size_t count = 0;
    reference_number total = reference_of(0);
    for (size_t i = 0; i < samples.count; i++) {
        const reference_number value = values[reference_get(&samples, i).whole];
        const bool is_head =
            i == 0 || !reference_are_near(keys.type, reference_get(&keys, i - 1), reference_get(&keys, i), 0);
        const reference_number before = is_head ? reference_of(0) : total;
        total = is_head ? value : reference_combine(call->type, call->op, total, value);
        count += is_head;
        reference_set(&heads, count - 1, reference_get(&keys, i));
        reference_set(&results, like.scans ? i : count - 1, like.scans && !like.inclusive ? before : total);
    }
    heads.count = smaller(count, heads.count);
    results.count = like.scans ? results.count : smaller(count, results.count);
    reference_set(&runs, 0, reference_of((int64_t)count));

    const ferry_reduce_by_key_options made = call_on(&from, like, &samples, &keys).reduction;
    if (made.out)
        self_test_expect(test, "value", made.out, &results, tolerance_of(test, call, values));
    if (made.out_keys)
        self_test_expect(test, "key", made.out_keys, &heads, 0);
    if (made.runs)
        self_test_expect(test, "count", made.runs, &runs, 0);
}
