/* C++ and CUDA's memory in kernels. What random_kernels.py covers is left out. */
#include "testing.h"

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <math.h>
#include <stdint.h>

struct settings {
    char tag;
    float3 origin; /* 12 bytes, unlike OpenCL's */
    double2 range;
    long double for_the_host;
    short table[5];
    bool is_on;
};

/* Its name is one of OpenCL's functions. */
__global__ void step(char small, settings read, double wide, settings changed, bool flag, float3 *triples, double *out)
{
    const int t = threadIdx.x;
    changed.table[t % 5] += t;
    out[t] = small + read.tag + read.origin.z + read.range.y + read.table[t % 5] + read.is_on + wide + flag +
             100 * changed.table[(t + 5) % 5] + 1000 * changed.table[(t + 1) % 5];
    triples[t].y = triples[t].x + triples[t].z;
}

TEST(parameters_keep_cudas_layout)
{
    const settings given = {-3, {1, 2, 3}, {4, 5}, 6, {10, 20, 30, 40, 50}, true};
    device_array<float3> triples(std::vector<float3>(8, {1, 0, 2}));
    device_array<double> out(8);
    step<<<1, 7>>>(-1, given, 0.5, given, true, triples + 1, out);
    const std::vector<double> found = out.read();
    for (int t = 0; t < 7; t++)
        assert_true(found[t] ==
                    6.5 + given.table[t % 5] + 100 * (given.table[t % 5] + t) + 1000 * given.table[(t + 1) % 5]);
    assert_true(triples.read()[0].y == 0);
    assert_true(triples.read()[7].y == 3);
}

struct shape {
    __device__ virtual ~shape()
    {
    }
    __device__ virtual int area() const = 0;
};

struct square : shape {
    int side;
    __device__ explicit square(int side) : side(side)
    {
    }
    __device__ int area() const override
    {
        return side * side;
    }
};

struct line : shape {
    __device__ int area() const override
    {
        return 0;
    }
};

__device__ __noinline__ long twice(long x)
{
    return 2 * x;
}

__device__ long negated(long x)
{
    return -x;
}

__device__ int greatest_divisor(int a, int b)
{
    return b == 0 ? a : greatest_divisor(b, a % b);
}

struct node {
    int value;
    const node *next;
};

__device__ long (*operations[])(long) = {twice, negated};
__device__ node last = {30, nullptr};
__device__ node nodes[2] = {{10, &nodes[1]}, {20, &last}};
__constant__ int factors[4] = {1, 2, 3, 4};
__device__ int counter = 5;

struct view {
    const int *first;
    int **rows;
};

__global__ void objects(view arrays, int *out)
{
    const int t = threadIdx.x;
    int *mine = out + 8 * t;
    const square one(t);
    const line other;
    mine[0] = (t % 2 ? (const shape &)one : other).area();
    mine[1] = (int)operations[t % 2](t);
    mine[2] = greatest_divisor(12 * t, 18);
    for (const node *at = &nodes[t % 2]; at; at = at->next)
        mine[3] += at->value;
    const int *either = t % 2 ? factors : arrays.first;
    const auto scaled = [&](int i) { return either[i] * factors[t % 4]; };
    mine[4] = scaled(2);
    mine[5] = arrays.rows[t % 2][1];
    mine[6] = "text"[t % 4];
    const dim3 size = blockDim;
    mine[7] = (&size.x)[t % 3];
    atomicAdd(&counter, 1);
}

TEST(objects_variables_and_stored_pointers_work)
{
    const int changed = 7;
    cudaMemcpyToSymbol(factors, &changed, sizeof changed, 2 * sizeof(int));
    const int scales[] = {1, 2, 7, 4};
    device_array<int> numbers(std::vector<int>{100, 101, 102, 103});
    device_array<int *> rows(std::vector<int *>{numbers, numbers + 2});
    device_array<int> out(8 * 6);
    objects<<<1, 6>>>({numbers, rows}, out);
    const std::vector<int> found = out.read();
    for (int t = 0; t < 6; t++) {
        const int odd[] = {t * t, -t, t % 3 ? 6 : 18, 50, 7 * scales[t % 4], 103, "text"[t % 4], t % 3 ? 1 : 6};
        const int even[] = {0, 2 * t, odd[2], 60, 102 * scales[t % 4], 101, odd[6], odd[7]};
        for (int i = 0; i < 8; i++)
            assert_int_equal(found[8 * t + i], (t % 2 ? odd : even)[i]);
    }
    int count = 0;
    cudaMemcpyFromSymbol(&count, counter, sizeof count);
    assert_int_equal(count, 11);
}

