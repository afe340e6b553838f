#include "program/stored.h"

#include "signature/types.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* No kernel or parameter takes fewer, which bounds what a count can make the parser allocate. */
enum {
    LEAST_ITEM_BYTES = 48
};

static void format_parameter(text *contents, const parameter_signature *parameter)
{
    const ferry_parameter *described = &parameter->described;
    record_add_string(contents, described->name);
    record_add_string(contents, described->declaration);
    record_add_number(contents, described->kind);
    record_add_number(contents, described->type);
    record_add_number(contents, described->lanes);
    record_add_number(contents, described->bytes);
    record_add_number(contents, described->row_bytes);
    record_add_number(contents, described->read_only);
    record_add_number(contents, parameter->alignment);
    if (described->kind == FERRY_PARAMETER_IMAGE) {
        record_add_number(contents, described->write_only);
        record_add_number(contents, described->image_dimensions);
        record_add_number(contents, parameter->pixel_functions);
    }
}

static void parse_parameter(record_reader *from, parameter_signature *parameter)
{
    ferry_parameter *described = &parameter->described;
    described->name = record_string(from);
    described->declaration = record_string(from);
    described->kind = (ferry_parameter_kind)record_number(from, FERRY_PARAMETER_SAMPLER);
    described->type = (ferry_type)record_number(from, FERRY_STRUCT);
    described->lanes = (unsigned)record_number(from, 16);
    described->bytes = record_number(from, SIZE_MAX);
    described->row_bytes = record_number(from, SIZE_MAX);
    described->read_only = record_number(from, 1);
    parameter->alignment = record_number(from, SIZE_MAX);
    if (described->kind == FERRY_PARAMETER_IMAGE) {
        described->write_only = record_number(from, 1);
        described->image_dimensions = (unsigned)record_number(from, 3);
        parameter->pixel_functions = (unsigned)record_number(from, PIXELS_ANY);
    }

    ferry_parameter number;
    type_set_number(&number, described->type, described->lanes);
    if (described->lanes == 0 || (described->type != FERRY_STRUCT && described->bytes != number.bytes))
        from->failed = true;
}

static void format_collectives(text *contents, const collective_use *use)
{
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++)
        record_add_string(contents, use->divergences[way]);
    record_add_number(contents, use->warp_size);
    record_add_number(contents, use->lacks_attribute);
}

static void parse_collectives(record_reader *from, collective_use *use)
{
    for (size_t way = 0; way < THREAD_DIFFERENCES; way++) {
        char *words = record_string(from);
        (void)snprintf(use->divergences[way], sizeof use->divergences[way], "%s", words ? words : "");
        free(words);
    }
    use->warp_size = (unsigned)record_number(from, 64);
    use->lacks_attribute = record_number(from, 1);
}

static void format_kernel(text *contents, const kernel_signature *kernel)
{
    record_add_string(contents, kernel->name);
    for (size_t axis = 0; axis < 3; axis++)
        record_add_number(contents, kernel->required_block[axis]);
    record_add_number(contents, kernel->has_dummy_parameter);
    record_add_number(contents, kernel->traits.alignment);
    record_add_number(contents, kernel->traits.may_drop_const);
    record_add_number(contents, kernel->traits.may_have_local_variables);
    record_add_number(contents, kernel->traits.keeps_state);
    format_collectives(contents, &kernel->collectives);
    record_add_number(contents, kernel->parameter_count);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        format_parameter(contents, &kernel->parameters[i]);
}

static void *parse_count(record_reader *from, size_t item_bytes, size_t *count)
{
    const size_t wanted = record_number(from, from->rest.count / LEAST_ITEM_BYTES);
    void *items = calloc(wanted + 1, item_bytes);
    *count = items ? wanted : 0;
    from->failed = from->failed || !items;
    return items;
}

static void parse_kernel(record_reader *from, kernel_signature *kernel)
{
    kernel->name = record_string(from);
    for (size_t axis = 0; axis < 3; axis++)
        kernel->required_block[axis] = record_number(from, SIZE_MAX);
    kernel->has_dummy_parameter = record_number(from, 1);
    kernel->traits.alignment = record_number(from, SIZE_MAX);
    kernel->traits.may_drop_const = record_number(from, 1);
    kernel->traits.may_have_local_variables = record_number(from, 1);
    kernel->traits.keeps_state = record_number(from, 1);
    parse_collectives(from, &kernel->collectives);
    kernel->parameters = parse_count(from, sizeof *kernel->parameters, &kernel->parameter_count);
    for (size_t i = 0; i < kernel->parameter_count; i++)
        parse_parameter(from, &kernel->parameters[i]);
}

void stored_program_format(text *contents, const built_program *built, byte_span binary)
{
    record_add_string(contents, text_view(&built->log));
    record_add_number(contents, built->signatures.count);
    for (size_t i = 0; i < built->signatures.count; i++)
        format_kernel(contents, &built->signatures.kernels[i]);
    record_add_bytes(contents, binary);
}

bool stored_program_parse(byte_span contents, built_program *built, byte_span *binary)
{
    record_reader from = {.rest = contents};
    const byte_span log = record_bytes(&from);
    text_add_bytes(&built->log, log.bytes, log.count);

    signature_list *list = &built->signatures;
    list->kernels = parse_count(&from, sizeof *list->kernels, &list->count);
    for (size_t i = 0; i < list->count && !from.failed; i++) {
        parse_kernel(&from, &list->kernels[i]);
        if (i > 0 && !from.failed)
            from.failed = strcmp(list->kernels[i - 1].name, list->kernels[i].name) >= 0;
    }
    *binary = record_bytes(&from);
    return !from.failed && from.rest.count == 0 && !built->log.failed;
}
