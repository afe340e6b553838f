/* Programs that come back from the cache. */
#include "device/device.h"
#include "program/build.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <glob.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static const char source[] = "#include \"step.h\"\n#warning mind\ntypedef struct { int a, b; } pair;\n"
                             "kernel void k(global int *out, pair by) { *out = STEP + by.b; }";

static ferry_device *open_cached(void)
{
    if (access("step.h", F_OK) != 0)
        write_text("step.h", "#define STEP 1");
    return ferry_open_with(.cache_dir = "cache");
}

/* Returns whether the program came from the cache. */
static bool build_and_run(ferry_device *on, const char *options, int step)
{
    ferry_program *program = ferry_build_text(on, source, options);
    const ferry_kernel_info *kernel = ferry_kernel_describe(ferry_kernel_get(program, "k"));
    assert_made(kernel);
    assert_int_equal(kernel->parameters[1]->bytes, 8);
    assert_string_equal(kernel->parameters[1]->declaration, "pair by");

    const struct {
        int a, b;
    } by = {0, 100};
    int result = 0;
    ferry_stream *queue = ferry_default_stream(on);
    assert_ok(
        ferry_launch(queue, ferry_kernel_get(program, "k"), ferry_exactly(1), ferry_out(&result, 1), ferry_value(by)));
    assert_ok(ferry_wait(queue));
    assert_int_equal(result, 100 + step);
    return ferry_program_describe(program)->from_cache;
}

static char *only_entry(void)
{
    static char path[128];
    glob_t found;
    assert_int_equal(glob("cache/*", 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1);
    strncpy(path, found.gl_pathv[0], sizeof path - 1);
    globfree(&found);
    return path;
}

TEST(a_second_build_is_loaded_with_its_signatures_and_log)
{
    ferry_device *first = open_cached();
    ferry_device *second = open_cached();
    assert_false(build_and_run(first, NULL, 1));
    assert_true(build_and_run(second, NULL, 1));
    assert_ok(ferry_close(first));
    assert_true(build_and_run(second, NULL, 1));
    const ferry_program_info *renamed = ferry_program_describe(ferry_build(second, .text = source, .name = "new.cl"));
    assert_true(renamed->from_cache);
    assert_null(strstr(renamed->log, "<text>"));
    assert_ok(ferry_close(second));
}

TEST(whatever_could_change_the_binary_rebuilds_it)
{
    ferry_device *on = open_cached();
    assert_false(build_and_run(on, NULL, 1));
    write_text("step.h", "#define STEP 2");
    assert_false(build_and_run(on, NULL, 2));
    assert_false(build_and_run(on, "-cl-mad-enable", 2));

    setenv("AMD_OCL_BUILD_OPTIONS_APPEND", "-DUNUSED", 1);
    assert_false(build_and_run(on, NULL, 2));
    unsetenv("AMD_OCL_BUILD_OPTIONS_APPEND");

    const hardware *real = on->hardware;
    hardware upgraded = *real;
    upgraded.info.driver_version = "next";
    on->hardware = &upgraded;
    assert_false(build_and_run(on, NULL, 2));
    on->hardware = real;
    assert_true(build_and_run(on, NULL, 2));
    assert_ok(ferry_close(on));
}

static cl_program refuse_binary(cl_context context, cl_uint count, const cl_device_id *devices, const size_t *lengths,
                                const unsigned char **binaries, cl_int *statuses, cl_int *code)
{
    (void)context, (void)count, (void)devices, (void)lengths, (void)binaries;
    if (statuses)
        *statuses = CL_INVALID_BINARY;
    if (code)
        *code = CL_INVALID_BINARY;
    return NULL;
}

TEST(an_entry_that_is_damaged_or_refused_is_rebuilt_silently)
{
    ferry_device *on = open_cached();
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "earlier");
    assert_false(build_and_run(on, NULL, 1));
    assert_int_equal(truncate(only_entry(), 300), 0);
    assert_false(build_and_run(on, NULL, 1));
    assert_true(build_and_run(on, NULL, 1));

    const loader_functions real = cl;
    cl.CreateProgramWithBinary = refuse_binary;
    assert_false(build_and_run(on, NULL, 1));
    cl.CreateProgramWithBinary = real.CreateProgramWithBinary;
    assert_true(build_and_run(on, NULL, 1));
    assert_string_equal(ferry_last_error(), "earlier");
    assert_ok(ferry_close(on));
}

