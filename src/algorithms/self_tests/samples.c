#include "algorithms/self_tests/samples.h"

#include "algorithms/types.h"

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
static bool can_try(const self_test *test, const input_options *given)
{
    for (size_t i = 0; i < FERRY_MAX_INPUTS; i++) {
        if (input_is_table(given->named[i].kind))
            return false;
    }
    return !test->is_starved && !expression_mentions(given->expression, "i") &&
           !expression_has_pointer_cast(given->expression);
}

sampler sampler_of(self_test *test, const input_options *given, ferry_type plain_type, const int64_t *numbers)
{
    if (test->stands_in) {
        const bool with_tables = test->with_tables && !type_is_complex(plain_type);
        const input_options stand_in = {
            .expression = with_tables ? IF_TABLES_WORK("x") : "x", .in_type = plain_type, .named = no_inputs};
        return (sampler){test, stand_in, numbers, with_tables};
    }
    if (!is_plain(given))
        test->expression = can_try(test, given) ? EXPRESSION_TRIED : EXPRESSION_UNKNOWN;
    return (sampler){test, *given, numbers, false};
}

void samples_upload_tables(self_test *test, size_t count, ferry_input *tables)
{
    const reference_array counting = self_test_array(test, FERRY_U32, count + 1);
    for (size_t i = 0; i < counting.count; i++)
        reference_set(&counting, i, reference_of((int64_t)i + 1));
    const uint32_t *on_device = self_test_upload(test, &counting);
    tables[0] = ferry_table("checked", on_device, count + 1);
    tables[1] = ferry_padded("padded", on_device, count);
}

static const void *upload(const sampler *from, const reference_array *samples, ferry_type type, int64_t above)
{
    const reference_array array = self_test_array(from->test, type, samples->count);
    for (size_t i = 0; i < array.count; i++)
        reference_set(&array, i, reference_of(from->numbers[reference_get(samples, i).whole] + above));
    return self_test_upload(from->test, &array);
}

const void *sampler_upload(const sampler *from, const reference_array *samples, ferry_input *named)
{
    const int64_t scalar = 3;
    int64_t arrays = 0;
    const void *in = inputs_include_in(&from->given) ? upload(from, samples, from->given.in_type, arrays++) : NULL;
    for (size_t i = 0; i < FERRY_MAX_INPUTS; i++) {
        ferry_input *input = &named[i];
        *input = from->given.named[i];
        if (input->kind == FERRY_INPUT_ARRAY || input->kind == FERRY_INPUT_STRIDED) {
            input->value = ferry_arg_memory(FERRY_ARG_POINTER, upload(from, samples, input->type, arrays++),
                                            FERRY_UNTYPED, ferry_type_size(input->type), samples->count);
        } else if (input->kind == FERRY_INPUT_SCALAR_FROM) {
            const reference_array one = self_test_array(from->test, input->type, 1);
            reference_set(&one, 0, reference_of(scalar));
            input->value = ferry_arg_of(self_test_upload(from->test, &one));
        } else if (input->kind == FERRY_INPUT_SCALAR) {
            input->value = ferry_arg_signed(scalar);
        }
    }
    if (from->with_tables)
        samples_upload_tables(from->test, samples->count, named);
    return in;
}

reference_array samples_mixed(self_test *test, size_t count)
{
    const reference_array samples = self_test_array(test, FERRY_U8, count);
    for (size_t i = 0; i < samples.count; i++)
        reference_set(&samples, i, reference_of((int64_t)(reference_noise(i) % SAMPLES)));
    return samples;
}

reference_array samples_one(self_test *test, size_t sample)
{
    const reference_array one = self_test_array(test, FERRY_U8, 1);
    reference_set(&one, 0, reference_of((int64_t)sample));
    return one;
}

bool samples_differ(self_test *test, ferry_type type, const reference_number *values)
{
    for (size_t k = 1; k < SAMPLES; k++) {
        if (!reference_are_near(type, values[0], values[k], 0))
            return true;
    }
    test->expression = EXPRESSION_UNKNOWN;
    return false;
}
