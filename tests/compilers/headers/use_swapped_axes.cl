/* What a launch of blocks that are one thread wide makes of a kernel on pocl. */
#define FERRY_SWAPPED_AXIS 1
#include <ferry/kernels/swapped_axes.h>

kernel __attribute__((reqd_work_group_size(1, 64, 1))) void use_swapped_axes(global uint *x)
{
    x[get_global_id(1) - get_global_offset(1)] = get_group_id(1) * get_local_size(1) + get_local_id(1);
}