__constant__ const int primes[40] = {2, 3, 5};
__device__ const float2 corners[] = {{1, 2}, {3, 4}};
__device__ const char *const words[] = {"one", &"two"[1]};
__device__ const int *const odd_primes[] = {primes + 1};
template <class T> __device__ const T steps[2] = {10, 20};
__device__ const short only_for_the_host[] = {-1, -2};

__host__ __device__ int from_tables(int i)
{
    return primes[i] + (int)corners[i].y + words[i][0] + odd_primes[0][i] + steps<int>[i];
}

/* Never launched, but it makes the device use the tables. */
__global__ void read_tables(int *out)
{
    out[threadIdx.x] = from_tables(threadIdx.x);
}

TEST(the_host_reads_const_device_variables_too)
{
    const volatile int one = 1;
    assert_int_equal(from_tables(one), 3 + 4 + 'w' + 5 + 20);
    assert_int_equal(only_for_the_host[one], -2);
    assert_int_equal(factors[one], 0);
    int copied = 0;
    assert_ok(cudaMemcpyFromSymbol(&copied, primes, sizeof copied));
    assert_int_equal(copied, 2);
}

template <class T> __device__ T *dynamic_shared()
{
    extern __shared__ __align__(16) unsigned char bytes[];
    return (T *)bytes;
}

__device__ float global_odd, global_floats[8] = {1, 2, 3, 4, 5, 6, 7, 8};
__constant__ float constant_odd, constant_floats[8] = {10, 20, 30, 40, 50, 60, 70, 80};

__global__ void reinterpret(float *out, int zero)
{
    extern __shared__ float reals[];
    reals[zero] = 1;
    *dynamic_shared<int>() = 0x40000000;
    out[0] = reals[zero];

    float own_odd[1] = {global_odd + constant_odd}, own_floats[8];
    const float *const arrays[] = {own_odd, own_floats, global_floats, constant_floats};
    for (int i = 1; i < 4 + zero; i++)
        out[1] += (size_t)arrays[i] % sizeof(float4) + arrays[zero][0];
    ((float4 *)own_floats)[zero] = ((const float4 *)global_floats)[zero + 1];
    ((float4 *)own_floats)[zero + 1] = ((const float4 *)constant_floats)[zero + 1];
    out[2] = own_floats[zero + 3] + own_floats[zero + 4];
}

TEST(arrays_may_be_read_as_other_types)
{
    device_array<float> out(3);
    reinterpret<<<1, 1, sizeof(float)>>>(out, 0);
    assert_true(out.read() == std::vector<float>({2, 0, 58}));
}

#pragma clang diagnostic ignored "-Wliteral-conversion"
#pragma clang diagnostic ignored "-Wimplicit-const-int-float-conversion"

template <int lanes> __host__ __device__ unsigned mask_of()
{
    const unsigned mask = (1u << lanes) - 1;
    return mask;
}

template <int bits> struct digit {
    static constexpr unsigned mask = (1u << bits) - 1;
};
static_assert(digit<32>::mask == UINT32_MAX && digit<8>::mask == 255);

template <class T> __device__ T rotated(T bits, int places)
{
    return bits << places | bits >> (8 * sizeof bits - places);
}

template <class To, class From> __host__ __device__ To converted(From real)
{
    return (To)real;
}

template <class T> __device__ T mean_or_seven(T sum, T count)
{
    const T mean = sum / count;
    return count ? mean : 7;
}

