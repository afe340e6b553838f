/* Managed and mapped memory beside plain copies and CUDA's. Groups: cycle, resident, streaming, mapped, flags. */
#include "core/cuda_peer.h"
#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>

static ferry_device *device;
static ferry_stream *stream;
static ferry_program *program;
static size_t n;
static bool prefetches; /* each side tells its driver where the data is wanted next */

#define BYTES (n * sizeof(uint32_t))

static void increment(ferry_stream *on, ferry_program *with, ferry_arg values, size_t count)
{
    bench_ok(ferry_launch(on, ferry_kernel_get(with, "increment"), ferry_at_least(count), values, count));
}

static void write_all(uint32_t *values)
{
    for (size_t i = 0; i < n; i++)
        values[i] = (uint32_t)i;
}

static void read_all(const uint32_t *values, uint32_t added)
{
    uint32_t differences = 0;
    for (size_t i = 0; i < n; i++)
        differences |= values[i] ^ ((uint32_t)i + added);
    bench_require(differences == 0, "every value was incremented");
}

/* Given no memory, each of the cycles allocates its own. */
static void cycle_managed(void *kept)
{
    uint32_t *values = kept ? kept : ferry_alloc(device, FERRY_MEM_MANAGED, BYTES);
    bench_require(values != NULL, "there is memory");
    write_all(values);
    if (prefetches)
        bench_ok(ferry_prefetch(stream, values, BYTES, FERRY_SIDE_DEVICE));
    increment(stream, program, ferry_arg_of(values), n);
    if (prefetches)
        bench_ok(ferry_prefetch(stream, values, BYTES, FERRY_SIDE_HOST));
    bench_ok(ferry_wait(stream));
    read_all(values, 1);
    if (!kept)
        bench_ok(ferry_free(values));
}

static void cycle_copies(void *kept)
{
    uint32_t *values = kept ? kept : malloc(BYTES);
    bench_require(values != NULL, "there is memory");
    write_all(values);
    increment(stream, program, ferry_inout(values, n), n);
    bench_ok(ferry_wait(stream));
    read_all(values, 1);
    if (!kept)
        free(values);
}

#ifdef HAVE_CUDA
static void cycle_cuda(void *kept)
{
    uint32_t *values = kept ? kept : cuda_alloc(FERRY_MEM_MANAGED, BYTES);
    write_all(values);
    if (prefetches)
        cuda_prefetch(values, BYTES, FERRY_SIDE_DEVICE);
    cuda_increment(values, n);
    if (prefetches)
        cuda_prefetch(values, BYTES, FERRY_SIDE_HOST);
    read_all(values, 1);
    if (!kept)
        cuda_free(FERRY_MEM_MANAGED, values);
}
#endif

static void measure_cycle(const char *name, bool keeps)
{
    bench_side sides[3] = {
        {.run = cycle_managed, .context = keeps ? ferry_alloc(device, FERRY_MEM_MANAGED, BYTES) : NULL},
        {.name = "malloc and ferry_inout", .run = cycle_copies, .context = keeps ? malloc(BYTES) : NULL},
    };
    size_t count = 2;
#ifdef HAVE_CUDA
    if (cuda_drives(device))
        sides[count++] =
            (bench_side){"cudaMallocManaged", cycle_cuda, keeps ? cuda_alloc(FERRY_MEM_MANAGED, BYTES) : NULL, NULL};
#endif
    double seconds[3];
    bench_time(sides, count, 3, seconds);
    for (size_t i = 1; i < count; i++)
        bench_report(
            &(bench_figure){name, seconds[0], sides[i].name, seconds[i], .target = i == 2 && !prefetches ? 1.2 : 0});
    bench_ok(ferry_free(sides[0].context));
    free(sides[1].context);
#ifdef HAVE_CUDA
    if (count == 3 && keeps)
        cuda_free(FERRY_MEM_MANAGED, sides[2].context);
#endif
}

enum {
    LAUNCHES = 20
};

typedef struct {
    uint32_t *values;
    size_t count;
    uint32_t launches;
} resident;

