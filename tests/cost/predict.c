/* The model on a made-up device, whose round figures let each time be worked out by hand. */
#include "support/testing.h"

#include <math.h>

#define US 1e-6
#define GB 1e9

#define assert_near(actual, expected) assert_true(fabs((actual) - (expected)) <= 1e-3 * (expected))

static ferry_curve line(double latency, double rate)
{
    return (ferry_curve){2, {1, 100 * GB}, {latency, latency + 100 * GB / rate}};
}

static ferry_measurements card(void)
{
    return (ferry_measurements){
        .struct_size = sizeof(ferry_measurements),
        .memory_bytes = 8 * GB,
        .launch_seconds = 4 * US,
        .round_trip_seconds = 10 * US,
        .f32_rate = 1e13,
        .f64_rate = 1e12,
        .pinning_rate = 2 * GB,
        .chunk_bytes = 2e7,
        .pageable_up = line(20 * US, 10 * GB),
        .pageable_down = line(20 * US, 5 * GB),
        .pinned_up = line(5 * US, 50 * GB),
        .pinned_down = line(5 * US, 50 * GB),
        .device_memory = line(4 * US, 1000 * GB),
        .mapped_read = line(4 * US, 40 * GB),
        .mapped_write = line(4 * US, 20 * GB),
        .mapped_both = line(4 * US, 50 * GB),
        .pipeline = line(20 * US, 80 * GB),
        .arithmetic = {1, {1e4}, {1e-9}},
    };
}

static ferry_prediction predicted(ferry_measurements measured, const ferry_predict_options *work)
{
    ferry_prediction cost;
    assert_ok(ferry_predict_at(FERRY_HERE, &measured, &cost, sizeof cost, work));
    return cost;
}
#define on_card(...) predicted(card(), FERRY_OPTIONS(ferry_predict_options, __VA_ARGS__))
#define GB_EACH_WAY .upload_bytes = GB, .download_bytes = GB

TEST(a_curve_is_flat_then_straight_between_points_then_keeps_its_rate)
{
    const ferry_curve curve = {3, {10, 20, 40}, {1, 3, 4}};
    assert_near(ferry_curve_seconds(&curve, 0), 1);
    assert_near(ferry_curve_seconds(&curve, 15), 2);
    assert_near(ferry_curve_seconds(&curve, 30), 3.5);
    assert_near(ferry_curve_seconds(&curve, 400), 40);
}

TEST(copies_and_the_kernel_add_up)
{
    ferry_prediction cost = on_card(.strategy = FERRY_STRATEGY_PAGEABLE, GB_EACH_WAY, .reuse = 3);
    assert_near(cost.seconds, 3 * (0.1 + 0.002 + 0.2 + 50 * US));
    assert_int_equal(cost.bottleneck, FERRY_BOUND_BY_DOWNLOAD);
    assert_true(cost.setup_seconds == 0);
    cost = on_card(.strategy = FERRY_STRATEGY_PINNED, .upload_bytes = GB);
    assert_near(cost.seconds, 0.02 + 0.001 + 15 * US);
    assert_near(cost.setup_seconds, 0.5);
    assert_int_equal(cost.bottleneck, FERRY_BOUND_BY_UPLOAD);
    cost = on_card(.strategy = FERRY_STRATEGY_PINNED, .upload_bytes = 4, .download_bytes = 4);
    assert_near(cost.seconds, 20 * US);
    assert_int_equal(cost.bottleneck, FERRY_BOUND_BY_LATENCY);
    assert_near(on_card(.strategy = FERRY_STRATEGY_PINNED, .upload_bytes = 12, .upload_arrays = 3).seconds, 25 * US);
}

TEST(resident_data_is_copied_once)
{
    const ferry_prediction cost = on_card(GB_EACH_WAY, .reuse = 1000);
    assert_int_equal(cost.strategy, FERRY_STRATEGY_RESIDENT);
    assert_near(cost.seconds, 0.3 + 1000 * (0.002 + 4 * US));
    assert_int_equal(cost.bottleneck, FERRY_BOUND_BY_MEMORY);
}

