/* Teams against their members alone.
 * Groups: halves, unequal, uneven and spread, on parts of the CPU; mixed, on the chosen GPU and the CPU. */
#include "scale/churn.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    PAIR = 2,
    SETTLING_RUNS = 7,
    ROUNDS = 5,
    STEPS = 10,
    ROW = 4096
};

typedef struct {
    ferry_team *team;
    churn_job job;
    bool uneven;
    const double *shares;
    ferry_spread *spreads[2];
} trial;

static void run_team(void *context)
{
    trial *self = context;
    churn_job *job = &self->job;
    bench_ok(ferry_team_run(self->team, .arrays = {ferry_in(job->in, job->count), ferry_out(job->out, job->count)},
                            .uneven = self->uneven, .shares = self->shares, .work = churn_work, .user = job));
}

/* Trials of each device alone, then of both. */
static void begin_trials(trial *trials, ferry_device *const *devices, churn_job job)
{
    job.in = churn_array(job.count);
    job.out = churn_array(job.count);
    trials[PAIR] = (trial){.team = ferry_team_adopt(devices, PAIR), .job = job};
    ferry_program *programs[PAIR];
    bench_ok(ferry_team_build(trials[PAIR].team, programs, .text = churn_source));
    for (size_t m = 0; m < PAIR; m++) {
        trials[m] = (trial){.team = ferry_team_adopt(&devices[m], 1), .job = job};
        trials[PAIR].job.kernels[m] = trials[m].job.kernels[0] = ferry_kernel_get(programs[m], "churn");
    }
}

static void end_trials(const trial *trials)
{
    for (size_t i = 0; i <= PAIR; i++)
        bench_ok(ferry_team_close(trials[i].team));
    free(trials->job.in);
    free(trials->job.out);
}

static void time_trials(trial *trials, size_t count, void (*run)(void *context), double *seconds)
{
    bench_side sides[PAIR + 2];
    for (size_t i = 0; i < count; i++)
        sides[i] = (bench_side){.run = run, .context = &trials[i]};
    bench_time(sides, count, ROUNDS, seconds);
}

static void report(const char *name, const trial *both, double seconds, const char *baseline, double theirs,
                   double target)
{
    char named[96];
    snprintf(named, sizeof named, "%s (%.0f:%.0f)", name, 100 * ferry_team_member(both->team, 0)->share,
             100 * ferry_team_member(both->team, 1)->share);
    bench_report(&(bench_figure){
        .name = named, .seconds = seconds, .baseline = baseline, .baseline_seconds = theirs, .target = target});
}

static double together(const double *alone)
{
    return 1 / (1 / alone[0] + 1 / alone[1]);
}

static void settle(trial *both)
{
    for (int run = 0; run < SETTLING_RUNS; run++)
        run_team(both);
    churn_check(&both->job);
}

static void compare_to_sum(const char *name, ferry_device *const *devices, churn_job job, bool uneven)
{
    trial trials[PAIR + 2];
    begin_trials(trials, devices, job);
    trials[PAIR].uneven = uneven;
    settle(&trials[PAIR]);
    /* The same team with an even split. It goes first in each round, so that the report is the other's. */
    trial sides[] = {trials[0], trials[1], trials[PAIR], trials[PAIR]};
    sides[PAIR].uneven = false;
    sides[PAIR].shares = (const double[]){1, 1};
    double seconds[PAIR + 2];
    time_trials(sides, PAIR + 2, run_team, seconds);
    churn_check(&trials[PAIR].job);
    report(name, &trials[PAIR], seconds[PAIR + 1], "its members' sum", together(seconds), 0.85);
    report(name, &trials[PAIR], seconds[PAIR + 1], "half each", seconds[PAIR], 0);
    end_trials(trials);
}

static void compare_to_best(const char *name, ferry_device *const *devices, churn_job job)
{
    trial trials[PAIR + 1];
    begin_trials(trials, devices, job);
    /* Compiles and pins, on a small part, so that the first run below shows the cost of learning alone. */
    trial warming = trials[1];
    for (warming.job.count = job.count / 4096; warming.job.count <= job.count / 64; warming.job.count *= 4)
        run_team(&warming);
    run_team(&trials[0]);
    trial sides[] = {trials[0], trials[PAIR]};

    double alone[2];
    for (size_t i = 0; i < 2; i++) {
        const double start = bench_now();
        for (int run = 0; run < SETTLING_RUNS; run++)
            run_team(&sides[i]);
        alone[i] = (bench_now() - start) / SETTLING_RUNS;
        churn_check(&sides[i].job);
    }
    char learning[64];
    snprintf(learning, sizeof learning, "%s, learning", name);
    report(learning, &sides[1], alone[1], "the GPU alone", alone[0], 0.95);

    double seconds[2];
    time_trials(sides, 2, run_team, seconds);
    churn_check(&sides[1].job);
    report(name, &sides[1], seconds[1], "the GPU alone", seconds[0], 0.95);
    end_trials(trials);
}

