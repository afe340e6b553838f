#include "loops/solver_cuda.h"
#include "support/cuda.h"

#include <cub/block/block_reduce.cuh>
#include <cublas_v2.h>

#include <algorithm>

namespace
{

constexpr unsigned THREADS = 256;
constexpr unsigned FUSED_THREADS = 1024;

float *b, *x, *r, *p, *q;
float *numbers; /* rr for even steps, for odd ones, and pq */
float *partials[2];
float first_squares;
unsigned side, cells, fused_blocks;
cudaStream_t stream;
cublasHandle_t blas;
cudaGraphExec_t graphs[CUDA_BY_HAND + 1];

__device__ float stencil_at(const float *p, unsigned i, unsigned side, unsigned cells)
{
    const unsigned column = i & (side - 1);
    return 4 * p[i] - (column > 0 ? p[i - 1] : 0) - (column + 1 < side ? p[i + 1] : 0) - (i >= side ? p[i - side] : 0) -
           (i + side < cells ? p[i + side] : 0);
}

__global__ void stencil(float *q, const float *p, unsigned side, unsigned cells)
{
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    q[i] = stencil_at(p, i, side, cells);
}

__device__ float4 scaled_sum(float4 y, float a, float4 x)
{
    return {y.x + a * x.x, y.y + a * x.y, y.z + a * x.z, y.w + a * x.w};
}

/* out = y + sign * above / below * x */
__global__ void update(float4 *out, const float4 *y, const float4 *x, float sign, const float *above,
                       const float *below)
{
    const unsigned i = blockIdx.x * THREADS + threadIdx.x;
    out[i] = scaled_sum(y[i], sign * *above / *below, x[i]);
}

__device__ float block_sum(float own)
{
    using reducer = cub::BlockReduce<float, FUSED_THREADS>;
    __shared__ reducer::TempStorage room;
    __shared__ float total;
    own = reducer(room).Sum(own);
    if (threadIdx.x == 0)
        total = own;
    __syncthreads();
    return total;
}

__device__ float finish_sum(const float *partials, float *result)
{
    const float total = block_sum(threadIdx.x < gridDim.x ? partials[threadIdx.x] : 0);
    if (blockIdx.x == 0 && threadIdx.x == 0)
        *result = total;
    return total;
}

__device__ void leave_sum(float *partials, float own)
{
    own = block_sum(own);
    if (threadIdx.x == 0)
        partials[blockIdx.x] = own;
}

#define EACH_QUAD(i, cells) \
    for (unsigned i = blockIdx.x * FUSED_THREADS + threadIdx.x; (i) < (cells) / 4; (i) += gridDim.x * FUSED_THREADS)

__global__ void stencil_and_dot(float4 *__restrict__ q, const float *__restrict__ p, float *partials, unsigned side,
                                unsigned cells)
{
    float sum = 0;
    EACH_QUAD(i, cells)
    {
        float made[4];
        for (unsigned k = 0; k < 4; k++) {
            made[k] = stencil_at(p, 4 * i + k, side, cells);
            sum += made[k] * p[4 * i + k];
        }
        q[i] = {made[0], made[1], made[2], made[3]};
    }
    leave_sum(partials, sum);
}

__global__ void update_and_dot(float4 *r, const float4 *q, const float *rr, float *pq, const float *earlier,
                               float *partials, unsigned cells)
{
    const float alpha = *rr / finish_sum(earlier, pq);
    float sum = 0;
    EACH_QUAD(i, cells)
    {
        const float4 made = r[i] = scaled_sum(r[i], -alpha, q[i]);
        sum += made.x * made.x + made.y * made.y + made.z * made.z + made.w * made.w;
    }
    leave_sum(partials, sum);
}

__global__ void update_both(float4 *x, float4 *p, const float4 *r, const float *rr, const float *pq, float *next,
                            const float *earlier, unsigned cells)
{
    const float alpha = *rr / *pq, beta = finish_sum(earlier, next) / *rr;
    EACH_QUAD(i, cells)
    {
        const float4 old = p[i];
        x[i] = scaled_sum(x[i], alpha, old);
        p[i] = scaled_sum(r[i], beta, old);
    }
}

float4 *quads(float *numbers)
{
    return reinterpret_cast<float4 *>(numbers);
}

void blas_ok(cublasStatus_t status)
{
    bench_require(status == CUBLAS_STATUS_SUCCESS, "a call of cuBLAS succeeds");
}

void queue_step(unsigned step, bool by_hand)
{
    float *rr = numbers + step % 2, *next = numbers + (step + 1) % 2, *pq = numbers + 2;
    if (by_hand) {
        stencil_and_dot<<<fused_blocks, FUSED_THREADS, 0, stream>>>(quads(q), p, partials[0], side, cells);
        update_and_dot<<<fused_blocks, FUSED_THREADS, 0, stream>>>(quads(r), quads(q), rr, pq, partials[0], partials[1],
                                                                   cells);
        update_both<<<fused_blocks, FUSED_THREADS, 0, stream>>>(quads(x), quads(p), quads(r), rr, pq, next, partials[1],
                                                                cells);
        return;
    }
    const unsigned blocks = cells / 4 / THREADS;
    stencil<<<cells / THREADS, THREADS, 0, stream>>>(q, p, side, cells);
    blas_ok(cublasSdot(blas, static_cast<int>(cells), p, 1, q, 1, pq));
    update<<<blocks, THREADS, 0, stream>>>(quads(x), quads(x), quads(p), 1, rr, pq);
    update<<<blocks, THREADS, 0, stream>>>(quads(r), quads(r), quads(q), -1, rr, pq);
    blas_ok(cublasSdot(blas, static_cast<int>(cells), r, 1, r, 1, next));
    update<<<blocks, THREADS, 0, stream>>>(quads(p), quads(r), quads(p), 1, next, rr);
}

/* Two steps, after which the numbers are back in their places. */
cudaGraphExec_t capture(bool by_hand)
{
    cudaGraph_t graph;
    cudaGraphExec_t ready;
    cuda_ok(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    queue_step(0, by_hand);
    queue_step(1, by_hand);
    cuda_ok(cudaStreamEndCapture(stream, &graph));
    cuda_ok(cudaGraphInstantiate(&ready, graph));
    cuda_ok(cudaGraphDestroy(graph));
    return ready;
}

} // namespace

bool solver_cuda_load(const ferry_device_info *device, const float *on_host, unsigned grid_side, float squares)
{
    if (!cuda_choose(device))
        return false;
    side = grid_side;
    cells = side * side;
    first_squares = squares;
    fused_blocks = std::min(cells / 4 / FUSED_THREADS, 2 * device->compute_units);
    for (float **array : {&b, &x, &r, &p, &q, &numbers, &partials[0], &partials[1]})
        cuda_ok(cudaMalloc(array, cells * sizeof(float)));
    cuda_ok(cudaMemcpy(b, on_host, cells * sizeof(float), cudaMemcpyHostToDevice));
    if (!stream) {
        cuda_ok(cudaStreamCreate(&stream));
        blas_ok(cublasCreate(&blas));
        blas_ok(cublasSetStream(blas, stream));
        blas_ok(cublasSetPointerMode(blas, CUBLAS_POINTER_MODE_DEVICE));
        /* With room of its own, a captured dot product allocates nothing. */
        void *room;
        cuda_ok(cudaMalloc(&room, 32 << 20));
        blas_ok(cublasSetWorkspace(blas, room, 32 << 20));
    }
    solver_cuda_restart();
    solver_cuda_run(CUDA_CALLS, 2);
    graphs[CUDA_GRAPH] = capture(false);
    graphs[CUDA_BY_HAND] = capture(true);
    return true;
}

void solver_cuda_restart(void)
{
    cuda_ok(cudaMemset(x, 0, cells * sizeof(float)));
    cuda_ok(cudaMemcpy(r, b, cells * sizeof(float), cudaMemcpyDeviceToDevice));
    cuda_ok(cudaMemcpy(p, b, cells * sizeof(float), cudaMemcpyDeviceToDevice));
    cuda_ok(cudaMemcpy(numbers, &first_squares, sizeof(float), cudaMemcpyHostToDevice));
    cuda_ok(cudaDeviceSynchronize());
}

void solver_cuda_run(solver_cuda_form form, unsigned steps)
{
    for (unsigned step = 0; step < steps; step++) {
        if (form == CUDA_CALLS)
            queue_step(step, false);
        else if (step % 2 == 0)
            cuda_ok(cudaGraphLaunch(graphs[form], stream));
    }
    cuda_ok(cudaStreamSynchronize(stream));
}

float solver_cuda_read(float *on_host)
{
    float squares;
    cuda_ok(cudaMemcpy(on_host, x, cells * sizeof(float), cudaMemcpyDeviceToHost));
    cuda_ok(cudaMemcpy(&squares, numbers, sizeof squares, cudaMemcpyDeviceToHost));
    return squares;
}

void solver_cuda_unload(void)
{
    cuda_ok(cudaGraphExecDestroy(graphs[CUDA_GRAPH]));
    cuda_ok(cudaGraphExecDestroy(graphs[CUDA_BY_HAND]));
    for (float *array : {b, x, r, p, q, numbers, partials[0], partials[1]})
        cuda_ok(cudaFree(array));
}
