/* Ten million mixed commands from eight threads, which never wait: the process must not grow once it is warm.
 *
 * Queued commands are the memory that comes and goes. malloc keeps an arena for each thread, at the most that it ever
 * held, so resident memory settles slowly. The same threads therefore run from start to end, and each first fills its
 * stream. What is allocated at rest, before and after, needs no time to settle and is the sharper test. */
#include "support/report.h"

#include <malloc.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

enum {
    THREADS = 8,
    COMMANDS_IN_A_ROUND = 10,
    OWN_COMMANDS_IN_A_ROUND = 7,
    ROUNDS_TO_FILL = (FERRY_QUEUE_DEPTH - 2) / OWN_COMMANDS_IN_A_ROUND,
    PHASES = 10,
    WARM_PHASES = 5,
    WORDS = 16,
    MOST_GROWTH_MIB = 8,
    MOST_KEPT_MIB = 2 /* a fifth of a byte for each command */
};

typedef struct {
    ferry_stream *own;
    ferry_stream *side; /* replaced now and then */
    unsigned *counter;
    unsigned *shared_counter; /* on the shared stream */
    sem_t may_start;
    unsigned rounds_done;
    unsigned calls;
    unsigned sent[WORDS];
    unsigned received[WORDS];
} worker;

static ferry_device *device;
static ferry_kernel *add;
static unsigned rounds_in_a_phase;
static pthread_barrier_t all_here; /* the workers and the main thread */

static ferry_status count_call(void *calls)
{
    ++*(unsigned *)calls;
    return FERRY_OK;
}

/* The counter gains 1 + 2 in each round, and the shared counter 1. */
static void queue_round(worker *self)
{
    const unsigned round = self->rounds_done++;
    const ferry_grid one = ferry_exactly(1);
    unsigned *scratch = ferry_scratch(self->own, sizeof self->sent * (1 + round % 64));
    ferry_fill(self->own, scratch, &(unsigned){2}, sizeof *scratch, WORDS);
    ferry_launch(self->own, add, one, self->counter, scratch);
    ferry_copy(self->own, scratch, self->sent, sizeof self->sent);
    ferry_launch(self->own, add, one, self->counter, scratch);
    ferry_copy(self->own, self->received, self->counter, sizeof *self->counter);
    ferry_free(scratch);

    if (round % 1000 == 0) {
        ferry_stream_release(self->side);
        self->side = ferry_stream_create(device);
    }
    ferry_event *event = ferry_record(self->own);
    bench_ok(ferry_after(self->side, event));
    ferry_event_release(event);
    ferry_event_release(ferry_record(self->side));

    ferry_stream *shared = ferry_default_stream(device);
    bench_ok(ferry_launch(shared, add, one, self->shared_counter, ferry_in(self->sent, 1)));
    if (round % 16 == 0)
        bench_ok(ferry_call(self->own, count_call, &self->calls));
    else
        bench_ok(ferry_copy(self->own, self->counter + 1, self->counter, sizeof *self->counter));
}

static ferry_status hold_stream(void *may_start)
{
    return sem_wait(may_start) == 0 ? FERRY_OK : FERRY_ERR_USER;
}

/* All streams stand at their depth limit at once. */
static void fill_stream(worker *self)
{
    bench_ok(ferry_call(self->own, hold_stream, &self->may_start));
    while (self->rounds_done < ROUNDS_TO_FILL)
        queue_round(self);
    pthread_barrier_wait(&all_here);
    sem_post(&self->may_start);
    pthread_barrier_wait(&all_here); /* the main thread now counts what is allocated */
    pthread_barrier_wait(&all_here);
}

static void *work(void *context)
{
    worker *self = context;
    fill_stream(self);
    for (unsigned phase = 1; phase <= PHASES; phase++) {
        while (self->rounds_done < phase * rounds_in_a_phase)
            queue_round(self);
        pthread_barrier_wait(&all_here);
    }
    return NULL;
}

static double allocated_mib_at_rest(void)
{
    bench_ok(ferry_device_wait(device));
    bench_ok(ferry_trim(device));
    const struct mallinfo2 heap = mallinfo2();
    return (double)(heap.uordblks + heap.hblkhd) / (1 << 20);
}

