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
