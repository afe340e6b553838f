#include "algorithms/fft_peer.h"

#include <cuda_runtime_api.h>
#include <cufft.h>
#include <cufftXt.h>

#define cuda_ok(code) bench_require((code) == 0, "a CUDA call succeeds")

static struct {
    fft_workload workload;
    cufftHandle plan;
    void *in, *out;
} peer;

static const char *open_cufft(const ferry_device *same_as)
{
    return ferry_device_describe(same_as)->ptx_architecture > 0 && cudaFree(NULL) == cudaSuccess ? "cuFFT" : NULL;
}

static void load(const fft_workload *workload, const void *in)
{
    peer.workload = *workload;
    const ferry_type type = workload->type;
    cuda_ok(cudaMalloc(&peer.in, workload->in_bytes));
    cuda_ok(cudaMalloc(&peer.out, workload->out_bytes));
    cuda_ok(cudaMemcpy(peer.in, in, workload->in_bytes, cudaMemcpyHostToDevice));
    cuda_ok(cufftPlanMany(&peer.plan, workload->dimensions, peer.workload.sizes, NULL, 1, 0, NULL, 1, 0,
                          type == FERRY_F32           ? CUFFT_R2C
                          : type == FERRY_COMPLEX_F32 ? CUFFT_C2C
                                                      : CUFFT_Z2Z,
                          workload->batches));
}

static void run(size_t times)
{
    for (size_t i = 0; i < times; i++)
        cuda_ok(cufftXtExec(peer.plan, peer.in, peer.out, CUFFT_FORWARD));
    cuda_ok(cudaDeviceSynchronize());
}

static void unload(void *out)
{
    cuda_ok(cudaMemcpy(out, peer.out, peer.workload.out_bytes, cudaMemcpyDeviceToHost));
    cuda_ok(cufftDestroy(peer.plan));
    cuda_ok(cudaFree(peer.in));
    cuda_ok(cudaFree(peer.out));
}

const fft_peer cufft_peer = {open_cufft, load, run, unload};
