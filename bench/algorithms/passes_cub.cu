#include "algorithms/passes_peer.h"
#include "support/cuda.h"

#include <cub/cub.cuh>

namespace
{

uint32_t *in, *out, *selected;
void *temporary;
constexpr size_t temporary_bytes = size_t{64} << 20;

void finish(cudaError_t error)
{
    cuda_ok(error);
    cuda_ok(cudaStreamSynchronize(nullptr));
}

bool load(const ferry_device_info *device, const uint32_t *data, size_t n)
{
    if (!cuda_choose(device))
        return false;
    cuda_ok(cudaMalloc(&in, n * sizeof *in));
    cuda_ok(cudaMalloc(&out, n * sizeof *out));
    cuda_ok(cudaMalloc(&selected, sizeof *selected));
    cuda_ok(cudaMalloc(&temporary, temporary_bytes));
    finish(cudaMemcpy(in, data, n * sizeof *in, cudaMemcpyHostToDevice));
    return true;
}

void sum(size_t n)
{
    size_t bytes = temporary_bytes;
    finish(cub::DeviceReduce::Sum(temporary, bytes, in, out, static_cast<int>(n)));
}

void prefix_sum(size_t n)
{
    size_t bytes = temporary_bytes;
    finish(cub::DeviceScan::ExclusiveSum(temporary, bytes, in, out, static_cast<int>(n)));
}

struct is_below {
    uint32_t threshold;
    __device__ bool operator()(uint32_t x) const
    {
        return x < threshold;
    }
};

void select_below(size_t n, uint32_t threshold)
{
    size_t bytes = temporary_bytes;
    finish(cub::DeviceSelect::If(temporary, bytes, in, out, selected, static_cast<int>(n), is_below{threshold}));
}

struct affine {
    __device__ uint32_t operator()(uint32_t x) const
    {
        return 3 * x + 1;
    }
};

void map(size_t n)
{
    finish(cub::DeviceTransform::Transform(in, out, static_cast<int>(n), affine{}));
}

void read_out(uint32_t *to, size_t n)
{
    cuda_ok(cudaMemcpy(to, out, n * sizeof *to, cudaMemcpyDeviceToHost));
}

void unload()
{
    for (void *memory : std::initializer_list<void *>{in, out, selected, temporary})
        cuda_ok(cudaFree(memory));
}

} // namespace

const passes_peer passes_of_cub = {"CUB", load, sum, prefix_sum, select_below, map, read_out, unload};
