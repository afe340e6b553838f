#include "algorithms/merge.h"
#include "algorithms/self_tests/self_tests.h"
#include "algorithms/types.h"

/* Keys share any number of their upper bytes, so that every byte decides between some. No float is a NaN. */
static uint64_t key_of(size_t seed, size_t bytes)
{
    const uint64_t varying = 0xBDBDBDBDBDBDBDBDU >> 8 * (sizeof varying - 1 - seed % bytes);
    return 0x2121212121212121U ^ (reference_noise(seed) & varying);
}

static void check(self_test *test, ferry_sort_options call, size_t count)
{
    const size_t bytes[MERGE_ARRAYS] = {ferry_type_size(call.type), call.values ? ferry_type_size(call.value_type) : 0};
    const size_t array_count = call.values ? 2 : 1;
    merge_task on_host = {.type = call.type, .descending = call.descending, .count = count, .run = 1};
    reference_array sorted[MERGE_ARRAYS];
    void *on_device[MERGE_ARRAYS] = {0};
    for (size_t k = 0; k < array_count; k++) {
        const reference_array given = self_test_array(test, type_of_bits(bytes[k]), count);
        /* Each key comes twice, to show whether the sort is stable. */
        for (size_t i = 0; i < count; i++)
            reference_set(&given, i, (reference_number){.whole = k == 0 ? key_of(i % (count / 2), bytes[0]) : i});
        sorted[k] = self_test_array(test, given.type, count);
        on_host.arrays[k] = (merge_array){given.elements, sorted[k].elements, bytes[k]};
        on_device[k] = self_test_upload(test, &given);
    }
    if (job_ok(&test->work))
        job_take(&test->work, merge_runs(&on_host));
    call.struct_size = sizeof call;
    call.keys = on_device[0];
    call.values = on_device[1];
    call.count = count;
    self_test_call(test, &call);
    for (size_t k = 0; k < array_count; k++)
        self_test_expect(test, k == 0 ? "key" : "value", on_device[k], &sorted[k], 0);
}

void self_test_of_sort(self_test *test, const void *options)
{
    const size_t within_a_tile = 301;
    check(test, *(const ferry_sort_options *)options, within_a_tile);
    check(test, *(const ferry_sort_options *)options, test->hints.span + RAGGED_END);
}
