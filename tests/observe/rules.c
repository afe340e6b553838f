/* All that depends on time, fed with observations whose times are made up. */
#include "base/format.h"
#include "base/numbers.h"
#include "observe/device_clock.h"
#include "observe/profile.h"
#include "observe/string_pool.h"
#include "support/testing.h"

#include <math.h>
#include <stdio.h>

#define assert_near(value, expected) assert_true(fabs((value) - (expected)) < 1e-7)

static const char file[] = "made_up.c";

static void add(profile *totals, observed_kind kind, int line, double start, double end)
{
    const bool moves_data = kind == OBSERVED_UPLOAD || kind == OBSERVED_DOWNLOAD;
    const observation seen = {
        .kind = kind,
        .name = line % 2 ? "odd" : "even",
        .site = {file, line},
        .start = start,
        .end = end,
        .bytes = moves_data ? 64 * MIB : 0,
        .route = moves_data ? FERRY_ROUTE_STAGED : FERRY_ROUTE_NONE,
        .grid = ferry_blocks(1000, 256),
        .left_idle = true,
    };
    profile_add(totals, &seen);
}

static ferry_profile *finish(profile *totals, double end)
{
    ferry_profile *figures = profile_summarise(totals, end, "a card");
    profile_destroy(totals);
    assert_non_null(figures);
    return figures;
}

TEST(each_moment_is_counted_once_and_overlap_is_measured)
{
    profile *totals = profile_create(100);
    add(totals, OBSERVED_DOWNLOAD, 1, 107, 109);
    add(totals, OBSERVED_LAUNCH, 2, 104, 108);
    add(totals, OBSERVED_LAUNCH, 3, 105, 106);
    add(totals, OBSERVED_LAUNCH, 3, 106, 106.5);
    add(totals, OBSERVED_UPLOAD, 4, 102, 105);
    add(totals, OBSERVED_BUILD, 5, 99, 101.5);
    ferry_profile *figures = finish(totals, 110);
    assert_near(figures->overlap_seconds, 2);
    assert_string_equal(figures->report, "ferry: profile of a card, over 10.0 s\n"
                                         "  build        1.50 s   15%\n"
                                         "  upload       2.00 s   20%   64 MiB in 1 copy, at 0.0 GB/s\n"
                                         "  kernels      4.00 s   40%   3 launches\n"
                                         "  download     1.00 s   10%   64 MiB in 1 copy, at 0.0 GB/s\n"
                                         "  idle         1.50 s   15%\n"
                                         "  overlap: kernels hid 40% of 5.00 s of transfers\n"
                                         "\n"
                                         "  kernel                        launches     total      mean   longest\n"
                                         "  even                                 1    4.00 s    4.00 s    4.00 s\n"
                                         "  odd                                  2    1.50 s    750 ms    1.00 s\n"
                                         "\n"
                                         "  No findings.\n");
    ferry_profile_release(figures);
}

TEST(a_long_run_is_added_up_exactly_and_late_work_takes_idle_time)
{
    const int rounds = 10 * MAX_PHASE_EDGES;
    profile *totals = profile_create(0);
    for (int i = 0; i < rounds; i++) {
        add(totals, OBSERVED_LAUNCH, 1, 8.0 * i + 1, 8.0 * i + 4);
        add(totals, OBSERVED_UPLOAD, 2, 8.0 * i, 8.0 * i + 2);
    }
    add(totals, OBSERVED_DOWNLOAD, 3, 5, 7);
    ferry_profile *figures = finish(totals, 8.0 * rounds);
    assert_near(figures->kernel_seconds, 3.0 * rounds);
    assert_near(figures->upload_seconds, rounds);
    assert_near(figures->overlap_seconds, rounds);
    assert_near(figures->download_seconds, 2);
    assert_near(figures->idle_seconds, 4.0 * rounds - 2);
    ferry_profile_release(figures);
}

TEST(transfers_that_outlast_the_kernels_are_found)
{
    profile *totals = profile_create(0);
    add(totals, OBSERVED_UPLOAD, 10, 0, 3);
    add(totals, OBSERVED_LAUNCH, 11, 3, 7);
    add(totals, OBSERVED_DOWNLOAD, 12, 7, 9);
    ferry_profile *figures = finish(totals, 9);
    assert_int_equal(figures->finding_count, 1);
    assert_int_equal(figures->findings[0]->kind, FERRY_FINDING_TRANSFER_DOMINATED);
    assert_contains(figures->report, "made_up.c:10: transfer-dominated, costs up to 5.00 s", "FERRY_MEM_PINNED");
    ferry_profile_release(figures);
}

TEST(the_same_transfers_behind_the_kernels_are_no_finding)
{
    profile *totals = profile_create(0);
    add(totals, OBSERVED_UPLOAD, 10, 0, 3);
    add(totals, OBSERVED_LAUNCH, 11, 0.5, 4.5);
    add(totals, OBSERVED_DOWNLOAD, 12, 3, 5);
    ferry_profile *figures = finish(totals, 5);
    assert_int_equal(figures->finding_count, 0);
    ferry_profile_release(figures);
}

