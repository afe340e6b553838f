/* What random_kernels.py makes its kernels of, and a block of threads on the host to compare them with. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <ucontext.h>

#include <functional>
#include <vector>

#define BOTH __host__ __device__ inline
#pragma clang diagnostic ignored "-Weverything"

enum {
    THREADS = 72, /* so the last warp is short */
    BLOCKS = 3,
    WORDS = 8 /* of each kind of memory, for each thread */
};

struct alignas(16) quad {
    uint32_t words[4];
};

struct two {
    int16_t first;
    double second;
};

struct mixed {
    struct {
        int low : 5;
        unsigned middle : 11;
        int high : 7;
    } bits;
    struct __attribute__((packed)) {
        uint8_t narrow;
        uint32_t word;
        int64_t wide;
    } packed;
    two pair;
};

static constexpr uint16_t weights[8] = {3, 1, 4, 1, 5, 9, 2, 65535};

BOTH uint32_t mix(uint32_t value)
{
    value *= 0x9E3779B1;
    return value >> 13;
}

BOTH two swapped(two pair, int16_t other)
{
    if (other & 1)
        return {(int16_t)pair.second, (double)other};
    return pair;
}

template <class A, class B> BOTH void exchange_values(A &a, B &b)
{
    const A old = a;
    a = b;
    b = old;
}

template <class T, char OPERATION> BOTH uint64_t checked(T a, T b)
{
    T result;
    const bool overflows = OPERATION == '+'   ? __builtin_add_overflow(a, b, &result)
                           : OPERATION == '-' ? __builtin_sub_overflow(a, b, &result)
                                              : __builtin_mul_overflow(a, b, &result);
    return (uint64_t)result * 2 + overflows;
}

template <class T> BOTH int exponent_and_fraction(T value)
{
    int exponent;
    const T fraction = sizeof(T) == 4 ? __builtin_frexpf(value, &exponent) : __builtin_frexp(value, &exponent);
    return (int)(fraction * 4096) * 32 + exponent;
}

template <class T> BOTH T read(const uint32_t *words, uint32_t at)
{
    T value;
    __builtin_memcpy(&value, (const char *)words + at % 24, sizeof value);
    return value;
}

template <class T> BOTH void write(uint32_t *words, uint32_t at, T value)
{
    __builtin_memcpy((T *)words + at % (4 * WORDS / sizeof value), &value, sizeof value);
}

struct device_block {
    uint32_t t;
    uint32_t *slots;

    template <int LANES> __device__ uint32_t mask() const
    {
        return LANES == 32 ? ~0u : 0xFFu << (t & 24);
    }

    /* What a lane that has ended gives is not defined. */
    template <int LANES> __device__ uint32_t if_present(uint32_t value, uint32_t lane) const
    {
        return __ballot_sync(mask<LANES>(), 1) >> lane & 1 ? value : 0;
    }

    __device__ uint32_t pass(uint32_t value, uint32_t by) const
    {
        slots[t] = value;
        __syncthreads();
        value = slots[(t + by) % THREADS];
        __syncthreads();
        return value;
    }

    template <int LANES> __device__ uint32_t pass_in_warp(uint32_t value) const
    {
        slots[t] = value;
        __syncwarp(mask<LANES>());
        value = slots[t ^ 5];
        __syncwarp(mask<LANES>());
        return value;
    }

    __device__ uint32_t count(bool holds) const
    {
        return __syncthreads_count(holds);
    }

    template <int LANES> __device__ uint32_t shuffle(uint32_t value, uint32_t lane) const
    {
        value = __shfl_sync(mask<LANES>(), value, lane % LANES, LANES);
        return if_present<LANES>(value, t % 32 / LANES * LANES + lane % LANES);
    }

    template <int LANES> __device__ uint32_t shuffle_down(uint32_t value, uint32_t by) const
    {
        value = __shfl_down_sync(mask<LANES>(), value, by, LANES);
        return if_present<LANES>(value, t % 32 + (t % LANES + by < LANES ? by : 0));
    }

    template <int LANES> __device__ uint32_t ballot(bool holds) const
    {
        return __ballot_sync(mask<LANES>(), holds);
    }

    template <int LANES> __device__ uint32_t add(uint32_t value) const
    {
        return __reduce_add_sync(mask<LANES>(), value);
    }
};

/* The host's threads are coroutines. Each lists the values that it has brought to the synchronisations of its block,
 * its warp and its tile. */
struct host_threads {
    ucontext_t scheduler;
    ucontext_t contexts[THREADS];
    bool has_ended[THREADS];
    std::vector<uint32_t> brought[THREADS][3];
    uint32_t slots[THREADS];
};

struct host_block {
    uint32_t t;
    host_threads *all;

    /* Waits for the others of the group, and adds up `term(thread, value)` over those that came. */
    template <int SIZE, class Term> uint32_t meet(uint32_t value, Term term) const
    {
        const int kind = SIZE == THREADS ? 0 : SIZE == 32 ? 1 : 2;
        const size_t turn = all->brought[t][kind].size();
        all->brought[t][kind].push_back(value);
        uint32_t sum = 0;
        for (uint32_t other = t / SIZE * SIZE; other < t / SIZE * SIZE + SIZE && other < THREADS; other++) {
            const std::vector<uint32_t> &values = all->brought[other][kind];
            while (values.size() <= turn && !all->has_ended[other])
                swapcontext(&all->contexts[t], &all->scheduler);
            sum += values.size() > turn ? term(other, values[turn]) : 0;
        }
        return sum;
    }

