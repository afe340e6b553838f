/* ferry_histogram beside CUB, or else one plain C loop. Groups: bytes, sizes, samples, floats. */
#include "algorithms/sort_peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    const char *group;
    const char *name;
    ferry_type type;
    unsigned bins;
    unsigned log2_count; /* 0 for the device's large size */
    unsigned masks;      /* random words that are ANDed into a sample: more give more skew, none gives equal samples */
} histogram_case;

static const histogram_case cases[] = {
    {"bytes", "u8", FERRY_U8, 256, 0, 1},
    {"sizes", "u8", FERRY_U8, 256, 12, 1},
    {"sizes", "u8", FERRY_U8, 256, 16, 1},
    {"sizes", "u8", FERRY_U8, 256, 20, 1},
    {"sizes", "u32", FERRY_U32, 256, 12, 1},
    {"sizes", "u32", FERRY_U32, 256, 16, 1},
    {"sizes", "u32", FERRY_U32, 256, 20, 1},
    {"samples", "u8 skewed", FERRY_U8, 256, 0, 3},
    {"samples", "u8 all equal", FERRY_U8, 256, 0, 0},
    {"samples", "u32", FERRY_U32, 256, 0, 1},
    {"floats", "f32", FERRY_F32, 256, 0, 1},
    {"samples", "u32, 2^16 bins", FERRY_U32, 65536, 0, 1},
};

static ferry_device *device;
static ferry_stream *stream;

static void *allocate(size_t bytes)
{
    void *memory = calloc(bytes, 1);
    bench_require(memory != NULL, "the host has memory for the arrays");
    if (!memory)
        abort();
    return memory;
}

static void *generate(const histogram_case *test, size_t count)
{
    const size_t words = count * ferry_type_size(test->type) / sizeof(uint32_t);
    uint32_t *samples = allocate(words * sizeof *samples);
    uint64_t state = 1;
    for (size_t i = 0; i < words; i++) {
        uint32_t bits = UINT32_MAX;
        for (unsigned mask = 0; mask < test->masks; mask++)
            bits &= bench_random(&state);
        const float real = (float)(bits >> 8) * 0x1p-24F;
        samples[i] = test->type == FERRY_U8 ? bits : bits & (test->bins - 1);
        if (test->type == FERRY_F32)
            memcpy(&samples[i], &real, sizeof real);
    }
    return samples;
}

typedef struct {
    histogram_data data;
    uint32_t *counts;
    ferry_family family;
} benchmark;

/* It may take for granted that every sample is in range. */
static void count_in_plain_c(void *context)
{
    const histogram_data data = ((const benchmark *)context)->data;
    uint32_t *counts = ((const benchmark *)context)->counts;
    memset(counts, 0, data.bins * sizeof *counts);
    for (size_t i = 0; data.type == FERRY_U8 && i < data.count; i++)
        counts[((const uint8_t *)data.samples)[i]]++;
    for (size_t i = 0; data.type == FERRY_U32 && i < data.count; i++)
        counts[((const uint32_t *)data.samples)[i]]++;
    for (size_t i = 0; data.type == FERRY_F32 && i < data.count; i++)
        counts[(int)(((const float *)data.samples)[i] * (float)data.bins)]++;
}

static void count_with_ferry(void *context)
{
    const benchmark *run = context;
    ferry_histogram(stream, .type = run->data.type, .in = run->data.samples, .count = run->data.count,
                    .counts = run->counts, .bins = run->data.bins, .high = run->data.high);
    bench_ok(ferry_wait(stream));
}

/* A GPU takes over 100 us to switch from one side's context to the other's, so each side first runs once untimed. */
static void warm_up_ferry(void *context)
{
    bench_ok(ferry_set_family(device, ((const benchmark *)context)->family));
    count_with_ferry(context);
}

static void report(const char *name, const histogram_data *data, double seconds, const bench_side *peer,
                   double peer_seconds, double target)
{
    bench_report(&(bench_figure){.name = name,
                                 .seconds = seconds,
                                 .baseline = peer->name,
                                 .baseline_seconds = peer_seconds,
                                 .amount = (double)(data->count * ferry_type_size(data->type)),
                                 .unit = "GB/s",
                                 .target = target});
}

static void measure(const histogram_case *test)
{
    const ferry_device_info *info = ferry_device_describe(device);
    const bool is_cpu = info->kind == FERRY_CPU;
    const unsigned large = (bench_is_quick() ? 18U : is_cpu ? 24U : 28U) + (test->type == FERRY_U8 ? 2 : 0);
    const unsigned log2_count = test->log2_count ? test->log2_count : large;
    const size_t count = (size_t)1 << log2_count;
    const size_t count_bytes = test->bins * sizeof(uint32_t);
    void *samples = generate(test, count);
    const histogram_data data = {test->type, count, samples, test->bins, test->type == FERRY_F32 ? 1 : test->bins};
    benchmark plain = {.data = data, .counts = allocate(count_bytes)};
    uint32_t *found = allocate(count_bytes);
    count_in_plain_c(&plain);

    void *resident = ferry_alloc(device, FERRY_MEM_DEVICE, count * ferry_type_size(test->type));
    bench_ok(ferry_copy_wait(stream, resident, samples, count * ferry_type_size(test->type)));
    benchmark runs[] = {{data, ferry_alloc(device, FERRY_MEM_DEVICE, count_bytes), FERRY_FAMILY_AUTO},
                        {data, ferry_alloc(device, FERRY_MEM_DEVICE, count_bytes), FERRY_FAMILY_PORTABLE}};
    runs[0].data.samples = runs[1].data.samples = resident;
    histogram_implementation cub = {0};
#ifdef HAVE_CUDA
    cub = histogram_with_cub(&data, info);
#endif
    const bench_side sides[] = {cub.finish ? cub.side : (bench_side){"a plain C loop", count_in_plain_c, &plain, NULL},
                                {"Ferry", count_with_ferry, &runs[0], warm_up_ferry},
                                {"portable", count_with_ferry, &runs[1], warm_up_ferry}};
    const size_t families = is_cpu ? 1 : 2;
    double seconds[3];
    bench_time(sides, 1 + families, test->log2_count ? 101 : 9, seconds);

    if (cub.finish) {
        cub.finish(cub.side.context, found);
        bench_require(memcmp(found, plain.counts, count_bytes) == 0, "CUB's counts are right");
    }
    for (size_t i = 0; i < families; i++) {
        bench_ok(ferry_copy_wait(stream, found, runs[i].counts, count_bytes));
        bench_require(memcmp(found, plain.counts, count_bytes) == 0, "the counts are right");
        char name[64];
        snprintf(name, sizeof name, "histogram 2^%u %s%s", log2_count, test->name, i > 0 ? ", portable" : "");
        report(name, &data, seconds[1 + i], &sides[0], seconds[0],
               i > 0 || test->log2_count ? 0
               : cub.finish              ? 0.85
                                         : 1);
    }
    ferry_free(resident);
    ferry_free(runs[0].counts);
    ferry_free(runs[1].counts);
    free(found);
    free(plain.counts);
    free(samples);
}

int main(int argc, char **argv)
{
    device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (bench_wants(cases[i].group))
            measure(&cases[i]);
    }
    return bench_end(device);
}
