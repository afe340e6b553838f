/* The FFT beside cuFFT or FFTW, whose result it must agree with. The rate counts the input and the output once. */
#include "algorithms/fft_peer.h"

#include <ferry/fft.h>

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

typedef struct {
    ferry_device *device;
    const fft_peer *peer;
    const char *peer_name;
    ferry_fft_options call;
    size_t times;
} benchmark;

static void run_ferry(void *context)
{
    const benchmark *bench = context;
    ferry_stream *stream = ferry_default_stream(bench->device);
    for (size_t i = 0; i < bench->times; i++)
        ferry_fft_with_at(FERRY_HERE, stream, &bench->call);
    bench_ok(ferry_wait(stream));
}

static void run_peer(void *context)
{
    const benchmark *bench = context;
    bench->peer->run(bench->times);
}

static void *download(ferry_stream *stream, const void *from, size_t bytes)
{
    void *copy = malloc(bytes);
    bench_require(copy != NULL, "there is memory for an array");
    bench_ok(ferry_copy_wait(stream, copy, from, bytes));
    return copy;
}

/* Relative, in the 2-norm. */
static double difference(ferry_type real, const void *a, const void *b, size_t bytes)
{
    double errors = 0;
    double squares = 0;
    for (size_t i = 0; i < bytes / ferry_type_size(real); i++) {
        const double x = real == FERRY_F64 ? ((const double *)a)[i] : ((const float *)a)[i];
        const double y = real == FERRY_F64 ? ((const double *)b)[i] : ((const float *)b)[i];
        errors += (x - y) * (x - y);
        squares += y * y;
    }
    return sqrt(errors / squares);
}

/* A signal has `side` elements in each dimension, and all of them about `total`. Returns Ferry's speed over the peer's.
 */
static double measure(benchmark *bench, ferry_type type, unsigned dimensions, size_t side, size_t total)
{
    ferry_stream *stream = ferry_default_stream(bench->device);
    const ferry_type real = type == FERRY_COMPLEX_F64 ? FERRY_F64 : FERRY_F32;
    const size_t points = side * (dimensions > 1 ? side : 1) * (dimensions > 2 ? side : 1);
    const size_t batches = total > points ? total / points : 1;
    const size_t in_bytes = batches * points * ferry_type_size(type);
    const size_t out_bytes = type == real ? in_bytes / side * (side / 2 + 1) * 2 : in_bytes;
    void *in = ferry_alloc(bench->device, FERRY_MEM_DEVICE, in_bytes);
    void *out = ferry_alloc(bench->device, FERRY_MEM_DEVICE, out_bytes);
    bench_ok(ferry_random_uniform(stream, real, in, in_bytes / ferry_type_size(real), -1, 1, .seed = side));
    void *given = download(stream, in, in_bytes);
    const int n = (int)side;
    bench->peer->load(&(fft_workload){type, (int)dimensions, {n, n, n}, (int)batches, in_bytes, out_bytes}, given);
    free(given);
    bench->call = *FERRY_OPTIONS(ferry_fft_options, .out = out, .type = type, .in = in,
                                 .shape = ferry_shape_of(dimensions, side, side, side), .batches = batches);
    bench->times = bench_is_quick() ? 1 : in_bytes < 4000000 ? 100 : 5;
    /* A GPU takes a while to switch from one side's context to the other's, and that is left out of the time. */
    const bench_side sides[] = {{.name = "Ferry", .run = run_ferry, .context = bench, .prepare = run_ferry},
                                {.name = bench->peer_name, .run = run_peer, .context = bench, .prepare = run_peer}};
    double seconds[2];
    bench_time(sides, 2, 7, seconds);

    void *found = download(stream, out, out_bytes);
    void *expected = malloc(out_bytes);
    bench_require(expected != NULL, "there is memory for an array");
    bench->peer->unload(expected);
    bench_require(difference(real, found, expected, out_bytes) < (real == FERRY_F64 ? 1e-14 : 2e-6), "the two agree");
    char name[96];
    (void)snprintf(name, sizeof name, "fft %s, %zu^%u x %zu", ferry_type_name(type), side, dimensions, batches);
    const double times = (double)bench->times;
    bench_report(&(bench_figure){name, seconds[0] / times, bench->peer_name, seconds[1] / times,
                                 (double)(in_bytes + out_bytes), "GB/s", 0});
    free(found);
    free(expected);
    bench_ok(ferry_free(in));
    bench_ok(ferry_free(out));
    return seconds[1] / seconds[0];
}

static void choose_peer(benchmark *bench)
{
    const fft_peer *const peers[] = {
#ifdef HAVE_CUFFT
        &cufft_peer,
#endif
#ifdef HAVE_FFTW
        &fftw_peer,
#endif
        NULL};
    for (size_t i = 0; peers[i] && !bench->peer_name; i++) {
        bench->peer = peers[i];
        bench->peer_name = peers[i]->open(bench->device);
    }
    bench_require(bench->peer_name != NULL, "cuFFT or FFTW runs on this device");
}

int main(int argc, char **argv)
{
    benchmark bench = {.device = bench_begin(argc, argv)};
    choose_peer(&bench);
    const ferry_device_info *info = ferry_device_describe(bench.device);
    const bool is_cpu = info->kind == FERRY_CPU;
    const size_t total = (size_t)1 << (bench_is_quick() ? 14 : is_cpu ? 22 : 26);
    const size_t side = bench_is_quick() ? 16 : is_cpu ? 128 : 256;
    if (bench_wants("complex")) {
        const size_t lengths[] = {1000, 1009, 1024, 4096, bench_is_quick() ? total : 1 << 20};
        double ratios = measure(&bench, FERRY_COMPLEX_F32, 3, side, 1);
        for (size_t i = 0; i < 5; i++)
            ratios *= measure(&bench, FERRY_COMPLEX_F32, 1, lengths[i], total);
        bench_report(&(bench_figure){"fft, geometric mean", 1, bench.peer_name, pow(ratios, 1.0 / 6),
                                     .target = is_cpu ? 0 : 0.85});
    }
    if (bench_wants("others")) {
        measure(&bench, FERRY_COMPLEX_F32, 1, 1024, 1);
        measure(&bench, FERRY_COMPLEX_F32, 1, 16, total);
        measure(&bench, FERRY_COMPLEX_F32, 2, 8 * side, 1);
        measure(&bench, FERRY_F32, 1, 4096, total);
        measure(&bench, FERRY_F32, 3, side, 1);
        if (info->has_f64)
            measure(&bench, FERRY_COMPLEX_F64, 1, 1024, total / 2);
    }
    return bench_end(bench.device);
}
