/* The kernels and arrays that the tests of graphs share. */
#ifndef FERRY_TESTS_GRAPH_STEPS_H
#define FERRY_TESTS_GRAPH_STEPS_H

#include "support/arrays.h"
#include "support/gate.h"

#include <stdlib.h>

enum {
    N = 64
};

static inline ferry_kernel *kernel_named(const char *name)
{
    static const char source[] =
        "kernel void add(global uint *x, uint amount) { x[get_global_id(0)] += amount; }\n"
        "kernel void scale(global uint *x, ulong amount) { x[get_global_id(0)] *= amount; }\n"
        "kernel void add_first(global uint *x, uint2 amount) { x[get_global_id(0)] += amount.x; }\n"
        "kernel void add_each(global uint *x, global const uint *y) { x[get_global_id(0)] += y[get_global_id(0)]; }\n"
        "kernel void count_down(global uint *left) { *left -= 1; }\n"
        "kernel void rotate(global uint *x, local uint *room) {\n"
        "    const size_t i = get_local_id(0);\n"
        "    room[i] = x[i];\n"
        "    barrier(CLK_LOCAL_MEM_FENCE);\n"
        "    x[i] = room[(i + 1) % get_local_size(0)];\n"
        "}\n"
        "kernel void called(global uint *x) { x[get_global_id(0)] += 1; }\n"
        "kernel void caller(global uint *x) { called(x); }\n";
    static ferry_program *program;
    if (!program)
        program = ferry_build_text(device, source, NULL);
    ferry_kernel *found = ferry_kernel_get(program, name);
    assert_made(found);
    return found;
}

static inline uint32_t *numbers_of(ferry_memory_kind kind, size_t count, uint32_t value)
{
    uint32_t *numbers = ferry_alloc(device, kind, count * sizeof *numbers);
    assert_made(numbers);
    assert_ok(ferry_fill(stream, numbers, &value, sizeof value, count));
    assert_ok(ferry_wait(stream));
    return numbers;
}

static inline ferry_status queue_add(ferry_stream *on, uint32_t *x, uint32_t amount)
{
    return ferry_launch(on, kernel_named("add"), ferry_exactly(N), ferry_inout(x, N), amount);
}

/* Ends the recording on `stream`. */
static inline ferry_graph *recorded(void)
{
    ferry_graph *graph = ferry_graph_end(stream);
    assert_made(graph);
    return graph;
}

static inline void check_all(ferry_site site, const uint32_t *x, uint32_t value)
{
    uint32_t expected[N];
    for (size_t i = 0; i < N; i++)
        expected[i] = value;
    check_elements(site, x, expected, FERRY_U32, N);
}
#define assert_all(...) check_all(FERRY_HERE, __VA_ARGS__)

/* There, a long replay is queued by the caller, so a gate before it would never open. */
static inline bool is_checked(void)
{
    return ferry_device_describe(device)->is_checked;
}

#endif
