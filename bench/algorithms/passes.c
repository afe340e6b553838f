/* The algorithms that take one pass over memory, on resident u32, beside CUB, Boost.Compute, a C loop and a copy.
 * A time runs from the call to the end of the wait. Groups: sum, scan, select, map, and variants (other types,
 * offsets, segments and gather). Rates count the bytes that must be read and written. */
#include "algorithms/passes_peer.h"
#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT_OF(array) (sizeof(array) / sizeof *(array))

static ferry_device *device;
static ferry_stream *stream;
static bool is_cpu;
static size_t most, n;
static uint32_t *in, *expected, *found; /* on the host */
static uint32_t *device_in, *device_out;
static uint64_t *device_count;
static const uint32_t half = 1U << 31;

static const passes_peer *peers[2];
static size_t peer_count;

/* Each fills `expected` and returns how many elements that is. */
static size_t sum_in_c(void)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < n; i++)
        sum += in[i];
    expected[0] = sum;
    return 1;
}

static size_t scan_in_c(void)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < n; i++) {
        const uint32_t next = in[i];
        expected[i] = sum;
        sum += next;
    }
    return n;
}

/* Without a branch, which random data would defeat. */
static size_t select_in_c(void)
{
    size_t count = 0;
    for (size_t i = 0; i < n; i++) {
        const uint32_t next = in[i];
        expected[count] = next;
        count += next < half;
    }
    return count;
}

static ferry_status sum_in_ferry(void)
{
    return ferry_sum(stream, FERRY_U32, device_out, device_in, n);
}

static ferry_status scan_in_ferry(void)
{
    return ferry_prefix_sum(stream, FERRY_U32, device_out, device_in, n);
}

static ferry_status select_in_ferry(void)
{
    return ferry_select(stream, .out = device_out, .type = FERRY_U32, .in = device_in, .count = n,
                        .predicate = "x < limit", .inputs = {ferry_scalar("limit", half)}, .selected = device_count);
}

static void sum_in_peer(void *peer)
{
    ((const passes_peer *)peer)->sum(n);
}

static void scan_in_peer(void *peer)
{
    ((const passes_peer *)peer)->prefix_sum(n);
}

static void select_in_peer(void *peer)
{
    ((const passes_peer *)peer)->select_below(n, half);
}

static void map_in_peer(void *peer)
{
    ((const passes_peer *)peer)->map(n);
}

typedef struct {
    const char *name;
    size_t (*in_c)(void);
    ferry_status (*in_ferry)(void);
    double bytes_each;
    void (*in_peer)(void *peer);
    double beside_cub, beside_boost, beside_c, beside_copy; /* targets at the full size; the middle two on a CPU */
    double portable_beside_cub;
} algorithm;

typedef struct {
    const algorithm *work;
    ferry_family family;
} implementation;

static void run_ferry(void *context)
{
    bench_ok(((const implementation *)context)->work->in_ferry());
    bench_ok(ferry_wait(stream));
}

/* Each side has its own context, and a GPU takes over 100 us to change contexts. An untimed run pays for that. */
static void warm_ferry(void *context)
{
    bench_ok(ferry_set_family(device, ((const implementation *)context)->family));
    run_ferry(context);
}

static void run_c(void *context)
{
    ((const implementation *)context)->work->in_c();
}

static void run_copy(void *context)
{
    (void)context;
    bench_ok(ferry_copy_wait(stream, device_out, device_in, n * sizeof *in));
}

static void check_ferry(implementation *who, size_t results)
{
    bench_ok(ferry_fill(stream, device_out, &(uint32_t){0xdeadbeef}, sizeof *in, results));
    warm_ferry(who);
    bench_ok(ferry_copy_wait(stream, found, device_out, results * sizeof *found));
    bench_require(memcmp(found, expected, results * sizeof *found) == 0, "Ferry's result is that of plain C");
}

static void check_peer(const algorithm *work, const passes_peer *peer, size_t results)
{
    work->in_peer((void *)peer);
    peer->read(found, results);
    bench_require(memcmp(found, expected, results * sizeof *found) == 0, "the peer's result is that of plain C");
}

static double target_beside(const algorithm *work, const char *baseline)
{
    if (n != most && strcmp(baseline, "CUB") == 0)
        return work->beside_cub > 0 ? 0.9 : 0;
    if (n != most)
        return strcmp(baseline, "Boost.Compute") == 0 ? 1 : 0;
    if (strcmp(baseline, "CUB") == 0)
        return work->beside_cub;
    return !is_cpu ? 0 : strcmp(baseline, "C loop") == 0 ? work->beside_c : work->beside_boost;
}

static void report(const algorithm *work, const char *suffix, double seconds, const char *baseline,
                   double baseline_seconds, double target)
{
    char name[80];
    (void)snprintf(name, sizeof name, "%s 2^%d%s", work->name, __builtin_ctzll(n), suffix);
    bench_report(
        &(bench_figure){name, seconds, baseline, baseline_seconds, work->bytes_each * (double)n, "GB/s", target});
}

