#include "algorithms/proofs/samples.h"
#include "algorithms/types.h"

/* On both sides of the limits that predicates usually have. */
static const int64_t numbers[SAMPLES] = {0, 1, 100, -3};

static ferry_select_options choose(const sampler *from, const ferry_select_options *like, const known_array *samples)
{
    proof *trial = from->trial;
    ferry_select_options call = {.struct_size = sizeof call,
                                 .out = like->out ? proof_room(trial, like->type, samples->count) : NULL,
                                 .type = from->given.in_type,
                                 .count = samples->count,
                                 .predicate = from->given.expression};
    call.in = sampler_upload(from, samples, call.inputs);
    call.selected = proof_room(trial, FERRY_U64, 1);
    call.indices = like->indices ? proof_room(trial, FERRY_U64, samples->count) : NULL;
    proof_call(trial, &call);
    return call;
}

static bool find_choices(const sampler *from, const ferry_select_options *like, known_number *chosen)
{
    proof *trial = from->trial;
    for (size_t k = 0; k < SAMPLES; k++) {
        const known_array one = samples_one(trial, k);
        chosen[k] = known_of(numbers[k] != 0);
        if (trial->expression == EXPRESSION_TRIED)
            proof_fetch(trial, choose(from, like, &one).selected, FERRY_U64, &chosen[k]);
    }
    return trial->expression != EXPRESSION_UNKNOWN && samples_differ(trial, FERRY_U64, chosen);
}

void prove_select(proof *trial, const void *options)
{
    const ferry_select_options *like = options;
    const input_options given = inputs_of_selection(like);
    sampler from = sampler_of(trial, &given, like->out ? like->type : FERRY_U32, numbers);
    if (trial->stands_in && type_is_complex(from.given.in_type))
        from.given.expression = "x.im";
    known_number chosen[SAMPLES];
    if (!find_choices(&from, like, chosen))
        return;

    const known_array samples = samples_mixed(trial, 3 * trial->hints.span + RAGGED_END);
    known_array elements = proof_array(trial, like->out ? like->type : FERRY_U8, samples.count);
    known_array indices = proof_array(trial, FERRY_U64, samples.count);
    const known_array selected = proof_array(trial, FERRY_U64, 1);
    size_t count = 0;
    for (size_t i = 0; i < indices.count; i++) {
        const size_t sample = known_get(&samples, i).whole;
        known_set(&elements, count, known_of(numbers[sample]));
        known_set(&indices, count, known_of((int64_t)i));
        count += chosen[sample].whole != 0;
    }
    elements.count = indices.count = count;
    known_set(&selected, 0, known_of((int64_t)count));

    const ferry_select_options call = choose(&from, like, &samples);
    if (call.out)
        proof_expect(trial, "element", call.out, &elements, 0);
    if (call.indices)
        proof_expect(trial, "index", call.indices, &indices, 0);
    proof_expect(trial, "count", call.selected, &selected, 0);
}