static double resident_mib(void)
{
    char line[128] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    bench_require(file && fgets(line, sizeof line, file), "/proc/self/statm can be read");
    fclose(file);
    char *rest = NULL;
    bench_require(strtoul(line, &rest, 10) > 0, "the process has a size");
    return (double)strtoul(rest, NULL, 10) * (double)sysconf(_SC_PAGESIZE) / (1 << 20);
}

static void start(worker *self)
{
    ferry_stream *shared = ferry_default_stream(device);
    *self = (worker){.own = ferry_stream_create(device), .sent = {1}};
    bench_require(sem_init(&self->may_start, 0, 0) == 0, "a semaphore can be made");
    self->counter = ferry_alloc(device, FERRY_MEM_DEVICE, 2 * sizeof *self->counter);
    self->shared_counter = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *self->shared_counter);
    bench_ok(ferry_fill(self->own, self->counter, &(unsigned){0}, sizeof(unsigned), 1));
    bench_ok(ferry_fill(shared, self->shared_counter, &(unsigned){0}, sizeof(unsigned), 1));
}

static void check(const worker *self)
{
    unsigned shared_counter = 0;
    bench_ok(ferry_copy_wait(self->own, &shared_counter, self->shared_counter, sizeof shared_counter));
    bench_require(shared_counter == self->rounds_done && self->received[0] == 3 * self->rounds_done,
                  "every launch ran in order");
    bench_require(self->calls == (self->rounds_done + 15) / 16, "every host function ran");
}

int main(int argc, char **argv)
{
    device = bench_begin(argc, argv);
    const unsigned commands = bench_is_quick() ? 500000 : 10000000;
    rounds_in_a_phase = commands / COMMANDS_IN_A_ROUND / THREADS / PHASES;
    const char *source = "kernel void add(global uint *sum, global const uint *more) { *sum += *more; }";
    add = ferry_kernel_get(ferry_build_text(device, source, NULL), "add");
    static worker workers[THREADS];
    for (size_t i = 0; i < THREADS; i++)
        start(&workers[i]);

    pthread_t threads[THREADS];
    bench_require(pthread_barrier_init(&all_here, NULL, THREADS + 1) == 0, "a barrier can be made");
    for (size_t i = 0; i < THREADS; i++)
        bench_require(pthread_create(&threads[i], NULL, work, &workers[i]) == 0, "a thread starts");
    pthread_barrier_wait(&all_here);
    pthread_barrier_wait(&all_here);
    const double allocated_at_first = allocated_mib_at_rest();
    pthread_barrier_wait(&all_here);

    double seconds[PHASES];
    double warm = 0;
    double peak = 0;
    fputs("resident MiB after each tenth:", stderr);
    for (size_t phase = 0; phase < PHASES; phase++) {
        const double began = bench_now();
        pthread_barrier_wait(&all_here);
        seconds[phase] = bench_now() - began;
        const double resident = resident_mib();
        fprintf(stderr, " %.1f%s", resident, phase + 1 < PHASES ? "" : "\n");
        peak = resident > peak ? resident : peak;
        warm = phase < WARM_PHASES ? peak : warm;
    }
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    bench_ok(ferry_device_wait(device));
    for (size_t i = 0; i < THREADS; i++)
        check(&workers[i]);

    /* In resident memory, a leak could hide in the room that full queues once took. It cannot hide from this count. */
    const double kept = allocated_mib_at_rest() - allocated_at_first;
    fprintf(stderr, "more allocated at rest than before: %.2f MiB\n", kept);
    bench_require(peak - warm <= MOST_GROWTH_MIB, "memory stays flat");
    bench_require(kept <= MOST_KEPT_MIB, "nothing is kept for each command");
    bench_report(&(bench_figure){
        .name = "soak: the last tenth",
        .seconds = seconds[PHASES - 1],
        .baseline = "the first warm tenth",
        .baseline_seconds = seconds[WARM_PHASES],
    });
    return bench_end(device);
}
