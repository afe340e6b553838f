#include "algorithms/proofs/proofs.h"
#include "algorithms/types.h"

/* A running minimum or maximum changes all the way along. Every type holds these. */
static int64_t element_at(ferry_operator op, size_t i, size_t count)
{
    const int64_t noise = (int64_t)(known_noise(i) % 4);
    const int64_t slope = (int64_t)(120 * i / count);
    return noise + (op == FERRY_OP_SUM ? 0 : op == FERRY_OP_MAX ? slope : 120 - slope);
}

void prove_scan(proof *trial, const void *options)
{
    ferry_scan_options call = *(const ferry_scan_options *)options;
    if (!proof_knows_operator(trial, &call.combine, &call.identity))
        return;
    call.struct_size = sizeof call;
    call.count = 3 * trial->hints.span + RAGGED_END;
    const int64_t initial = call.op == FERRY_OP_MIN ? 110 : 9;
    call.initial = ferry_initial(initial);
    const known_array in = proof_array(trial, call.in_type ? call.in_type : call.type, call.count);
    const known_array expected = proof_array(trial, call.type, call.count);
    known_number total = known_of(initial);
    for (size_t i = 0; i < call.count; i++) {
        /* A sum in 16 bits must stay small enough to show an error. */
        const bool is_left_out =
            type_is_narrow(call.type) && call.op == FERRY_OP_SUM && known_noise(~i) % call.count > 160;
        const known_number element = known_of(is_left_out ? 0 : element_at(call.op, i, call.count));
        const known_number before = total;
        total = known_combine(call.type, call.op, total, element);
        known_set(&in, i, element);
        known_set(&expected, i, call.inclusive ? total : before);
    }
    call.in = proof_upload(trial, &in);
    call.out = proof_room(trial, call.type, call.count);
    proof_call(trial, &call);
    proof_expect(trial, "element", call.out, &expected, 0);
}
