#include "algorithms/merge.h"
#include "algorithms/proofs/proofs.h"
#include "algorithms/types.h"

/* Keys share any number of their upper bytes, so that every byte decides between some. No float is a NaN. */
static uint64_t key_of(size_t seed, size_t bytes)
{
    const uint64_t varying = 0xBDBDBDBDBDBDBDBDU >> 8 * (sizeof varying - 1 - seed % bytes);
    return 0x2121212121212121U ^ (known_noise(seed) & varying);
}

static void check(proof *trial, ferry_sort_options call, size_t count)
{
    const size_t bytes[MERGE_ARRAYS] = {ferry_type_size(call.type), call.values ? ferry_type_size(call.value_type) : 0};
    const size_t array_count = call.values ? 2 : 1;
    merge_task on_host = {.type = call.type, .descending = call.descending, .count = count, .run = 1};
    known_array sorted[MERGE_ARRAYS];
    void *on_device[MERGE_ARRAYS] = {0};
    for (size_t k = 0; k < array_count; k++) {
        const known_array given = proof_array(trial, type_of_bits(bytes[k]), count);
        /* Each key comes twice, to show whether the sort is stable. */
        for (size_t i = 0; i < count; i++)
            known_set(&given, i, (known_number){.whole = k == 0 ? key_of(i % (count / 2), bytes[0]) : i});
        sorted[k] = proof_array(trial, given.type, count);
        on_host.arrays[k] = (merge_array){given.elements, sorted[k].elements, bytes[k]};
        on_device[k] = proof_upload(trial, &given);
    }
    if (job_ok(&trial->work))
        job_take(&trial->work, merge_runs(&on_host));
    call.struct_size = sizeof call;
    call.keys = on_device[0];
    call.values = on_device[1];
    call.count = count;
    proof_call(trial, &call);
    for (size_t k = 0; k < array_count; k++)
        proof_expect(trial, k == 0 ? "key" : "value", on_device[k], &sorted[k], 0);
}

void prove_sort(proof *trial, const void *options)
{
    const size_t within_a_tile = 301;
    check(trial, *(const ferry_sort_options *)options, within_a_tile);
    check(trial, *(const ferry_sort_options *)options, trial->hints.span + RAGGED_END);
}
