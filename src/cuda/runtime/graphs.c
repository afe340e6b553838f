/* Stream capture. A graph cannot be changed, so an executable one is another reference to it. */
#include "streams.h"

#include <ferry/graph.h>

#include <stdlib.h>

static cudaGraph_t graph_of(cudaGraphExec_t executable)
{
    return (cudaGraph_t)(void *)executable;
}

/* A reset of its device has released what Ferry kept for it. */
static bool is_alive(cudaGraph_t graph)
{
    return context_is_alive(graph->owner, graph->generation);
}

cudaError_t cudaGraphDestroy(cudaGraph_t graph)
{
    if (!graph)
        return fail_null("the graph");
    if (--graph->references > 0)
        return cudaSuccess;
    cudaError_t error = cudaSuccess;
    if (is_alive(graph)) {
        error = message_buffer_close(&graph->messages);
        ferry_graph_release(graph->recorded);
    }
    free(graph);
    return error;
}

cudaError_t cudaStreamBeginCapture(cudaStream_t stream, enum cudaStreamCaptureMode mode)
{
    static _Atomic uint64_t count;
    (void)mode;
    TRY(stream_resolve(&stream));
    if (stream->capture)
        return fail(cudaErrorIllegalState, "the stream is capturing already");
    cudaGraph_t graph = malloc(sizeof *graph);
    if (!graph)
        return fail_out_of_memory();
    *graph = (struct CUgraph_st){.references = 1,
                                 .number = ++count,
                                 .owner = stream->owner,
                                 .generation = stream->owner->generation,
                                 .origin = stream};
    cudaError_t error = stream_join_capture(stream, graph);
    if (error == cudaSuccess)
        error = from_ferry(ferry_graph_begin_at(here(), stream->queue));
    if (error != cudaSuccess) {
        streams_leave_capture(graph);
        free(graph);
    }
    return error;
}

cudaError_t cudaStreamEndCapture(cudaStream_t stream, cudaGraph_t *graph)
{
    if (!graph)
        return fail_null("the pointer for the graph");
    *graph = NULL;
    TRY(stream_resolve(&stream));
    cudaGraph_t capture = stream->capture;
    if (!capture)
        return fail(cudaErrorIllegalState, "the stream is not capturing");
    if (capture->origin != stream)
        return fail(cudaErrorStreamCaptureUnmatched, "a capture must end on the stream that it began on");
    capture->recorded = ferry_graph_end_at(here(), stream->queue);
    streams_leave_capture(capture);
    if (capture->recorded && !capture->is_invalidated) {
        *graph = capture;
        return cudaSuccess;
    }
    const cudaError_t error = capture->recorded
                                  ? fail(cudaErrorStreamCaptureInvalidated, "a call failed during the capture")
                                  : fail_as(cudaErrorStreamCaptureInvalidated);
    cudaGraphDestroy(capture);
    return error;
}

cudaError_t cudaStreamIsCapturing(cudaStream_t stream, enum cudaStreamCaptureStatus *status)
{
    if (!status)
        return fail_null("the pointer for the status");
    TRY(stream_resolve(&stream));
    cudaGraph_t capture = stream->capture;
    *status = !capture                  ? cudaStreamCaptureStatusNone
              : capture->is_invalidated ? cudaStreamCaptureStatusInvalidated
                                        : cudaStreamCaptureStatusActive;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    (void)flags;
    if (!executable || !graph)
        return fail_null(graph ? "the pointer for the executable graph" : "the graph");
    graph->references++;
    *executable = (cudaGraphExec_t)(void *)graph;
    return cudaSuccess;
}

cudaError_t cudaGraphInstantiate(cudaGraphExec_t *executable, cudaGraph_t graph, unsigned long long flags)
{
    return cudaGraphInstantiateWithFlags(executable, graph, flags);
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t executable)
{
    return cudaGraphDestroy(graph_of(executable));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t executable, cudaStream_t stream)
{
    cudaGraph_t graph = graph_of(executable);
    if (!graph)
        return fail_null("the graph");
    TRY(stream_resolve(&stream));
    if (!is_alive(graph) || graph->owner != stream->owner)
        return fail(cudaErrorInvalidValue, "the graph was captured on another device, or before a reset");
    TRY(stream_refuse_if_capturing(stream, "launch a graph on a stream"));
    TRY(stream_begin_work(stream));
    if (graph->messages.on_device)
        message_buffer_begin_writing(&graph->messages, stream);
    const ferry_status status = ferry_replay_at(here(), stream->queue, graph->recorded, 1);
    stream->holds++;
    if (graph->messages.on_device)
        message_buffer_end_writing(stream);
    return stream_end_work(stream, status);
}
