/* A call that is recorded while the device is busy cannot wait for its kernel's self-test, and leaves a host function
 * that does. As a step, that would split the fused kernels and hold up every pass. So it goes before each replay
 * instead, until it has passed once. */
#include "graph/graph.h"

static ferry_graph *graph_of(const command *self)
{
    return *(ferry_graph *const *)self->body;
}

static ferry_status run_ready(const command *self, command_turn *turn)
{
    (void)turn;
    graph_of(self)->is_ready = true;
    return FERRY_OK;
}

static void retain_graph(const command *self)
{
    graph_retain(graph_of(self));
}

static void release_graph(const command *self)
{
    graph_drop(graph_of(self));
}

ferry_status graph_queue_self_test_waits(ferry_graph *graph, ferry_site site, ferry_stream *stream)
{
    static const command_type ready = {
        .run = run_ready, .retain = retain_graph, .release = release_graph, .label = "the self-tests of the graph"};
    const command_list *all = &graph->recorded.self_test_waits;
    if (all->count == 0 || graph->is_ready)
        return FERRY_OK;
    stream_begin(stream);
    WITH_ORIGIN (ORIGIN_INTERNAL, "the graph") {
        for (size_t i = 0; i < all->count; i++)
            stream_submit(stream, &all->items[i]->record);
        stream_submit(stream, &(command){.type = &ready,
                                         .site = site,
                                         .body = (const void *)&graph,
                                         .body_bytes = sizeof(ferry_graph *)});
    }
    return stream_end(site, stream);
}
