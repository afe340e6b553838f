#include "steps.h"

#include <math.h>
#include <string.h>

/* Every way in which a fused kernel's blocks can synchronise, where the device has it. */
static const char *const sync_tunings[] = {"fused.one_block=0,fused.resident=0",
                                           "fused.one_block=0,fused.resident=1000000", "fused.one_block=32768"};

enum {
    SIDE = 151,
    CELLS = SIDE * SIDE
};

typedef struct {
    float *x, *r, *p, *q, *numbers;
    uint32_t *go;
} solver;

enum {
    RR,
    PQ,
    RR_NEXT,
    NUMBERS
};

static solver solver_create(void)
{
    float *b = random_samples(FERRY_F32, CELLS, 1);
    const solver made = {.x = (float *)numbers_of(FERRY_MEM_DEVICE, CELLS, 0),
                         .r = on_device(b, CELLS * sizeof *b),
                         .p = on_device(b, CELLS * sizeof *b),
                         .q = ferry_alloc(device, FERRY_MEM_DEVICE, CELLS * sizeof *b),
                         .numbers = ferry_alloc(device, FERRY_MEM_DEVICE, NUMBERS * sizeof *b),
                         .go = numbers_of(FERRY_MEM_DEVICE, 1, 1)};
    float rr = 0;
    for (size_t i = 0; i < CELLS; i++)
        rr += b[i] * b[i];
    assert_ok(ferry_copy(stream, made.numbers + RR, &rr, sizeof rr));
    free(b);
    return made;
}

/* One step of conjugate gradients, for a matrix with 4.5 on its diagonal. */
static void queue_step(const solver *cg)
{
    const ferry_input p = ferry_array("p", cg->p);
    const ferry_input q = ferry_array("q", cg->q);
    const ferry_input r = ferry_array("r", cg->r);
    const ferry_input rr = ferry_scalar_from("rr", cg->numbers + RR);
    const ferry_input pq = ferry_scalar_from("pq", cg->numbers + PQ);
    const ferry_input next = ferry_scalar_from("next", cg->numbers + RR_NEXT);
    ferry_map(stream, .out = cg->q, .type = FERRY_F32, .count = CELLS,
              .expression = "4.5f * p[i] - p[i - 1] - p[i + 1] - p[i - w] - p[i + w]",
              .inputs = {ferry_padded("p", cg->p, CELLS), ferry_scalar("w", SIDE)});
    ferry_reduce(stream, .out = cg->numbers + PQ, .type = FERRY_F32, .count = CELLS, .expression = "p * q",
                 .inputs = {p, q});
    ferry_map(stream, .out = cg->x, .type = FERRY_F32, .in = cg->x, .count = CELLS, .expression = "x + rr / pq * p",
              .inputs = {p, rr, pq});
    ferry_map(stream, .out = cg->r, .type = FERRY_F32, .count = CELLS, .expression = "r - rr / pq * q",
              .inputs = {r, q, rr, pq});
    ferry_reduce(stream, .out = cg->numbers + RR_NEXT, .type = FERRY_F32, .in = cg->r, .count = CELLS,
                 .expression = "x * x");
    ferry_map(stream, .out = cg->p, .type = FERRY_F32, .count = CELLS, .expression = "r + next / rr * p",
              .inputs = {r, p, next, rr});
    ferry_copy(stream, cg->numbers + RR, cg->numbers + RR_NEXT, sizeof(float));
    assert_ok(ferry_map(stream, .out = cg->go, .type = FERRY_U32, .count = 1, .expression = "next > least",
                        .inputs = {next, ferry_scalar("least", 1e-3f)}));
}

static void assert_near(const float *actual, const float *expected, size_t count)
{
    float *a = on_host(actual, count * sizeof *a);
    float *e = on_host(expected, count * sizeof *e);
    for (size_t i = 0; i < count; i++)
        assert_true(fabsf(a[i] - e[i]) <= 1e-4f * (1 + fabsf(e[i])));
    free(a);
    free(e);
}

static size_t solve_unrecorded(const solver *cg)
{
    size_t steps = 0;
    for (uint32_t go = 1; go; steps++) {
        queue_step(cg);
        assert_ok(ferry_copy_wait(stream, &go, cg->go, sizeof go));
    }
    return steps;
}

