#include "algorithms/inputs.h"

#include "algorithms/codegen_cache.h"
#include "algorithms/types.h"
#include "base/numbers.h"

#include "../../cl/kernels/fused_layout.h"

#include <math.h>
#include <stdio.h>
#include <string.h>

/* False if the number is not one of the type's values. */
static bool fits_integer(const ferry_arg *number, ferry_type type)
{
    const double real = number_as_real(number);
    uint64_t bits = number->as.unsigned_integer;
    if (number->kind == FERRY_ARG_REAL) {
        if (!(real >= -0x1p63 && real < 0x1p64))
            return false;
        bits = real < 0 ? (uint64_t)(int64_t)real : (uint64_t)real;
        if ((real < 0 ? (double)(int64_t)bits : (double)bits) != real)
            return false;
    }
    const uint64_t highest = type_greatest_integer(type);
    return real < 0 ? type_is_signed_integer(type) && ~bits <= highest : bits <= highest;
}

const char *inputs_scalar_prefix(const input_set *inputs, size_t slot)
{
    const ferry_type type = inputs->given_types[slot];
    return type == FERRY_F16    ? SCALAR_PREFIX SCALAR_F16
           : type == FERRY_BF16 ? SCALAR_PREFIX SCALAR_BF16
                                : SCALAR_PREFIX;
}

static void check_scalar(job *work, const ferry_input *input)
{
    const ferry_arg *number = &input->value;
    if (number->kind != FERRY_ARG_SIGNED && number->kind != FERRY_ARG_UNSIGNED && number->kind != FERRY_ARG_REAL)
        job_refuse(work, FERRY_ERR_INVALID,
                   "the scalar '%s' is not a number. For a pointer, use ferry_array or ferry_scalar_from.",
                   input->name);
    else if (type_is_complex(input->type))
        job_refuse(work, FERRY_ERR_INVALID, "the scalar '%s' is complex. Pass its two parts, and join them with cmplx.",
                   input->name);
    else if (type_is_narrow(input->type) && isfinite(number_as_real(number)) &&
             isinf(type_round_to_narrow(input->type, &input->value)))
        job_refuse(work, FERRY_ERR_INVALID, "the scalar '%s' is %g, which is too large for a %s.", input->name,
                   number_as_real(number), ferry_type_name(input->type));
    else if (input->type == FERRY_F32 && isfinite(number_as_real(number)) && isinf((float)number_as_real(number)))
        job_refuse(work, FERRY_ERR_INVALID, "the scalar '%s' is %g, which is too large for a float.", input->name,
                   number_as_real(number));
    else if (type_is_integer(input->type) && !fits_integer(number, input->type))
        job_refuse(work, FERRY_ERR_INVALID, "the scalar '%s' is %g, which is not a value of type %s.", input->name,
                   number_as_real(number), ferry_type_name(input->type));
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
    return job_check_computed_type(
        work, input->name, is_pointer ? ferry_check_pointee(input->type, input->value.type, input->name) : input->type);
}

/* In elements. */
static size_t check_stride(job *work, const ferry_input *input, size_t count)
{
    const size_t stride = input->value.element_bytes;
    const size_t bytes = ferry_type_size(input->type);
    if (is_negative(stride) && count > 1)
        job_refuse(work, FERRY_ERR_INVALID,
                   "the stride of '%s' is %lld bytes, and a stride cannot be negative. To read backwards, index a "
                   "ferry_table.",
                   input->name, (long long)(ptrdiff_t)stride);
    else if (stride == 0 || stride % bytes != 0)
        job_refuse(work, FERRY_ERR_INVALID,
                   "the stride of '%s' is %zu bytes, which is not one or more of its elements of %zu. A stride counts "
                   "bytes.",
                   input->name, stride, bytes);
    return stride / bytes;
}

