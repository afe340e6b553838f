#include "source/spirv_module.h"

#include "base/error.h"
#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

enum {
    MAGIC = 0x07230203,
    SWAPPED_MAGIC = 0x03022307,
    HEADER_WORDS = 5,
    SPARE_IDS = 1 << 12,
    ADDRESSING_PHYSICAL_32 = 1,
    ADDRESSING_PHYSICAL_64 = 2,
    MODE_LOCAL_SIZE = 17,
    DECORATION_PACKED = 10,
    DECORATION_PARAMETER = 38,
    LARGEST_TYPE_BYTES = 1 << 30
};

bool spirv_is_module(byte_span bytes)
{
    uint32_t first = 0;
    if (bytes.count >= sizeof first)
        memcpy(&first, bytes.bytes, sizeof first);
    return first == MAGIC || first == SWAPPED_MAGIC;
}

static spirv_instruction instruction_at(const spirv_module *module, const uint32_t *word)
{
    const size_t left = module->word_count - (size_t)(word - module->words);
    const size_t length = left > 0 ? *word >> 16 : 0;
    if (length == 0 || length > left)
        return (spirv_instruction){.operands = word};
    return (spirv_instruction){*word & UINT16_MAX, word + 1, length - 1};
}

spirv_instruction spirv_first(const spirv_module *module)
{
    return instruction_at(module, module->words + HEADER_WORDS);
}

spirv_instruction spirv_next(const spirv_module *module, spirv_instruction current)
{
    spirv_instruction next = instruction_at(module, current.operands + current.count);
    /* OpNop has the opcode 0 and one word. */
    while (next.opcode == 0 && next.operands != current.operands + current.count) {
        current = next;
        next = instruction_at(module, current.operands + current.count);
    }
    return next;
}

uint32_t spirv_operand(spirv_instruction instruction, size_t index)
{
    return index < instruction.count ? instruction.operands[index] : 0;
}

const char *spirv_string(spirv_instruction instruction, size_t index)
{
    if (index >= instruction.count)
        return NULL;
    const char *string = (const char *)(instruction.operands + index);
    return memchr(string, '\0', (instruction.count - index) * sizeof(uint32_t)) ? string : NULL;
}

const spirv_entity *spirv_entity_of(const spirv_module *module, uint32_t id)
{
    return &module->entities[id < module->entity_count ? id : 0];
}

static const spirv_entity *operand_entity(const spirv_module *module, spirv_instruction instruction, size_t index)
{
    return spirv_entity_of(module, spirv_operand(instruction, index));
}

static ferry_type number_type(unsigned opcode, uint32_t bits)
{
    static const ferry_type integers[] = {FERRY_I8, FERRY_I16, FERRY_I32, FERRY_I64};
    static const ferry_type reals[] = {FERRY_STRUCT, FERRY_F16, FERRY_F32, FERRY_F64};
    if (bits != 8 && bits != 16 && bits != 32 && bits != 64)
        return FERRY_STRUCT;
    return (opcode == OP_TYPE_FLOAT ? reals : integers)[log2_down(bits / 8)];
}

static void lay_out_vector(spirv_module *module, spirv_entity *vector)
{
    const spirv_entity *lane = operand_entity(module, vector->made_by, 1);
    const uint32_t lanes = spirv_operand(vector->made_by, 2);
    const bool is_number = lane->made_by.opcode == OP_TYPE_INT || lane->made_by.opcode == OP_TYPE_FLOAT;
    if (!is_number || lane->type == FERRY_STRUCT || !((lanes >= 2 && lanes <= 4) || lanes == 8 || lanes == 16))
        return;
    vector->type = lane->type;
    vector->lanes = lanes;
    vector->bytes = vector->alignment = lane->bytes * (lanes == 3 ? 4 : lanes);
    module->widest_vector = larger(module->widest_vector, vector->bytes);
}

static void lay_out_array(const spirv_module *module, spirv_entity *array)
{
    const spirv_entity *item = operand_entity(module, array->made_by, 1);
    const spirv_instruction length = operand_entity(module, array->made_by, 2)->made_by;
    array->element = item->element ? item->element : item;
    array->alignment = item->alignment;
    if (length.opcode == OP_CONSTANT && spirv_operand(length, 3) == 0)
        array->bytes = capped_product(item->bytes, spirv_operand(length, 2));
}

/* As C does. A member that the source aligned further comes with its padding written out. */
static void lay_out_struct(const spirv_module *module, spirv_entity *record)
{
    size_t end = 0;
    size_t widest = 1;
    for (size_t i = 1; i < record->made_by.count; i++) {
        const spirv_entity *member = operand_entity(module, record->made_by, i);
        if (member->bytes == 0 || end > LARGEST_TYPE_BYTES)
            return;
        const size_t alignment = record->marks & MARK_PACKED ? 1 : member->alignment;
        end = round_up(end, alignment) + member->bytes;
        widest = larger(widest, alignment);
    }
    record->bytes = round_up(end, widest);
    record->alignment = widest;
}

static void lay_out(spirv_module *module, spirv_entity *type)
{
    const unsigned opcode = type->made_by.opcode;
    type->type = opcode == OP_TYPE_VOID ? FERRY_UNTYPED : FERRY_STRUCT;
    type->lanes = 1;
    if (opcode == OP_TYPE_INT || opcode == OP_TYPE_FLOAT) {
        type->type = number_type(opcode, spirv_operand(type->made_by, 1));
        type->bytes = type->alignment = ferry_type_size(type->type);
    } else if (opcode == OP_TYPE_POINTER || opcode == OP_TYPE_FORWARD_POINTER) {
        type->bytes = type->alignment = module->address_bits / 8;
    } else if (opcode == OP_TYPE_VECTOR) {
        lay_out_vector(module, type);
    } else if (opcode == OP_TYPE_ARRAY) {
        lay_out_array(module, type);
    } else if (opcode == OP_TYPE_STRUCT) {
        lay_out_struct(module, type);
    }
    if (type->bytes > LARGEST_TYPE_BYTES)
        type->bytes = 0;
}

