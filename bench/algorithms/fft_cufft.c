/* cuFFT as the peer of fft.c, with its plan made outside the timing. */
#include "algorithms/fft_peer.h"

#include "support/cuda_c.h"

#include <cufft.h>
#include <cufftXt.h>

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
    peer.in = cuda_upload(in, workload->in_bytes);
    peer.out = cuda_upload(NULL, workload->out_bytes);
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
