#include "device/device.h"
#include "driver/program.h"
#include "program/kernel.h"
#include "program/program.h"
#include "source/source.h"
#include "support/scratch.h"
#include "support/testing.h"

#include <string.h>

typedef struct {
    const char *declaration;
    ferry_parameter_kind kind;
    ferry_type type;
    unsigned lanes;
    size_t bytes;
    bool read_only;
} expectation;

static const ferry_kernel_info *describe(ferry_program *program, const char *name)
{
    const ferry_kernel_info *kernel = ferry_kernel_describe(ferry_kernel_get(program, name));
    assert_made(kernel);
    return kernel;
}

/* Drivers spell some types in their own ways, for which `declaration` is NULL. */
static void check_parameters(const ferry_kernel_info *kernel, const expectation *expected, size_t count)
{
    assert_int_equal(kernel->parameter_count, count);
    for (size_t i = 0; i < count; i++) {
        const ferry_parameter *actual = kernel->parameters[i];
        if (expected[i].declaration)
            assert_string_equal(actual->declaration, expected[i].declaration);
        if (actual->kind != expected[i].kind || actual->type != expected[i].type ||
            actual->lanes != expected[i].lanes || actual->bytes != expected[i].bytes ||
            actual->read_only != expected[i].read_only)
            fail_msg("%s is of kind %d, %s x %u, %zu bytes, read-only %d", actual->declaration, actual->kind,
                     ferry_type_name(actual->type), actual->lanes, actual->bytes, actual->read_only);
    }
}

TEST(typedefs_structs_enums_and_vectors_are_resolved)
{
    static const char source[] =
        "typedef float real; typedef uint3 cell; typedef struct { int a; long b; } pair; struct odd { char c[3]; };\n"
        "enum sign { MINUS = -1 }; typedef global short *shorts; typedef void nothing; typedef half small;\n"
        "kernel void k(real a, global const cell *b, pair c, constant struct odd *d, enum sign e, shorts f,\n"
        "              global nothing *g, global small *h, local real *i, float8 j, global void *l, sampler_t m) {}\n"
        "#define real double\n#define float char\n";
    static const expectation expected[] = {
        {"real a", FERRY_PARAMETER_VALUE, FERRY_F32, 1, 4, false},
        {"global const cell *b", FERRY_PARAMETER_GLOBAL, FERRY_U32, 3, 16, true},
        {"pair c", FERRY_PARAMETER_VALUE, FERRY_STRUCT, 1, 16, false},
        {"constant struct odd *d", FERRY_PARAMETER_CONSTANT, FERRY_STRUCT, 1, 3, true},
        {"enum sign e", FERRY_PARAMETER_VALUE, FERRY_I32, 1, 4, false},
        {NULL, FERRY_PARAMETER_GLOBAL, FERRY_I16, 1, 2, false},
        {NULL, FERRY_PARAMETER_GLOBAL, FERRY_UNTYPED, 1, 0, false},
        {NULL, FERRY_PARAMETER_GLOBAL, FERRY_F16, 1, 2, false},
        {"local real *i", FERRY_PARAMETER_LOCAL, FERRY_F32, 1, 4, false},
        {"float8 j", FERRY_PARAMETER_VALUE, FERRY_F32, 8, 32, false},
        {"global void *l", FERRY_PARAMETER_GLOBAL, FERRY_UNTYPED, 1, 0, false},
        {"sampler_t m", FERRY_PARAMETER_SAMPLER, FERRY_UNTYPED, 1, 0, false},
    };
    ferry_program *program = ferry_build_text(device, source, NULL);
    check_parameters(describe(program, "k"), expected, sizeof expected / sizeof *expected);
    assert_int_equal(ferry_program_describe(program)->kernel_count, 1);
    assert_null(strstr(ferry_program_describe(program)->log, "probe"));
}

