#include "property/graph.h"

#include "base/numbers.h"
#include "support/testing.h"

/* Above a slab, so that copies reach the ring. */
#define LARGE (1536 * KIB)
#define SMALL (40 * KIB)

const array_plan array_plans[ARRAYS] = {
    {.kind = FERRY_MEM_HOST, .bytes = LARGE},
    {.kind = FERRY_MEM_HOST, .bytes = SMALL},
    {.kind = FERRY_MEM_HOST, .bytes = SMALL + 12, .skew = 20},
    {.kind = FERRY_MEM_HOST, .bytes = SMALL, .is_on_stack = true},
    {.kind = FERRY_MEM_PINNED, .bytes = LARGE},
    {.kind = FERRY_MEM_PINNED, .bytes = SMALL},
    {.kind = FERRY_MEM_PINNED, .bytes = SMALL, .device = 1},
    {.kind = FERRY_MEM_DEVICE, .bytes = LARGE},
    {.kind = FERRY_MEM_DEVICE, .bytes = SMALL},
    {.kind = FERRY_MEM_DEVICE, .bytes = SMALL + 4},
    {.kind = FERRY_MEM_DEVICE, .bytes = LARGE, .device = 1},
    {.kind = FERRY_MEM_DEVICE, .bytes = SMALL, .device = 1},
    {.kind = FERRY_MEM_MANAGED, .bytes = LARGE},
    {.kind = FERRY_MEM_MANAGED, .bytes = SMALL + 12, .block_bytes = 4 * KIB},
    {.kind = FERRY_MEM_MANAGED, .bytes = SMALL, .device = 1},
    {.kind = FERRY_MEM_MAPPED, .bytes = SMALL},
    {.kind = FERRY_MEM_MAPPED, .bytes = SMALL + 4, .device = 1},
    {.kind = FERRY_MEM_MIRRORED, .bytes = LARGE, .skew = 16},
    {.kind = FERRY_MEM_MIRRORED, .bytes = SMALL},
    {.kind = FERRY_MEM_MIRRORED, .bytes = SMALL + 12, .skew = 4, .block_bytes = 4 * KIB},
    {.kind = FERRY_MEM_MIRRORED, .bytes = SMALL, .skew = 16, .device = 1},
};

static bool is_launch(const step *next)
{
    return next->kind >= STEP_MIX && next->kind <= STEP_THROUGH_TABLE;
}

static bool runs_kernels(const step *next)
{
    return next->kind >= STEP_MIX && next->kind <= STEP_SUM;
}

static bool host_writes(const step *next)
{
    return next->kind == STEP_HOST_FUNCTION || next->kind == STEP_HOST_ACCESS;
}

static ferry_memory_kind kind_of(step_end end)
{
    return array_plans[end.array].kind;
}

static bool is_shipped(step_end end)
{
    return kind_of(end) == FERRY_MEM_HOST || kind_of(end) == FERRY_MEM_PINNED;
}

static bool has_real_address(step_end end)
{
    return !is_shipped(end) && kind_of(end) != FERRY_MEM_MIRRORED;
}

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
    next->row_bytes = some_size(seed, next->has_brief_input ? BRIEF_BYTES : room);
    if (next->kind == STEP_STRIDED_COPY) {
        next->slices = 1 + below(seed, 3);
        next->rows = 1 + below(seed, 40);
        next->row_bytes = larger(1, next->row_bytes / next->slices / next->rows);
    } else if (next->kind == STEP_FILL) {
        next->value_bytes = below(seed, 2) ? (size_t)1 << below(seed, 8) : 1 + below(seed, FERRY_MAX_FILL_VALUE);
        next->row_bytes = round_up(next->row_bytes, next->value_bytes);
    } else if (runs_kernels(next)) {
        next->row_bytes = round_up(next->row_bytes, sizeof(uint32_t));
    } else if (next->kind == STEP_REALLOCATE) {
        next->value_bytes = sizeof(uint32_t);
        next->row_bytes = array_plans[next->to.array].bytes;
    }
}

/* With a neighbour, the end begins where that one stops. */
static bool place(const step *next, step_end *end, const step_end *neighbour, uint64_t *seed)
{
    const bool has_gaps = next->kind == STEP_STRIDED_COPY;
    const size_t row_bytes = next->kind == STEP_SUM && end == &next->to ? sizeof(uint32_t) : next->row_bytes;
    end->row_pitch = row_bytes + (has_gaps ? below(seed, 2) * below(seed, 64) : 0);
    end->slice_pitch = next->rows * end->row_pitch + (has_gaps ? below(seed, 2) * below(seed, 200) : 0);
    end->span = (next->slices - 1) * end->slice_pitch + (next->rows - 1) * end->row_pitch + row_bytes;
    end->is_bare = is_launch(next) && !is_shipped(*end) && below(seed, 3) == 0;
    const size_t bytes = array_plans[end->array].bytes;
    if (end->span > bytes)
        return false;
    /* Aligned places open other paths: the driver's own fill, and host memory that is used in place. */
    const size_t alignments[] = {runs_kernels(next) ? sizeof(uint32_t) : 1, 128, 16 * KIB};
    const size_t alignment = alignments[below(seed, COUNT_OF(alignments))];
    end->offset = neighbour ? round_up(neighbour->offset + neighbour->span, alignments[0])
                            : below(seed, bytes - end->span + 1) / alignment * alignment;
    return end->offset + end->span <= bytes;
}

static bool share_array(step_end a, step_end b)
{
    return a.array == b.array && a.span > 0 && b.span > 0;
}

static bool ends_overlap(step_end a, step_end b)
{
    return share_array(a, b) && ranges_overlap(a.offset, a.span, b.offset, b.span);
}

