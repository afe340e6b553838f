/* Usage: saxpy malloc|pinned COUNT OFFLOADS
 * A plain CUDA program, for nvcc and for `ferry cc`. Prints the median seconds of one offload: two allocations, two
 * uploads, the kernel, a download and two frees. */
#include <algorithm>
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

__global__ void saxpy(int n, float a, const float *x, float *y)
{
    const int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        y[i] = a * x[i] + y[i];
}

static float *allocate(size_t bytes, bool is_pinned)
{
    void *memory = nullptr;
    return (float *)(is_pinned ? (cudaMallocHost(&memory, bytes), memory) : malloc(bytes));
}

static double offload(int n, const float *x, float *y)
{
    const size_t bytes = n * sizeof(float);
    const auto start = std::chrono::steady_clock::now();
    float *device_x, *device_y;
    cudaMalloc(&device_x, bytes);
    cudaMalloc(&device_y, bytes);
    cudaMemcpy(device_x, x, bytes, cudaMemcpyHostToDevice);
    cudaMemcpy(device_y, y, bytes, cudaMemcpyHostToDevice);
    saxpy<<<(n + 255) / 256, 256>>>(n, 2, device_x, device_y);
    cudaMemcpy(y, device_y, bytes, cudaMemcpyDeviceToHost);
    cudaFree(device_x);
    cudaFree(device_y);
    return std::chrono::duration<double>(std::chrono::steady_clock::now() - start).count();
}

int main(int argc, char **argv)
{
    if (argc != 4)
        return 2;
    const bool is_pinned = strcmp(argv[1], "pinned") == 0;
    const int n = atoi(argv[2]), offloads = atoi(argv[3]);
    float *x = allocate(n * sizeof(float), is_pinned), *y = allocate(n * sizeof(float), is_pinned);
    if (!x || !y || offloads < 1 || cudaFree(nullptr) != cudaSuccess)
        return 1;
    for (int i = 0; i < n; i++) {
        x[i] = float(i % 1000);
        y[i] = float(i % 7);
    }

    std::vector<double> seconds;
    for (int pass = 0; pass < offloads; pass++)
        seconds.push_back(offload(n, x, y));
    for (int i = 0; i < n; i++)
        if (y[i] != float(2 * offloads * (i % 1000) + i % 7))
            return 1;
    std::sort(seconds.begin(), seconds.end());
    printf("%.9f\n", seconds[offloads / 2]);
    return cudaGetLastError() != cudaSuccess;
}
