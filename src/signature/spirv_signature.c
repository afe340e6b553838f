/* The signatures of a SPIR-V module's kernels. Drivers need not tell them, so they are read from the module. */
#include "signature/signature.h"

#include "base/array.h"
#include "base/error.h"
#include "signature/types.h"

#include <stdio.h>

enum {
    MODEL_KERNEL = 6,
    STORAGE_CONSTANT = 0,
    STORAGE_LOCAL = 4,
    STORAGE_GLOBAL = 5,
    IMAGE_2D = 1,
    IMAGE_3D = 2,
    IMAGE_BUFFER = 5,
    IMAGE_READ_ONLY = 0,
    IMAGE_WRITE_ONLY = 1,
    MAX_KERNELS = 4096,
    MAX_PARAMETERS = 256
};

/* A translator may keep the source's words in a string such as "kernel_arg_type.saxpy.float,float*,". Gives the list.
 */
static const char *source_words(const spirv_module *module, const char *kind, const char *kernel)
{
    for (spirv_instruction at = spirv_first(module); at.opcode != 0 && at.opcode != OP_FUNCTION;
         at = spirv_next(module, at)) {
        const char *words = at.opcode == OP_STRING ? spirv_string(at, 1) : NULL;
        if (!words || strncmp(words, kind, strlen(kind)) != 0)
            continue;
        words += strlen(kind);
        if (strncmp(words, kernel, strlen(kernel)) == 0 && words[strlen(kernel)] == '.')
            return words + strlen(kernel) + 1;
    }
    return "";
}

static const char *after_comma(const char *words)
{
    const char *comma = strchr(words, ',');
    return comma ? comma + 1 : "";
}

/* A parameter's qualifiers are such as "restrict const", up to a comma. */
static bool says_const(const char *qualifiers)
{
    return memmem(qualifiers, strcspn(qualifiers, ","), "const", strlen("const")) != NULL;
}

static ferry_type unsigned_of(ferry_type type)
{
    static const ferry_type types[FERRY_STRUCT + 1] = {
        [FERRY_I8] = FERRY_U8, [FERRY_I16] = FERRY_U16, [FERRY_I32] = FERRY_U32, [FERRY_I64] = FERRY_U64};
    return types[type];
}

/* SPIR-V's integers have no sign. That of a narrow value shows in how it is widened. */
static void settle_sign(ferry_parameter *parameter, unsigned marks, const char *source_type)
{
    const ferry_type as_unsigned = unsigned_of(parameter->type);
    if (as_unsigned == FERRY_UNTYPED)
        return;
    ferry_parameter written = {0};
    type_read_name(&written, source_type, strcspn(source_type, "*,"));
    if (written.type == as_unsigned || (marks & MARK_UNSIGNED))
        parameter->type = as_unsigned;
    else
        parameter->either_sign = written.type != parameter->type && !(marks & MARK_SIGNED);
}

/* 0 for an image that Ferry cannot make: one with depth, layers or samples, or a plain 1D one. */
static unsigned dimensions_of(spirv_instruction image)
{
    if (spirv_operand(image, 3) == 1 || spirv_operand(image, 4) != 0 || spirv_operand(image, 5) != 0)
        return 0;
    const uint32_t shape = spirv_operand(image, 2);
    return shape == IMAGE_BUFFER ? 1 : shape == IMAGE_2D ? 2 : shape == IMAGE_3D ? 3 : 0;
}

static ferry_parameter_kind kind_of(spirv_instruction type, unsigned marks)
{
    if (type.opcode == OP_TYPE_IMAGE)
        return dimensions_of(type) > 0 ? FERRY_PARAMETER_IMAGE : FERRY_PARAMETER_OPAQUE;
    if (type.opcode == OP_TYPE_SAMPLER)
        return FERRY_PARAMETER_SAMPLER;
    if (type.opcode == OP_TYPE_QUEUE || type.opcode == OP_TYPE_PIPE)
        return FERRY_PARAMETER_OPAQUE;
    if (type.opcode != OP_TYPE_POINTER || (marks & MARK_BY_VALUE))
        return FERRY_PARAMETER_VALUE;
    switch (spirv_operand(type, 1)) {
    case STORAGE_CONSTANT:
        return FERRY_PARAMETER_CONSTANT;
    case STORAGE_LOCAL:
        return FERRY_PARAMETER_LOCAL;
    case STORAGE_GLOBAL:
        return FERRY_PARAMETER_GLOBAL;
    default:
        return FERRY_PARAMETER_OPAQUE;
    }
}

