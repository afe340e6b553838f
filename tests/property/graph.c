#include "property/graph.h"

#include "base/numbers.h"
#include "support/testing.h"

#include <string.h>

/* Above a slab, so that copies reach the ring. */
#define LARGE (1536 * KIB)
#define SMALL (40 * KIB)

const array_plan array_plans[ARRAYS] = {
    {FERRY_MEM_HOST, 0, LARGE},    {FERRY_MEM_HOST, 0, SMALL},    {FERRY_MEM_HOST, 0, SMALL},
    {FERRY_MEM_PINNED, 0, LARGE},  {FERRY_MEM_PINNED, 0, SMALL},  {FERRY_MEM_PINNED, 1, SMALL},
    {FERRY_MEM_DEVICE, 0, LARGE},  {FERRY_MEM_DEVICE, 0, SMALL},  {FERRY_MEM_DEVICE, 0, SMALL},
    {FERRY_MEM_DEVICE, 1, LARGE},  {FERRY_MEM_DEVICE, 1, SMALL},  {FERRY_MEM_DEVICE, 1, SMALL},
    {FERRY_MEM_MANAGED, 0, LARGE}, {FERRY_MEM_MANAGED, 1, SMALL}, {FERRY_MEM_MAPPED, 0, SMALL},
};

static size_t below(uint64_t *seed, size_t limit)
{
    return (size_t)(next_random(seed) % limit);
}

/* From 1 to `most`: nearly all of it as often as any order of magnitude. */
static size_t some_size(uint64_t *seed, size_t most)
{
    if (below(seed, 3) == 0)
        return most - below(seed, most / 4 + 1);
    return 1 + below(seed, larger(1, most >> below(seed, log2_down(most) + 1)));
}

static void choose_shape(step *next, uint64_t *seed)
{
    const size_t room = smaller(array_plans[next->to.array].bytes, array_plans[next->from.array].bytes);
    next->rows = next->slices = 1;
    next->row_bytes = some_size(seed, room);
    if (next->kind == STEP_STRIDED_COPY) {
        next->slices = 1 + below(seed, 3);
        next->rows = 1 + below(seed, 40);
        next->row_bytes = larger(1, next->row_bytes / next->slices / next->rows);
    } else if (next->kind == STEP_FILL) {
        next->value_bytes = below(seed, 2) ? (size_t)1 << below(seed, 8) : 1 + below(seed, FERRY_MAX_FILL_VALUE);
        next->row_bytes = round_up(next->row_bytes, next->value_bytes);
    } else if (next->kind == STEP_LAUNCH) {
        next->row_bytes = round_up(next->row_bytes, sizeof(uint32_t));
    } else if (next->kind == STEP_REALLOCATE) {
        next->value_bytes = sizeof(uint32_t);
        next->row_bytes = array_plans[next->to.array].bytes;
    }
}

static bool place(const step *next, step_end *end, uint64_t *seed)
{
    const bool has_gaps = next->kind == STEP_STRIDED_COPY;
    end->row_pitch = next->row_bytes + (has_gaps ? below(seed, 2) * below(seed, 64) : 0);
    end->slice_pitch = next->rows * end->row_pitch + (has_gaps ? below(seed, 2) * below(seed, 200) : 0);
    end->span = (next->slices - 1) * end->slice_pitch + (next->rows - 1) * end->row_pitch + next->row_bytes;
    const size_t bytes = array_plans[end->array].bytes;
    if (end->span > bytes)
        return false;
    /* Aligned places open other paths: the driver's own fill, and host memory that is used in place. */
    const size_t alignments[] = {next->kind == STEP_LAUNCH ? sizeof(uint32_t) : 1, 128, 16 * KIB};
    const size_t alignment = alignments[below(seed, COUNT_OF(alignments))];
    end->offset = below(seed, bytes - end->span + 1) / alignment * alignment;
    return true;
}

static bool ends_overlap(step_end a, step_end b)
{
    return a.array == b.array && a.span > 0 && b.span > 0 && ranges_overlap(a.offset, a.span, b.offset, b.span);
}

static bool kernel_reaches(const step *launch, step_end end)
{
    const array_plan plan = array_plans[end.array];
    return plan.kind == FERRY_MEM_HOST || plan.kind == FERRY_MEM_PINNED || plan.device == launch->stream % DEVICES;
}

static bool is_valid(const step *next)
{
    const ferry_memory_kind kind = array_plans[next->to.array].kind;
    if (next->kind == STEP_LAUNCH && !(kernel_reaches(next, next->to) && kernel_reaches(next, next->from)))
        return false;
    /* Ferry cannot know what a host function touches, so a free would not wait for it. */
    if (next->kind == STEP_HOST_FUNCTION)
        return kind == FERRY_MEM_HOST;
    if (next->kind == STEP_REALLOCATE)
        return kind != FERRY_MEM_HOST;
    return !ends_overlap(next->to, next->from);
}

