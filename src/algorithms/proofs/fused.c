/* The caller's expressions are never tried, since each depends on the others' memory. A chain whose answer is known
 * takes their place, in a kernel whose blocks meet in the same way: y += x; total = sum(y); and, where the kernel can
 * go on after that, x = y - total. */
#include "algorithms/fusion/fused.h"
#include "algorithms/catalogue.h"
#include "algorithms/proofs/proofs.h"

static statement statement_of(proof *trial, size_t count, const ferry_input *inputs, statement_output output)
{
    statement said = {.call = trial->work.name, .count = count, .output_count = 1, .outputs = {output}};
    inputs_check(&trial->work, &said.inputs, &(input_options){.named = inputs, .count = count});
    return said;
}

static void run_on_host(const known_array *x, const known_array *y, const known_array *total, bool goes_on)
{
    uint32_t *xs = x->elements;
    uint32_t *ys = y->elements;
    uint32_t sum = 0;
    for (size_t i = 0; i < y->count; i++)
        sum += ys[i] += xs[i];
    for (size_t i = 0; i < y->count && goes_on; i++)
        xs[i] = ys[i] - sum;
    known_set(total, 0, known_of(sum));
}

void prove_fused(proof *trial, const void *options)
{
    (void)options;
    if (!trial->stands_in) {
        trial->expression = EXPRESSION_UNKNOWN;
        return;
    }
    const fused_kernel *like = trial->hints.plan;
    const size_t count = 5 * trial->hints.span + RAGGED_END;
    const known_array first_x = proof_array(trial, FERRY_U32, count);
    const known_array first_y = proof_array(trial, FERRY_U32, count);
    const known_array x = proof_array(trial, FERRY_U32, count);
    const known_array y = proof_array(trial, FERRY_U32, count);
    const known_array total = proof_array(trial, FERRY_U32, 1);
    for (size_t i = 0; i < total.count * count; i++) {
        known_set(&first_x, i, known_of((int64_t)(known_noise(i) >> 32)));
        known_set(&first_y, i, known_of((int64_t)(uint32_t)known_noise(i)));
        known_set(&x, i, known_get(&first_x, i));
        known_set(&y, i, known_get(&first_y, i));
    }
    uint32_t *dx = proof_upload(trial, &first_x);
    uint32_t *dy = proof_upload(trial, &first_y);
    uint32_t *sum = proof_room(trial, FERRY_U32, 1);
    const ferry_input inputs[FERRY_MAX_INPUTS] = {ferry_array("y", dy), ferry_array("x", dx)};
    const ferry_input with_total[FERRY_MAX_INPUTS] = {ferry_array("y", dy), ferry_scalar_from("total", sum)};
    const statement chain[] = {
        statement_of(trial, count, inputs, (statement_output){dy, "x + y", false, {.type = FERRY_U32}}),
        statement_of(trial, count, inputs, (statement_output){sum, "y", true, {.type = FERRY_U32}}),
        statement_of(trial, count, with_total, (statement_output){dx, "y - total", false, {.type = FERRY_U32}}),
    };
    const bool goes_on = like->meeting != MEET_AT_END;
    const fusion_limits limits = {.one_block = like->meeting == MEET_IN_BLOCK ? count : 0,
                                  .most_resident = like->meeting == MEET_IN_GRID ? count : 0,
                                  .most_phases = FUSED_MOST_PHASES,
                                  .has_last_block = !goes_on,
                                  .loops = like->loops};
    const fused_call call = {chain, goes_on ? 3 : 2, .limits = &limits, .passes = like->loops ? 2 : 1};
    if (!job_ok(&trial->work))
        return;
    for (uint32_t pass = 0; pass < call.passes; pass++)
        run_on_host(&x, &y, &total, goes_on);
    trial->work.algorithm = &fused_algorithm;
    proof_call(trial, &call);
    proof_expect(trial, "total", sum, &total, 0);
    proof_expect(trial, "element", dx, &x, 0);
    proof_expect(trial, "element", dy, &y, 0);
}
