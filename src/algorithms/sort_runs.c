#include "algorithms/sort_runs.h"

#include "algorithms/algorithm.h"
#include "algorithms/merge.h"
#include "algorithms/parts.h"
#include "base/numbers.h"
#include "base/text.h"

#include <stdlib.h>

/* The most that a sort takes beyond its arrays and their spare copy, if that is more than a tenth of them. */
#define LEDGER_BYTES (40 * KIB)

/* Outlives the call, until the stream has passed it. */
typedef struct {
    merge_task merge;
    void *owned[2 * MERGE_ARRAYS];
} run_store;

typedef struct {
    const job *work;
    ferry_sort_options call;
    run_store *store;
} run_sorter;

bool sort_needs_runs(job *work, const operand *keys, const operand *values)
{
    const operand *const arrays[] = {keys, values};
    size_t spare = 0;
    size_t travelling = 0;
    if (keys->count * (keys->element_bytes + values->element_bytes) < LEDGER_BYTES)
        return false;
    for (size_t i = 0; i < MERGE_ARRAYS; i++) {
        const size_t bytes = arrays[i]->count * arrays[i]->element_bytes;
        spare += bytes;
        travelling += parts_kind_of(arrays[i]) == FERRY_MEM_DEVICE ? 0 : bytes;
    }
    const size_t largest = keys->count * larger(keys->element_bytes, values->element_bytes);
    return travelling > 0 && (largest > work->info->largest_allocation ||
                              travelling + spare + larger(spare / 10, LEDGER_BYTES) > parts_room(work));
}

static ferry_status sort_run(const ferry_chunk *chunk, void *user)
{
    const run_sorter *self = user;
    if (chunk->first == 0)
        self->store->merge.run = chunk->count;
    ferry_sort_options run = self->call;
    run.struct_size = sizeof run;
    run.keys = chunk->arrays[0];
    run.values = run.values ? chunk->arrays[1] : NULL;
    run.count = chunk->count;
    return algorithm_call(self->work->algorithm, self->work->site, chunk->stream, self->work->name, &run);
}

static ferry_status merge_store(void *store)
{
    return merge_runs(&((const run_store *)store)->merge);
}

static void free_store(void *user)
{
    run_store *store = user;
    for (size_t i = 0; i < COUNT_OF(store->owned); i++)
        free(store->owned[i]);
    free(store);
}

/* The merge writes ordinary memory itself. Ferry's own kinds are filled by a copy, which keeps them alive if they are
 * freed meanwhile. */
static bool add_array(run_store *store, size_t index, const operand *array)
{
    const size_t bytes = array->count * array->element_bytes;
    if (bytes == 0)
        return true;
    merge_array *added = &store->merge.arrays[index];
    added->element_bytes = array->element_bytes;
    added->runs = store->owned[2 * index] = malloc(bytes);
    added->merged = array->given;
    if (parts_kind_of(array) != FERRY_MEM_HOST)
        added->merged = store->owned[2 * index + 1] = malloc(bytes);
    return added->runs && added->merged;
}

static void queue_steps(job *work, const ferry_sort_options *call, const operand *const *arrays, run_store *store)
{
    run_sorter self = {work, *call, store};
    /* The longest runs that fit, as each doubling of their number is another level of the merge. */
    ferry_pipeline_options runs = {
        .struct_size = sizeof runs, .work = sort_run, .user = &self, .chunk = call->count, .depth = 2};
    const size_t array_count = arrays[1]->count > 0 ? 2 : 1;
    for (size_t i = 0; i < array_count; i++) {
        const merge_array *array = &store->merge.arrays[i];
        job_copy(work, array->runs, arrays[i]->given, call->count * array->element_bytes);
        runs.arrays[i] =
            ferry_arg_memory(FERRY_ARG_INOUT, array->runs, FERRY_UNTYPED, array->element_bytes, call->count);
    }
    if (job_ok(work) && job_take(work, ferry_pipeline_at(work->site, work->stream, &runs)))
        job_take(work, ferry_call_at(work->site, work->stream, merge_store, store));
    for (size_t i = 0; i < array_count; i++) {
        const merge_array *array = &store->merge.arrays[i];
        if (array->merged != arrays[i]->given)
            job_copy(work, arrays[i]->given, array->merged, call->count * array->element_bytes);
    }
}

void sort_by_runs(job *work, const ferry_sort_options *call, const operand *keys, const operand *values)
{
    run_store *store = calloc(1, sizeof *store);
    if (store)
        store->merge = (merge_task){.type = call->type, .descending = call->descending, .count = call->count};
    if (!store || !add_array(store, 0, keys) || !add_array(store, 1, values)) {
        job_refuse(work, FERRY_ERR_OUT_OF_MEMORY,
                   "%s of data does not fit the device, and the host has no room for the copy that it would merge.",
                   byte_count(call->count * (keys->element_bytes + values->element_bytes)).text);
        if (store)
            free_store(store);
        return;
    }
    queue_steps(work, call, (const operand *const[]){keys, values}, store);
    if (ferry_defer_at(work->site, work->stream, free_store, store) == FERRY_OK)
        return;
    /* The wait takes the stream's failure, so that is put back. */
    job_take(work, ferry_last_status());
    const ferry_status status = ferry_wait_at(work->site, work->stream);
    free_store(store);
    ferry_fail_at(FERRY_NOWHERE, work->stream, status, "%s", ferry_last_error());
}
