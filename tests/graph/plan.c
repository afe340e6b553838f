/* The planner, with no device. Its plans are run here by a model in which a phase's loads all come before its stores,
 * or, for the blocks that start last, after its single numbers' stores. */
#include "algorithms/fusion/plan.h"
#include "support/testing.h"

#include <string.h>

enum {
    COUNT = 6,
    WORDS = 64,
    MOST = 14
};

static uint32_t memory[WORDS];
static const fusion_limits separate = {.most_phases = FUSED_MOST_PHASES};

static statement statement_on(size_t count, uint32_t *out, bool reduces)
{
    return (statement){.count = count, .output_count = 1, .outputs = {{out, "", reduces, {.type = FERRY_U32}}}};
}

static statement with_input(statement said, ferry_input_kind kind, const uint32_t *in)
{
    const size_t slot = said.inputs.count++;
    said.inputs.parameters[slot] = (expression_parameter){"", FERRY_U32, kind};
    said.inputs.arrays[slot] = (operand){
        .given = (void *)in, .element_bytes = sizeof *in, .count = kind == FERRY_INPUT_SCALAR_FROM ? 1 : said.count};
    return said;
}

static statement map_of(uint32_t *out, const uint32_t *in)
{
    return with_input(statement_on(COUNT, out, false), FERRY_INPUT_ARRAY, in);
}

static statement sum_of(uint32_t *out, const uint32_t *in)
{
    return with_input(statement_on(COUNT, out, true), FERRY_INPUT_ARRAY, in);
}

static statement scaled(statement said, const uint32_t *number)
{
    return with_input(said, FERRY_INPUT_SCALAR_FROM, number);
}

static void check_plan(ferry_site site, const statement *all, size_t count, fusion_limits limits, size_t phases,
                       size_t kernels)
{
    fusion_plan plan;
    assert_true(fusion_plan_make(&plan, all, count, &limits));
    _assert_int_equal(plan.phase_count, phases, site.file, site.line);
    _assert_int_equal(plan.kernel_count, kernels, site.file, site.line);
    fusion_plan_free(&plan);
}
#define assert_plan(limits, phases, kernels, ...)            \
    check_plan(FERRY_HERE, (const statement[]){__VA_ARGS__}, \
               sizeof((const statement[]){__VA_ARGS__}) / sizeof(statement), limits, phases, kernels)

static uint32_t *const x = memory, *const y = memory + 8, *const z = memory + 16, *const w = memory + 24;
static uint32_t *const a = memory + 40, *const b = memory + 41, *const c = memory + 42;

TEST(a_phase_ends_where_an_element_needs_another)
{
    assert_plan(separate, 1, 1, map_of(y, x), map_of(z, y), map_of(x, z));
    assert_plan(separate, 2, 2, map_of(y, x), map_of(z, y + 1));
    assert_plan(separate, 2, 2, map_of(y, x + 1), map_of(x, z));
    assert_plan(separate, 2, 2, map_of(y, x), map_of(y + 1, z));
    assert_plan(separate, 2, 2, map_of(y, x), with_input(statement_on(COUNT, z, false), FERRY_INPUT_TABLE, y));
    assert_plan(separate, 2, 2, map_of(y, x), scaled(map_of(z, x), y));
}

TEST(independent_phases_share_a_kernel)
{
    assert_plan(separate, 2, 1, map_of(y, x), with_input(statement_on(COUNT - 1, z, false), FERRY_INPUT_ARRAY, x));
}

TEST(a_reduction_ends_in_what_reads_it)
{
    assert_plan(separate, 2, 2, map_of(y, x), sum_of(a, y), sum_of(b, x), map_of(w, x), scaled(map_of(z, y), a));
    assert_plan(separate, 2, 2, sum_of(a, y));
    assert_plan(((fusion_limits){.most_phases = 8, .has_last_block = true}), 2, 1, sum_of(a, y));
}

