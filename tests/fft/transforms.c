#include "reference.h"

#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#define check_apart(...) check_both_ways((ferry_fft_options){__VA_ARGS__}, false)
#define check_in_place(...) check_both_ways((ferry_fft_options){__VA_ARGS__}, true)

static ferry_type widest(ferry_type single, ferry_type twice)
{
    return ferry_device_describe(device)->has_f64 ? twice : single;
}

TEST(complex_signals_match_the_definition)
{
    check_apart(.type = FERRY_COMPLEX_F32, .shape = ferry_shape(60), .batches = 7);
    check_in_place(.type = FERRY_COMPLEX_F32, .shape = ferry_shape(60), .batches = 7);
    check_apart(.type = widest(FERRY_COMPLEX_F32, FERRY_COMPLEX_F64), .shape = ferry_shape(3, 1, 4), .normalize = true);
    check_apart(.type = FERRY_COMPLEX_F32, .shape = ferry_shape(6), .batches = 2, .interleaved = 5);
    check_apart(.type = FERRY_COMPLEX_F32, .shape = ferry_shape(1, 1), .batches = 3);
}

TEST(a_prime_length_works)
{
    check_apart(.type = FERRY_COMPLEX_F32, .shape = ferry_shape(17), .batches = 2, .normalize = true);
}

TEST(real_signals_match_the_definition)
{
    check_apart(.type = FERRY_F32, .shape = ferry_shape(3, 2, 4), .batches = 2, .normalize = true);
    check_in_place(.type = widest(FERRY_F32, FERRY_F64), .shape = ferry_shape(15), .batches = 3);
    check_apart(.type = FERRY_F32, .shape = ferry_shape(5, 1));
}

static void check_every_form(ferry_fft_shape shape, size_t batches)
{
    const ferry_type types[] = {FERRY_COMPLEX_F32, FERRY_F32, widest(FERRY_COMPLEX_F32, FERRY_COMPLEX_F64),
                                widest(FERRY_F32, FERRY_F64)};
    for (size_t i = 0; i < 8; i++)
        check_both_ways(
            (ferry_fft_options){.type = types[i % 4], .shape = shape, .batches = batches, .normalize = i < 4}, i >= 4);
    assert_ok(ferry_fft_release_plans(device));
}

/* One pass and several, with small factors and large ones, along each dimension. */
TEST(every_kind_of_shape_works)
{
    if (!getenv("FERRY_TEST_ALL"))
        skip();
    const size_t lengths[] = {2, 13, 1000, 1009, 4096, 4999, 8192, 19683, 20014, 1 << 18};
    for (size_t i = 0; i < sizeof lengths / sizeof *lengths; i++) {
        check_every_form(ferry_shape(lengths[i]), 3);
        check_every_form(ferry_shape(lengths[i], 3), 1);
        check_every_form(ferry_shape(2, lengths[i]), 2);
    }
    check_every_form(ferry_shape(17, 12, 19), 2);
    check_every_form(ferry_shape(64, 64, 64), 1);
}

enum {
    N = 60,
    BATCHES = 7
};

/* An impulse at 1 in each signal, whose spectrum goes once round the circle. */
static void fill_impulses(float *signals, size_t count)
{
    memset(signals, 0, count * N * 2 * sizeof *signals);
    for (size_t signal = 0; signal < count; signal++)
        signals[(signal * N + 1) * 2] = (float)(signal % 5 + 1);
}

static bool are_circles(const float *spectra, size_t count)
{
    bool is_right = true;
    for (size_t i = 0; i < count * N; i++) {
        const double angle = -2 * M_PI * (double)(i % N) / N;
        const double radius = (double)(i / N % 5 + 1);
        is_right &= hypot(spectra[2 * i] - radius * cos(angle), spectra[2 * i + 1] - radius * sin(angle)) < 1e-5;
    }
    return is_right;
}

static ferry_status transform_batch(ferry_stream *on, float *out, const float *in)
{
    return ferry_fft_with(on, .out = out, .type = FERRY_COMPLEX_F32, .in = in, .shape = ferry_shape(N),
                          .batches = BATCHES);
}

TEST(the_short_forms_are_not_scaled)
{
    const float signal[] = {1, 2, 3, 4};
    const float spectrum[] = {10, 0, -2, 2, -2, 0};
    float found[6];
    float back[4];
    assert_ok(ferry_fft(stream, FERRY_F32, found, signal, 4));
    assert_ok(ferry_inverse_fft(stream, FERRY_F32, back, found, 4));
    assert_ok(ferry_wait(stream));
    for (size_t i = 0; i < 6; i++)
        assert_true(fabsf(found[i] - spectrum[i]) < 1e-5F && (i >= 4 || fabsf(back[i] - 4 * signal[i]) < 1e-5F));
}

