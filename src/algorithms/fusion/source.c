/* Writes the text that specialises cl/kernels/fused.cl: a function for each expression, and for each phase the X-macro
 * lists that fused_phase.h names. The kernel's arguments are collected in the same walk, so they always match its
 * parameters. */
#include "algorithms/fusion/source.h"

#include "algorithms/types.h"
#include "base/numbers.h"

#include <stdio.h>

typedef struct {
    fused_source *source;
    text parameters;
    text operators;
    size_t function_count;
    size_t operator_count;
    size_t statement_count;
} writer;

/* The lists of one phase, in the order of their names. */
enum {
    READS,
    TOTALS,
    SINGLES,
    PUTS,
    LOADS,
    COMPUTES,
    STORES,
    FOLDS,
    WATCHES,
    SHIFTS, /* this and the next are left out if the phase has no shifts */
    SHIFTED,
    LISTS
};
static const char *const list_names[LISTS] = {"READS",  "TOTALS", "SINGLES", "PUTS",   "LOADS",  "COMPUTES",
                                              "STORES", "FOLDS",  "WATCHES", "SHIFTS", "SHIFTED"};

/* A text that has failed ignores what is added to it. */
static text text_for(const fused_source *source)
{
    return (text){.failed = source->key != NULL};
}

static const char *bits_name(size_t bytes)
{
    return ferry_type_name(type_of_bits(bytes));
}

/* Each of these returns the number in the parameter's name. */
static size_t add_memory(fused_source *source, const phase_access *access, bool writes)
{
    size_t index = 0;
    for (; index < source->argument_count; index++) {
        const ferry_arg *known = &source->arguments[index];
        const bool is_memory = known->kind >= FERRY_ARG_IN && known->kind <= FERRY_ARG_INOUT;
        if (is_memory && known->as.pointer == access->start && known->count == access->bytes)
            break;
    }
    const ferry_arg_kind wanted = writes ? FERRY_ARG_OUT : FERRY_ARG_IN;
    if (index == source->argument_count)
        source->arguments[source->argument_count++] =
            ferry_arg_memory(wanted, access->start, FERRY_UNTYPED, 1, access->bytes);
    else if (source->arguments[index].kind != wanted)
        source->arguments[index].kind = FERRY_ARG_INOUT;
    if (source->key)
        codegen_key_add(source->key, &(char){(char)index}, 1);
    return index;
}

static size_t add_size(writer *state, const char *type, size_t value)
{
    fused_source *source = state->source;
    source->arguments[source->argument_count] = ferry_arg_unsigned(value);
    text_format(&state->parameters, "#define PARAMETER_%zu(MEMORY, NUMBER, FAULT) NUMBER(%s, size%zu)\n",
                source->argument_count, type, source->argument_count);
    return source->argument_count++;
}

static size_t add_watch(writer *state, const statement *said)
{
    fused_source *source = state->source;
    const size_t index = source->argument_count;
    source->watches[source->watch_count].said = said;
    source->watches[source->watch_count++].argument = index;
    source->argument_count += 2;
    source->arguments[index] = source->arguments[index + 1] = ferry_null();
    text_format(&state->parameters, "#define PARAMETER_%zu(MEMORY, NUMBER, FAULT) FAULT(fault%zu)\n", index, index);
    text_format(&state->parameters, "#define PARAMETER_%zu(MEMORY, NUMBER, FAULT)\n", index + 1);
    return index;
}

static void write_scalar(writer *state, const statement *said, size_t slot, text *value)
{
    fused_source *source = state->source;
    const expression_parameter *input = &said->inputs.parameters[slot];
    const size_t index = source->argument_count++;
    source->arguments[index] = said->inputs.numbers[slot];
    text name = text_for(source);
    text_format(&name, "%s%zu_%s", said->has_no_names ? "value" : inputs_scalar_prefix(&said->inputs, slot), index,
                input->name);
    text_format(&state->parameters, "#define PARAMETER_%zu(MEMORY, NUMBER, FAULT) NUMBER(%s, %s)\n", index,
                ferry_type_name(input->type), text_view(&name));
    text_format(value, "as_%s(%s)", bits_name(ferry_type_size(input->type)), text_view(&name));
    value->failed |= name.failed;
    text_free(&name);
}

static bool is_computed(const phase *own, int value)
{
    for (const phase_access *load = own->loads; load < own->loads + own->load_count; load++) {
        if (load->value == value)
            return false;
    }
    return true;
}