static bool kernel_reaches(const step *launch, step_end end)
{
    return end.span == 0 || is_shipped(end) || array_plans[end.array].device == launch->stream % DEVICES;
}

static bool is_valid(const step *next)
{
    if (runs_kernels(next) && !(kernel_reaches(next, next->to) && kernel_reaches(next, next->from)))
        return false;
    if (host_writes(next))
        return kind_of(next->to) != FERRY_MEM_DEVICE;
    if (next->kind == STEP_REALLOCATE)
        return kind_of(next->to) != FERRY_MEM_HOST;
    if (next->kind == STEP_THROUGH_TABLE && !(has_real_address(next->to) && has_real_address(next->from)))
        return false;
    if (next->kind == STEP_PREFETCH)
        return kind_of(next->from) >= FERRY_MEM_MANAGED && kernel_reaches(next, next->from);
    return !ends_overlap(next->to, next->from) && (next->kind != STEP_SCRIBBLE || is_shipped(next->from));
}

static bool try_step(step *next, step_kind kind, const step *previous, uint64_t *seed)
{
    *next = (step){.kind = kind};
    next->stream = (unsigned)below(seed, STREAMS);
    next->thread = (unsigned)below(seed, THREADS);
    next->salt = (uint32_t)next_random(seed);
    next->has_brief_input = (kind == STEP_COPY || kind == STEP_MIX || kind == STEP_MAP) && below(seed, 8) == 0;
    const step_end *neighbour = previous && previous->stream != next->stream ? &previous->to : NULL;
    next->to.array = neighbour ? neighbour->array : (unsigned)below(seed, ARRAYS);
    const bool reads = kind != STEP_FILL && kind <= STEP_PREFETCH && !next->has_brief_input;
    next->from.array = reads ? (unsigned)below(seed, ARRAYS) : next->to.array;
    next->waits_on_host = below(seed, 12) == 0 || step_is_immediate(next);
    choose_shape(next, seed);
    return (kind == STEP_PREFETCH || place(next, &next->to, neighbour, seed)) &&
           (!reads || place(next, &next->from, NULL, seed)) && is_valid(next);
}

static step_kind choose_kind(uint64_t *seed)
{
    /* Fills are rare, since they wipe out the evidence of earlier steps. */
    static const size_t percent[STEP_KINDS] = {
        [STEP_COPY] = 23,         [STEP_STRIDED_COPY] = 10, [STEP_FILL] = 6,     [STEP_MIX] = 17,
        [STEP_THROUGH_TABLE] = 6, [STEP_ASSIGN] = 5,        [STEP_SCRIBBLE] = 2, [STEP_MAP] = 5,
        [STEP_PREFIX_SUM] = 3,    [STEP_SUM] = 3,           [STEP_PREFETCH] = 4, [STEP_HOST_FUNCTION] = 8,
        [STEP_HOST_ACCESS] = 3,   [STEP_REALLOCATE] = 5,
    };
    step_kind kind = STEP_COPY;
    for (size_t left = below(seed, 100); left >= percent[kind]; kind++)
        left -= percent[kind];
    return kind;
}

void graph_generate(graph *made, uint64_t seed)
{
    for (size_t i = 0; i < STEPS; i++) {
        step *next = &made->steps[i];
        const step_kind kind = choose_kind(&seed);
        while (!try_step(next, kind, i > 0 && below(&seed, 2) ? next - 1 : NULL, &seed))
            continue;
        next->is_followed = kind == STEP_HOST_FUNCTION;
        bool follows[STREAMS] = {false};
        for (size_t j = i; j-- > 0;) {
            step *earlier = &made->steps[j];
            if (earlier->stream != next->stream && !follows[earlier->stream] && step_conflicts(earlier, next))
                earlier->is_followed = follows[earlier->stream] = true;
        }
    }
}

static bool remakes_mirror(const step *next)
{
    return next->kind == STEP_REALLOCATE && kind_of(next->to) == FERRY_MEM_MIRRORED;
}

bool step_is_immediate(const step *done)
{
    return done->kind == STEP_HOST_ACCESS || remakes_mirror(done);
}

/* The host shares no mirror with commands, as Ferry cannot see when it writes. Nor does it share an allocation with a
 * bare pointer, which may have all of it copied there and back. */
static bool excludes(const step *host, step_end end)
{
    return host_writes(host) && share_array(host->to, end) && (kind_of(end) == FERRY_MEM_MIRRORED || end.is_bare);
}

bool step_conflicts(const step *earlier, const step *later)
{
    /* A new allocation is other memory than the old, so it waits for nothing. */
    if (later->kind == STEP_REALLOCATE && !remakes_mirror(later))
        return false;
    if (earlier->kind == STEP_PREFETCH || later->kind == STEP_PREFETCH)
        return false;
    return ends_overlap(earlier->to, later->to) || ends_overlap(earlier->to, later->from) ||
           ends_overlap(earlier->from, later->to) || excludes(earlier, later->to) || excludes(earlier, later->from) ||
           excludes(later, earlier->to) || excludes(later, earlier->from);
}

bool step_could_write_input(const step *writer, const step *reader)
{
    return writer->kind == STEP_HOST_FUNCTION && reader->has_brief_input;
}

bool step_is_queued_in_order(const step *earlier, const step *later)
{
    const bool shares_array = share_array(earlier->to, later->to) || share_array(earlier->to, later->from) ||
                              share_array(earlier->from, later->to);
    return (shares_array && (earlier->kind == STEP_REALLOCATE || later->kind == STEP_REALLOCATE)) ||
           step_could_write_input(earlier, later) || step_could_write_input(later, earlier) ||
           step_conflicts(earlier, later);
}
