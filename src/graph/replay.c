/* Queues a graph's steps. A short replay submits them from the caller's thread. A long one is a single command, whose
 * steps the stream's worker submits to a nested stream. Replays of one graph share its scratch memory, so each first
 * waits for the one before. */
#include "base/numbers.h"
#include "graph/graph.h"
#include "launch/recorded_launch.h"
#include "memory/kind.h"
#include "memory/lookup.h"
#include "memory/own_addresses.h"
#include "stream/nesting.h"
#include "stream/streams.h"

#include "../../cl/kernels/fused_layout.h"

#include <stdlib.h>
#include <string.h>

enum {
    /* More than these would make the caller wait for the driver, so a worker queues them. */
    MOST_DIRECT_COMMANDS = 1000,
    CHUNK_COMMANDS = 256,
    COMMANDS_AHEAD = 512 /* how far a worker runs ahead of the device */
};

static ferry_status submit_taking_inputs(ferry_stream *stream, const command *record)
{
    command_range ranges[FERRY_MAX_ARGUMENTS];
    command taking = *record;
    taking.ranges = ranges;
    for (size_t i = 0; i < record->range_count; i++) {
        ranges[i] = record->ranges[i];
        ranges[i].is_snapshot |= step_may_take(record, i) && stream_can_snapshot(stream, record, i);
    }
    return stream_submit(stream, &taking);
}

/* Between begin and end. */
static ferry_status submit_step(ferry_stream *stream, const graph_step *step)
{
    if (step->preset)
        return stream_submit(stream, &step->preset->record);
    const command *record = &step->command->record;
    ferry_status status = FERRY_OK;
    WITH_ORIGIN (record->origin.kind, record->origin.call)
        status = submit_taking_inputs(stream, record);
    return status;
}

/* A kernel that was queued needs its check even after a failure, or a later replay would find its bad index. */
static bool is_due(const graph_step *step, ferry_status so_far)
{
    return so_far == FERRY_OK || step->command->record.type->runs_after_failure;
}

static ferry_status submit_pass(const replay *call, ferry_stream *stream)
{
    ferry_status status = FERRY_OK;
    for (const graph_step *step = call->steps.items; step < call->steps.items + call->steps.count; step++) {
        const ferry_status own = is_due(step, status) ? submit_step(stream, step) : status;
        status = status == FERRY_OK ? own : status;
    }
    return status;
}

static ferry_status submit_passes_at_once(replay *call, ferry_stream *stream, size_t passes)
{
    graph_step *loop = call->steps.items;
    if (step_unshare(loop) != FERRY_OK)
        return stream_refuse_within(call->site, stream);
    launch_replace_value(loop->command, step_find_parameter(loop, FUSED_PASSES), &(uint32_t){(uint32_t)passes});
    return submit_pass(call, stream);
}

static ferry_status queue_on_one_stream(replay *call, ferry_stream *stream, size_t passes)
{
    const ferry_graph *graph = call->graph;
    os_mutex *launch_copy_lock = graph->has_stand_ins ? &graph->device->memory->launch_copy_lock : NULL;
    const size_t at_once = larger(1, graph->passes_at_once);
    ferry_status status = FERRY_OK;
    stream_begin(stream);
    if (launch_copy_lock)
        os_lock(launch_copy_lock);
    for (size_t left = passes; left > 0 && status == FERRY_OK; left -= smaller(left, at_once))
        status = graph->passes_at_once > 0 ? submit_passes_at_once(call, stream, smaller(left, at_once))
                                           : submit_pass(call, stream);
    if (launch_copy_lock)
        os_unlock(launch_copy_lock);
    return stream_end(call->site, stream);
}

static ferry_status queue_step_on_stream(const graph_step *step, ferry_stream *stream, ferry_event **events)
{
    const command *record = &step->command->record;
    ferry_event **event = &events[step->command->event];
    if (record->type->kind == COMMAND_RECORD)
        return (*event = ferry_record_at(record->site, stream)) ? FERRY_OK : ferry_last_status();
    if (record->type->kind == COMMAND_AFTER)
        return ferry_after_at(record->site, stream, *event);
    stream_begin(stream);
    submit_step(stream, step);
    return stream_end(record->site, stream);
}

