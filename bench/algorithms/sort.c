/* ferry_sort beside CUB, Boost.Compute and qsort. Groups: resident, sizes, keys, pairs, wide, host. */
#include "algorithms/sort_peers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    UNIFORM,
    SKEWED, /* each bit is set one time in eight */
    ALL_EQUAL,
    SORTED
} pattern;

typedef struct {
    const char *group;
    const char *name;
    ferry_type type;
    pattern keys;
    bool has_values;
    unsigned log2_count; /* 0 for the device's large size */
    bool has_targets;
} sort_case;

static const sort_case cases[] = {
    {.group = "resident", .name = "u32", .type = FERRY_U32, .has_targets = true},
    {.group = "sizes", .name = "u32", .type = FERRY_U32, .log2_count = 12},
    {.group = "sizes", .name = "u32", .type = FERRY_U32, .log2_count = 16},
    {.group = "sizes", .name = "u32", .type = FERRY_U32, .log2_count = 20},
    {.group = "keys", .name = "u32 skewed", .type = FERRY_U32, .keys = SKEWED},
    {.group = "keys", .name = "u32 all equal", .type = FERRY_U32, .keys = ALL_EQUAL},
    {.group = "keys", .name = "u32 sorted", .type = FERRY_U32, .keys = SORTED},
    {.group = "keys", .name = "f32", .type = FERRY_F32},
    {.group = "pairs", .name = "u32 pairs", .type = FERRY_U32, .has_values = true},
    {.group = "wide", .name = "u64", .type = FERRY_U64},
};

static ferry_device *device;
static ferry_stream *stream;
static const ferry_device_info *info;

static uint64_t mix(uint64_t bits)
{
    bits = (bits ^ bits >> 31) * 0x9E3779B97F4A7C15U + 1;
    bits = (bits ^ bits >> 29) * 0xBF58476D1CE4E5B9U;
    return bits ^ bits >> 32;
}

static size_t key_bytes(const sort_data *data)
{
    return data->count * ferry_type_size(data->type);
}

static size_t value_bytes(const sort_data *data)
{
    return data->values ? data->count * sizeof *data->values : 0;
}

static sort_data allocate_data(const sort_case *test, unsigned log2_count)
{
    sort_data data = {.type = test->type, .count = (size_t)1 << log2_count};
    const size_t bytes = key_bytes(&data);
    data.keys = bytes > 0 ? malloc(bytes) : NULL;
    data.values = test->has_values ? malloc(data.count * sizeof *data.values) : NULL;
    bench_require(data.keys && (data.values || !test->has_values), "the host has memory for the arrays");
    return data;
}

static void free_data(sort_data *data)
{
    free(data->keys);
    free(data->values);
}

static void generate(const sort_data *data, pattern keys)
{
    for (size_t i = 0; i < data->count; i++) {
        uint64_t bits = keys == SORTED ? i : mix(keys == ALL_EQUAL ? 0 : i);
        if (keys == SKEWED)
            bits &= bits >> 32 & mix(bits);
        if (data->type == FERRY_U64)
            ((uint64_t *)data->keys)[i] = bits;
        else if (data->type == FERRY_F32)
            ((float *)data->keys)[i] = (float)(int32_t)bits * 0x1p-31F;
        else
            ((uint32_t *)data->keys)[i] = (uint32_t)bits;
        if (data->values)
            data->values[i] = (uint32_t)i;
    }
}

/* Bits that are in the order of the keys. */
static uint64_t key_at(const sort_data *data, size_t i)
{
    if (data->type == FERRY_U64)
        return ((const uint64_t *)data->keys)[i];
    uint32_t bits;
    memcpy(&bits, (const char *)data->keys + i * sizeof bits, sizeof bits);
    return data->type != FERRY_F32 ? bits : bits >> 31 ? ~bits : bits | 1U << 31;
}

typedef struct {
    uint64_t contents; /* the same for any order of the pairs */
    bool is_sorted, is_stable;
} summary;

static summary summarise(const sort_data *data)
{
    summary found = {.is_sorted = true, .is_stable = true};
    uint64_t previous = 0;
    for (size_t i = 0; i < data->count; i++) {
        const uint64_t key = key_at(data, i);
        found.contents += mix(data->values ? key << 32 | data->values[i] : key);
        found.is_sorted &= previous <= key;
        if (data->values && i > 0 && key == previous)
            found.is_stable &= data->values[i - 1] < data->values[i];
        previous = key;
    }
    return found;
}

