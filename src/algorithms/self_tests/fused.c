/* The caller's expressions are never tried, since each depends on the others' memory. A chain whose answer is known
 * takes their place, in a kernel whose blocks synchronise in the same way: y += x; total = sum(y); and, where the
 * kernel can go on after that, x = y - total. */
#include "algorithms/fusion/fused.h"
#include "algorithms/catalogue.h"
#include "algorithms/self_tests/self_tests.h"

static statement statement_of(self_test *test, size_t count, const ferry_input *inputs, statement_output output)
{
    statement said = {.call = test->work.name, .count = count, .output_count = 1, .outputs = {output}};
    inputs_check(&test->work, &said.inputs, &(input_options){.named = inputs, .count = count});
    return said;
}

static void run_on_host(const reference_array *x, const reference_array *y, const reference_array *total, bool goes_on)
{
    uint32_t *xs = x->elements;
    uint32_t *ys = y->elements;
    uint32_t sum = 0;
    for (size_t i = 0; i < y->count; i++)
        sum += ys[i] += xs[i];
    for (size_t i = 0; i < y->count && goes_on; i++)
        xs[i] = ys[i] - sum;
    reference_set(total, 0, reference_of(sum));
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
    const reference_array first_x = self_test_array(test, FERRY_U32, count);
    const reference_array first_y = self_test_array(test, FERRY_U32, count);
    const reference_array x = self_test_array(test, FERRY_U32, count);
    const reference_array y = self_test_array(test, FERRY_U32, count);
    const reference_array total = self_test_array(test, FERRY_U32, 1);
    for (size_t i = 0; i < total.count * count; i++) {
        reference_set(&first_x, i, reference_of((int64_t)(reference_noise(i) >> 32)));
        reference_set(&first_y, i, reference_of((int64_t)(uint32_t)reference_noise(i)));
        reference_set(&x, i, reference_get(&first_x, i));
        reference_set(&y, i, reference_get(&first_y, i));
    }
    uint32_t *dx = self_test_upload(test, &first_x);
    uint32_t *dy = self_test_upload(test, &first_y);
    uint32_t *sum = self_test_output(test, FERRY_U32, 1);
    const ferry_input inputs[FERRY_MAX_INPUTS] = {ferry_array("y", dy), ferry_array("x", dx)};
    const ferry_input with_total[FERRY_MAX_INPUTS] = {ferry_array("y", dy), ferry_scalar_from("total", sum)};
    const statement chain[] = {
        statement_of(test, count, inputs, (statement_output){dy, "x + y", false, {.type = FERRY_U32}}),
        statement_of(test, count, inputs, (statement_output){sum, "y", true, {.type = FERRY_U32}}),
        statement_of(test, count, with_total, (statement_output){dx, "y - total", false, {.type = FERRY_U32}}),
    };
    const bool goes_on = like->sync != SYNC_AT_END;
    const fusion_limits limits = {.one_block = like->sync == SYNC_IN_BLOCK ? count : 0,
                                  .most_resident = like->sync == SYNC_IN_GRID ? count : 0,
                                  .most_phases = FUSED_MOST_PHASES,
                                  .has_last_block = !goes_on,
                                  .loops = like->loops};
    const fused_call call = {chain, goes_on ? 3 : 2, .limits = &limits, .passes = like->loops ? 2 : 1};
    if (!job_ok(&test->work))
        return;
    for (uint32_t pass = 0; pass < call.passes; pass++)
        run_on_host(&x, &y, &total, goes_on);
    test->work.algorithm = &fused_algorithm;
    self_test_call(test, &call);
    self_test_expect(test, "total", sum, &total, 0);
    self_test_expect(test, "element", dx, &x, 0);
    self_test_expect(test, "element", dy, &y, 0);
}
