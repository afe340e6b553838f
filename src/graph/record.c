/* Begins, ends and releases graphs. stream/recording.c collects the commands in between, and plan.c turns them into
 * steps. */
#include "graph/graph.h"
#include "memory/memory.h"
#include "memory/stream_memory.h"
#include "os/process.h"
#include "stream/nesting.h"
#include "stream/streams.h"

#include <ferry/device.h>

#include <stdlib.h>
#include <string.h>

/* A device's graphs, those that are being recorded too. */
typedef struct {
    os_mutex lock;
    list graphs;
} graph_set;

/* Like a stream's, a graph's memory is reused but never freed, so that a use after its release can be refused. The
 * oldest is reused first, and only once this many wait, so that the mistake is not hidden by the next recording. */
enum {
    UNUSED_GRAPHS = 64
};
static os_mutex unused_lock = OS_MUTEX_INIT;
static list unused_graphs;
static size_t unused_count;

static ferry_graph *take_unused(void)
{
    os_lock(&unused_lock);
    list_link *link = unused_count > UNUSED_GRAPHS ? list_take_first(&unused_graphs) : NULL;
    unused_count -= link != NULL;
    os_unlock(&unused_lock);
    return link ? memset(CONTAINER_OF(link, ferry_graph, link), 0, sizeof(ferry_graph))
                : calloc(1, sizeof(ferry_graph));
}

static void put_unused(ferry_graph *graph)
{
    /* No stale pointer stays, since a leak checker would follow it. */
    *graph = (ferry_graph){.is_released = true};
    os_lock(&unused_lock);
    list_append(&unused_graphs, &graph->link);
    unused_count++;
    os_unlock(&unused_lock);
}

ferry_status graph_check(ferry_site site, const ferry_graph *graph)
{
    const ferry_status status = error_check_handle(site, graph, "the graph");
    if (status != FERRY_OK || !graph->is_released)
        return status;
    return ferry_set_error_at(site, FERRY_ERR_INVALID, "the graph was released, or its device was closed");
}

void graph_retain(ferry_graph *graph)
{
    graph->references++;
}

void graph_drop(ferry_graph *graph)
{
    if (--graph->references > 0)
        return;
    steps_free(&graph->steps);
    failure_release(graph->refused_number);
    text_free(&graph->plan);
    free(graph->borrowed);
    free(graph->host_arrays);
    free(graph->claims);
    free(graph->claimed_areas);
    earlier_writes_release(&graph->last_replay.writes);
    os_mutex_destroy(&graph->lock);
    os_mutex_destroy(&graph->order);
    put_unused(graph);
}

/* On a stream of their own, behind the last replay, whose stream may have been released. */
static void queue_clean_ups(const ferry_graph *graph)
{
    const command_list *all = &graph->recorded.clean_ups;
    ferry_stream *stream = all->count > 0 ? ferry_stream_create_at(graph->recorded.site, graph->device) : NULL;
    if (!stream)
        return;
    stream_begin(stream);
    ferry_status status = stream_follow(graph->recorded.site, stream, &graph->last_replay);
    for (size_t i = 0; i < all->count && status == FERRY_OK; i++)
        status = stream_submit(stream, &all->items[i]->record);
    stream_end(graph->recorded.site, stream);
    ferry_stream_release(stream);
}

/* Frees are in stream order, so queued replays keep the memory. */
static void free_memory(ferry_graph *graph)
{
    const ferry_site site = graph->recorded.site;
    for (list_link *link; (link = list_take_first(&graph->recorded.kept)) != NULL;) {
        kept_memory *kept = CONTAINER_OF(link, kept_memory, link);
        const bool is_owned = recording_let_go(kept);
        if (is_owned && kept->pointer)
            ferry_free_at(site, kept->pointer);
        else if (is_owned)
            memory_return_scratch(&(command_range){.storage = kept->storage});
        free(kept);
    }
    for (size_t i = 0; i < RECORDING_STREAMS; i++)
        ferry_free_at(site, graph->recorded.zeros[i]);
    ferry_free_at(site, graph->latch);
}

static void forget_commands(recording *closed)
{
    command_list_free(&closed->commands);
    for (list_link *link; (link = list_take_first(&closed->descriptions)) != NULL;)
        free(CONTAINER_OF(link, call_description, link));
}

/* Its recording is closed. */
static void destroy(ferry_graph *graph)
{
    graph->is_released = true;
    failure *earlier = error_capture();
    forget_commands(&graph->recorded);
    queue_clean_ups(graph);
    command_list_free(&graph->recorded.clean_ups);
    command_list_free(&graph->recorded.self_test_waits);
    free_memory(graph);
    failure_release(graph->recorded.failed);
    graph_drop(graph);
    error_restore(earlier);
}

static void *create_set(ferry_device *device)
{
    (void)device;
    graph_set *set = calloc(1, sizeof *set);
    if (set)
        os_mutex_init(&set->lock);
    else
        error_out_of_host_memory();
    return set;
}