TEST(pinning_within_the_first_copy_counts_as_starting_up)
{
    profile *totals = profile_create(0);
    add(totals, OBSERVED_PINNING, 0, 0, 8);
    profile_add(totals, &(observation){.kind = OBSERVED_UPLOAD, .end = 9, .pinning_seconds = 8, .bytes = 2000000000});
    add(totals, OBSERVED_LAUNCH, 11, 9, 11);
    ferry_profile *figures = finish(totals, 11);
    assert_near(figures->build_seconds, 8);
    assert_near(figures->transfer_seconds, 1);
    assert_contains(figures->report, "with 8.00 s to pin", "at 2.0 GB/s", "No findings");
    ferry_profile_release(figures);
}

static ferry_profile *loop_with_waits(int launches_to_a_wait)
{
    profile *totals = profile_create(0);
    double now = 0;
    for (int i = 0; i < 50; i++) {
        for (int k = 0; k < launches_to_a_wait; k++)
            add(totals, OBSERVED_LAUNCH, 20, now + k, now + k + 1);
        now += launches_to_a_wait;
        add(totals, OBSERVED_WAIT, 21, now - 1, now + 0.125);
        now += 0.25;
    }
    return finish(totals, now);
}

TEST(a_wait_costs_the_gap_that_follows_it_unless_it_ends_a_batch)
{
    ferry_profile *figures = loop_with_waits(1);
    assert_int_equal(figures->finding_count, 1);
    assert_near(figures->findings[0]->seconds, 49 * 0.25);
    ferry_profile_release(figures);

    figures = loop_with_waits(8);
    assert_int_equal(figures->finding_count, 0);
    ferry_profile_release(figures);
}

TEST(sites_and_names_beyond_the_limits_are_still_counted)
{
    profile *totals = profile_create(0);
    static string_pool words;
    const size_t count = 3 * (size_t)MAX_POOLED_STRINGS;
    for (size_t i = 0; i < count; i++) {
        char name[32];
        (void)snprintf(name, sizeof name, "k%zu", i);
        const char *kept = string_pool_intern(&words, name);
        assert_string_equal(kept, i < MAX_POOLED_STRINGS ? name : "(other)");
        profile_add(totals, &(observation){.kind = OBSERVED_LAUNCH,
                                           .name = kept,
                                           .site = {file, (int)i},
                                           .end = 1,
                                           .grid = ferry_blocks(1000, 256)});
    }
    ferry_profile *figures = finish(totals, 1);
    string_pool_free(&words);
    assert_int_equal(figures->kernel_count, MAX_SITES + 1);
    assert_string_equal(figures->kernels[0]->name, "(other)");
    assert_int_equal(figures->kernels[0]->launches, count - MAX_SITES);
    assert_contains(figures->report, "and 4087 more");
    ferry_profile_release(figures);
}

TEST(a_drifting_device_clock_is_followed)
{
    const uint64_t epoch = UINT64_C(1790000000000000000);
    for (int drift = -100; drift <= 100; drift += 200) { /* parts in a million */
        device_clock clock = {0};
        for (int second = 0; second < 100; second++) {
            const uint64_t stamp = epoch + (uint64_t)second * (uint64_t)(1000000000 + 1000 * drift);
            const double slack = second == 0 ? 0.1 : 5e-6;
            device_clock_learn(&clock, stamp, 50 + second - slack, 50 + second + slack);
            assert_true(fabs(device_clock_to_host(&clock, stamp) - (50 + second)) <= slack + 1e-9);
        }
    }
}

TEST(numbers_and_labels_are_spelled_for_json)
{
    assert_string_equal(format_decimal(1.0625, 3).text, "1.063");
    assert_string_equal(format_decimal(0.9996, 3).text, "1.000");
    assert_string_equal(format_decimal(20, 0).text, "20");
    assert_string_equal(format_decimal(NAN, 1).text, "0.0");
    assert_string_equal(format_decimal(INFINITY, 0).text, "10000000000000000000");
    assert_string_equal(format_seconds(0.0009996).text, "1.00 ms");
    assert_string_equal(format_seconds(12.34e-6).text, "12.3 us");

    text out = {0};
    format_json_escaped(&out, "a\"\\\n\xC3\xA9\xC0\x80\xED\xA0\x80z\xE2\x82");
    assert_string_equal(text_view(&out), "a\\\"\\\\\\u000a\xC3\xA9\\ufffd\\ufffd\\ufffd\\ufffd\\ufffdz\\ufffd\\ufffd");
    text_free(&out);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_moment_is_counted_once_and_overlap_is_measured),
        cmocka_unit_test(a_long_run_is_added_up_exactly_and_late_work_takes_idle_time),
        cmocka_unit_test(transfers_that_outlast_the_kernels_are_found),
        cmocka_unit_test(the_same_transfers_behind_the_kernels_are_no_finding),
        cmocka_unit_test(pinning_within_the_first_copy_counts_as_starting_up),
        cmocka_unit_test(a_wait_costs_the_gap_that_follows_it_unless_it_ends_a_batch),
        cmocka_unit_test(sites_and_names_beyond_the_limits_are_still_counted),
        cmocka_unit_test(a_drifting_device_clock_is_followed),
        cmocka_unit_test(numbers_and_labels_are_spelled_for_json),
    };
    return RUN_TESTS(tests);
}
