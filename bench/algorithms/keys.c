/* The calls by key beside CUB and Thrust, or beside the C loop that checks them. */
#include "algorithms/keys_peer.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    keys_problem problem;
    ferry_stream *stream;
    uint32_t *keys, *out_keys; /* on the device */
    void *values, *out;
    uint64_t *runs;
    uint32_t *expected_keys; /* on the host */
    void *expected;
    size_t expected_runs;
} benchmark;

static void queue(const benchmark *b)
{
    const size_t n = b->problem.count;
    if (b->problem.call == KEYS_REDUCE)
        ferry_reduce_by_key(b->stream, .out = b->out, .type = FERRY_F32, .in = b->values, .count = n, .keys = b->keys,
                            .key_type = FERRY_U32, .out_keys = b->out_keys, .runs = b->runs);
    else if (b->problem.call == KEYS_SCAN)
        ferry_scan_by_key(b->stream, .out = b->out, .type = FERRY_F32, .in = b->values, .count = n, .keys = b->keys,
                          .key_type = FERRY_U32, .inclusive = true);
    else if (b->problem.call == KEYS_LENGTHS)
        ferry_run_lengths(b->stream, .out = b->out_keys, .type = FERRY_U32, .in = b->keys, .count = n,
                          .lengths = b->out, .length_type = FERRY_U32, .runs = b->runs);
    else if (b->problem.call == KEYS_UNIQUE)
        ferry_unique(b->stream, .out = b->out_keys, .type = FERRY_U32, .in = b->keys, .count = n, .runs = b->runs);
    else
        ferry_search(b->stream, .out = b->out, .index_type = FERRY_U32, .type = FERRY_U32, .in = b->values, .count = n,
                     .sorted = b->keys, .sorted_count = n);
}

static void run_ferry(void *context)
{
    const benchmark *b = context;
    for (size_t i = 0; i < b->problem.times; i++)
        queue(b);
    bench_ok(ferry_wait(b->stream));
}

static void search_on_host(const benchmark *b)
{
    const keys_problem *p = &b->problem;
    for (size_t i = 0; i < p->count; i++) {
        size_t low = 0;
        for (size_t left = p->count; left > 0; left /= 2)
            low += p->keys[low + left - left / 2 - 1] < ((const uint32_t *)p->values)[i] ? left - left / 2 : 0;
        ((uint32_t *)b->expected)[i] = (uint32_t)low;
    }
}

static void walk_runs_on_host(benchmark *b)
{
    const keys_problem p = b->problem;
    size_t runs = 0;
    for (size_t i = 0; i < p.count; runs++) {
        const size_t first = i;
        float total = 0;
        for (; i < p.count && p.keys[i] == p.keys[first]; i++) {
            if (p.call <= KEYS_SCAN)
                total += ((const float *)p.values)[i];
            if (p.call == KEYS_SCAN)
                ((float *)b->expected)[i] = total;
        }
        if (p.call != KEYS_SCAN)
            b->expected_keys[runs] = p.keys[first];
        if (p.call == KEYS_REDUCE)
            ((float *)b->expected)[runs] = total;
        if (p.call == KEYS_LENGTHS)
            ((uint32_t *)b->expected)[runs] = (uint32_t)(i - first);
    }
    b->expected_runs = runs;
}

static void run_loop(void *context)
{
    benchmark *b = context;
    if (b->problem.call == KEYS_SEARCH)
        search_on_host(b);
    else
        walk_runs_on_host(b);
}

static void check(const benchmark *b, const void *out, const uint32_t *out_keys)
{
    const keys_call call = b->problem.call;
    const bool for_each_key = call == KEYS_SCAN || call == KEYS_SEARCH;
    const size_t bytes = (for_each_key ? b->problem.count : b->expected_runs) * sizeof(uint32_t);
    bench_require(call == KEYS_UNIQUE || memcmp(out, b->expected, bytes) == 0, "the values are right");
    bench_require(for_each_key || memcmp(out_keys, b->expected_keys, bytes) == 0, "the keys are right");
}

