/* CUDA's streams, built on Ferry's. They differ in two ways. CUDA's default stream is ordered with the blocking
 * streams, so this adds events between them. And a Ferry stream keeps its error until a wait, while a CUDA stream stays
 * usable after a failed call. */
#ifndef FERRY_CUDA_RUNTIME_STREAMS_H
#define FERRY_CUDA_RUNTIME_STREAMS_H

#include "base/list.h"
#include "context.h"
#include "cuda/translate/module.h"

#include <ferry/stream.h>

#include <pthread.h>

typedef struct stream_set stream_set;

/* The buffer for kernels' printf output and failed assertions. Each stream has one, and so has each graph. */
typedef struct {
    cuda_messages *on_device; /* NULL until a kernel needs it */
    cudaStream_t writer;      /* the stream whose work may have written it since it was delivered, or NULL */
    list_link link;           /* in the set, while it has a writer */
} message_buffer;

/* What is being captured, or has been. */
struct CUgraph_st {
    atomic_uint references;
    uint64_t number; /* from 1 */
    context *owner;
    uint64_t generation;
    cudaStream_t origin; /* while the capture lasts */
    bool is_invalidated;
    struct ferry_graph *recorded;
    message_buffer messages;
};

struct CUstream_st {
    context *owner;
    stream_set *set;
    ferry_stream *queue;
    list_link link;
    bool is_blocking; /* the default stream waits for it, and it for the default stream */
    bool is_destroyed;
    bool is_per_thread;
    pthread_t thread; /* of one that is */
    _Atomic(cudaGraph_t) capture;
    message_buffer messages;

    _Atomic uint64_t queued;  /* counts the calls that gave it work */
    _Atomic uint64_t settled; /* so many of them have finished, or come before the default stream's next work */
    uint64_t followed;        /* so many of the default stream's come before its own next work */
    /* Counts the events and host functions that it was given to wait for, each once it is queued. A refusal by Ferry
     * would drop the work that is held behind one. */
    _Atomic uint64_t holds;
    _Atomic uint64_t holds_passed;
    _Atomic cudaError_t deferred; /* for the next wait */
};

typedef enum {
    POLL,
    BLOCK
} wait_mode;

/* Turns 0, cudaStreamLegacy and cudaStreamPerThread into the stream that they mean on the current device. */
cudaError_t stream_resolve(cudaStream_t *stream);

/* Put these round the calls of Ferry that queue work on a resolved stream. The first orders it with the default stream.
 * The second takes the calls' status, and leaves the stream usable after a failure. */
cudaError_t stream_begin_work(cudaStream_t stream);
cudaError_t stream_end_work(cudaStream_t stream, ferry_status status);
/* For a call that is work in CUDA but queues nothing here. It still orders the stream with the default stream. */
cudaError_t stream_pass_turn(cudaStream_t stream);

cudaError_t stream_default_of(const context *owner, cudaStream_t *stream);
/* The next work of one resolved stream waits for the other's, which may be on another device. */
cudaError_t stream_follow(cudaStream_t later, cudaStream_t earlier);

/* Call it after queueing what may be a host function. */
void stream_note_host_function(cudaStream_t stream);
/* Whether the stream's next work may have to wait for one, on any stream. */
bool stream_may_follow_host_function(cudaStream_t stream);

/* Waits for the work that is queued now, and delivers kernels' messages. */
cudaError_t stream_wait(cudaStream_t stream);
cudaError_t streams_wait_for_all(context *owner);

/* Delivers the messages of the streams that are idle. Fails if an assertion has failed, now or earlier. */
cudaError_t streams_deliver(context *owner);

/* Put these round a launch that may write to the buffer, so that it is not delivered meanwhile. */
void message_buffer_begin_writing(message_buffer *box, cudaStream_t writer);
void message_buffer_end_writing(cudaStream_t writer);
/* Waits for its writer, delivers it and frees its memory. */
cudaError_t message_buffer_close(message_buffer *box);

/* The capture of that number, if it is still going on on the device of `neighbour`; otherwise NULL. */
cudaGraph_t streams_find_capture(cudaStream_t neighbour, uint64_t number);
cudaError_t stream_join_capture(cudaStream_t stream, cudaGraph_t capture);
/* Ends the part of every stream in the capture. */
void streams_leave_capture(cudaGraph_t capture);

/* Fails, and invalidates the capture, if the stream is capturing. `what` is such as "wait for a stream". */
cudaError_t stream_refuse_if_capturing(cudaStream_t stream, const char *what);

#endif
