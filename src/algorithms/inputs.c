#include "algorithms/inputs.h"

#include "algorithms/types.h"
#include "base/numbers.h"

#include <math.h>
#include <string.h>

static double real_of(const ferry_arg *number)
{
    return number->kind == FERRY_ARG_REAL     ? number->as.real
           : number->kind == FERRY_ARG_SIGNED ? (double)number->as.signed_integer
                                              : (double)number->as.unsigned_integer;
}

/* False if the number is not one of the type's values. */
static bool bits_of_integer(const ferry_arg *number, ferry_type type, uint64_t *bits)
{
    const double real = real_of(number);
    *bits = number->as.unsigned_integer;
    if (number->kind == FERRY_ARG_REAL) {
        if (!(real >= -0x1p63 && real < 0x1p64))
            return false;
        *bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
        if ((real < 0 ? (double)(int64_t)*bits : (double)*bits) != real)
            return false;
    }
    const uint64_t highest = type_greatest_integer(type);
    return real < 0 ? type_is_signed_integer(type) && ~*bits <= highest : *bits <= highest;
}

static uint64_t bits_of_scalar(job *work, const ferry_input *input)
{
    const ferry_arg *number = &input->value;
    uint64_t bits = 0;
    if (number->kind != FERRY_ARG_SIGNED && number->kind != FERRY_ARG_UNSIGNED && number->kind != FERRY_ARG_REAL)
        job_refuse(work, FERRY_ERR_INVALID,
                   "the scalar '%s' is not a number. For a pointer, use ferry_array or ferry_scalar_from.",
                   input->name);
    else if (input->type == FERRY_F32 && isfinite(real_of(number)) && isinf((float)real_of(number)))
        job_refuse(work, FERRY_ERR_INVALID, "the scalar '%s' is %g, which is too large for a float.", input->name,
                   real_of(number));
    else if (type_is_real(input->type))
        bits = type_bits_of_real(input->type, real_of(number));
    else if (!bits_of_integer(number, input->type, &bits))
        job_refuse(work, FERRY_ERR_INVALID, "the scalar '%s' is %g, which is not a value of type %s.", input->name,
                   real_of(number), ferry_type_name(input->type));
    return bits;
}

static bool check_name(job *work, const input_set *inputs, const char *name)
{
    if (!name || !expression_is_name(name))
        return job_refuse(work, FERRY_ERR_INVALID, "an input is named \"%s\". A name is a C identifier.",
                          name ? name : "");
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (strcmp(name, inputs->parameters[slot].name) == 0)
            return job_refuse(work, FERRY_ERR_INVALID, "two inputs are named '%s'%s. Rename one.", name,
                              strcmp(name, "x") == 0 ? ", which is also the name of 'in'" : "");
    }
    return true;
}

static bool check_type(job *work, const ferry_input *input)
{
    if (input->type == FERRY_UNTYPED || input->type == FERRY_STRUCT || input->type == FERRY_POINTERS_)
        return job_refuse(work, FERRY_ERR_INVALID,
                          "the input '%s' has no number type. Cast it, or give the type with ferry_array_of, "
                          "ferry_scalar_of or ferry_scalar_from_of.",
                          input->name);
    const bool is_pointer = input->kind != FERRY_INPUT_SCALAR;
    return job_check_number_type(
        work, input->name, is_pointer ? ferry_check_pointee(input->type, input->value.type, input->name) : input->type);
}

/* `known_as` is the caller's name for its memory. */
static void add(job *work, input_set *inputs, const ferry_input *input, const char *known_as, size_t count)
{
    if (inputs->count == FERRY_MAX_INPUTS)
        job_refuse(work, FERRY_ERR_LIMIT, "it takes at most %d inputs, 'in' included.", FERRY_MAX_INPUTS);
    if (!job_ok(work) || !check_name(work, inputs, input->name) || !check_type(work, input))
        return;
    const size_t slot = inputs->count++;
    inputs->parameters[slot] = (expression_parameter){input->name, input->type};
    inputs->kinds[slot] = input->kind;
    if (input->kind == FERRY_INPUT_SCALAR)
        inputs->words[slot] = bits_of_scalar(work, input);
    else if (input->kind == FERRY_INPUT_ARRAY || input->kind == FERRY_INPUT_SCALAR_FROM)
        inputs->arrays[slot] = operand_check(work, known_as, input->value.as.pointer, input->type,
                                             input->kind == FERRY_INPUT_ARRAY ? count : 1, OPERAND_READ);
    else
        job_refuse(work, FERRY_ERR_INVALID,
                   "the input '%s' is of no known kind. Make it with ferry_array or ferry_scalar.", input->name);
}

