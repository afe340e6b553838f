/* A kernel's control flow: its basic blocks in order, its loops, and where its branches join again. Here, as in LLVM, a
 * block is a basic block. */
#ifndef FERRY_CUDA_TRANSLATE_FLOW_H
#define FERRY_CUDA_TRANSLATE_FLOW_H

#include "cuda/translate/translator.h"

typedef struct flow_block flow_block;

typedef struct {
    flow_block **blocks;
    unsigned count;
} flow_edges;

struct flow_block {
    LLVMBasicBlockRef code;
    unsigned index; /* in control_flow.blocks */
    flow_edges successors;
    flow_edges predecessors;
    flow_block *join;  /* the first block that every path from this one reaches, or NULL if that is the kernel's end */
    flow_block *loop;  /* the header of the innermost loop that holds it, which may be itself; or NULL */
    flow_block *outer; /* for a header, that of the loop round its own; or NULL */
};

typedef struct {
    /* Those that can be reached. A block comes after all that lead to it, but for jumps back, and each loop's blocks
     * stand together, with the header first. */
    flow_block **blocks;
    unsigned count;
    table by_code;
} control_flow;

control_flow analyse_flow(translator *state, LLVMValueRef kernel);

/* NULL if it cannot be reached. */
static inline flow_block *block_of(const control_flow *flow, LLVMBasicBlockRef code)
{
    return table_find(&flow->by_code, code);
}

bool is_in_loop(const flow_block *block, const flow_block *header);

#endif
