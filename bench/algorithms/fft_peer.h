/* What the FFT is measured beside. */
#ifndef FERRY_BENCH_FFT_PEER_H
#define FERRY_BENCH_FFT_PEER_H

#include "support/report.h"

/* A forward transform, from one array to another. */
typedef struct {
    ferry_type type; /* FERRY_COMPLEX_F32, FERRY_COMPLEX_F64 or FERRY_F32 */
    int dimensions, sizes[3], batches;
    size_t in_bytes, out_bytes;
} fft_workload;

typedef struct {
    const char *(*open)(const ferry_device *same_as); /* its name, or NULL if it cannot run there */
    void (*load)(const fft_workload *workload, const void *in);
    void (*run)(size_t times); /* and waits */
    void (*unload)(void *out);
} fft_peer;

extern const fft_peer cufft_peer, fftw_peer;

#endif
