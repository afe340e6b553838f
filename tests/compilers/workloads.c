/* Usage: record MODEL FOLDER [HEADER_KERNEL...]
 * Calls every algorithm on one of the strict driver's models, and records the programs that the library builds for it.
 * FERRY_TEST_ALL=1 adds every layout of every tile of the matrix product. */
#include "base/numbers.h"
#include "compilers/recorder.h"
#include "cost/microbenchmarks.h"
#include "icd/control.h"

#include <ferry.h>

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    LARGE = 1 << 21,
    SIDE = 1024
};

static ferry_device *device;
static ferry_stream *stream;
static void *in, *out, *other;

static void require(ferry_status status)
{
    if (status == FERRY_OK)
        return;
    fprintf(stderr, "record: %s\n", ferry_last_error());
    exit(EXIT_FAILURE);
}

#define HOT(call, ...) (recorder_workload(true, __VA_ARGS__), require(call))
#define COLD(call, ...) (recorder_workload(false, __VA_ARGS__), require(call))

static void record_elementwise(void)
{
    HOT(ferry_map(stream, .out = out, .type = FERRY_F32, .in = in, .count = LARGE, .expression = "2 * x + 1"), "map");
    HOT(ferry_map(stream, .out = out, .type = FERRY_COMPLEX_F32, .in = in, .count = LARGE / 2,
                  .expression = "cmul(x, x)"),
        "complex map");
    HOT(ferry_gather(stream, .out = out, .type = FERRY_U32, .in = in, .indices = other, .index_type = FERRY_U32,
                     .count = LARGE, .bound = LARGE),
        "gather");
    HOT(ferry_random_normal(stream, FERRY_F32, out, LARGE, 0, 1, .seed = 1), "normal numbers");
    HOT(ferry_histogram(stream, .type = FERRY_U8, .in = in, .count = LARGE, .counts = out, .bins = 256), "histogram");
    HOT(ferry_transpose(stream, .type = FERRY_F32, .out = out, .in = in, .rows = SIDE, .columns = SIDE), "transpose");
}

static void record_reductions(void)
{
    HOT(ferry_sum(stream, FERRY_F32, out, in, LARGE), "sum f32");
    HOT(ferry_reduce(stream, .out = out, .type = FERRY_F32, .in = in, .count = LARGE, .op = FERRY_OP_MIN,
                     .index = other),
        "argmin f32");
    HOT(ferry_reduce(stream, .out = out, .type = FERRY_F32, .in = in, .count = LARGE, .segments = 64), "row sums");
    float *x = out;
    float *total = other;
    HOT(ferry_evaluate(
            stream, .count = LARGE, .inputs = {ferry_array("x", x), ferry_padded("p", (const float *)in, LARGE)},
            .outputs = {ferry_to_array(x, "x + 2 * p[i] - p[i - 1] - p[i + 1]"), ferry_to_sum(total, "x * x")}),
        "stencil and norm");
}

static void record_scans(void)
{
    HOT(ferry_prefix_sum(stream, FERRY_U32, out, in, LARGE), "scan u32");
    HOT(ferry_prefix_sum(stream, FERRY_F32, out, in, LARGE), "scan f32");
    HOT(ferry_prefix_sum(stream, FERRY_U64, out, in, LARGE), "scan u64");
    HOT(ferry_select(stream, .out = out, .type = FERRY_U32, .in = in, .count = LARGE, .predicate = "x & 1",
                     .selected = other),
        "select u32");
}

static void record_keys(void)
{
    require(ferry_set_tuning(device, "by_key.blocks=0")); /* as for much larger arrays */
    HOT(ferry_reduce_by_key(stream, .out = out, .type = FERRY_F32, .in = in, .count = LARGE, .keys = in,
                            .key_type = FERRY_U32, .out_keys = other),
        "reduce by key");
    HOT(ferry_scan_by_key(stream, .out = out, .type = FERRY_U64, .in = in, .count = LARGE, .keys = other,
                          .key_type = FERRY_F32),
        "scan u64 by key");
    HOT(ferry_search(stream, .out = out, .index_type = FERRY_U32, .type = FERRY_F32, .in = in, .count = LARGE,
                     .sorted = other, .sorted_count = LARGE),
        "search for keys");
    require(ferry_set_tuning(device, ""));
}