static void compare_with_peers(const algorithm *work)
{
    const size_t results = work->in_c();
    implementation best = {work, FERRY_FAMILY_AUTO};
    implementation portable = {work, FERRY_FAMILY_PORTABLE};
    bench_side sides[4] = {{"Ferry", run_ferry, &best, warm_ferry}};
    size_t count = 1;
    check_ferry(&best, results);
    for (size_t i = 0; i < peer_count; i++) {
        check_peer(work, peers[i], results);
        sides[count++] = (bench_side){peers[i]->name, work->in_peer, (void *)peers[i], work->in_peer};
    }
    if (is_cpu || peer_count == 0)
        sides[count++] = (bench_side){"C loop", run_c, &best, run_c};
    const size_t baselines_end = count;
    if (!is_cpu) {
        check_ferry(&portable, results);
        sides[count++] = (bench_side){"portable", run_ferry, &portable, warm_ferry};
    }
    double seconds[COUNT_OF(sides)];
    bench_time(sides, count, n == most ? 15 : 51, seconds);
    for (size_t i = 1; i < baselines_end; i++)
        report(work, "", seconds[0], sides[i].name, seconds[i], target_beside(work, sides[i].name));
    if (!is_cpu)
        report(work, ", portable", seconds[baselines_end], sides[1].name, seconds[1],
               n == most && strcmp(sides[1].name, "CUB") == 0 ? work->portable_beside_cub : 0);
}

/* The baseline is the time in which a copy moves as many bytes. */
static void compare_with_copy(const algorithm *work)
{
    const size_t results = work->in_c();
    implementation entrants[] = {{work, FERRY_FAMILY_AUTO}, {work, FERRY_FAMILY_PORTABLE}};
    const size_t entrant_count = is_cpu ? 1 : 2;
    bench_side sides[3] = {{"copy", run_copy, NULL, run_copy}};
    for (size_t i = 0; i < entrant_count; i++) {
        check_ferry(&entrants[i], results);
        sides[1 + i] = (bench_side){"Ferry", run_ferry, &entrants[i], warm_ferry};
    }
    double seconds[COUNT_OF(sides)];
    bench_time(sides, 1 + entrant_count, 9, seconds);
    const double floor_seconds = seconds[0] * work->bytes_each / (2 * sizeof *in);
    report(work, "", seconds[1], "copy", floor_seconds, work->beside_copy);
    if (!is_cpu)
        report(work, ", portable", seconds[2], "copy", floor_seconds, 0);
}

static size_t map_in_c(void)
{
    for (size_t i = 0; i < n; i++)
        expected[i] = 3 * in[i] + 1;
    return n;
}

static ferry_status map_in_ferry(void)
{
    return ferry_map(stream, .out = device_out, .type = FERRY_U32, .in = device_in, .count = n,
                     .expression = "a * x + 1", .inputs = {ferry_scalar("a", 3U)});
}

static size_t stencil_in_c(void)
{
    for (size_t i = 0; i + 1 < n; i++)
        expected[i] = in[i + 1] - in[i];
    return n - 1;
}

static ferry_status stencil_in_ferry(void)
{
    return ferry_map(stream, .out = device_out, .type = FERRY_U32, .in = device_in, .count = n - 1,
                     .expression = "next - x", .inputs = {ferry_array("next", device_in + 1)});
}

static size_t dot_in_c(void)
{
    uint32_t sum = 0;
    for (size_t i = 0; i < n / 2; i++)
        sum += in[i] * in[n / 2 + i];
    expected[0] = sum;
    return 1;
}

static ferry_status dot_in_ferry(void)
{
    return ferry_reduce(stream, .out = device_out, .type = FERRY_U32, .in = device_in, .count = n / 2,
                        .expression = "x * y", .inputs = {ferry_array("y", device_in + n / 2)});
}

static size_t argmax_in_c(void)
{
    uint64_t best = 0;
    for (size_t i = 0; i < n; i++)
        best = in[i] > in[best] ? i : best;
    memcpy(expected, &best, sizeof best);
    return 2;
}

static ferry_status argmax_in_ferry(void)
{
    return ferry_reduce(stream, .index = (uint64_t *)device_out, .type = FERRY_U32, .in = device_in, .count = n,
                        .op = FERRY_OP_MAX);
}

static size_t row_width;

static size_t rows_in_c(void)
{
    for (size_t row = 0; row < n / row_width; row++) {
        uint32_t sum = 0;
        for (size_t i = 0; i < row_width; i++)
            sum += in[row * row_width + i];
        expected[row] = sum;
    }
    return n / row_width;
}

static ferry_status rows_in_ferry(void)
{
    return ferry_reduce(stream, .out = device_out, .type = FERRY_U32, .in = device_in,
                        .count = n / row_width * row_width, .segments = n / row_width);
}

static size_t shifted_scan_in_c(void)
{
    scan_in_c();
    for (size_t i = 0; i + 1 < n; i++)
        expected[i] = expected[i + 1] - in[0];
    return n - 1;
}

