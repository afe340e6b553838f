/* Random graphs, run with no more order than they need, leave the same bytes as their steps done one by one.
 *
 * With an argument, it runs on those devices of the strict driver. FERRY_TEST_SEED runs one graph, and
 * FERRY_TEST_ALL=1 many more than usual, from that seed on. */
#include "base/numbers.h"
#include "icd/control.h"
#include "property/machine.h"
#include "property/model.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static uint64_t seed;
static graph plan;
static machine target;
static ferry_event *events[STEPS];

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static pthread_cond_t queued_another = PTHREAD_COND_INITIALIZER;
static bool is_queued[STEPS];

/* CMocka's assertions do not work on other threads. */
static void require(ferry_status status)
{
    if (status == FERRY_OK)
        return;
    fprintf(stderr, "FERRY_TEST_SEED=%llu: %s\n", (unsigned long long)seed, ferry_last_error());
    abort();
}

static void wait_until_queued(size_t index)
{
    pthread_mutex_lock(&lock);
    while (!is_queued[index])
        pthread_cond_wait(&queued_another, &lock);
    pthread_mutex_unlock(&lock);
}

static void note_queued(size_t index)
{
    pthread_mutex_lock(&lock);
    is_queued[index] = true;
    pthread_cond_broadcast(&queued_another);
    pthread_mutex_unlock(&lock);
}

/* Threads share streams, so an earlier step of the same stream need not be queued earlier: the event comes after all
 * the steps that the later one could conflict with. */
static void follow_earlier_steps(size_t index)
{
    const step *next = &plan.steps[index];
    for (size_t i = 0; i < index; i++) {
        if (step_is_queued_in_order(&plan.steps[i], next))
            wait_until_queued(i);
        if (step_could_write_input(&plan.steps[i], next))
            require(ferry_event_wait(events[i]));
    }
    bool follows[STREAMS] = {false};
    for (size_t i = index; i-- > 0;) {
        const step *earlier = &plan.steps[i];
        if (earlier->stream == next->stream || follows[earlier->stream] || !step_conflicts(earlier, next))
            continue;
        follows[earlier->stream] = true;
        require(next->waits_on_host ? ferry_event_wait(events[i])
                                    : ferry_after(target.streams[next->stream], events[i]));
    }
    if (step_is_immediate(next))
        require(ferry_wait(target.streams[next->stream]));
}

static void record_after_earlier_steps(size_t index)
{
    const unsigned on = plan.steps[index].stream;
    for (size_t i = 0; i < index; i++) {
        if (plan.steps[i].stream == on)
            wait_until_queued(i);
    }
    events[index] = ferry_record(target.streams[on]);
}

static void *queue_own_steps(void *thread)
{
    for (size_t i = 0; i < STEPS; i++) {
        if (plan.steps[i].thread != (uintptr_t)thread)
            continue;
        follow_earlier_steps(i);
        require(machine_queue(&target, &plan.steps[i]));
        if (plan.steps[i].is_followed)
            record_after_earlier_steps(i);
        note_queued(i);
    }
    return NULL;
}

static void run_on_threads(void)
{
    pthread_t threads[THREADS];
    memset(is_queued, 0, sizeof is_queued);
    for (uintptr_t i = 0; i < THREADS; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, queue_own_steps, (void *)i), 0);
    for (size_t i = 0; i < THREADS; i++)
        pthread_join(threads[i], NULL);
    for (size_t i = 0; i < DEVICES; i++)
        require(ferry_device_wait(target.devices[i]));
}

static void compare(unsigned array, const unsigned char *expected)
{
    const size_t bytes = array_plans[array].bytes;
    unsigned char *found = malloc(bytes);
    assert_non_null(found);
    require(machine_read(&target, array, found));
    if (memcmp(found, expected, bytes) != 0) {
        size_t at = 0;
        while (found[at] == expected[at])
            at++;
        model_print_history(&plan, array, at);
        fail_msg("FERRY_TEST_SEED=%llu: byte %zu of array %u differs from the model", (unsigned long long)seed, at,
                 array);
    }
    free(found);
}

static void check_graph(void)
{
    /* At once, so that a crash or a hang has its seed too. */
    fprintf(stderr, "FERRY_TEST_SEED=%llu\n", (unsigned long long)seed);
    graph_generate(&plan, seed);
    strict_seed(seed);
    uint32_t stack[16 * KIB];
    unsigned char *model[ARRAYS];
    require(machine_open(&target, seed, stack));
    for (unsigned i = 0; i < ARRAYS; i++) {
        model[i] = random_bytes(array_plans[i].bytes, seed + i);
        require(machine_write(&target, i, model[i]));
    }
    run_on_threads();
    for (size_t i = 0; i < STEPS; i++)
        model_apply(&plan.steps[i], model);
    for (unsigned i = 0; i < ARRAYS; i++) {
        compare(i, model[i]);
        free(model[i]);
    }
    require(machine_close(&target));
    if (*strict_take_reports() || strict_count().objects > 0)
        fail_msg("FERRY_TEST_SEED=%llu: the strict driver has reports or live objects", (unsigned long long)seed);
}

TEST(random_graphs_agree_with_a_sequential_model)
{
    const char *chosen = getenv("FERRY_TEST_SEED");
    const char *all = getenv("FERRY_TEST_ALL");
    const uint64_t count = all && strcmp(all, "1") == 0 ? 128 : chosen ? 1 : 8;
    const uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 0;
    for (seed = first; seed < first + count; seed++)
        check_graph();
}

int main(int argc, char **argv)
{
    if (argc > 1)
        strict_select(argv[1]);
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_graphs_agree_with_a_sequential_model)};
    return RUN_TESTS(tests);
}