TEST(a_solver_takes_three_phases_and_loads_its_direction_once_in_the_last)
{
    const statement step[] = {
        with_input(statement_on(COUNT, w, false), FERRY_INPUT_PADDED, z),
        with_input(sum_of(b, w), FERRY_INPUT_ARRAY, z),
        scaled(scaled(with_input(map_of(x, x), FERRY_INPUT_ARRAY, z), a), b),
        scaled(scaled(with_input(map_of(y, y), FERRY_INPUT_ARRAY, w), a), b),
        sum_of(c, y),
        scaled(scaled(with_input(map_of(z, z), FERRY_INPUT_ARRAY, y), a), c),
        statement_of_move(FERRY_NOWHERE, a, c, 0, sizeof *a, 1),
    };
    fusion_plan plan;
    assert_true(fusion_plan_make(&plan, step, 7, &separate));
    assert_int_equal(plan.kernel_count, 3);
    assert_int_equal(phase_traffic(&plan.phases[1]), sizeof *x * 3 * COUNT);
    assert_int_equal(phase_traffic(&plan.phases[2]), sizeof *x * 5 * COUNT);
    fusion_plan_free(&plan);
    check_plan(FERRY_HERE, step, 7, (fusion_limits){.one_block = COUNT, .most_phases = 8}, 3, 1);
    check_plan(FERRY_HERE, step, 7, (fusion_limits){.most_resident = COUNT, .most_phases = 8}, 3, 1);
    check_plan(FERRY_HERE, step, 7, (fusion_limits){.most_resident = COUNT - 1, .most_phases = 8}, 3, 3);
}

static uint32_t mix(uint32_t so_far, uint32_t next)
{
    return (so_far ^ so_far >> 7) * 2654435761U + next;
}

static uint32_t element_of(const statement *said, size_t slot, size_t i, const uint32_t *from)
{
    const uint32_t *in = from + ((const uint32_t *)said->inputs.arrays[slot].given - memory);
    const ferry_input_kind kind = said->inputs.parameters[slot].kind;
    return in[kind == FERRY_INPUT_ARRAY ? i : kind == FERRY_INPUT_TABLE ? said->count - 1 - i : 0];
}

static void run_in_turn(const statement *all, size_t count)
{
    for (const statement *said = all; said < all + count; said++) {
        uint32_t before[WORDS];
        uint32_t total = 0;
        uint32_t *out = said->outputs->pointer;
        memcpy(before, memory, sizeof before);
        for (size_t i = 0; i < said->count; i++) {
            uint32_t value = (uint32_t)(said - all);
            for (size_t slot = 0; slot < said->inputs.count; slot++)
                value = mix(value, element_of(said, slot, i, before));
            *(said->outputs->reduces ? out : out + i) = said->outputs->reduces ? total += value : value;
        }
    }
}

typedef struct {
    const statement *first;
    uint32_t slots[4 * MOST];
    uint32_t totals[MOST];
    uint32_t values[4 * PHASE_PARAMETERS];
} model;

static uint32_t *place_of(model *state, const phase_access *access)
{
    return access->slot == NO_SLOT ? (uint32_t *)(void *)access->start : &state->slots[access->slot];
}

static void run_part(model *state, const phase *own, access_pattern pattern, size_t i, bool stores)
{
    for (const phase_access *load = own->loads; load < own->loads + own->load_count; load++) {
        if (load->pattern == pattern)
            state->values[load->value] = place_of(state, load)[i];
    }
    for (const phase_step *step = own->steps; step < own->steps + own->step_count; step++) {
        uint32_t value = (uint32_t)(step->said - state->first);
        for (size_t slot = 0; slot < step->said->inputs.count; slot++) {
            const bool is_table = step->said->inputs.parameters[slot].kind == FERRY_INPUT_TABLE;
            if (step->is_single == (pattern == ACCESS_ONE))
                value =
                    mix(value, is_table ? element_of(step->said, slot, i, memory) : state->values[step->inputs[slot]]);
        }
        if (step->is_single == (pattern == ACCESS_ONE))
            state->values[step->first_output] = value;
    }
    for (const phase_access *store = own->stores; store < own->stores + own->store_count && stores; store++) {
        if (store->pattern == pattern)
            place_of(state, store)[i] = state->values[store->value];
    }
}

/* Each element is a block of its own, unless the phase has only one. */
static void run_phase(model *state, const phase *own, bool is_one_block)
{
    for (size_t k = 0; k < own->total_count; k++)
        state->values[own->totals[k].value] = state->totals[own->totals[k].number];
    run_part(state, own, ACCESS_ONE, 0, true);
    for (size_t i = 0; i < own->count; i++) {
        if (i > 0 && !is_one_block)
            run_part(state, own, ACCESS_ONE, 0, false);
        run_part(state, own, ACCESS_EACH, i, true);
        for (size_t k = 0; k < own->fold_count; k++)
            state->totals[own->folds[k].number] += state->values[own->folds[k].value];
    }
}

