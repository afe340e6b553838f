/* Warps and barriers as real programs use them. What random_kernels.py covers is left out. */
#include "testing.h"

enum {
    THREADS = 64,
    RESULTS = 11
};

#pragma clang diagnostic ignored "-Wsometimes-uninitialized"
__global__ void together(long long *out, int *tickets)
{
    const int t = threadIdx.x;
    long long *mine = out + RESULTS * t;
    mine[0] = __shfl_up_sync(~0u, (long long)t << 32 | t, 3, 16);
    mine[1] = (long long)__shfl_xor_sync(~0u, t + 1e10, 17);
    mine[2] = __match_any_sync(~0u, (long long)(t % 2) << 32 | t % 32 / 16);
    int are_same = 0;
    mine[3] = __match_all_sync(~0u, t / 48, &are_same) + 2ll * are_same;
    mine[4] = __any_sync(~0u, t == 40) + 2 * __all_sync(~0u, t < 40);
    mine[5] = __reduce_min_sync(~0u, 5 - t);
    mine[6] = __reduce_max_sync(~0u, 5 - t);
    mine[7] = __reduce_and_sync(~0u, (unsigned)t);
    mine[8] = __syncthreads_or(t == 3) + 2 * __syncthreads_and(t != 3);
    mine[9] = __activemask();
    int ticket; /* which the other lanes pass on unset, as programs do */
    if (t % 32 == 0)
        ticket = atomicAdd(tickets + t / 32, 1);
    mine[10] = __shfl_sync(~0u, ticket, 0);
}

TEST(every_operation_works_in_whole_warps)
{
    device_array<long long> out(RESULTS * THREADS);
    device_array<int> tickets(std::vector<int>{7, 7 + 32});
    together<<<1, THREADS>>>(out, tickets);
    assert_true(tickets.read() == std::vector<int>({8, 8 + 32}));
    const std::vector<long long> found = out.read();
    for (int t = 0; t < THREADS; t++) {
        const long long below = t % 16 < 3 ? t : t - 3;
        const int first = t / 32 * 32;
        const long long expected[RESULTS] = {below << 32 | below,
                                             10000000000 + (t ^ 17),
                                             0x5555ll << (t % 2 + t % 32 / 16 * 16),
                                             first ? 0 : 0xFFFFFFFFll + 2,
                                             first ? 1 : 2,
                                             5 - first - 31,
                                             5 - first,
                                             first,
                                             1,
                                             0xFFFFFFFF,
                                             7 + first};
        for (int i = 0; i < RESULTS; i++)
            assert_int_equal(found[RESULTS * t + i], expected[i]);
    }
}

/* As it was written before __syncwarp. */
__global__ void in_lockstep(int *sums, int *scans, int count)
{
    __shared__ int partial[THREADS];
    __shared__ volatile int running[THREADS];
    const int t = threadIdx.x;
    partial[t] = t * t;
    if (t >= count)
        return;
    __syncthreads();
    if (t < 32) {
        volatile int *words = partial;
        for (int step = 32; step > 0; step /= 2)
            if (t < step)
                words[t] += words[t + step];
        sums[t] = words[0];
    }
    running[t] = t;
    for (int step = 1; step < 32; step *= 2)
        if (t % 32 >= step)
            running[t] += running[t - step];
    scans[t] = running[t];
}

TEST(volatile_shared_memory_keeps_a_warp_in_step)
{
    device_array<int> sums(32), scans(THREADS);
    in_lockstep<<<1, THREADS>>>(sums, scans, 60);
    for (const int sum : sums.read())
        assert_int_equal(sum, 63 * 64 * 127 / 6);
    const std::vector<int> found = scans.read();
    for (int t = 0; t < THREADS; t++)
        assert_int_equal(found[t], t < 60 ? (t + t / 32 * 32) * (t % 32 + 1) / 2 : 0);
}

