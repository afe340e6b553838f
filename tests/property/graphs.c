/* Random graphs, run with no more order than they need, leave the same bytes as their steps done one by one.
 *
 * With an argument, it runs on those devices of the strict driver. FERRY_TEST_SEED runs one graph. */
#include "base/numbers.h"
#include "icd/control.h"
#include "property/graph.h"
#include "support/testing.h"

#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static const char source[] = "kernel void mix_in(global uint *to, global const uint *from, uint salt, uint n)\n"
                             "{\n"
                             "    const uint i = get_global_id(0);\n"
                             "    if (i < n)\n"
                             "        to[i] = to[i] * 3 + (from[i] ^ salt);\n"
                             "}\n";

static uint64_t seed;
static graph plan;
static ferry_device *devices[DEVICES];
static ferry_kernel *kernels[DEVICES];
static ferry_stream *streams[STREAMS];
static unsigned char *arrays[ARRAYS];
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
        if (step_conflicts(&plan.steps[i], next) || step_shares_lifetime(&plan.steps[i], next))
            wait_until_queued(i);
    }
    bool follows[STREAMS] = {false};
    for (size_t i = index; i-- > 0;) {
        const step *earlier = &plan.steps[i];
        if (earlier->stream == next->stream || follows[earlier->stream] || !step_conflicts(earlier, next))
            continue;
        follows[earlier->stream] = true;
        require(next->waits_on_host ? ferry_event_wait(events[i]) : ferry_after(streams[next->stream], events[i]));
    }
}

static void record_after_earlier_steps(size_t index)
{
    const unsigned on = plan.steps[index].stream;
    for (size_t i = 0; i < index; i++) {
        if (plan.steps[i].stream == on)
            wait_until_queued(i);
    }
    events[index] = ferry_record(streams[on]);
}

static unsigned char *address_of(step_end end)
{
    return arrays[end.array] + end.offset;
}

static ferry_status scramble(void *call)
{
    step_scramble(call, address_of(((const step *)call)->to));
    return FERRY_OK;
}

static ferry_status queue_fill(const step *fill)
{
    unsigned char value[FERRY_MAX_FILL_VALUE];
    step_value(fill, value);
    return ferry_fill(streams[fill->stream], address_of(fill->to), value, fill->value_bytes,
                      fill->row_bytes / fill->value_bytes);
}

static ferry_status queue_launch(const step *launch)
{
    const size_t count = launch->row_bytes / sizeof(uint32_t);
    return ferry_launch(streams[launch->stream], kernels[launch->stream % DEVICES],
                        ferry_with_block(ferry_at_least(count), 64),
                        ferry_inout((uint32_t *)(void *)address_of(launch->to), count),
                        ferry_in((const uint32_t *)(void *)address_of(launch->from), count), launch->salt, count);
}

static void reallocate(const step *renewal)
{
    const array_plan array = array_plans[renewal->to.array];
    require(ferry_free(arrays[renewal->to.array]));
    const bool in_stream_order = array.kind == FERRY_MEM_DEVICE && array.device == renewal->stream % DEVICES;
    arrays[renewal->to.array] = in_stream_order ? ferry_scratch(streams[renewal->stream], array.bytes)
                                                : ferry_alloc(devices[array.device], array.kind, array.bytes);
}

static ferry_status queue(step *next)
{
    ferry_stream *on = streams[next->stream];
    switch (next->kind) {
    case STEP_COPY:
        return ferry_copy(on, address_of(next->to), address_of(next->from), next->row_bytes);
    case STEP_STRIDED_COPY:
        return ferry_copy_strided(on, .to = address_of(next->to), .from = address_of(next->from),
                                  .row_bytes = next->row_bytes, .rows = next->rows, .slices = next->slices,
                                  .to_row_pitch = next->to.row_pitch, .to_slice_pitch = next->to.slice_pitch,
                                  .from_row_pitch = next->from.row_pitch, .from_slice_pitch = next->from.slice_pitch);
    case STEP_LAUNCH:
        return queue_launch(next);
    case STEP_HOST_FUNCTION:
        return ferry_call(on, scramble, next);
    case STEP_REALLOCATE:
        reallocate(next);
        return queue_fill(next);
    default:
        return queue_fill(next);
    }
}

