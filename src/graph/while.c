/* Replays that go on while a word in memory is set.
 *
 * If the graph has only kernels, each is replaced by a variant that does nothing once the word is clear. The host then
 * queues passes ahead, and learns when to stop from copies of the word that it never waits for at once. Since a pass
 * may clear the word half way, its first command copies the word to a latch, and the others test that. Any other graph
 * waits for the word before each pass. */
#include "base/numbers.h"
#include "graph/graph.h"
#include "launch/recorded_launch.h"
#include "memory/memory.h"
#include "stream/nesting.h"
#include "stream/streams.h"
#include "transfer/transfer.h"

#include "../../cl/kernels/fused_layout.h"

/* The launches between two reads of the word. Those queued behind the last pass are wasted, so it starts with few. */
enum {
    LEAST_BATCH = 8,
    MOST_BATCH = 96
};

typedef struct {
    uint32_t value;
    stream_point copied;
} condition_read;

static ferry_status queue_copy(const replay *call, ferry_stream *stream, const command_range *to)
{
    stream_begin(stream);
    WITH_ORIGIN (ORIGIN_INTERNAL, "the replay")
        transfer_submit_row(call->site, stream, to, &call->condition);
    return stream_end(call->site, stream);
}

static ferry_status look(const replay *call, ferry_stream *stream, condition_read *seen)
{
    const command_range word = {.address = (const char *)&seen->value, .bytes = sizeof seen->value};
    const ferry_status status = queue_copy(call, stream, &word);
    seen->copied = stream_latest(stream);
    return status;
}

/* Also after a failure, since the copy may be in the driver and its word is on the stack. */
static ferry_status await(const condition_read *seen, ferry_status status)
{
    const ferry_status waited = seen->copied.stream ? stream_await(seen->copied) : FERRY_OK;
    return status == FERRY_OK ? waited : status;
}

static ferry_status run_waiting(replay *call, ferry_stream *stream)
{
    /* The graph's last replay may be on another stream, and have yet to write the word. */
    ferry_status status = replay_queue(call, stream, 0);
    for (size_t pass = 0; pass < call->passes && status == FERRY_OK; pass++) {
        condition_read seen = {0};
        status = await(&seen, look(call, stream, &seen));
        if (status != FERRY_OK || seen.value == 0)
            break;
        status = replay_queue(call, stream, 1);
    }
    return status;
}

static ferry_status queue_batch(replay *call, ferry_stream *stream, size_t passes)
{
    if (!call->copies_latch)
        return replay_queue(call, stream, passes);
    ferry_status status = FERRY_OK;
    for (size_t pass = 0; pass < passes && status == FERRY_OK; pass++) {
        if ((status = queue_copy(call, stream, &call->latch)) == FERRY_OK)
            status = replay_queue(call, stream, 1);
    }
    return status;
}

static ferry_status run_ahead(replay *call, ferry_stream *stream)
{
    condition_read seen[2] = {{.value = 1}, {.value = 1}};
    ferry_status status = FERRY_OK;
    for (size_t done = 0, turn = 0; done < call->passes && status == FERRY_OK && seen[turn].value != 0;) {
        const size_t launches = smaller(larger(capped_product(done, call->steps.count) / 8, LEAST_BATCH), MOST_BATCH);
        const size_t wanted = call->graph->passes_at_once ? call->graph->passes_at_once : launches / call->steps.count;
        const size_t passes = smaller(larger(wanted, 1), call->passes - done);
        status = queue_batch(call, stream, passes);
        done += passes;
        if (status == FERRY_OK && done < call->passes)
            status = await(&seen[!turn], look(call, stream, &seen[turn]));
        turn = !turn;
    }
    return await(&seen[1], await(&seen[0], status));
}

static bool may_write(const command *record, const command_range *word)
{
    for (const command_range *range = record->ranges; range < record->ranges + record->range_count; range++) {
        if (range->storage == word->storage && range_writes(range) &&
            ranges_overlap(range->offset - range_lead(range), range->bytes + range_lead(range), word->offset,
                           word->bytes))
            return true;
    }
    return word->storage->device->info.has_real_addresses && record->origin.kind == ORIGIN_USER;
}

