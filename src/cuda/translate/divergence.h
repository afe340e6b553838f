/* Divergence analysis: finds where a kernel's threads wait for each other, and whether all of a block's threads get
 * there together.
 *
 * In OpenCL every thread of a block must reach a barrier, and only NVIDIA's devices have CUDA's warps. CUDA code often
 * synchronises only some threads. Such a kernel is written as a state machine, which opencl/warps_local.h describes. */
#ifndef FERRY_CUDA_TRANSLATE_DIVERGENCE_H
#define FERRY_CUDA_TRANSLATE_DIVERGENCE_H

#include "cuda/translate/flow.h"
#include "cuda/translate/spaces.h"

typedef struct {
    bool synchronises;     /* it has a barrier, a warp operation, an access in lockstep or a loop that may spin */
    bool is_state_machine; /* only some threads may reach one of those */
    /* All threads reach them, but by many paths, inside three loops, or with a branch of their own before two paths
     * join. Where paths with different barriers join, pocl copies the rest of the kernel for each edge. That can take
     * it minutes, crash it, or send every thread the first one's way. So on pocl this is a state machine too. */
    bool has_complex_barriers;
} kernel_divergence;

kernel_divergence analyse_divergence(translator *state, const control_flow *flow, const pointer_spaces *spaces);

/* Whether it is a volatile access to shared memory. Code from before __syncwarp relies on a warp's lanes making each
 * such access together. */
bool is_in_lockstep(const pointer_spaces *spaces, LLVMValueRef instruction);

/* What a loop contains, inner loops included. */
typedef struct {
    bool may_wait;     /* it synchronises, or reads what another thread may be writing */
    bool has_lockstep; /* it has an access in lockstep, or asks which lanes are active */
    bool may_spin;     /* it may loop until another thread has written something */
} loop_traits;

loop_traits traits_of_loop(translator *state, const control_flow *flow, const pointer_spaces *spaces,
                           const flow_block *header);

#endif
