#include "algorithms/keys_peer.h"
#include "algorithms/sort_cuda.h"

#include <cub/device/device_reduce.cuh>
#include <cub/device/device_run_length_encode.cuh>
#include <cub/device/device_scan.cuh>
#include <cub/device/device_select.cuh>
#include <thrust/binary_search.h>
#include <thrust/execution_policy.h>

namespace
{

struct keyed {
    keys_problem problem;
    device_array<uint32_t> keys, values, out, out_keys, runs;
    device_array<char> temporary;

    explicit keyed(const keys_problem &given) : problem(given)
    {
        keys.allocate(problem.count, problem.keys);
        values.allocate(problem.count, problem.values);
        out.allocate(problem.count);
        out_keys.allocate(problem.count);
        runs.allocate(1);
        cuda_ok(queue());
        temporary.allocate(temporary.bytes + 1);
    }

    cudaError_t queue()
    {
        const int n = static_cast<int>(problem.count);
        const float *reals = reinterpret_cast<float *>(values.data);
        float *totals = reinterpret_cast<float *>(out.data);
        switch (problem.call) {
        case KEYS_REDUCE:
            return cub::DeviceReduce::ReduceByKey(temporary.data, temporary.bytes, keys.data, out_keys.data, reals,
                                                  totals, runs.data, cuda::std::plus<>(), n);
        case KEYS_SCAN:
            return cub::DeviceScan::InclusiveSumByKey(temporary.data, temporary.bytes, keys.data, reals, totals, n);
        case KEYS_LENGTHS:
            return cub::DeviceRunLengthEncode::Encode(temporary.data, temporary.bytes, keys.data, out_keys.data,
                                                      out.data, runs.data, n);
        case KEYS_UNIQUE:
            return cub::DeviceSelect::Unique(temporary.data, temporary.bytes, keys.data, out_keys.data, runs.data, n);
        default:
            thrust::lower_bound(thrust::cuda::par_nosync, keys.data, keys.data + n, values.data, values.data + n,
                                out.data);
            return cudaSuccess;
        }
    }

    static void run(void *context)
    {
        keyed &self = *static_cast<keyed *>(context);
        for (size_t i = 0; i < self.problem.times; i++)
            cuda_ok(self.queue());
        cuda_ok(cudaDeviceSynchronize());
    }

    static void finish(void *context, void *out, uint32_t *out_keys)
    {
        keyed *self = static_cast<keyed *>(context);
        cuda_ok(cudaMemcpy(out, self->out.data, self->out.bytes, cudaMemcpyDeviceToHost));
        cuda_ok(cudaMemcpy(out_keys, self->out_keys.data, self->out_keys.bytes, cudaMemcpyDeviceToHost));
        delete self;
    }
};

} // namespace

keys_peer keys_with_cub(const keys_problem *problem, const ferry_device_info *device)
{
    if (!cuda_choose(device))
        return {};
    return {{problem->call == KEYS_SEARCH ? "Thrust" : "CUB", keyed::run, new keyed(*problem), keyed::run},
            keyed::finish};
}
