/* Seeded random graphs against the same calls unrecorded. All arrays are windows on one allocation, so they coincide,
 * overlap and shift at random. Real numbers are never summed, since a fused sum may round otherwise; so every bit must
 * agree. FERRY_TEST_SEEDS=N tries that many. */
#include "steps.h"

#include <stdio.h>
#include <string.h>

enum {
    LONGEST = 20011,
    WINDOWS = 4,
    WINDOW_WORDS = 2 * LONGEST + 10, /* room for elements of 8 bytes, and for a shift */
    NUMBERS = 6,
    WORDS = WINDOWS * WINDOW_WORDS + 2 * NUMBERS,
    CALLS = 9,
    PASSES = 3
};

typedef struct {
    uint64_t seed;
    uint32_t *words;
    size_t count;
} builder;

static size_t below(builder *state, size_t bound)
{
    return next_random(&state->seed) % bound;
}

static uint32_t *window(builder *state, size_t index)
{
    return state->words + index % WINDOWS * WINDOW_WORDS + (below(state, 6) == 0 ? 2 * below(state, 3) : 0);
}

/* Mostly one of a few numbers, and sometimes an element of an array. `busy` is a window that it must not lie in. */
static uint32_t *number(builder *state, size_t busy)
{
    if (below(state, 8) == 0)
        return state->words + (busy + 1) % WINDOWS * WINDOW_WORDS + 2 * below(state, 3);
    return state->words + (size_t)WINDOWS * WINDOW_WORDS + 2 * below(state, NUMBERS);
}

static void queue_map(builder *state, size_t target, uint32_t *out)
{
    static const struct {
        ferry_type type;
        const char *expression;
    } forms[] = {
        {FERRY_U32, "x * 3 + (y ^ s) + a + i"},
        {FERRY_U64, "(x >> 3) + y * s"},
        {FERRY_U8, "x + y + a"},
        /* Whatever the bits, these are numbers of an ordinary size. */
        {FERRY_F32, "clamp(x, -2.0f, 2.0f) * clamp(y, -3.0f, 3.0f)"},
        {FERRY_F32, "isfinite(x + y) ? x + y : 0.7f * a"},
        {FERRY_F32, "sin(clamp(x, -9.0f, 9.0f)) * 1.1f + exp(clamp(s, -1.0f, 1.0f)) / (3 + clamp(y, -1.0f, 1.0f))"},
    };
    const size_t form = below(state, sizeof forms / sizeof *forms);
    const ferry_type type = forms[form].type;
    const uint32_t *x = below(state, 2) ? out : window(state, target + 1 + below(state, 3));
    const uint32_t *y = window(state, target + 1 + below(state, 3));
    const void *s = number(state, target);
    ferry_map(stream, .out = out, .type = type, .in = x, .count = state->count, .expression = forms[form].expression,
              .inputs = {ferry_array_of("y", type, (const void *)y), ferry_scalar_from_of("s", type, s),
                         ferry_scalar("a", (unsigned)below(state, 9))});
}

static void queue_reduction(builder *state, size_t source)
{
    const uint32_t *x = window(state, source);
    uint32_t *out = number(state, source);
    const size_t form = below(state, 4);
    if (form == 3)
        ferry_reduce(stream, .out = out, .type = FERRY_U32, .in = x, .count = state->count, .combine = "a ^ b",
                     .identity = "0");
    else
        ferry_reduce(stream, .out = out, .type = below(state, 2) ? FERRY_U64 : FERRY_U32, .in = x, .in_type = FERRY_U32,
                     .count = state->count, .op = (ferry_operator)form, .expression = "x + i");
}

static void queue_number(builder *state, size_t target)
{
    uint32_t *out = number(state, target);
    const uint32_t *x = number(state, target);
    const uint32_t *y = number(state, target);
    if (below(state, 3) == 0 && x != out)
        ferry_copy(stream, out, x, sizeof *out);
    else
        ferry_map(stream, .out = out, .type = FERRY_U32, .in = x, .count = 1, .expression = "5 * x + y + 1",
                  .inputs = {ferry_array("y", y)});
}

