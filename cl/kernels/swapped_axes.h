/* For src/launch/columns.c: a program that follows this sees x and FERRY_SWAPPED_AXIS, which is 1 or 2, exchanged. */
__attribute__((always_inline)) uint __ferry_swapped(uint axis)
{
    return axis == 0 ? FERRY_SWAPPED_AXIS : axis == FERRY_SWAPPED_AXIS ? 0 : axis;
}

#define get_global_id(axis) get_global_id(__ferry_swapped(axis))
#define get_global_size(axis) get_global_size(__ferry_swapped(axis))
#define get_global_offset(axis) get_global_offset(__ferry_swapped(axis))
#define get_local_id(axis) get_local_id(__ferry_swapped(axis))
#define get_local_size(axis) get_local_size(__ferry_swapped(axis))
#define get_enqueued_local_size(axis) get_enqueued_local_size(__ferry_swapped(axis))
#define get_group_id(axis) get_group_id(__ferry_swapped(axis))
#define get_num_groups(axis) get_num_groups(__ferry_swapped(axis))

/* The linear index in a block stays as it is, since only sides of 1 lie before the one that moves. */
#define FERRY_FROM_OFFSET_(axis) (get_global_id(axis) - get_global_offset(axis))
#define get_global_linear_id() \
    ((FERRY_FROM_OFFSET_(2) * get_global_size(1) + FERRY_FROM_OFFSET_(1)) * get_global_size(0) + FERRY_FROM_OFFSET_(0))

#if FERRY_SWAPPED_AXIS == 1
#define reqd_work_group_size(x, y, z) reqd_work_group_size(y, x, z)
#else
#define reqd_work_group_size(x, y, z) reqd_work_group_size(z, y, x)
#endif
