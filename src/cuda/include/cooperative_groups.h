/* Cooperative groups: a block, its tiles of up to a warp, and the threads of a warp that are together. */
#ifndef FERRY_CUDA_COOPERATIVE_GROUPS_H
#define FERRY_CUDA_COOPERATIVE_GROUPS_H

#include "cuda_runtime.h"

#ifdef __CUDA__

#define FERRY_CUDA_METHOD_ __device__ FERRY_CUDA_INLINE_

namespace cooperative_groups
{
namespace details
{
FERRY_CUDA_DEVICE_ unsigned rank_in_block()
{
    return (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
}

FERRY_CUDA_DEVICE_ unsigned lane()
{
    return rank_in_block() % 32;
}

/* The lanes of this thread's tile. */
FERRY_CUDA_DEVICE_ unsigned tile_lanes(unsigned size)
{
    return size >= 32 ? ~0u : ((1u << size) - 1) << (lane() & ~(size - 1));
}

/* Moves a value of any type between threads, a word at a time. */
template <class T, class Move> FERRY_CUDA_DEVICE_ T by_words(T value, Move move)
{
    unsigned words[(sizeof(T) + 3) / 4] = {};
    __builtin_memcpy(words, &value, sizeof value);
#pragma unroll
    for (unsigned &word : words)
        word = move(word);
    __builtin_memcpy((void *)&value, words, sizeof value);
    return value;
}
} // namespace details

/* clang-format off */

/* Any of the groups below, for a function that takes them all. */
class thread_group
{
  public:
    FERRY_CUDA_METHOD_ thread_group(unsigned lanes, unsigned rank, unsigned count) : lanes_(lanes), rank_(rank), count_(count) {}
    FERRY_CUDA_METHOD_ void sync() const { lanes_ ? __syncwarp(lanes_) : __syncthreads(); }
    FERRY_CUDA_METHOD_ unsigned thread_rank() const { return rank_; }
    FERRY_CUDA_METHOD_ unsigned num_threads() const { return count_; }
    FERRY_CUDA_METHOD_ unsigned size() const { return count_; }