/* `settable_name` is the caller's name for its memory. */
static void add(job *work, input_set *inputs, const ferry_input *input, const char *settable_name, size_t count)
{
    if (inputs->count == FERRY_MAX_INPUTS)
        job_refuse(work, FERRY_ERR_LIMIT, "it takes at most %d inputs, 'in' included.", FERRY_MAX_INPUTS);
    if (!job_ok(work) || !check_name(work, inputs, input->name) || !check_type(work, input))
        return;
    const size_t slot = inputs->count++;
    inputs->parameters[slot] = (expression_parameter){input->name, input->type, input->kind};
    inputs->given_types[slot] = input->type;
    size_t elements = 0;
    switch (input->kind) {
    case FERRY_INPUT_SCALAR:
        check_scalar(work, input);
        inputs->numbers[slot] = type_is_narrow(input->type)
                                    ? ferry_arg_real(type_round_to_narrow(input->type, &input->value))
                                    : input->value;
        inputs->parameters[slot].type = type_computed(input->type);
        inputs->arrays[slot] = (operand){0};
        return;
    case FERRY_INPUT_ARRAY:
        elements = count;
        break;
    case FERRY_INPUT_SCALAR_FROM:
        elements = 1;
        break;
    case FERRY_INPUT_TABLE:
    case FERRY_INPUT_PADDED:
        elements = input->value.count;
        inputs->numbers[slot] = ferry_arg_unsigned(elements);
        inputs->checks_indices |= input->kind == FERRY_INPUT_TABLE;
        break;
    case FERRY_INPUT_STRIDED:
        inputs->numbers[slot] = ferry_arg_unsigned(check_stride(work, input, count));
        elements = count > 0 ? capped_sum(capped_product(count - 1, inputs->numbers[slot].as.unsigned_integer), 1) : 0;
        break;
    default:
        job_refuse(work, FERRY_ERR_INVALID,
                   "the input '%s' is of no known kind. Make it with ferry_array or ferry_scalar.", input->name);
    }
    inputs->arrays[slot] =
        operand_check(work, settable_name, input->value.as.pointer, input->type, elements, OPERAND_READ);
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
    inputs->count = inputs->first_index = 0;
    inputs->checks_indices = false;
    inputs->arrays[0] = (operand){0};
    if (inputs_include_in(given) && job_check_computed_type(work, "the type of 'in'", given->in_type)) {
        const ferry_input in = ferry_array_of("x", given->in_type, given->in);
        add(work, inputs, &in, "in", given->count);
    }
    for (const ferry_input *input = given->named; input < given->named + FERRY_MAX_INPUTS; input++) {
        if (input->kind != FERRY_INPUT_NONE || input->name)
            add(work, inputs, input, input->name, given->count);
    }
    inputs->parameters[inputs->count] = (expression_parameter){.name = "i", .type = FERRY_U64};
}

void inputs_check_output(job *work, const input_set *inputs, const operand *out, bool may_be_one)
{
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (may_be_one && inputs->parameters[slot].kind == FERRY_INPUT_ARRAY)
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
        if (inputs->parameters[slot].kind == FERRY_INPUT_ARRAY)
            least = larger(least, inputs->arrays[slot].element_bytes);
    }
    return least;
}

static void write_macros(const input_set *inputs, text *macros)
{
    static const char *const kinds[] = {
        [FERRY_INPUT_ARRAY] = "ARRAY", [FERRY_INPUT_SCALAR] = "SCALAR", [FERRY_INPUT_SCALAR_FROM] = "SCALAR_IN",
        [FERRY_INPUT_TABLE] = "TABLE", [FERRY_INPUT_PADDED] = "TABLE",  [FERRY_INPUT_STRIDED] = "STRIDED"};
    text_add(macros, "#define EACH_INPUT(ARRAY, STRIDED, TABLE, SCALAR, SCALAR_IN)");
    for (size_t slot = 0; slot < inputs->count; slot++) {
        const expression_parameter *input = &inputs->parameters[slot];
        text_format(macros, " %s(%zu, %s, ", kinds[input->kind], slot, type_name_stored(input->type));
        if (input->kind == FERRY_INPUT_SCALAR)
            text_format(macros, "%s%zu_%s)", inputs_scalar_prefix(inputs, slot), slot, input->name);
        else
            text_format(macros, "in%zu)", slot);
    }
    text_add(macros, inputs->checks_indices ? "\n#define CHECKS_INDICES\n" : "\n");
}

void inputs_add_to_key(const input_set *inputs, codegen_key *key)
{
    for (const expression_parameter *each = inputs->parameters; each < inputs->parameters + inputs->count; each++) {
        const ferry_type type =
            each->kind == FERRY_INPUT_SCALAR ? inputs->given_types[each - inputs->parameters] : each->type;
        codegen_key_add(key, (const char[]){(char)type, (char)each->kind}, 2);
        codegen_key_add_text(key, each->name);
    }
}