TEST(a_type_that_cannot_be_probed_spoils_no_other_and_leaves_no_error)
{
    static const char source[] = "#define AHEAD(name) struct name\n"
                                 "AHEAD(hidden); typedef struct plain plain; typedef ushort id;\n"
                                 "kernel void k(global struct hidden *a, id b, global plain *c) {}";
    static const expectation expected[] = {
        {"global struct hidden *a", FERRY_PARAMETER_GLOBAL, FERRY_STRUCT, 1, 0, false},
        {"id b", FERRY_PARAMETER_VALUE, FERRY_U16, 1, 2, false},
        {"global plain *c", FERRY_PARAMETER_GLOBAL, FERRY_STRUCT, 1, 0, false},
    };
    ferry_device *uncached = ferry_open_with(.cache_dir = "off");
    ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_USER, "earlier");
    check_parameters(describe(ferry_build_text(uncached, source, NULL), "k"), expected, 3);
    assert_string_equal(ferry_last_error(), "earlier");
    assert_ok(ferry_close(uncached));
}

static const char three_kernels[] =
    "kernel void zebra(global int *a) {}\n"
    "kernel __attribute__((reqd_work_group_size(8, 4, 2))) void middle(global int *a) {\n"
    "    local int tile[100]; tile[a[0]] = a[1]; barrier(CLK_LOCAL_MEM_FENCE); a[2] = tile[a[3]]; }\n"
    "#warning look here\n"
    "kernel void aardvark(int n) {}\n";

/* NVIDIA's does not, for a build that succeeds. */
static bool driver_logs_warnings(void)
{
    cl_program program = NULL;
    text log = {0};
    assert_ok(driver_compile((driver_compiler){device->hardware, device->driver.handle, ""},
                             "#warning asked\nkernel void k(int n) {}\n", COMPILE_WITH_ARGUMENT_INFO, &program, &log));
    const bool logs = strstr(text_view(&log), "asked") != NULL;
    if (!logs)
        print_message("this driver's log leaves warnings out: '%s'\n", text_view(&log));
    cl.ReleaseProgram(program);
    text_free(&log);
    return logs;
}

TEST(kernels_are_listed_by_name_with_their_limits_and_warnings)
{
    ferry_program *program = ferry_build(device, .text = three_kernels, .name = "zoo.cl");
    assert_not_made(ferry_kernel_get(program, "yak"), FERRY_ERR_INVALID, "zoo.cl has no kernel 'yak'",
                    "aardvark, middle, zebra");
    const ferry_program_info *info = ferry_program_describe(program);
    assert_ptr_equal(info->kernels[1], ferry_kernel_get(program, "middle"));
    if (driver_logs_warnings())
        assert_contains(info->log, "zoo.cl:4:", "look here");
    else
        assert_string_equal(info->log, "");
    assert_null(strstr(info->log, "noinline"));
    assert_memory_equal(describe(program, "middle")->required_block, ((size_t[]){8, 4, 2}), 3 * sizeof(size_t));
    assert_in_range(describe(program, "middle")->local_memory_bytes, 399, 416);
    assert_int_equal(describe(program, "zebra")->local_memory_bytes, 0);
    assert_int_equal(describe(program, "zebra")->required_block[0], 0);
    assert_int_equal(describe(program, "zebra")->max_block_threads, ferry_device_describe(device)->max_block_threads);
    ferry_program_release(program);

    ferry_device *portable = ferry_open_with(.portable_limits = true);
    assert_int_equal(describe(ferry_build_text(portable, three_kernels, NULL), "zebra")->max_block_threads, 256);
    assert_ok(ferry_close(portable));
}

TEST(a_program_may_have_no_kernel)
{
    assert_not_made(ferry_kernel_get(ferry_build_text(device, "", NULL), "k"), FERRY_ERR_INVALID, "nor any other");
}

