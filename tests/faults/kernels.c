/* Faults while programs build, kernels launch, and streams wait for each other. */
#include "faults/sweep.h"

enum {
    COUNT = 1000
};

typedef struct {
    uint32_t factor;
} settings;

static ferry_program *build(ferry_device *gpu)
{
    return ferry_build_file(gpu, TEST_SOURCES "/faults/scale.cl", NULL);
}

/* Multiplies by six. */
static ferry_status scale(ferry_stream *on, ferry_program *program, uint32_t *out, const uint32_t *in)
{
    const settings with = {2};
    const uint32_t again[1] = {3};
    return ferry_launch(on, ferry_kernel_get(program, "scale"), ferry_with_block(ferry_at_least(COUNT), 64),
                        ferry_out(out, COUNT), ferry_in(in, COUNT), ferry_value(with), ferry_value(again), COUNT);
}

static ferry_status build_and_ship(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    ferry_stream *on = ferry_default_stream(gpu);
    uint32_t *output = output_words(COUNT);
    ferry_program *program = build(gpu);
    scale(on, program, output, input_words());
    ferry_program_release(program);
    return expect_multiples(ferry_wait(on), output, COUNT, 6);
}

TEST(a_build_without_a_cache)
{
    sweep((scenario){build_and_ship, "discrete", .cache = CACHE_OFF});
}

/* The work after the fault reads whatever the failed build left in the cache. */
TEST(a_build_into_an_empty_cache)
{
    sweep((scenario){build_and_ship, "discrete", .cache = CACHE_EMPTY});
}

TEST(a_cached_build_and_a_shipped_launch)
{
    sweep((scenario){build_and_ship, "discrete", .cache = CACHE_WARM});
}

static ferry_status launch_inside_an_arena(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    ferry_stream *on = ferry_default_stream(gpu);
    uint32_t *output = output_words(COUNT);
    uint32_t *arena = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof *arena * 3 * COUNT);
    if (!arena)
        return ferry_last_status();
    ferry_copy(on, arena + 3, input_words(), COUNT * sizeof *arena);
    scale(on, build(gpu), arena + COUNT + 5, arena + 3);
    ferry_copy(on, output, arena + COUNT + 5, COUNT * sizeof *arena);
    ferry_free(arena);
    return expect_multiples(ferry_wait(on), output, COUNT, 6);
}

TEST(interior_pointers)
{
    sweep((scenario){launch_inside_an_arena, "discrete", .cache = CACHE_EMPTY});
}

static uint32_t between[COUNT];

static ferry_status double_on_the_host(void *unused)
{
    (void)unused;
    for (size_t i = 0; i < COUNT; i++)
        between[i] *= 2;
    return FERRY_OK;
}

static void note_cleaned(void *cleaned)
{
    *(bool *)cleaned = true;
}

static void follow(ferry_stream *later, ferry_stream *earlier)
{
    ferry_event *event = ferry_record(earlier);
    ferry_after(later, event);
    ferry_event_release(event);
}

/* Two streams of one device, a host function, then a stream of another. Only the last is waited for. */
static ferry_status relay(ferry_device *first, ferry_device *second)
{
    const size_t bytes = sizeof between;
    uint32_t *output = output_words(COUNT);
    ferry_stream *uploading = ferry_stream_create(first);
    ferry_stream *computing = ferry_stream_create(first);
    ferry_stream *finishing = ferry_default_stream(second);
    uint32_t *near = ferry_alloc(first, FERRY_MEM_DEVICE, bytes);
    uint32_t *far = ferry_alloc(second, FERRY_MEM_DEVICE, bytes);
    ferry_program *program = build(first);
    bool cleaned = false;

    ferry_copy(uploading, near, input_words(), bytes);
    follow(computing, uploading);
    ferry_stream_release(uploading);
    scale(computing, program, between, near);
    ferry_call(computing, double_on_the_host, NULL);
    ferry_copy(computing, near, between, bytes);
    const bool deferred = ferry_defer(computing, note_cleaned, &cleaned) == FERRY_OK;
    follow(finishing, computing);
    ferry_copy(finishing, far, near, bytes);
    ferry_copy(finishing, output, far, bytes);
    ferry_free(near);
    ferry_free(far);
    ferry_stream_release(computing);

    const ferry_status status = expect_multiples(ferry_wait(finishing), output, COUNT, 12);
    const ferry_status rest = ferry_device_wait(first);
    expect(cleaned == deferred, "a clean-up runs if and only if it was accepted");
    return rest == FERRY_OK ? status : rest;
}

TEST(events_and_host_functions_across_streams_and_devices)
{
    sweep((scenario){relay, "discrete", .second = "discrete:1"});
}

static ferry_status time_a_copy(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    ferry_stream *on = ferry_default_stream(gpu);
    uint32_t *output = output_words(COUNT);
    uint32_t *there = ferry_scratch(on, sizeof between);
    ferry_copy(on, there, input_words(), sizeof between);
    ferry_event *start = ferry_record(on);
    ferry_copy(on, output, there, sizeof between);
    ferry_event *end = ferry_record(on);
    ferry_free(there);
    double seconds = -1;
    const ferry_status timed = ferry_elapsed(start, end, &seconds);
    if (timed == FERRY_OK) {
        expect(seconds >= 0, "time runs forwards");
        expect_multiples(timed, output, COUNT, 1);
    }
    const ferry_status waited = ferry_wait(on);
    return waited == FERRY_OK ? timed : waited;
}

TEST(timed_events)
{
    sweep((scenario){time_a_copy, .first = "discrete"});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_build_without_a_cache),
        cmocka_unit_test(a_build_into_an_empty_cache),
        cmocka_unit_test(a_cached_build_and_a_shipped_launch),
        cmocka_unit_test(interior_pointers),
        cmocka_unit_test(events_and_host_functions_across_streams_and_devices),
        cmocka_unit_test(timed_events),
    };
    return RUN_SWEEPS(tests);
}