/* Phases with no wait between them may run in any order, so they run backwards. */
static void run_plan(const fusion_plan *plan, const statement *first)
{
    model state = {.first = first};
    for (const fused_kernel *kernel = plan->kernels; kernel < plan->kernels + plan->kernel_count; kernel++) {
        for (size_t start = 0, end; start < kernel->count; start = end) {
            for (end = start + 1; end < kernel->count && !kernel->waits[end];)
                end++;
            assert_true(start == 0 || kernel->sync != SYNC_NEVER);
            for (size_t index = end; index-- > start;)
                run_phase(&state, &kernel->phases[index], phase_is_one_block(&kernel->phases[index], &plan->context));
        }
    }
}

static uint32_t *random_place(uint64_t *seed, size_t count)
{
    const uint64_t bits = next_random(seed);
    if (count == 1 && bits % 4 > 0)
        return a + (bits >> 8) % 4;
    return memory + (bits >> 8) % 4 * 8 + ((bits >> 16) % 8 == 0);
}

static statement random_statement(uint64_t *seed)
{
    static const ferry_input_kind kinds[] = {FERRY_INPUT_ARRAY,       FERRY_INPUT_ARRAY,       FERRY_INPUT_ARRAY,
                                             FERRY_INPUT_SCALAR_FROM, FERRY_INPUT_SCALAR_FROM, FERRY_INPUT_TABLE};
    const uint64_t bits = next_random(seed);
    const size_t count = bits % 4 == 0 ? 1 : bits % 16 == 1 ? COUNT - 2 : COUNT;
    const bool reduces = (bits >> 8) % 4 == 0;
    const size_t written = reduces ? 1 : count;
    statement said = statement_on(count, random_place(seed, written), reduces);
    for (size_t tries = 0; tries < 3; tries++) {
        const ferry_input_kind kind = kinds[next_random(seed) % 6];
        const size_t read = kind == FERRY_INPUT_SCALAR_FROM ? 1 : count;
        uint32_t *in = random_place(seed, read);
        uint32_t *out = said.outputs->pointer;
        if (in + read <= out || out + written <= in || (in == out && kind == FERRY_INPUT_ARRAY && !reduces))
            said = with_input(said, kind, in);
    }
    return said;
}

TEST(a_plan_does_what_its_statements_do_in_turn)
{
    size_t statements = 0;
    size_t phases = 0;
    for (uint64_t round = 0; round < 20000; round++) {
        uint64_t seed = round;
        statement all[MOST];
        const size_t count = 1 + next_random(&seed) % MOST;
        for (size_t k = 0; k < count; k++)
            all[k] = random_statement(&seed);
        uint32_t start[WORDS];
        uint32_t expected[WORDS];
        for (size_t i = 0; i < WORDS; i++)
            memory[i] = start[i] = (uint32_t)next_random(&seed);
        run_in_turn(all, count);
        memcpy(expected, memory, sizeof memory);

        memcpy(memory, start, sizeof memory);
        const fusion_limits limits = {.one_block = round % 3 * (COUNT / 2 + 1),
                                      .most_resident = round % 5 == 0 ? COUNT : 0,
                                      .most_phases = FUSED_MOST_PHASES,
                                      .has_last_block = round % 2};
        fusion_plan plan;
        assert_true(fusion_plan_make(&plan, all, count, &limits));
        run_plan(&plan, all);
        if (memcmp(memory, expected, sizeof memory) != 0)
            fail_msg("round %llu differs", (unsigned long long)round);
        statements += count;
        phases += plan.phase_count;
        fusion_plan_free(&plan);
    }
    assert_true(phases < statements);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_phase_ends_where_an_element_needs_another),
        cmocka_unit_test(independent_phases_share_a_kernel),
        cmocka_unit_test(a_reduction_ends_in_what_reads_it),
        cmocka_unit_test(a_solver_takes_three_phases_and_loads_its_direction_once_in_the_last),
        cmocka_unit_test(a_plan_does_what_its_statements_do_in_turn),
    };
    return RUN_TESTS(tests);
}
