#define WAIT barrier(CLK_LOCAL_MEM_FENCE)
#define CASE(name)                                                               \
    static void name##_in(global uint *out, uint all, uint thread);              \
    kernel void name(global uint *out)                                           \
    {                                                                            \
        name##_in(out + 2 * get_global_id(0), get_group_id(0), get_local_id(0)); \
    }                                                                            \
    static void name##_in(global uint *out, uint all, uint thread)

#include "branches.h"
