#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
#define CASE(name)                                                               \
    static void name##_in(global uint *out, uint all, uint thread);              \
    kernel void name(global uint *out)                                           \
    {                                                                            \
        name##_in(out + 2 * get_global_id(0), get_group_id(0), get_local_id(0)); \
    }                                                                            \
    static void name##_in(global uint *out, uint all, uint thread)

#include "branches.h"

#define ADD_PLACE(axis)                       \
    mine[axis] += get_global_id(axis);        \
    mine[3 + axis] += 1 + get_local_id(axis); \
    mine[6 + axis] += get_group_id(axis);     \
    mine[9 + axis] += 100 * get_num_groups(axis) + get_local_size(axis)

/* Adds what a thread knows of its place, in 12 words. */
kernel void columns(global uint *out, uint rounds)
{
    const size_t row =
        (get_global_id(2) - get_global_offset(2)) * get_global_size(1) + get_global_id(1) - get_global_offset(1);
    global uint *mine = out + 12 * (row * get_global_size(0) + get_global_id(0) - get_global_offset(0));
    ADD_PLACE(0);
    ADD_PLACE(1);
    ADD_PLACE(2);
    for (uint k = 0; k < rounds; k++)
        WAIT;
}

static inline void add_up(local uint *values);

static inline void add_up(local uint *values)
{
    const uint thread = get_local_id(0);
    for (uint apart = get_local_size(0) / 2; apart > 0; apart /= 2) {
        WAIT;
        if (thread < apart)
            values[thread] += values[thread + apart];
    }
    WAIT;
}

static __attribute__((noinline)) uint element(local const uint *values, uint index)
{
    return values[index];
}

typedef struct {
    local uint *values;
} view;

static __attribute__((noinline)) uint element_of_view(view seen, uint index)
{
    return seen.values[index];
}

/* Each helper gets the same array from every call. */
kernel void with_helpers(global uint *out)
{
    local uint values[8];
    const uint thread = get_local_id(0);
    global uint *mine = out + 4 * get_global_id(0);
    values[thread] = get_global_id(0);
    mine[0] = element(values, thread);
    mine[1] = element_of_view((view){values}, thread);
    add_up(values);
    mine[2] = values[0];
    WAIT;
    values[thread] = 1;
    add_up(values);
    mine[3] = values[0];
}

/* Thread t of the block adds up the gaps from each of its elements to the next zero. */
kernel void in_pairs(global uint *out, global const uint *in)
{
    uint total = 0;
    for (uint i = get_local_id(0); i < 2 * get_local_size(0); i += get_local_size(0)) {
        uint gap = 0;
        do
            gap += 2;
        while (in[i + gap] != 0);
        WAIT;
        total += gap;
    }
    out[get_global_id(0)] = total;
}

/* `kept` comes into the join straight from a barrier. */
kernel void search_after_a_barrier(global int *out, global const int *in)
{
    local int threads[8];
    const int thread = get_local_id(0);
    int kept = 0;
    if (get_group_id(0) > 0) {
        threads[thread] = thread;
        WAIT;
        kept = threads[3];
        WAIT;
    }
    int gap = 0;
    while (in[thread + gap] != 0)
        gap++;
    out[get_global_id(0)] = kept + gap;
}