static char *declare(const ferry_parameter *parameter, const spirv_entity *type, bool is_pointer)
{
    text name = {0};
    const char *dot = type->name ? strchr(type->name, '.') : NULL; /* "struct.body" */
    if (parameter->kind == FERRY_PARAMETER_IMAGE)
        text_format(&name, "image%ud%s_t", parameter->image_dimensions,
                    parameter->image_dimensions == 1 ? "_buffer" : "");
    else if (parameter->kind == FERRY_PARAMETER_SAMPLER)
        text_add(&name, "sampler_t");
    else if (parameter->kind == FERRY_PARAMETER_OPAQUE)
        text_add(&name, type->made_by.opcode == OP_TYPE_IMAGE ? "image" : "opaque");
    else if (parameter->type == FERRY_STRUCT)
        text_format(&name, "%.255s", dot ? dot + 1 : "struct");
    else
        text_add(&name, ferry_type_name(parameter->type));
    if (parameter->lanes > 1)
        text_format(&name, "%u", parameter->lanes);
    text_add(&name, is_pointer ? "*" : "");
    char *declaration = name.failed ? NULL : parameter_declare(parameter, name.characters);
    text_free(&name);
    return declaration;
}

typedef struct {
    const spirv_module *module;
    const char *types;      /* the source's, from this parameter on */
    const char *qualifiers; /* the same */
} kernel_reader;

static ferry_status read_parameter(const kernel_reader *from, const spirv_entity *formal, size_t index,
                                   parameter_signature *parameter)
{
    ferry_parameter *described = &parameter->described;
    const spirv_entity *type = spirv_entity_of(from->module, spirv_operand(formal->made_by, 0));
    described->kind = kind_of(type->made_by, formal->marks);
    if (type->made_by.opcode == OP_TYPE_POINTER)
        type = spirv_entity_of(from->module, spirv_operand(type->made_by, 2));
    const bool is_pointer = parameter_is_buffer(described) || described->kind == FERRY_PARAMETER_LOCAL;
    if (is_pointer && type->element) {
        described->row_bytes = type->bytes;
        type = type->element;
    }
    if (type->lanes == 0)
        return error_set(FERRY_ERR_BUILD, "the SPIR-V gives parameter %zu no type that OpenCL C has", index + 1);

    const bool is_handle = !is_pointer && described->kind != FERRY_PARAMETER_VALUE;
    described->type = is_handle ? FERRY_UNTYPED : type->type;
    described->lanes = type->lanes;
    described->bytes = is_handle ? 0 : type->bytes;
    const bool is_const = (formal->marks & MARK_NOT_WRITTEN) || says_const(from->qualifiers);
    described->read_only = described->kind == FERRY_PARAMETER_CONSTANT || (is_pointer && is_const);
    if (described->kind == FERRY_PARAMETER_IMAGE) {
        described->image_dimensions = dimensions_of(type->made_by);
        described->read_only = spirv_operand(type->made_by, 8) == IMAGE_READ_ONLY;
        described->write_only = spirv_operand(type->made_by, 8) == IMAGE_WRITE_ONLY;
    }
    parameter->alignment = type->alignment;
    settle_sign(described, formal->marks, from->types);

    char numbered[32];
    (void)snprintf(numbered, sizeof numbered, "arg%zu", index + 1);
    described->name = strndup(formal->name && *formal->name ? formal->name : numbered, UINT8_MAX);
    described->declaration = described->name ? declare(described, type, is_pointer) : NULL;
    return described->declaration ? FERRY_OK : error_out_of_host_memory();
}

