/* Seeded random sequences under a small budget, against plain arrays. */
#include "managed/fixture.h"

#include <stdlib.h>
#include <string.h>

enum {
    ARRAYS = 4,
    STREAMS = 3,
    STEPS = 1500,
    BUDGET_BLOCKS = 12
};

/* The first fits the budget whole, the second does not, and the last is a mirror. */
static const size_t lengths[ARRAYS] = {2 * WORDS + 5, 30 * WORDS + 77, 5 * WORDS, 9 * WORDS + 1};

typedef struct {
    uint32_t *values;
    uint32_t *model;
    /* The stream that last used each stretch of this many words, plus 1: two streams are ordered only where they meet,
     * so they often share a page range with no order between them. */
    unsigned char *users;
} array;

enum {
    STRETCH = 1000
};

typedef struct {
    fixture on;
    ferry_stream *streams[STREAMS];
    array arrays[ARRAYS];
    bool is_explicit;
    uint64_t seed;
} world;

typedef struct {
    size_t index;
    array *in;
    size_t start;
    size_t n;
} part;

static size_t below(world *all, size_t limit)
{
    return next_random(&all->seed) % limit;
}

static bool is_mirror(size_t index)
{
    return index == ARRAYS - 1;
}

static void create_array(world *all, size_t index)
{
    array *made = &all->arrays[index];
    const size_t bytes = lengths[index] * sizeof(uint32_t);
    const size_t block_bytes = RANGE_BYTES >> below(all, 3);
    made->model = random_bytes(bytes, all->seed);
    made->users = calloc(lengths[index] / STRETCH + 1, 1);
    made->values = is_mirror(index) ? malloc(bytes)
                                    : ferry_alloc_with(all->on.device, .kind = FERRY_MEM_MANAGED, .bytes = bytes,
                                                       .block_bytes = block_bytes);
    assert_made(made->values);
    memcpy(made->values, made->model, bytes);
    if (is_mirror(index))
        assert_ok(ferry_mirror(all->on.device, .host = made->values, .bytes = bytes, .block_bytes = block_bytes));
}

static void destroy_array(world *all, size_t index)
{
    array *gone = &all->arrays[index];
    assert_ok(is_mirror(index) ? ferry_unmirror(gone->values) : ferry_free(gone->values));
    if (is_mirror(index)) {
        assert_true(memcmp(gone->values, gone->model, lengths[index] * sizeof(uint32_t)) == 0);
        free(gone->values);
    }
    free(gone->model);
    free(gone->users);
}

static part choose_part(world *all, size_t index, size_t n)
{
    if (n == 0)
        n = 1 + below(all, below(all, 2) ? 2 * WORDS : 300);
    size_t start = below(all, lengths[index] - n + 1);
    if (below(all, 3) == 0)
        start -= start % WORDS;
    return (part){index, &all->arrays[index], start, n};
}

static void claim(world *all, part used, size_t user)
{
    bool ordered[STREAMS] = {0};
    ordered[user] = true;
    for (size_t i = used.start / STRETCH; i <= (used.start + used.n - 1) / STRETCH; i++) {
        const size_t earlier = used.in->users[i];
        if (earlier != 0 && !ordered[earlier - 1]) {
            ferry_event *event = ferry_record(all->streams[earlier - 1]);
            assert_ok(ferry_after(all->streams[user], event));
            ferry_event_release(event);
            ordered[earlier - 1] = true;
        }
        used.in->users[i] = (unsigned char)(user + 1);
    }
}

/* An event may hold work back, and a fault does not wait for that. */
static void prepare_host(world *all, part used, ferry_host_use use)
{
    for (size_t i = used.start / STRETCH; i <= (used.start + used.n - 1) / STRETCH; i++) {
        if (used.in->users[i] != 0)
            assert_ok(ferry_wait(all->streams[used.in->users[i] - 1]));
    }
    if (all->is_explicit || is_mirror(used.index)) {
        /* Without faults, nothing keeps other work off the rest of the page ranges while the host has them. */
        assert_ok(ferry_device_wait(all->on.device));
        assert_ok(ferry_bring_to_host(used.in->values + used.start, used.n * sizeof(uint32_t), use));
    }
}

static void check_part(world *all, part used)
{
    prepare_host(all, used, FERRY_HOST_READS);
    assert_true(memcmp(used.in->values + used.start, used.in->model + used.start, used.n * sizeof(uint32_t)) == 0);
}

static void write_part(world *all, part used)
{
    const bool invalidates = is_mirror(used.index) && below(all, 2);
    prepare_host(all, used, invalidates ? FERRY_HOST_READS : FERRY_HOST_WRITES);
    for (size_t i = used.start; i < used.start + used.n; i++) {
        used.in->model[i] ^= (uint32_t)all->seed;
        used.in->values[i] ^= (uint32_t)all->seed;
    }
    if (invalidates)
        assert_ok(ferry_invalidate(used.in->values + used.start, used.n * sizeof(uint32_t)));
}

