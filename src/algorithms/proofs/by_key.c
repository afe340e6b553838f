#include "algorithms/by_key.h"

#include "algorithms/proofs/samples.h"
#include "base/numbers.h"

static const int64_t numbers[SAMPLES] = {2, 1, 5, 3};

/* Runs of one element, then one that covers the second tile and more, then short ones. */
static known_array make_keys(proof *trial, ferry_type type, size_t count)
{
    const size_t span = trial->hints.span;
    const known_array keys = proof_array(trial, type, count);
    int64_t key = 0;
    for (size_t i = 0; i < keys.count; i++) {
        if (i + 9 < span || (i > 2 * span + 9 && known_noise(~i) % 32 == 0))
            key = (key + 1) % 100;
        known_set(&keys, i, known_of(key));
    }
    return keys;
}

/* `like` says which outputs are wanted. */
static by_key_options call_on(const sampler *from, by_key_options like, const known_array *samples,
                              const known_array *keys)
{
    proof *trial = from->trial;
    ferry_reduce_by_key_options *call = &like.reduction;
    call->count = samples->count;
    call->capacity = 0;
    call->expression = from->given.expression;
    call->in_type = from->given.in_type;
    call->in = sampler_upload(from, samples, call->inputs);
    call->keys = proof_upload(trial, keys);
    call->out = call->out ? proof_room(trial, call->type, call->count) : NULL;
    call->out_keys = call->out_keys ? proof_room(trial, call->key_type, call->count) : NULL;
    call->runs = like.scans ? NULL : proof_room(trial, FERRY_U64, 1);
    proof_call(trial, &(by_key_call){BY_KEY_GENERAL, &like});
    return like;
}

/* False if nothing can be expected of the caller's expression. */
static bool find_values(const sampler *from, by_key_options like, known_number *values)
{
    proof *trial = from->trial;
    const ferry_reduce_by_key_options *call = &like.reduction;
    const bool are_ones = like.counts && !trial->stands_in;
    if (are_ones || !call->out)
        trial->expression = EXPRESSION_KNOWN;
    like.inclusive = true;
    for (size_t k = 0; k < SAMPLES; k++) {
        const known_array one = samples_one(trial, k);
        const known_array key = proof_array(trial, call->key_type, 1);
        values[k] = known_of(are_ones ? 1 : numbers[k]);
        if (trial->expression == EXPRESSION_TRIED)
            proof_fetch(trial, call_on(from, like, &one, &key).reduction.out, call->type, &values[k]);
    }
    return trial->expression == EXPRESSION_KNOWN ||
           (trial->expression == EXPRESSION_TRIED && samples_differ(trial, call->type, values));
}

/* Sums of the caller's reals depend on their order. */
static double tolerance_of(const proof *trial, const ferry_reduce_by_key_options *call, const known_number *values)
{
    double greatest = 0;
    for (size_t k = 0; k < SAMPLES && trial->expression == EXPRESSION_TRIED; k++)
        greatest = greater(greatest, fabs(values[k].real));
    return greatest * (call->op == FERRY_OP_SUM ? 1e-3 * (double)trial->hints.span : 1e-5);
}

void prove_by_key(proof *trial, const void *options)
{
    by_key_options like = *(const by_key_options *)options;
    ferry_reduce_by_key_options *call = &like.reduction;
    if (!proof_knows_operator(trial, &call->combine, &call->identity))
        return;
    if (call->capacity == FERRY_ZERO)
        call->out = call->out_keys = NULL;
    like.inclusive = like.inclusive || call->op != FERRY_OP_SUM;
    const input_options given = inputs_by_key(call);
    const sampler from = sampler_of(trial, &given, call->type, numbers);
    known_number values[SAMPLES];
    if (!find_values(&from, like, values))
        return;

    const known_array samples = samples_mixed(trial, 3 * trial->hints.span + RAGGED_END);
    const known_array keys = make_keys(trial, call->key_type, samples.count);
    known_array results = proof_array(trial, call->type, samples.count);
    known_array heads = proof_array(trial, call->key_type, samples.count);
    const known_array runs = proof_array(trial, FERRY_U64, 1);
    size_t count = 0;
    known_number total = known_of(0);
    for (size_t i = 0; i < samples.count; i++) {
        const known_number value = values[known_get(&samples, i).whole];
        const bool is_head = i == 0 || !known_are_near(keys.type, known_get(&keys, i - 1), known_get(&keys, i), 0);
        const known_number before = is_head ? known_of(0) : total;
        total = is_head ? value : known_combine(call->type, call->op, total, value);
        count += is_head;
        known_set(&heads, count - 1, known_get(&keys, i));
        known_set(&results, like.scans ? i : count - 1, like.scans && !like.inclusive ? before : total);
    }
    heads.count = smaller(count, heads.count);
    results.count = like.scans ? results.count : smaller(count, results.count);
    known_set(&runs, 0, known_of((int64_t)count));

    const ferry_reduce_by_key_options made = call_on(&from, like, &samples, &keys).reduction;
    if (made.out)
        proof_expect(trial, "value", made.out, &results, tolerance_of(trial, call, values));
    if (made.out_keys)
        proof_expect(trial, "key", made.out_keys, &heads, 0);
    if (made.runs)
        proof_expect(trial, "count", made.runs, &runs, 0);
}
