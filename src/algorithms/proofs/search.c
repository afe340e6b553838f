#include "algorithms/proofs/proofs.h"

/* An index of any type reaches them all. Element i is i / 2 * 2 + 10, so that keys repeat and have gaps. */
#define SORTED 100

static int64_t position_of(int64_t key, ferry_bound find)
{
    const int64_t above = key - 10 + (find == FERRY_UPPER_BOUND);
    if (find == FERRY_FIRST_EQUAL && (above < 0 || above % 2 != 0))
        return SORTED;
    return above < 0 ? 0 : above >= SORTED ? SORTED : above + above % 2;
}

void prove_search(proof *trial, const void *options)
{
    ferry_search_options call = *(const ferry_search_options *)options;
    call.struct_size = sizeof call;
    call.count = 2 * trial->hints.span + RAGGED_END;
    call.sorted_count = SORTED;
    call.descending = false;
    const known_array sorted = proof_array(trial, call.type, SORTED);
    const known_array in = proof_array(trial, call.type, call.count);
    for (size_t i = 0; i < SORTED; i++)
        known_set(&sorted, i, known_of((int64_t)(i / 2 * 2 + 10)));
    for (size_t i = 0; i < call.count; i++)
        known_set(&in, i, known_of((int64_t)(known_noise(i) % 120)));
    call.sorted = proof_upload(trial, &sorted);
    call.in = proof_upload(trial, &in);
    for (call.find = FERRY_LOWER_BOUND; call.find <= FERRY_FIRST_EQUAL; call.find++) {
        const known_array expected = proof_array(trial, call.index_type, call.count);
        for (size_t i = 0; i < call.count; i++)
            known_set(&expected, i, known_of(position_of((int64_t)(known_noise(i) % 120), call.find)));
        call.out = proof_room(trial, call.index_type, call.count);
        proof_call(trial, &call);
        proof_expect(trial, "position", call.out, &expected, 0);
    }
}