TEST(a_gpu_hides_half_of_a_queued_launch_behind_the_kernel_before_it)
{
    assert_near(on_card(.kernel_seconds = US, .reuse = 101, .strategy = FERRY_STRATEGY_RESIDENT).seconds, 411 * US);
    const ferry_predict_options *work = FERRY_OPTIONS(ferry_predict_options, .kernel_seconds = 10 * US, .reuse = 101,
                                                      .strategy = FERRY_STRATEGY_RESIDENT);
    assert_near(predicted(card(), work).seconds, (20 + 100 * 12) * US);
    ferry_measurements cpu = card();
    cpu.copies_use_compute_units = true;
    assert_near(predicted(cpu, work).seconds, (20 + 100 * 14) * US);
}

TEST(arithmetic_depends_on_precision_and_threads_unless_its_time_is_given)
{
    assert_near(on_card(.flops = 1e13).seconds, 1);
    assert_near(on_card(.flops = 1e13, .uses_f64 = true).seconds, 10);
    assert_near(on_card(.flops = 1e13, .threads = 100).seconds, 100);
    assert_int_equal(on_card(.flops = 1e13).bottleneck, FERRY_BOUND_BY_ARITHMETIC);
    const ferry_prediction cost = on_card(.flops = 1e13, .kernel_seconds = 7);
    assert_near(cost.seconds, 7);
    assert_int_equal(cost.bottleneck, FERRY_BOUND_BY_KERNEL);
}

TEST(mapped_memory_pays_the_bus_for_all_traffic_while_it_computes)
{
    assert_near(on_card(.strategy = FERRY_STRATEGY_MAPPED, .upload_bytes = GB).seconds, 0.025 + 14 * US);
    assert_near(on_card(.strategy = FERRY_STRATEGY_MAPPED, .download_bytes = GB).seconds, 0.05);
    assert_near(on_card(.strategy = FERRY_STRATEGY_MAPPED, GB_EACH_WAY, .traffic_bytes = 10 * GB).seconds, 0.2);
    assert_near(on_card(.strategy = FERRY_STRATEGY_MAPPED, GB_EACH_WAY, .flops = 1e13).seconds, 1);
    /* The last of the threads computes for 10 ms after the bus has finished. */
    assert_near(on_card(.strategy = FERRY_STRATEGY_MAPPED, GB_EACH_WAY, .flops = 1e11, .threads = 1e4).seconds, 0.05);
}

TEST(on_a_cpu_mapped_memory_costs_what_its_own_does)
{
    ferry_measurements cpu = card();
    cpu.copies_use_compute_units = true;
    const ferry_prediction mapped =
        predicted(cpu, FERRY_OPTIONS(ferry_predict_options, .strategy = FERRY_STRATEGY_MAPPED, GB_EACH_WAY));
    assert_near(mapped.seconds, on_card(.strategy = FERRY_STRATEGY_RESIDENT, .traffic_bytes = 2 * GB).seconds);
    assert_true(mapped.upload_seconds == 0 && mapped.download_seconds == 0);
}

TEST(a_pipeline_hides_all_but_its_slowest_stage_where_copies_have_their_own_engine)
{
    assert_near(on_card(.strategy = FERRY_STRATEGY_PIPELINED, GB_EACH_WAY, .flops = 1e11).seconds,
                0.025 + 20 * US + 0.01 / 100);
    assert_near(on_card(.strategy = FERRY_STRATEGY_PIPELINED, GB_EACH_WAY, .flops = 1e12).seconds,
                0.1 + 0.04 / 100 + 20 * US + 99 * 4 * US);
    ferry_measurements cpu = card();
    cpu.copies_use_compute_units = true;
    const ferry_predict_options *work =
        FERRY_OPTIONS(ferry_predict_options, .strategy = FERRY_STRATEGY_PIPELINED, GB_EACH_WAY, .flops = 1e12);
    assert_near(predicted(cpu, work).seconds, 0.125);
}

TEST(the_break_even_size_is_where_the_saving_covers_the_latency)
{
    /* 15 us, and 21 us for each MB, against the CPU's 22.5 us for each: so 10 MB, from either side. */
    for (int megabytes = 1; megabytes <= 100; megabytes *= 100) {
        const ferry_prediction cost = on_card(.strategy = FERRY_STRATEGY_PINNED, .upload_bytes = megabytes * 1e6,
                                              .cpu_seconds = megabytes * 22.5 * US);
        assert_in_range((long)(cost.break_even_scale * megabytes * 100), 999, 1020);
        assert_int_equal(cost.speedup > 1, megabytes > 10);
    }
}

