/* What 1.0 remembered still applies. The files in 1.0/ are never made again: a failure here means lost tuning. */
#include "algorithms/tuning.h"
#include "device/device.h"
#include "os/files.h"
#include "program/kernel.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <glob.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SMALL ((size_t)64 << 10)

static const char source[] = "#include \"unroll.h\"\n"
                             "kernel void fill(global int *x) { x[get_global_id(0)] = UNROLL * SCALE; }\n";
static const ferry_header header = {"unroll.h", "#pragma once\n#ifndef UNROLL\n#define UNROLL 1\n#endif\n"};

/* The device under test, with the names of the one that the files are for. */
static ferry_device *open_in_disguise(void)
{
    for (const char *const *name = quirks_build_variables; *name; name++)
        unsetenv(*name);
    ferry_device *own = ferry_open_with(.cache_dir = "cache", .discrete = true, .portable_limits = true);
    assert_made(own);
    static hardware disguise;
    disguise = *own->hardware;
    disguise.info.platform = "platform";
    disguise.platform_version = "platform version";
    disguise.info.vendor = "vendor";
    disguise.info.name = "name";
    disguise.info.driver_version = "driver version";
    disguise.info.opencl_version = "OpenCL version";
    disguise.info.extensions = "extensions";
    disguise.address_bits = 64;
    own->hardware = &disguise;
    own->info.compute_units = 2;
    return own;
}

static ferry_device *open_on_released_files(void)
{
    glob_t files;
    assert_int_equal(glob(TEST_SOURCES "/released/1.0/*.value.ferry", 0, NULL, &files), 0);
    os_folder folder;
    assert_int_equal(os_folder_open_private("cache", &folder), 0);
    for (size_t i = 0; i < files.gl_pathc; i++) {
        os_file_contents file;
        assert_int_equal(os_read_file(files.gl_pathv[i], SMALL, &file), 0);
        assert_int_equal(os_folder_replace(folder, strrchr(files.gl_pathv[i], '/') + 1, file.bytes, file.count), 0);
        free(file.bytes);
    }
    os_folder_close(folder);
    globfree(&files);
    return open_in_disguise();
}

static ferry_program *build_source(ferry_device *own)
{
    return ferry_build(own, .text = source, .options = "-DSCALE=3 -cl-mad-enable", .headers = &header,
                       .header_count = 1);
}

TEST(a_program_takes_its_winners)
{
    ferry_device *own = open_on_released_files();
    ferry_program *program = build_source(own);
    assert_made(program);
    assert_string_equal(ferry_program_describe(program)->tuned_options, "-DUNROLL=4");
    assert_int_equal(ferry_kernel_get(program, "fill")->tuned, tuned_block_of(1, (size_t[]){32, 1, 1}));
    assert_ok(ferry_close(own));
}

static void assert_scan_is_tuned_to(ferry_device *own, size_t threads, size_t vectors)
{
    assert_ok(ferry_set_family(own, FERRY_FAMILY_PORTABLE));
    const tunable table[] = {{"scan.threads", .most = 1024}, {"scan.vectors", .most = 16}};
    size_t values[2];
    job work;
    assert_true(library_begin_job(&work, FERRY_HERE, ferry_default_stream(own), "test"));
    tuning_read(&work, table, 2, values);
    assert_ok(job_end(&work));
    assert_true(values[0] == threads && values[1] == vectors);
}

TEST(the_library_takes_its_winners)
{
    ferry_device *own = open_on_released_files();
    assert_scan_is_tuned_to(own, 64, 2);
    assert_ok(ferry_close(own));
}

TEST(those_winners_outlast_new_ones_and_can_be_forgotten)
{
    ferry_device *own = open_on_released_files();
    assert_ok(ferry_set_family(own, FERRY_FAMILY_PORTABLE));
    assert_ok(tuning_remember(library_of(FERRY_HERE, own), "map", "map.threads=128"));
    assert_ok(ferry_close(own));

    own = open_in_disguise();
    assert_scan_is_tuned_to(own, 64, 2);
    for (size_t i = 0; ferry_tunable_algorithm(i); i++)
        assert_ok(ferry_tune_library(own, NULL, .algorithm = ferry_tunable_algorithm(i), .forget = true));
    assert_ok(ferry_close(own));

    own = open_in_disguise();
    assert_scan_is_tuned_to(own, 0, 0);
    assert_ok(ferry_close(own));
}

/* The file numbers its figures and curves in the struct's order. */
TEST(measurements_come_back_whole)
{
    ferry_device *own = open_on_released_files();
    ferry_measurements all;
    assert_ok(ferry_measure_with(own, &all, .largest_bytes = SMALL));
    assert_true(all.from_cache && all.copies_use_compute_units);
    const double figures[] = {all.launch_seconds, all.round_trip_seconds, all.f32_rate,
                              all.f64_rate,       all.pinning_rate,       all.chunk_bytes};
    for (size_t i = 0; i < 6; i++)
        assert_true(figures[i] == (double)i + 1);
    const ferry_curve *const curves[] = {&all.pageable_up, &all.pageable_down, &all.pinned_up,   &all.pinned_down,
                                         &all.mapped_read, &all.mapped_write,  &all.mapped_both, &all.device_memory,
                                         &all.pipeline,    &all.arithmetic};
    for (size_t i = 0; i < 10; i++) {
        assert_int_equal(curves[i]->count, 2);
        assert_true(curves[i]->sizes[0] == 4096 && curves[i]->sizes[1] == 65536);
        assert_true(curves[i]->seconds[0] == (double)i + 1 && curves[i]->seconds[1] == (double)i + 1.5);
    }
    assert_ok(ferry_close(own));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_program_takes_its_winners),
        scratch_test(the_library_takes_its_winners),
        scratch_test(those_winners_outlast_new_ones_and_can_be_forgotten),
        scratch_test(measurements_come_back_whole),
    };
    return RUN_TESTS(tests);
}