TEST(any_memory_at_any_offset_works)
{
    const size_t reals = (size_t)BATCHES * N * 2;
    const ferry_memory_kind kinds[] = {FERRY_MEM_DEVICE, FERRY_MEM_MANAGED, FERRY_MEM_PINNED, FERRY_MEM_MAPPED};
    float *host = calloc(reals + 1, sizeof *host);
    for (size_t i = 0; i < 8; i++) {
        float *memory = ferry_alloc(device, kinds[i / 2], (reals + 3) * sizeof *memory);
        float *other = memory + 2 + i % 2;
        fill_impulses(host + i % 2, BATCHES);
        assert_ok(transform_batch(stream, other, host + i % 2));
        assert_ok(ferry_copy_wait(stream, host, other, reals * sizeof *host));
        assert_true(are_circles(host, BATCHES));

        fill_impulses(host, BATCHES);
        assert_ok(ferry_copy_wait(stream, other, host, reals * sizeof *host));
        assert_ok(transform_batch(stream, host + i % 2, other));
        assert_ok(ferry_wait(stream));
        assert_true(are_circles(host + i % 2, BATCHES));
        assert_ok(ferry_free(memory));
    }
    free(host);
}

TEST(many_batches_go_in_parts)
{
    if (!getenv("FERRY_TEST_ALL"))
        skip();
    const size_t batches = 1200001;
    float *signals = malloc(batches * N * 2 * sizeof *signals);
    fill_impulses(signals, batches);
    assert_ok(ferry_fft_with(stream, .out = signals, .type = FERRY_COMPLEX_F32, .in = signals, .shape = ferry_shape(N),
                             .batches = batches));
    assert_ok(ferry_wait(stream));
    assert_true(are_circles(signals, batches));
    free(signals);
}

TEST(a_nan_stays_in_its_own_signal)
{
    const float signals[2][4] = {{NAN, 0, 0, 0}, {1, 0, 0, 0}};
    float spectra[2][6];
    assert_ok(ferry_fft_with(stream, .out = spectra, .type = FERRY_F32, .in = signals, .shape = ferry_shape(4),
                             .batches = 2));
    assert_ok(ferry_wait(stream));
    for (size_t k = 0; k < 6; k += 2)
        assert_true(isnan(spectra[0][k]) && spectra[1][k] == 1 && spectra[1][k + 1] == 0);
}

TEST(a_graph_outlives_the_plans)
{
    static float host[BATCHES * N * 2];
    float *resident = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof host);
    assert_ok(ferry_fft_release_plans(device));
    assert_ok(ferry_graph_begin(stream));
    assert_ok(transform_batch(stream, resident, resident));
    ferry_graph *graph = ferry_graph_end(stream);
    assert_made(graph);
    assert_ok(ferry_fft_release_plans(device));
    for (size_t round = 0; round < 2; round++) {
        fill_impulses(host, BATCHES);
        assert_ok(ferry_copy(stream, resident, host, sizeof host));
        assert_ok(ferry_replay(stream, graph, 1));
        assert_ok(ferry_copy_wait(stream, host, resident, sizeof host));
        assert_true(are_circles(host, BATCHES));
    }
    ferry_graph_release(graph);
    assert_ok(ferry_free(resident));
}

TEST(a_device_closes_with_a_plan_in_a_graph)
{
    ferry_device *other = ferry_open(NULL);
    ferry_stream *own = ferry_default_stream(other);
    float *resident = ferry_alloc(other, FERRY_MEM_DEVICE, sizeof(float[BATCHES][N][2]));
    assert_ok(ferry_graph_begin(own));
    assert_ok(transform_batch(own, resident, resident));
    assert_made(ferry_graph_end(own));
    assert_ok(ferry_free(resident));
    assert_ok(ferry_close(other));
}

static void *transform_often(void *is_right)
{
    float signals[BATCHES * N * 2];
    ferry_stream *own = ferry_stream_create(device);
    *(bool *)is_right = true;
    for (size_t round = 0; round < 40; round++) {
        fill_impulses(signals, BATCHES);
        (void)transform_batch(own, signals, signals);
        if (round == 20)
            (void)ferry_fft_release_plans(device);
        *(bool *)is_right &= ferry_wait(own) == FERRY_OK && are_circles(signals, BATCHES);
    }
    ferry_stream_release(own);
    return NULL;
}