TEST(without_a_usable_folder_programs_still_build)
{
    write_text("cache", "a file is in the way");
    ferry_device *on = open_cached();
    assert_false(build_and_run(on, NULL, 1));
    assert_false(build_and_run(on, NULL, 1));
    assert_ok(ferry_close(on));

    on = ferry_open_with(.cache_dir = "off");
    assert_false(build_and_run(on, NULL, 1));
    assert_int_not_equal(access("off", F_OK), 0);
    assert_ok(ferry_close(on));
}

TEST(a_binary_that_is_costly_to_get_waits_for_the_second_build)
{
    static const char nine[] = "#define K(n) kernel void k##n(int a) {}\nK(1) K(2) K(3) K(4) K(5) K(6) K(7) K(8) K(9)";
    ferry_device *on = open_cached();
    assert_false(ferry_program_describe(ferry_build_text(on, nine, NULL))->from_cache);
    assert_int_equal(ferry_program_describe(ferry_build_text(on, nine, NULL))->from_cache,
                     !on->quirks->binary_compiles_every_kernel);
    assert_true(ferry_program_describe(ferry_build_text(on, nine, NULL))->from_cache);
    assert_ok(ferry_close(on));
}

static cl_program refuse_source(cl_context context, cl_uint count, const char **strings, const size_t *lengths,
                                cl_int *code)
{
    (void)context, (void)count, (void)strings, (void)lengths;
    *code = CL_INVALID_OPERATION;
    return NULL;
}

static void launch_at_an_offset(ferry_device *on)
{
    ferry_kernel *kernel =
        ferry_kernel_get(ferry_build_text(on, "kernel void k(global int *a) { *a = 9; }", NULL), "k");
    int *numbers = ferry_alloc(on, FERRY_MEM_DEVICE, 2 * sizeof *numbers);
    int result = 0;
    ferry_launch(ferry_default_stream(on), kernel, ferry_exactly(1), numbers + 1);
    assert_ok(ferry_copy_wait(ferry_default_stream(on), &result, numbers + 1, sizeof result));
    assert_int_equal(result, 9);
}

TEST(the_variant_with_offsets_is_cached_too)
{
    ferry_device *on = open_cached();
    launch_at_an_offset(on);
    const loader_functions real = cl;
    cl.CreateProgramWithSource = refuse_source;
    launch_at_an_offset(on);
    cl.CreateProgramWithSource = real.CreateProgramWithSource;
    assert_ok(ferry_close(on));
}

static bool parses(const char *bytes, size_t count)
{
    built_program built = {0};
    byte_span binary;
    const bool sound = stored_program_parse((byte_span){bytes, count}, &built, &binary);
    built_free(&built);
    return sound;
}

TEST(stored_signatures_that_are_cut_or_absurd_are_refused)
{
    parameter_signature parameter = {.described = {.name = "a",
                                                   .declaration = "int a",
                                                   .kind = FERRY_PARAMETER_VALUE,
                                                   .type = FERRY_I32,
                                                   .lanes = 1,
                                                   .bytes = 4}};
    char name[] = "k";
    kernel_signature kernel = {.name = name, .parameters = &parameter, .parameter_count = 1};
    const built_program built = {.signatures = {&kernel, 1}};
    text contents = {0};
    stored_program_format(&contents, &built, (byte_span){"binary", 6});
    assert_true(parses(contents.characters, contents.length));
    for (size_t i = 0; i < contents.length; i++)
        assert_false(parses(contents.characters, i));
    contents.characters[14] = 1; /* 2^48 kernels */
    assert_false(parses(contents.characters, contents.length));
    text_free(&contents);

    parameter.described.bytes = 1;
    stored_program_format(&contents, &built, (byte_span){"binary", 6});
    assert_false(parses(contents.characters, contents.length));
    text_free(&contents);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_second_build_is_loaded_with_its_signatures_and_log),
        scratch_test(whatever_could_change_the_binary_rebuilds_it),
        scratch_test(an_entry_that_is_damaged_or_refused_is_rebuilt_silently),
        scratch_test(without_a_usable_folder_programs_still_build),
        scratch_test(a_binary_that_is_costly_to_get_waits_for_the_second_build),
        scratch_test(the_variant_with_offsets_is_cached_too),
        scratch_test(stored_signatures_that_are_cut_or_absurd_are_refused),
    };
    return RUN_TESTS(tests);
}
