/* For ferry_replay_while: the test that src/signature/condition.h puts at the start of a kernel. In the first kernel of
 * a pass, one thread also copies the condition to `latch`, which the later kernels test. */
static inline __attribute__((always_inline)) bool ferry_goes_on(global const uint *condition, global uint *latch,
                                                                uint latches)
{
    const uint go = *condition;
    if (latches && get_global_id(0) == get_global_offset(0) && get_global_id(1) == get_global_offset(1) &&
        get_global_id(2) == get_global_offset(2))
        *latch = go;
    return go != 0;
}