void inputs_generate(job *work, const input_set *inputs, expression_header *header, const char *option,
                     const char *expression, ferry_type result)
{
    if (!job_ok(work))
        return;
    const bool is_first = header->function_count == 0 && header->macros.length == 0;
    codegen_key key;
    codegen_key_begin(&key, CODEGEN_EXPRESSION);
    codegen_key_add_text(&key, expression ? expression : "");
    codegen_key_add(&key, (const char[]){(char)result, (char)header->wants_shifts}, 2);
    inputs_add_to_key(inputs, &key);
    const char *known = is_first ? codegen_cache_find(work->library, &key) : NULL;
    if (known) {
        header->cached_source = known;
        header->cached_macros = known + strlen(known) + 1;
        expression_note(header, option, expression, inputs->parameters, inputs->count + 1);
        return;
    }

    expression_add(work, header, option, expression, result, "ferry_expression", inputs->parameters, inputs->count + 1);
    write_macros(inputs, &header->macros);
    if (header->wants_shifts && job_ok(work))
        text_format(&header->macros, "#define SHIFTS %zu\n",
                    expression_write_shifted(&header->source, work->info, expression, result, "ferry_expression",
                                             inputs->parameters, inputs->count + 1));
    text both = {0};
    text_add_bytes(&both, text_view(&header->source), header->source.length + 1);
    text_add(&both, text_view(&header->macros));
    if (is_first && job_ok(work) && !both.failed && !header->source.failed && !header->macros.failed)
        codegen_cache_add(work->library, &key, both.characters, both.length + 1);
    text_free(&both);
}

void inputs_plan_parts(job *work, input_set *inputs, part_plan *plan)
{
    for (size_t slot = 0; slot < inputs->count; slot++) {
        if (inputs->parameters[slot].kind == FERRY_INPUT_ARRAY) {
            plan->arrays[plan->array_count++] = &inputs->arrays[slot];
        } else {
            operand_ship(work, &inputs->arrays[slot]);
            inputs->arrays[slot].is_shipped = false;
        }
    }
}

void inputs_ship(job *work, input_set *inputs)
{
    for (operand *array = inputs->arrays; array < inputs->arrays + inputs->count; array++) {
        const operand *alias = array->is_shipped ? inputs_find(inputs, array) : NULL;
        if (alias && alias != array)
            operand_ship_beside(work, array, alias);
        else
            operand_ship(work, array);
    }
}

void inputs_report_missed(job *work, const input_set *inputs, const fault *missed)
{
    char tables[160] = "";
    for (size_t slot = 0, length = 0; slot < inputs->count && length < sizeof tables; slot++) {
        if (inputs->parameters[slot].kind == FERRY_INPUT_TABLE)
            length +=
                (size_t)snprintf(tables + length, sizeof tables - length, "%s'%s', which has %zu elements",
                                 length > 0 ? ", or " : "", inputs->parameters[slot].name, inputs->arrays[slot].count);
    }
    fault_report(work, missed, "element", "has an index outside %s.", tables);
}

void inputs_launch_args(job *work, const input_set *inputs, const operand *written, ferry_program *program,
                        const char *kernel, ferry_grid grid, const ferry_arg *args, size_t count)
{
    if (!job_ok(work))
        return;
    ferry_arg all[FERRY_MAX_ARGUMENTS];
    memcpy(all, args, count * sizeof *args);
    all[count++] = ferry_arg_unsigned(inputs->first_index);
    for (size_t slot = 0; slot < inputs->count; slot++) {
        const ferry_input_kind kind = inputs->parameters[slot].kind;
        const operand *array = &inputs->arrays[slot];
        if (kind != FERRY_INPUT_SCALAR)
            all[count++] = written && written->address == array->address ? operand_inout(array) : operand_in(array);
        if (kind != FERRY_INPUT_ARRAY && kind != FERRY_INPUT_SCALAR_FROM)
            all[count++] = inputs->numbers[slot];
    }
    if (!inputs->checks_indices) {
        job_launch_args(work, program, kernel, grid, all, count);
        return;
    }
    const fault missed = fault_watch(work);
    count += fault_add_arguments(&missed, all + count);
    job_launch_args(work, program, kernel, grid, all, count);
    inputs_report_missed(work, inputs, &missed);
}