input_options inputs_of_map(const ferry_map_options *call)
{
    return (input_options){.expression = call->expression ? call->expression : "x",
                           .in = call->in,
                           .in_type = call->in_type ? call->in_type : call->type,
                           .named = call->inputs,
                           .count = call->count};
}

input_options inputs_of_reduction(const ferry_reduce_options *call)
{
    return (input_options){.expression = call->expression ? call->expression : "x",
                           .in = call->in,
                           .in_type = call->in_type ? call->in_type : call->type,
                           .named = call->inputs,
                           .count = call->count};
}

input_options inputs_of_selection(const ferry_select_options *call)
{
    return (input_options){.expression = call->predicate,
                           .in = call->in,
                           .needs_in = call->out != NULL,
                           .in_type = call->type,
                           .named = call->inputs,
                           .count = call->count};
}

bool inputs_include_in(const input_options *given)
{
    if (given->in || given->needs_in)
        return true;
    for (size_t i = 0; i < FERRY_MAX_INPUTS; i++) {
        if (given->named[i].name && strcmp(given->named[i].name, "x") == 0)
            return false;
    }
    return given->expression && expression_mentions(given->expression, "x");
}

void inputs_check(job *work, input_set *inputs, const input_options *given)
{
    *inputs = (input_set){0};
    if (inputs_include_in(given) && job_check_number_type(work, "the type of 'in'", given->in_type)) {
        const ferry_input in = ferry_array_of("x", given->in_type, given->in);
        add(work, inputs, &in, "in", given->count);
    }
    for (const ferry_input *input = given->named; input < given->named + FERRY_MAX_INPUTS; input++) {
        if (input->kind != FERRY_INPUT_NONE || input->name)
            add(work, inputs, input, input->name, given->count);
    }
    inputs->parameters[inputs->count] = (expression_parameter){"i", FERRY_U64};
}

void inputs_check_output(job *work, const input_set *inputs, const operand *out, bool may_be_one)
{
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (may_be_one && inputs->kinds[slot] == FERRY_INPUT_ARRAY)
            operand_check_same_or_apart(work, out, &inputs->arrays[slot]);
        else
            operand_check_apart(work, out, &inputs->arrays[slot]);
    }
}

const operand *inputs_find(const input_set *inputs, const operand *out)
{
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (out->count > 0 && operand_is_same(&inputs->arrays[slot], out))
            return &inputs->arrays[slot];
    }
    return NULL;
}

size_t inputs_widest(const input_set *inputs, size_t least)
{
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (inputs->kinds[slot] == FERRY_INPUT_ARRAY)
            least = larger(least, inputs->arrays[slot].element_bytes);
    }
    return least;
}

void inputs_generate(job *work, const input_set *inputs, expression_header *header, const char *option,
                     const char *expression, const char *result)
{
    static const char *const macros[] = {
        [FERRY_INPUT_ARRAY] = " ARRAY(", [FERRY_INPUT_SCALAR] = " SCALAR(", [FERRY_INPUT_SCALAR_FROM] = " SCALAR_IN("};
    if (!job_ok(work))
        return;
    expression_add(work, header, option, expression, result, "ferry_expression", inputs->parameters, inputs->count + 1);
    text_add(&header->macros, "#define EACH_INPUT(ARRAY, SCALAR, SCALAR_IN)");
    for (size_t slot = 0; slot < inputs->count; slot++) {
        text_add(&header->macros, macros[inputs->kinds[slot]]);
        text_add(&header->macros, (const char[]){(char)('0' + slot), ',', ' ', '\0'});
        text_add(&header->macros, ferry_type_name(inputs->parameters[slot].type));
        text_add(&header->macros, ")");
    }
    text_add(&header->macros, "\n");
}

void inputs_plan_parts(input_set *inputs, part_plan *plan)
{
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (inputs->kinds[slot] == FERRY_INPUT_ARRAY)
            plan->arrays[plan->array_count++] = &inputs->arrays[slot];
    }
}

void inputs_ship(job *work, input_set *inputs)
{
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (inputs->kinds[slot] == FERRY_INPUT_SCALAR)
            continue;
        operand *array = &inputs->arrays[slot];
        const operand *twin = inputs_find(inputs, array);
        if (twin && twin != array)
            operand_ship_beside(work, array, twin);
        else
            operand_ship(work, array);
    }
}

ferry_arg inputs_range(const input_set *inputs, size_t slot, const operand *written)
{
    const operand *array = &inputs->arrays[slot];
    return operand_range(array, written && written->address == array->address ? FERRY_ARG_INOUT : FERRY_ARG_IN);
}