TEST(a_released_program_and_its_kernels_are_refused)
{
    ferry_program *program = ferry_build_text(device, "kernel void k(int unused) {}", NULL);
    ferry_kernel *kernel = ferry_kernel_get(program, "k");
    assert_made(kernel);
    ferry_program_release(program);
    ferry_program_release(program);
    assert_not_made(ferry_program_describe(program), FERRY_ERR_INVALID, "the program was released");
    assert_not_made(ferry_kernel_get(program, "k"), FERRY_ERR_INVALID, "the program was released");
    assert_not_made(ferry_kernel_describe(kernel), FERRY_ERR_INVALID, "program was released");
    assert_refused(stream, ferry_launch(stream, kernel, ferry_exactly(1), 0), FERRY_ERR_INVALID,
                   "program was released");
}

TEST(a_request_that_makes_no_sense_is_refused)
{
    assert_not_made(ferry_build(device, .options = ""), FERRY_ERR_INVALID, "neither");
    assert_not_made(ferry_build(device, .path = "a", .text = "b"), FERRY_ERR_INVALID, "both");
    assert_not_made(ferry_build(device, .text = "", .header_count = 1), FERRY_ERR_INVALID, "headers is NULL");
    const ferry_header header = {"a.h", NULL};
    assert_not_made(ferry_build(device, .text = "", .headers = &header, .header_count = 1), FERRY_ERR_INVALID,
                    "headers[0].text");
    assert_not_made(ferry_kernel_get(ferry_build_file(device, "/no/such.cl", NULL), "k"), FERRY_ERR_IO, "such.cl",
                    "the program is NULL");
    ferry_program_release(NULL);
}

static program_source assemble_with_header(void)
{
    const ferry_header header = {"a.h", "one\ntwo"};
    program_source source;
    const ferry_build_options request = {
        .text = "#include \"a.h\"\nthree", .name = "m.cl", .headers = &header, .header_count = 1};
    source_files files;
    assert_ok(source_files_open(&files, &request));
    assert_ok(source_assemble(&source, &files, &(predefined){0}));
    source_files_free(&files);
    return source;
}

static size_t line_of(const program_source *source, const char *word)
{
    size_t line = 1;
    for (const char *at = strstr(source->code.characters, word); at > source->code.characters; at--)
        line += at[-1] == '\n';
    return line;
}

TEST(a_log_in_physical_lines_is_translated_and_loses_its_noise)
{
    program_source source = assemble_with_header();
    text log = {0};
    text translated = {0};
    text_format(&log,
                "<kernel>:%zu:1: error: x\n(): Warning: Function k is a kernel, so overriding noinline attribute. "
                "The function may be inlined when called.\n\n<kernel>:%zu:2: note: y\n",
                line_of(&source, "two"), line_of(&source, "three"));
    build_log_translate(&source, text_view(&log), &translated);
    assert_string_equal(text_view(&translated), "a.h:2:1: error: x\nm.cl:2:2: note: y");
    text_free(&log);
    text_free(&translated);
    source_free(&source);
}

TEST(double_on_a_device_without_it_is_named_as_the_cause)
{
    program_source source = assemble_with_header();
    const ferry_device_info poor = {.name = "Poor"};
    const ferry_device_info rich = {.name = "Rich", .has_f64 = true};
    const char *log = "<kernel>:5:1: error: use of type 'double' requires cl_khr_fp64 support";
    assert_error(build_log_report(&source, log, &poor), FERRY_ERR_UNSUPPORTED, "m.cl uses double", "Poor has no");
    assert_error(build_log_report(&source, log, &rich), FERRY_ERR_BUILD, "does not compile");
    assert_error(build_log_report(&source, "error: undeclared 'double_buffer'", &poor), FERRY_ERR_BUILD,
                 "double_buffer");
    assert_error(build_log_report(&source, "error: unknown type name 'double4'", &poor), FERRY_ERR_UNSUPPORTED, "Poor");
    source_free(&source);
}

static __typeof__(cl.BuildProgram) real_build;