static void queue_call(builder *state)
{
    const size_t target = below(state, WINDOWS);
    uint32_t *out = window(state, target);
    uint32_t *other = window(state, target + 2);
    const size_t count = state->count;
    switch (below(state, 14)) {
    case 0:
        ferry_fill(stream, out, &(uint32_t){(uint32_t)below(state, 1U << 30)}, sizeof *out, count);
        break;
    case 1:
        ferry_copy(stream, out, other, count * sizeof *out);
        break;
    case 2:
        ferry_map(stream, .out = out, .type = FERRY_U32, .count = count, .expression = "t[i - 1] + u[t[i + 1] % n] + e",
                  .inputs = {ferry_padded("t", other, count), ferry_table("u", window(state, target + 1), count),
                             ferry_scalar("n", count), ferry_strided("e", other, 2 * sizeof *other)});
        break;
    case 3:
        ferry_evaluate(stream, .count = count, .inputs = {ferry_array("x", out), ferry_array("y", other)},
                       .outputs = {ferry_to_array(out, "x + y"), ferry_to_array(other, "x - y"),
                                   ferry_to_max(number(state, target), "x ^ y")});
        break;
    case 4:
        if (below(state, 2))
            queue_add(stream, out, 7);
        else
            state->count = 1 + below(state, LONGEST);
        break;
    case 5:
    case 6:
        queue_reduction(state, target);
        break;
    case 7:
    case 8:
        queue_number(state, target);
        break;
    default:
        queue_map(state, target, out);
    }
}

static void queue_calls(uint64_t seed, uint32_t *words)
{
    builder state = {.seed = seed, .count = seed % 3 == 0 ? 300 : LONGEST};
    state.words = words;
    for (size_t call = 0; call < CALLS; call++)
        queue_call(&state);
}

/* Returns the launches that it saved. */
static size_t check_seed(uint64_t seed, uint32_t *words)
{
    uint32_t *start = random_bytes(WORDS * sizeof *start, seed);
    for (size_t i = 0; i < WORDS; i++)
        start[i] = (start[i] & 0x80FFFFFF) | 0x3F000000;
    assert_ok(ferry_copy(stream, words, start, WORDS * sizeof *start));
    for (size_t pass = 0; pass < PASSES; pass++)
        queue_calls(seed, words);
    uint32_t *expected = on_host(words, WORDS * sizeof *words);

    assert_ok(ferry_copy(stream, words, start, WORDS * sizeof *start));
    assert_ok(ferry_graph_begin(stream));
    queue_calls(seed, words);
    ferry_graph *graph = recorded();
    assert_ok(ferry_replay(stream, graph, PASSES));
    uint32_t *found = on_host(words, WORDS * sizeof *words);
    const ferry_graph_info *info = ferry_graph_describe(graph);
    if (memcmp(found, expected, WORDS * sizeof *words) != 0)
        print_error("seed %llu:\n%s", (unsigned long long)seed, info->plan);
    assert_elements(found, expected, FERRY_U32, WORDS);
    const size_t saved = info->recorded_launches > info->launches ? info->recorded_launches - info->launches : 0;
    ferry_graph_release(graph);
    free(start);
    free(expected);
    free(found);
    return saved;
}

TEST(a_fused_graph_leaves_the_bits_that_its_calls_do)
{
    static const char *const tunings[] = {"", "fused.one_block=400,fused.resident=1000000",
                                          "fused.one_block=400,fused.resident=0"};
    const char *wanted = getenv("FERRY_TEST_SEEDS");
    const char *first = getenv("FERRY_TEST_FIRST_SEED");
    const uint64_t start = first ? strtoull(first, NULL, 10) : 1;
    const uint64_t seeds = wanted ? strtoull(wanted, NULL, 10) : testing_all() ? 30 : 6;
    uint32_t *words = ferry_alloc(device, FERRY_MEM_DEVICE, WORDS * sizeof *words);
    size_t saved = 0;
    for (uint64_t seed = start; seed < start + seeds; seed++) {
        assert_ok(ferry_set_tuning(device, tunings[seed / 2 % 3]));
        saved += check_seed(seed, words);
    }
    assert_true(saved >= (is_checked() ? 1 : seeds));
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_fused_graph_leaves_the_bits_that_its_calls_do)};
    return RUN_DEVICE_TESTS(tests);
}