static ferry_status queue_pass_on_streams(const replay *call, ferry_stream *stream)
{
    const ferry_graph *graph = call->graph;
    ferry_event **events = (ferry_event **)calloc(graph->recorded.event_count + 1, sizeof(ferry_event *));
    if (!events) {
        error_out_of_host_memory();
        return stream_refuse(call->site, stream);
    }
    ferry_stream *streams[RECORDING_STREAMS] = {stream};
    size_t stream_count = 1;
    while (stream_count < graph->stream_count && (streams[stream_count] = ferry_stream_branch_at(call->site, stream)))
        stream_count++;
    ferry_status status = stream_count == graph->stream_count ? FERRY_OK : stream_refuse(call->site, stream);
    for (const graph_step *step = call->steps.items; step < call->steps.items + call->steps.count; step++) {
        ferry_stream *own = streams[step->command->stream_index];
        if (own && is_due(step, status) && queue_step_on_stream(step, own, events) != FERRY_OK)
            status = stream_refuse(call->site, stream);
    }
    while (stream_count > 1)
        ferry_stream_join_at(call->site, streams[--stream_count]);
    for (size_t i = 0; i < graph->recorded.event_count; i++)
        ferry_event_release(events[i]);
    free((void *)events);
    return status == FERRY_OK ? stream_status(call->site, stream) : status;
}

static ferry_status take_turn(const replay *call, ferry_stream *stream)
{
    /* A full stream is waited for here, so that its host functions can replay the graph meanwhile. */
    stream_begin(stream);
    stream_end(call->site, stream);
    os_lock(&call->graph->order);
    stream_begin(stream);
    stream_follow(call->site, stream, &call->graph->last_replay);
    return stream_end(call->site, stream);
}

static ferry_status end_turn(const replay *call, ferry_stream *stream, ferry_status status)
{
    stream_mark(stream, &call->graph->last_replay);
    os_unlock(&call->graph->order);
    return status;
}

ferry_status replay_queue(replay *call, ferry_stream *stream, size_t passes)
{
    ferry_status status = call->is_nested ? FERRY_OK : take_turn(call, stream);
    if (status == FERRY_OK && call->graph->stream_count == 1)
        status = queue_on_one_stream(call, stream, passes);
    for (size_t pass = 0; pass < passes && status == FERRY_OK && call->graph->stream_count > 1; pass++)
        status = queue_pass_on_streams(call, stream);
    return call->is_nested ? status : end_turn(call, stream, status);
}

/* What one launch of a looping kernel does counts as one pass. */
static size_t passes_in(const replay *call, size_t commands)
{
    return larger(1, commands / call->steps.count) * larger(1, call->graph->passes_at_once);
}

static ferry_status run_passes(replay *call, ferry_stream *stream)
{
    const size_t chunk = passes_in(call, CHUNK_COMMANDS);
    ferry_status status = FERRY_OK;
    for (size_t left = call->passes; left > 0 && status == FERRY_OK; left -= smaller(left, chunk)) {
        status = replay_queue(call, stream, smaller(left, chunk));
        const stream_point latest = stream_latest(stream);
        if (status == FERRY_OK && call->is_nested && latest.number > COMMANDS_AHEAD)
            status = stream_await((stream_point){stream, latest.number - COMMANDS_AHEAD});
    }
    return status;
}

/* A replay that a worker queues. */
typedef struct {
    atomic_uint references;
    replay call;
} long_replay;

static long_replay *long_replay_of(const command *self)
{
    return *(long_replay *const *)self->body;
}

static ferry_status run_long(const command *self, command_turn *turn)
{
    if (!turn_pause(turn))
        return FERRY_PENDING;
    replay *call = &long_replay_of(self)->call;
    turn->finished = true;
    ferry_stream *nested = stream_nest(call->site, turn->stream);
    if (!nested)
        return turn_resume(turn, ferry_last_status());
    if (call->run(call, nested) != FERRY_OK)
        stream_refuse(call->site, nested);
    return turn_resume(turn, stream_unnest(nested));
}

