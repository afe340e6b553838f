#include "algorithms/random.h"

#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"

#define PI 3.14159265358979323846
#define LN_2 0.69314718055994530942

enum {
    COUNT = 2048 + RAGGED_END,
    SEED = 7,
    BOUND = 100
};

/* `bytes` of sequence 0, from the `index`th of that size on, as cl/random.h defines them. */
static uint64_t bits_at(size_t index, size_t bytes)
{
    uint32_t words[4] = {(uint32_t)(index * bytes / sizeof words)};
    uint32_t key[2] = {SEED};
    for (int round = 0; round < 10; round++, key[0] += 0x9E3779B9U, key[1] += 0xBB67AE85U) {
        const uint64_t first = (uint64_t)words[0] * 0xD2511F53U;
        const uint64_t second = (uint64_t)words[2] * 0xCD9E8D57U;
        words[0] = (uint32_t)(second >> 32) ^ words[1] ^ key[0];
        words[1] = (uint32_t)second;
        words[2] = (uint32_t)(first >> 32) ^ words[3] ^ key[1];
        words[3] = (uint32_t)first;
    }
    const size_t byte = index * bytes % sizeof words;
    const uint64_t half = (uint64_t)words[byte / 8 * 2 + 1] << 32 | words[byte / 8 * 2];
    return half >> byte % 8 * 8 & UINT64_MAX >> (64 - 8 * bytes);
}

static double fraction_at(size_t index, size_t bytes)
{
    return bytes == 4 ? (double)(bits_at(index, 4) >> 8) * 0x1p-24 : (double)(bits_at(index, 8) >> 11) * 0x1p-53;
}

/* The core does not link the maths library. Each of the next three is good to six digits. */
static double logarithm_of_fraction(double x)
{
    double halvings = 0;
    while (x < 0.5) {
        x *= 2;
        halvings++;
    }
    const double ratio = (x - 1) / (x + 1);
    double sum = 0;
    for (int term = 15; term > 0; term -= 2)
        sum = sum * ratio * ratio + 1.0 / term;
    return 2 * ratio * sum - halvings * LN_2;
}

static double square_root(double x)
{
    double root = 1;
    for (int step = 0; step < 20; step++)
        root = (root + x / root) / 2;
    return root;
}

/* Within a turn of zero. */
static double cosine(double x)
{
    double sum = 1;
    for (int term = 30; term > 0; term -= 2)
        sum = 1 - sum * x * x / (term * (term - 1));
    return sum;
}

static double normal_at(size_t index, size_t bytes)
{
    const size_t pair = index / 2 * 2;
    const double within_unit = ((double)bits_at(pair, bytes) + 0.5) * (bytes == 4 ? 0x1p-32 : 0x1p-64);
    const double angle = 2 * PI * fraction_at(pair + 1, bytes) - (index == pair ? 0 : PI / 2);
    return square_root(-2 * logarithm_of_fraction(within_unit)) * cosine(angle);
}

static reference_number number_at(distribution kind, size_t index, size_t bytes)
{
    if (kind == BITS)
        return (reference_number){.whole = bits_at(index, bytes)};
    if (kind == BELOW) {
        const uint64_t bits = bits_at(index, sizeof bits);
        return (reference_number){.whole = ((bits >> 32) * BOUND + ((bits & UINT32_MAX) * BOUND >> 32)) >> 32};
    }
    return (reference_number){.real = kind == UNIFORM ? fraction_at(index, bytes) : normal_at(index, bytes)};
}

void self_test_of_random(self_test *test, const void *options)
{
    (void)options;
    const random_call *like = test->hints.plan;
    const ferry_type type = type_of_parts(like->type);
    const reference_array expected = self_test_array(test, type, COUNT);
    for (size_t i = 0; i < expected.count; i++)
        reference_set(&expected, i, number_at(like->kind, i, ferry_type_size(type_computed(type))));
    void *out = self_test_output(test, type, COUNT);
    self_test_call(test, &(random_call){like->kind, type, out, COUNT, FERRY_OPTIONS(ferry_random_options, .seed = SEED),
                                        BOUND, 0, 1});
    /* A narrow number may be one step off: below 1 for the range's sake, or up to 8 for a float's last bits. */
    const double step = !type_is_narrow(type) ? 0 : like->kind == NORMAL ? 0x1p-5 : 0x1p-8;
    self_test_expect(test, "element", out, &expected, step + (like->kind == NORMAL ? 1e-3 : 0));
}
