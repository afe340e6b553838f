/* OpenBLAS as a peer of gemm.c. */
#include "algorithms/gemm_peer.h"

#include <cblas.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static struct {
    gemm_problem problem;
    const char *a, *b;
    char *c;
} peer;

/* The name shows the kernel, since OpenBLAS takes a slow one on a CPU that is newer than itself: OPENBLAS_CORETYPE
 * chooses another. */
static const char *open_openblas(const ferry_device *same_as)
{
    static char name[64];
    (void)snprintf(name, sizeof name, "OpenBLAS %s", openblas_get_corename());
    return ferry_device_describe(same_as)->kind == FERRY_CPU ? name : NULL;
}

static void load(const gemm_problem *problem, const void *a, const void *b)
{
    peer.problem = *problem;
    peer.a = a;
    peer.b = b;
    peer.c = malloc(gemm_bytes(problem, problem->m, problem->n));
    bench_require(peer.c != NULL, "there is memory for the product");
}

static void run(size_t times)
{
    const gemm_problem *p = &peer.problem;
    const size_t size = ferry_type_size(p->type);
    const int m = (int)p->m;
    const int n = (int)p->n;
    const int k = (int)p->k;
    const int lda = p->transpose_a ? m : k;
    const int ldb = p->transpose_b ? k : n;
    const CBLAS_TRANSPOSE on_a = p->transpose_a ? CblasTrans : CblasNoTrans;
    const CBLAS_TRANSPOSE on_b = p->transpose_b ? CblasTrans : CblasNoTrans;
    for (size_t i = 0; i < times * p->batches; i++) {
        const size_t batch = i % p->batches;
        const void *a = peer.a + batch * p->m * p->k * size;
        const void *b = peer.b + batch * p->k * p->n * size;
        void *c = peer.c + batch * p->m * p->n * size;
        if (p->type == FERRY_F32)
            cblas_sgemm(CblasRowMajor, on_a, on_b, m, n, k, 1, a, lda, b, ldb, 0, c, n);
        else
            cblas_dgemm(CblasRowMajor, on_a, on_b, m, n, k, 1, a, lda, b, ldb, 0, c, n);
    }
}

static void unload(void *c)
{
    memcpy(c, peer.c, gemm_bytes(&peer.problem, peer.problem.m, peer.problem.n));
    free(peer.c);
}

const gemm_peer openblas_peer = {open_openblas, load, run, unload, NULL, {0, 0}, 0, false};