static void copy_data(const sort_data *to, const sort_data *from)
{
    ferry_copy(stream, to->keys, from->keys, key_bytes(from));
    if (from->values)
        ferry_copy(stream, to->values, from->values, value_bytes(from));
    bench_ok(ferry_wait(stream));
}

typedef struct {
    ferry_family family;
    sort_data unsorted, sorted;
} ferry_run;

static void restore_for_ferry(void *context)
{
    const ferry_run *run = context;
    bench_ok(ferry_set_family(device, run->family));
    copy_data(&run->sorted, &run->unsorted);
}

static void sort_for_ferry(void *context)
{
    const sort_data *data = &((const ferry_run *)context)->sorted;
    ferry_sort_with(stream, .type = data->type, .keys = data->keys, .count = data->count, .values = data->values,
                    .value_type = data->values ? FERRY_U32 : FERRY_UNTYPED);
    bench_ok(ferry_wait(stream));
}

static sort_data on_device(const sort_data *like)
{
    sort_data data = *like;
    data.keys = ferry_alloc(device, FERRY_MEM_DEVICE, key_bytes(like));
    data.values = like->values ? ferry_alloc(device, FERRY_MEM_DEVICE, value_bytes(like)) : NULL;
    return data;
}

static void finish_for_ferry(void *context, const sort_data *result)
{
    ferry_run *run = context;
    copy_data(result, &run->sorted);
    ferry_free(run->unsorted.keys);
    ferry_free(run->unsorted.values);
    ferry_free(run->sorted.keys);
    ferry_free(run->sorted.values);
}

static sort_implementation sort_with_ferry(ferry_run *run, const sort_data *input, ferry_family family)
{
    *run = (ferry_run){family, on_device(input), on_device(input)};
    copy_data(&run->unsorted, input);
    return (sort_implementation){{"Ferry", sort_for_ferry, run, restore_for_ferry}, finish_for_ferry};
}