/* The same without volatile: a race, but many programs have it. */
__global__ void unmarked(int *out)
{
    __shared__ int sums[2][32], tiles[THREADS / 8][8][8];
    const int t = threadIdx.x, warp = t / 32, lane = t % 32;
    sums[warp][lane] = t;
    if (lane < 16)
        sums[warp][lane] += sums[warp][lane + 16];
    for (int step = 8; step > 0; step /= 2)
        if (lane < step)
            sums[warp][lane] += sums[warp][lane + step];
    out[t] = sums[warp][0];
    for (int row = 0; row < 8; row++)
        tiles[t / 8][row][t % 8] = t * row;
    for (int column = 0; column < 8; column++)
        out[THREADS + t] += tiles[t / 8][t % 8][column];

    __shared__ unsigned bins[2][32], tickets[2], total[2];
    bins[warp][lane] = 0;
    atomicAdd(&bins[warp][31 - lane / 2], 1);
    out[2 * THREADS + t] = bins[warp][lane];
    if (lane == 31)
        tickets[warp] = total[warp] = 0;
    atomicInc(&tickets[warp], 100);
    out[3 * THREADS + t] = tickets[warp];
    __syncthreads();
    atomicAdd(&total[warp], 2);
    out[4 * THREADS + t] = *(volatile unsigned *)&total[warp];
}

TEST(reading_a_neighbours_shared_memory_keeps_a_warp_in_step)
{
    device_array<int> out(5 * THREADS);
    unmarked<<<1, THREADS>>>(out);
    const std::vector<int> found = out.read();
    for (int t = 0; t < THREADS; t++) {
        assert_int_equal(found[t], 31 * 16 + t / 32 * 32 * 32);
        assert_int_equal(found[THREADS + t], t % 8 * (t / 8 * 64 + 28));
        assert_int_equal(found[2 * THREADS + t], t % 32 < 16 ? 0 : 2);
        assert_int_equal(found[3 * THREADS + t], 32);
        assert_int_equal(found[4 * THREADS + t], 64);
    }
}

/* The same races through global memory: a reduction in place, and a first lane that gathers what the others wrote. */
__global__ void unmarked_global(int *marked, int *plain, int *gathered, int count)
{
    const int t = threadIdx.x;
    if (t < 32) {
        volatile int *words = marked + blockIdx.x * 64;
        words[t] += words[t + 32];
        words[t] += words[t + 16];
        words[t] += words[t + 8];
    }
    for (int step = 16; step > 0; step /= 2)
        if (t < step)
            plain[t] += plain[t + step];
    for (int i = t; i < count; i += blockDim.x)
        gathered[i] = i * i;
    if (t == 0)
        for (int i = 0; i < count; i++)
            gathered[count] += gathered[i];
}

TEST(reading_a_neighbours_global_memory_keeps_a_warp_in_step)
{
    device_array<int> marked(std::vector<int>(64, 1)), plain(std::vector<int>(32, 1)), gathered(21);
    unmarked_global<<<1, THREADS>>>(marked, plain, gathered, 20);
    assert_int_equal(marked.read()[0], 8);
    assert_int_equal(plain.read()[0], 32);
    assert_int_equal(gathered.read()[20], 19 * 20 * 39 / 6);
}

__global__ void apart(int *out, int *count)
{
    __shared__ int is_ready;
    const int t = threadIdx.x;
    if (t == 0)
        is_ready = 0;
    __syncthreads();

    /* The first warp waits for the second, which a CPU runs later. */
    if (t == THREADS - 1)
        atomicExch(&is_ready, 1);
    for (int tries = 0; t < 32 && tries < 1000000 && !atomicAdd(&is_ready, 0);)
        tries++;
    out[t] = t >= 32 || atomicAdd(&is_ready, 0);

    /* One lane reserves room for those that are here. */
    if (t % 3 == 0) {
        const unsigned here = __activemask();
        const int leader = __ffs(here) - 1;
        const int first = __shfl_sync(here, t % 32 == leader ? atomicAdd(count, __popc(here)) : 0, leader);
        out[THREADS + first + __popc(here & ((1u << t % 32) - 1))] = t;
    }

    /* Lanes may meet at different places. */
    if (t % 2)
        out[2 * THREADS + t] = __shfl_xor_sync(~0u, t, 1);
    else
        out[2 * THREADS + t] = -__shfl_xor_sync(~0u, 2 * t, 1);
}

