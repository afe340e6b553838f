#include "algorithms/self_tests/self_tests.h"

/* An index of any type reaches them all. Element i is i / 2 * 2 + 10, so that keys repeat and have gaps. */
#define SORTED 100

static int64_t position_of(int64_t key, ferry_bound find)
{
    const int64_t above = key - 10 + (find == FERRY_UPPER_BOUND);
    if (find == FERRY_FIRST_EQUAL && (above < 0 || above % 2 != 0))
        return SORTED;
    return above < 0 ? 0 : above >= SORTED ? SORTED : above + above % 2;
}

void self_test_of_search(self_test *test, const void *options)
{
    ferry_search_options call = *(const ferry_search_options *)options;
    call.struct_size = sizeof call;
    call.count = 2 * test->hints.span + RAGGED_END;
    call.sorted_count = SORTED;
    call.descending = false;
    const reference_array sorted = self_test_array(test, call.type, SORTED);
    const reference_array in = self_test_array(test, call.type, call.count);
    for (size_t i = 0; i < SORTED; i++)
        reference_set(&sorted, i, reference_of((int64_t)(i / 2 * 2 + 10)));
    for (size_t i = 0; i < call.count; i++)
        reference_set(&in, i, reference_of((int64_t)(reference_noise(i) % 120)));
    call.sorted = self_test_upload(test, &sorted);
    call.in = self_test_upload(test, &in);
    for (call.find = FERRY_LOWER_BOUND; call.find <= FERRY_FIRST_EQUAL; call.find++) {
        const reference_array expected = self_test_array(test, call.index_type, call.count);
        for (size_t i = 0; i < call.count; i++)
            reference_set(&expected, i, reference_of(position_of((int64_t)(reference_noise(i) % 120), call.find)));
        call.out = self_test_output(test, call.index_type, call.count);
        self_test_call(test, &call);
        self_test_expect(test, "position", call.out, &expected, 0);
    }
}