  protected:
    unsigned lanes_; /* 0 for a block */
    unsigned rank_;
    unsigned count_;
};

class thread_block : public thread_group
{
  public:
    FERRY_CUDA_METHOD_ thread_block() : thread_group(0, thread_rank(), size()) {}
    static FERRY_CUDA_METHOD_ void sync() { __syncthreads(); }
    static FERRY_CUDA_METHOD_ unsigned thread_rank() { return details::rank_in_block(); }
    static FERRY_CUDA_METHOD_ unsigned num_threads() { return blockDim.x * blockDim.y * blockDim.z; }
    static FERRY_CUDA_METHOD_ unsigned size() { return num_threads(); }
    static FERRY_CUDA_METHOD_ dim3 group_index() { return dim3(blockIdx.x, blockIdx.y, blockIdx.z); }
    static FERRY_CUDA_METHOD_ dim3 thread_index() { return dim3(threadIdx.x, threadIdx.y, threadIdx.z); }
    static FERRY_CUDA_METHOD_ dim3 dim_threads() { return dim3(blockDim.x, blockDim.y, blockDim.z); }
    static FERRY_CUDA_METHOD_ dim3 group_dim() { return dim_threads(); }
};

class grid_group
{
  public:
    void sync() const __attribute__((device, unavailable("OpenCL does not run all blocks at once. Split the kernel in two.")));
    static FERRY_CUDA_METHOD_ dim3 block_index() { return thread_block::group_index(); }
    static FERRY_CUDA_METHOD_ dim3 dim_blocks() { return dim3(gridDim.x, gridDim.y, gridDim.z); }
    static FERRY_CUDA_METHOD_ dim3 group_dim() { return dim_blocks(); }
    static FERRY_CUDA_METHOD_ unsigned long long num_blocks() { return 1ULL * gridDim.x * gridDim.y * gridDim.z; }
    static FERRY_CUDA_METHOD_ unsigned long long num_threads() { return num_blocks() * thread_block::size(); }
    static FERRY_CUDA_METHOD_ unsigned long long size() { return num_threads(); }
    static FERRY_CUDA_METHOD_ unsigned long long block_rank()
    {
        return (1ULL * blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    }
    static FERRY_CUDA_METHOD_ unsigned long long thread_rank()
    {
        return block_rank() * thread_block::size() + thread_block::thread_rank();
    }
};

template <unsigned Size, class Parent = void> class thread_block_tile : public thread_group
{
    static_assert(Size >= 1 && Size <= 32 && (Size & (Size - 1)) == 0,
                  "In Ferry a tile has 1, 2, 4, 8, 16 or 32 threads. For more, use the block and shared memory.");

  public:
    FERRY_CUDA_METHOD_ thread_block_tile(unsigned index, unsigned tiles)
        : thread_group(details::tile_lanes(Size), thread_rank(), Size), index_(index), tiles_(tiles) {}
    template <class Other> FERRY_CUDA_METHOD_ thread_block_tile(const thread_block_tile<Size, Other> &tile)
        : thread_block_tile(tile.meta_group_rank(), tile.meta_group_size()) {}

    static FERRY_CUDA_METHOD_ void sync() { __syncwarp(details::tile_lanes(Size)); }
    static FERRY_CUDA_METHOD_ unsigned thread_rank() { return details::rank_in_block() % Size; }
    static FERRY_CUDA_METHOD_ constexpr unsigned num_threads() { return Size; }
    static FERRY_CUDA_METHOD_ constexpr unsigned size() { return Size; }
    FERRY_CUDA_METHOD_ unsigned meta_group_rank() const { return index_; }
    FERRY_CUDA_METHOD_ unsigned meta_group_size() const { return tiles_; }

#define FERRY_CUDA_TILE_SHUFFLE_(name) \
    template <class T> FERRY_CUDA_METHOD_ T name(T value, unsigned lane) const \
    { \
        return details::by_words(value, [=](unsigned word) { return __##name##_sync(details::tile_lanes(Size), word, lane, Size); }); \
    }
    FERRY_CUDA_TILE_SHUFFLE_(shfl)
    FERRY_CUDA_TILE_SHUFFLE_(shfl_up)
    FERRY_CUDA_TILE_SHUFFLE_(shfl_down)
    FERRY_CUDA_TILE_SHUFFLE_(shfl_xor)
    FERRY_CUDA_METHOD_ int any(int holds) const { return __any_sync(lanes_, holds); }
    FERRY_CUDA_METHOD_ int all(int holds) const { return __all_sync(lanes_, holds); }
    FERRY_CUDA_METHOD_ unsigned ballot(int holds) const { return by_rank(__ballot_sync(lanes_, holds)); }
    template <class T> FERRY_CUDA_METHOD_ unsigned match_any(T value) const { return by_rank(__match_any_sync(lanes_, value)); }
    template <class T> FERRY_CUDA_METHOD_ unsigned match_all(T value, int &agree) const
    {
        return by_rank(__match_all_sync(lanes_, value, &agree));
    }

  private:
    FERRY_CUDA_METHOD_ unsigned by_rank(unsigned lanes) const { return (lanes & lanes_) >> (details::lane() & ~(Size - 1)); }
    unsigned index_;
    unsigned tiles_;
};

class coalesced_group : public thread_group
{
  public:
    FERRY_CUDA_METHOD_ explicit coalesced_group(unsigned lanes, unsigned index = 0, unsigned groups = 1)
        : thread_group(lanes, __popc(lanes & ((1u << details::lane()) - 1)), __popc(lanes)), index_(index), groups_(groups) {}

    FERRY_CUDA_METHOD_ void sync() const { __syncwarp(lanes_); }
    FERRY_CUDA_METHOD_ unsigned meta_group_rank() const { return index_; }
    FERRY_CUDA_METHOD_ unsigned meta_group_size() const { return groups_; }
    template <class T> FERRY_CUDA_METHOD_ T shfl(T value, unsigned rank) const
    {
        const unsigned lanes = lanes_;
        const int lane = (int)__fns(lanes, 0, (int)(rank % count_) + 1);
        return details::by_words(value, [=](unsigned word) { return __shfl_sync(lanes, word, lane); });
    }
    template <class T> FERRY_CUDA_METHOD_ T shfl_up(T value, unsigned by) const { return shfl(value, by <= rank_ ? rank_ - by : rank_); }
    template <class T> FERRY_CUDA_METHOD_ T shfl_down(T value, unsigned by) const
    {
        return shfl(value, by < count_ - rank_ ? rank_ + by : rank_);
    }
    FERRY_CUDA_METHOD_ int any(int holds) const { return __any_sync(lanes_, holds); }
    FERRY_CUDA_METHOD_ int all(int holds) const { return __all_sync(lanes_, holds); }
    FERRY_CUDA_METHOD_ unsigned ballot(int holds) const { return by_rank(__ballot_sync(lanes_, holds)); }
    template <class T> FERRY_CUDA_METHOD_ unsigned match_any(T value) const { return by_rank(__match_any_sync(lanes_, value)); }

  private:
    FERRY_CUDA_METHOD_ unsigned by_rank(unsigned lanes) const
    {
        unsigned ranks = 0;
        for (unsigned rest = lanes_, rank = 0; rest; rest &= rest - 1, rank++)
            ranks |= lanes & rest & (0 - rest) ? 1u << rank : 0;
        return ranks;
    }
    unsigned index_;
    unsigned groups_;
};

FERRY_CUDA_DEVICE_ thread_block this_thread_block() { return thread_block(); }
FERRY_CUDA_DEVICE_ grid_group this_grid() { return grid_group(); }
FERRY_CUDA_DEVICE_ thread_block_tile<1> this_thread() { return thread_block_tile<1>(details::rank_in_block(), thread_block::size()); }
FERRY_CUDA_DEVICE_ coalesced_group coalesced_threads() { return coalesced_group(__activemask()); }
template <class Group> FERRY_CUDA_DEVICE_ void sync(const Group &group) { group.sync(); }
/* clang-format on */

template <unsigned Size> FERRY_CUDA_DEVICE_ thread_block_tile<Size, thread_block> tiled_partition(const thread_block &)
{
    return {details::rank_in_block() / Size, (thread_block::size() + Size - 1) / Size};
}

template <unsigned Size, unsigned Whole, class Parent>
FERRY_CUDA_DEVICE_ thread_block_tile<Size, thread_block_tile<Whole, Parent>>
tiled_partition(const thread_block_tile<Whole, Parent> &whole)
{
    return {whole.thread_rank() / Size, Whole / Size};
}

/* Of a block or a tile. `size` is a power of two up to 32. */
FERRY_CUDA_DEVICE_ thread_group tiled_partition(const thread_group &, unsigned size)
{
    return thread_group(details::tile_lanes(size), details::rank_in_block() % size, size);
}

__device__ thread_group tiled_partition(const coalesced_group &, unsigned)
    __attribute__((unavailable("Ferry makes tiles of blocks and of tiles only.")));

/* The groups are numbered in the order of their first threads. */
template <unsigned Size, class Parent, class Label>
FERRY_CUDA_DEVICE_ coalesced_group labeled_partition(const thread_block_tile<Size, Parent> &, Label label)
{
    const unsigned tile = details::tile_lanes(Size);
    const unsigned alike = __match_any_sync(tile, label);
    const unsigned first = alike & (0 - alike);
    const unsigned firsts = __ballot_sync(tile, first == 1u << details::lane()) & tile;
    return coalesced_group(alike, __popc(firsts & (first - 1)), __popc(firsts));
}

/* If there are two groups, that of `false` comes first. */
template <unsigned Size, class Parent>
FERRY_CUDA_DEVICE_ coalesced_group binary_partition(const thread_block_tile<Size, Parent> &, bool side)
{
    const unsigned tile = details::tile_lanes(Size);
    const unsigned alike = __match_any_sync(tile, (int)side);
    return alike == tile ? coalesced_group(alike) : coalesced_group(alike, side, 2);
}

template <unsigned Size, class Parent>
FERRY_CUDA_DEVICE_ coalesced_group labeled_partition(const thread_block_tile<Size, Parent> &tile, bool label)
{
    return binary_partition(tile, label);
}
} // namespace cooperative_groups

#endif

#endif
