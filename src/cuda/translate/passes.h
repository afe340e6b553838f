/* The passes that change the LLVM module, in the order in which they run. */
#ifndef FERRY_CUDA_TRANSLATE_PASSES_H
#define FERRY_CUDA_TRANSLATE_PASSES_H

#include "cuda/translate/translator.h"

/* Reads and links the files into state->module. False after an error. */
bool load_module(translator *state, const char *const *files, size_t count);

/* Tells LLVM that a declared function has no effect, unless it takes a pointer. */
void mark_as_pure(translator *state, LLVMValueRef function);
/* Valid only once simplify_module has begun. */
bool is_kernel(LLVMValueRef function);

/* Inlines every call into the kernels, and simplifies them. */
void simplify_module(translator *state);

/* Between these two, LLVM folds shifts, divisions and conversions to integers as NVIDIA's hardware computes them. */
void add_guards(translator *state);
void remove_guards(translator *state);
/* Whether it is a quotient or a remainder of 32 or 64 bits. */
bool is_division(LLVMValueRef value);
/* What the hardware makes of a NaN of that real's type, in 32 or 64 bits. */
uint64_t integer_for_nan(LLVMValueRef real, unsigned width);

/* Makes each indirect call a choice among the functions that it may reach. False if there was none. */
bool dispatch_indirect_calls(translator *state);
#define DISPATCHER_NAME "indirect.call"
/* What device code has for the address of a function. */
uint64_t address_of_function(LLVMValueRef function);

/* Turns constant expressions into instructions, and threadIdx, blockIdx, blockDim and gridDim into local variables. */
void expand_constants(translator *state, LLVMValueRef kernel);
/* Whether one user of a pointer, or all of them and of the pointers that are made from it, only read through it. */
bool reads_only(LLVMValueRef user, LLVMValueRef pointer);
bool is_only_read(LLVMValueRef pointer);
/* Copies each struct parameter that the kernel does more to than read. */
void copy_changed_parameters(translator *state, LLVMValueRef kernel);
/* Makes loads and stores of each short memcpy, so that they can be joined with their neighbours. */
void expand_short_copies(translator *state, LLVMValueRef kernel);
/* For a struct, these are its own and not those of the pointer by which LLVM passes it. */
LLVMTypeRef type_of_parameter(LLVMValueRef kernel, unsigned index);
unsigned alignment_of_parameter(const translator *state, LLVMValueRef kernel, unsigned index);

/* Synchronises a warp before accesses to shared memory that seem to rely on its lanes running in lockstep. */
void find_unmarked_lockstep(translator *state, LLVMValueRef kernel);
/* Replaces values of struct and array types by their members. */
void split_aggregates(translator *state, LLVMValueRef kernel);

/* Drops each local array that is only a copy of a table of constants. */
void read_tables_in_place(translator *state, LLVMValueRef kernel);
/* Whether the driver may find a value constant once it has unrolled loops. It looks `depth` operations deep. */
bool may_become_constant(LLVMValueRef value, unsigned depth);
/* Whether a variable never changes, and is only read, at places that may become constant. */
bool is_foldable_table(LLVMValueRef global);

#endif