    template <int LANES> uint32_t add(uint32_t value) const
    {
        return meet<LANES>(value, [](uint32_t, uint32_t other) { return other; });
    }

    template <int SIZE> uint32_t pass_from(uint32_t value, uint32_t from) const
    {
        all->slots[t] = value;
        add<SIZE>(0);
        value = all->slots[from];
        add<SIZE>(0);
        return value;
    }

    uint32_t pass(uint32_t value, uint32_t by) const
    {
        return pass_from<THREADS>(value, (t + by) % THREADS);
    }

    template <int LANES> uint32_t pass_in_warp(uint32_t value) const
    {
        return pass_from<LANES>(value, t ^ 5);
    }

    uint32_t count(bool holds) const
    {
        return add<THREADS>(holds);
    }

    template <int LANES> uint32_t shuffle(uint32_t value, uint32_t lane) const
    {
        return meet<LANES>(value,
                           [&](uint32_t from, uint32_t other) { return from % LANES == lane % LANES ? other : 0; });
    }

    template <int LANES> uint32_t shuffle_down(uint32_t value, uint32_t by) const
    {
        return shuffle<LANES>(value, t % LANES + by < LANES ? t + by : t);
    }

    template <int LANES> uint32_t ballot(bool holds) const
    {
        return meet<LANES>(holds, [](uint32_t from, uint32_t other) { return other << from % 32; });
    }
};

struct thread_result {
    quad global[WORDS / 4];
    uint64_t sum;
    uint64_t memory;
};

template <class Kernel, class Block>
BOTH void run_thread(Block block, uint32_t seed, uint32_t *shared, thread_result *result)
{
    alignas(16) uint32_t own[WORDS];
    uint32_t *global = (uint32_t *)result->global;
    for (uint32_t i = 0; i < WORDS; i++) {
        own[i] = mix(block.t + i);
        shared[i] = ~own[i];
        global[i] = own[i] * own[i];
    }
    result->sum = Kernel::run(block, block.t, seed, own, shared, global);
    result->memory = 0;
    for (uint32_t i = 0; i < WORDS; i++)
        result->memory = (result->memory * 31 + own[i]) * 31 + shared[i];
}

template <class Kernel> __global__ void random_kernel(thread_result *results, uint32_t seed)
{
    __shared__ uint32_t slots[THREADS];
    __shared__ quad shared[THREADS][WORDS / 4];
    const uint32_t t = threadIdx.y * blockDim.x + threadIdx.x;
    slots[t] = 0;
    if (Kernel::meets)
        __syncthreads();
    run_thread<Kernel>(device_block{t, slots}, seed + blockIdx.x, (uint32_t *)shared[t],
                       &results[blockIdx.x * THREADS + t]);
}

static void run_on_host(const std::function<void(host_block)> &thread)
{
    static const std::function<void(host_block)> *body;
    static host_threads all;
    const size_t stack_bytes = 1 << 16;
    std::vector<char> stacks(THREADS * stack_bytes);
    body = &thread;
    all = {};
    void (*const start)(uint32_t) = [](uint32_t t) {
        (*body)({t, &all});
        all.has_ended[t] = true;
    };
    for (uint32_t t = 0; t < THREADS; t++) {
        getcontext(&all.contexts[t]);
        all.contexts[t].uc_stack = {&stacks[t * stack_bytes], 0, stack_bytes};
        all.contexts[t].uc_link = &all.scheduler;
        makecontext(&all.contexts[t], (void (*)())start, 1, t);
    }
    for (bool runs = true; runs;) {
        runs = false;
        for (uint32_t t = 0; t < THREADS; t++)
            if (!all.has_ended[t])
                runs = swapcontext(&all.scheduler, &all.contexts[t]) == 0;
    }
}

template <class Kernel> static bool differs(uint32_t seed)
{
    std::vector<thread_result> expected(BLOCKS * THREADS), found(BLOCKS * THREADS);
    for (uint32_t block = 0; block < BLOCKS; block++)
        run_on_host([&](host_block thread) {
            alignas(16) uint32_t shared[WORDS];
            run_thread<Kernel>(thread, seed + block, shared, &expected[block * THREADS + thread.t]);
        });

    const size_t bytes = found.size() * sizeof found[0];
    thread_result *results = nullptr;
    cudaMalloc(&results, bytes);
    random_kernel<Kernel><<<BLOCKS, dim3(THREADS / 3, 3)>>>(results, seed);
    cudaMemcpy(found.data(), results, bytes, cudaMemcpyDeviceToHost);
    cudaFree(results);
    const cudaError_t error = cudaGetLastError();
    for (size_t i = 0; i < found.size(); i++) {
        if (error == cudaSuccess && __builtin_memcmp(&found[i], &expected[i], sizeof found[i]) == 0)
            continue;
        printf("seed %u, thread %zu differs from the host (%s)\n", seed, i, cudaGetErrorString(error));
        fflush(stdout);
        return true;
    }
    return false;
}
