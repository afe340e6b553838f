#include "cuda/translate/flow.h"

/* Dominators, by Cooper, Harvey and Kennedy's iteration. Walked backwards, the same gives post-dominators. */
typedef struct {
    bool is_backwards;
    flow_block **order; /* post-order, which ends with the root */
    unsigned count;
    unsigned *rank;         /* by a block's index: its place in `order` plus one, or 0 if it was not reached */
    flow_block **immediate; /* by a block's index: its immediate dominator */
} dominators;

static flow_edges edges_out(const dominators *tree, const flow_block *block)
{
    return tree->is_backwards ? block->predecessors : block->successors;
}

static void walk_in_post_order(arena *memory, dominators *tree, flow_block *root, unsigned count)
{
    flow_block **path = ARENA_ARRAY(memory, flow_block *, count);
    unsigned *visited = ARENA_ARRAY(memory, unsigned, count); /* one more than the edges that were followed */
    unsigned depth = 0;
    path[depth++] = root;
    visited[root->index] = 1;
    while (depth > 0) {
        flow_block *block = path[depth - 1];
        const flow_edges edges = edges_out(tree, block);
        if (visited[block->index] > edges.count) {
            tree->order[tree->count++] = block;
            tree->rank[block->index] = tree->count;
            depth--;
            continue;
        }
        /* The last edge first, so that the reverse order has "then" before "else". */
        flow_block *next = edges.blocks[edges.count - visited[block->index]++];
        if (!visited[next->index]) {
            visited[next->index] = 1;
            path[depth++] = next;
        }
    }
}

static flow_block *common_dominator(const dominators *tree, flow_block *a, flow_block *b)
{
    while (a != b) {
        if (tree->rank[a->index] < tree->rank[b->index])
            a = tree->immediate[a->index];
        else
            b = tree->immediate[b->index];
    }
    return a;
}

static dominators find_dominators(arena *memory, flow_block *root, unsigned count, bool is_backwards)
{
    dominators tree = {is_backwards, ARENA_ARRAY(memory, flow_block *, count), 0, ARENA_ARRAY(memory, unsigned, count),
                       ARENA_ARRAY(memory, flow_block *, count)};
    walk_in_post_order(memory, &tree, root, count);
    tree.immediate[root->index] = root;
    for (bool changed = true; changed;) {
        changed = false;
        for (unsigned i = tree.count - 1; i-- > 0;) {
            flow_block *block = tree.order[i];
            const flow_edges edges = is_backwards ? block->successors : block->predecessors;
            flow_block *immediate = NULL;
            for (unsigned j = 0; j < edges.count; j++)
                if (tree.immediate[edges.blocks[j]->index])
                    immediate = immediate ? common_dominator(&tree, immediate, edges.blocks[j]) : edges.blocks[j];
            changed |= tree.immediate[block->index] != immediate;
            tree.immediate[block->index] = immediate;
        }
    }
    return tree;
}

bool is_in_loop(const flow_block *block, const flow_block *header)
{
    const flow_block *loop = block->loop;
    while (loop && loop != header)
        loop = loop->outer;
    return loop == header;
}

/* Adds to the loop all that leads from its header to `latch`. Inner loops have been found already. */
static void gather_loop(flow_block *header, flow_block *latch, flow_block **pending)
{
    unsigned count = 0;
    header->loop = header;
    pending[count++] = latch;
    while (count > 0) {
        flow_block *block = pending[--count];
        if (block->loop) {
            block = block->loop;
            while (block->outer)
                block = block->outer;
            if (block == header)
                continue;
            block->outer = header;
        } else {
            block->loop = header;
        }
        for (unsigned i = 0; i < block->predecessors.count; i++)
            pending[count++] = block->predecessors.blocks[i];
    }
}

