/* Reductions of many segments at once: the host's side of cl/kernels/segments.cl. */
#include "algorithms/fault.h"
#include "algorithms/reduction.h"
#include "base/numbers.h"

typedef struct {
    unsigned share_bits; /* see reduce_segments in segments.cl */
    unsigned span_bits;
    size_t blocks;
} segment_plan;

/* Only the average length is known here. Spans bound what a much longer segment costs. */
static segment_plan plan_segments(const reduction *task)
{
    const size_t segments = task->call->segments;
    const size_t average = larger(1, task->call->count / segments);
    const size_t least_span = 4096;
    if (task->work->family == FERRY_FAMILY_CPU) {
        const unsigned share_bits = log2_up(divide_up(4 * least_span, smaller(average, least_span)));
        return (segment_plan){share_bits, log2_down(least_span), divide_up(segments, (size_t)1 << share_bits)};
    }
    /* Eight elements to a thread until a team fills a warp, for dense loads. Then 32, to repay the combining. */
    const size_t wanted = larger(smaller(divide_up(average, 8), task->work->library->warp_size), average / 32);
    const size_t team = smaller(task->tile.threads, power_of_two_down(wanted));
    return (segment_plan){log2_down(team), log2_down(larger(least_span, 64 * team)),
                          divide_up(segments, task->tile.threads / team)};
}

void reduce_segments(const reduction *task)
{
    job *work = task->work;
    const size_t count = task->call->count;
    const size_t segments = task->call->segments;
    const bool has_offsets = task->offsets.count > 0;
    const size_t length = count / segments;
    const segment_plan plan = plan_segments(task);

    const size_t span_count = has_offsets || length >> plan.span_bits > 0 ? count >> plan.span_bits : 0;
    const results spans = span_count > 0 ? scratch_results(task, span_count) : (results){0};
    if (span_count > 0)
        inputs_launch(work, &task->inputs, NULL, task->program, "reduce_spans",
                      ferry_blocks(span_count, task->tile.threads), operand_out(&spans.values),
                      operand_out(&spans.indices), operand_in(&task->offsets), length, segments, plan.span_bits);

    const fault falling = has_offsets ? fault_watch(work) : (fault){0};
    inputs_launch(work, &task->inputs, NULL, task->program, "reduce_segments",
                  ferry_blocks(plan.blocks, task->tile.threads), operand_out(&task->out.values),
                  operand_out(&task->out.indices), FAULT_ARGUMENTS(&falling), operand_in(&spans.values),
                  operand_in(&spans.indices), operand_in(&task->offsets), length, segments, count, plan.span_bits,
                  plan.share_bits);
    fault_report(work, &falling, "offsets",
                 "and the next offset are not a range within the %zu elements. Offsets must not fall.", count);
}