static void launch_many(void *context)
{
    resident *array = context;
    for (int i = 0; i < LAUNCHES; i++)
        increment(stream, program, ferry_arg_of(array->values), array->count);
    array->launches += LAUNCHES;
    bench_ok(ferry_wait(stream));
}

static uint64_t bytes_moved(void)
{
    ferry_traffic traffic;
    bench_ok(ferry_traffic_describe(device, &traffic));
    return traffic.upload_bytes + traffic.download_bytes;
}

static void measure_resident(const char *name, size_t count)
{
    resident arrays[2];
    bench_side sides[2];
    for (size_t i = 0; i < 2; i++) {
        arrays[i] = (resident){
            ferry_alloc(device, i == 0 ? FERRY_MEM_MANAGED : FERRY_MEM_DEVICE, count * sizeof(uint32_t)), count, 0};
        bench_ok(ferry_fill(stream, arrays[i].values, &(uint32_t){0}, sizeof(uint32_t), count));
        launch_many(&arrays[i]);
        sides[i] = (bench_side){.run = launch_many, .context = &arrays[i]};
    }
    const uint64_t before = bytes_moved();
    double seconds[2];
    bench_time(sides, 2, 11, seconds);
    bench_require(bytes_moved() == before, "resident data does not move");
    bench_report(
        &(bench_figure){name, seconds[0] / LAUNCHES, "device memory", seconds[1] / LAUNCHES, .target = 1 / 1.05});

    ferry_residency_info accessed;
    bench_require(arrays[0].values[count / 2] == arrays[0].launches, "every launch ran");
    bench_ok(ferry_residency_describe(arrays[0].values + count / 2, &accessed));
    bench_require(bytes_moved() - before <= accessed.bytes, "one host access moves one page range");
    bench_ok(ferry_free(arrays[0].values));
    bench_ok(ferry_free(arrays[1].values));
}

typedef struct {
    ferry_stream *stream;
    ferry_program *program;
    uint32_t *values;
    uint32_t *part; /* on the device, for the side that copies */
    uint32_t passes;
} streamer;

enum {
    PARTS = 8
};

static void stream_through(void *context)
{
    streamer *side = context;
    const size_t count = n / PARTS;
    for (uint32_t *values = side->values; values < side->values + n; values += count) {
        if (side->part)
            ferry_copy(side->stream, side->part, values, BYTES / PARTS);
        increment(side->stream, side->program, side->part ? ferry_arg_of(side->part) : ferry_inout(values, count),
                  count);
        if (side->part)
            ferry_copy(side->stream, values, side->part, BYTES / PARTS);
    }
    bench_ok(ferry_wait(side->stream));
    side->passes++;
}

static void measure_streaming(void)
{
    char selector[32];
    snprintf(selector, sizeof selector, "%zu", ferry_device_describe(device)->index);
    ferry_device *small = ferry_open_with(.selector = selector, .memory_limit = BYTES / 2, .discrete = true);
    streamer streamers[] = {
        {ferry_default_stream(small), ferry_build_file(small, KERNELS, NULL),
         ferry_alloc(small, FERRY_MEM_MANAGED, BYTES), NULL, 0},
        {stream, program, malloc(BYTES), ferry_alloc(device, FERRY_MEM_DEVICE, BYTES / PARTS), 0},
    };
    bench_side sides[2];
    for (size_t i = 0; i < 2; i++) {
        bench_require(streamers[i].values != NULL, "there is memory");
        write_all(streamers[i].values);
        sides[i] = (bench_side){.run = stream_through, .context = &streamers[i]};
    }
    double seconds[2];
    bench_time(sides, 2, 5, seconds);
    for (size_t i = 0; i < 2; i++)
        read_all(streamers[i].values, streamers[i].passes);
    bench_report(&(bench_figure){"streaming through twice the budget", seconds[0], "ferry_copy, malloc", seconds[1],
                                 2.0 * (double)BYTES, "GB/s", 0.6});
    free(streamers[1].values);
    bench_ok(ferry_free(streamers[1].part));
    bench_ok(ferry_close(small));
}

