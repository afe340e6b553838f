/* Part of <ferry/warp.h>: sub-groups. FERRY_WARP_SUB_GROUPS is their width. */

#if defined(cl_khr_subgroups) && !defined(cl_intel_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if defined(__AMDGCN_WAVEFRONT_SIZE) && __AMDGCN_WAVEFRONT_SIZE != FERRY_WARP_SIZE
#error "The compiler's wavefront is not as wide as the device reports. Set FERRY_FAMILY=portable."
#endif

FERRY_INLINE uint ferry_warp_shuffle(ferry_warp warp, uint value, uint lane)
{
#if defined(cl_intel_subgroups)
    return intel_sub_group_shuffle(value, lane);
#elif defined(__AMDGCN__)
    return (uint)__builtin_amdgcn_ds_bpermute((int)(lane * 4), (int)value);
#else
    return sub_group_shuffle(value, lane);
#endif
}

FERRY_INLINE uint ferry_warp_shuffle_up(ferry_warp warp, uint value, uint delta)
{
    const uint lane = ferry_warp_lane();
    return ferry_warp_shuffle(warp, value, lane >= delta ? lane - delta : lane);
}

FERRY_INLINE ferry_warp_mask ferry_warp_ballot(ferry_warp warp, bool holds)
{
#if defined(__AMDGCN__)
    return (ferry_warp_mask)__builtin_amdgcn_uicmp((uint)holds, 0, 33 /* not equal */);
#elif defined(cl_khr_subgroup_ballot) && __OPENCL_C_VERSION__ >= 200
    const uint4 lanes = sub_group_ballot(holds);
    return (ferry_warp_mask)upsample(lanes.y, lanes.x);
#else
    return sub_group_reduce_add((ferry_warp_mask)holds << ferry_warp_lane());
#endif
}

FERRY_INLINE uint ferry_warp_prefix_sum(ferry_warp warp, uint value)
{
    return sub_group_scan_inclusive_add(value);
}

FERRY_INLINE uint ferry_warp_sum(ferry_warp warp, uint value)
{
    return sub_group_reduce_add(value);
}

FERRY_INLINE void ferry_warp_sync(void)
{
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}
