#include "support/arrays.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Runs have random lengths from 1 to `longest`. A key comes back in later runs. */
static void *keys_in_runs(ferry_type type, size_t n, size_t longest)
{
    void *keys = calloc(n + 1, sizeof(uint64_t));
    uint64_t seed = n + longest;
    for (size_t i = 0, left = 0, run = 0; i < n; i++, left--) {
        if (left == 0) {
            left = 1 + next_random(&seed) % longest;
            run++;
        }
        sample_set(type, keys, i, (long double)(run % 7));
    }
    return keys;
}

/* Sums by key, in plain C. */
typedef struct {
    void *keys, *values;
    void *heads, *totals, *inclusive, *exclusive;
    uint32_t *lengths;
    uint64_t runs;
} sums;

static sums make_sums(ferry_type key_type, ferry_type type, size_t n, size_t longest)
{
    sums s = {keys_in_runs(key_type, n, longest), .values = random_samples(type, n + 1, n)};
    void **const arrays[] = {&s.heads, &s.totals, &s.inclusive, &s.exclusive};
    for (size_t i = 0; i < 4; i++)
        *arrays[i] = calloc(n + 1, sizeof(uint64_t));
    s.lengths = calloc(n + 1, sizeof *s.lengths);
    for (size_t i = 0; i < n; i++) {
        s.runs += i == 0 || sample_at(key_type, s.keys, i - 1) != sample_at(key_type, s.keys, i);
        const size_t run = s.runs - 1;
        sample_set(key_type, s.heads, run, sample_at(key_type, s.keys, i));
        sample_set(type, s.exclusive, i, sample_at(type, s.totals, run));
        sample_add(s.totals, type, run, run, s.values, i);
        sample_set(type, s.inclusive, i, sample_at(type, s.totals, run));
        s.lengths[run]++;
    }
    return s;
}

static void free_sums(const sums *s)
{
    void *const all[] = {s->keys, s->values, s->heads, s->totals, s->inclusive, s->exclusive, s->lengths};
    for (size_t i = 0; i < sizeof all / sizeof *all; i++)
        free(all[i]);
}

/* By value, since a sum of negative zeros may be either zero. */
static void assert_numbers(const void *actual, const void *expected, ferry_type type, size_t count)
{
    void *found = on_host(actual, count * ferry_type_size(type));
    for (size_t i = 0; i < count; i++) {
        if (sample_at(type, found, i) != sample_at(type, expected, i))
            fail_msg("element %zu of %zu is %Lg, not %Lg", i, count, sample_at(type, found, i),
                     sample_at(type, expected, i));
    }
    free(found);
}

static void check_reduction(ferry_type key_type, ferry_type type, size_t n, size_t longest)
{
    const sums s = make_sums(key_type, type, n, longest);
    void *keys = on_device(s.keys, (n + 1) * sizeof(uint64_t));
    void *totals = ferry_alloc(device, FERRY_MEM_DEVICE, (n + 1) * sizeof(uint64_t));
    void *heads = calloc(n + 1, sizeof(uint64_t));
    uint64_t runs = 77;
    assert_ok(ferry_reduce_by_key(stream, .out = totals, .type = type, .in = s.values, .count = n, .keys = keys,
                                  .key_type = key_type, .out_keys = heads, .runs = &runs));
    assert_ok(ferry_wait(stream));
    assert_int_equal(runs, s.runs);
    assert_numbers(totals, s.totals, type, s.runs);
    assert_elements(heads, s.heads, key_type, s.runs);
    assert_ok(ferry_free(keys));
    assert_ok(ferry_free(totals));
    free(heads);
    free_sums(&s);
}

