/* Changing a number between replays. Each is a parameter of a kernel, since that is how a ferry_scalar travels too. */
#include "algorithms/types.h"
#include "graph/graph.h"
#include "launch/conversion.h"
#include "launch/recorded_launch.h"

#include "../../cl/kernels/fused_layout.h"

#include <math.h>
#include <string.h>

/* What the user calls a parameter; NULL if it is the library's own. */
static const char *settable_name(const command *record, const ferry_parameter *parameter)
{
    if (record->origin.kind == ORIGIN_USER)
        return parameter->name;
    const size_t length = strlen(SCALAR_PREFIX);
    return strncmp(parameter->name, SCALAR_PREFIX, length) == 0 ? strchr(parameter->name + length, '_') + 1 : NULL;
}

static bool is_named(const command *record, size_t index, const char *name)
{
    const ferry_kernel_info *kernel = &launch_body_of(record)->kernel->info;
    const ferry_parameter *parameter = kernel->parameters[index];
    const char *dot = strchr(name, '.');
    if (dot && (strncmp(kernel->name, name, (size_t)(dot - name)) != 0 || kernel->name[dot - name] != '\0'))
        return false;
    const char *own = settable_name(record, parameter);
    return own && strcmp(own, dot ? dot + 1 : name) == 0;
}

/* An iterator over the parameters of one name. */
typedef struct {
    size_t step;
    size_t next;
    const command *record;
    const ferry_parameter *parameter;
    const char *value; /* NULL unless it takes a number */
} match;

/* Start from zero. False after the last. */
static bool find_next(const step_list *steps, const char *name, match *found)
{
    for (; found->step < steps->count; found->step++, found->next = 0) {
        found->record = &steps->items[found->step].command->record;
        const launch_body *launch = launch_body_of(found->record);
        while (launch && found->next < launch->kernel->info.parameter_count) {
            const size_t index = found->next++;
            if (is_named(found->record, index, name)) {
                found->parameter = launch->kernel->info.parameters[index];
                found->value =
                    parameter_takes_number(found->parameter) ? launch_value(launch, &launch->bindings[index]) : NULL;
                return true;
            }
        }
    }
    return false;
}

static ferry_arg number_of(const match *found)
{
    union {
        uint64_t whole;
        float single;
        double real;
    } bits = {0};
    const ferry_type type = found->parameter->type;
    memcpy(&bits, found->value, found->parameter->bytes);
    if (type == FERRY_F32 || type == FERRY_F64)
        return ferry_arg_real(type == FERRY_F32 ? bits.single : bits.real);
    const bool is_signed = type == FERRY_I8 || type == FERRY_I16 || type == FERRY_I32 || type == FERRY_I64;
    const uint64_t sign = (uint64_t)1 << (8 * found->parameter->bytes - 1);
    return is_signed ? ferry_arg_signed((int64_t)((bits.whole ^ sign) - sign)) : ferry_arg_unsigned(bits.whole);
}

/* FERRY_F16 or FERRY_BF16 for a ferry_scalar of that type, and otherwise the parameter's own. */
static ferry_type given_type(const match *found)
{
    const ferry_parameter *parameter = found->parameter;
    if (found->record->origin.kind == ORIGIN_USER)
        return parameter->type;
    const char letter = parameter->name[strlen(SCALAR_PREFIX)];
    return letter == *SCALAR_F16 ? FERRY_F16 : letter == *SCALAR_BF16 ? FERRY_BF16 : parameter->type;
}

/* Converts the number as the recorded call would have. */
static ferry_status convert_for(const match *found, const ferry_arg *number, uint64_t *converted)
{
    const ferry_type type = given_type(found);
    if (!type_is_narrow(type))
        return number_convert(number, found->parameter, converted);
    const double real = number_as_real(number);
    const ferry_arg rounded = ferry_arg_real(type_round_to_narrow(type, number));
    if (isfinite(real) && isinf(rounded.as.real))
        return error_set(FERRY_ERR_INVALID, "%g is too large for a %s.", real, ferry_type_name(type));
    return number_convert(&rounded, found->parameter, converted);
}

/* Whether `to` would hold what it does if it had been given the value of `from`. */
static bool could_come_from(const match *to, const match *from)
{
    const ferry_arg number = number_of(from);
    uint64_t converted = 0;
    failure *earlier = error_capture();
    const bool fits = convert_for(to, &number, &converted) == FERRY_OK;
    error_restore(earlier);
    return fits && memcmp(&converted, to->value, to->parameter->bytes) == 0;
}

static bool are_alike(const match *a, const match *b)
{
    if (given_type(a) == given_type(b))
        return memcmp(a->value, b->value, a->parameter->bytes) == 0;
    return could_come_from(a, b) || could_come_from(b, a);
}

static ferry_status check_all(const step_list *steps, const char *name, const ferry_arg *number)
{
    match first = {0};
    if (!find_next(steps, name, &first))
        return error_set(FERRY_ERR_INVALID, "the graph has none. Give the name of a ferry_scalar, or of a kernel's "
                                            "parameter that takes a number.");
    match each = first;
    do {
        uint64_t converted;
        if (!each.value)
            return error_set(
                FERRY_ERR_INVALID,
                "the kernel %s has it as '%s', which is not known to be one integer, float or double. Name "
                "another kernel's, as in \"kernel.%s\", or record the graph again with the new value.",
                launch_body_of(each.record)->kernel->info.name, each.parameter->declaration,
                settable_name(each.record, each.parameter));
        if (!are_alike(&first, &each))
            return error_set(FERRY_ERR_INVALID,
                             "the graph has several, with different values. Name one kernel's, as in \"kernel.%s\", or "
                             "give the one that changes a name of its own.",
                             settable_name(each.record, each.parameter));
        if (convert_for(&each, number, &converted) != FERRY_OK)
            return ferry_last_status();
    } while (find_next(steps, name, &each));
    return FERRY_OK;
}

static ferry_status set_all(step_list *steps, const char *name, const ferry_arg *number)
{
    /* Queued replays share the commands. All are copied first, so that running out of memory changes nothing. */
    for (match each = {0}; find_next(steps, name, &each);) {
        if (step_unshare(&steps->items[each.step]) != FERRY_OK)
            return ferry_last_status();
    }
    for (match each = {0}; find_next(steps, name, &each);) {
        uint64_t converted;
        convert_for(&each, number, &converted);
        launch_replace_value(steps->items[each.step].command, each.next - 1, &converted);
    }
    return FERRY_OK;
}

ferry_status ferry_graph_set_at(ferry_site site, ferry_graph *graph, const char *name, ferry_arg number)
{
    if (graph_check(site, graph) != FERRY_OK || error_check_handle(site, name, "the number's name") != FERRY_OK)
        return ferry_last_status();
    ferry_status status = FERRY_OK;
    os_lock(&graph->lock);
    if (number.kind != FERRY_ARG_SIGNED && number.kind != FERRY_ARG_UNSIGNED && number.kind != FERRY_ARG_REAL)
        status = error_set(FERRY_ERR_INVALID, "only a number can be changed. For other memory, record another graph.");
    else if ((status = check_all(&graph->steps, name, &number)) == FERRY_OK)
        status = set_all(&graph->steps, name, &number);
    if (status != FERRY_OK) {
        error_prefix("the number '%s': ", name);
        error_locate(site);
        /* A replay with the old number would give a wrong result to a caller who has not looked at the status. */
        if (!graph->refused_number)
            graph->refused_number = error_capture();
    }
    os_unlock(&graph->lock);
    return status;
}
