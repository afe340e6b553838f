/* <ferry/warp.h> and <ferry/block.h>, beside plain C. A CPU driver compiles a kernel again for each shape of block, so
 * each type takes one shape, and only floats take every operation, unless FERRY_TEST_ALL=1. */
#include "base/numbers.h"
#include "support/arrays.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    size_t x, y, z;
} shape;

/* Short warps, rows narrower than a warp, more threads than the kernels declare, and fewer than a warp. */
static const shape shapes[] = {{5, 7, 3}, {32, 8, 1}, {75, 1, 1}, {8, 8, 5}, {3, 1, 1}};

typedef struct {
    ferry_program *program;
    size_t warp_size;
    bool needs_one_row; /* of whole warps */
} build;

static build builds[4];
static size_t build_count;

/* NOLINTNEXTLINE(bugprone-macro-parentheses): it declares the name */
#define FOR_EACH_BUILD(built) for (const build *built = builds; (built) < builds + build_count; (built)++)

/* The sum, the two scans that show a type's limits, and one shuffle. */
static unsigned some_columns(void)
{
    return testing_all() ? 0x1FFF : 1U << 0 | 1U << 5 | 1U << 8 | 1U << 11;
}

static void add_build(const char *warp_options, bool needs_one_row)
{
    char options[200];
    snprintf(options, sizeof options, "%s -DSOME_COLUMNS=%u -DHAS_HALF=%d", warp_options, some_columns(),
             ferry_device_describe(device)->has_f16);
    ferry_program *program = ferry_build_file(device, TEST_SOURCES "/cl/collectives.cl", options);
    uint32_t size = 0;
    ferry_launch(stream, ferry_kernel_get(program, "warp_size"), ferry_exactly(1), ferry_out(&size, 1));
    assert_ok(ferry_wait(stream));
    assert_true(size == 16 || size == 32 || size == 64);
    builds[build_count++] = (build){program, size, needs_one_row};
}

static int start(void **state)
{
    if (open_test_device(state) != 0)
        return -1;
    add_build(ferry_warp_options(device), false);
    /* A CPU's sub-groups stand in for those of a GPU, in the blocks that they are right for. */
    char options[160];
    snprintf(options, sizeof options, "%s", ferry_warp_options(device));
    char *on_cpu = strstr(options, "-DFERRY_WARP_ON_CPU_");
    if (on_cpu) {
        memset(on_cpu, ' ', strcspn(on_cpu, " "));
        add_build(options, true);
    } else if (*options) {
        add_build("", false);
    }
    if (testing_all()) {
        add_build("-DFERRY_WARP_SIZE=16", false);
        add_build("-DFERRY_WARP_SIZE=64", false);
    }
    return 0;
}

static size_t threads_of(shape block)
{
    return block.x * block.y * block.z;
}

static ferry_grid one_block(shape block)
{
    return ferry_with_block(ferry_exactly(block.x, block.y, block.z), block.x, block.y, block.z);
}

static shape fitted(const build *built, shape block, ferry_kernel *kernel)
{
    assert_made(kernel);
    while (threads_of(block) > ferry_kernel_describe(kernel)->max_block_threads)
        *(block.z > 1 ? &block.z : &block.y) -= 1;
    return built->needs_one_row ? (shape){round_up(threads_of(block), built->warp_size), 1, 1} : block;
}

typedef struct {
    size_t first, end;
} span;

static span group_of(size_t thread, size_t group_size, size_t threads)
{
    const size_t first = thread / group_size * group_size;
    return (span){first, smaller(first + group_size, threads)};
}

typedef struct {
    const char *name;
    ferry_type stored;
    long double lowest, highest;
    double grain; /* reals are small multiples of this, so that their sums are exact in any order */
} number_type;