/* Fails as the driver with the quirk does. */
static cl_int build_needing_parameters(cl_program program, cl_uint device_count, const cl_device_id *devices,
                                       const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    cl_int code = real_build(program, device_count, devices, options, notify, user);
    cl_kernel kernels[8];
    cl_uint count = 0;
    if (code == CL_SUCCESS && strstr(options, "-cl-kernel-arg-info"))
        code = cl.CreateKernelsInProgram(program, 8, kernels, &count);
    for (cl_uint i = 0; i < count; i++) {
        cl_uint parameters = 0;
        cl.GetKernelInfo(kernels[i], CL_KERNEL_NUM_ARGS, sizeof parameters, &parameters, NULL);
        cl.ReleaseKernel(kernels[i]);
        code = parameters == 0 ? CL_BUILD_PROGRAM_FAILURE : code;
    }
    return code;
}

static void launch_bare_kernels(ferry_device *on, const char *options)
{
    static const char source[] = "kernel void bare(void);\n"
                                 "#ifdef HIDE\n#define MAKE(name) kernel void name##_made() {}\n\n"
                                 "#ifdef __OPENCL_VERSION__\nMAKE(bare)\n#endif\n"
                                 "#else\n__kernel void bare_made( /* none */ ) {}\n#endif\n"
                                 "typedef int number;\nkernel void mark(global number *a) { bare(); a[0] = 7; }\n"
                                 "kernel void bare(void) {}\n";
    ferry_program *program = ferry_build_text(on, source, options);
    ferry_stream *queue = ferry_default_stream(on);
    assert_int_equal(describe(program, "bare")->parameter_count, 0);
    assert_int_equal(describe(program, "mark")->parameters[0]->type, FERRY_I32);
    assert_ok(ferry_launch(queue, ferry_kernel_get(program, "bare"), ferry_exactly(1)));
    assert_ok(ferry_launch(queue, ferry_kernel_get(program, "bare_made"), ferry_exactly(1)));
    int *numbers = ferry_alloc(on, FERRY_MEM_DEVICE, 2 * sizeof *numbers);
    int marked = 0;
    assert_ok(ferry_launch(queue, ferry_kernel_get(program, "mark"), ferry_exactly(1), numbers + 1));
    assert_ok(ferry_copy_wait(queue, &marked, numbers + 1, sizeof marked));
    assert_int_equal(marked, 7);
}

TEST(kernels_without_parameters_launch)
{
    launch_bare_kernels(device, NULL);
}

TEST(kernels_without_parameters_launch_where_the_driver_needs_one)
{
    ferry_device *needy = ferry_open(NULL);
    assert_made(needy);
    driver_quirks quirks = *needy->quirks;
    quirks.argument_info_needs_a_parameter = true;
    needy->quirks = &quirks;
    real_build = cl.BuildProgram;
    cl.BuildProgram = build_needing_parameters;
    launch_bare_kernels(needy, NULL);
    launch_bare_kernels(needy, "-DHIDE");
    launch_bare_kernels(needy, "-DHIDE"); /* from the cache */
    assert_not_made(ferry_build_text(needy, "kernel void k() {}\n\nconstant int a = wrong;", NULL), FERRY_ERR_BUILD,
                    "<text>:3:");
    assert_made(ferry_build_text(needy, "#if __OPENCL_VERSION__ > 1\nkernel void only() {}\n#endif", NULL));
    cl.BuildProgram = real_build;
    assert_ok(ferry_close(needy));
}

static unsigned compiles;

static cl_int build_and_count(cl_program program, cl_uint device_count, const cl_device_id *devices,
                              const char *options, void(CL_CALLBACK *notify)(cl_program, void *), void *user)
{
    compiles += strstr(options, "-cl-kernel-arg-info") != NULL;
    return real_build(program, device_count, devices, options, notify, user);
}

static unsigned count_compiles(ferry_device *on, const char *source, size_t alignment)
{
    compiles = 0;
    real_build = cl.BuildProgram;
    cl.BuildProgram = build_and_count;
    ferry_program *program = ferry_build_text(on, source, NULL);
    cl.BuildProgram = real_build;
    if (alignment) {
        assert_made(program);
        assert_int_equal(ferry_program_describe(program)->kernel_count, 1);
        assert_int_equal(ferry_kernel_get(program, "k")->pointer_alignment, alignment);
    }
    return compiles;
}