static bool find_latch(replay *call)
{
    ferry_graph *graph = call->graph;
    os_lock(&graph->order);
    if (!graph->latch)
        graph->latch = ferry_alloc_at(call->site, graph->device, FERRY_MEM_DEVICE, sizeof *graph->latch);
    os_unlock(&graph->order);
    return graph->latch && memory_locate(graph->latch, sizeof *graph->latch, ACCESS_WRITE, &call->latch) == FERRY_OK;
}

static bool give_condition_to_loop(replay *call, step_list *steps)
{
    graph_step *loop = steps->items;
    if (step_unshare(loop) != FERRY_OK)
        return false;
    launch_replace_range(loop->command, step_find_parameter(loop, FUSED_CONDITION), &call->condition);
    launch_replace_value(loop->command, step_find_parameter(loop, FUSED_HAS_CONDITION), &(uint32_t){1});
    return launch_can_be_issued(&loop->command->record);
}

static bool give_condition_to_each(replay *call, step_list *steps)
{
    for (size_t i = 0; i < steps->count; i++) {
        const command *record = &steps->items[i].command->record;
        if (!command_is_idle(record) && !launch_body_of(record))
            return false;
    }
    if (!find_latch(call))
        return false;
    command_range latched = call->latch;
    latched.access = ACCESS_READ;
    const command *first = &steps->items[0].command->record;
    call->copies_latch = command_is_idle(first) || may_write(first, &call->condition);
    for (size_t i = 0; i < steps->count; i++) {
        graph_step *step = &steps->items[i];
        if (command_is_idle(&step->command->record))
            continue;
        const bool latches = i == 0 && !call->copies_latch;
        recorded_command *conditional =
            launch_on_condition(step->command, latches ? &call->condition : &latched, latches ? &call->latch : NULL);
        if (!conditional)
            return false;
        step_replace(step, conditional);
    }
    return true;
}

/* Makes the steps test the word themselves, if they all can. */
static bool give_condition(replay *call)
{
    const ferry_graph *graph = call->graph;
    const command_range *word = &call->condition;
    if (replay_needs_caller(call) || graph->stream_count > 1 || range_device(word) != graph->device ||
        !range_has_buffer(word) || word->storage->buffer.kernels_cannot_read)
        return false;
    failure *earlier = error_capture();
    step_list steps = {0};
    const bool is_given = steps_copy(&steps, call->graph) == FERRY_OK &&
                          (graph->passes_at_once > 0 ? give_condition_to_loop : give_condition_to_each)(call, &steps);
    steps_free(is_given ? &call->steps : &steps);
    if (is_given)
        call->steps = steps;
    error_restore(earlier);
    return is_given;
}

static ferry_status locate_condition(ferry_site site, const uint32_t *go, command_range *word)
{
    if (!go)
        return error_null(site, "the loop's condition");
    if ((uintptr_t)go % sizeof *go != 0)
        return error_set(FERRY_ERR_INVALID, "the loop's condition is at %p, which is not aligned for a uint32_t.",
                         (const void *)go);
    return memory_locate(go, sizeof *go, ACCESS_READ, word) == FERRY_OK ? FERRY_OK
                                                                        : error_prefix("the loop's condition: ");
}

ferry_status ferry_replay_while_at(ferry_site site, ferry_stream *stream, ferry_graph *graph, const uint32_t *go,
                                   size_t at_most)
{
    replay call;
    const ferry_status status = replay_begin(&call, site, stream, graph, __builtin_frame_address(0));
    if (status != FERRY_OK)
        return status;
    if (locate_condition(site, go, &call.condition) != FERRY_OK ||
        (replay_needs_caller(&call) && stream_check_waiter(site, stream) != FERRY_OK)) {
        steps_free(&call.steps);
        return stream_refuse(site, stream);
    }
    call.passes = at_most;
    const bool runs_ahead = at_most > 0 && call.steps.count > 0 && give_condition(&call);
    call.run = runs_ahead ? run_ahead : run_waiting;
    return replay_finish(&call, stream, true);
}
