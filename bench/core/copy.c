/* Copies between the host and the device. Groups: large, sizes, idle. */
#include "core/cuda_peer.h"
#include "support/plain.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#define KIB ((size_t)1 << 10)
#define MIB ((size_t)1 << 20)

typedef enum {
    UP,
    DOWN
} direction;

static const char *const direction_names[] = {"upload", "download"};

/* The two ends of one side's copy. */
typedef struct {
    void (*run)(void *self);
    char *host;
    void *device;
    cl_mem buffer;
    ferry_stream *stream;
    direction way;
    size_t bytes;
} route;

static plain_device plain;
static double last_call_seconds;

static void run_ferry(void *self)
{
    const route *copy = self;
    const double start = bench_now();
    bench_ok(ferry_copy(copy->stream, copy->way == UP ? copy->device : copy->host,
                        copy->way == UP ? copy->host : copy->device, copy->bytes));
    last_call_seconds = bench_now() - start;
    bench_ok(ferry_wait(copy->stream));
}

static void run_plain(void *self)
{
    const route *copy = self;
    if (copy->way == UP)
        plain_ok(clEnqueueWriteBuffer(plain.queue, copy->buffer, CL_TRUE, 0, copy->bytes, copy->host, 0, NULL, NULL));
    else
        plain_ok(clEnqueueReadBuffer(plain.queue, copy->buffer, CL_TRUE, 0, copy->bytes, copy->host, 0, NULL, NULL));
    /* A blocking write returns once the source may be reused, which is before the data has arrived. */
    plain_ok(clFinish(plain.queue));
}

#ifdef HAVE_CUDA
static void run_cuda(void *self)
{
    const route *copy = self;
    cuda_copy(copy->way == UP ? copy->device : copy->host, copy->way == UP ? copy->host : copy->device, copy->bytes);
}

static void run_cuda_pinning(void *self)
{
    const route *copy = self;
    cuda_pin(copy->host, copy->bytes);
    run_cuda(self);
    cuda_unpin(copy->host);
}
#endif

/* A GPU takes over 100 us to switch between the two sides' contexts, which is not a cost of either. */
static void take_the_device(void *self)
{
    const route *copy = self;
    copy->run(self);
}

static void let_threads_fall_asleep(void *self)
{
    take_the_device(self);
    nanosleep(&(struct timespec){.tv_nsec = 3000000}, NULL);
}

static uint64_t word_at(size_t index, size_t bytes)
{
    return (index + bytes) * 0x9E3779B97F4A7C15U;
}

static void check_round_trip(route *copy, size_t bytes)
{
    uint64_t *words = (void *)copy->host;
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        words[i] = word_at(i, bytes);
    copy->bytes = bytes;
    copy->way = UP;
    copy->run(copy);
    memset(words, 0, bytes);
    copy->way = DOWN;
    copy->run(copy);
    size_t wrong = 0;
    for (size_t i = 0; i < bytes / sizeof *words; i++)
        wrong += words[i] != word_at(i, bytes);
    bench_require(wrong == 0, "the bytes come back unchanged");
}

enum {
    FERRY_PAGEABLE,
    PLAIN_PAGEABLE,
    FERRY_PINNED,
    PLAIN_PINNED,
    FERRY_FOUR_THREADS,
    CUDA_PAGEABLE,
    CUDA_PINNING,
    CUDA_PINNED,
    ROUTES
};

static route routes[ROUTES];

static void time_routes(size_t count, direction way, unsigned rounds, void (*prepare)(void *), double *seconds)
{
    bench_side sides[ROUTES];
    for (size_t i = 0; i < count; i++) {
        routes[i].way = way;
        sides[i] = (bench_side){.run = routes[i].run, .context = &routes[i], .prepare = prepare};
    }
    bench_time(sides, count, rounds, seconds);
}

static void report(const char *what, direction way, double seconds, const char *baseline, double baseline_seconds,
                   double target)
{
    const size_t bytes = routes[0].bytes;
    char name[96];
    snprintf(name, sizeof name, "%s %zu %s, %s", direction_names[way], bytes / (bytes < MIB ? KIB : MIB),
             bytes < MIB ? "KiB" : "MiB", what);
    bench_report(&(bench_figure){name, seconds, baseline, baseline_seconds, (double)bytes, "GB/s", target});
}

static void report_call_time(direction way)
{
    enum {
        ROUNDS = 5
    };
    double calls[ROUNDS];
    for (size_t i = 0; i < ROUNDS; i++) {
        let_threads_fall_asleep(&routes[FERRY_PAGEABLE]);
        run_ferry(&routes[FERRY_PAGEABLE]);
        calls[i] = last_call_seconds;
    }
    bench_report(
        &(bench_figure){.name = way == UP ? "upload, until the call returns" : "download, until the call returns",
                        .seconds = bench_median(calls, ROUNDS)});
}