static unsigned mark_of(spirv_instruction decorate)
{
    static const unsigned attributes[] = {MARK_UNSIGNED, MARK_SIGNED, MARK_BY_VALUE, [6] = MARK_NOT_WRITTEN};
    const uint32_t attribute = spirv_operand(decorate, 2);
    if (spirv_operand(decorate, 1) == DECORATION_PARAMETER)
        return attribute < COUNT_OF(attributes) ? attributes[attribute] : 0;
    return spirv_operand(decorate, 1) == DECORATION_PACKED ? MARK_PACKED : 0;
}

/* NULL for an id that the module may not have. */
static spirv_entity *target_of(const spirv_module *module, spirv_instruction instruction, size_t index)
{
    const uint32_t id = spirv_operand(instruction, index);
    return id > 0 && id < module->entity_count ? &module->entities[id] : NULL;
}

static bool define(spirv_module *module, spirv_instruction instruction, bool is_type)
{
    spirv_entity *made = target_of(module, instruction, is_type ? 0 : 1);
    if (!made)
        return false;
    const bool was_announced = made->made_by.opcode == OP_TYPE_FORWARD_POINTER && instruction.opcode == OP_TYPE_POINTER;
    if (made->made_by.opcode != 0 && !was_announced)
        return false;
    made->made_by = instruction;
    if (is_type)
        lay_out(module, made);
    return true;
}

static bool annotate(const spirv_module *module, spirv_instruction instruction)
{
    spirv_entity *target = target_of(module, instruction, 0);
    if (!target)
        return false;
    if (instruction.opcode == OP_NAME)
        target->name = spirv_string(instruction, 1);
    if (instruction.opcode == OP_DECORATE)
        target->marks |= mark_of(instruction);
    if (instruction.opcode == OP_EXECUTION_MODE && instruction.count == 5 && instruction.operands[1] == MODE_LOCAL_SIZE)
        target->required_block = instruction.operands + 2;
    for (size_t i = 1; instruction.opcode == OP_GROUP_DECORATE && i < instruction.count; i++) {
        spirv_entity *member = target_of(module, instruction, i);
        if (!member)
            return false;
        member->marks |= target->marks;
    }
    return true;
}

static bool take(spirv_module *module, spirv_instruction instruction)
{
    switch (instruction.opcode) {
    case OP_MEMORY_MODEL: {
        const uint32_t model = spirv_operand(instruction, 0);
        module->address_bits = model == ADDRESSING_PHYSICAL_32 || model == ADDRESSING_PHYSICAL_64 ? 32 * model : 0;
        return true;
    }
    case OP_NAME:
    case OP_DECORATE:
    case OP_GROUP_DECORATE:
    case OP_EXECUTION_MODE:
        return annotate(module, instruction);
    case OP_CONSTANT:
    case OP_FUNCTION:
    case OP_FUNCTION_PARAMETER:
        return define(module, instruction, false);
    default:
        return instruction.opcode < OP_TYPE_VOID || instruction.opcode > OP_TYPE_FORWARD_POINTER ||
               define(module, instruction, true);
    }
}

static ferry_status report_damage(size_t byte)
{
    return error_set(FERRY_ERR_BUILD, "the SPIR-V is damaged or cut short at byte %zu. Compile it again.", byte);
}

static ferry_status read_instructions(spirv_module *module)
{
    bool is_in_function = false;
    spirv_instruction at = spirv_first(module);
    for (; at.opcode != 0 && take(module, at); at = spirv_next(module, at)) {
        if (at.opcode == OP_FUNCTION || at.opcode == OP_FUNCTION_END)
            is_in_function = at.opcode == OP_FUNCTION;
    }
    const size_t reached = (size_t)(at.operands - module->words);
    if (at.opcode != 0 || reached != module->word_count || is_in_function)
        return report_damage(reached * sizeof(uint32_t));
    if (module->address_bits == 0)
        return error_set(FERRY_ERR_BUILD, "the SPIR-V is not for OpenCL (is it a Vulkan shader?). Compile the kernel "
                                          "for the target spir64.");
    return FERRY_OK;
}

ferry_status spirv_module_read(spirv_module *module, byte_span bytes)
{
    *module = (spirv_module){.word_count = bytes.count / sizeof(uint32_t)};
    if (!spirv_is_module(bytes) || bytes.count % sizeof(uint32_t) != 0 || module->word_count <= HEADER_WORDS)
        return report_damage(bytes.count);
    module->words = malloc(bytes.count);
    if (!module->words)
        return error_out_of_host_memory();
    memcpy(module->words, bytes.bytes, bytes.count);
    if (module->words[0] != MAGIC)
        return error_set(FERRY_ERR_BUILD, "the SPIR-V is in the other byte order. Compile it on this machine.");
    module->version = 10 * (module->words[1] >> 16 & UINT8_MAX) + (module->words[1] >> 8 & UINT8_MAX);
    module->entity_count = larger(module->words[3], 1);
    if (module->entity_count > module->word_count + SPARE_IDS)
        return error_set(FERRY_ERR_LIMIT, "the SPIR-V claims %zu ids in %zu words. Run spirv-opt --compact-ids on it.",
                         module->entity_count, module->word_count);
    module->entities = calloc(module->entity_count, sizeof *module->entities);
    return module->entities ? read_instructions(module) : error_out_of_host_memory();
}

void spirv_module_free(spirv_module *module)
{
    free(module->words);
    free(module->entities);
    *module = (spirv_module){0};
}