static const number_type number_types[] = {
    {"float", FERRY_F32, -INFINITY, INFINITY, 0x1p-10},
    {"uint", FERRY_U32, 0, UINT32_MAX, 0},
    {"long", FERRY_I64, INT64_MIN, INT64_MAX, 0},
    {"double", FERRY_F64, -INFINITY, INFINITY, 0x1p-40},
    {"ushort", FERRY_U16, 0, UINT16_MAX, 0},
    {"int", FERRY_I32, INT32_MIN, INT32_MAX, 0},
    {"char", FERRY_I8, INT8_MIN, INT8_MAX, 0},
    {"half", FERRY_F32, -INFINITY, INFINITY, 0x1p-3},
    {"ulong", FERRY_U64, 0, UINT64_MAX, 0},
    {"short", FERRY_I16, INT16_MIN, INT16_MAX, 0},
    {"uchar", FERRY_U8, 0, UINT8_MAX, 0},
};

static bool device_has(const number_type *type)
{
    const ferry_device_info *info = ferry_device_describe(device);
    return strcmp(type->name, "half") == 0 ? info->has_f16 : type->stored != FERRY_F64 || info->has_f64;
}

typedef struct {
    const number_type *type;
    size_t threads, columns;
    void *in, *rough, *found, *expected;
    size_t filled; /* of `expected` */
} trial;

static trial run_numbers(const build *built, const char *prefix, const number_type *type, shape block, size_t columns)
{
    char name[40];
    snprintf(name, sizeof name, "%s_of_%s", prefix, type->name);
    ferry_kernel *kernel = ferry_kernel_get(built->program, name);
    block = fitted(built, block, kernel);
    const size_t threads = threads_of(block);
    const size_t size = ferry_type_size(type->stored);
    const trial run = {.type = type,
                       .threads = threads,
                       .columns = columns,
                       .in = random_samples(type->stored, threads, 1),
                       .rough = random_samples(type->stored, threads, 2),
                       .found = ferry_alloc(device, FERRY_MEM_DEVICE, threads * columns * size),
                       .expected = calloc(threads * columns, size)};
    uint64_t seed = 3;
    for (size_t i = 0; type->grain > 0 && i < threads; i++) {
        const double value = ((double)(next_random(&seed) % (uint64_t)(2 / type->grain)) + 0.5) * type->grain - 1;
        sample_set(type->stored, run.in, i, value);
        sample_set(type->stored, run.rough, i, i % 5 == 0 ? NAN : value);
    }
    assert_ok(ferry_fill(stream, run.found, &(char){0}, 1, threads * columns * size));
    void *in = on_device(run.in, threads * size);
    void *rough = on_device(run.rough, threads * size);
    assert_ok(ferry_launch(stream, kernel, one_block(block), run.found, in, rough));
    ferry_free(in);
    ferry_free(rough);
    return run;
}

/* The sums, the minima and the maxima: each of the group, through the thread, and before it. */
static void expect_scans(trial *run, span group, size_t thread)
{
    const ferry_type stored = run->type->stored;
    const size_t ends[] = {group.end, thread + 1, thread};
    for (size_t k = 0; k < COUNT_OF(ends); k++) {
        const size_t at = run->filled + k;
        long double least = run->type->highest;
        long double most = run->type->lowest;
        for (size_t i = group.first; i < ends[k]; i++) {
            sample_add(run->expected, stored, at, at, run->in, i);
            least = fminl(least, sample_at(stored, run->rough, i));
            most = fmaxl(most, sample_at(stored, run->rough, i));
        }
        sample_set(stored, run->expected, at + 3, least);
        sample_set(stored, run->expected, at + 6, most);
    }
    run->filled += 9;
}

static void expect_shuffles(trial *run, span warp, size_t thread, size_t warp_size)
{
    const size_t lane = thread - warp.first;
    const size_t sources[] = {(7 * thread + 3) % warp_size, lane - thread % 70, lane + thread % 70,
                              lane ^ thread / 2 % 70};
    for (size_t k = 0; k < COUNT_OF(sources); k++) {
        const size_t source = sources[k] < warp.end - warp.first ? warp.first + sources[k] : thread;
        sample_set(run->type->stored, run->expected, run->filled++, sample_at(run->type->stored, run->in, source));
    }
}

static void judge(trial *run)
{
    for (size_t i = 0; i < run->filled && run->type != &number_types[0]; i++) {
        if (!(some_columns() >> i % run->columns & 1))
            sample_set(run->type->stored, run->expected, i, 0);
    }
    assert_elements(run->found, run->expected, run->type->stored, run->filled);
    free(run->in);
    free(run->rough);
    ferry_free(run->found);
    free(run->expected);
}

