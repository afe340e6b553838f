/* Part of <ferry/warp.h>: sub-groups. FERRY_WARP_SUB_GROUPS is their width. */

#if defined(cl_khr_subgroups) && !defined(cl_intel_subgroups)
#pragma OPENCL EXTENSION cl_khr_subgroups : enable
#endif

#if defined(__AMDGCN_WAVEFRONT_SIZE) && __AMDGCN_WAVEFRONT_SIZE != FERRY_WARP_SIZE
#error "The compiler's wavefront is not as wide as the device reports. Set FERRY_FAMILY=portable."
#elif defined(__AMDGCN__) && !defined(__AMDGCN_WAVEFRONT_SIZE)
/* Newer compilers have no such macro, and know the width only as they optimise. Without that, the kernel stops. */
__attribute__((error("The compiler's wavefront is not as wide as the device reports. Set FERRY_FAMILY=portable."))) void
ferry_refuse_wavefront_(void);

FERRY_INLINE void ferry_check_wavefront_(void)
{
    const uint lanes = __builtin_amdgcn_wavefrontsize();
    if (__builtin_constant_p(lanes) && lanes != FERRY_WARP_SIZE)
        ferry_refuse_wavefront_();
    if (lanes != FERRY_WARP_SIZE)
        __builtin_trap();
}
#define FERRY_CHECK_WAVEFRONT_() ferry_check_wavefront_()
#endif
#ifndef FERRY_CHECK_WAVEFRONT_
#define FERRY_CHECK_WAVEFRONT_()
#endif

FERRY_INLINE uint ferry_warp_read_(ferry_warp warp, uint word, uint lane)
{
    FERRY_CHECK_WAVEFRONT_();
#if defined(cl_intel_subgroups)
    return intel_sub_group_shuffle(word, lane);
#elif defined(__AMDGCN__)
    return (uint)__builtin_amdgcn_ds_bpermute((int)(lane * 4), (int)word);
#else
    return sub_group_shuffle(word, lane);
#endif
}

FERRY_INLINE ferry_warp_mask ferry_warp_ballot(ferry_warp warp, bool holds)
{
    FERRY_CHECK_WAVEFRONT_();
#if defined(__AMDGCN__)
    return (ferry_warp_mask)__builtin_amdgcn_uicmp((uint)holds, 0, 33 /* not equal */);
#elif defined(cl_khr_subgroup_ballot) && __OPENCL_C_VERSION__ >= 200
    const uint4 lanes = sub_group_ballot(holds);
    return (ferry_warp_mask)upsample(lanes.y, lanes.x);
#else
    return sub_group_reduce_add((ferry_warp_mask)holds << ferry_warp_lane());
#endif
}

FERRY_INLINE ferry_warp_mask ferry_warp_match(ferry_warp warp, uint value, uint bits)
{
    ferry_warp_mask same = ~(ferry_warp_mask)0 >> (8 * sizeof same - 1 - ferry_warp_last_lane());
    FERRY_UNROLL_
    for (uint bit = 0; bit < bits; bit++) {
        const bool is_set = (value & 1U << bit) != 0;
        const ferry_warp_mask set = ferry_warp_ballot(warp, is_set);
        same &= is_set ? set : ~set;
    }
    return same;
}

FERRY_INLINE void ferry_warp_sync(void)
{
    sub_group_barrier(CLK_LOCAL_MEM_FENCE);
}

#define FERRY_BUILT_IN_sum_(kind) sub_group_##kind##_add
#define FERRY_BUILT_IN_min_(kind) sub_group_##kind##_min
#define FERRY_BUILT_IN_max_(kind) sub_group_##kind##_max
#define FERRY_BUILT_IN_(NAME, T, kind) \
    FERRY_CHECK_WAVEFRONT_();          \
    return (T)FERRY_BUILT_IN##NAME##_(kind)(+value)
#define FERRY_REDUCE_NUMBER_(NAME, T, combine, identity) FERRY_BUILT_IN_(NAME, T, reduce)
#define FERRY_PREFIX_NUMBER_(NAME, T, combine, identity) FERRY_BUILT_IN_(NAME, T, scan_inclusive)