static void record_sparse_products(void)
{
    const ferry_type types[] = {FERRY_F32, FERRY_F64};
    for (size_t i = 0; i < (ferry_device_describe(device)->has_f64 ? 2U : 1U); i++)
        HOT(ferry_spmv(stream, .out = out, .type = types[i], .in = in, .rows = SIDE, .columns = SIDE, .count = LARGE,
                       .offsets = other, .indices = other, .values = in, .index_type = FERRY_I32),
            "sparse product %s", ferry_type_name(types[i]));
}

static void record_sorts(void)
{
    HOT(ferry_sort(stream, FERRY_U32, out, LARGE), "sort u32");
    HOT(ferry_sort_with(stream, .type = FERRY_U64, .keys = out, .count = LARGE, .value_type = FERRY_U32,
                        .values = other),
        "sort u64 pairs");
    COLD(ferry_sort(stream, FERRY_U32, out, 20000), "short sort u32");
}

/* `layout` has a bit for each transposition, and one for rows that allow no wide loads. */
static ferry_status multiply(ferry_type type, size_t choice, unsigned layout)
{
    char settings[64];
    snprintf(settings, sizeof settings, "gemm.choice=%zu", choice);
    require(ferry_set_tuning(device, settings));
    const size_t side = layout & 4 ? SIDE - 1 : SIDE;
    recorder_workload(true, "product %s, tile %zu, %c%c%s", type == FERRY_F32 ? "f32" : "f64", choice,
                      layout & 1 ? 'T' : 'N', layout & 2 ? 'T' : 'N', layout & 4 ? ", ragged" : "");
    return ferry_gemm(stream, 1, 0, .type = type, .c = out, .a = in, .b = other, .m = side, .n = side, .k = side,
                      .transpose_a = layout & 1, .transpose_b = layout & 2);
}

/* Every tile, until the plan says that it has no more. The first is the largest, so it takes the most layouts. */
static void record_tiles(ferry_type type)
{
    const char *all = getenv("FERRY_TEST_ALL");
    size_t choice = 1;
    for (; multiply(type, choice, 0) == FERRY_OK; choice++) {
        for (unsigned layout = 1; layout < 8; layout++) {
            if ((all && strcmp(all, "1") == 0) || (choice == 1 && (layout == 3 || layout == 6)))
                require(multiply(type, choice, layout));
        }
    }
    if (choice == 1 || !strstr(ferry_last_error(), "gemm.choice"))
        require(ferry_last_status());
    (void)ferry_wait(stream);
    require(ferry_set_tuning(device, ""));
}

/* Every tile of one kernel for matrix units, each in another layout. */
static void record_units(unsigned units, ferry_type type)
{
    for (unsigned choice = 1;; choice++) {
        char settings[64];
        snprintf(settings, sizeof settings, "gemm.units=%u,gemm.choice=%u", units, choice);
        require(ferry_set_tuning(device, settings));
        recorder_workload(true, "product %s, units %u, tile %u", ferry_type_name(type), units, choice);
        if (ferry_gemm(stream, 1, 0, .type = type, .c = out, .a = in, .b = other, .m = SIDE, .n = SIDE, .k = SIDE,
                       .transpose_a = choice & 2, .transpose_b = choice & 1) != FERRY_OK)
            break;
    }
    if (!strstr(ferry_last_error(), "gemm.choice"))
        require(ferry_last_status());
    (void)ferry_wait(stream);
    require(ferry_set_tuning(device, ""));
}

