/* A checked reduction, as its whole-array half and its segmented half share it. */
#ifndef FERRY_ALGORITHMS_REDUCTION_H
#define FERRY_ALGORITHMS_REDUCTION_H

#include "algorithms/inputs.h"
#include "algorithms/tile.h"

/* Values, with their indices if the call wants those. */
typedef struct {
    operand values;
    operand indices;
} results;

typedef struct {
    job *work;
    const ferry_reduce_options *call;
    input_set inputs;
    operand offsets;
    results out;
    const size_t *tuned;
    tile_shape tile;
    ferry_program *program;
} reduction;

static inline results scratch_results(const reduction *task, size_t count)
{
    results made = {.values = operand_scratch(task->work, task->out.values.element_bytes, count)};
    if (task->call->index)
        made.indices = operand_scratch(task->work, sizeof(uint64_t), count);
    return made;
}

/* segments.c: queues the launches of a call with segments, whose arrays have been shipped. */
void reduce_segments(const reduction *task);
/* reduce_widened.c: queues a checked call whose type is narrow or complex, and which has so many results. */
void reduce_widened(job *work, const ferry_reduce_options *call, size_t count);

#endif