static void measure_large(size_t bytes)
{
    const size_t count = routes[CUDA_PAGEABLE].run ? ROUTES : CUDA_PAGEABLE;
    for (size_t i = 0; i < count; i++)
        check_round_trip(&routes[i], bytes);
    for (direction way = UP; way <= DOWN; way++) {
        double seconds[ROUTES];
        time_routes(count, way, 5, NULL, seconds);
        report("malloc", way, seconds[FERRY_PAGEABLE], "OpenCL, pinned", seconds[PLAIN_PINNED], 0.85);
        report("malloc", way, seconds[FERRY_PAGEABLE], "OpenCL, malloc", seconds[PLAIN_PAGEABLE], 0);
        report("malloc, 4 threads", way, seconds[FERRY_FOUR_THREADS], "OpenCL, malloc", seconds[PLAIN_PAGEABLE], 0);
        if (count == ROUTES) {
            report("malloc", way, seconds[FERRY_PAGEABLE], "CUDA", seconds[CUDA_PAGEABLE], 0);
            report("malloc", way, seconds[FERRY_PAGEABLE], "CUDA, pinning each time", seconds[CUDA_PINNING], 0);
            report("malloc", way, seconds[FERRY_PAGEABLE], "CUDA, already pinned", seconds[CUDA_PINNED], 0);
            report("malloc, 4 threads", way, seconds[FERRY_FOUR_THREADS], "CUDA", seconds[CUDA_PAGEABLE], 0);
        }
        report("pinned", way, seconds[FERRY_PINNED], "OpenCL, pinned", seconds[PLAIN_PINNED], 0.97);
        report_call_time(way);
    }
}

static void measure_sizes(size_t largest, const char *what, void (*prepare)(void *))
{
    for (size_t bytes = 4 * KIB; bytes <= largest; bytes *= bytes < 4 * MIB ? 2 : 4) {
        check_round_trip(&routes[FERRY_PAGEABLE], bytes);
        check_round_trip(&routes[PLAIN_PAGEABLE], bytes);
        for (direction way = UP; way <= DOWN; way++) {
            double seconds[ROUTES];
            time_routes(PLAIN_PAGEABLE + 1, way, bytes > 4 * MIB ? 11 : 51, prepare, seconds);
            report(what, way, seconds[FERRY_PAGEABLE], "OpenCL, malloc", seconds[PLAIN_PAGEABLE], 1 / 1.1);
        }
    }
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    ferry_stream *stream = ferry_default_stream(device);
    plain = plain_open(device);
    const size_t most = bench_is_quick() ? 4 * MIB : 1024 * MIB;
    char *ordinary = malloc(most);
    void *resident = ferry_alloc(device, FERRY_MEM_DEVICE, most);
    cl_mem buffer = plain_buffer(&plain, most);
    bench_require(ordinary && resident, "there is memory");
    routes[FERRY_PAGEABLE] = (route){.run = run_ferry, .host = ordinary, .device = resident, .stream = stream};
    routes[PLAIN_PAGEABLE] = (route){.run = run_plain, .host = ordinary, .buffer = buffer};

    if (bench_wants("large")) {
        const plain_pinned pinned = plain_pin(&plain, most);
        routes[FERRY_PINNED] = (route){.run = run_ferry,
                                       .host = ferry_alloc(device, FERRY_MEM_PINNED, most),
                                       .device = resident,
                                       .stream = stream};
        routes[PLAIN_PINNED] = (route){.run = run_plain, .host = pinned.host, .buffer = buffer};
        ferry_device *frugal = bench_open_with_threads(device, 4);
        routes[FERRY_FOUR_THREADS] = (route){.run = run_ferry,
                                             .host = ordinary,
                                             .device = ferry_alloc(frugal, FERRY_MEM_DEVICE, most),
                                             .stream = ferry_default_stream(frugal)};
        bench_require(routes[FERRY_PINNED].host && routes[FERRY_FOUR_THREADS].device, "there is memory");
#ifdef HAVE_CUDA
        if (cuda_drives(device)) {
            void *theirs = cuda_alloc(FERRY_MEM_DEVICE, most);
            routes[CUDA_PAGEABLE] = (route){.run = run_cuda, .host = ordinary, .device = theirs};
            routes[CUDA_PINNING] = (route){.run = run_cuda_pinning, .host = ordinary, .device = theirs};
            routes[CUDA_PINNED] =
                (route){.run = run_cuda, .host = cuda_alloc(FERRY_MEM_PINNED, most), .device = theirs};
        }
#endif
        measure_large(most);
        bench_ok(ferry_close(frugal));
        plain_unpin(&plain, &pinned);
    }
    if (bench_wants("sizes"))
        measure_sizes(most / 16, "malloc", take_the_device);
    if (bench_wants("idle"))
        measure_sizes(most / 64, "malloc, after 3 ms idle", let_threads_fall_asleep);

    clReleaseMemObject(buffer);
    plain_close(&plain);
    free(ordinary);
    return bench_end(device);
}
