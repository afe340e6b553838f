/* Each finding of the profile on a real device: a program that has the problem, then the same program corrected. */
#include "support/testing.h"

#include <stdlib.h>

#define N ((size_t)1 << 17)
#define BYTES (N * sizeof(uint32_t))
#define ROUNDS 8

static ferry_kernel *add;
static uint32_t *sums, *terms; /* on the device */
static uint32_t host[N];

static ferry_kernel *add_on(ferry_device *opened)
{
    return ferry_kernel_get(ferry_build_file(opened, TEST_SOURCES "/observe/kernels.cl", NULL), "add");
}

static int open_profiled(void **state __attribute__((unused)))
{
    device = ferry_open_with(.discrete = true, .profile = FERRY_PROFILE_QUIET, .memory_limit = 16 * BYTES);
    stream = ferry_default_stream(device);
    add = add_on(device);
    sums = ferry_alloc(device, FERRY_MEM_DEVICE, BYTES);
    terms = ferry_alloc(device, FERRY_MEM_DEVICE, BYTES);
    ferry_fill(stream, sums, &(uint32_t){0}, sizeof(uint32_t), N);
    ferry_fill(stream, terms, &(uint32_t){0}, sizeof(uint32_t), N);
    assert_made(add);
    assert_ok(ferry_profile_reset(device));
    return 0;
}

/* Checks the one finding since the last call, or for a count of 0 that there is none. The rule that goes by time is
 * left to tests/observe/rules.c. */
static void expect(ferry_finding_kind kind, size_t count, int line, const char *advice)
{
    assert_ok(ferry_device_wait(device));
    ferry_profile *figures = ferry_profile_take(device);
    assert_made(figures);
    assert_ok(ferry_profile_reset(device));
    size_t found = 0;
    for (size_t i = 0; i < figures->finding_count; i++) {
        const ferry_finding *finding = figures->findings[i];
        if (finding->kind == FERRY_FINDING_TRANSFER_DOMINATED)
            continue;
        if (count == 0 || finding->kind != kind)
            fail_msg("%s", figures->report);
        found++;
        assert_int_equal(finding->count, count);
        assert_int_equal(finding->site.line, line);
        assert_contains(finding->site.file, "findings.c");
        assert_contains(finding->remedy, advice);
        assert_contains(figures->report, ferry_finding_kind_name(kind));
    }
    assert_int_equal(found, count > 0);
    ferry_profile_release(figures);
}

static void expect_none(void)
{
    expect(FERRY_FINDING_TRANSFER_DOMINATED, 0, 0, "");
}

static void rewrite(uint32_t *values, size_t count, uint32_t seed)
{
    for (size_t i = 0; i < count; i++)
        values[i] = seed + (uint32_t)i;
}

TEST(the_figures_count_what_ran)
{
    ferry_copy(stream, terms, host, BYTES);
    for (int i = 0; i < 3; i++)
        ferry_launch(stream, add, ferry_at_least(N), sums, terms, N);
    assert_ok(ferry_copy_wait(stream, host, sums, 100));
    assert_ok(ferry_wait_for(stream, 0));

    ferry_profile *figures = ferry_profile_take(device);
    assert_made(figures);
    assert_int_equal(figures->launches, 3);
    assert_int_equal(figures->uploads, 1);
    assert_int_equal(figures->upload_bytes, BYTES);
    assert_int_equal(figures->downloads, 1);
    assert_int_equal(figures->download_bytes, 100);
    assert_int_equal(figures->waits, 1);
    assert_int_equal(figures->kernel_count, 1);
    assert_string_equal(figures->kernels[0]->name, "add");
    assert_int_equal(figures->kernels[0]->launches, 3);
    const double parts = figures->build_seconds + figures->upload_seconds + figures->kernel_seconds +
                         figures->download_seconds + figures->other_seconds + figures->idle_seconds;
    assert_true(parts > figures->wall_seconds - 1e-6 && parts < figures->wall_seconds + 1e-6);
    ferry_profile_release(figures);
    expect_none();
}

TEST(a_wait_in_a_loop_is_found)
{
    for (int i = 0; i < 40; i++) {
        ferry_launch(stream, add, ferry_at_least(N), sums, terms, N);
        ferry_wait(stream);
    }
    expect(FERRY_FINDING_WAIT_IN_LOOP, 40, __LINE__ - 2, "wait once");
}

