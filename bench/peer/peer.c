/* Copies between two devices. Each is compared with the slower of its two halves: the download into pinned memory and
 * the upload from it. The other device is a second open of the same one, or the best CPU, both as it is and as a
 * discrete device. */
#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ferry_stream *stream;
    char *memory;
    char *pinned;
} endpoint;

typedef struct {
    endpoint to;
    endpoint from;
    size_t bytes;
} trip;

static endpoint station_on(ferry_device *device, size_t bytes)
{
    const endpoint made = {ferry_default_stream(device), ferry_alloc(device, FERRY_MEM_DEVICE, bytes),
                           ferry_alloc(device, FERRY_MEM_PINNED, bytes)};
    bench_require(made.memory && made.pinned, "the device has room");
    return made;
}

static void download(void *context)
{
    const trip *way = context;
    bench_ok(ferry_copy_wait(way->from.stream, way->from.pinned, way->from.memory, way->bytes));
}

static void upload(void *context)
{
    const trip *way = context;
    bench_ok(ferry_copy_wait(way->to.stream, way->to.memory, way->to.pinned, way->bytes));
}

/* The upper bound where both halves share a link, as they do for two opens of one GPU. */
static void both_at_once(void *context)
{
    const trip *way = context;
    ferry_copy(way->from.stream, way->from.pinned, way->from.memory, way->bytes);
    upload(context);
    bench_ok(ferry_wait(way->from.stream));
}

static void cross(void *context)
{
    const trip *way = context;
    bench_ok(ferry_copy_wait(way->to.stream, way->to.memory, way->from.memory, way->bytes));
}

static void measure(const char *name, trip way)
{
    for (size_t i = 0; i < way.bytes / sizeof(size_t); i++)
        memcpy(way.from.pinned + i * sizeof i, &i, sizeof i);
    memset(way.to.pinned, 0, way.bytes);
    bench_ok(ferry_copy_wait(way.from.stream, way.from.memory, way.from.pinned, way.bytes));

    const bench_side sides[] = {
        {.name = "the slower leg, down", .run = download, .context = &way},
        {.name = "the slower leg, up", .run = upload, .context = &way},
        {.name = "both legs at once", .run = both_at_once, .context = &way},
        {.name = name, .run = cross, .context = &way},
    };
    double seconds[4];
    bench_time(sides, 4, bench_is_quick() ? 2 : 7, seconds);
    upload(&way);
    cross(&way);
    bench_ok(ferry_copy_wait(way.to.stream, way.to.pinned, way.to.memory, way.bytes));
    bench_require(memcmp(way.to.pinned, way.from.pinned, way.bytes) == 0, "the copy arrives whole");

    char title[128];
    snprintf(title, sizeof title, "%s, %s", name,
             ferry_route_name(ferry_copy_route(way.to.memory, way.from.memory, way.bytes)));
    const size_t slower = seconds[1] > seconds[0];
    bench_report(
        &(bench_figure){title, seconds[3], sides[slower].name, seconds[slower], (double)way.bytes, "GB/s", 0.8});
    bench_report(&(bench_figure){title, seconds[3], sides[2].name, seconds[2], (double)way.bytes, "GB/s", 0});
}

static void measure_two_opens(const char *selector, bool shared_context, size_t bytes)
{
    ferry_device *first = ferry_open_with(.selector = selector, .discrete = true, .shared_context = shared_context);
    ferry_device *second = ferry_open_with(.selector = selector, .discrete = true, .shared_context = shared_context);
    measure("two opens", (trip){station_on(first, bytes), station_on(second, bytes), bytes});
    bench_ok(ferry_close(first));
    bench_ok(ferry_close(second));
}

static void measure_with_cpu(ferry_device *device, bool discrete, size_t bytes)
{
    ferry_device *cpu = ferry_open_with(.selector = "cpu", .discrete = discrete);
    if (!cpu)
        return;
    const endpoint here = station_on(device, bytes);
    const endpoint there = station_on(cpu, bytes);
    measure("to the CPU", (trip){.to = there, .from = here, .bytes = bytes});
    measure("from the CPU", (trip){.to = here, .from = there, .bytes = bytes});
    bench_ok(ferry_close(cpu));
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    const size_t bytes = (size_t)(bench_is_quick() ? 16 : 256) << 20;
    char selector[24];
    snprintf(selector, sizeof selector, "%zu", ferry_device_describe(device)->index);
    if (bench_wants("staged"))
        measure_two_opens(selector, false, bytes);
    if (bench_wants("migrated"))
        measure_two_opens(selector, true, bytes);
    if (bench_wants("cpu")) {
        measure_with_cpu(device, false, bytes);
        measure_with_cpu(device, true, bytes);
    }
    return bench_end(device);
}