static void retain_long(const command *self)
{
    long_replay_of(self)->references++;
}

static void drop_long(long_replay *queued)
{
    if (--queued->references > 0)
        return;
    steps_free(&queued->call.steps);
    graph_drop(queued->call.graph);
    free(queued);
}

static void release_long(const command *self)
{
    drop_long(long_replay_of(self));
}

static bool graph_may_write(const ferry_graph *graph, box input)
{
    for (size_t i = 0; i < graph->claim_count && !graph->claims[i].storage; i++) {
        if (boxes_overlap(graph->claimed_areas[i], input))
            return true;
    }
    return graph->has_host_functions;
}

/* Between begin and end. Small inputs are taken at the call, however late their commands are queued. */
static ferry_status take_inputs(const ferry_graph *graph, graph_step *step, ferry_stream *stream)
{
    command_range ranges[FERRY_MAX_ARGUMENTS];
    command record = step->command->record;
    bool takes_any = false;
    for (size_t i = 0; i < record.range_count; i++) {
        ranges[i] = record.ranges[i];
        if (step_may_take(&record, i) && stream_can_snapshot(stream, &record, i) &&
            !graph_may_write(graph, command_area(&record, i)))
            takes_any = ranges[i].is_snapshot = true;
    }
    record.ranges = ranges;
    recorded_command *taking = takes_any ? recorded_create_like(step->command, &record) : NULL;
    if (taking)
        step_replace(step, taking);
    return taking || !takes_any ? FERRY_OK : ferry_last_status();
}

static ferry_status claim_memory(const replay *call, ferry_stream *stream)
{
    const ferry_graph *graph = call->graph;
    const ferry_status status =
        stream_claim(call->site, stream, graph->claims, graph->claimed_areas, graph->claim_count);
    if (status != FERRY_OK || !call->condition.storage)
        return status;
    return stream_claim(call->site, stream, (const command_range[]){call->condition, call->latch}, NULL,
                        call->latch.storage ? 2 : 1);
}

/* Between begin and end. */
static void submit_long(long_replay *queued, ferry_stream *stream)
{
#define LONG_REPLAY .run = run_long, .retain = retain_long, .release = release_long, .holds_back = true, .nests = true
    static const command_type plain = {LONG_REPLAY, .label = "replay"};
    static const command_type with_host_functions = {LONG_REPLAY, .label = "replay", .kind = COMMAND_HOST_FUNCTION};
    replay *call = &queued->call;
    for (size_t i = 0; i < call->steps.count; i++) {
        if (take_inputs(call->graph, &call->steps.items[i], stream) != FERRY_OK) {
            stream_refuse_within(call->site, stream);
            return;
        }
    }
    const command record = {.type = call->graph->has_host_functions ? &with_host_functions : &plain,
                            .site = call->site,
                            .body = (const void *)&queued,
                            .body_bytes = sizeof(long_replay *)};
    WITH_ORIGIN (call->graph->has_host_functions ? ORIGIN_STEP : ORIGIN_INTERNAL, "the replay") {
        if (claim_memory(call, stream) == FERRY_OK && stream_submit(stream, &record) == FERRY_OK)
            claim_memory(call, stream);
    }
}

static ferry_status hand_to_worker(replay *call, ferry_stream *stream)
{
    long_replay *queued = malloc(sizeof *queued);
    if (!queued) {
        error_out_of_host_memory();
        return stream_refuse(call->site, stream);
    }
    *queued = (long_replay){.references = 1, .call = *call};
    queued->call.is_nested = true;
    call->steps = (step_list){0};
    graph_retain(call->graph);
    ferry_status status = take_turn(call, stream);
    if (status == FERRY_OK) {
        stream_begin(stream);
        submit_long(queued, stream);
        status = stream_end(call->site, stream);
    }
    end_turn(call, stream, status);
    drop_long(queued);
    return status; /* NOLINT(clang-analyzer-unix.Malloc): the last reference frees it */
}

/* Managed memory is protected, and check mode looks for races, when a command is queued. Both must happen in the order
 * of the calls. */
