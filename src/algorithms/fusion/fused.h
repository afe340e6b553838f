/* Statements, queued as few kernels. */
#ifndef FERRY_ALGORITHMS_FUSION_FUSED_H
#define FERRY_ALGORITHMS_FUSION_FUSED_H

#include "algorithms/fusion/plan.h"

#define FUSED_KERNEL "fused"

/* How the statements were fused, for the graph's plan. */
typedef struct {
    text notes;            /* a line for each kernel */
    size_t passes_at_once; /* 0, or how many passes the one kernel should be asked for at most */
} fused_report;

typedef struct {
    const statement *statements;
    size_t count;
    bool is_whole_graph;
    fused_report *report; /* may be NULL */

    /* For a self-test alone. */
    const fusion_limits *limits;
    uint32_t passes;
} fused_call;

/* As one step of a job of any algorithm whose `self_test` is self_test_of_fused. */
void fused_queue(job *work, const fused_call *call);
/* As a call of its own. */
ferry_status fused_call_at(ferry_site site, ferry_stream *stream, const fused_call *call);

#endif