static void check_warps(const build *built, const number_type *type, shape block)
{
    trial run = run_numbers(built, "warps", type, block, 13);
    for (size_t thread = 0; thread < run.threads; thread++) {
        const span warp = group_of(thread, built->warp_size, run.threads);
        expect_scans(&run, warp, thread);
        expect_shuffles(&run, warp, thread, built->warp_size);
    }
    judge(&run);
}

static void check_block(const build *built, const number_type *type, shape block)
{
    trial run = run_numbers(built, "blocks", type, block, 9);
    for (size_t thread = 0; thread < run.threads; thread++)
        expect_scans(&run, (span){0, run.threads}, thread);
    judge(&run);
}

static void for_each_type(void (*check)(const build *, const number_type *, shape))
{
    FOR_EACH_BUILD (built) {
        for (size_t t = 0; t < COUNT_OF(number_types); t++) {
            for (size_t s = 0; s < COUNT_OF(shapes) && device_has(&number_types[t]); s++) {
                if (testing_all() || s == t % COUNT_OF(shapes))
                    check(built, &number_types[t], shapes[s]);
            }
        }
    }
}

TEST(warps_shuffle_reduce_and_scan_every_type)
{
    for_each_type(check_warps);
}

TEST(blocks_reduce_and_scan_every_type)
{
    for_each_type(check_block);
}

TEST(the_largest_block_is_reduced_and_scanned)
{
    const size_t most = ferry_device_describe(device)->max_block_threads;
    FOR_EACH_BUILD (built)
        check_block(built, &number_types[1], (shape){64, most / 64, 1});
}

static void check_votes(const build *built, shape block)
{
    enum {
        COLUMNS = 9
    };
    ferry_kernel *kernel = ferry_kernel_get(built->program, "votes");
    block = fitted(built, block, kernel);
    const size_t threads = threads_of(block);
    uint32_t *in = random_samples(FERRY_U32, threads, 1);
    uint64_t *out = calloc(threads * COLUMNS, sizeof *out);
    assert_ok(ferry_launch(stream, kernel, one_block(block), ferry_out(out, threads * COLUMNS), ferry_in(in, threads)));
    for (size_t thread = 0; thread < threads; thread++) {
        const span warp = group_of(thread, built->warp_size, threads);
        const size_t lane = thread - warp.first;
        uint64_t expected[COLUMNS] = {[3] = true,
                                      [6] = (uint64_t)in[warp.first] << 32 | 1,
                                      [7] = (uint64_t)in[lane >= 3 ? thread - 3 : thread] << 32 | 1,
                                      [8] = ((uint64_t)1 << lane) - 1};
        for (size_t other = warp.first; other < warp.end; other++) {
            expected[0] |= (uint64_t)((in[other] & 4) != 0) << (other - warp.first);
            expected[1] |= (uint64_t)(in[other] % 8 == in[thread] % 8) << (other - warp.first);
            expected[2] |= in[other] % 32 == 0;
            expected[3] &= in[other] % 32 != 0;
            expected[4] += in[other] % 256;
            expected[5] += in[other] % 2;
        }
        assert_elements(out + thread * COLUMNS, expected, FERRY_U64, COLUMNS);
    }
    free(in);
    free(out);
}

static void for_some_shapes(void (*check)(const build *, shape))
{
    FOR_EACH_BUILD (built) {
        for (size_t s = 0; s < COUNT_OF(shapes); s++) {
            if (testing_all() || s == 2 || s == 3)
                check(built, shapes[s]);
        }
    }
}

TEST(votes_count_only_the_lanes_that_exist)
{
    for_some_shapes(check_votes);
}

static uint64_t *expect_chain(uint64_t *to, const uint64_t *in, size_t first, size_t end)
{
    to[0] = 1;
    to[1] = 0;
    for (size_t i = first; i < end; i++) {
        to[0] *= in[2 * i];
        to[1] = to[1] * in[2 * i] + in[2 * i + 1];
    }
    return to + 2;
}