bool replay_needs_caller(const replay *call)
{
    return call->graph->has_moving_memory || range_moves(&call->condition) || call->graph->device->info.is_checked;
}

ferry_status replay_finish(replay *call, ferry_stream *stream, bool is_long)
{
    ferry_status status;
    if (call->passes == 0 || call->steps.count == 0)
        status = stream_status(call->site, stream);
    else if (is_long && !replay_needs_caller(call))
        status = hand_to_worker(call, stream);
    else
        status = call->run(call, stream);
    steps_free(&call->steps);
    return status;
}

static ferry_status check_memory(const ferry_graph *graph)
{
    for (const borrowed_memory *each = graph->borrowed; each < graph->borrowed + graph->borrowed_count; each++) {
        if (!allocation_was_freed(each->life))
            continue;
        const ferry_site used = each->used_at;
        const ferry_site made = each->allocated_at;
        if (!used.file || !made.file)
            return error_set(FERRY_ERR_INVALID, "the graph uses memory that has been freed. Record it again.");
        return error_set(FERRY_ERR_INVALID,
                         "the graph's call at %s:%d uses the memory from %s:%d, which has been freed. Record it again.",
                         used.file, used.line, made.file, made.line);
    }
    return FERRY_OK;
}

/* A replay would bypass the mirror, and so read old bytes, or have its own overwritten. */
static ferry_status check_host_arrays(const ferry_graph *graph)
{
    for (const host_array *each = graph->host_arrays; each < graph->host_arrays + graph->host_array_count; each++) {
        const allocation *found = own_address_find(each->address, each->bytes);
        if (found && found->phase == ALLOCATION_LIVE)
            return ferry_set_error_at(each->used_at, FERRY_ERR_INVALID,
                                      "this call was recorded with ordinary host memory, which is now in %s. Record "
                                      "the graph again.",
                                      allocation_name(found).text);
    }
    return FERRY_OK;
}

static ferry_status check_numbers(ferry_graph *graph)
{
    os_lock(&graph->lock);
    failure *cause = graph->refused_number;
    graph->refused_number = NULL;
    os_unlock(&graph->lock);
    const ferry_status status = error_raise(cause);
    failure_release(cause);
    return status;
}

static ferry_status check_call(ferry_site site, const ferry_stream *stream, ferry_graph *graph, const void *frame)
{
    const ferry_status status = graph_check(site, graph);
    if (status != FERRY_OK)
        return status;
    if (ferry_is_recording(stream))
        return error_set(FERRY_ERR_UNSUPPORTED,
                         "a replay cannot be recorded. Make the graph's calls again, so that they can fuse too.");
    if (graph->device != stream_device(stream))
        return error_set(FERRY_ERR_INVALID, "the graph was recorded on another device, or another ferry_open, than the "
                                            "stream's. Record it for each.");
    if (check_memory(graph) != FERRY_OK || check_host_arrays(graph) != FERRY_OK || check_numbers(graph) != FERRY_OK)
        return ferry_last_status();
    return graph_check_stack(graph, frame);
}

ferry_status replay_begin(replay *call, ferry_site site, ferry_stream *stream, ferry_graph *graph, const void *frame)
{
    *call = (replay){.site = site, .graph = graph};
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    if (check_call(site, stream, graph, frame) != FERRY_OK ||
        graph_queue_self_test_waits(graph, site, stream) != FERRY_OK || steps_copy(&call->steps, graph) != FERRY_OK)
        return stream_refuse(site, stream);
    return FERRY_OK;
}

ferry_status ferry_replay_at(ferry_site site, ferry_stream *stream, ferry_graph *graph, size_t times)
{
    replay call;
    const ferry_status status = replay_begin(&call, site, stream, graph, __builtin_frame_address(0));
    if (status != FERRY_OK)
        return status;
    call.passes = times;
    call.run = run_passes;
    const size_t commands = capped_product(divide_up(times, larger(1, graph->passes_at_once)), call.steps.count);
    return replay_finish(&call, stream, commands > MOST_DIRECT_COMMANDS);
}