TEST(a_wait_for_the_round_before_is_no_finding)
{
    ferry_event *previous = NULL;
    for (int i = 0; i < 40; i++) {
        ferry_launch(stream, add, ferry_at_least(N), sums, terms, N);
        ferry_event *latest = ferry_record(stream);
        if (previous)
            assert_ok(ferry_event_wait(previous));
        ferry_event_release(previous);
        previous = latest;
    }
    ferry_event_release(previous);
    expect_none();
}

TEST(uploading_the_same_data_again_is_found)
{
    for (int i = 0; i < ROUNDS; i++)
        ferry_launch(stream, add, ferry_at_least(N), sums, ferry_in(host, N), N);
    expect(FERRY_FINDING_REPEATED_UPLOAD, ROUNDS - 1, __LINE__ - 1, "FERRY_MEM_DEVICE");
}

TEST(uploading_it_once_or_new_data_each_time_is_no_finding)
{
    ferry_copy(stream, terms, host, BYTES);
    for (int i = 0; i < ROUNDS; i++)
        ferry_launch(stream, add, ferry_at_least(N), sums, terms, N);
    expect_none();

    for (uint32_t i = 0; i < ROUNDS; i++) {
        rewrite(host, N, i);
        ferry_launch(stream, add, ferry_at_least(N), sums, ferry_in(host, N), N);
        ferry_wait(stream);
    }
    expect_none();
}

TEST(a_round_trip_is_found_in_any_memory_with_or_without_waits)
{
    uint32_t *pinned = ferry_alloc(device, FERRY_MEM_PINNED, BYTES);
    assert_made(pinned);
    rewrite(pinned, N, 0);
    for (int form = 0; form < 4; form++) {
        uint32_t *values = form & 1 ? pinned : host;
        for (int i = 0; i < ROUNDS; i++) {
            ferry_launch(stream, add, ferry_at_least(N), ferry_inout(values, N), terms, N);
            if (form & 2)
                ferry_wait(stream);
        }
        expect(FERRY_FINDING_ROUND_TRIP, ROUNDS - 1, __LINE__ - 4, "download only the result");
    }
    ferry_free(pinned);
}

static ferry_status rewrite_host(void *user)
{
    rewrite(host, N, ++*(uint32_t *)user);
    return FERRY_OK;
}

TEST(a_trip_on_which_the_host_changes_the_data_is_no_finding)
{
    for (uint32_t i = 0; i < ROUNDS; i++) {
        ferry_launch(stream, add, ferry_at_least(N), ferry_inout(host, N), terms, N);
        ferry_wait(stream);
        rewrite(host, N, 1000 * i);
    }
    expect_none();

    uint32_t seed = 0;
    for (int i = 0; i < ROUNDS; i++) {
        ferry_launch(stream, add, ferry_at_least(N), ferry_inout(host, N), terms, N);
        ferry_call(stream, rewrite_host, &seed);
    }
    expect_none();
}

TEST(tiny_copies_are_found_and_one_strided_copy_is_not)
{
    for (size_t row = 0; row < 300; row++)
        ferry_copy(stream, terms + 16 * row, host + 32 * row, 64);
    expect(FERRY_FINDING_TINY_COPIES, 300, __LINE__ - 1, "ferry_copy_strided");

    ferry_copy_strided(stream, .to = terms, .from = host, .row_bytes = 64, .rows = 300, .from_row_pitch = 128);
    expect_none();
}

TEST(tiny_launches_are_found_and_large_ones_are_not)
{
    for (int i = 0; i < 300; i++)
        ferry_launch(stream, add, ferry_blocks(1, 64), sums, terms, 64);
    expect(FERRY_FINDING_TINY_LAUNCHES, 300, __LINE__ - 1, "one launch");

    for (int i = 0; i < 300; i++)
        ferry_launch(stream, add, ferry_blocks(32, 64), sums, terms, 2048);
    expect_none();
}

