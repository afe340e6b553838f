/* Where a kernel's threads wait for each other, and whether all of a block's threads get there together.
 *
 * OpenCL's barrier must be reached by every thread, and only NVIDIA's devices have CUDA's warps. Where that is not
 * enough, threads take turns: opencl/warps_local.h says how. */
#ifndef FERRY_CUDA_TRANSLATE_DIVERGENCE_H
#define FERRY_CUDA_TRANSLATE_DIVERGENCE_H

#include "cuda/translate/flow.h"
#include "cuda/translate/spaces.h"

typedef struct {
    bool synchronises; /* it has a barrier, a warp operation, an access in lockstep or a loop that may spin */
    bool takes_turns;  /* and only some threads may reach one */
    /* All reach them, but by many paths or in three loops. Where paths with different barriers join, pocl copies the
     * rest of the kernel for each, which can take it minutes or crash it. So there the threads take turns too. */
    bool is_tangled;
} kernel_divergence;

kernel_divergence analyse_divergence(translator *state, const control_flow *flow, const pointer_spaces *spaces);

/* A volatile access to shared memory. Code from before __syncwarp relies on a warp's lanes making each together. */
bool is_in_lockstep(const pointer_spaces *spaces, LLVMValueRef instruction);

/* What a loop holds, inner loops included. */
typedef struct {
    bool may_wait;     /* it synchronises, or reads what another thread may be writing */
    bool has_lockstep; /* or asks which lanes are active */
    bool may_spin;     /* until another thread has written something */
} loop_traits;

loop_traits traits_of_loop(translator *state, const control_flow *flow, const pointer_spaces *spaces,
                           const flow_block *header);

#endif
