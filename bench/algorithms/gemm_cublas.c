/* cuBLAS as a peer of gemm.c. */
#include "algorithms/gemm_peer.h"

#include "support/cuda_c.h"

#include <cublas_v2.h>

static struct {
    cublasHandle_t handle;
    gemm_problem problem;
    void *a, *b, *c;
} peer;

/* The default math mode uses no TF32. It would add the parts of a split in halves, which Ferry never does. */
static const char *open_cublas(const ferry_device *same_as)
{
    const bool is_nvidia = ferry_device_describe(same_as)->ptx_architecture > 0;
    if (!is_nvidia || cublasCreate(&peer.handle) != CUBLAS_STATUS_SUCCESS)
        return NULL;
    cuda_ok(cublasSetMathMode(peer.handle, CUBLAS_MATH_DISALLOW_REDUCED_PRECISION_REDUCTION));
    return "cuBLAS";
}

static void load(const gemm_problem *problem, const void *a, const void *b)
{
    peer.problem = *problem;
    peer.a = cuda_upload(a, gemm_bytes(problem, problem->m, problem->k));
    peer.b = cuda_upload(b, gemm_bytes(problem, problem->k, problem->n));
    peer.c = cuda_upload(NULL, gemm_bytes(problem, problem->m, problem->n));
}

/* cuBLAS is column-major, so it gets the operands in the other order. */
static cublasStatus_t multiply(const gemm_problem *p)
{
    const int m = (int)p->m;
    const int n = (int)p->n;
    const int k = (int)p->k;
    const int count = (int)p->batches;
    const int right_pitch = p->transpose_a ? m : k;
    const int left_pitch = p->transpose_b ? k : n;
    const cublasOperation_t on_a = p->transpose_a ? CUBLAS_OP_T : CUBLAS_OP_N;
    const cublasOperation_t on_b = p->transpose_b ? CUBLAS_OP_T : CUBLAS_OP_N;
    const long long stride_a = (long long)m * k;
    const long long stride_b = (long long)k * n;
    const long long stride_c = (long long)m * n;
    if (p->type == FERRY_F16 || p->type == FERRY_BF16) {
        const cudaDataType type = p->type == FERRY_F16 ? CUDA_R_16F : CUDA_R_16BF;
        return cublasGemmStridedBatchedEx(peer.handle, on_b, on_a, n, m, k, &(float){1}, peer.b, type, left_pitch,
                                          stride_b, peer.a, type, right_pitch, stride_a, &(float){0}, peer.c, type, n,
                                          stride_c, count, CUBLAS_COMPUTE_32F, CUBLAS_GEMM_DEFAULT);
    }
    if (p->type == FERRY_COMPLEX_F32)
        return cublasCgemmStridedBatched(peer.handle, on_b, on_a, n, m, k, &(cuComplex){1, 0}, peer.b, left_pitch,
                                         stride_b, peer.a, right_pitch, stride_a, &(cuComplex){0, 0}, peer.c, n,
                                         stride_c, count);
    if (p->type == FERRY_COMPLEX_F64)
        return cublasZgemmStridedBatched(peer.handle, on_b, on_a, n, m, k, &(cuDoubleComplex){1, 0}, peer.b, left_pitch,
                                         stride_b, peer.a, right_pitch, stride_a, &(cuDoubleComplex){0, 0}, peer.c, n,
                                         stride_c, count);
    if (p->type == FERRY_F64)
        return cublasDgemmStridedBatched(peer.handle, on_b, on_a, n, m, k, &(double){1}, peer.b, left_pitch, stride_b,
                                         peer.a, right_pitch, stride_a, &(double){0}, peer.c, n, stride_c, count);
    if (count > 1)
        return cublasSgemmStridedBatched(peer.handle, on_b, on_a, n, m, k, &(float){1}, peer.b, left_pitch, stride_b,
                                         peer.a, right_pitch, stride_a, &(float){0}, peer.c, n, stride_c, count);
    return cublasSgemm(peer.handle, on_b, on_a, n, m, k, &(float){1}, peer.b, left_pitch, peer.a, right_pitch,
                       &(float){0}, peer.c, n);
}

static void run(size_t times)
{
    for (size_t i = 0; i < times; i++)
        cuda_ok(multiply(&peer.problem));
    cuda_ok(cudaDeviceSynchronize());
}

static void unload(void *c)
{
    cuda_ok(cudaMemcpy(c, peer.c, gemm_bytes(&peer.problem, peer.problem.m, peer.problem.n), cudaMemcpyDeviceToHost));
    cuda_ok(cudaFree(peer.a));
    cuda_ok(cudaFree(peer.b));
    cuda_ok(cudaFree(peer.c));
}

static void close_cublas(void)
{
    cuda_ok(cublasDestroy(peer.handle));
}

const gemm_peer cublas_peer = {open_cublas, load, run, unload, close_cublas, {0.8, 0}, 0, true};