static void *queue_own_steps(void *thread)
{
    for (size_t i = 0; i < STEPS; i++) {
        if (plan.steps[i].thread != (uintptr_t)thread)
            continue;
        follow_earlier_steps(i);
        require(queue(&plan.steps[i]));
        if (plan.steps[i].is_followed)
            record_after_earlier_steps(i);
        note_queued(i);
    }
    return NULL;
}

/* The seed's lowest bits choose how the devices are opened. Under the limit, allocations must wait for frees. */
static void open_devices(void)
{
    size_t count = 0;
    const ferry_device_info *const *present = ferry_list_devices(&count);
    for (unsigned i = 0; i < DEVICES; i++) {
        const bool has_twin = i == 1 && count > 1 && ferry_device_describe(devices[0])->index == 0 &&
                              strcmp(present[0]->name, present[1]->name) == 0;
        devices[i] = ferry_open_with(.selector = has_twin ? "1" : NULL, .discrete = (seed >> i & 1) != 0,
                                     .memory_limit = seed & 4 ? 14 * MIB : 0, .copy_threads = 2);
        kernels[i] = ferry_kernel_get(ferry_build_text(devices[i], source, NULL), "mix_in");
        assert_made(kernels[i]);
    }
    for (unsigned i = 0; i < STREAMS; i++)
        streams[i] = i < DEVICES ? ferry_default_stream(devices[i]) : ferry_stream_create(devices[i % DEVICES]);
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
        require(ferry_device_wait(devices[i]));
}

static void compare_and_free(size_t index, unsigned char *expected)
{
    const array_plan array = array_plans[index];
    unsigned char *found = malloc(array.bytes);
    require(ferry_copy_wait(streams[array.device], found, arrays[index], array.bytes));
    if (memcmp(found, expected, array.bytes) != 0)
        fail_msg("FERRY_TEST_SEED=%llu: array %zu differs from the model", (unsigned long long)seed, index);
    free(found);
    free(expected);
    if (array.kind == FERRY_MEM_HOST)
        free(arrays[index]);
}

static void check_graph(void)
{
    graph_generate(&plan, seed);
    strict_seed(seed);
    open_devices();
    unsigned char *model[ARRAYS];
    for (size_t i = 0; i < ARRAYS; i++) {
        const array_plan array = array_plans[i];
        model[i] = random_bytes(array.bytes, seed + i);
        arrays[i] = array.kind == FERRY_MEM_HOST ? aligned_alloc(4096, array.bytes)
                                                 : ferry_alloc(devices[array.device], array.kind, array.bytes);
        require(ferry_copy_wait(streams[array.device], arrays[i], model[i], array.bytes));
    }
    run_on_threads();
    for (size_t i = 0; i < STEPS; i++)
        step_apply(&plan.steps[i], model);
    for (size_t i = 0; i < ARRAYS; i++)
        compare_and_free(i, model[i]);
    for (size_t i = 0; i < DEVICES; i++)
        require(ferry_close(devices[i]));
    if (*strict_take_reports() || strict_count().objects > 0)
        fail_msg("FERRY_TEST_SEED=%llu: the strict driver has reports or live objects", (unsigned long long)seed);
}

TEST(random_graphs_agree_with_a_sequential_model)
{
    const char *chosen = getenv("FERRY_TEST_SEED");
    const char *all = getenv("FERRY_TEST_ALL");
    const uint64_t count = all && strcmp(all, "1") == 0 ? 128 : 8;
    const uint64_t first = chosen ? strtoull(chosen, NULL, 10) : 0;
    for (seed = first; seed < first + (chosen ? 1 : count); seed++)
        check_graph();
}

int main(int argc, char **argv)
{
    if (argc > 1)
        strict_select(argv[1]);
    const struct CMUnitTest tests[] = {cmocka_unit_test(random_graphs_agree_with_a_sequential_model)};
    return RUN_TESTS(tests);
}