static void write_argument(writer *state, const phase *own, const phase_step *step, size_t slot, text *call)
{
    const input_set *inputs = &step->said->inputs;
    const expression_parameter *input = &inputs->parameters[slot];
    const char *type = ferry_type_name(input->type);
    const char *bits = bits_name(ferry_type_size(input->type));
    const bool is_sized = input_is_table(input->kind) || input->kind == FERRY_INPUT_STRIDED;
    const size_t memory = is_sized ? add_memory(state->source, &own->loads[step->inputs[slot]], false) : 0;
    const size_t size = is_sized ? add_size(state, "ulong", inputs->numbers[slot].as.unsigned_integer) : 0;
    if (input_is_table(input->kind)) {
        text_format(call, "(global const %s *)memory%zu, size%zu, ", type, memory, size);
        return;
    }
    const bool is_value = !is_sized && input->kind != FERRY_INPUT_SCALAR;
    const char *whole = is_value && is_computed(own, step->inputs[slot]) ? "COMPUTED" : "WHOLE";
    text_format(call, "%s(%s, %s, ", type_is_real(input->type) ? "REAL" : whole, type, bits);
    if (input->kind == FERRY_INPUT_STRIDED)
        text_format(call, "LOAD_AT(%s, memory%zu, i * size%zu)", bits, memory, size);
    else if (input->kind == FERRY_INPUT_SCALAR)
        write_scalar(state, step->said, slot, call);
    else
        text_format(call, "v%d", step->inputs[slot]);
    text_format(call, ", %zu), ", state->statement_count);
}

typedef struct {
    char text[48];
} function_name;

static function_name name_of_function(size_t number)
{
    function_name name;
    (void)snprintf(name.text, sizeof name.text, "ferry_function%zu", number);
    return name;
}

static size_t add_function(writer *state, const char *words, ferry_type result, const expression_parameter *parameters,
                           size_t count)
{
    if (state->source->key)
        return state->function_count++;
    expression_write(&state->source->functions, state->source->info, words, result,
                     name_of_function(state->function_count).text, parameters, count);
    return state->function_count++;
}

/* Lists output `k` again, for the tiles whose indices have been tested as a whole. */
static void write_shifted(writer *state, const phase_step *step, size_t k, size_t function, const text *call,
                          text *lists)
{
    const statement *said = step->said;
    const ferry_type type = said->outputs[k].choice.type;
    const function_name name = name_of_function(function);
    const size_t shifts =
        expression_write_shifted(&state->source->functions, state->source->info, said->outputs[k].expression, type,
                                 name.text, said->inputs.parameters, said->inputs.count + 1);
    text_format(&lists[SHIFTED], " X(v%d, %s, %s", step->first_output + (int)k, bits_name(ferry_type_size(type)),
                name.text);
    if (shifts == 0) {
        text_format(&lists[SHIFTED], "(%s))", text_view(call));
        return;
    }
    text_format(&lists[SHIFTED], "_shifted(%s, shifts%zu))", text_view(call), function);
    text_format(&lists[SHIFTS], " X(shifts%zu, %zu, %s_find_shifts(%s, elements, shifts%zu))", function, shifts,
                name.text, text_view(call), function);
}

static void write_step(writer *state, const phase *own, const phase_step *step, text *lists)
{
    const statement *said = step->said;
    text call = text_for(state->source);
    for (size_t slot = 0; slot < said->inputs.count; slot++)
        write_argument(state, own, step, slot, &call);
    text_add(&call, "i");
    if (said->inputs.checks_indices) {
        const size_t watch = add_watch(state, said);
        text_format(&call, ", i, &fault%zu_missed", watch);
        text_format(&lists[WATCHES], " X(fault%zu)", watch);
    }
    text *list = &lists[step->is_single ? SINGLES : COMPUTES];
    for (size_t k = 0; k < said->output_count; k++) {
        const ferry_type type = said->outputs[k].choice.type;
        const size_t function =
            add_function(state, said->outputs[k].expression, type, said->inputs.parameters, said->inputs.count + 1);
        text_format(list, " X(v%d, %s, ferry_function%zu(%s))", step->first_output + (int)k,
                    bits_name(ferry_type_size(type)), function, text_view(&call));
        if (state->source->wants_shifts && !state->source->key && !step->is_single)
            write_shifted(state, step, k, function, &call, lists);
    }
    list->failed |= call.failed;
    text_free(&call);
    state->statement_count++;
}

static size_t add_operator(writer *state, const operator_choice *choice)
{
    const char *type = ferry_type_name(choice->type);
    const char *bits = bits_name(ferry_type_size(choice->type));
    text_format(&state->operators, " X(%zu, %s, %s, ", state->operator_count, type, bits);
    if (choice->combine) {
        const size_t combine = add_function(state, choice->combine, choice->type, operator_operands(choice->type), 2);
        const size_t identity = add_function(state, choice->identity, choice->type, NULL, 0);
        text_format(&state->operators, "ferry_function%zu(a, b), ferry_function%zu())", combine, identity);
    } else {
        const char *sum = type_is_real(choice->type) ? "SUM_REAL" : "SUM_WHOLE";
        text_format(&state->operators, "%s(%s, %s), %s)",
                    choice->op == FERRY_OP_SUM   ? sum
                    : choice->op == FERRY_OP_MIN ? "LOWER"
                                                 : "HIGHER",
                    type, bits, operator_identity(choice));
    }
    state->source->has_scratch = true;
    return state->operator_count++;
}

