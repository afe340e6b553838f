/* One CUDA program, built by `ferry cc` and by nvcc. The two lie beside this program, and take turns. */
#include "support/report.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

enum {
    FERRY,
    NVCC,
    BUILDS,
    ROUNDS = 3
};

typedef struct {
    double offload;
    double process;
} timing;

static char programs[BUILDS][4096];

static timing run(char *program, char *memory, char *offloads)
{
    char *const words[] = {program, memory, bench_is_quick() ? "65536" : "67108864", offloads, NULL};
    int ends[2];
    bench_require(pipe(ends) == 0, "there is a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    int status = 0;
    const double start = bench_now();
    bench_require(posix_spawn(&child, program, &actions, NULL, words, environ) == 0 && waitpid(child, &status, 0) > 0 &&
                      status == 0,
                  "the program runs, and its result is right");
    const double end = bench_now();
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char printed[64] = "";
    bench_require(read(ends[0], printed, sizeof printed - 1) > 0, "it prints its time");
    close(ends[0]);
    return (timing){strtod(printed, NULL), end - start};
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
            const timing taken = run(programs[build], memory, offloads);
            offload[build][round] = taken.offload;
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
    char index[24];
    snprintf(index, sizeof index, "%zu", info->index);
    setenv("FERRY_DEVICE", index, 1);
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
