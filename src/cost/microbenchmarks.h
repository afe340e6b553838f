/* The microbenchmarks that measure a device, with the memory and kernels that they share. */
#ifndef FERRY_COST_MICROBENCHMARKS_H
#define FERRY_COST_MICROBENCHMARKS_H

#include <ferry.h>

typedef struct {
    char *in;
    char *out;
} array_pair;

/* `status` keeps the first error, after which the benchmarks do nothing. */
typedef struct {
    ferry_site site;
    ferry_status status;
    ferry_device *device;
    ferry_stream *stream;
    ferry_program *program;
    ferry_kernel *move, *inspect, *multiply_add_f32, *multiply_add_f64;
    size_t lanes;       /* the floats that a thread moves */
    size_t chain_lanes; /* the floats in one of a thread's chains of arithmetic */
    array_pair pageable, pinned, mapped, resident;
    double pinning_rate;
    size_t chunk_bytes; /* in the smallest pipeline so far that took several chunks; 0 before that */
} microbenchmarks;

/* Each array has `bytes`. Call microbenchmarks_close even if it fails. */
void microbenchmarks_open(microbenchmarks *bench, ferry_site site, ferry_device *device, size_t bytes);
ferry_status microbenchmarks_close(microbenchmarks *bench);

typedef enum {
    BENCHMARK_EMPTY_LAUNCH,
    BENCHMARK_PAGEABLE_UP,
    BENCHMARK_PAGEABLE_DOWN,
    BENCHMARK_PINNED_UP,
    BENCHMARK_PINNED_DOWN,
    BENCHMARK_DEVICE_MEMORY,
    BENCHMARK_MAPPED_READ,
    BENCHMARK_MAPPED_WRITE,
    BENCHMARK_MAPPED_BOTH,
    BENCHMARK_PIPELINE,
    BENCHMARK_F32,
    BENCHMARK_F64
} benchmark_kind;

typedef struct {
    benchmark_kind kind;
    size_t size;    /* bytes in all, or threads for arithmetic */
    size_t repeats; /* before the one wait: launches, or rounds of arithmetic */
} benchmark;

/* The median time of a few runs, after one to warm up. */
double microbenchmarks_time(microbenchmarks *bench, benchmark what);

/* The operations of one thread in one round of an arithmetic benchmark. */
double microbenchmarks_operations(const microbenchmarks *bench, benchmark_kind kind);

#endif