/* Each row comes from the one above it, so the halo matters. The first row stays where it is. */
static ferry_status shift_rows(const ferry_chunk *chunk, void *user)
{
    ferry_chunk items = *chunk;
    items.count = chunk->before ? chunk->count * ROW : ROW;
    const ferry_status status = churn_work(&items, user);
    if (status != FERRY_OK || chunk->before || chunk->count == 1)
        return status;
    items.count = (chunk->count - 1) * ROW;
    items.arrays = (void *const[]){chunk->arrays[0], (uint32_t *)chunk->arrays[1] + ROW};
    return churn_work(&items, user);
}

static void run_steps(void *context)
{
    trial *self = context;
    for (int step = 0; step < STEPS; step++)
        ferry_team_step(self->team, .in = {self->spreads[step % 2]}, .out = {self->spreads[1 - step % 2]},
                        .work = shift_rows, .user = &self->job);
    bench_ok(ferry_team_wait(self->team));
}

static void check_steps(trial *self)
{
    churn_job whole = self->job;
    bench_ok(ferry_spread_write(self->spreads[0], whole.in));
    run_steps(self);
    bench_ok(ferry_spread_read(self->spreads[0], whole.out));
    whole.rounds *= STEPS;
    whole.out += (size_t)STEPS * ROW;
    whole.count -= (size_t)STEPS * ROW;
    churn_check(&whole);
}

static void compare_steps(const char *name, ferry_device *const *devices, churn_job job)
{
    trial trials[PAIR + 1];
    job.rounds /= STEPS;
    begin_trials(trials, devices, job);
    for (trial *self = trials; self <= trials + PAIR; self++) {
        for (size_t i = 0; i < 2; i++)
            self->spreads[i] =
                ferry_spread_create(self->team, .rows = job.count / ROW, .row_bytes = ROW * sizeof *job.in, .halo = 1);
        check_steps(self);
    }
    bench_ok(ferry_team_rebalance(trials[PAIR].team, NULL));
    double seconds[PAIR + 1];
    time_trials(trials, PAIR + 1, run_steps, seconds);
    check_steps(&trials[PAIR]);
    report(name, &trials[PAIR], seconds[PAIR], "its members' sum", together(seconds), 0.85);
    end_trials(trials);
}

static void split_cpu(ferry_device **parts, unsigned first_units)
{
    parts[0] = ferry_open_with(.selector = "cpu", .compute_units = first_units);
    parts[1] = ferry_open_with(.selector = "cpu", .first_compute_unit = first_units);
    bench_require(parts[0] && parts[1], "the CPU can be split");
}

/* Every piece and step pays the driver's latency, which counts for less in a longer one. */
static churn_job longer(churn_job job)
{
    job.rounds *= 8;
    return job;
}

static void on_cpu_parts(unsigned units)
{
    const size_t count = (size_t)units << (bench_is_quick() ? 15 : 16);
    const churn_job even = {.count = count, .rounds = bench_is_quick() ? 10 : 400, .costly_from = SIZE_MAX};
    const churn_job uneven = {.count = count, .rounds = even.rounds / 3, .costly_from = count / 8 * 7};
    ferry_device *parts[PAIR];
    split_cpu(parts, units / 2);
    if (bench_wants("halves"))
        compare_to_sum("halves of the CPU", parts, even, false);
    if (bench_wants("uneven")) {
        compare_to_sum("halves, uneven work", parts, uneven, true);
        compare_to_sum("halves, uneven work x 8", parts, longer(uneven), true);
    }
    if (bench_wants("spread")) {
        compare_steps("halves, steps with halos", parts, even);
        compare_steps("halves, steps with halos x 8", parts, longer(even));
    }
    bench_ok(ferry_close(parts[0]));
    bench_ok(ferry_close(parts[1]));
    if (bench_wants("unequal") && units >= 4) {
        split_cpu(parts, units / 4 * 3);
        compare_to_sum("three quarters and one", parts, even, false);
        bench_ok(ferry_close(parts[0]));
        bench_ok(ferry_close(parts[1]));
    }
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    ferry_device *cpu = ferry_open("cpu");
    bench_require(cpu != NULL, "there is a CPU device");
    if (ferry_device_describe(cpu)->compute_units >= 2)
        on_cpu_parts(ferry_device_describe(cpu)->compute_units);
    if (bench_wants("mixed") && ferry_device_describe(device)->kind != FERRY_CPU) {
        ferry_device *const pair[] = {device, cpu};
        const size_t count = (size_t)1 << (bench_is_quick() ? 20 : 27);
        compare_to_best("GPU+CPU, arithmetic", pair,
                        (churn_job){.count = count / 8, .rounds = 20000, .costly_from = SIZE_MAX});
        compare_to_best("GPU+CPU, copies", pair, (churn_job){.count = count, .rounds = 1, .costly_from = SIZE_MAX});
    }
    bench_ok(ferry_close(cpu));
    return bench_end(device);
}
