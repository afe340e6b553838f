/* One CUDA program, built by `ferry cc` and by nvcc. The two lie beside this program, and take turns. */
#include "support/child.h"
#include "support/report.h"

#include <stdio.h>
#include <string.h>
#include <unistd.h>

enum {
    FERRY,
    NVCC,
    BUILDS,
    ROUNDS = 3
};

static char programs[BUILDS][4096];

static bench_child_times run(char *program, char *memory, char *offloads)
{
    char *const words[] = {program, memory, bench_is_quick() ? "65536" : "67108864", offloads, NULL};
    return bench_run_child(words);
}

static void report(const char *name, double samples[BUILDS][ROUNDS], size_t builds, double target)
{
    bench_report(&(bench_figure){.name = name,
                                 .seconds = bench_median(samples[FERRY], ROUNDS),
                                 .baseline = builds > NVCC ? "nvcc's build" : NULL,
                                 .baseline_seconds = builds > NVCC ? bench_median(samples[NVCC], ROUNDS) : 0,
                                 .target = target});
}

static void compare(char *memory, char *offloads, size_t builds, const char *name, double target)
{
    double offload[BUILDS][ROUNDS];
    double process[BUILDS][ROUNDS];
    for (size_t round = 0; round < ROUNDS; round++) {
        for (size_t build = 0; build < builds; build++) {
            const bench_child_times taken = run(programs[build], memory, offloads);
            offload[build][round] = taken.printed;
            process[build][round] = taken.process;
        }
    }
    char whole[128];
    snprintf(whole, sizeof whole, "%s: the whole process", name);
    report(name, offload, builds, target);
    report(whole, process, builds, 0);
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    const ferry_device_info *info = ferry_device_describe(device);
    bench_pass_on(device);
    const char *slash = strrchr(argv[0], '/');
    const int folder = slash ? (int)(slash - argv[0] + 1) : 0;
    snprintf(programs[FERRY], sizeof programs[FERRY], "%.*ssaxpy-ferry", folder, argv[0]);
    snprintf(programs[NVCC], sizeof programs[NVCC], "%.*ssaxpy-nvcc", folder, argv[0]);
    const size_t builds = info->warp_ops == FERRY_WARP_PTX && access(programs[NVCC], X_OK) == 0 ? BUILDS : 1;

    /* Fills the cache of compiled kernels. */
    run(programs[FERRY], "malloc", "1");
    if (bench_wants("malloc"))
        compare("malloc", "9", builds, "saxpy of 2^26 floats from malloc memory, 9 times", 3);
    if (bench_wants("once"))
        compare("malloc", "1", builds, "saxpy of 2^26 floats from malloc memory, once", 0);
    if (bench_wants("pinned"))
        compare("pinned", "9", builds, "saxpy of 2^26 floats from pinned memory, 9 times", 0);
    return bench_end(device);
}