/* Exclusive into another array, then inclusive in place. */
static void check_scans(ferry_type key_type, ferry_type type, size_t n, size_t longest)
{
    const sums s = make_sums(key_type, type, n, longest);
    void *values = on_device(s.values, (n + 1) * ferry_type_size(type));
    void *out = calloc(n + 1, sizeof(uint64_t));
    assert_ok(ferry_scan_by_key(stream, .out = out, .type = type, .in = values, .count = n, .keys = s.keys,
                                .key_type = key_type));
    assert_ok(ferry_scan_by_key(stream, .out = values, .type = type, .in = values, .count = n, .keys = s.keys,
                                .key_type = key_type, .inclusive = true));
    assert_numbers(out, s.exclusive, type, n + 1);
    sample_set(type, s.inclusive, n, sample_at(type, s.values, n));
    assert_numbers(values, s.inclusive, type, n + 1);
    assert_ok(ferry_free(values));
    free(out);
    free_sums(&s);
}

TEST(runs_of_any_length_are_reduced)
{
    FOR_EACH_FAMILY (family) {
        FOR_EACH_LENGTH (n, 1 << 15)
            check_reduction(FERRY_U32, FERRY_F32, n, 9);
        for (size_t longest = 1; longest < 2000000; longest *= 100)
            check_reduction(FERRY_U32, FERRY_F32, 300001, longest);
    }
}

/* Emulated warps take long to compile, and one test of them is enough. */
static bool is_repeat(ferry_family family)
{
    return family == FERRY_FAMILY_FAST && ferry_device_describe(device)->shuffle_threads == 0 && !testing_all();
}

TEST(a_scan_starts_again_with_each_run)
{
    FOR_EACH_FAMILY (family) {
        if (is_repeat(family))
            continue;
        FOR_EACH_LENGTH (n, 1 << 15)
            check_scans(FERRY_I16, FERRY_I64, n, 9);
        for (size_t longest = 1; longest < 2000000; longest *= 100)
            check_scans(FERRY_I16, FERRY_I64, 300001, longest);
    }
}

TEST(every_type_of_key_and_value_works)
{
    if (!testing_all())
        skip();
    FOR_EACH_FAMILY (family) {
        FOR_EACH_TYPE (type, FERRY_F32) {
            check_reduction(FERRY_F64 + FERRY_I8 - type, type, 70001, 300);
            check_scans(type, type, 70001, 300);
        }
    }
}

TEST(a_block_of_several_tiles_reads_again_what_does_not_fit)
{
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_CPU || is_repeat(family))
            continue;
        assert_ok(ferry_set_tuning(device, "by_key.tiles=4,by_key.blocks=0"));
        for (size_t longest = 1; longest < 200000; longest *= 5)
            check_reduction(FERRY_U32, FERRY_F32, 70000 + longest, longest);
    }
    assert_ok(ferry_set_tuning(device, ""));
}

TEST(tiles_that_cannot_wait_give_the_same_results)
{
    FOR_EACH_FAMILY (family) {
        if (family == FERRY_FAMILY_FAST && !testing_all())
            continue;
        assert_ok(ferry_set_tuning(device, "by_key.single_pass=0"));
        check_reduction(FERRY_U32, FERRY_F32, 400001, 50000);
        if (family == FERRY_FAMILY_CPU)
            continue;
        assert_ok(ferry_set_tuning(device, "scan.backwards=1,scan.patience=0"));
        check_scans(FERRY_I16, FERRY_I64, 20001, 5000);
    }
    assert_ok(ferry_set_tuning(device, ""));
}

TEST(runs_are_counted_and_made_unique_in_place)
{
    const size_t n = 50001;
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_PORTABLE && !testing_all())
            continue;
        const sums s = make_sums(FERRY_U8, FERRY_U8, n, 40);
        uint32_t *lengths = calloc(n, sizeof *lengths);
        uint64_t runs[2] = {0};
        assert_ok(ferry_run_lengths(stream, .type = FERRY_U8, .in = s.keys, .count = n, .lengths = lengths,
                                    .length_type = FERRY_U32, .runs = &runs[0]));
        assert_ok(ferry_unique(stream, .out = s.keys, .type = FERRY_U8, .in = s.keys, .count = n, .runs = &runs[1]));
        assert_elements(lengths, s.lengths, FERRY_U32, s.runs);
        assert_elements(s.keys, s.heads, FERRY_U8, s.runs);
        assert_true(runs[0] == s.runs && runs[1] == s.runs);
        free(lengths);
        free_sums(&s);
    }
}