static void check_chains(const build *built, shape block)
{
    enum {
        COLUMNS = 2 * 7
    };
    ferry_kernel *kernel = ferry_kernel_get(built->program, "chains");
    block = fitted(built, block, kernel);
    const size_t threads = threads_of(block);
    uint64_t *in = random_samples(FERRY_U64, 2 * threads, 1);
    uint64_t *out = calloc(threads * COLUMNS, sizeof *out);
    /* Even factors would soon shift the first terms out. */
    for (size_t i = 0; i < threads; i++)
        in[2 * i] |= 1;
    assert_ok(
        ferry_launch(stream, kernel, one_block(block), ferry_out(out, threads * COLUMNS), ferry_in(in, 2 * threads)));
    for (size_t thread = 0; thread < threads; thread++) {
        const span groups[] = {group_of(thread, built->warp_size, threads), {0, threads}};
        uint64_t expected[COLUMNS];
        uint64_t *next = expected;
        for (size_t k = 0; k < COUNT_OF(groups); k++) {
            next = expect_chain(next, in, groups[k].first, groups[k].end);
            next = expect_chain(next, in, groups[k].first, thread + 1);
            next = expect_chain(next, in, groups[k].first, thread);
        }
        expect_chain(next, in, 0, threads);
        assert_elements(out + thread * COLUMNS, expected, FERRY_U64, COLUMNS);
    }
    free(in);
    free(out);
}

TEST(an_operator_that_does_not_commute_keeps_its_order)
{
    for_some_shapes(check_chains);
}

TEST(what_the_headers_cannot_do_does_not_build)
{
    assert_not_made(ferry_build_text(device,
                                     "#include <ferry/warp.h>\n"
                                     "FERRY_DEFINE_WARP_OPERATOR(wide, float8, fmax, (float8)0)\n",
                                     NULL),
                    FERRY_ERR_BUILD, "at most 16 bytes");
    assert_not_made(ferry_build_text(device, "#include <ferry/warp.h>\n", "-DFERRY_WARP_SIZE=8"), FERRY_ERR_BUILD,
                    "must be 16, 32 or 64");
}

/* Each line calls another function, so the one log shows that each is refused. */
TEST(a_total_that_cannot_hold_the_result_is_refused)
{
    static const char source[] =
        "#include <ferry/block.h>\n"
        "#define CALL(T, Total, f) void f(ferry_block b, T x, Total t) { ferry_block_##f(b, x, &t); }\n"
        "FERRY_DEFINE_BLOCK_OPERATOR(pair, float2, fmax, (float2)0)\n"
        "CALL(ulong, uint, prefix_sum)\n"
        "CALL(int, float, exclusive_sum)\n"
        "CALL(float, int, prefix_min)\n"
        "CALL(int, char, exclusive_min)\n"
        "CALL(uint, int, prefix_max)\n"
        "CALL(float2, float, prefix_pair)\n";
    assert_not_made(ferry_build_text(device, source, "-w"), FERRY_ERR_BUILD, "'ferry_block_prefix_sum'",
                    "'ferry_block_exclusive_sum'", "'ferry_block_prefix_min'", "'ferry_block_exclusive_min'",
                    "'ferry_block_prefix_max'", "'ferry_block_prefix_pair'");
    assert_not_made(ferry_build_text(device,
                                     "#include <ferry/block.h>\n"
                                     "void f(ferry_block b, short x) { ferry_block_exclusive_sum(b, x, &x); }\n",
                                     NULL),
                    FERRY_ERR_BUILD, "ferry_block_exclusive_sum");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(warps_shuffle_reduce_and_scan_every_type),
        cmocka_unit_test(blocks_reduce_and_scan_every_type),
        cmocka_unit_test(the_largest_block_is_reduced_and_scanned),
        cmocka_unit_test(votes_count_only_the_lanes_that_exist),
        cmocka_unit_test(an_operator_that_does_not_commute_keeps_its_order),
        cmocka_unit_test(what_the_headers_cannot_do_does_not_build),
        cmocka_unit_test(a_total_that_cannot_hold_the_result_is_refused),
    };
    cmocka_set_test_filter(getenv("FERRY_TEST_ONLY"));
    return cmocka_run_group_tests(tests, start, close_test_device) != 0;
}