static void check_solver(const solver *plain, size_t steps, size_t most_launches)
{
    const solver counted = solver_create();
    const solver tested = solver_create();
    ferry_graph *graphs[2];
    for (size_t k = 0; k < 2; k++) {
        assert_ok(ferry_graph_begin(stream));
        queue_step(k == 0 ? &counted : &tested);
        graphs[k] = recorded();
    }
    if (!is_checked())
        assert_in_range(ferry_graph_describe(graphs[0])->launches, 1, most_launches);
    assert_contains(ferry_graph_describe(graphs[0])->plan, "kernel fused: ferry_map (", "the end of ferry_reduce (");
    assert_ok(ferry_replay(stream, graphs[0], steps));
    assert_ok(ferry_replay_while(stream, graphs[1], tested.go, 1000));
    assert_near(counted.x, plain->x, CELLS);
    /* One pass more or less would show in the residual, and another order of adding in its bits. */
    float *residual = on_host(counted.r, CELLS * sizeof *residual);
    assert_elements(tested.r, residual, FERRY_F32, CELLS);
    free(residual);
    ferry_graph_release(graphs[0]);
    ferry_graph_release(graphs[1]);
}

TEST(a_step_of_a_solver_takes_at_most_three_launches)
{
    const solver plain = solver_create();
    const size_t steps = solve_unrecorded(&plain);
    assert_in_range(steps, 10, 40);
    const ferry_device_info *info = ferry_device_describe(device);
    const ferry_family own = ferry_get_family(device);
    FOR_EACH_FAMILY (family) {
        for (size_t way = 0; way < 3; way++) {
            if (family != own && (family != FERRY_FAMILY_FAST || way != 1) && !testing_all())
                continue;
            assert_ok(ferry_set_tuning(device, sync_tunings[way]));
            const bool takes_many_phases = family == FERRY_FAMILY_CPU || info->warp_ops == FERRY_WARP_PTX;
            const bool is_one_kernel = takes_many_phases && (way == 2 || (way == 1 && info->has_forward_progress));
            check_solver(&plain, steps, is_one_kernel ? 1 : 3);
        }
    }
    assert_ok(ferry_set_tuning(device, ""));
}

TEST(a_product_is_not_contracted_with_the_sum_of_a_later_call)
{
    const size_t n = 20000;
    float *x = malloc(n * sizeof *x);
    float *expected = malloc(n * sizeof *x);
    for (size_t i = 0; i < n; i++) {
        x[i] = 1 + (float)i * 0x1p-15f;
        const volatile float square = x[i] * x[i];
        expected[i] = square - x[i];
    }
    float *dx = on_device(x, n * sizeof *x);
    float *y = on_device(x, n * sizeof *x);
    assert_ok(ferry_graph_begin(stream));
    ferry_map(stream, .out = y, .type = FERRY_F32, .in = dx, .count = n, .expression = "x * x");
    ferry_map(stream, .out = y, .type = FERRY_F32, .in = dx, .count = n, .expression = "y - x",
              .inputs = {ferry_array("y", y)});
    ferry_graph *graph = recorded();
    assert_int_equal(ferry_graph_describe(graph)->recorded_launches, 2);
    assert_int_equal(ferry_graph_describe(graph)->launches, 1);
    assert_ok(ferry_replay(stream, graph, 1));
    assert_elements(y, expected, FERRY_F32, n);
    ferry_graph_release(graph);
    free(x);
    free(expected);
}

TEST(scalars_change_and_bad_indices_are_found_in_a_fused_kernel)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 3);
    uint32_t *y = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint64_t total = 0;
    assert_ok(ferry_graph_begin(stream));
    ferry_fill(stream, y, &(uint32_t){5}, sizeof *y, N);
    ferry_map(stream, .out = y, .type = FERRY_U32, .in = y, .count = N, .expression = "x + a * t[i + shift]",
              .inputs = {ferry_table("t", x, N), ferry_scalar("a", 1), ferry_scalar("shift", 0)});
    ferry_reduce(stream, .out = &total, .type = FERRY_U64, .in = y, .in_type = FERRY_U32, .count = N,
                 .expression = "a * x", .inputs = {ferry_scalar("a", 1.0f)});
    ferry_graph *graph = recorded();
    assert_contains(ferry_graph_describe(graph)->plan, "kernel fused: ferry_fill (");
    assert_ok(ferry_graph_set(graph, "a", 2));
    assert_error(ferry_graph_set(graph, "x", 2), FERRY_ERR_INVALID, "has none");
    assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "has none");
    assert_ok(ferry_replay(stream, graph, 3));
    assert_all(y, 11);
    assert_int_equal(total, 22 * N);
    assert_ok(ferry_graph_set(graph, "shift", 1));
    ferry_replay(stream, graph, 1);
    assert_error(ferry_wait(stream), FERRY_ERR_INVALID, "fusion.c:", "ferry_map: element[63]", "'t', which has 64");
    ferry_graph_release(graph);
}