TEST(what_does_not_fit_is_dropped_but_counted)
{
    const size_t n = 40000;
    const sums s = make_sums(FERRY_U32, FERRY_F32, n, 5);
    const size_t capacities[] = {1, 5000, s.runs - 1, s.runs};
    FOR_EACH_FAMILY (family) {
        for (size_t i = 0; i < 4; i++) {
            const size_t room = capacities[i];
            float *totals = calloc(room + 1, sizeof *totals);
            uint32_t *heads = calloc(room + 1, sizeof *heads);
            totals[room] = 77;
            heads[room] = 77;
            uint64_t runs = 0;
            assert_ok(ferry_reduce_by_key(stream, .out = totals, .type = FERRY_F32, .in = s.values, .count = n,
                                          .keys = s.keys, .key_type = FERRY_U32, .out_keys = heads, .runs = &runs,
                                          .capacity = room));
            assert_numbers(totals, s.totals, FERRY_F32, room);
            assert_elements(heads, s.heads, FERRY_U32, room);
            assert_true(runs == s.runs && totals[room] == 77 && heads[room] == 77);
            free(totals);
            free(heads);
        }
    }
    const size_t no_room = strlen("");
    uint32_t untouched = 77;
    uint64_t runs = 0;
    assert_ok(ferry_unique(stream, .out = &untouched, .type = FERRY_U32, .in = s.keys, .count = n, .runs = &runs,
                           .capacity = no_room));
    assert_ok(ferry_wait(stream));
    assert_true(runs == s.runs && untouched == 77);
    free_sums(&s);
}

TEST(real_keys_are_equal_as_in_a_sort)
{
    const float keys[] = {-0.0F, 0.0F, 1e-45F, 3e-45F, INFINITY, NAN, -NAN};
    const float in[] = {1, NAN, 3, 4, NAN, 7, 6};
    const float least[] = {1, 3, 4, INFINITY, 6};
    const float expected[] = {-0.0F, 1e-45F, 3e-45F, INFINITY, NAN};
    float out[7];
    float heads[7];
    uint64_t runs = 0;
    assert_ok(ferry_reduce_by_key(stream, .out = out, .type = FERRY_F32, .in = in, .count = 7, .keys = keys,
                                  .key_type = FERRY_F32, .out_keys = heads, .runs = &runs, .op = FERRY_OP_MIN));
    assert_elements(heads, expected, FERRY_F32, 5);
    assert_elements(out, least, FERRY_F32, 5);
    assert_int_equal(runs, 5);
}

TEST(an_expression_and_an_operator_that_does_not_commute_work)
{
    const size_t n = 70001;
    const sums s = make_sums(FERRY_U32, FERRY_U32, n, 30000);
    uint32_t *expected = calloc(n, sizeof *expected);
    for (size_t run = 0, i = 0; run < s.runs; i += s.lengths[run++])
        expected[run] = ((uint32_t *)s.values)[i] | 5;
    uint32_t *out = calloc(n, sizeof *out);
    FOR_EACH_FAMILY (family) {
        if (family != FERRY_FAMILY_PORTABLE && !testing_all())
            continue;
        assert_ok(ferry_reduce_by_key(stream, .out = out, .type = FERRY_U32, .count = n, .keys = s.keys,
                                      .key_type = FERRY_U32, .expression = "v | bits",
                                      .inputs = {ferry_array_of("v", FERRY_U32, s.values), ferry_scalar("bits", 5U)},
                                      .combine = "a ? a : b", .identity = "0"));
        assert_elements(out, expected, FERRY_U32, s.runs);
    }
    free(out);
    free(expected);
    free_sums(&s);
}

