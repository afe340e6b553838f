#include <ferry/atomic.h>

#define UPDATE(T, address, value)                       \
    ferry_atomic_add((global T *)(address), value);     \
    ferry_atomic_min((global T *)(address) + 1, value); \
    ferry_atomic_max((global T *)(address) + 2, value); \
    ferry_atomic_add((local T *)shared, value)

kernel void use_atomic(global ulong *wide, global uint *words)
{
    local ulong shared[1];
    const uint mine = ferry_load_acquire(words) + ferry_load_relaxed(words + 1);
    UPDATE(int, wide, mine);
    UPDATE(float, wide + 4, mine);
#if FERRY_HAS_ATOMICS_64
    UPDATE(long, wide + 8, mine);
#ifdef cl_khr_fp64
    UPDATE(double, wide + 12, mine);
#endif
#endif
    barrier(CLK_LOCAL_MEM_FENCE);
    ferry_store_relaxed64(wide + 16, shared[0] + ferry_load_relaxed64(wide + 17));
    ferry_store_relaxed(words + 2, mine);
    ferry_store_release(words + 3, mine);
}
