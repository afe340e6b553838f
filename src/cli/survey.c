#include "survey.h"

#include "format.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>

#define LARGEST_COPY ((size_t)128 << 20)

enum {
    LATENCY_BYTES = 4,
    LARGE_ROUNDS = 5,
    SMALL_ROUNDS = 51
};

typedef struct station {
    ferry_device *device;
    char *leaving;
    char *arriving;
    char *pinned;
} station;

typedef struct course {
    station *stations;
    size_t bytes;
    char *pattern;
    char *host;
} course;

static double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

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
        const double start = now();
        if (ferry_copy_wait(stream, to, from, bytes) != FERRY_OK)
            return ferry_last_status();
        seconds[i] = now() - start;
    }
    qsort(seconds, rounds, sizeof *seconds, compare_seconds);
    *median = seconds[rounds / 2];
    return FERRY_OK;
}

/* Pinned memory is that of the pair's device. */
static char *memory_at(const course *track, size_t end, const station *mover, bool arrives)
{
    if (end < FIRST_DEVICE_END)
        return end == HOST_END ? track->host : mover->pinned;
    const station *own = &track->stations[end - FIRST_DEVICE_END];
    return arrives ? own->arriving : own->leaving;
}

static ferry_status check_arrival(const course *track, ferry_stream *stream, const char *arrived)
{
    if (arrived != track->host && ferry_copy_wait(stream, track->host, arrived, track->bytes) != FERRY_OK)
        return ferry_last_status();
    if (memcmp(track->host, track->pattern, track->bytes) != 0)
        return failure(FERRY_ERR_DRIVER, "a copy with %s changed the data",
                       ferry_device_describe(ferry_stream_device(stream))->name);
    return FERRY_OK;
}

static ferry_status measure(const course *track, size_t from_end, size_t to_end, measurement *result)
{
    const station *mover = &track->stations[(to_end >= FIRST_DEVICE_END ? to_end : from_end) - FIRST_DEVICE_END];
    ferry_stream *stream = ferry_default_stream(mover->device);
    char *from = memory_at(track, from_end, mover, false);
    char *to = memory_at(track, to_end, mover, true);
    ferry_copy(stream, from, track->pattern, track->bytes);
    ferry_fill(stream, to, "", 1, track->bytes);

    double seconds = 0;
    if (ferry_wait(stream) != FERRY_OK || time_copy(stream, to, from, LATENCY_BYTES, &result->latency) != FERRY_OK ||
        time_copy(stream, to, from, track->bytes, &seconds) != FERRY_OK)
        return ferry_last_status();
    result->route = ferry_copy_route(to, from, track->bytes);
    result->latency_route = ferry_copy_route(to, from, LATENCY_BYTES);
    result->bytes = track->bytes;
    result->rate = 1e-9 * (double)track->bytes / seconds;
    return check_arrival(track, stream, to);
}

static ferry_status open_devices(course *track, size_t count, bool shared_context)
{
    track->bytes = LARGEST_COPY;
    for (size_t i = 0; i < count; i++) {
        phrase index;
        snprintf(index.words, sizeof index.words, "%zu", i);
        ferry_device *device = ferry_open_with(.selector = index.words, .shared_context = shared_context);
        track->stations[i].device = device;
        ferry_memory_usage usage;
        if (!device || ferry_memory_describe(device, &usage) != FERRY_OK)
            return ferry_last_status();
        const size_t largest = ferry_device_describe(device)->largest_allocation;
        while (track->bytes > 4096 && (track->bytes > usage.available / 4 || track->bytes > largest / 2))
            track->bytes /= 2;
    }
    return FERRY_OK;
}

static ferry_status allocate(course *track, size_t count)
{
    track->pattern = malloc(track->bytes);
    track->host = malloc(track->bytes);
    if (!track->pattern || !track->host)
        return memory_failure();
    for (size_t i = 0; i < track->bytes; i++)
        track->pattern[i] = (char)(1 + i % 127);
    for (station *stop = track->stations; stop < track->stations + count; stop++) {
        stop->leaving = ferry_alloc(stop->device, FERRY_MEM_DEVICE, track->bytes);
        stop->arriving = ferry_alloc(stop->device, FERRY_MEM_DEVICE, track->bytes);
        stop->pinned = ferry_alloc(stop->device, FERRY_MEM_PINNED, track->bytes);
        if (!stop->leaving || !stop->arriving || !stop->pinned)
            return failure_within(ferry_last_status(), ferry_device_describe(stop->device)->name);
    }
    return FERRY_OK;
}

ferry_status survey_take(size_t device_count, bool shared_context, survey *result)
{
    const size_t ends = FIRST_DEVICE_END + device_count;
    *result = (survey){.ends = ends, .pairs = calloc(ends * ends, sizeof(measurement))};
    course track = {.stations = calloc(device_count, sizeof(station))};
    ferry_status status =
        result->pairs && track.stations ? open_devices(&track, device_count, shared_context) : memory_failure();
    if (status == FERRY_OK)
        status = allocate(&track, device_count);
    for (size_t pair = 0; pair < ends * ends && status == FERRY_OK; pair++) {
        if (pair / ends >= FIRST_DEVICE_END || pair % ends >= FIRST_DEVICE_END)
            status = measure(&track, pair / ends, pair % ends, &result->pairs[pair]);
    }

    for (size_t i = 0; track.stations && i < device_count && track.stations[i].device; i++) {
        ferry_free(track.stations[i].leaving);
        ferry_free(track.stations[i].arriving);
        ferry_free(track.stations[i].pinned);
        const ferry_status closed = ferry_close(track.stations[i].device);
        status = status == FERRY_OK ? closed : status;
    }
    free(track.stations);
    free(track.pattern);
    free(track.host);
    return status;
}