#define BY_VERSION                                                                                       \
    "#ifdef __OPENCL_C_VERSION__\n#if __OPENCL_C_VERSION__ >= 100 && !defined NARROW\n#define T int16\n" \
    "#endif\n#endif\n#ifndef T\n#define T int\n#endif\n"
#define CASTING "kernel void k(global void *p) { *(global T *)p = 0; }\n"

TEST(the_compiler_s_macros_are_learnt_in_the_one_compile_and_kept)
{
    ferry_device *fresh = ferry_open_with(.cache_dir = "cache");
    assert_int_equal(count_compiles(fresh, BY_VERSION CASTING, 64), 1);
    assert_int_equal(count_compiles(fresh, BY_VERSION CASTING, 64), 0);
    /* A header's name cannot wait for the compile, so this shows that the answers were kept. */
    write_text("a.h", "");
    assert_int_equal(count_compiles(fresh, BY_VERSION "#define H \"a.h\"\n#include H\n" CASTING, 64), 1);
    assert_ok(ferry_close(fresh));
}

TEST(a_question_that_does_not_compile_spoils_no_program)
{
    const char *source = "#ifndef __OPENCL_VERSION__\n#if __FLT_MAX__ > 1\n#endif\n#endif\n" BY_VERSION CASTING;
    ferry_device *uncached = ferry_open_with(.cache_dir = "off");
    count_compiles(uncached, source, 64);
    assert_not_made(ferry_build_text(uncached, "\n#if __FLT_MAX__ > 1\n#endif", NULL), FERRY_ERR_BUILD, "<text>:2:");
    assert_null(strstr(ferry_last_error(), "ferry-questions"));
    assert_ok(ferry_close(uncached));
}

TEST(tuning_sees_a_macro_as_the_preprocessor_does)
{
    const ferry_header header = {"a.h", ""};
    const char *source = "#if 0\n#define FREE 1\n#endif\n#ifdef FORCED\n#undef FORCED\n#endif\n#define FORCED 2\n"
                         "#if EARLY\n#endif\n#define H \"a.h\"\n#include H\n#define CAT(a, b) a##b\n"
                         "#if FREE + CAT(PAS, TED)\nRARE\n#endif\n";
    const ferry_program *program = ferry_build(device, .text = source, .headers = &header, .header_count = 1);
    assert_made(program);
    assert_ok(program_check_tunable(program, "FREE"));
    assert_ok(program_check_tunable(program, "PASTED"));
    assert_ok(program_check_tunable(program, "RARE"));
    assert_error(program_check_tunable(program, "FORCED"), FERRY_ERR_INVALID, "FORCED is set by");
    assert_error(program_check_tunable(program, "EARLY"), FERRY_ERR_INVALID, "a header that a macro names");
    assert_error(program_check_tunable(program, "ABSENT"), FERRY_ERR_INVALID, "never mentions ABSENT");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(typedefs_structs_enums_and_vectors_are_resolved),
        cmocka_unit_test(a_type_that_cannot_be_probed_spoils_no_other_and_leaves_no_error),
        cmocka_unit_test(kernels_are_listed_by_name_with_their_limits_and_warnings),
        cmocka_unit_test(a_program_may_have_no_kernel),
        cmocka_unit_test(a_released_program_and_its_kernels_are_refused),
        cmocka_unit_test(a_request_that_makes_no_sense_is_refused),
        cmocka_unit_test(a_log_in_physical_lines_is_translated_and_loses_its_noise),
        cmocka_unit_test(double_on_a_device_without_it_is_named_as_the_cause),
        cmocka_unit_test(kernels_without_parameters_launch),
        cmocka_unit_test(kernels_without_parameters_launch_where_the_driver_needs_one),
        scratch_test(the_compiler_s_macros_are_learnt_in_the_one_compile_and_kept),
        cmocka_unit_test(a_question_that_does_not_compile_spoils_no_program),
        cmocka_unit_test(tuning_sees_a_macro_as_the_preprocessor_does),
    };
    return RUN_DEVICE_TESTS(tests);
}