/* The values are small and whole, so that sums are exact in any order. */
static void fill(keys_call call, uint32_t *keys, void *values, size_t n, uint32_t mean_run)
{
    uint64_t state = mean_run;
    for (size_t i = 0; i < n; i++) {
        keys[i] = i == 0 ? 0 : keys[i - 1] + (bench_random(&state) % mean_run == 0);
        if (call == KEYS_SEARCH)
            ((uint32_t *)values)[i] = bench_random(&state) % (uint32_t)(n / mean_run);
        else
            ((float *)values)[i] = (float)(bench_random(&state) % 4);
    }
}

static void measure(ferry_device *device, keys_call call, size_t n, uint32_t mean_run)
{
    static const char *const names[] = {"reduce by key", "scan by key", "run lengths", "unique", "search"};
    const ferry_device_info *info = ferry_device_describe(device);
    const size_t bytes = n * sizeof(uint32_t);
    uint32_t *host = malloc(4 * bytes);
    bench_require(host != NULL, "there is memory for the arrays");
    fill(call, host, host + n, n, mean_run);
    const size_t times = info->kind == FERRY_CPU ? 1 : n < 4000000 ? 100 : 5;
    benchmark b = {{call, n, times, host, host + n},
                   ferry_default_stream(device),
                   .expected_keys = host + 2 * n,
                   .expected = host + 3 * n};
    b.keys = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    b.values = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    b.out = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    b.out_keys = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    b.runs = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *b.runs);
    ferry_copy(b.stream, b.keys, host, bytes);
    bench_ok(ferry_copy_wait(b.stream, b.values, host + n, bytes));

    keys_peer peer = {.side = {info->kind == FERRY_CPU ? "a C loop on one core" : NULL, run_loop, &b, NULL}};
#ifdef HAVE_CUDA
    if (info->kind != FERRY_CPU)
        peer = keys_with_cub(&b.problem, info);
#endif
    run_loop(&b);
    double seconds[2] = {0};
    const bench_side sides[] = {{.name = "Ferry", .run = run_ferry, .context = &b, .prepare = run_ferry}, peer.side};
    bench_time(sides, peer.side.name ? 2 : 1, 7, seconds);
    ferry_copy(b.stream, host, b.out, bytes);
    bench_ok(ferry_copy_wait(b.stream, host + n, b.out_keys, bytes));
    check(&b, host, host + n);
    if (peer.finish) {
        peer.finish(peer.side.context, host, host + n);
        check(&b, host, host + n);
    }

    char name[96];
    (void)snprintf(name, sizeof name, "%s, %zu in runs of %u", names[call], n, mean_run);
    bench_report(&(bench_figure){name, seconds[0] / (double)times, peer.side.name, seconds[1] / (double)times,
                                 (double)n, "G/s", call == KEYS_REDUCE && peer.finish ? 0.9 : 0});
    void *const resident[] = {b.keys, b.values, b.out, b.out_keys, b.runs};
    for (size_t i = 0; i < sizeof resident / sizeof *resident; i++)
        bench_ok(ferry_free(resident[i]));
    free(host);
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    const bool is_cpu = ferry_device_describe(device)->kind == FERRY_CPU;
    const size_t n = (size_t)1 << (bench_is_quick() ? 16 : is_cpu ? 24 : 26);
    if (bench_wants("reduce")) {
        measure(device, KEYS_REDUCE, n, 2);
        measure(device, KEYS_REDUCE, n, 16);
        measure(device, KEYS_REDUCE, n, 10000);
        measure(device, KEYS_REDUCE, 1 << 16, 16);
    }
    for (keys_call call = KEYS_SCAN; call <= KEYS_SEARCH && bench_wants("others"); call++)
        measure(device, call, call == KEYS_SEARCH ? n / 16 : n, 16);
    return bench_end(device);
}
