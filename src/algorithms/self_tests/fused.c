/* The caller's expressions are never tried, since each depends on the others' memory. A chain whose answer is known
 * takes their place, in a kernel whose blocks synchronise in the same way: y += x; a reduction of y with each type and
 * operator that the caller's kernel has; and, where the kernel can go on after that, x = y - the first of those. */
#include "algorithms/fusion/fused.h"
#include "algorithms/catalogue.h"
#include "algorithms/self_tests/samples.h"
#include "algorithms/types.h"

static statement statement_of(self_test *test, size_t count, const ferry_input *inputs)
{
    statement said = {.call = test->work.name, .count = count};
    inputs_check(&test->work, &said.inputs, &(input_options){.named = inputs, .count = count});
    return said;
}

static statement map_of(self_test *test, size_t count, const ferry_input *inputs, void *out, const char *expression)
{
    statement said = statement_of(test, count, inputs);
    said.outputs[said.output_count++] = (statement_output){out, expression, false, {.type = FERRY_U32}};
    return said;
}

/* A sum of reals must be exact. Other elements differ widely, so that a result is wrong if any part is lost. */
static bool takes_small_numbers(const operator_choice *choice)
{
    return choice->op == FERRY_OP_SUM && type_is_real(choice->type);
}

/* Each result is an allocation of its own, since a self-test cannot pass a pointer into one. */
static statement reductions_of(self_test *test, size_t count, const ferry_input *inputs)
{
    statement said = statement_of(test, count, inputs);
    for (ferry_type type = FERRY_F64; type >= FERRY_I8; type--) {
        for (ferry_operator op = FERRY_OP_SUM; op <= FERRY_OP_MAX && said.output_count < FERRY_MAX_OUTPUTS; op++) {
            const operator_choice choice = {.type = type, .op = op};
            if (test->hints.operators & operator_bit(&choice))
                said.outputs[said.output_count++] = (statement_output){
                    self_test_output(test, type, 1), takes_small_numbers(&choice) ? "y % 8" : "y >> 8", true, choice};
        }
    }
    return said;
}

static reference_array reduce_on_host(self_test *test, const reference_array *y, const operator_choice *choice)
{
    const uint32_t *ys = y->elements;
    const reference_array result = self_test_array(test, choice->type, 1);
    reference_number total = reference_of(0);
    for (size_t i = 0; i < y->count; i++) {
        reference_set(&result, 0, reference_of(takes_small_numbers(choice) ? ys[i] % 8 : ys[i] >> 8));
        const reference_number converted = reference_get(&result, 0);
        total = i == 0 ? converted : reference_combine(choice->type, choice->op, total, converted);
    }
    reference_set(&result, 0, total);
    return result;
}

static void run_on_host(self_test *test, const reference_array *x, const reference_array *y,
                        const operator_choice *first, bool goes_on)
{
    uint32_t *xs = x->elements;
    uint32_t *ys = y->elements;
    for (size_t i = 0; i < y->count; i++)
        ys[i] += xs[i];
    const reference_array result = reduce_on_host(test, y, first);
    const reference_number total = reference_get(&result, 0);
    for (size_t i = 0; i < y->count && goes_on; i++)
        xs[i] = ys[i] - (type_is_real(first->type) ? (uint32_t)total.real : (uint32_t)total.whole);
}

static reference_array noise(self_test *test, size_t count, unsigned shift)
{
    const reference_array numbers = self_test_array(test, FERRY_U32, count);
    for (size_t i = 0; i < numbers.count; i++)
        reference_set(&numbers, i, reference_of((uint32_t)(reference_noise(i) >> shift)));
    return numbers;
}

void self_test_of_fused(self_test *test, const void *options)
{
    (void)options;
    if (!test->stands_in) {
        test->expression = EXPRESSION_UNKNOWN;
        return;
    }
    const fused_kernel *like = test->hints.plan;
    const size_t count = 5 * test->hints.span + RAGGED_END;
    const reference_array first_x = noise(test, count, 32);
    const reference_array first_y = noise(test, count, 0);
    uint32_t *dx = self_test_upload(test, &first_x);
    uint32_t *dy = self_test_upload(test, &first_y);
    ferry_input inputs[FERRY_MAX_INPUTS] = {ferry_array("y", dy), ferry_array("x", dx)};
    const statement reductions = reductions_of(test, count, inputs);
    const statement_output *first = reductions.outputs;
    if (test->with_tables)
        samples_upload_tables(test, count, inputs + 2);
    const ferry_input with_total[FERRY_MAX_INPUTS] = {
        inputs[0], ferry_scalar_from_of("total", first->choice.type, first->pointer)};
    const statement chain[] = {map_of(test, count, inputs, dy, test->with_tables ? IF_TABLES_WORK("x + y") : "x + y"),
                               reductions, map_of(test, count, with_total, dx, "y - (uint)total")};
    const bool goes_on = like->sync != SYNC_AT_END;
    const fusion_limits limits = {.one_block = like->sync == SYNC_IN_BLOCK ? count : 0,
                                  .most_resident = like->sync == SYNC_IN_GRID ? count : 0,
                                  .most_phases = FUSED_MOST_PHASES,
                                  .has_last_block = !goes_on,
                                  .loops = like->loops};
    const fused_call call = {chain, goes_on ? 3 : 2, .limits = &limits, .passes = like->loops ? 2 : 1};
    const reference_array x = noise(test, count, 32);
    const reference_array y = noise(test, count, 0);
    if (!job_ok(&test->work))
        return;
    for (uint32_t pass = 0; pass < call.passes; pass++)
        run_on_host(test, &x, &y, &first->choice, goes_on);
    test->work.algorithm = &fused_algorithm;
    self_test_call(test, &call);
    for (const statement_output *output = first; output < first + reductions.output_count; output++) {
        const reference_array total = reduce_on_host(test, &y, &output->choice);
        self_test_expect(test, "total", output->pointer, &total, 0);
    }
    self_test_expect(test, "element", dx, &x, 0);
    self_test_expect(test, "element", dy, &y, 0);
}
