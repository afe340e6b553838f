/* Writes one kernel as OpenCL C.
 *
 * Each LLVM value becomes a variable, or part of the one expression that uses it. Integers are held unsigned, in the
 * narrowest type that has room, with the spare bits zero. A half is held as its bits. */
#ifndef FERRY_CUDA_TRANSLATE_WRITER_H
#define FERRY_CUDA_TRANSLATE_WRITER_H

#include "cuda/translate/divergence.h"
#include "cuda/translate/module.h"

/* What a warp has done since its lanes last synchronised, which decides whether an access in lockstep needs them to do
 * so again. */
typedef enum {
    LANES_APART,
    LANES_READING,
    LANES_TOGETHER
} lane_state;

typedef struct {
    translator *state;
    control_flow flow;
    pointer_spaces spaces;
    kernel_divergence divergence;

    table spellings; /* a string for each value */
    unsigned name_count;
    text declarations;
    text body;
    unsigned depth;
    LLVMValueRef current; /* the instruction that is being written */
    source_place place;   /* that the next line of `body` counts as */
    unsigned resume_point_count;
    lane_state lanes;

    size_t private_bytes; /* of all arrays, in the frame or not */
    size_t frame_bytes;
    unsigned frame_alignment;
    size_t shared_bytes;
    bool uses_constant_space;
    bool uses_segment[CUDA_SEGMENT_COUNT]; /* through a global pointer */
    bool uses_messages;
    bool uses_dynamic_shared;
    bool uses_scratch;
    bool uses_clock;
    bool uses_ferry_atomics;
} writer;

#define FORMAT(out, ...) arena_format((out)->state->memory, __VA_ARGS__)

/* statements.c */

void write_line(writer *out, const char *format, ...) FERRY_PRINTF_(2);
/* A line that belongs to the current instruction's place in the CUDA source. */
void write_statement(writer *out, const char *format, ...) FERRY_PRINTF_(2);
/* A name that no other value has and that OpenCL C does not use. */
const char *new_name(writer *out, const char *hint);
/* Declared on first use. */
const char *variable_of(writer *out, LLVMValueRef value);
/* Gives the current instruction its value now, in a statement. The expression must have the value's own type. */
void assign(writer *out, const char *expression);
/* The same for an expression with no side effects, which may instead be inlined into its only user. */
void define(writer *out, const char *expression);
const char *without_parentheses(writer *out, const char *expression);
const char *string_literal(writer *out, const char *characters, size_t length);

/* values.c */

/* These refuse the current instruction if OpenCL C has no such type. In memory, a pointer is a ulong. */
const char *type_in_memory(writer *out, LLVMTypeRef type);
const char *type_of(writer *out, LLVMValueRef value);
const char *signed_type(unsigned width);
const char *unsigned_type(unsigned width);

/* Each of these can stand as an operand with no more parentheses. */
const char *value_of(writer *out, LLVMValueRef value);
/* An integer, as an int or a long. */
const char *signed_value_of(writer *out, LLVMValueRef value);
/* Any value as `user` holds it: a pointer may have to become a number. */
const char *value_for(writer *out, LLVMValueRef value, LLVMValueRef user);
const char *number_of_pointer(writer *out, LLVMValueRef pointer);
/* Of a pointer that `user` makes from a ulong. */
const char *pointer_of_number(writer *out, const char *number, LLVMValueRef user);
const char *space_keyword(space_set space);
/* Truncates a wider integer expression to the type. */
const char *truncate_to(writer *out, LLVMTypeRef type, const char *expression);

/* arithmetic.c. Like the other write_ functions that take no instruction, these write the current one. */

void write_integer_operation(writer *out);
void write_real_operation(writer *out);
void write_comparison(writer *out);
void write_conversion(writer *out);
void write_element_operation(writer *out);
const char *comparison_symbol(LLVMIntPredicate predicate);

/* wide.c */

static inline bool is_wide(LLVMTypeRef type)
{
    return LLVMGetTypeKind(type) == LLVMIntegerTypeKind && LLVMGetIntTypeWidth(type) == 128;
}

/* False if the current instruction does no arithmetic on 128 bits. */
bool write_wide_operation(writer *out);

/* accesses.c */

void write_local_variable(writer *out);
void write_element_address(writer *out);
void write_load(writer *out);
void write_store(writer *out);
void write_atomic_operation(writer *out);
void write_compare_and_swap(writer *out);
/* `function` takes the first operand of the current call as a volatile pointer to uint, and then the second. */
void write_atomic_call(writer *out, const char *function);
void write_copy(writer *out, bool may_overlap);
void write_fill(writer *out);
/* The declaration of `name` as memory for a `type`, such as "float tile[256] ALIGNED(16)". */
const char *array_for(writer *out, const char *name, LLVMTypeRef type, unsigned alignment);

/* calls.c and functions.c */

void write_call(writer *out);
/* The expression for a call of a function from the namespace __ferry_cl. */
const char *call_of_opencl(writer *out, const char *symbol);
/* The same for one of LLVM's intrinsics or of C's math library, or NULL if it is neither. */
const char *call_of_library(writer *out, const char *symbol);
/* For an intrinsic that returns a pair, or NULL for any other call. */
const char *member_of_call(writer *out, LLVMValueRef call, unsigned member);

/* synchronisation.c */

void write_barrier(writer *out);
void write_lockstep(writer *out);
void write_barrier_count(writer *out);
void write_warp_operation(writer *out, const char *function);
void write_active_mask(writer *out, const char *function);
/* These synchronise a warp round the current load or store, or in a loop, if it needs that. */
void sync_before_access(writer *out);
void sync_after_access(writer *out);
void sync_at_loop_start(writer *out, const flow_block *header);
void sync_at_loop_end(writer *out, const flow_block *header);
void write_exit(writer *out);

/* body.c */

void write_body(writer *out);

/* kernel.c */

cuda_kernel write_kernel(translator *state, LLVMValueRef kernel, const char *name);

#endif
