#include "algorithms/proofs/samples.h"

#include <string.h>

static const ferry_input no_inputs[FERRY_MAX_INPUTS];

static bool is_plain(const input_options *given)
{
    for (size_t i = 0; i < FERRY_MAX_INPUTS; i++) {
        if (given->named[i].kind != FERRY_INPUT_NONE)
            return false;
    }
    return strcmp(given->expression, "x") == 0;
}

/* An expression that casts a number to a pointer would follow an invented one, and one with a table an invented index.
 */
static bool can_try(const proof *trial, const input_options *given)
{
    for (size_t i = 0; i < FERRY_MAX_INPUTS; i++) {
        if (input_is_table(given->named[i].kind))
            return false;
    }
    return !trial->is_starved && !expression_mentions(given->expression, "i") &&
           !expression_has_pointer_cast(given->expression);
}

sampler sampler_of(proof *trial, const input_options *given, ferry_type plain_type, const int64_t *numbers)
{
    if (trial->stands_in)
        return (sampler){trial, {.expression = "x", .in_type = plain_type, .named = no_inputs}, numbers};
    if (!is_plain(given))
        trial->expression = can_try(trial, given) ? EXPRESSION_TRIED : EXPRESSION_UNKNOWN;
    return (sampler){trial, *given, numbers};
}

static const void *upload(const sampler *from, const known_array *samples, ferry_type type, int64_t above)
{
    const known_array array = proof_array(from->trial, type, samples->count);
    for (size_t i = 0; i < array.count; i++)
        known_set(&array, i, known_of(from->numbers[known_get(samples, i).whole] + above));
    return proof_upload(from->trial, &array);
}

const void *sampler_upload(const sampler *from, const known_array *samples, ferry_input *named)
{
    const int64_t scalar = 3;
    int64_t arrays = 0;
    const void *in = inputs_include_in(&from->given) ? upload(from, samples, from->given.in_type, arrays++) : NULL;
    for (size_t i = 0; i < FERRY_MAX_INPUTS; i++) {
        ferry_input *input = &named[i];
        *input = from->given.named[i];
        if (input->kind == FERRY_INPUT_ARRAY || input->kind == FERRY_INPUT_STRIDED || input_is_table(input->kind)) {
            input->value = ferry_arg_memory(FERRY_ARG_POINTER, upload(from, samples, input->type, arrays++),
                                            FERRY_UNTYPED, ferry_type_size(input->type), samples->count);
        } else if (input->kind == FERRY_INPUT_SCALAR_FROM) {
            const known_array one = proof_array(from->trial, input->type, 1);
            known_set(&one, 0, known_of(scalar));
            input->value = ferry_arg_of(proof_upload(from->trial, &one));
        } else if (input->kind == FERRY_INPUT_SCALAR) {
            input->value = ferry_arg_signed(scalar);
        }
    }
    return in;
}

known_array samples_mixed(proof *trial, size_t count)
{
    const known_array samples = proof_array(trial, FERRY_U8, count);
    for (size_t i = 0; i < samples.count; i++)
        known_set(&samples, i, known_of((int64_t)(known_noise(i) % SAMPLES)));
    return samples;
}

known_array samples_one(proof *trial, size_t sample)
{
    const known_array one = proof_array(trial, FERRY_U8, 1);
    known_set(&one, 0, known_of((int64_t)sample));
    return one;
}

bool samples_differ(proof *trial, ferry_type type, const known_number *values)
{
    for (size_t k = 1; k < SAMPLES; k++) {
        if (!known_are_near(type, values[0], values[k], 0))
            return true;
    }
    trial->expression = EXPRESSION_UNKNOWN;
    return false;
}