TEST(a_changed_scalar_of_16_bits_is_rounded_as_in_a_call)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *y = numbers_of(FERRY_MEM_DEVICE, N, 0);
    assert_ok(ferry_graph_begin(stream));
    ferry_map(stream, .out = x, .type = FERRY_U32, .count = N, .expression = "a",
              .inputs = {ferry_scalar_of("a", FERRY_F16, 1)});
    ferry_map(stream, .out = y, .type = FERRY_U32, .count = N, .expression = "a",
              .inputs = {ferry_scalar_of("a", FERRY_BF16, 1)});
    ferry_graph *graph = recorded();
    assert_ok(ferry_graph_set(graph, "a", 4101));
    assert_ok(ferry_replay(stream, graph, 1));
    assert_all(x, 4100);
    assert_all(y, 4096);
    assert_error(ferry_graph_set(graph, "a", 1e5), FERRY_ERR_INVALID, "100000 is too large for a half");
    assert_refused(stream, ferry_replay(stream, graph, 1), FERRY_ERR_INVALID, "too large");
    ferry_graph_release(graph);
}

TEST(fills_and_copies_between_kernels_stop_with_a_loop)
{
    uint32_t *x = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *y = numbers_of(FERRY_MEM_DEVICE, N, 0);
    uint32_t *left = numbers_of(FERRY_MEM_DEVICE, 1, 5);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_copy(stream, y, x, N * sizeof *x));
    assert_ok(queue_add(stream, x, 2));
    assert_ok(ferry_launch(stream, kernel_named("count_down"), ferry_exactly(1), left));
    ferry_graph *graph = recorded();
    assert_contains(ferry_graph_describe(graph)->plan, "kernel fused: ferry_copy (");
    assert_ok(ferry_replay_while(stream, graph, left, 100));
    assert_all(x, 10);
    assert_all(y, 8);
    ferry_graph_release(graph);
}

TEST(a_later_call_sees_the_bits_of_an_integer_that_has_overflowed)
{
    int32_t *x = (int32_t *)numbers_of(FERRY_MEM_DEVICE, N, 50000);
    assert_ok(ferry_graph_begin(stream));
    assert_ok(ferry_map(stream, .out = x, .type = FERRY_I32, .in = x, .count = N, .expression = "x * x"));
    assert_ok(ferry_map(stream, .out = x, .type = FERRY_I32, .in = x, .count = N, .expression = "x < 0 ? 1 : 2"));
    ferry_graph *graph = recorded();
    assert_int_equal(ferry_graph_describe(graph)->launches, 1);
    assert_ok(ferry_replay(stream, graph, 1));
    assert_all((uint32_t *)x, 1);
    ferry_graph_release(graph);
}

static void queue_roots_beside_a_table(float *roots, const float *x, uint64_t *total)
{
    assert_ok(ferry_map(stream, .out = roots, .type = FERRY_F32, .in = x, .count = CELLS,
                        .expression = "rsqrt(1 + fabs(x))"));
    assert_ok(ferry_reduce(stream, .out = total, .type = FERRY_U64, .count = CELLS, .expression = "t[i * 7 % 1000] > 0",
                           .inputs = {ferry_table("t", x, CELLS)}));
}

TEST(a_function_keeps_its_bits_in_a_loop_of_another_shape)
{
    float *samples = random_samples(FERRY_F32, CELLS, 2);
    const float *x = on_device(samples, CELLS * sizeof *x);
    float *roots = ferry_alloc(device, FERRY_MEM_DEVICE, CELLS * sizeof *x);
    uint64_t *total = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof *total);
    queue_roots_beside_a_table(roots, x, total);
    float *expected = on_host(roots, CELLS * sizeof *x);
    assert_ok(ferry_fill(stream, roots, &(float){0}, sizeof *roots, CELLS));
    assert_ok(ferry_graph_begin(stream));
    queue_roots_beside_a_table(roots, x, total);
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, 1));
    assert_elements(roots, expected, FERRY_U32, CELLS);
    ferry_graph_release(graph);
    free(samples);
    free(expected);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_step_of_a_solver_takes_at_most_three_launches),
        cmocka_unit_test(a_product_is_not_contracted_with_the_sum_of_a_later_call),
        cmocka_unit_test(scalars_change_and_bad_indices_are_found_in_a_fused_kernel),
        cmocka_unit_test(a_changed_scalar_of_16_bits_is_rounded_as_in_a_call),
        cmocka_unit_test(fills_and_copies_between_kernels_stop_with_a_loop),
        cmocka_unit_test(a_later_call_sees_the_bits_of_an_integer_that_has_overflowed),
        cmocka_unit_test(a_function_keeps_its_bits_in_a_loop_of_another_shape),
    };
    return RUN_DEVICE_TESTS(tests);
}