static int compare_keys(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static void sort_for_plain_c(void *context)
{
    const sort_data *data = &((const ferry_run *)context)->sorted;
    qsort(data->keys, data->count, sizeof(uint32_t), compare_keys);
}

enum {
    FERRY,
    PORTABLE,
    CUB,
    BOOST,
    IMPLEMENTATION_COUNT
};

/* Those that are present take turns. */
static void time_all(const sort_implementation *all, unsigned rounds, double *seconds)
{
    bench_side sides[IMPLEMENTATION_COUNT];
    double measured[IMPLEMENTATION_COUNT];
    size_t count = 0;
    for (size_t i = 0; i < IMPLEMENTATION_COUNT; i++) {
        if (all[i].side.name)
            sides[count++] = all[i].side;
    }
    bench_time(sides, count, rounds, measured);
    for (size_t i = IMPLEMENTATION_COUNT; i-- > 0;)
        seconds[i] = all[i].side.name ? measured[--count] : 0;
}

static void report(const char *name, size_t count, double seconds, const char *peer, double peer_seconds, double target)
{
    bench_report(&(bench_figure){.name = name,
                                 .seconds = seconds,
                                 .baseline = peer,
                                 .baseline_seconds = peer_seconds,
                                 .amount = (double)count,
                                 .unit = "Gkeys/s",
                                 .target = peer ? target : 0});
}

static unsigned large_size(void)
{
    return bench_is_quick() ? 18 : info->kind == FERRY_CPU ? 24 : 28;
}

static void measure_resident(const sort_case *test)
{
    const unsigned log2_count = test->log2_count ? test->log2_count : large_size();
    const bool is_cpu = info->kind == FERRY_CPU;
    sort_data data = allocate_data(test, log2_count);
    generate(&data, test->keys);
    const uint64_t contents = summarise(&data).contents;

    ferry_run runs[2];
    sort_implementation all[IMPLEMENTATION_COUNT] = {[FERRY] = sort_with_ferry(&runs[0], &data, FERRY_FAMILY_AUTO)};
    if (!is_cpu)
        all[PORTABLE] = sort_with_ferry(&runs[1], &data, FERRY_FAMILY_PORTABLE);
#ifdef HAVE_CUDA
    all[CUB] = sort_with_cub(&data, info);
#endif
#ifdef HAVE_BOOST_COMPUTE
    all[BOOST] = sort_with_boost(&data, info->name);
#endif
    double seconds[IMPLEMENTATION_COUNT];
    time_all(all, log2_count <= 20 ? 31 : 3, seconds);
    for (size_t i = 0; i < IMPLEMENTATION_COUNT; i++) {
        if (!all[i].side.name)
            continue;
        all[i].finish(all[i].side.context, &data);
        const summary found = summarise(&data);
        bench_require(found.is_sorted && found.contents == contents, "the result is the input, in order");
        bench_require(found.is_stable || i == BOOST, "equal keys keep their order");
    }

    char name[64];
    snprintf(name, sizeof name, "sort 2^%u %s", log2_count, test->name);
    if (all[CUB].side.name)
        report(name, data.count, seconds[FERRY], all[CUB].side.name, seconds[CUB], test->has_targets ? 0.8 : 0);
    report(name, data.count, seconds[FERRY], all[BOOST].side.name, seconds[BOOST], test->has_targets && is_cpu ? 8 : 1);
    snprintf(name, sizeof name, "sort 2^%u %s, portable", log2_count, test->name);
    if (!is_cpu && all[CUB].side.name)
        report(name, data.count, seconds[PORTABLE], all[CUB].side.name, seconds[CUB], test->has_targets ? 0.75 : 0);
    if (!is_cpu)
        report(name, data.count, seconds[PORTABLE], all[BOOST].side.name, seconds[BOOST], 1);
    free_data(&data);
}

typedef struct {
    ferry_run *arrays;
    const bench_side *peer;
} host_comparison;

static void restore_for_peer(void *context)
{
    restore_for_ferry(((const host_comparison *)context)->arrays);
}

static void run_peer(void *context)
{
    const bench_side *peer = ((const host_comparison *)context)->peer;
    peer->run(peer->context);
}

/* Ferry and one peer, from malloc memory and back. Each has an array of its own, restored from `unsorted`. */
static void race_from_host(unsigned log2_count, bool is_against_cub, sort_pinning pinning)
{
    sort_data unsorted = allocate_data(&cases[0], log2_count);
    generate(&unsorted, UNIFORM);
    ferry_run own = {FERRY_FAMILY_AUTO, unsorted, allocate_data(&cases[0], log2_count)};
    ferry_run other = {FERRY_FAMILY_AUTO, unsorted, allocate_data(&cases[0], log2_count)};
    restore_for_ferry(&other);
    sort_implementation peer = {.side = {is_against_cub ? NULL : "qsort", sort_for_plain_c, &other, NULL}};
#ifdef HAVE_CUDA
    if (is_against_cub)
        peer = sort_host_array_with_cub(&other.sorted, pinning, info);
#endif
    if (peer.side.name) {
        host_comparison race = {&other, &peer.side};
        const bench_side sides[] = {{"Ferry", sort_for_ferry, &own, restore_for_ferry},
                                    {peer.side.name, run_peer, &race, restore_for_peer}};
        double seconds[2];
        bench_time(sides, 2, 5, seconds);
        const summary found = summarise(&own.sorted);
        bench_require(found.is_sorted && found.contents == summarise(&unsorted).contents, "the result is in order");
        bench_require(memcmp(own.sorted.keys, other.sorted.keys, key_bytes(&unsorted)) == 0, "the results agree");
        char name[64];
        snprintf(name, sizeof name, "sort 2^%u u32 from malloc and back", log2_count);
        const double target = !is_against_cub ? 1 : pinning == SORT_NOT_PINNED ? 4 : 0;
        report(name, unsorted.count, seconds[0], peer.side.name, seconds[1], target);
    }
    if (peer.finish)
        peer.finish(peer.side.context, NULL);
    free_data(&unsorted);
    free_data(&own.sorted);
    free_data(&other.sorted);
}

int main(int argc, char **argv)
{
    device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    info = ferry_device_describe(device);
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        if (bench_wants(cases[i].group))
            measure_resident(&cases[i]);
    }
    if (bench_wants("host")) {
        for (sort_pinning pinning = SORT_NOT_PINNED; pinning <= SORT_ALREADY_PINNED; pinning++)
            race_from_host(large_size(), true, pinning);
        race_from_host(bench_is_quick() ? 16 : 20, false, SORT_NOT_PINNED);
    }
    return bench_end(device);
}
