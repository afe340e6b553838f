/* Faults while the kernel library builds its kernels, takes scratch memory and ships its operands. */
#include "faults/sweep.h"

#include <stdlib.h>
#include <string.h>

enum {
    COUNT = 5000,
    SIDE = 8
};

static ferry_status sort(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    uint32_t *keys = memcpy(output_words(COUNT), input_words(), COUNT * sizeof(uint32_t));
    ferry_sort(ferry_default_stream(gpu), FERRY_U32, keys, COUNT);
    const ferry_status status = ferry_wait(ferry_default_stream(gpu));
    if (status == FERRY_ERR_DEVICE_LOST)
        return status;
    bool ascends = true;
    uint32_t difference = 0;
    for (size_t i = 0; i < COUNT; i++) {
        ascends = ascends && (i == 0 || keys[i - 1] < keys[i]);
        difference += keys[i] - input_words()[i];
    }
    const bool untouched = memcmp(keys, input_words(), COUNT * sizeof *keys) == 0;
    expect((ascends && difference == 0) || (status != FERRY_OK && untouched), "the keys are sorted, or as they were");
    return status;
}

TEST(a_sort)
{
    if (!sweeps_take_every_step())
        skip();
    /* The host's steps are the same, and pocl would unroll a GPU's whole tile for most of a minute. */
    setenv("FERRY_TUNING", "sort.items=3", 1);
    sweep((scenario){sort, .first = "discrete"});
    unsetenv("FERRY_TUNING");
}

static ferry_status multiply(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    static float a[SIDE * SIDE];
    static float twice_identity[SIDE * SIDE];
    static float c[SIDE * SIDE];
    for (size_t i = 0; i < sizeof c / sizeof *c; i++) {
        a[i] = (float)i;
        twice_identity[i] = i % (SIDE + 1) == 0 ? 2 : 0;
        c[i] = -1;
    }
    ferry_matmul(ferry_default_stream(gpu), FERRY_F32, c, a, twice_identity, SIDE, SIDE, SIDE);
    const ferry_status status = ferry_wait(ferry_default_stream(gpu));
    for (size_t i = 0; i < sizeof c / sizeof *c && status != FERRY_ERR_DEVICE_LOST; i++)
        expect(c[i] == 2 * a[i] || (status != FERRY_OK && c[i] == -1), "the product is right, or not written");
    return status;
}

TEST(a_matrix_product)
{
    sweep((scenario){multiply, .first = "discrete"});
}

static ferry_status triple(ferry_device *gpu, ferry_device *unused)
{
    (void)unused;
    uint32_t *out = output_words(SIDE);
    ferry_map(ferry_default_stream(gpu), .out = out, .type = FERRY_U32, .in = input_words(), .count = SIDE,
              .expression = "3 * x");
    return expect_multiples(ferry_wait(ferry_default_stream(gpu)), out, SIDE, 3);
}

/* With no verdict to recall, the program proves itself in every run. */
TEST(a_proof)
{
    sweep((scenario){triple, .first = "discrete", .cache = CACHE_OFF});
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sort),
        cmocka_unit_test(a_matrix_product),
        cmocka_unit_test(a_proof),
    };
    return RUN_SWEEPS(tests);
}
