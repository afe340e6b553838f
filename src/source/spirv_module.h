/* The declarations of a SPIR-V module, by their ids. The bodies of functions are left to the driver. */
#ifndef FERRY_SOURCE_SPIRV_MODULE_H
#define FERRY_SOURCE_SPIRV_MODULE_H

#include "base/record.h"

#include <ferry/program.h>

typedef enum {
    OP_NAME = 5,
    OP_STRING = 7,
    OP_MEMORY_MODEL = 14,
    OP_ENTRY_POINT = 15,
    OP_EXECUTION_MODE = 16,
    OP_TYPE_VOID = 19,
    OP_TYPE_INT = 21,
    OP_TYPE_FLOAT = 22,
    OP_TYPE_VECTOR = 23,
    OP_TYPE_IMAGE = 25,
    OP_TYPE_SAMPLER = 26,
    OP_TYPE_ARRAY = 28,
    OP_TYPE_STRUCT = 30,
    OP_TYPE_POINTER = 32,
    OP_TYPE_QUEUE = 37,
    OP_TYPE_PIPE = 38,
    OP_TYPE_FORWARD_POINTER = 39,
    OP_CONSTANT = 43,
    OP_FUNCTION = 54,
    OP_FUNCTION_PARAMETER = 55,
    OP_FUNCTION_END = 56,
    OP_VARIABLE = 59,
    OP_DECORATE = 71,
    OP_GROUP_DECORATE = 74,
    OP_LABEL = 248
} spirv_opcode;

/* The decorations that matter here. These combine with |. */
enum {
    MARK_UNSIGNED = 1,
    MARK_SIGNED = 2,
    MARK_BY_VALUE = 4,
    MARK_NOT_WRITTEN = 8,
    MARK_PACKED = 16
};

typedef struct {
    unsigned opcode; /* 0 for no instruction */
    const uint32_t *operands;
    size_t count;
} spirv_instruction;

typedef struct spirv_entity {
    spirv_instruction made_by;
    const char *name; /* or NULL */
    unsigned marks;
    const uint32_t *required_block; /* of a function, or NULL */

    /* Of a type. An integer counts as signed, and `bytes` is 0 where the size is not known. */
    ferry_type type;
    unsigned lanes;
    size_t bytes;
    size_t alignment;
    const struct spirv_entity *element; /* of an array: the innermost */
} spirv_entity;

typedef struct {
    uint32_t *words;
    size_t word_count;
    spirv_entity *entities;
    size_t entity_count;
    unsigned version; /* 12 for SPIR-V 1.2 */
    unsigned address_bits;
    size_t widest_vector; /* in bytes */
} spirv_module;

/* By its first word, in either byte order. */
bool spirv_is_module(byte_span bytes);

/* Depends on its arguments alone. Call spirv_module_free even if it fails. */
ferry_status spirv_module_read(spirv_module *module, byte_span bytes);
void spirv_module_free(spirv_module *module);

spirv_instruction spirv_first(const spirv_module *module);
spirv_instruction spirv_next(const spirv_module *module, spirv_instruction current);

/* 0 beyond the last. */
uint32_t spirv_operand(spirv_instruction instruction, size_t index);
/* NULL if it is not terminated. */
const char *spirv_string(spirv_instruction instruction, size_t index);
/* An id that names nothing gives an empty entity. */
const spirv_entity *spirv_entity_of(const spirv_module *module, uint32_t id);

#endif