struct edge_inputs {
    float negative, huge, nan;
    float root, square; /* the square of one rounds to the other */
    unsigned width;
    int zero, seed;
    unsigned char two;
};

#define LOW_BITS(count) ((1u << (count)) - 1)
/* clang-format off */
#define EACH_EDGE(X) \
    X((unsigned)in.negative, 0) \
    X((int)in.huge, INT32_MAX) \
    X((int)in.nan, 0) \
    X((long long)in.nan, INT64_MIN) \
    X((int)(double)in.nan, INT32_MIN) \
    X(__float2ll_rn(in.nan), INT64_MIN) \
    X(__double2uint_rd(in.nan), 0x80000000) \
    X(lrintf(in.nan), INT64_MIN) \
    X(llround((double)in.nan), INT64_MIN) \
    X(llround((double)in.negative / 2), -3) \
    X((int)INFINITY, INT32_MAX) \
    X((unsigned char)300.0f, 44) \
    X(converted<int>(-1e10), INT32_MIN) \
    X(converted<long>(NAN), INT64_MIN) \
    X(converted<unsigned>(-1.0f) + in.width, 32) \
    X((unsigned char)__half(-60 * in.negative), 255) \
    X(([=] { const short cut = __nv_bfloat16(-in.huge); return cut; }()), INT16_MIN) \
    X((int)__half(in.negative / 2), -2) \
    X((1u << in.width) - 1, UINT32_MAX) \
    X(-8 >> (in.width + 1), -1) \
    X(mask_of<32>(), UINT32_MAX) \
    X(mask_of<4>(), 15) \
    X(LOW_BITS(warpSize), UINT32_MAX) \
    X((in.seed >> 32) + (-in.seed >> 40) + (1 << -1), -1) \
    X(rotated(in.width, 0), 32) \
    X(rotated(1ul * in.width, 0), 32) \
    X((1u << in.width) != 0, 0) \
    X(mean_or_seven(in.seed, in.zero), 7) \
    X(mean_or_seven<unsigned long>(in.seed, in.zero), 7) \
    X(mean_or_seven(in.seed, 0), 7) \
    X(abs(in.seed * 1103515245 + 12345) % 1000, 216) \
    X(*(const bool *)&in.two ? 5 : 6, 5) \
    X(isnan(in.nan) + 2 * isinf(in.huge * in.huge) + 4 * isfinite(in.negative) + 8 * !(in.nan < 0), 15) \
    X(__fadd_rn(__fmul_rn(in.root, in.root), -in.square) == 0, 1) \
    X(1 / (0.0f * in.negative) < 0, 1)
/* clang-format on */

__global__ void edges(const edge_inputs *inputs, long long *out)
{
    const edge_inputs &in = *inputs;
#define STORE(expression, expected) *out++ = expression;
    EACH_EDGE(STORE)
}

