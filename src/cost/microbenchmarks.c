#include "cost/microbenchmarks.h"

#include "base/numbers.h"
#include "base/samples.h"
#include "os/clock.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    OPERATIONS_IN_A_ROUND = 128, /* see measure.cl */
    EMPTY_LAUNCH_THREADS = 64
};

/* A benchmark is repeated for this long, so that a short one gets many samples. */
#define SAMPLING_SECONDS 2e-3

static void keep_first_error(microbenchmarks *bench, ferry_status status)
{
    if (bench->status == FERRY_OK)
        bench->status = status;
}

static void build(microbenchmarks *bench)
{
    const ferry_device_info *info = ferry_device_describe_at(bench->site, bench->device);
    const bool has_vectors = info->kind == FERRY_CPU;
    bench->lanes = has_vectors ? power_of_two_down(smaller(larger(info->float_vector_width, 4), 16)) : 4;
    bench->chain_lanes = has_vectors ? bench->lanes : 1;

    /* A precision of 0 prints no digit for the number 0, which leaves the scalar type. */
    const size_t width = has_vectors ? bench->lanes : 0;
    char options[160];
    const int length = snprintf(options, sizeof options, "-w -DLANES=%zu -DF32_CHAIN=float%.0zu%s", bench->lanes, width,
                                has_vectors ? " -DCHAINS_ARE_VECTORS" : "");
    if (info->has_f64)
        (void)snprintf(options + length, sizeof options - (size_t)length, " -DF64_CHAIN=double%.0zu", width / 2);
    bench->program = ferry_build_text_at(bench->site, bench->device, "#include <ferry/kernels/measure.cl>\n", options);
    if (!bench->program) {
        keep_first_error(bench, ferry_last_status());
        return;
    }
    bench->move = ferry_kernel_get_at(bench->site, bench->program, "move");
    bench->inspect = ferry_kernel_get_at(bench->site, bench->program, "inspect");
    bench->multiply_add_f32 = ferry_kernel_get_at(bench->site, bench->program, "multiply_add_f32");
    if (info->has_f64)
        bench->multiply_add_f64 = ferry_kernel_get_at(bench->site, bench->program, "multiply_add_f64");
}

/* Each array is written once, so that no benchmark pays for page faults. Bytes of 0x3F make floats and doubles between
 * 0 and 1, with which the chains of arithmetic stay normal numbers. */
static char *allocate(microbenchmarks *bench, ferry_memory_kind kind, size_t bytes)
{
    if (bench->status != FERRY_OK)
        return NULL;
    char *array = kind == FERRY_MEM_HOST ? malloc(bytes) : ferry_alloc_at(bench->site, bench->device, kind, bytes);
    if (!array && kind == FERRY_MEM_HOST)
        ferry_set_error_at(bench->site, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    if (!array)
        keep_first_error(bench, ferry_last_status());
    else if (kind == FERRY_MEM_DEVICE)
        keep_first_error(bench, ferry_fill_at(bench->site, bench->stream, array, &(const char){0x3F}, 1, bytes));
    else
        memset(array, 0x3F, bytes);
    return array;
}

static array_pair allocate_pair(microbenchmarks *bench, ferry_memory_kind kind, size_t bytes)
{
    char *in = allocate(bench, kind, bytes);
    return (array_pair){in, allocate(bench, kind, bytes)};
}

void microbenchmarks_open(microbenchmarks *bench, ferry_site site, ferry_device *device, size_t bytes)
{
    *bench = (microbenchmarks){.site = site, .device = device, .stream = ferry_stream_create_at(site, device)};
    keep_first_error(bench, bench->stream ? ferry_trim_at(site, device) : ferry_last_status());
    if (bench->status == FERRY_OK)
        build(bench);
    const double start = os_now();
    bench->pinned = allocate_pair(bench, FERRY_MEM_PINNED, bytes);
    bench->pinning_rate = 2 * (double)bytes / (os_now() - start);
    bench->mapped = allocate_pair(bench, FERRY_MEM_MAPPED, bytes);
    bench->pageable = allocate_pair(bench, FERRY_MEM_HOST, bytes);
    bench->resident = allocate_pair(bench, FERRY_MEM_DEVICE, bytes);
}

ferry_status microbenchmarks_close(microbenchmarks *bench)
{
    if (bench->stream)
        keep_first_error(bench, ferry_wait_at(bench->site, bench->stream));
    free(bench->pageable.in);
    free(bench->pageable.out);
    const array_pair pairs[] = {bench->pinned, bench->mapped, bench->resident};
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        keep_first_error(bench, ferry_free_at(bench->site, pairs[i].in));
        keep_first_error(bench, ferry_free_at(bench->site, pairs[i].out));
    }
    ferry_program_release(bench->program);
    ferry_stream_release(bench->stream);
    if (bench->status == FERRY_OK)
        keep_first_error(bench, ferry_trim_at(bench->site, bench->device));
    return bench->status;
}

