/* As ferry_replay_while changes a kernel. */
#include <ferry/kernels/condition.h>

kernel void use_condition(global float *x, global const uint *condition, global uint *latch, uint latches)
{
    if (!ferry_goes_on(condition, latch, latches))
        return;
    x[get_global_id(0)] *= 2;
}
