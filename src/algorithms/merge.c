/* A k-way merge with a loser tree: each node keeps the loser of its comparison, so the next key costs one comparison
 * for each level. */
#include "algorithms/merge.h"
#include "algorithms/types.h"

#include "base/numbers.h"

#include <stdlib.h>
#include <string.h>

/* A run's next key. Positions order equal keys, and a run that has ended loses to every other. */
typedef struct {
    uint64_t rank;
    size_t position;
} candidate;

static const candidate ended = {UINT64_MAX, SIZE_MAX};

/* Sizes that the compiler knows make these single moves. */
static void copy_element(void *to, const void *from, size_t bytes)
{
    if (bytes == 4)
        memcpy(to, from, 4);
    else if (bytes == 8)
        memcpy(to, from, 8);
    else if (bytes == 2)
        memcpy(to, from, 2);
    else if (bytes == 1)
        memcpy(to, from, 1);
}

static uint64_t bits_at(const merge_array *keys, size_t position)
{
    union {
        uint8_t u8;
        uint16_t u16;
        uint32_t u32;
        uint64_t u64;
    } key = {.u64 = 0};
    const size_t bytes = keys->element_bytes;
    copy_element(&key, (const char *)keys->runs + position * bytes, bytes);
    return bytes == 1 ? key.u8 : bytes == 2 ? key.u16 : bytes == 4 ? key.u32 : key.u64;
}

static candidate candidate_at(const merge_task *task, size_t position)
{
    const ferry_type type = task->type;
    const uint64_t sign = (uint64_t)0x80 << 8 * (larger(task->arrays[0].element_bytes, 1) - 1);
    uint64_t rank = bits_at(&task->arrays[0], position);
    if (type_is_floating(type)) {
        const uint64_t magnitude = rank & (sign - 1);
        if (magnitude > type_bits_of_infinity(type))
            return (candidate){UINT64_MAX, position};
        rank = rank & sign ? sign - magnitude : sign + magnitude;
    } else if (type_is_signed_integer(type)) {
        rank ^= sign;
    }
    return (candidate){task->descending ? ~rank : rank, position};
}

static bool beats(candidate a, candidate b)
{
    return (a.rank < b.rank) | ((a.rank == b.rank) & (a.position < b.position));
}

/* Node n's children are 2n and 2n + 1, and the runs are the nodes from `runs` on. Returns the node's winner. */
static candidate play(const merge_task *task, candidate *losers, size_t runs, size_t node)
{
    if (node >= runs)
        return candidate_at(task, (node - runs) * task->run);
    const candidate left = play(task, losers, runs, 2 * node);
    const candidate right = play(task, losers, runs, 2 * node + 1);
    losers[node] = beats(left, right) ? right : left;
    return beats(left, right) ? left : right;
}

static void emit(const merge_task *task, size_t to, size_t from)
{
    for (const merge_array *array = task->arrays; array < task->arrays + MERGE_ARRAYS; array++) {
        const size_t bytes = array->element_bytes;
        if (bytes > 0)
            copy_element((char *)array->merged + to * bytes, (const char *)array->runs + from * bytes, bytes);
    }
}

ferry_status merge_runs(const merge_task *task)
{
    const size_t runs = divide_up(task->count, task->run);
    candidate *losers = calloc(runs, sizeof *losers);
    if (!losers)
        return ferry_set_error_at(FERRY_NOWHERE, FERRY_ERR_OUT_OF_MEMORY, "the host is out of memory");
    candidate winner = play(task, losers, runs, 1);
    for (size_t done = 0; done < task->count; done++) {
        emit(task, done, winner.position);
        const size_t run = winner.position / task->run;
        const size_t next = winner.position + 1;
        winner = next < smaller(task->count, (run + 1) * task->run) ? candidate_at(task, next) : ended;
        for (size_t node = (runs + run) / 2; node > 0; node /= 2) {
            const candidate rival = losers[node];
            const bool loses = beats(rival, winner);
            losers[node] = loses ? winner : rival;
            winner = loses ? rival : winner;
        }
    }
    free(losers);
    return FERRY_OK;
}