static bool try_step(step *next, step_kind kind, uint64_t *seed)
{
    *next = (step){.kind = kind};
    next->stream = (unsigned)below(seed, STREAMS);
    next->thread = (unsigned)below(seed, THREADS);
    next->salt = (uint32_t)next_random(seed);
    next->waits_on_host = below(seed, 12) == 0;
    next->to.array = (unsigned)below(seed, ARRAYS);
    const bool reads = kind == STEP_COPY || kind == STEP_STRIDED_COPY || kind == STEP_LAUNCH;
    next->from.array = reads ? (unsigned)below(seed, ARRAYS) : next->to.array;
    choose_shape(next, seed);
    return place(next, &next->to, seed) && (!reads || place(next, &next->from, seed)) && is_valid(next);
}

void graph_generate(graph *made, uint64_t seed)
{
    /* Fills are rare, since they wipe out the evidence of earlier steps. */
    static const step_kind mix[] = {STEP_COPY,   STEP_COPY,   STEP_COPY,          STEP_COPY,         STEP_COPY,
                                    STEP_COPY,   STEP_COPY,   STEP_STRIDED_COPY,  STEP_STRIDED_COPY, STEP_STRIDED_COPY,
                                    STEP_LAUNCH, STEP_LAUNCH, STEP_LAUNCH,        STEP_LAUNCH,       STEP_LAUNCH,
                                    STEP_FILL,   STEP_FILL,   STEP_HOST_FUNCTION, STEP_REALLOCATE};
    for (size_t i = 0; i < STEPS; i++) {
        step *next = &made->steps[i];
        const step_kind kind = mix[below(&seed, COUNT_OF(mix))];
        while (!try_step(next, kind, &seed))
            continue;
        bool follows[STREAMS] = {false};
        for (size_t j = i; j-- > 0;) {
            step *earlier = &made->steps[j];
            if (earlier->stream != next->stream && !follows[earlier->stream] && step_conflicts(earlier, next))
                earlier->is_followed = follows[earlier->stream] = true;
        }
    }
}

/* The new allocation is other memory than the old, so it waits for nothing. */
bool step_conflicts(const step *earlier, const step *later)
{
    return later->kind != STEP_REALLOCATE &&
           (ends_overlap(earlier->to, later->to) || ends_overlap(earlier->to, later->from) ||
            ends_overlap(earlier->from, later->to));
}

bool step_shares_lifetime(const step *earlier, const step *later)
{
    return (earlier->kind == STEP_REALLOCATE || later->kind == STEP_REALLOCATE) &&
           (earlier->to.array == later->to.array || earlier->to.array == later->from.array ||
            earlier->from.array == later->to.array);
}

void step_value(const step *fill, unsigned char *value)
{
    uint64_t seed = fill->salt;
    for (size_t i = 0; i < fill->value_bytes; i++)
        value[i] = (unsigned char)next_random(&seed);
}

void step_scramble(const step *call, unsigned char *to)
{
    for (size_t i = 0; i < call->row_bytes; i++)
        to[i] = (unsigned char)(to[i] * 5U + call->salt);
}

static void mix_words(const step *launch, unsigned char *to, const unsigned char *from)
{
    for (size_t at = 0; at < launch->row_bytes; at += sizeof(uint32_t)) {
        uint32_t words[2];
        memcpy(&words[0], to + at, sizeof *words);
        memcpy(&words[1], from + at, sizeof *words);
        words[0] = words[0] * 3 + (words[1] ^ launch->salt);
        memcpy(to + at, &words[0], sizeof *words);
    }
}

static void fill_with_value(const step *fill, unsigned char *to)
{
    step_value(fill, to);
    for (size_t done = fill->value_bytes; done < fill->row_bytes; done *= 2)
        memcpy(to + done, to, smaller(done, fill->row_bytes - done));
}

static size_t row_at(const step *copy, step_end end, size_t row)
{
    return row / copy->rows * end.slice_pitch + row % copy->rows * end.row_pitch;
}

void step_apply(const step *done, unsigned char *const *arrays)
{
    unsigned char *to = arrays[done->to.array] + done->to.offset;
    const unsigned char *from = arrays[done->from.array] + done->from.offset;
    if (done->kind == STEP_LAUNCH) {
        mix_words(done, to, from);
    } else if (done->kind == STEP_HOST_FUNCTION) {
        step_scramble(done, to);
    } else if (done->value_bytes > 0) {
        fill_with_value(done, to);
    } else {
        for (size_t row = 0; row < done->rows * done->slices; row++)
            memcpy(to + row_at(done, done->to, row), from + row_at(done, done->from, row), done->row_bytes);
    }
}