TEST(the_librarys_launches_are_tiny_only_on_tiny_arrays)
{
    for (int i = 0; i < 300; i++)
        ferry_map(stream, .out = sums, .type = FERRY_U32, .in = terms, .count = 100, .expression = "x + 1");
    expect(FERRY_FINDING_TINY_LAUNCHES, 300, __LINE__ - 1, "one launch");

    for (int i = 0; i < 300; i++)
        ferry_map(stream, .out = sums, .type = FERRY_U32, .in = terms, .count = N, .expression = "x + 1");
    expect_none();
}

TEST(small_copies_that_ferry_makes_for_a_call_are_no_finding)
{
    uint32_t total = 0;
    for (int i = 0; i < 300; i++) {
        ferry_launch(stream, add, ferry_at_least(N), ferry_inout(host, 4), ferry_in(host + 8, 4), 4);
        ferry_sum(stream, FERRY_U32, &total, terms, N);
    }
    expect_none();
}

static ferry_status add_chunk(const ferry_chunk *chunk, void *unused)
{
    (void)unused;
    return ferry_launch(chunk->stream, add, ferry_at_least(N), sums, chunk->arrays[0], chunk->count);
}

static ferry_status ignore_progress(size_t done, void *unused)
{
    (void)done;
    (void)unused;
    return FERRY_OK;
}

TEST(a_pipelines_own_copies_and_waits_are_no_finding)
{
    for (int i = 0; i < ROUNDS; i++)
        assert_ok(ferry_pipeline(stream, .work = add_chunk, .progress = ignore_progress, .arrays = {ferry_in(host, N)},
                                 .chunk = i % 4 == 0 ? 512 : N / 8, .depth = 1));
    expect_none();
}

TEST(measuring_and_tuning_are_no_finding)
{
    ferry_measurements measured;
    assert_ok(ferry_measure_with(device, &measured, .fresh = true));
    expect_none();
    assert_ok(ferry_tune(stream, add, ferry_at_least(N), NULL, .limit_seconds = 1, .dry_run = true,
                         .args = {ferry_arg_of(sums), ferry_arg_of(terms), ferry_arg_of(N)}));
    expect_none();
}

TEST(a_poor_block_is_found_whoever_chose_it)
{
    if (ferry_kernel_describe(add)->block_multiple < 2)
        skip();
    const size_t prime = 10007;
    ferry_launch(stream, add, ferry_blocks(prime, 1), sums, terms, prime);
    expect(FERRY_FINDING_POOR_BLOCK, 1, __LINE__ - 1, "leave the choice to Ferry");
    ferry_launch(stream, add, ferry_exactly(prime), sums, terms, prime);
    expect(FERRY_FINDING_POOR_BLOCK, 1, __LINE__ - 1, "ferry_at_least");

    ferry_launch(stream, add, ferry_at_least(N - 1), sums, terms, N - 1);
    expect_none();
}

TEST(managed_memory_that_bounces_is_found_and_cured_by_leaving_it)
{
    for (int host_writes = 1; host_writes >= 0; host_writes--) {
        uint32_t *values = ferry_alloc_with(device, .kind = FERRY_MEM_MANAGED, .bytes = BYTES, .block_bytes = BYTES);
        assert_made(values);
        for (uint32_t i = 0; i < ROUNDS; i++) {
            ferry_launch(stream, add, ferry_at_least(N), values, terms, N);
            if (host_writes) {
                assert_ok(ferry_bring_to_host(values, BYTES, FERRY_HOST_WRITES));
                values[0] = i;
            }
        }
        expect(FERRY_FINDING_THRASHING, host_writes ? ROUNDS - 3 : 0, __LINE__ - 9, "the host's changes");
        ferry_free(values);
    }
}

TEST(a_working_set_over_the_budget_is_found_and_cured_by_finishing_each_part)
{
    for (int by_part = 0; by_part <= 1; by_part++) {
        uint32_t *parts[2];
        for (int i = 0; i < 2; i++)
            parts[i] =
                ferry_alloc_with(device, .kind = FERRY_MEM_MANAGED, .bytes = 8 * BYTES, .block_bytes = 8 * BYTES);
        const int line = __LINE__ - 1;
        for (int i = 0; i < ROUNDS; i++)
            ferry_launch(stream, add, ferry_at_least(N), parts[by_part ? 2 * i / ROUNDS : i % 2], terms, N);
        expect(FERRY_FINDING_THRASHING, by_part ? 0 : ROUNDS - 2, line, "working set");
        ferry_free(parts[0]);
        ferry_free(parts[1]);
    }
}