static void find_loops(arena *memory, const dominators *tree)
{
    size_t edges = 1;
    for (unsigned i = 0; i < tree->count; i++)
        edges += tree->order[i]->predecessors.count;
    flow_block **pending = ARENA_ARRAY(memory, flow_block *, edges);
    for (unsigned i = 0; i < tree->count; i++) {
        flow_block *header = tree->order[i];
        for (unsigned j = 0; j < header->predecessors.count; j++)
            if (common_dominator(tree, header, header->predecessors.blocks[j]) == header)
                gather_loop(header, header->predecessors.blocks[j], pending);
    }
}

/* Appends the blocks of `loop`, or of the whole kernel, from those before `end` in the post-order. */
static void put_in_order(control_flow *flow, const dominators *tree, const flow_block *loop, unsigned end)
{
    for (unsigned i = end; i-- > 0;) {
        flow_block *block = tree->order[i];
        if (block->loop == loop)
            flow->blocks[flow->count++] = block;
        else if (block->loop == block && block->outer == loop)
            put_in_order(flow, tree, block, i + 1);
    }
}

/* Makes the blocks that can be reached, in `flow->blocks`, and their edges out. Those that leave the kernel lead to
 * `end`. */
static void find_blocks(arena *memory, control_flow *flow, LLVMValueRef kernel, flow_block *end)
{
    flow->blocks[flow->count++] = TABLE_ENTRY(memory, &flow->by_code, LLVMGetEntryBasicBlock(kernel), flow_block);
    flow->blocks[0]->code = LLVMGetEntryBasicBlock(kernel);
    for (unsigned i = 0; i < flow->count; i++) {
        LLVMValueRef branch = LLVMGetBasicBlockTerminator(flow->blocks[i]->code);
        const unsigned count = LLVMGetNumSuccessors(branch);
        flow_edges *edges = &flow->blocks[i]->successors;
        *edges = (flow_edges){ARENA_ARRAY(memory, flow_block *, count + 1), count ? count : 1};
        edges->blocks[0] = end;
        for (unsigned j = 0; j < count; j++) {
            flow_block *next = TABLE_ENTRY(memory, &flow->by_code, LLVMGetSuccessor(branch, j), flow_block);
            if (!next->code) {
                *next = (flow_block){.code = LLVMGetSuccessor(branch, j), .index = flow->count};
                flow->blocks[flow->count++] = next;
            }
            edges->blocks[j] = next;
        }
    }
    end->index = flow->count;
}

static void find_predecessors(arena *memory, const control_flow *flow)
{
    for (unsigned i = 0; i < flow->count; i++)
        for (unsigned j = 0; j < flow->blocks[i]->successors.count; j++)
            flow->blocks[i]->successors.blocks[j]->predecessors.count++;
    for (unsigned i = 0; i < flow->count; i++) {
        for (unsigned j = 0; j < flow->blocks[i]->successors.count; j++) {
            flow_edges *edges = &flow->blocks[i]->successors.blocks[j]->predecessors;
            if (!edges->blocks)
                *edges = (flow_edges){ARENA_ARRAY(memory, flow_block *, edges->count), 0};
            edges->blocks[edges->count++] = flow->blocks[i];
        }
    }
}

control_flow analyse_flow(translator *state, LLVMValueRef kernel)
{
    control_flow flow = {.blocks = ARENA_ARRAY(state->memory, flow_block *, LLVMCountBasicBlocks(kernel) + 1)};
    flow_block *end = ARENA_ARRAY(state->memory, flow_block, 1);
    find_blocks(state->memory, &flow, kernel, end);
    find_predecessors(state->memory, &flow);

    const dominators after = find_dominators(state->memory, end, flow.count + 1, true);
    for (unsigned i = 0; i < flow.count; i++) {
        flow_block *block = flow.blocks[i];
        block->join = after.immediate[i] == end ? NULL : after.immediate[i];
        if (block->successors.blocks[0] == end)
            block->successors.count = 0;
    }

    const dominators before = find_dominators(state->memory, flow.blocks[0], flow.count, false);
    find_loops(state->memory, &before);
    flow.count = 0;
    put_in_order(&flow, &before, NULL, before.count);
    for (unsigned i = 0; i < flow.count; i++)
        flow.blocks[i]->index = i;
    return flow;
}
