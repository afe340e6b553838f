/* Sources that were packed on one machine and are built on another. */
#include "os/files.h"
#include "program/contents.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static ferry_program *build_packed(const ferry_bundle *packed, const char *options)
{
    assert_made(packed);
    return ferry_build(device, .binary = packed->binary, .binary_bytes = packed->binary_bytes, .options = options);
}

static int answer_of(ferry_program *program)
{
    int result = 0;
    assert_ok(ferry_launch(stream, ferry_kernel_get(program, "answer"), ferry_exactly(1), ferry_out(&result, 1)));
    assert_ok(ferry_wait(stream));
    return result;
}

/* Two headers of one name, one header under two, and one that is sought and absent. */
static void write_project(void)
{
    write_text("project/k/main.cl",
               "#include \"a/outer.h\"\n#include \"value.h\"\n#include <far.h>\n"
               "#include \"../k/link.h\"\n#include <ferry/random.h>\n"
               "#if __has_include(\"absent.h\")\n#error found on disk\n#endif\n"
               "kernel void answer(global int *x) { *x = INNER + OUTER + far() + KEPT + LATE; }\n");
    write_text("project/k/a/outer.h", "#include \"value.h\"\r\n");
    write_text("project/k/a/value.h", "#define INNER 1");
    write_text("project/k/value.h", "#define OUTER 20\n");
    write_text("project/far away/far.h", "#pragma once\nint far(void) { return 300; }\n");
    assert_int_equal(symlink("../far away/far.h", "project/k/link.h"), 0);
}

TEST(a_bundle_builds_as_its_files_did_and_reads_no_disk)
{
    write_project();
    ferry_bundle *packed = ferry_bundle_create("project/k/main.cl", "-I 'project/far away' -DKEPT=4000 -cl-mad-enable");
    const ferry_program *from_files =
        ferry_build_file(device, "project/k/main.cl", "-I 'project/far away' -DKEPT=4000 -cl-mad-enable -DLATE=50000");
    assert_made(from_files);
    assert_int_equal(rename("project", "gone"), 0);
    write_text("absent.h", "");
    write_text("project/k/absent.h", "");
    write_text("project/k/value.h", "#error read from disk\n");

    ferry_program *program = build_packed(packed, "-DLATE=50000");
    assert_int_equal(packed->path_count, 6);
    ferry_bundle_release(packed);
    assert_int_equal(answer_of(program), 54321);
    /* So what was tuned as a file is tuned when embedded. */
    assert_memory_equal(&program->identity, &from_files->identity, sizeof(digest));
}

TEST(a_bundle_holds_each_header_that_a_macro_may_name)
{
    write_text("k/main.cl",
               "#ifdef LATE\n#define H \"late.h\"\n#elif __OPENCL_C_VERSION__ >= 100\n#define H \"device.h\"\n"
               "#endif\n#include H\nkernel void answer(global int *x) { *x = VALUE; }");
    write_text("k/late.h", "#define VALUE 1");
    write_text("k/device.h", "#define INNER \"inner.h\"\n#ifdef __OPENCL_VERSION__\n#include INNER\n#endif");
    write_text("k/inner.h", "#define VALUE 2");
    ferry_bundle *packed = ferry_bundle_create("k/main.cl", NULL);
    assert_int_equal(rename("k", "gone"), 0);
    assert_int_equal(answer_of(build_packed(packed, "-DLATE")), 1);
    assert_int_equal(answer_of(build_packed(packed, NULL)), 2);
    ferry_bundle_release(packed);
}

TEST(a_bundle_of_1_0_builds)
{
    os_file_contents file;
    assert_int_equal(os_read_file(TEST_SOURCES "/released/1.0/bundle", 1 << 20, &file), 0);
    ferry_program *program =
        ferry_build(device, .binary = file.bytes, .binary_bytes = file.count, .options = "-DLATE=50000");
    free(file.bytes);
    assert_int_equal(answer_of(program), 54321);
}

TEST(errors_name_the_original_file_and_line)
{
    write_text("k/main.cl", "\n#include \"deep/\\wrong.h\"\n#ifdef MORE\n#include \"more.h\"\n#endif\n");
    write_text("k/deep/\\wrong.h", "\n\n#ifndef MORE\nint f(void) { return nonsense; }\n#endif\n");
    ferry_bundle *packed = ferry_bundle_create("k/main.cl", NULL);
    assert_not_made(build_packed(packed, NULL), FERRY_ERR_BUILD, "k/main.cl does not", "k/deep/\\wrong.h:4",
                    "nonsense");
    assert_contains(packed->log, "k/main.cl:4: cannot find 'more.h'");
    assert_not_made(build_packed(packed, "-DMORE"), FERRY_ERR_BUILD, "k/main.cl:4:", "that were embedded");

    const ferry_header more = {"more.h", "kernel void answer(global int *x) { *x = 7; }"};
    assert_int_equal(answer_of(ferry_build(device, .binary = packed->binary, .binary_bytes = packed->binary_bytes,
                                           .options = "-DMORE", .headers = &more, .header_count = 1)),
                     7);
    ferry_bundle_release(packed);
}

TEST(what_is_no_whole_bundle_is_refused)
{
    write_text("k.cl", "kernel void k(void) {}");
    ferry_bundle *packed = ferry_bundle_create("k.cl", NULL);
    assert_made(packed);
    char copy[256] = "";
    memcpy(copy, packed->binary, packed->binary_bytes);
    for (size_t bytes = 0; bytes < sizeof copy; bytes++) {
        if (bytes != packed->binary_bytes)
            assert_not_made(ferry_build(device, .binary = copy, .binary_bytes = bytes), FERRY_ERR_INVALID,
                            ".binary_bytes");
    }
    copy[8 + strlen("ferry bundle")] = 2;
    assert_not_made(ferry_build(device, .binary = copy, .binary_bytes = packed->binary_bytes), FERRY_ERR_UNSUPPORTED,
                    "version 2");
    assert_not_made(ferry_build(device, .binary = copy, .text = ""), FERRY_ERR_INVALID, "both a text and a binary");
    assert_not_made(ferry_bundle_create("none.cl", NULL), FERRY_ERR_IO, "bundle.c:", "none.cl");
    ferry_bundle_release(packed);
    ferry_bundle_release(NULL);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        scratch_test(a_bundle_builds_as_its_files_did_and_reads_no_disk),
        scratch_test(a_bundle_holds_each_header_that_a_macro_may_name),
        scratch_test(a_bundle_of_1_0_builds),
        scratch_test(errors_name_the_original_file_and_line),
        scratch_test(what_is_no_whole_bundle_is_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