static void read_mapped(void *values)
{
    uint32_t wrong = 0;
    ferry_launch(stream, ferry_kernel_get(program, "verify"), ferry_at_least(n / 4), values, n / 4, 7,
                 ferry_inout(&wrong, 1));
    bench_ok(ferry_wait(stream));
    bench_require(wrong == 0, "the kernel read what the host wrote");
}

static void copy_pinned(void *ends)
{
    void *const *pair = ends;
    bench_ok(ferry_copy_wait(stream, pair[0], pair[1], BYTES));
}

static void measure_mapped(void)
{
    void *mapped = ferry_alloc(device, FERRY_MEM_MAPPED, BYTES);
    void *pair[] = {ferry_alloc(device, FERRY_MEM_DEVICE, BYTES), ferry_alloc(device, FERRY_MEM_PINNED, BYTES)};
    bench_ok(ferry_fill(stream, mapped, &(uint32_t){7}, sizeof(uint32_t), n));
    bench_ok(ferry_fill(stream, pair[1], &(uint32_t){7}, sizeof(uint32_t), n));
    double seconds[2];
    bench_time((const bench_side[]){{.run = read_mapped, .context = mapped}, {.run = copy_pinned, .context = pair}}, 2,
               5, seconds);
    read_mapped(pair[0]);
    bench_report(&(bench_figure){"a kernel reads mapped memory", seconds[0], "pinned upload", seconds[1], (double)BYTES,
                                 "GB/s", 0.9});
    bench_ok(ferry_free(mapped));
    bench_ok(ferry_free(pair[0]));
    bench_ok(ferry_free(pair[1]));
}

static uint32_t trips;

static void exchange_flags(void *context)
{
    static uint32_t round;
    uint32_t *flags = context;
    const uint32_t last = round + trips;
    const uint64_t max_polls = ferry_device_describe(device)->kind == FERRY_CPU ? 10000000000 : 5000000;
    bench_ok(
        ferry_launch(stream, ferry_kernel_get(program, "echo"), ferry_exactly(1), flags, round + 1, last, max_polls));
    while (round < last) {
        bench_ok(ferry_flag_set(flags, ++round));
        bench_ok(ferry_flag_wait(flags + 32, round, 10));
    }
    bench_ok(ferry_wait(stream));
}

static void launch_and_wait(void *flags)
{
    for (uint32_t i = 0; i < trips / 10; i++) {
        increment(stream, program, ferry_arg_of(flags), 1);
        bench_ok(ferry_wait(stream));
    }
}

static void measure_flags(void)
{
    trips = bench_is_quick() ? 10 : 10000;
    uint32_t *flags = ferry_alloc(device, FERRY_MEM_MAPPED, 64 * sizeof *flags);
    uint32_t *counter = ferry_alloc(device, FERRY_MEM_MAPPED, sizeof *counter);
    bench_require(flags && counter, "there is memory");
    flags[0] = flags[32] = *counter = 0;
    double seconds[2];
    bench_time(
        (const bench_side[]){{.run = exchange_flags, .context = flags}, {.run = launch_and_wait, .context = counter}},
        2, 5, seconds);
    bench_report(&(bench_figure){.name = "a flag's round trip",
                                 .seconds = seconds[0] / trips,
                                 .baseline = "launch and wait",
                                 .baseline_seconds = seconds[1] * 10 / trips});
}

int main(int argc, char **argv)
{
    device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    program = ferry_build_file(device, KERNELS, NULL);
    bench_require(program != NULL, "the kernels build");
    n = bench_is_quick() ? 1 << 20 : 1 << 28;

    if (bench_wants("cycle")) {
        measure_cycle("write, kernel, read 1 GiB: again", true);
        measure_cycle("write, kernel, read 1 GiB: newly allocated", false);
        prefetches = true;
        measure_cycle("write, kernel, read 1 GiB: with prefetches", true);
    }
    if (bench_wants("resident")) {
        measure_resident("a launch on 1 GiB, resident", n);
        measure_resident("a launch on 4 MiB, resident", 1 << 20);
    }
    if (bench_wants("streaming"))
        measure_streaming();
    if (bench_wants("mapped"))
        measure_mapped();
    if (bench_wants("flags") && ferry_device_describe(device)->has_flags)
        measure_flags();
    return bench_end(device);
}
