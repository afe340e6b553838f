/* The usual loop over rows, on a thread for each of the device's cores. Each has an equal share of the entries, as far
 * as whole rows allow. */
#include "algorithms/sparse_peer.h"

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

enum {
    MOST_THREADS = 256
};

typedef struct {
    pthread_t thread;
    size_t first_row, end_row, times;
} share;

static struct {
    size_t threads;
    sparse_problem problem;
    void *out;
    share shares[MOST_THREADS];
} peer;

#define MULTIPLY_ROWS(T)                                                       \
    for (size_t row = mine->first_row; row < mine->end_row; row++) {           \
        T sum = 0;                                                             \
        for (int32_t k = a.offsets[row]; k < a.offsets[row + 1]; k++)          \
            sum += ((const T *)a.values)[k] * ((const T *)a.in)[a.indices[k]]; \
        ((T *)peer.out)[row] = sum;                                            \
    }

static void *multiply(void *context)
{
    const share *mine = context;
    const sparse_problem a = peer.problem;
    for (size_t i = 0; i < mine->times; i++) {
        if (a.type == FERRY_F64)
            MULTIPLY_ROWS(double)
        else
            MULTIPLY_ROWS(float)
    }
    return NULL;
}

static const char *open_loop(const ferry_device *same_as)
{
    const ferry_device_info *info = ferry_device_describe(same_as);
    peer.threads = info->compute_units < MOST_THREADS ? info->compute_units : MOST_THREADS;
    return info->kind == FERRY_CPU ? "a C loop on all cores" : NULL;
}

static void load(const sparse_problem *problem)
{
    peer.problem = *problem;
    peer.out = calloc(problem->rows, ferry_type_size(problem->type));
    bench_require(peer.out != NULL, "there is memory for the result");
    for (size_t i = 0, row = 0; i < peer.threads; i++) {
        peer.shares[i].first_row = row;
        while (row < problem->rows && (size_t)problem->offsets[row] <= problem->count * (i + 1) / peer.threads)
            row++;
        peer.shares[i].end_row = row;
    }
}

static void run(size_t times)
{
    for (size_t i = 0; i < peer.threads; i++) {
        peer.shares[i].times = times;
        bench_require(pthread_create(&peer.shares[i].thread, NULL, multiply, &peer.shares[i]) == 0, "a thread starts");
    }
    for (size_t i = 0; i < peer.threads; i++)
        bench_require(pthread_join(peer.shares[i].thread, NULL) == 0, "a thread ends");
}

static void unload(void *out)
{
    memcpy(out, peer.out, peer.problem.rows * ferry_type_size(peer.problem.type));
    free(peer.out);
}

const sparse_peer loop_peer = {open_loop, load, run, unload};