TEST(rereading_mapped_memory_is_found_and_streaming_through_it_is_not)
{
    if (!ferry_device_describe(device)->has_zero_copy)
        skip();
    uint32_t *mapped = ferry_alloc(device, FERRY_MEM_MAPPED, BYTES);
    assert_made(mapped);
    rewrite(mapped, N, 0);
    for (int i = 0; i < ROUNDS; i++)
        ferry_launch(stream, add, ferry_at_least(N), sums, mapped, N);
    expect(FERRY_FINDING_MAPPED_REREAD, ROUNDS - 1, __LINE__ - 1, "read once");

    for (uint32_t i = 0; i < ROUNDS; i++) {
        rewrite(mapped, N, i);
        ferry_launch(stream, add, ferry_at_least(N), sums, mapped, N);
        ferry_wait(stream);
    }
    expect_none();
    ferry_free(mapped);
}

TEST(taking_a_profile_leaves_a_failure_to_the_next_wait)
{
    ferry_launch(stream, add, ferry_at_least(N), sums);
    ferry_profile *figures = ferry_profile_take(device);
    assert_made(figures);
    assert_int_equal(figures->launches, 0);
    ferry_profile_release(figures);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "takes 3 arguments");
}

static ferry_status take_profile(void *user)
{
    ferry_profile *figures = ferry_profile_take(user);
    ferry_profile_release(figures);
    return figures ? FERRY_OK : ferry_last_status();
}

TEST(misuse_is_refused_with_the_remedy)
{
    ferry_call(stream, take_profile, device);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "cannot wait for its own stream");
    assert_not_made(ferry_open_with(.profile = (ferry_profile_mode)7), FERRY_ERR_INVALID, "FERRY_PROFILE_QUIET");
    assert_error(ferry_range_begin(device, NULL), FERRY_ERR_INVALID, "the range's name");

    unsetenv("FERRY_PROFILE");
    unsetenv("FERRY_TRACE");
    ferry_device *plain = ferry_open(NULL);
    assert_not_made(ferry_profile_take(plain), FERRY_ERR_INVALID, "findings.c:", "FERRY_PROFILE_QUIET");
    assert_ok(ferry_profile_reset(plain));
    assert_ok(ferry_range_begin(plain, "unseen"));
    assert_ok(ferry_range_end(plain));
    assert_ok(ferry_close(plain));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_figures_count_what_ran),
        cmocka_unit_test(a_wait_in_a_loop_is_found),
        cmocka_unit_test(a_wait_for_the_round_before_is_no_finding),
        cmocka_unit_test(uploading_the_same_data_again_is_found),
        cmocka_unit_test(uploading_it_once_or_new_data_each_time_is_no_finding),
        cmocka_unit_test(a_round_trip_is_found_in_any_memory_with_or_without_waits),
        cmocka_unit_test(a_trip_on_which_the_host_changes_the_data_is_no_finding),
        cmocka_unit_test(tiny_copies_are_found_and_one_strided_copy_is_not),
        cmocka_unit_test(tiny_launches_are_found_and_large_ones_are_not),
        cmocka_unit_test(the_librarys_launches_are_tiny_only_on_tiny_arrays),
        cmocka_unit_test(small_copies_that_ferry_makes_for_a_call_are_no_finding),
        cmocka_unit_test(a_pipelines_own_copies_and_waits_are_no_finding),
        cmocka_unit_test(measuring_and_tuning_are_no_finding),
        cmocka_unit_test(a_poor_block_is_found_whoever_chose_it),
        cmocka_unit_test(managed_memory_that_bounces_is_found_and_cured_by_leaving_it),
        cmocka_unit_test(a_working_set_over_the_budget_is_found_and_cured_by_finishing_each_part),
        cmocka_unit_test(rereading_mapped_memory_is_found_and_streaming_through_it_is_not),
        cmocka_unit_test(taking_a_profile_leaves_a_failure_to_the_next_wait),
        cmocka_unit_test(misuse_is_refused_with_the_remedy),
    };
    return cmocka_run_group_tests(tests, open_profiled, close_test_device) != 0;
}
