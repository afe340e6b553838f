/* What cl/kernels/fused.cl needs for one kernel of a plan: the caller's functions, the lists, and the arguments. */
#ifndef FERRY_ALGORITHMS_FUSION_SOURCE_H
#define FERRY_ALGORITHMS_FUSION_SOURCE_H

#include "algorithms/fusion/plan.h"

/* How a phase is spread over the device. */
typedef struct {
    size_t run;
    size_t span; /* tiles for each block */
    size_t blocks;
    bool is_backwards;
} phase_shape;

/* Only `key`, `info` and `wants_shifts` need be set. Each statement that may miss a table has a gap of two arguments,
 * for its fault. */
typedef struct {
    text functions;
    text macros;
    codegen_key *key; /* if set, only the arguments are wanted, and this gets the parameter that each access has */
    const ferry_device_info *info;
    bool wants_shifts; /* see cl/kernels/shifts.h */
    bool has_scratch;
    size_t argument_count;
    ferry_arg arguments[FERRY_MAX_ARGUMENTS];
    size_t watch_count;
    struct {
        const statement *said;
        size_t argument;
    } watches[FERRY_MAX_ARGUMENTS / 2];
} fused_source;

/* `shapes` are those of the kernel's phases, and that of the phase before it stands in front, if there is one. */
void fused_source_write(fused_source *source, const fused_kernel *kernel, const phase_shape *shapes);
void fused_source_free(fused_source *source);

#endif