/* The stream keeps the errors of the calls below, so the wait reports them. */

static ferry_status launch_empty(const microbenchmarks *bench, ferry_stream *stream)
{
    return ferry_launch_at(bench->site, stream, bench->move, ferry_at_least(EMPTY_LAUNCH_THREADS), ferry_null(),
                           ferry_null(), 0);
}

static ferry_status empty_work(const ferry_chunk *chunk, void *user)
{
    microbenchmarks *bench = user;
    if (chunk->first > 0 && bench->chunk_bytes == 0)
        bench->chunk_bytes = 2 * chunk->first;
    /* Check mode refuses to download what nothing wrote. */
    if (ferry_device_describe_at(FERRY_NOWHERE, bench->device)->is_checked)
        ferry_fill_at(bench->site, chunk->stream, chunk->arrays[1], &(const char){0}, 1, chunk->count);
    return launch_empty(bench, chunk->stream);
}

/* Either array may be NULL. */
static void launch_move(const microbenchmarks *bench, char *out, const char *in, size_t bytes)
{
    const size_t count = bytes / (bench->lanes * sizeof(float));
    const ferry_arg source = in ? ferry_in(in, bytes) : ferry_null();
    if (out)
        ferry_launch_at(bench->site, bench->stream, bench->move, ferry_at_least(count), ferry_out(out, bytes), source,
                        count);
    else
        ferry_launch_at(bench->site, bench->stream, bench->inspect, ferry_at_least(count), bench->resident.out, source,
                        count);
}

static void queue_once(microbenchmarks *bench, benchmark_kind kind, size_t bytes)
{
    const bool is_pinned = kind == BENCHMARK_PINNED_UP || kind == BENCHMARK_PINNED_DOWN;
    const array_pair host = is_pinned ? bench->pinned : bench->pageable;
    switch (kind) {
    case BENCHMARK_PAGEABLE_UP:
    case BENCHMARK_PINNED_UP:
        ferry_copy_at(bench->site, bench->stream, bench->resident.in, host.in, bytes);
        launch_empty(bench, bench->stream);
        break;
    case BENCHMARK_PAGEABLE_DOWN:
    case BENCHMARK_PINNED_DOWN:
        launch_empty(bench, bench->stream);
        ferry_copy_at(bench->site, bench->stream, host.out, bench->resident.out, bytes);
        break;
    case BENCHMARK_DEVICE_MEMORY:
        launch_move(bench, bench->resident.out, bench->resident.in, bytes / 2);
        break;
    case BENCHMARK_MAPPED_READ:
        launch_move(bench, NULL, bench->mapped.in, bytes);
        break;
    case BENCHMARK_MAPPED_WRITE:
        launch_move(bench, bench->mapped.out, NULL, bytes);
        break;
    case BENCHMARK_MAPPED_BOTH:
        launch_move(bench, bench->mapped.out, bench->mapped.in, bytes / 2);
        break;
    case BENCHMARK_PIPELINE:
        ferry_pipeline_at(
            bench->site, bench->stream,
            FERRY_OPTIONS(ferry_pipeline_options, .work = empty_work, .user = bench,
                          .arrays = {ferry_in(bench->pinned.in, bytes / 2), ferry_out(bench->pinned.out, bytes / 2)}));
        break;
    default:
        launch_empty(bench, bench->stream);
    }
}

static double time_once(microbenchmarks *bench, benchmark what)
{
    const double start = os_now();
    if (what.kind == BENCHMARK_F32 || what.kind == BENCHMARK_F64) {
        ferry_kernel *kernel = what.kind == BENCHMARK_F32 ? bench->multiply_add_f32 : bench->multiply_add_f64;
        ferry_launch_at(bench->site, bench->stream, kernel, ferry_at_least(what.size), bench->resident.in,
                        what.repeats);
    } else {
        for (size_t i = 0; i < what.repeats; i++)
            queue_once(bench, what.kind, what.size);
    }
    keep_first_error(bench, ferry_wait_at(bench->site, bench->stream));
    return os_now() - start;
}

double microbenchmarks_time(microbenchmarks *bench, benchmark what)
{
    if (bench->status != FERRY_OK)
        return SAMPLING_SECONDS;
    time_once(bench, what);
    samples runs = {0};
    for (double spent = 0; runs.count < MOST_SAMPLES && spent < SAMPLING_SECONDS && bench->status == FERRY_OK;) {
        const double seconds = time_once(bench, what);
        samples_add(&runs, seconds);
        spent += seconds;
    }
    return runs.count > 0 ? samples_median(&runs) : SAMPLING_SECONDS;
}

double microbenchmarks_operations(const microbenchmarks *bench, benchmark_kind kind)
{
    const size_t lanes = kind == BENCHMARK_F64 ? larger(bench->chain_lanes / 2, 1) : bench->chain_lanes;
    return (double)(OPERATIONS_IN_A_ROUND * lanes);
}