TEST(a_graph_replays_a_reduction_on_new_keys)
{
    const size_t n = 100001;
    uint32_t *keys = ferry_alloc(device, FERRY_MEM_DEVICE, n * sizeof *keys);
    float *values = ferry_alloc(device, FERRY_MEM_DEVICE, n * sizeof *values);
    FOR_EACH_FAMILY (family) {
        assert_ok(ferry_graph_begin(stream));
        assert_ok(ferry_reduce_by_key(stream, .out = values, .type = FERRY_F32, .in = values, .count = n, .keys = keys,
                                      .key_type = FERRY_U32, .out_keys = keys));
        ferry_graph *graph = ferry_graph_end(stream);
        for (size_t longest = 3; longest < n; longest *= 100) {
            const sums s = make_sums(FERRY_U32, FERRY_F32, n, longest);
            assert_ok(ferry_copy(stream, keys, s.keys, n * sizeof *keys));
            assert_ok(ferry_copy(stream, values, s.values, n * sizeof *values));
            assert_ok(ferry_replay(stream, graph, 1));
            assert_numbers(values, s.totals, FERRY_F32, s.runs);
            assert_elements(keys, s.heads, FERRY_U32, s.runs);
            free_sums(&s);
        }
        ferry_graph_release(graph);
    }
    assert_ok(ferry_free(keys));
    assert_ok(ferry_free(values));
}

TEST(mistakes_are_refused)
{
    static uint32_t a[300];
    static uint32_t b[300];
    static uint32_t c[300];
    assert_refused(stream, ferry_reduce_by_key(stream, .out = a, .type = FERRY_U32, .in = b, .count = 9, .keys = c),
                   FERRY_ERR_INVALID, "ferry_reduce_by_key", "'key_type' is not set");
    assert_refused(
        stream, ferry_reduce_by_key(stream, .type = FERRY_U32, .in = b, .count = 9, .keys = c, .key_type = FERRY_U32),
        FERRY_ERR_INVALID, "'out', 'out_keys' and 'runs' are all NULL");
    assert_refused(stream,
                   ferry_reduce_by_key(stream, .out = a, .type = FERRY_U32, .in = b, .count = 9, .keys = c,
                                       .key_type = FERRY_U32, .out_keys = a),
                   FERRY_ERR_INVALID, "'out' and 'out_keys' overlap");
    assert_refused(stream,
                   ferry_scan_by_key(stream, .out = c + 1, .type = FERRY_U32, .in = b, .count = 9, .keys = c,
                                     .key_type = FERRY_U32),
                   FERRY_ERR_INVALID, "ferry_scan_by_key", "'out' and 'keys' overlap in part");
    assert_refused(stream,
                   ferry_scan_by_key(stream, .type = FERRY_U32, .in = b, .count = 9, .keys = c, .key_type = FERRY_U32),
                   FERRY_ERR_INVALID, "'out'", "NULL");
    assert_refused(stream, ferry_unique(stream, .out = a, .in = b, .count = 9), FERRY_ERR_INVALID, "ferry_unique",
                   "'type' is not set");
    assert_refused(stream, ferry_unique(stream, .out = a + 1, .type = FERRY_U32, .in = a, .count = 9),
                   FERRY_ERR_INVALID, "'out' and 'in' overlap");
    assert_refused(stream, ferry_run_lengths(stream, .out = a, .type = FERRY_U32, .in = b, .count = 9),
                   FERRY_ERR_INVALID, "ferry_run_lengths", "'lengths' is NULL");
    assert_refused(
        stream,
        ferry_run_lengths(stream, .type = FERRY_U32, .in = b, .count = 300, .lengths = a, .length_type = FERRY_U8),
        FERRY_ERR_INVALID, "a run may be 300 long, which FERRY_U8 cannot hold");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_any_length_are_reduced),
        cmocka_unit_test(a_scan_starts_again_with_each_run),
        cmocka_unit_test(every_type_of_key_and_value_works),
        cmocka_unit_test(a_block_of_several_tiles_reads_again_what_does_not_fit),
        cmocka_unit_test(tiles_that_cannot_wait_give_the_same_results),
        cmocka_unit_test(runs_are_counted_and_made_unique_in_place),
        cmocka_unit_test(what_does_not_fit_is_dropped_but_counted),
        cmocka_unit_test(real_keys_are_equal_as_in_a_sort),
        cmocka_unit_test(an_expression_and_an_operator_that_does_not_commute_work),
        cmocka_unit_test(a_graph_replays_a_reduction_on_new_keys),
        cmocka_unit_test(mistakes_are_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
