/* The names of kernels' parameters that a graph changes between replays. */
#ifndef FERRY_ALGORITHMS_FUSED_LAYOUT_H
#define FERRY_ALGORITHMS_FUSED_LAYOUT_H

/* A ferry_scalar named `a` is the parameter ferry_scalarN_a, where N is a number. */
#define SCALAR_PREFIX "ferry_scalar"

/* Of a fused kernel that loops: see cl/kernels/fused.cl. */
#define FUSED_PASSES "passes"
#define FUSED_CONDITION "condition"
#define FUSED_HAS_CONDITION "has_condition"

#endif