TEST(lanes_that_part_still_meet)
{
    device_array<int> out(3 * THREADS), count(1);
    apart<<<1, THREADS>>>(out, count);
    const std::vector<int> found = out.read();
    int sum = 0;
    for (int t = 0; t < THREADS; t++) {
        assert_int_equal(found[t], 1);
        sum += found[THREADS + t];
        assert_int_equal(found[2 * THREADS + t], t % 2 ? 2 * (t - 1) : -(t + 1));
    }
    assert_int_equal(count.read()[0], 22);
    assert_int_equal(sum, 3 * 21 * 22 / 2);
}

/* Each thread waits for the next, as in a triangular solver that has no barriers. */
__global__ void chained(int *depths)
{
    const int t = threadIdx.x;
    for (int tries = 0, below = 0; !below && tries < 100000; tries++) {
        below = t == THREADS - 1 ? -1 : atomicAdd(&depths[t + 1], 0);
        if (below)
            atomicMax(&depths[t], max(below, 0) + 1);
    }
}

TEST(a_thread_may_spin_until_another_of_its_block_writes)
{
    device_array<int> depths(THREADS);
    chained<<<1, THREADS>>>(depths);
    const std::vector<int> found = depths.read();
    for (int t = 0; t < THREADS; t++)
        assert_int_equal(found[t], THREADS - t);
}

enum {
    WAIT_KINDS = 7
};

/* In each row of `turns`, a thread waits in another way for the next. One that gives up breaks the chain. */
__global__ void take_turns(int *turns, int one)
{
    const int t = threadIdx.x, mine = THREADS - t, limit = 20000;
    int *next = turns + t + 1;
    const auto is_set = [&] { return *(volatile int *)next != 0; };
    const auto pass_on = [&] {
        atomicExch(next - 1, t == THREADS - 1 ? 1 : atomicAdd(next, 0) + 1);
        next += THREADS;
    };
    const int first = t == THREADS - 1 ? limit : 0;

    for (int tries = first, seen = 0; seen < one && tries < limit; tries++)
        if (is_set())
            atomicAdd(next, 0 * seen++); /* which keeps the branch from becoming a select */
    pass_on();
    for (int tries = first; tries < limit; tries++) {
        if (is_set()) {
            atomicAdd(next, 0);
            if (one)
                break;
        }
    }
    pass_on();
    for (int tries = first, seen = 0; seen < one && tries < limit; tries++)
        for (seen = 0; seen < one && is_set();)
            seen++;
    pass_on();
    int found[4] = {};
    for (int tries = first; !found[one] && tries < limit; tries++)
        found[one * one] = is_set();
    pass_on();
    for (int tries = first; tries < limit && atomicCAS(next, mine - 1, mine - 1) != mine - 1;)
        tries++;
    pass_on();
    for (int tries = first; tries < limit && atomicCAS((unsigned short *)next, mine - 1, mine - 1) != mine - 1;)
        tries++;
    pass_on();
    for (int tries = first; tries < limit && !*next; tries++)
        __threadfence();
    pass_on();
}

TEST(a_thread_may_wait_for_a_later_one_in_any_way)
{
    if (getenv("OCLGRIND_DATA_RACES")) /* which would rightly report the plain loads */
        skip();
    device_array<int> turns(WAIT_KINDS * THREADS);
    take_turns<<<1, THREADS>>>(turns, 1);
    const std::vector<int> found = turns.read();
    for (int i = 0; i < WAIT_KINDS * THREADS; i++)
        if (found[i] != THREADS - i % THREADS)
            fail_with("thread %d found %d in wait %d", i % THREADS, found[i], i / THREADS);
}

/* Those that see the flag leave. Any number may, but each that stays must be counted once. */
__global__ void search(int *is_found, int *stayed)
{
    if (*is_found)
        return;
    atomicExch(is_found, 1);
    atomicAdd(&stayed[0], 1);
    __syncthreads();
    atomicAdd(&stayed[1], 1);
}

