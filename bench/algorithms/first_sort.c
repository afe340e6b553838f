/* The first sort of a new installation, with its build and self-test, and the first sort of the next process.
 *
 * Each is timed in a copy of this program, whose caches, the driver's included, lie in a new folder. The device is open
 * and the keys are on it before the clock starts. Groups: small, large. */
#include "algorithms/sort_peers.h"
#include "support/child.h"

#include <ftw.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    ROUNDS = 3
};

typedef enum {
    FERRY,
    BOOST,
    LIBRARIES
} library;

#ifdef HAVE_BOOST_COMPUTE
static const library libraries = LIBRARIES;
#else
static const library libraries = BOOST;
#endif

static char *const library_names[LIBRARIES] = {"Ferry", "Boost.Compute"};
static char child_option[] = "--sort-once";

static double sort_with_ferry(ferry_device *device, uint32_t *keys, size_t count)
{
    ferry_stream *stream = ferry_default_stream(device);
    uint32_t *resident = ferry_alloc(device, FERRY_MEM_DEVICE, count * sizeof *keys);
    bench_ok(ferry_copy_wait(stream, resident, keys, count * sizeof *keys));
    const double start = bench_now();
    ferry_sort(stream, FERRY_U32, resident, count);
    bench_ok(ferry_wait(stream));
    const double seconds = bench_now() - start;
    bench_ok(ferry_copy_wait(stream, keys, resident, count * sizeof *keys));
    bench_ok(ferry_free(resident));
    return seconds;
}

#ifdef HAVE_BOOST_COMPUTE
static double sort_with_peer(const ferry_device *device, const sort_data *data)
{
    const sort_implementation peer = sort_with_boost(data, ferry_device_describe(device)->name);
    bench_require(peer.side.name != NULL, "Boost.Compute finds the device");
    peer.side.prepare(peer.side.context);
    const double start = bench_now();
    peer.side.run(peer.side.context);
    const double seconds = bench_now() - start;
    peer.finish(peer.side.context, data);
    return seconds;
}
#endif

static int compare_keys(const void *left, const void *right)
{
    const uint32_t a = *(const uint32_t *)left;
    const uint32_t b = *(const uint32_t *)right;
    return (a > b) - (a < b);
}

static int sort_once(const char *library_name, size_t count)
{
    ferry_device *device = ferry_open(NULL);
    uint32_t *keys = malloc(count * sizeof *keys);
    uint32_t *expected = malloc(count * sizeof *keys);
    bench_require(device && keys && expected, "a device opens, and there is memory for the keys");
    uint64_t seed = 1;
    for (size_t i = 0; i < count; i++)
        keys[i] = expected[i] = bench_random(&seed);
    qsort(expected, count, sizeof *expected, compare_keys);

    double seconds = 0;
    if (strcmp(library_name, library_names[FERRY]) == 0)
        seconds = sort_with_ferry(device, keys, count);
#ifdef HAVE_BOOST_COMPUTE
    else
        seconds = sort_with_peer(device, &(sort_data){.type = FERRY_U32, .count = count, .keys = keys});
#endif
    bench_require(memcmp(keys, expected, count * sizeof *keys) == 0, "the result is the input, in order");
    printf("%.6f\n", seconds);
    free(keys);
    free(expected);
    bench_ok(ferry_close(device));
    return EXIT_SUCCESS;
}

static int remove_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    (void)status, (void)kind, (void)place;
    return remove(path);
}

static void sort_in_a_new_installation(char *const *words, double *first, double *next)
{
    static const char *const caches[] = {"FERRY_CACHE_DIR",      "XDG_CACHE_HOME", "POCL_CACHE_DIR",
                                         "CUDA_CACHE_PATH",      "NEO_CACHE_DIR",  "AMD_COMGR_CACHE_DIR",
                                         "MESA_SHADER_CACHE_DIR"};
    char folder[] = P_tmpdir "/ferry-first-sort-XXXXXX";
    bench_require(mkdtemp(folder) != NULL, "there is a folder for the caches");
    for (size_t i = 0; i < sizeof caches / sizeof *caches; i++) {
        char path[sizeof folder + 32];
        snprintf(path, sizeof path, "%s/%s", folder, caches[i]);
        bench_require(mkdir(path, 0700) == 0 && setenv(caches[i], path, 1) == 0, "each cache has a folder");
    }
    *first = bench_run_child(words).printed;
    *next = bench_run_child(words).printed;
    bench_require(nftw(folder, remove_entry, 16, FTW_DEPTH | FTW_PHYS) == 0, "the caches can be removed");
}

static void report(const char *when, unsigned log2_count, double samples[LIBRARIES][ROUNDS], size_t rounds)
{
    char name[64];
    snprintf(name, sizeof name, "2^%u u32, %s", log2_count, when);
    bench_report(&(bench_figure){.name = name,
                                 .seconds = bench_median(samples[FERRY], rounds),
                                 .baseline = libraries > BOOST ? library_names[BOOST] : NULL,
                                 .baseline_seconds = bench_median(samples[BOOST], rounds)});
}

static void measure(char *program, unsigned log2_count)
{
    char count[24];
    snprintf(count, sizeof count, "%zu", (size_t)1 << log2_count);
    const size_t rounds = bench_is_quick() ? 1 : ROUNDS;
    double first[LIBRARIES][ROUNDS] = {{0}};
    double next[LIBRARIES][ROUNDS] = {{0}};
    for (size_t round = 0; round < rounds; round++) {
        for (library side = FERRY; side < libraries; side++)
            sort_in_a_new_installation((char *const[]){program, child_option, library_names[side], count, NULL},
                                       &first[side][round], &next[side][round]);
    }
    report("a new installation", log2_count, first, rounds);
    report("the next process", log2_count, next, rounds);
}

int main(int argc, char **argv)
{
    if (argc == 4 && strcmp(argv[1], child_option) == 0)
        return sort_once(argv[2], strtoul(argv[3], NULL, 10));
    ferry_device *device = bench_begin(argc, argv);
    bench_pass_on(device);
    if (bench_wants("small"))
        measure(argv[0], 16);
    if (bench_wants("large"))
        measure(argv[0], 22);
    return bench_end(device);
}
