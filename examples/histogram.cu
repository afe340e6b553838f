/* An ordinary CUDA program, with nothing of Ferry's in it:   ferry cc -O2 histogram.cu -o histogram && ./histogram */
#include <cstdio>
#include <vector>

template <int bins> __global__ void count(const float *values, int n, unsigned *counts)
{
    __shared__ unsigned own[bins];
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        own[bin] = 0;
    __syncthreads();
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x)
        atomicAdd(&own[min(int(values[i] * bins), bins - 1)], 1);
    __syncthreads();
    for (int bin = threadIdx.x; bin < bins; bin += blockDim.x)
        atomicAdd(&counts[bin], own[bin]);
}

int main()
{
    constexpr int n = 1 << 16, bins = 16;
    std::vector<float> values(n);
    std::vector<unsigned> expected(bins), counts(bins);
    for (int i = 0; i < n; i++) {
        values[i] = float(i % 1000 * (i % 997)) / 1e6f;
        expected[int(values[i] * bins)]++;
    }

    float *device_values;
    unsigned *device_counts;
    cudaMalloc(&device_values, n * sizeof(float));
    cudaMalloc(&device_counts, bins * sizeof(unsigned));
    cudaMemcpy(device_values, values.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemset(device_counts, 0, bins * sizeof(unsigned));
    count<bins><<<32, 128>>>(device_values, n, device_counts);
    cudaMemcpy(counts.data(), device_counts, bins * sizeof(unsigned), cudaMemcpyDeviceToHost);
    cudaFree(device_values);
    cudaFree(device_counts);

    const bool is_right = cudaGetLastError() == cudaSuccess && counts == expected;
    printf("%u of %d values are in the first bin: %s\n", counts[0], n, is_right ? "right" : "WRONG");
    return is_right ? 0 : 1;
}
