#include "cuda/translate/primitives.h"

/* By the start of the symbol, since an intrinsic's goes on with its types. */
static const struct {
    const char *start;
    primitive meaning;
} primitives[] = {
    {OPENCL_NAMESPACE, {PRIMITIVE_OPENCL, NULL}},
    {"__ferry_threadIdx", {PRIMITIVE_THREAD_INDEX, "get_local_id"}},
    {"__ferry_blockIdx", {PRIMITIVE_GRID, "get_group_id"}},
    {"__ferry_blockDim", {PRIMITIVE_GRID, "get_local_size"}},
    {"__ferry_gridDim", {PRIMITIVE_GRID, "get_num_groups"}},
    {"llvm.nvvm.barrier0", {PRIMITIVE_BARRIER, NULL}},
    {"__ferry_barrier_count", {PRIMITIVE_BARRIER_COUNT, NULL}},
    {"__ferry_shuffle_index", {PRIMITIVE_WARP, "cuda_shuffle_index"}},
    {"__ferry_shuffle_up", {PRIMITIVE_WARP, "cuda_shuffle_up"}},
    {"__ferry_shuffle_down", {PRIMITIVE_WARP, "cuda_shuffle_down"}},
    {"__ferry_shuffle_xor", {PRIMITIVE_WARP, "cuda_shuffle_xor"}},
    {"__ferry_ballot", {PRIMITIVE_WARP, "cuda_ballot"}},
    {"__ferry_match", {PRIMITIVE_WARP, "cuda_match"}},
    {"__ferry_reduce_add", {PRIMITIVE_WARP, "cuda_reduce_add"}},
    {"__ferry_reduce_min", {PRIMITIVE_WARP, "cuda_reduce_min"}},
    {"__ferry_reduce_or", {PRIMITIVE_WARP, "cuda_reduce_or"}},
    {"__ferry_reduce_xor", {PRIMITIVE_WARP, "cuda_reduce_xor"}},
    {"__ferry_sync_warp", {PRIMITIVE_WARP, "cuda_sync_warp"}},
    {"__ferry_active_mask", {PRIMITIVE_ACTIVE_MASK, "cuda_active_mask"}},
    {LOCKSTEP_SYMBOL, {PRIMITIVE_LOCKSTEP, NULL}},
    {"__ferry_fence_block", {PRIMITIVE_FENCE, "cuda_fence_block"}},
    {"__ferry_fence_device", {PRIMITIVE_FENCE, "cuda_fence_device"}},
    {"__ferry_fence_system", {PRIMITIVE_FENCE, "cuda_fence_system"}},
    {"__ferry_atomic_inc", {PRIMITIVE_ATOMIC, "cuda_atomic_inc"}},
    {"__ferry_atomic_dec", {PRIMITIVE_ATOMIC, "cuda_atomic_dec"}},
    {"__ferry_atomic_add_f16", {PRIMITIVE_ATOMIC, "cuda_atomic_add_f16"}},
    {"__ferry_atomic_add_two_f16", {PRIMITIVE_ATOMIC, "cuda_atomic_add_two_f16"}},
    {"__ferry_atomic_add_bf16", {PRIMITIVE_ATOMIC, "cuda_atomic_add_bf16"}},
    {"__ferry_atomic_add_two_bf16", {PRIMITIVE_ATOMIC, "cuda_atomic_add_two_bf16"}},
    {"__ferry_clock", {PRIMITIVE_CLOCK, NULL}},
    {"__ferry_messages", {PRIMITIVE_MESSAGES, NULL}},
    {"__ferry_printed_text", {PRIMITIVE_PRINTED_TEXT, NULL}},
    {"__ferry_assert_fail", {PRIMITIVE_ASSERT, NULL}},
    {"__cxa_pure_virtual", {PRIMITIVE_TRAP, NULL}},
    {"llvm.trap", {PRIMITIVE_TRAP, NULL}},
    {"llvm.debugtrap", {PRIMITIVE_TRAP, NULL}},
    {"llvm.memcpy.", {PRIMITIVE_COPY, NULL}},
    {"llvm.memmove.", {PRIMITIVE_MOVE, NULL}},
    {"llvm.memset.", {PRIMITIVE_FILL, NULL}},
    {"llvm.assume", {PRIMITIVE_HINT, NULL}},
    {"llvm.dbg.", {PRIMITIVE_HINT, NULL}},
    {"llvm.donothing", {PRIMITIVE_HINT, NULL}},
    {"llvm.experimental.noalias.scope.decl", {PRIMITIVE_HINT, NULL}},
    {"llvm.invariant.", {PRIMITIVE_HINT, NULL}},
    {"llvm.lifetime.", {PRIMITIVE_HINT, NULL}},
    {"llvm.prefetch", {PRIMITIVE_HINT, NULL}},
    /* A virtual destructor refers to `delete`. Where that is not defined, neither is `new`. */
    {"_ZdlPv", {PRIMITIVE_HINT, NULL}},
};

primitive primitive_named(const char *symbol)
{
    for (size_t i = 0; i < sizeof primitives / sizeof *primitives; i++)
        if (starts_with(symbol, primitives[i].start))
            return primitives[i].meaning;
    return (primitive){PRIMITIVE_NONE, NULL};
}

primitive primitive_called_by(LLVMValueRef instruction)
{
    LLVMValueRef callee = has_opcode(instruction, LLVMCall) ? LLVMIsAFunction(LLVMGetCalledValue(instruction)) : NULL;
    return primitive_named(callee ? name_of(callee) : "");
}
