/* Reductions and scans over a tile or a coalesced group. */
#ifndef FERRY_CUDA_COOPERATIVE_GROUPS_REDUCE_H
#define FERRY_CUDA_COOPERATIVE_GROUPS_REDUCE_H

#include "../cooperative_groups.h"

#ifdef __CUDA__

namespace cooperative_groups
{
#define FERRY_CUDA_GROUP_OPERATION_(name, ...)          \
    template <class T> struct name {                    \
        FERRY_CUDA_METHOD_ T operator()(T a, T b) const \
        {                                               \
            return __VA_ARGS__;                         \
        }                                               \
    };
/* clang-format off */
FERRY_CUDA_GROUP_OPERATION_(plus, a + b)
FERRY_CUDA_GROUP_OPERATION_(less, b < a ? b : a)
FERRY_CUDA_GROUP_OPERATION_(greater, a < b ? b : a)
FERRY_CUDA_GROUP_OPERATION_(bit_and, a & b)
FERRY_CUDA_GROUP_OPERATION_(bit_or, a | b)
FERRY_CUDA_GROUP_OPERATION_(bit_xor, a ^ b)
/* clang-format on */

template <class Group, class T, class Operation = plus<T>>
FERRY_CUDA_DEVICE_ T inclusive_scan(const Group &group, T value, Operation operation = Operation())
{
    for (unsigned by = 1; by < group.size(); by *= 2) {
        const T earlier = group.shfl_up(value, by);
        if (by <= group.thread_rank())
            value = operation(earlier, value);
    }
    return value;
}

template <class Group, class T, class Operation = plus<T>>
FERRY_CUDA_DEVICE_ T exclusive_scan(const Group &group, T value, Operation operation = Operation())
{
    const T earlier = group.shfl_up(inclusive_scan(group, value, operation), 1);
    return group.thread_rank() == 0 ? T() : earlier;
}

template <unsigned Size, class Parent, class T, class Operation>
FERRY_CUDA_DEVICE_ T reduce(const thread_block_tile<Size, Parent> &tile, T value, Operation operation)
{
#pragma unroll
    for (unsigned by = Size / 2; by > 0; by /= 2)
        value = operation(value, tile.shfl_xor(value, by));
    return value;
}

template <class T, class Operation>
FERRY_CUDA_DEVICE_ T reduce(const coalesced_group &group, T value, Operation operation)
{
    return group.shfl(inclusive_scan(group, value, operation), group.size() - 1);
}
} // namespace cooperative_groups

#endif

#endif