static void update_on_device(world *all, part used, size_t user)
{
    ferry_stream *s = all->streams[user];
    uint32_t *values = used.in->values + used.start;
    uint32_t *model = used.in->model + used.start;
    const uint32_t number = (uint32_t)next_random(&all->seed);
    const size_t way = below(all, 3);
    const bool undeclared = way == 0 && used.index == 0;
    claim(all, undeclared ? (part){0, used.in, 0, lengths[0]} : used, user);
    if (way == 0)
        assert_ok(ferry_launch(s, all->on.add, grid_for(used.n),
                               undeclared ? ferry_arg_of(values) : ferry_inout(values, used.n), number, used.n));
    else if (way == 1)
        assert_ok(ferry_launch(s, all->on.count_from, grid_for(used.n), ferry_out(values, used.n), number, used.n));
    else
        assert_ok(ferry_fill(s, values, &number, sizeof number, used.n));
    for (size_t i = 0; i < used.n; i++)
        model[i] = number + (way == 0 ? model[i] : (uint32_t)(way == 1) * (uint32_t)i);
}

static void combine_on_device(world *all, part to, size_t user)
{
    const part from = choose_part(all, below(all, ARRAYS), to.n);
    if (from.in == to.in && from.start < to.start + to.n && to.start < from.start + from.n)
        return;
    uint32_t *target = to.in->values + to.start;
    const uint32_t *source = from.in->values + from.start;
    const bool copies = below(all, 2);
    claim(all, to, user);
    claim(all, from, user);
    if (copies)
        assert_ok(ferry_copy(all->streams[user], target, source, to.n * sizeof *target));
    else
        assert_ok(ferry_launch(all->streams[user], all->on.mix_in, grid_for(to.n), ferry_inout(target, to.n),
                               ferry_in(source, to.n), to.n));
    for (size_t i = 0; i < to.n; i++)
        to.in->model[to.start + i] = (copies ? 0 : 3 * to.in->model[to.start + i]) + from.in->model[from.start + i];
}

static void take_step(world *all)
{
    const part used = choose_part(all, below(all, ARRAYS), 0);
    const size_t user = below(all, STREAMS);
    const size_t choice = below(all, 100);
    if (choice < 35) {
        update_on_device(all, used, user);
    } else if (choice < 60) {
        combine_on_device(all, used, user);
    } else if (choice < 72) {
        check_part(all, used);
    } else if (choice < 82) {
        write_part(all, used);
    } else if (choice < 92) {
        assert_ok(ferry_prefetch(all->streams[user], used.in->values + used.start, used.n * sizeof(uint32_t),
                                 below(all, 2) ? FERRY_SIDE_HOST : FERRY_SIDE_DEVICE));
    } else if (choice < 98) {
        const size_t advice = below(all, 24);
        assert_ok(ferry_hint(used.in->values, .preferred = (ferry_side)(advice % 3), .read_mostly = advice & 1,
                             .accessed_across_bus = advice >= 18));
    } else {
        destroy_array(all, used.index);
        create_array(all, used.index);
    }
}

static void run_sequences(bool is_explicit)
{
    const uint64_t seeds = getenv("FERRY_TEST_ALL") ? 12 : 3;
    for (uint64_t seed = 1; seed <= seeds; seed++) {
        world all = {.is_explicit = is_explicit, .seed = seed};
        all.on = fixture_on(ferry_open_with(.discrete = true, .memory_limit = BUDGET_BLOCKS * RANGE_BYTES,
                                            .explicit_access = is_explicit));
        for (size_t i = 0; i < STREAMS; i++)
            all.streams[i] = ferry_stream_create(all.on.device);
        for (size_t i = 0; i < ARRAYS; i++)
            create_array(&all, i);
        for (int step = 0; step < STEPS; step++)
            take_step(&all);
        for (size_t i = 0; i < ARRAYS; i++) {
            check_part(&all, (part){i, &all.arrays[i], 0, lengths[i]});
            destroy_array(&all, i);
        }
        assert_true(traffic_of(&all.on).evictions > 0);
        assert_ok(ferry_close(all.on.device));
    }
}

TEST(not_one_byte_differs_with_faults)
{
    run_sequences(false);
}

TEST(not_one_byte_differs_with_explicit_access)
{
    run_sequences(true);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(not_one_byte_differs_with_faults),
        cmocka_unit_test(not_one_byte_differs_with_explicit_access),
    };
    return RUN_TESTS(tests);
}