static ferry_status read_kernel(const spirv_module *module, const spirv_entity *function, kernel_signature *kernel)
{
    if (function->made_by.opcode != OP_FUNCTION)
        return error_set(FERRY_ERR_BUILD, "the SPIR-V lacks its function, so it is damaged or cut short");
    for (size_t axis = 0; function->required_block && axis < 3; axis++)
        kernel->required_block[axis] = function->required_block[axis];
    kernel_reader from = {module, source_words(module, "kernel_arg_type.", kernel->name),
                          source_words(module, "kernel_arg_type_qual.", kernel->name)};
    ferry_status status = FERRY_OK;
    for (spirv_instruction at = spirv_next(module, function->made_by);
         status == FERRY_OK && at.opcode != 0 && at.opcode != OP_LABEL && at.opcode != OP_FUNCTION_END;
         at = spirv_next(module, at)) {
        if (at.opcode != OP_FUNCTION_PARAMETER)
            continue;
        if (kernel->parameter_count == MAX_PARAMETERS)
            return error_set(FERRY_ERR_LIMIT, "it has more than %d parameters", MAX_PARAMETERS);
        parameter_signature *parameter = ARRAY_ADD(kernel->parameters, kernel->parameter_count);
        if (!parameter)
            return error_out_of_host_memory();
        status = read_parameter(&from, spirv_entity_of(module, spirv_operand(at, 1)), kernel->parameter_count - 1,
                                parameter);
        const bool is_proved = spirv_entity_of(module, spirv_operand(at, 1))->marks & MARK_NOT_WRITTEN;
        const ferry_parameter *described = &parameter->described;
        kernel->traits.may_drop_const |=
            described->kind == FERRY_PARAMETER_GLOBAL && described->read_only && !is_proved;
        from.types = after_comma(from.types);
        from.qualifiers = after_comma(from.qualifiers);
    }
    return status;
}

static ferry_status add_kernel(const spirv_module *module, spirv_instruction entry_point, kernel_traits traits,
                               signature_list *signatures)
{
    const char *name = spirv_string(entry_point, 2);
    if (!name || spirv_operand(entry_point, 0) != MODEL_KERNEL)
        return error_set(FERRY_ERR_BUILD, "the SPIR-V has an entry point that is no OpenCL kernel");
    if (signatures->count == MAX_KERNELS)
        return error_set(FERRY_ERR_LIMIT, "the SPIR-V has more than %d kernels", MAX_KERNELS);
    kernel_signature *kernel = ARRAY_ADD(signatures->kernels, signatures->count);
    if (kernel)
        *kernel = (kernel_signature){.name = strdup(name), .traits = traits};
    if (!kernel || !kernel->name)
        return error_out_of_host_memory();
    const ferry_status status = read_kernel(module, spirv_entity_of(module, spirv_operand(entry_point, 1)), kernel);
    return status == FERRY_OK ? FERRY_OK : error_prefix("kernel '%s': ", name);
}

ferry_status spirv_read_signatures(const spirv_module *module, signature_list *signatures)
{
    *signatures = (signature_list){0};
    kernel_traits all = {.alignment = larger(USUAL_ALIGNMENT, module->widest_vector)};
    for (spirv_instruction at = spirv_first(module); at.opcode != 0; at = spirv_next(module, at)) {
        all.may_have_local_variables |= at.opcode == OP_VARIABLE && spirv_operand(at, 2) == STORAGE_LOCAL;
        all.keeps_state |= at.opcode == OP_VARIABLE && spirv_operand(at, 2) == STORAGE_GLOBAL;
    }
    for (spirv_instruction at = spirv_first(module); at.opcode != 0; at = spirv_next(module, at)) {
        if (at.opcode == OP_ENTRY_POINT && add_kernel(module, at, all, signatures) != FERRY_OK)
            return ferry_last_status();
    }
    if (signatures->count == 0)
        return error_set(FERRY_ERR_BUILD, "the SPIR-V has no kernel");
    signatures_sort(signatures);
    for (size_t i = 1; i < signatures->count; i++) {
        if (strcmp(signatures->kernels[i - 1].name, signatures->kernels[i].name) == 0)
            return error_set(FERRY_ERR_BUILD, "the SPIR-V has two kernels called '%s'", signatures->kernels[i].name);
    }
    return FERRY_OK;
}
