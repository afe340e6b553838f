/* Graphs: calls that are recorded once and replayed many times, with neighbouring maps and reductions fused.
 *
 *     ferry_graph_begin(s);
 *     ferry_launch(s, blur, ferry_at_least(width, height), dst, src, width, height, 0.5);
 *     ferry_sum(s, FERRY_F32, &total, dst, n);
 *     ferry_graph *step = ferry_graph_end(s);
 *     ferry_replay(s, step, 1000);
 *     ferry_graph_release(step);
 *
 * A replay does what the calls would do if they were made again: pointers, grids and numbers are those that were
 * recorded, and arrays, host arrays too, are read and written each time. */
#ifndef FERRY_GRAPH_H
#define FERRY_GRAPH_H

#include <ferry/arguments.h>

/* A recorded graph. Only ferry_graph_set changes it, and threads may share it. */
typedef struct ferry_graph ferry_graph;

/* Starts recording, as CUDA's stream capture does: every thread's calls on the stream are now checked and recorded, and
 * do not run. Another stream of the device joins the recording when it waits for an event that was recorded in it.
 *
 * The graph owns its scratch memory, and any memory that a recorded call uses and that is freed during the recording.
 * Keep ordinary host memory alive for as long as you replay. A host function runs in each pass, and a clean-up from
 * ferry_defer runs once, after the graph's release.
 *
 * These cannot be recorded and are refused: a wait, a replay, ferry_after on an event from outside the recording, and
 * calls that need to wait, such as teams, tuning, MPI messages and pipelines with `produce`, `consume` or
 * `progress`. */
FERRY_API ferry_status ferry_graph_begin_at(ferry_site site, ferry_stream *stream);
#define ferry_graph_begin(stream) ferry_graph_begin_at(FERRY_HERE, stream)

/* Ends the recording on all its streams, fuses what it can, and compiles the fused kernels. Release the graph, or leave
 * that to ferry_close. If a recorded call was refused, this returns NULL with that error, and the streams are as they
 * were before the recording. */
FERRY_API ferry_graph *ferry_graph_end_at(ferry_site site, ferry_stream *stream);
#define ferry_graph_end(stream) ferry_graph_end_at(FERRY_HERE, stream)

/* Whether calls on the stream are being recorded, for a library whose work could not be replayed. */
FERRY_API bool ferry_is_recording(const ferry_stream *stream);

/* Queues the graph `times` times, on any stream of its device, and returns at once. Replays of one graph never overlap,
 * even on two streams. Fails, and queues nothing, if memory that the graph uses has been freed.
 * With managed memory that migrates, or in check mode, it waits while the stream's queue is at FERRY_QUEUE_DEPTH. */
FERRY_API ferry_status ferry_replay_at(ferry_site site, ferry_stream *stream, ferry_graph *graph, size_t times);
#define ferry_replay(...) ferry_replay_at(FERRY_HERE, __VA_ARGS__)

/* Queues `for (pass = 0; pass < at_most && *go; pass++) graph`, and returns at once. `go` may be any kind of memory.
 * If it is device memory and the graph has only kernels, fills and copies on the device, no pass waits for the host.
 * With managed memory that migrates, or in check mode, the call returns when the last pass is queued. */
FERRY_API ferry_status ferry_replay_while_at(ferry_site site, ferry_stream *stream, ferry_graph *graph,
                                             const uint32_t *go, size_t at_most);
#define ferry_replay_while(...) ferry_replay_while_at(FERRY_HERE, __VA_ARGS__)

/* Changes a number for later replays, without compiling: every kernel parameter and ferry_scalar of that name, or with
 * "kernel.parameter" those of one kernel. It is converted as at a launch. Fails, and changes nothing, if the graph has
 * no such number, several with different values, or a parameter of that name that takes no single number, such as a
 * vector, a struct or a pointer. The next replay then fails with the same error. */
FERRY_API ferry_status ferry_graph_set_at(ferry_site site, ferry_graph *graph, const char *name, ferry_arg number);
#define ferry_graph_set(graph, name, number) ferry_graph_set_at(FERRY_HERE, graph, name, ferry_arg_of(number))

/* Owned by the graph. Ferry may add members at the end. */
typedef struct ferry_graph_info {
    size_t recorded_launches; /* kernels, fills and copies, as the calls queued them */
    size_t launches;          /* the same in one pass, after fusion */
    size_t scratch_bytes;     /* the memory that the graph owns */
    const char *plan;         /* to print: a line for each command, with the calls that it stands for */
} ferry_graph_info;

/* The graph's commands before and after fusion. Valid until the graph is released. */
FERRY_API const ferry_graph_info *ferry_graph_describe_at(ferry_site site, const ferry_graph *graph);
#define ferry_graph_describe(graph) ferry_graph_describe_at(FERRY_HERE, graph)

/* Releases the graph and returns at once. Queued replays still run. NULL is ignored. */
FERRY_API void ferry_graph_release(ferry_graph *graph);

#endif
