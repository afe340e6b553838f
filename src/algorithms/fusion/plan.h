/* From a list of statements to the fewest phases, and from those to the fewest kernels. Nothing here touches a device.
 */
#ifndef FERRY_ALGORITHMS_FUSION_PLAN_H
#define FERRY_ALGORITHMS_FUSION_PLAN_H

#include "algorithms/fusion/phase.h"

#include "../../../cl/kernels/fused_layout.h"

typedef struct {
    size_t one_block;     /* the most elements that one block takes by itself */
    size_t most_resident; /* the most elements in a kernel whose blocks wait for each other; 0 if they cannot */
    size_t most_phases;   /* in one kernel, up to FUSED_MOST_PHASES */
    bool has_last_block;  /* the block that ends last can go on, and sees what the others wrote */
    bool loops;           /* the statements are a whole graph, so one kernel could make several passes */
} fusion_limits;

typedef struct {
    const phase *phases;
    size_t count;
    fused_sync sync;
    bool waits[FUSED_MOST_PHASES]; /* whether the blocks synchronise before each phase */
    bool loops;
} fused_kernel;

typedef struct {
    phase_context context;
    phase *phases;
    size_t phase_count;
    fused_kernel *kernels;
    size_t kernel_count;
} fusion_plan;

/* False if the host is out of memory. The plan points into the statements. Call fusion_plan_free either way. */
bool fusion_plan_make(fusion_plan *plan, const statement *statements, size_t count, const fusion_limits *limits);
void fusion_plan_free(fusion_plan *plan);

#endif