TEST(numbers_out_of_range_end_as_on_nvidia)
{
    device_array<edge_inputs> inputs(
        std::vector<edge_inputs>{{-5, 1e30f, NAN, 1 + 0x1p-13f, 1 + 0x1p-12f, 32, 0, 3, 2}});
#define COUNT(...) +1
    device_array<long long> out(0 EACH_EDGE(COUNT));
    edges<<<1, 1>>>(inputs, out);
    const std::vector<long long> found = out.read();
    const long long *next = found.data();
#define MATCH(expression, expected)                                  \
    if (const long long got = *next++; got != (long long)(expected)) \
        fail_with("%s is %#llx", #expression, got);
    EACH_EDGE(MATCH)
}

TEST(the_host_folds_numbers_out_of_range_as_gcc_does)
{
    const int least = INFINITY;
    int most = -INFINITY;
    assert_int_equal(least, INT32_MAX);
    assert_int_equal(most, INT32_MIN);
    assert_int_equal(converted<int>(1e10f), INT32_MAX);
    assert_int_equal(mask_of<32>(), UINT32_MAX);
    const volatile float negative = -3;
    assert_int_equal((short)negative, -3);
#ifdef __x86_64__
    assert_int_equal((unsigned)negative, UINT32_MAX - 2);
#endif
    assert_int_equal((unsigned)__half(negative), 0);
    assert_int_equal((signed char)__half(100 * negative), INT8_MIN);
}

struct member {
    int value;
    __host__ __device__ int plus(int x) const
    {
        return value + x;
    }
    __host__ __device__ int times(int x) const
    {
        return value * x;
    }
};

enum {
    RARITIES = 9
};

__host__ __device__ __int128 rarity(int which, int t)
{
    const __int128 wide = (__int128)((t - 7) * 0x123456789ABCDEFll) * 0xFEDCBA987654321 + t;
    const unsigned __int128 bits = wide;
    int sum = 0;
    switch (which) {
    case 0:
        return (bits << 9 * t % 128) ^ (bits >> 17 * t % 128) ^ (wide >> 8 * t);
    case 1:
        return wide / (3 - 2 * t) - wide % -((__int128)1 << 70) + bits / 1000003 + bits % (~bits >> 9 | 1);
    case 2:
        return (wide < 5) + 2 * (bits < (unsigned __int128)1 << 119) + 4 * (wide == t) + 8 * (int8_t)wide;
    case 3:
        return (member{t}.*(t % 2 ? &member::plus : &member::times))(3);
    case 4: /* a loop with two entries */
        if (t % 2)
            goto inside;
        while (t < 20) {
            sum += t;
        inside:
            t += 3;
            sum ^= 5;
        }
        return sum;
    case 5: {
        const int values[8] = {t, 1, 2, 3, 4, 5, 6, 7}, *end = values + 8;
        for (const int *at = values + t % 8; at != end; at++)
            sum += *at * (int)(end - at);
        return sum;
    }
    case 6: {
        static const char *const names[] = {"a", "bcd", "ef"};
        for (const char *letter = names[t % 3]; *letter; letter++)
            sum += *letter;
        return sum;
    }
    case 7: { /* the first is spelled out, the second is read in place, and the third must be copied */
        const double terms[10] = {1.5, -2, 3, 4, 5, 6, 7, 8, 9, 0.25};
        const short steps[40] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17, 18,
                                 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, -36};
        short changed[40] = {1,  2,  3,  4,  5,  6,  7,  8,  9,  10, 11, 12, 13, 14, 15, 16, 17, 18,
                             19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32, 33, 34, 35, -37};
        changed[t] = 100;
        double value = 0;
        for (int i = 9; i >= 0; i--)
            value = value * t + terms[i];
        return (long)(4 * value) + steps[t + 20] + changed[t / 2 * 2];
    }
    default: {
        typedef float __attribute__((ext_vector_type(4))) four;
        four vector = {1, 2, 3, (float)t};
        vector = vector * vector.wzyx + 1;
        vector[t % 4] = 9;
        return (int)(vector.x + vector.y + vector[(t + 1) % 4]);
    }
    }
}

__global__ void rarities(__int128 *out)
{
    out[blockIdx.x * blockDim.x + threadIdx.x] = rarity(blockIdx.x, threadIdx.x);
}

TEST(rarer_parts_of_the_language_agree_with_the_host)
{
    device_array<__int128> out(RARITIES * 16);
    rarities<<<RARITIES, 16>>>(out);
    const std::vector<__int128> found = out.read();
    for (int i = 0; i < RARITIES * 16; i++) {
        assert_int_equal(found[i], rarity(i / 16, i % 16));
        assert_int_equal(found[i] >> 64, rarity(i / 16, i % 16) >> 64);
    }
}

template <class One, class Two> struct narrow_results {
    Two pairs[4];
    One ones[4];
    Two pair_sum;
    One sums[2];

    /* In a kernel, by the device's own instructions if it has them. */
    __host__ __device__ void compute(One a, One b, One c)
    {
        const Two x(a, b), y(b, c), z(c, a);
        pairs[0] = x + y, pairs[1] = x - y, pairs[2] = x * y, pairs[3] = __hfma2(x, y, z);
        ones[0] = a + c, ones[1] = a - c, ones[2] = a * c, ones[3] = __hfma(a, b, c);
    }

    __device__ void add(One value)
    {
        atomicAdd(&pair_sum, Two(value, -value));
        atomicAdd(&sums[1], value);
    }
};