static void write_access(writer *state, const phase_access *access, bool writes, text *lists)
{
    if (access->pattern == ACCESS_ANY)
        return;
    text *list = &lists[access->pattern == ACCESS_ONE ? (writes ? PUTS : READS) : (writes ? STORES : LOADS)];
    text_format(list, " X(v%d, %s, ", access->value, bits_name(access->element_bytes));
    if (access->slot == NO_SLOT)
        text_format(list, "memory%zu)", add_memory(state->source, access, writes));
    else
        text_format(list, "SLOT(%d))", access->slot);
    state->source->has_scratch |= access->slot != NO_SLOT;
}

static void write_lists(writer *state, const phase *own, const phase_shape *shape, text *lists)
{
    for (size_t i = 0; i < own->load_count; i++)
        write_access(state, &own->loads[i], false, lists);
    const size_t partials = own->total_count > 0 ? add_size(state, "uint", shape[-1].blocks) : 0;
    for (const phase_fold *total = own->totals; total < own->totals + own->total_count; total++)
        text_format(&lists[TOTALS], " X(v%d, %s, %zu, %d, size%zu)", total->value,
                    bits_name(ferry_type_size(total->output->choice.type)), add_operator(state, &total->output->choice),
                    total->number, partials);
    for (size_t i = 0; i < own->step_count; i++)
        write_step(state, own, &own->steps[i], lists);
    for (size_t i = 0; i < own->store_count; i++)
        write_access(state, &own->stores[i], true, lists);
    for (const phase_fold *fold = own->folds; fold < own->folds + own->fold_count; fold++) {
        const operator_choice *choice = &fold->output->choice;
        text_format(&lists[FOLDS], " X(v%d, %s, %s, %zu, %d)", fold->value, ferry_type_name(choice->type),
                    bits_name(ferry_type_size(choice->type)), add_operator(state, choice), fold->number);
    }
}

static void write_phase(writer *state, const fused_kernel *kernel, size_t index, const phase_shape *shape)
{
    const phase *own = &kernel->phases[index];
    text *macros = &state->source->macros;
    text lists[LISTS];
    for (size_t list = 0; list < LISTS; list++)
        lists[list] = text_for(state->source);
    write_lists(state, own, shape, lists);
    const bool has_shifts = lists[SHIFTS].length > 0;
    if (has_shifts)
        text_format(macros, "#define HAS_SHIFTS_%zu 1\n", index);
    for (size_t list = 0; list < LISTS && !state->source->key; list++) {
        if (list < SHIFTS || has_shifts)
            text_format(macros, "#define %s_%zu(X)%s\n", list_names[list], index, text_view(&lists[list]));
        macros->failed |= lists[list].failed;
        text_free(&lists[list]);
    }
    text_format(macros, "#define WAITS_%zu %d\n#define OVERWRITES_%zu %d\n#define HAS_ELEMENTS_%zu %d\n", index,
                kernel->waits[index], index, phase_overwrites_a_number(own), index, own->has_elements);
    text_format(macros, "#define RUN_%zu %zu\n#define BACKWARDS_%zu %d\n", index, shape->run, index,
                shape->is_backwards);
    if (!own->has_elements) {
        text_format(macros, "#define BLOCKS_%zu 1\n", index);
        return;
    }
    text_format(macros, "#define COUNT_%zu size%zu\n", index, add_size(state, "ulong", own->count));
    text_format(macros, "#define SPAN_%zu size%zu\n", index, add_size(state, "uint", shape->span));
    text_format(macros, "#define BLOCKS_%zu size%zu\n", index, add_size(state, "uint", shape->blocks));
}

void fused_source_write(fused_source *source, const fused_kernel *kernel, const phase_shape *shapes)
{
    writer state = {.source = source, .parameters = text_for(source), .operators = text_for(source)};
    source->functions = source->macros = text_for(source);
    source->argument_count = source->watch_count = 0;
    source->has_scratch = false;
    for (size_t index = 0; index < kernel->count; index++)
        write_phase(&state, kernel, index, &shapes[index]);
    if (source->key)
        return;

    text *macros = &source->macros;
    text_format(macros, "#define PHASES %zu\n#define HAS_SCRATCH %d\n#define EACH_OPERATOR(X)%s\n%s", kernel->count,
                source->has_scratch, text_view(&state.operators), text_view(&state.parameters));
    /* Only now is it known which memory is written. */
    text_add(macros, "#define EACH_PARAMETER(MEMORY, NUMBER, FAULT)");
    for (size_t index = 0; index < source->argument_count; index++) {
        const ferry_arg_kind kind = source->arguments[index].kind;
        if (kind >= FERRY_ARG_IN && kind <= FERRY_ARG_INOUT)
            text_format(macros, " MEMORY(%s, memory%zu)", kind == FERRY_ARG_IN ? "const" : "", index);
        else
            text_format(macros, " PARAMETER_%zu(MEMORY, NUMBER, FAULT)", index);
    }
    text_add(macros, "\n");
    macros->failed |= state.operators.failed || state.parameters.failed;
    text_free(&state.operators);
    text_free(&state.parameters);
}

void fused_source_free(fused_source *source)
{
    text_free(&source->functions);
    text_free(&source->macros);
}
