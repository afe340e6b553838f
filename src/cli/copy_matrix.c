#include "copy_matrix.h"

#include "os/clock.h"

#include <stdlib.h>
#include <string.h>

#define LARGEST_COPY ((size_t)128 << 20)

enum {
    LATENCY_BYTES = 4,
    LARGE_ROUNDS = 5,
    SMALL_ROUNDS = 51
};

typedef struct device_buffers {
    ferry_device *device;
    char *source;
    char *destination;
    char *pinned;
} device_buffers;

typedef struct copy_benchmark {
    device_buffers *devices;
    size_t bytes;
    char *pattern;
    char *host;
} copy_benchmark;

static int compare_seconds(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The median, which leaves out the first copy's cost of setting up. */
static ferry_status time_copy(ferry_stream *stream, char *to, const char *from, size_t bytes, double *median)
{
    const size_t rounds = bytes == LATENCY_BYTES ? SMALL_ROUNDS : LARGE_ROUNDS;
    double seconds[SMALL_ROUNDS];
    for (size_t i = 0; i < rounds; i++) {
        const double start = os_now();
        if (ferry_copy_wait(stream, to, from, bytes) != FERRY_OK)
            return ferry_last_status();
        seconds[i] = os_now() - start;
    }
    qsort(seconds, rounds, sizeof *seconds, compare_seconds);
    *median = seconds[rounds / 2];
    return FERRY_OK;
}

/* Pinned memory is that of the pair's device. */
static char *memory_at(const copy_benchmark *bench, size_t end, const device_buffers *copier, bool is_destination)
{
    if (end < FIRST_DEVICE_END)
        return end == HOST_END ? bench->host : copier->pinned;
    const device_buffers *own = &bench->devices[end - FIRST_DEVICE_END];
    return is_destination ? own->destination : own->source;
}

static ferry_status check_copied_data(const copy_benchmark *bench, ferry_stream *stream, const char *arrived)
{
    if (arrived != bench->host && ferry_copy_wait(stream, bench->host, arrived, bench->bytes) != FERRY_OK)
        return ferry_last_status();
    if (memcmp(bench->host, bench->pattern, bench->bytes) != 0)
        return failure(FERRY_ERR_DRIVER, "a copy with %s changed the data",
                       ferry_device_describe(ferry_stream_device(stream))->name);
    return FERRY_OK;
}

static ferry_status measure(const copy_benchmark *bench, size_t from_end, size_t to_end, measurement *result)
{
    const device_buffers *copier = &bench->devices[(to_end >= FIRST_DEVICE_END ? to_end : from_end) - FIRST_DEVICE_END];
    ferry_stream *stream = ferry_default_stream(copier->device);
    char *from = memory_at(bench, from_end, copier, false);
    char *to = memory_at(bench, to_end, copier, true);
    ferry_copy(stream, from, bench->pattern, bench->bytes);
    ferry_fill(stream, to, "", 1, bench->bytes);

    double seconds = 0;
    if (ferry_wait(stream) != FERRY_OK || time_copy(stream, to, from, LATENCY_BYTES, &result->latency) != FERRY_OK ||
        time_copy(stream, to, from, bench->bytes, &seconds) != FERRY_OK)
        return ferry_last_status();
    result->route = ferry_copy_route(to, from, bench->bytes);
    result->latency_route = ferry_copy_route(to, from, LATENCY_BYTES);
    result->bytes = bench->bytes;
    result->rate = 1e-9 * (double)bench->bytes / seconds;
    return check_copied_data(bench, stream, to);
}

static ferry_status open_devices(copy_benchmark *bench, size_t count, bool shared_context)
{
    bench->bytes = LARGEST_COPY;
    for (size_t i = 0; i < count; i++) {
        short_text index;
        snprintf(index.text, sizeof index.text, "%zu", i);
        ferry_device *device = ferry_open_with(.selector = index.text, .shared_context = shared_context);
        bench->devices[i].device = device;
        ferry_memory_usage usage;
        if (!device || ferry_memory_describe(device, &usage) != FERRY_OK)
            return ferry_last_status();
        const size_t largest = ferry_device_describe(device)->largest_allocation;
        while (bench->bytes > 4096 && (bench->bytes > usage.available / 4 || bench->bytes > largest / 2))
            bench->bytes /= 2;
    }
    return FERRY_OK;
}

static ferry_status allocate(copy_benchmark *bench, size_t count)
{
    bench->pattern = malloc(bench->bytes);
    bench->host = malloc(bench->bytes);
    if (!bench->pattern || !bench->host)
        return memory_failure();
    for (size_t i = 0; i < bench->bytes; i++)
        bench->pattern[i] = (char)(1 + i % 127);
    for (device_buffers *each = bench->devices; each < bench->devices + count; each++) {
        each->source = ferry_alloc(each->device, FERRY_MEM_DEVICE, bench->bytes);
        each->destination = ferry_alloc(each->device, FERRY_MEM_DEVICE, bench->bytes);
        each->pinned = ferry_alloc(each->device, FERRY_MEM_PINNED, bench->bytes);
        if (!each->source || !each->destination || !each->pinned)
            return failure_within(ferry_last_status(), ferry_device_describe(each->device)->name);
    }
    return FERRY_OK;
}

ferry_status copy_matrix_measure(size_t device_count, bool shared_context, copy_matrix *result)
{
    const size_t ends = FIRST_DEVICE_END + device_count;
    *result = (copy_matrix){.ends = ends, .pairs = calloc(ends * ends, sizeof(measurement))};
    copy_benchmark bench = {.devices = calloc(device_count, sizeof(device_buffers))};
    ferry_status status =
        result->pairs && bench.devices ? open_devices(&bench, device_count, shared_context) : memory_failure();
    if (status == FERRY_OK)
        status = allocate(&bench, device_count);
    for (size_t pair = 0; pair < ends * ends && status == FERRY_OK; pair++) {
        if (pair / ends >= FIRST_DEVICE_END || pair % ends >= FIRST_DEVICE_END)
            status = measure(&bench, pair / ends, pair % ends, &result->pairs[pair]);
    }

    for (size_t i = 0; bench.devices && i < device_count && bench.devices[i].device; i++) {
        ferry_free(bench.devices[i].source);
        ferry_free(bench.devices[i].destination);
        ferry_free(bench.devices[i].pinned);
        const ferry_status closed = ferry_close(bench.devices[i].device);
        status = status == FERRY_OK ? closed : status;
    }
    free(bench.devices);
    free(bench.pattern);
    free(bench.host);
    return status;
}