TEST(threads_may_see_a_flag_change_before_a_barrier)
{
    if (getenv("OCLGRIND_DATA_RACES")) /* which would rightly report it */
        skip();
    device_array<int> is_found(1), stayed(2);
    search<<<1, THREADS>>>(is_found, stayed);
    const std::vector<int> counts = stayed.read();
    assert_in_range(counts[0], 1, THREADS);
    assert_int_equal(counts[1], counts[0]);
}

__global__ void branch_after_barrier(unsigned *out)
{
    const unsigned all = blockIdx.x, thread = threadIdx.x;
    unsigned *mine = out + 2 * (all * blockDim.x + thread);
    if (all & 1) {
        if (thread < 2)
            mine[0] += 3;
    } else {
        __syncthreads();
        for (unsigned k = 0; k < all % 5; k++)
            if (thread & 1)
                mine[0] += 5;
    }
    for (unsigned k = 0; k < all % 4; k++)
        if (thread & 2)
            mine[1] += k;
}

TEST(threads_keep_their_own_branches_after_a_conditional_barrier)
{
    const unsigned blocks = 24, threads = 8;
    device_array<unsigned> out(2 * blocks * threads);
    branch_after_barrier<<<blocks, threads>>>(out);
    const std::vector<unsigned> found = out.read();
    for (unsigned i = 0; i < blocks * threads; i++) {
        const unsigned all = i / threads, thread = i % threads, rounds = all % 4;
        assert_int_equal(found[2 * i], all & 1 ? (thread < 2) * 3 : (thread & 1) * 5 * (all % 5));
        assert_int_equal(found[2 * i + 1], thread & 2 ? rounds * (rounds - 1) / 2 : 0);
    }
}

__host__ __device__ unsigned collatz_steps(unsigned value)
{
    unsigned steps = 0;
    do {
        value = value & 1 ? 3 * value + 1 : value / 2;
        steps++;
    } while (value != 1);
    return steps;
}

__global__ void count_before_barrier(unsigned *out)
{
    const unsigned steps = collatz_steps(threadIdx.x + 2);
    __syncthreads();
    out[threadIdx.x] = steps;
}

TEST(threads_keep_their_own_loop_counters_across_a_barrier)
{
    const unsigned threads = 8;
    device_array<unsigned> out(threads);
    count_before_barrier<<<1, threads>>>(out);
    const std::vector<unsigned> found = out.read();
    for (unsigned i = 0; i < threads; i++)
        assert_int_equal(found[i], collatz_steps(i + 2));
}

__global__ void join_after_barrier(unsigned *out)
{
    __shared__ unsigned threads[8];
    unsigned kept = 0;
    if (blockIdx.x > 0) {
        threads[threadIdx.x] = threadIdx.x;
        __syncthreads();
        kept = threads[3];
        __syncthreads();
    }
    threads[threadIdx.x] = kept + 1;
    __syncthreads();
    out[blockIdx.x * blockDim.x + threadIdx.x] = kept + threads[0];
}

TEST(a_value_may_enter_a_join_straight_from_a_barrier)
{
    const unsigned threads = 8;
    device_array<unsigned> out(2 * threads);
    join_after_barrier<<<2, threads>>>(out);
    const std::vector<unsigned> found = out.read();
    for (unsigned i = 0; i < 2 * threads; i++)
        assert_int_equal(found[i], i < threads ? 1 : 7);
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(every_operation_works_in_whole_warps),
        cmocka_unit_test(volatile_shared_memory_keeps_a_warp_in_step),
        cmocka_unit_test(reading_a_neighbours_shared_memory_keeps_a_warp_in_step),
        cmocka_unit_test(reading_a_neighbours_global_memory_keeps_a_warp_in_step),
        cmocka_unit_test(threads_may_see_a_flag_change_before_a_barrier),
        cmocka_unit_test(threads_keep_their_own_branches_after_a_conditional_barrier),
        cmocka_unit_test(threads_keep_their_own_loop_counters_across_a_barrier),
        cmocka_unit_test(a_value_may_enter_a_join_straight_from_a_barrier),
        cmocka_unit_test(lanes_that_part_still_meet),
        cmocka_unit_test(a_thread_may_spin_until_another_of_its_block_writes),
        cmocka_unit_test(a_thread_may_wait_for_a_later_one_in_any_way),
    };
    return RUN_TESTS(tests);
}