static ferry_status shifted_scan_in_ferry(void)
{
    return ferry_prefix_sum(stream, FERRY_U32, device_out, device_in + 1, n - 1);
}

static size_t wide_scan_in_c(void)
{
    uint64_t sum = 0;
    for (size_t i = 0; i < n; i += 2) {
        uint64_t next;
        memcpy(&next, in + i, sizeof next);
        memcpy(expected + i, &sum, sizeof sum);
        sum += next;
    }
    return n;
}

static ferry_status wide_scan_in_ferry(void)
{
    return ferry_prefix_sum(stream, FERRY_U64, (void *)device_out, (void *)device_in, n / 2);
}

/* The indices are the data's own bytes, so the table stays in cache. */
static size_t gather_in_c(void)
{
    for (size_t i = 0; i < n; i++)
        expected[i] = in[((const uint8_t *)in)[i]];
    return n;
}

static ferry_status gather_in_ferry(void)
{
    return ferry_gather(stream, .out = device_out, .type = FERRY_U32, .in = device_in, .indices = device_in,
                        .index_type = FERRY_U8, .count = n, .bound = 256);
}

static void compare_variants(void)
{
    const algorithm variants[] = {
        {"map", map_in_c, map_in_ferry, 8, .beside_copy = is_cpu ? 0.7 : 0.85},
        {"map, unaligned", stencil_in_c, stencil_in_ferry, 8, .beside_copy = 0},
        {"dot product", dot_in_c, dot_in_ferry, 4, .beside_copy = 0},
        {"argmax", argmax_in_c, argmax_in_ferry, 4, .beside_copy = 0},
        {"scan, unaligned", shifted_scan_in_c, shifted_scan_in_ferry, 8, .beside_copy = 0},
        {"scan as u64", wide_scan_in_c, wide_scan_in_ferry, 8, .beside_copy = 0},
        {"gather from a table", gather_in_c, gather_in_ferry, 5, .beside_copy = 0},
    };
    for (size_t i = 0; i < COUNT_OF(variants); i++)
        compare_with_copy(&variants[i]);
    static const size_t widths[] = {10, 1000, 100000};
    for (size_t i = 0; i < COUNT_OF(widths); i++) {
        char name[40];
        row_width = widths[i];
        (void)snprintf(name, sizeof name, "sums of %zu", row_width);
        compare_with_copy(&(algorithm){name, rows_in_c, rows_in_ferry, 4 + 4.0 / (double)row_width, .beside_copy = 0});
    }
}

static void load_peers(void)
{
    const passes_peer *const built[] = {
#ifdef HAVE_CUDA
        &passes_of_cub,
#endif
#ifdef HAVE_BOOST_COMPUTE
        &passes_of_boost,
#endif
        NULL,
    };
    for (const passes_peer *const *peer = built; *peer; peer++) {
        if ((*peer)->load(ferry_device_describe(device), in, most))
            peers[peer_count++] = *peer;
    }
}

static void load(void)
{
    in = malloc(most * sizeof *in);
    expected = malloc(most * sizeof *in);
    found = malloc(most * sizeof *in);
    bench_require(in && expected && found, "there is host memory");
    uint64_t state = 1;
    for (size_t i = 0; i < most; i++)
        in[i] = bench_random(&state);
    device_in = ferry_alloc(device, FERRY_MEM_DEVICE, most * sizeof *in);
    device_out = ferry_alloc(device, FERRY_MEM_DEVICE, most * sizeof *in);
    device_count = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *device_count);
    bench_ok(ferry_copy_wait(stream, device_in, in, most * sizeof *in));
    load_peers();
}

int main(int argc, char **argv)
{
    device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    is_cpu = ferry_device_describe(device)->kind == FERRY_CPU;
    most = (size_t)1 << (bench_is_quick() ? 18 : is_cpu ? 24 : 28);
    load();

    static const algorithm algorithms[] = {
        {"sum", sum_in_c, sum_in_ferry, 4, sum_in_peer, .beside_cub = 0.95, .beside_boost = 1.2},
        {"scan", scan_in_c, scan_in_ferry, 8, scan_in_peer, .beside_cub = 0.9, .beside_boost = 1.2,
         .portable_beside_cub = 0.9},
        {"select", select_in_c, select_in_ferry, 6, select_in_peer, .beside_cub = 0.85, .beside_c = 1},
        {"map", map_in_c, map_in_ferry, 8, map_in_peer, .beside_boost = 1},
    };
    const size_t sizes[] = {most, 1 << 20, 1 << 16, 1 << 12};
    for (size_t i = 0; i < COUNT_OF(algorithms); i++) {
        for (size_t k = 0; k < (bench_is_quick() ? 1 : COUNT_OF(sizes)) && bench_wants(algorithms[i].name); k++) {
            n = sizes[k];
            compare_with_peers(&algorithms[i]);
        }
    }
    n = most;
    if (bench_wants("variants"))
        compare_variants();

    for (size_t i = 0; i < peer_count; i++)
        peers[i]->unload();
    free(in);
    free(expected);
    free(found);
    return bench_end(device);
}
