/* Work on arrays that are too large to ship whole: they go through a pipeline, a part at a time. */
#ifndef FERRY_ALGORITHMS_PARTS_H
#define FERRY_ALGORITHMS_PARTS_H

#include "algorithms/operand.h"

typedef struct {
    operand *arrays[FERRY_MAX_INPUTS + 1]; /* checked, not yet shipped, and each of `count` elements */
    size_t array_count;
    size_t count;
    size_t multiple; /* of elements, at which a part may start */
    /* Ships the arrays, launches, and returns the outputs. For a part, the operands describe that part alone, on the
     * device, and the scratch memory that this takes is freed after it. */
    void (*queue)(void *context, size_t first, size_t count);
    void *context;
} part_plan;

/* Whether parts_queue would make parts. */
bool parts_are_needed(job *work, const part_plan *plan);

/* Calls `queue` for the whole, or for each part in order. Never waits for the device. */
void parts_queue(job *work, const part_plan *plan);

/* The device memory that is free, which is 0 once the job has failed. */
size_t parts_room(job *work);
/* FERRY_MEM_DEVICE for an empty array. */
ferry_memory_kind parts_kind_of(const operand *array);

#endif
