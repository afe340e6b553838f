#include "support/child.h"

#include "support/report.h"

#include <spawn.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

void bench_pass_on(const ferry_device *device)
{
    char index[24];
    snprintf(index, sizeof index, "%zu", ferry_device_describe(device)->index);
    setenv("FERRY_DEVICE", index, 1);
}

bench_child_times bench_run_child(char *const *words)
{
    int ends[2];
    bench_require(pipe(ends) == 0, "there is a pipe");
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, ends[1], STDOUT_FILENO);
    pid_t child = 0;
    int status = 0;
    const double start = bench_now();
    bench_require(posix_spawn(&child, words[0], &actions, NULL, words, environ) == 0 &&
                      waitpid(child, &status, 0) > 0 && status == 0,
                  "the program runs, and its result is right");
    const double end = bench_now();
    posix_spawn_file_actions_destroy(&actions);
    close(ends[1]);
    char printed[64] = "";
    bench_require(read(ends[0], printed, sizeof printed - 1) > 0, "it prints its time");
    close(ends[0]);
    return (bench_child_times){strtod(printed, NULL), end - start};
}
