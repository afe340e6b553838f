/* cuSPARSE at its best: the default algorithm, with the matrix analysed beforehand and outside the timing. */
#include "algorithms/sparse_peer.h"

#include "support/cuda_c.h"

#include <cusparse.h>

static struct {
    cusparseHandle_t handle;
    cudaDataType type;
    const void *one, *zero;
    cusparseSpMatDescr_t matrix;
    cusparseDnVecDescr_t x, y;
    void *offsets, *indices, *values, *in, *out, *temporary;
    size_t vector_bytes;
} peer;

#define OPERANDS                                                                                                \
    peer.handle, CUSPARSE_OPERATION_NON_TRANSPOSE, peer.one, peer.matrix, peer.x, peer.zero, peer.y, peer.type, \
        CUSPARSE_SPMV_ALG_DEFAULT

static const char *open_cusparse(const ferry_device *same_as)
{
    const bool is_nvidia = ferry_device_describe(same_as)->ptx_architecture > 0;
    return is_nvidia && cusparseCreate(&peer.handle) == CUSPARSE_STATUS_SUCCESS ? "cuSPARSE" : NULL;
}

static void load(const sparse_problem *problem)
{
    static const float singles[] = {0, 1};
    static const double doubles[] = {0, 1};
    const bool is_double = problem->type == FERRY_F64;
    const size_t bytes = ferry_type_size(problem->type);
    const int64_t rows = (int64_t)problem->rows;
    peer.type = is_double ? CUDA_R_64F : CUDA_R_32F;
    peer.zero = is_double ? (const void *)&doubles[0] : &singles[0];
    peer.one = is_double ? (const void *)&doubles[1] : &singles[1];
    peer.vector_bytes = problem->rows * bytes;
    peer.offsets = cuda_upload(problem->offsets, (problem->rows + 1) * sizeof *problem->offsets);
    peer.indices = cuda_upload(problem->indices, problem->count * sizeof *problem->indices);
    peer.values = cuda_upload(problem->values, problem->count * bytes);
    peer.in = cuda_upload(problem->in, peer.vector_bytes);
    peer.out = cuda_upload(NULL, peer.vector_bytes);
    cuda_ok(cusparseCreateCsr(&peer.matrix, rows, rows, (int64_t)problem->count, peer.offsets, peer.indices,
                              peer.values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO,
                              peer.type));
    cuda_ok(cusparseCreateDnVec(&peer.x, rows, peer.in, peer.type));
    cuda_ok(cusparseCreateDnVec(&peer.y, rows, peer.out, peer.type));
    size_t temporary_bytes = 0;
    cuda_ok(cusparseSpMV_bufferSize(OPERANDS, &temporary_bytes));
    peer.temporary = cuda_upload(NULL, temporary_bytes + 1);
    cuda_ok(cusparseSpMV_preprocess(OPERANDS, peer.temporary));
}

static void run(size_t times)
{
    for (size_t i = 0; i < times; i++)
        cuda_ok(cusparseSpMV(OPERANDS, peer.temporary));
    cuda_ok(cudaDeviceSynchronize());
}

static void unload(void *out)
{
    cuda_ok(cudaMemcpy(out, peer.out, peer.vector_bytes, cudaMemcpyDeviceToHost));
    cuda_ok(cusparseDestroySpMat(peer.matrix));
    cuda_ok(cusparseDestroyDnVec(peer.x));
    cuda_ok(cusparseDestroyDnVec(peer.y));
    void *const all[] = {peer.offsets, peer.indices, peer.values, peer.in, peer.out, peer.temporary};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        cuda_ok(cudaFree(all[i]));
}

const sparse_peer cusparse_peer = {open_cusparse, load, run, unload};