static void destroy_set(void *state)
{
    graph_set *set = state;
    for (list_link *link; (link = list_take_first(&set->graphs)) != NULL;) {
        ferry_graph *graph = CONTAINER_OF(link, ferry_graph, link);
        if (!graph->recorded.is_sealed) {
            recording_abandon(&graph->recorded);
            recording_close(&graph->recorded);
            ferry_fail_at(graph->recorded.site, ferry_default_stream_at(FERRY_NOWHERE, graph->device),
                          FERRY_ERR_INVALID,
                          "the calls after this ferry_graph_begin never ran. End the graph, and replay it.");
        }
        destroy(graph);
    }
    os_mutex_destroy(&set->lock);
    free(set);
}

static graph_set *set_of(ferry_site site, ferry_device *device)
{
    static const ferry_state_type type = {.create = create_set, .destroy = destroy_set};
    return ferry_device_state_at(site, device, &type);
}

ferry_status ferry_graph_begin_at(ferry_site site, ferry_stream *stream)
{
    if (stream_check(site, stream) != FERRY_OK)
        return ferry_last_status();
    graph_set *set = set_of(site, stream_device(stream));
    ferry_graph *graph = set ? take_unused() : NULL;
    if (set && !graph)
        error_out_of_host_memory();
    if (!graph || recording_open(&graph->recorded, site, stream) != FERRY_OK) {
        if (graph)
            put_unused(graph);
        return stream_refuse(site, stream);
    }
    graph->references = 1;
    graph->device = stream_device(stream);
    os_mutex_init(&graph->lock);
    os_mutex_init(&graph->order);
    os_lock(&set->lock);
    list_append(&set->graphs, &graph->link);
    os_unlock(&set->lock);
    return stream_status(site, stream);
}

ferry_status graph_check_stack(const ferry_graph *graph, const void *frame)
{
    const recording *recorded = &graph->recorded;
    if (!recorded->deepest_array || recorded->thread != os_thread_id() || !os_is_on_this_stack(frame) ||
        (uintptr_t)recorded->deepest_array >= (uintptr_t)frame)
        return FERRY_OK;
    return ferry_set_error_at(recorded->deepest_use, FERRY_ERR_INVALID,
                              "this call was recorded with an array on the stack, and its function has returned. A "
                              "graph reads and writes its arrays at each replay, so keep it elsewhere, or pass a value "
                              "with ferry_fill or ferry_value.");
}

/* The first replay follows this, as it would follow another. */
static ferry_status clear_counters(ferry_graph *graph, ferry_site site)
{
    ferry_stream *stream = NULL;
    ferry_status status = FERRY_OK;
    for (size_t i = 0; i < RECORDING_STREAMS && status == FERRY_OK; i++) {
        uint32_t *zeros = graph->recorded.zeros[i];
        if (!zeros)
            continue;
        if (!stream && !(stream = ferry_stream_create_at(site, graph->device)))
            return ferry_last_status();
        WITH_ORIGIN (ORIGIN_INTERNAL, "the graph")
            status =
                ferry_fill_at(site, stream, zeros, &(uint32_t){0}, sizeof *zeros, STREAM_MEMORY_BYTES / sizeof *zeros);
        stream_mark(stream, &graph->last_replay);
        graph->info.scratch_bytes += STREAM_MEMORY_BYTES;
    }
    if (status != FERRY_OK)
        ferry_wait_at(site, stream);
    ferry_stream_release(stream);
    return status;
}

ferry_graph *ferry_graph_end_at(ferry_site site, ferry_stream *stream)
{
    recording *sealed = stream_check(site, stream) == FERRY_OK ? recording_seal(site, stream) : NULL;
    if (!sealed)
        return NULL;
    ferry_graph *graph = CONTAINER_OF(sealed, ferry_graph, recorded);
    const bool is_planned = error_raise(sealed->failed) == FERRY_OK &&
                            graph_check_stack(graph, __builtin_frame_address(0)) == FERRY_OK &&
                            graph_plan(graph, site) == FERRY_OK;
    recording_close(sealed);
    forget_commands(sealed);
    if (is_planned && clear_counters(graph, site) == FERRY_OK)
        return graph;
    error_locate(site);
    ferry_graph_release(graph);
    return NULL;
}

const ferry_graph_info *ferry_graph_describe_at(ferry_site site, const ferry_graph *graph)
{
    return graph_check(site, graph) == FERRY_OK ? &graph->info : NULL;
}

void ferry_graph_release(ferry_graph *graph)
{
    if (!graph || os_is_forked_child() || graph->is_released)
        return;
    graph_set *set = set_of(FERRY_NOWHERE, graph->device);
    os_lock(&set->lock);
    list_remove(&set->graphs, &graph->link);
    os_unlock(&set->lock);
    destroy(graph);
}