TEST(threads_share_plans_and_may_release_them)
{
    pthread_t threads[3];
    bool is_right[3];
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_create(&threads[i], NULL, transform_often, &is_right[i]), 0);
    for (size_t i = 0; i < 3; i++)
        assert_int_equal(pthread_join(threads[i], NULL), 0);
    assert_true(is_right[0] && is_right[1] && is_right[2]);
}

TEST(a_size_that_is_computed_as_zero_does_nothing)
{
    const size_t none = strlen("");
    float out[2] = {7, 7};
    const float in[2] = {1, 2};
    assert_ok(ferry_fft(stream, FERRY_F32, out, in, none));
    assert_ok(ferry_fft_with(stream, .out = out, .type = FERRY_COMPLEX_F32, .in = in, .shape = ferry_shape(1, none)));
    assert_ok(ferry_fft_with(stream, .out = out, .type = FERRY_COMPLEX_F32, .in = in, .shape = ferry_shape(1),
                             .batches = none));
    assert_ok(ferry_fft_with(stream, .out = out, .type = FERRY_COMPLEX_F32, .in = in, .shape = ferry_shape(1),
                             .interleaved = none));
    assert_ok(ferry_wait(stream));
    assert_true(out[0] == 7 && out[1] == 7);
}

TEST(mistakes_are_refused)
{
    static float x[64];
    static float y[64];
    static double wide[64];
    float *resident = ferry_alloc(device, FERRY_MEM_DEVICE, 16 * sizeof *resident);
#define assert_invalid(call, ...) assert_refused(stream, call, FERRY_ERR_INVALID, "transforms.c:", __VA_ARGS__)
    assert_invalid(ferry_fft(stream, FERRY_I32, (void *)y, (void *)x, 8), "ferry_fft: 'type' is int");
    assert_invalid(ferry_fft(stream, FERRY_COMPLEX_F32, wide, x, 8), "'out' points to double");
    assert_invalid(ferry_fft(stream, FERRY_COMPLEX_F32, y, NULL, 8), "'in' is NULL");
    assert_invalid(ferry_fft(stream, FERRY_COMPLEX_F32, x + 2, x, 8), "overlap in part");
    assert_invalid(ferry_fft(stream, FERRY_COMPLEX_F32, (char *)y + 1, x, 8), "'out'", "not aligned");
    assert_invalid(ferry_fft(stream, FERRY_F32, resident, x, 16), "'out' needs 72 bytes", "n / 2 + 1");
    assert_invalid(ferry_fft_with(stream, .out = y, .type = FERRY_F32, .in = x), "'shape' has 0 dimensions");
    assert_invalid(
        ferry_fft_with(stream, .out = y, .type = FERRY_F32, .in = x, .shape = ferry_shape(4), .interleaved = 2),
        "'interleaved' is set for a signal that is real");
    assert_invalid(
        ferry_fft_with(stream, .out = y, .type = FERRY_F32, .in = x, .shape = ferry_shape(4), .normalize = true),
        "only an inverse");
    assert_invalid(ferry_fft_with(stream, .out = y, .type = FERRY_F32, .in = x, .shape = ferry_shape(1 << 30, 1 << 30)),
                   "no memory is as large");
    assert_refused(stream, ferry_fft(stream, FERRY_F32, y, x, SIZE_MAX), FERRY_ERR_LIMIT, "over the limit");
    assert_ok(ferry_free(resident));
    assert_invalid(ferry_fft(stream, FERRY_F32, resident, x, 4), "'out'", "freed");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(complex_signals_match_the_definition),
        cmocka_unit_test(a_prime_length_works),
        cmocka_unit_test(real_signals_match_the_definition),
        cmocka_unit_test(every_kind_of_shape_works),
        cmocka_unit_test(the_short_forms_are_not_scaled),
        cmocka_unit_test(any_memory_at_any_offset_works),
        cmocka_unit_test(many_batches_go_in_parts),
        cmocka_unit_test(a_nan_stays_in_its_own_signal),
        cmocka_unit_test(a_graph_outlives_the_plans),
        cmocka_unit_test(a_device_closes_with_a_plan_in_a_graph),
        cmocka_unit_test(threads_share_plans_and_may_release_them),
        cmocka_unit_test(a_size_that_is_computed_as_zero_does_nothing),
        cmocka_unit_test(mistakes_are_refused),
    };
    return RUN_DEVICE_TESTS(tests);
}
