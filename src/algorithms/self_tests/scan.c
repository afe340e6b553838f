#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"

/* A running minimum or maximum changes all the way along. Every type holds these. */
static int64_t element_at(ferry_operator op, size_t i, size_t count)
{
    const int64_t noise = (int64_t)(reference_noise(i) % 4);
    const int64_t slope = (int64_t)(120 * i / count);
    return noise + (op == FERRY_OP_SUM ? 0 : op == FERRY_OP_MAX ? slope : 120 - slope);
}

void self_test_of_scan(self_test *test, const void *options)
{
    ferry_scan_options call = *(const ferry_scan_options *)options;
    if (!self_test_knows_operator(test, &call.combine, &call.identity))
        return;
    call.struct_size = sizeof call;
    call.count = 3 * test->hints.span + RAGGED_END;
    const int64_t initial = call.op == FERRY_OP_MIN ? 110 : 9;
    call.initial = ferry_initial(initial);
    const reference_array in = self_test_array(test, call.in_type ? call.in_type : call.type, call.count);
    const reference_array expected = self_test_array(test, call.type, call.count);
    reference_number total = reference_of(initial);
    for (size_t i = 0; i < call.count; i++) {
        /* A sum in 16 bits must stay small enough to show an error. */
        const bool is_left_out =
            type_is_narrow(call.type) && call.op == FERRY_OP_SUM && reference_noise(~i) % call.count > 160;
        const reference_number element = reference_of(is_left_out ? 0 : element_at(call.op, i, call.count));
        const reference_number before = total;
        total = reference_combine(call.type, call.op, total, element);
        reference_set(&in, i, element);
        reference_set(&expected, i, call.inclusive ? total : before);
    }
    call.in = self_test_upload(test, &in);
    call.out = self_test_output(test, call.type, call.count);
    self_test_call(test, &call);
    self_test_expect(test, "element", call.out, &expected, 0);
}