static void record_narrow_and_hopper(void)
{
    HOT(ferry_matmul(stream, FERRY_F16, out, in, other, SIDE, SIDE, SIDE), "product f16");
    HOT(ferry_matvec(stream, .out = out, .type = FERRY_F16, .in = in, .weights = other, .weight_type = FERRY_I8,
                     .rows = SIDE, .columns = SIDE, .scales = in, .group = 32),
        "scaled weights times vector");
    HOT(ferry_matmul(stream, FERRY_BF16, out, in, other, 1, SIDE, SIDE), "vector times bf16 weights");
    COLD(ferry_matmul(stream, FERRY_COMPLEX_F32, out, in, other, 4, 4, 4), "complex product");
    if (ferry_device_describe(device)->extended_local_bytes > 0) {
        require(ferry_set_tuning(device, "sort.extended_from=0"));
        HOT(ferry_sort_with(stream, .type = FERRY_U32, .keys = out, .count = LARGE, .value_type = FERRY_U32,
                            .values = other),
            "sort u32 pairs, extended");
        record_units(2, FERRY_BF16);
        record_units(3, FERRY_F16);
        record_units(3, FERRY_F64);
    }
}

static void record_products(void)
{
    record_tiles(FERRY_F32);
    if (ferry_device_describe(device)->has_f64)
        record_tiles(FERRY_F64);
    HOT(ferry_matmul(stream, FERRY_F32, out, in, other, SIDE, 1, SIDE), "matrix times vector");
}

/* Other compilers give these GPUs the portable family, and so does a user who asks for it. */
static void record_portable(void)
{
    require(ferry_set_family(device, FERRY_FAMILY_PORTABLE));
    HOT(ferry_sum(stream, FERRY_F32, out, in, LARGE), "portable sum f32");
    HOT(ferry_prefix_sum(stream, FERRY_U32, out, in, LARGE), "portable scan u32");
    HOT(ferry_sort(stream, FERRY_U32, out, LARGE), "portable sort u32");
}

static void record_measurements(void)
{
    microbenchmarks bench;
    microbenchmarks_open(&bench, FERRY_HERE, device, 4096);
    require(bench.status);
    COLD(ferry_launch(stream, bench.move, ferry_exactly(1)), "measurements");
}

/* tests/compilers/headers/NAME.cl, as a user would build it. */
static void record_header(const char *name)
{
    char source[512];
    snprintf(source, sizeof source, "#include \"%s/compilers/headers/%s.cl\"\n", TEST_SOURCES, name);
    const bool needs_atomics = strcmp(name, "use_flags") == 0 && ferry_device_describe(device)->ptx_architecture == 0;
    ferry_program *program =
        ferry_build_text(device, source, needs_atomics ? "-cl-std=CL2.0" : ferry_warp_options(device));
    COLD(ferry_launch(stream, ferry_kernel_get(program, name), ferry_exactly(1)), "<ferry/%s.h>",
         name + strlen("use_"));
}

int main(int argc, char **argv)
{
    if (argc < 3) {
        fputs("Usage: record MODEL FOLDER [HEADER_KERNEL...]\n", stderr);
        return 2;
    }
    strict_select(argv[1]);
    strict_set_faults((strict_faults){.driver_version = "580.0"});
    unsetenv("FERRY_FAMILY");
    recorder_start(argv[2]);
    device = ferry_open(NULL);
    stream = ferry_default_stream(device);
    void **const arrays[] = {&in, &out, &other};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        *arrays[i] = ferry_alloc(device, FERRY_MEM_DEVICE, LARGE * sizeof(uint64_t));
    require(in && out && other ? FERRY_OK : ferry_last_status());

    record_elementwise();
    record_reductions();
    record_scans();
    record_keys();
    record_sparse_products();
    record_sorts();
    record_products();
    record_narrow_and_hopper();
    record_measurements();
    for (int i = 3; i < argc; i++)
        record_header(argv[i]);
    record_portable();
    /* Closing would collect the faults that kernels report, from memory that no kernel has written. */
    _Exit(EXIT_SUCCESS);
}