TEST(the_break_even_reuse_is_the_first_that_pays)
{
    /* 300 ms of copies, and 8 ms saved by each use. */
    const ferry_prediction cost = on_card(.strategy = FERRY_STRATEGY_RESIDENT, GB_EACH_WAY, .cpu_seconds = 0.01);
    assert_true(cost.break_even_reuse == 38 && cost.break_even_scale == 0);
    assert_true(on_card(GB_EACH_WAY, .cpu_seconds = 0.01, .reuse = 37).speedup < 1);
    assert_true(on_card(GB_EACH_WAY, .cpu_seconds = 0.01, .reuse = 38).speedup > 1);
}

TEST(an_offload_slower_than_the_cpu_in_every_part_never_pays)
{
    for (ferry_strategy way = FERRY_STRATEGY_FASTEST; way <= FERRY_STRATEGY_RESIDENT; way++) {
        const ferry_prediction cost = on_card(.strategy = way, GB_EACH_WAY, .cpu_seconds = 0.001);
        assert_true(cost.speedup < 1 && cost.break_even_scale == 0 && cost.break_even_reuse == 0);
    }
}

TEST(data_larger_than_the_device_must_be_streamed)
{
    assert_false(on_card(.strategy = FERRY_STRATEGY_RESIDENT, .upload_bytes = 9 * GB).fits);
    const ferry_prediction cost = on_card(.upload_bytes = 9 * GB, .reuse = 1000);
    assert_true(cost.fits);
    assert_int_equal(cost.strategy, FERRY_STRATEGY_PIPELINED);
}

TEST(impossible_workloads_and_measurements_are_refused)
{
    ferry_measurements measured = card();
    ferry_prediction cost;
    assert_error(ferry_predict(&measured, &cost, .flops = -1), FERRY_ERR_INVALID, "predict.c:", ".flops is -1");
    assert_error(ferry_predict(&measured, &cost, .cpu_seconds = NAN), FERRY_ERR_INVALID, ".cpu_seconds");
    assert_error(ferry_predict(&measured, &cost, .reuse = 0.5), FERRY_ERR_INVALID, "at least once");
    assert_error(ferry_predict(&measured, &cost, .strategy = (ferry_strategy)9), FERRY_ERR_INVALID, "ferry_strategy");
    assert_error(ferry_predict(NULL, &cost, .flops = 1), FERRY_ERR_INVALID, "NULL");
    measured.f64_rate = 0;
    assert_error(ferry_predict(&measured, &cost, .uses_f64 = true), FERRY_ERR_UNSUPPORTED, "double");
    measured.pinned_up.count = FERRY_CURVE_POINTS + 1;
    assert_error(ferry_predict(&measured, &cost, .flops = 1), FERRY_ERR_INVALID, "pinned_up");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_curve_is_flat_then_straight_between_points_then_keeps_its_rate),
        cmocka_unit_test(copies_and_the_kernel_add_up),
        cmocka_unit_test(resident_data_is_copied_once),
        cmocka_unit_test(a_gpu_hides_half_of_a_queued_launch_behind_the_kernel_before_it),
        cmocka_unit_test(arithmetic_depends_on_precision_and_threads_unless_its_time_is_given),
        cmocka_unit_test(mapped_memory_pays_the_bus_for_all_traffic_while_it_computes),
        cmocka_unit_test(on_a_cpu_mapped_memory_costs_what_its_own_does),
        cmocka_unit_test(a_pipeline_hides_all_but_its_slowest_stage_where_copies_have_their_own_engine),
        cmocka_unit_test(the_break_even_size_is_where_the_saving_covers_the_latency),
        cmocka_unit_test(the_break_even_reuse_is_the_first_that_pays),
        cmocka_unit_test(an_offload_slower_than_the_cpu_in_every_part_never_pays),
        cmocka_unit_test(data_larger_than_the_device_must_be_streamed),
        cmocka_unit_test(impossible_workloads_and_measurements_are_refused),
    };
    return RUN_TESTS(tests);
}