struct narrow_numbers {
    narrow_results<__half, __half2> halves;
    narrow_results<__nv_bfloat16, __nv_bfloat162> bfloats;
};

__global__ void narrow(narrow_numbers *out, float a, float b, float c)
{
    if (threadIdx.x == 0) {
        out->halves.compute(a, b, c);
        out->bfloats.compute(a, b, c);
    }
    out->halves.add(1.5f);
    out->bfloats.add(1.5f);
}

TEST(narrow_numbers_round_as_on_the_host)
{
    device_array<narrow_numbers> out(1);
    narrow<<<1, 8>>>(out, 1.337f, -0.0f, 3e-6f);
    narrow_numbers expected = {};
    expected.halves.compute(1.337f, -0.0f, 3e-6f);
    expected.bfloats.compute(1.337f, -0.0f, 3e-6f);
    expected.halves.pair_sum = __half2(expected.halves.sums[1] = 12.0f, -12.0f);
    expected.bfloats.pair_sum = __nv_bfloat162(expected.bfloats.sums[1] = 12.0f, -12.0f);
    assert_memory_equal(out.read().data(), &expected, sizeof expected);
}

struct totals {
    int sum, least;
    unsigned most, up, down, bits;
    float real;
    unsigned short halves[2];
    double wide_real;
    unsigned long long wide;
    long long wide_least;
};

__device__ void add_to(totals *all, int t)
{
    atomicSub(&all->sum, t);
    atomicMin(&all->least, -t);
    atomicMax(&all->most, (unsigned)-t);
    atomicInc(&all->up, 9);
    atomicDec(&all->down, 9);
    atomicXor(&all->bits, 1u << t % 7);
    atomicAdd(&all->real, 0.5f);
    atomicAdd(&all->wide_real, 0.25);
    atomicAdd(&all->wide, 1ull << 32);
    atomicMin(&all->wide_least, -(1ll << 33) * t);
    for (unsigned short guess = 0, found; (found = atomicCAS(&all->halves[t % 2], guess, guess + t % 2 + 1)) != guess;)
        guess = found;
}

__global__ void atomics(totals *out)
{
    extern __shared__ totals own[];
    const int t = threadIdx.x;
    if (t == 0)
        own[0] = {};
    __syncthreads();
    add_to(t < 24 ? own : out, t % 24);
    __syncthreads();
    if (t == 0)
        out[1] = own[0];
}

TEST(atomics_work_in_shared_and_global_memory)
{
    device_array<totals> out(2);
    atomics<<<1, 48, sizeof(totals)>>>(out);
    for (const totals &all : out.read()) {
        assert_int_equal(all.sum, -276);
        assert_int_equal(all.least, -23);
        assert_int_equal(all.most, UINT32_MAX);
        assert_int_equal(all.up, 4);
        assert_int_equal(all.down, 6);
        assert_int_equal(all.bits, 0x78);
        assert_true(all.real == 12);
        assert_int_equal(all.halves[0], 12);
        assert_int_equal(all.halves[1], 24);
        assert_true(all.wide_real == 6);
        assert_int_equal(all.wide, 24ull << 32);
        assert_int_equal(all.wide_least, -(23ll << 33));
    }
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(parameters_keep_cudas_layout),
        cmocka_unit_test(objects_variables_and_stored_pointers_work),
        cmocka_unit_test(the_host_reads_const_device_variables_too),
        cmocka_unit_test(arrays_may_be_read_as_other_types),
        cmocka_unit_test(numbers_out_of_range_end_as_on_nvidia),
        cmocka_unit_test(the_host_folds_numbers_out_of_range_as_gcc_does),
        cmocka_unit_test(rarer_parts_of_the_language_agree_with_the_host),
        cmocka_unit_test(narrow_numbers_round_as_on_the_host),
        cmocka_unit_test(atomics_work_in_shared_and_global_memory),
    };
    return RUN_TESTS(tests);
}
