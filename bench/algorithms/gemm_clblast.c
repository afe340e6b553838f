/* CLBlast as a peer of gemm.c. */
#include "algorithms/gemm_peer.h"
#include "support/plain.h"

#include <clblast_c.h>

static struct {
    plain_device device;
    gemm_problem problem;
    cl_mem a, b, c;
    cl_mem temporary; /* or CLBlast would allocate one in every call */
} peer;

static const char *open_clblast(const ferry_device *same_as)
{
    peer.device = plain_open(same_as);
    return "CLBlast";
}

static cl_mem upload(const void *from, size_t bytes)
{
    cl_mem buffer = plain_buffer(&peer.device, bytes);
    plain_ok(clEnqueueWriteBuffer(peer.device.queue, buffer, CL_TRUE, 0, bytes, from, 0, NULL, NULL));
    return buffer;
}

static void load(const gemm_problem *problem, const void *a, const void *b)
{
    const size_t m = problem->m + 256;
    const size_t n = problem->n + 256;
    const size_t k = problem->k + 256;
    peer.problem = *problem;
    peer.a = upload(a, gemm_bytes(problem, problem->m, problem->k));
    peer.b = upload(b, gemm_bytes(problem, problem->k, problem->n));
    peer.c = plain_buffer(&peer.device, gemm_bytes(problem, problem->m, problem->n));
    /* Room for padded copies of all three. */
    peer.temporary = plain_buffer(&peer.device, (m * k + k * n + m * n) * ferry_type_size(problem->type));
}

static CLBlastStatusCode multiply(const gemm_problem *p)
{
    const size_t lda = p->transpose_a ? p->m : p->k;
    const size_t ldb = p->transpose_b ? p->k : p->n;
    const CLBlastTranspose on_a = p->transpose_a ? CLBlastTransposeYes : CLBlastTransposeNo;
    const CLBlastTranspose on_b = p->transpose_b ? CLBlastTransposeYes : CLBlastTransposeNo;
    cl_command_queue *queue = &peer.device.queue;
    if (p->batches > 1) {
        bench_require(p->type == FERRY_F32, "batches are of floats");
        return CLBlastSgemmStridedBatched(CLBlastLayoutRowMajor, on_a, on_b, p->m, p->n, p->k, 1, peer.a, 0, lda,
                                          p->m * p->k, peer.b, 0, ldb, p->k * p->n, 0, peer.c, 0, p->n, p->m * p->n,
                                          p->batches, queue, NULL);
    }
    if (p->type == FERRY_F64)
        return CLBlastDgemmWithTempBuffer(CLBlastLayoutRowMajor, on_a, on_b, p->m, p->n, p->k, 1, peer.a, 0, lda,
                                          peer.b, 0, ldb, 0, peer.c, 0, p->n, queue, NULL, peer.temporary);
    return CLBlastSgemmWithTempBuffer(CLBlastLayoutRowMajor, on_a, on_b, p->m, p->n, p->k, 1, peer.a, 0, lda, peer.b, 0,
                                      ldb, 0, peer.c, 0, p->n, queue, NULL, peer.temporary);
}

static void run(size_t times)
{
    for (size_t i = 0; i < times; i++)
        bench_require(multiply(&peer.problem) == CLBlastSuccess, "CLBlast multiplies");
    plain_ok(clFinish(peer.device.queue));
}

static void unload(void *c)
{
    const size_t bytes = gemm_bytes(&peer.problem, peer.problem.m, peer.problem.n);
    plain_ok(clEnqueueReadBuffer(peer.device.queue, peer.c, CL_TRUE, 0, bytes, c, 0, NULL, NULL));
    clReleaseMemObject(peer.a);
    clReleaseMemObject(peer.b);
    clReleaseMemObject(peer.c);
    clReleaseMemObject(peer.temporary);
}

static void close_clblast(void)
{
    CLBlastClearCache();
    plain_close(&peer.device);
}

const gemm_peer clblast_peer = {open_clblast, load, run, unload, close_clblast, {1, 6}, 1, false};
