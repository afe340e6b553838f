/* The device's library, against the host's. Each kernel tries many functions, since pocl is slow to compile one. */
#include "testing.h"

#include <cooperative_groups/reduce.h>
#include <cuComplex.h>
#include <cuda_bf16.h>
#include <ferry.h>
#include <math_constants.h>

#include <cfenv>
#include <complex>

namespace cg = cooperative_groups;

static_assert(sizeof(float3) == 12 && alignof(float3) == 4 && alignof(float2) == 8 && alignof(char4) == 4 &&
                  alignof(short4) == 8 && alignof(int4) == 16 && sizeof(double4) == 32 && alignof(double4) == 16,
              "CUDA's layout");

/* The expression on the device, and what the host takes it to be, of an x between 0 and 1 and a y between 1 and 3. */
/* clang-format off */
#define EACH_FUNCTION(X) \
    X(sinf(y), sin(y)) \
    X(std::cos(y), cos(y)) \
    X(tan(x), tan(x)) \
    X(expf(y), exp(y)) \
    X(exp10f(x), pow(10, x)) \
    X(std::log(y), log(y)) \
    X(log1pf(x), log1p(x)) \
    X(powf(y, x), pow(y, x)) \
    X(pow(-y, 2), y *y) \
    X(std::atan2(x, y), atan2(x, y)) \
    X(acosf(x), acos(x)) \
    X(std::tanh(y), tanh(y)) \
    X(cbrtf(-y), -cbrt(y)) \
    X(rsqrtf(y), 1 / sqrt(y)) \
    X(std::hypot(x, y), hypot(x, y)) \
    X(fmodf(y, 0.375f), fmod(y, 0.375)) \
    X(erfcf(y), erfc(y)) \
    X(tgammaf(y), tgamma(y)) \
    X(sinpif(x), sin(M_PI *x)) \
    X(__expf(y), exp(y)) \
    X(__exp10f(x), pow(10, x)) \
    X(__tanf(x), tan(x)) \
    X(__powf(y, x), pow(y, x)) \
    X(__fdividef(x, y), x / y) \
    X(ldexpf(x, 5), 32 * x) \
    X(erf(erfinvf(x)), x) \
    X(erfc(erfcinvf(x * 1e-3f)), x * 1e-3) \
    X(normcdff(normcdfinvf(x)), x) \
    X( erfcxf(4 * y), exp(16 * y * y) * erfc(4 * y)) \
    X(norm3df(x, y, 2), sqrt(x *x + y * y + 4)) \
    X(lroundf(y * 8), lround(y * 8)) \
    X(std::abs(-y), y) \
    X(std::isnan(CUDART_NAN_F *x) + isinf(y), 1) \
    X(max(x, CUDART_NAN_F), x) \
    X(min(-1, 2u), 2) \
    X(__saturatef(y) + __saturatef(-x), 1) \
    X(([=] { int e; const float m = std::frexp(y, &e); return m + e; }()), y < 2 ? y / 2 + 1 : y / 4 + 2) \
    X(([=] { float s, c; sincosf(x, &s, &c); return s / c; }()), tan(x)) \
    X(cuCimagf(cuCdivf(make_cuComplex(x, y), make_cuComplex(1, 2))), (y - 2 * x) / 5) \
    X(std::abs(std::complex<float>(x, y) * std::complex<float>(3, 4)), 5 * hypot(x, y))
/* clang-format on */

#define COUNT(...) +1
static const int functions = 0 EACH_FUNCTION (COUNT);

__global__ void evaluate(float *results)
{
    const float x = (threadIdx.x + 0.5f) / 32, y = 1 + 2 * x;
    results += threadIdx.x * functions;
#define STORE(expression, expected) *results++ = expression;
    EACH_FUNCTION (STORE)
}

TEST(math_agrees_with_the_host)
{
    device_array<float> results(32 * functions);
    evaluate<<<1, 32>>>(results);
    const std::vector<float> all = results.read();
    const float *next = all.data();
    for (int i = 0; i < 32; i++) {
        const double x = (i + 0.5) / 32, y = 1 + 2 * x;
#define COMPARE(expression, expected)                                                                \
    if (const double wanted = expected, got = *next++; !(fabs(got - wanted) <= 4e-6 * fabs(wanted))) \
        fail_with("%s is %.9g for x = %g, not %.9g", #expression, got, x, wanted);
        EACH_FUNCTION (COMPARE)
    }
}

/* With one and zero that the compiler does not know. */
/* clang-format off */
#define EACH_INTRINSIC(X) \
    X(__popc(0xF0F1 * one), 9) \
    X(__clz(zero), 32) \
    X(__clzll(one), 63) \
    X(__ffs(8 * one), 4) \
    X(__ffs(zero), 0) \
    X(__brev(6 * one), 0x60000000) \
    X(__mul24(0x1FFFFFF * one, 3), -3) \
    X(__umulhi(0x80000000u, 6 * one), 3) \
    X(__mul64hi(-one, 5), -1) \
    X( __byte_perm(0x33221100 * one, 0x77665544, 0x4703), 0x44770033) \
    X(__funnelshift_l(0x80000000u, one, 33), 3) \
    X(__funnelshift_rc(one, 9, 40), 9) \
    X(__hadd(-3 * one, 0), -2) \
    X(__sad(-one, 4, 10), 15) \
    X(__fns(0x58 * one, 0, 2), 4) \
    X(__isnanf(NAN * one) + 2 * __isinff(-1.0f / zero) + 4 * __finitef(one) + 8 * __signbitf(-0.0f * one), 15) \
    X(sizeof rhypot(1.0f, 2.0f) + sizeof norm3d(1.0f, 2.0f, 3.0f) + sizeof erfinv(0.5f), 8 + 8 + 4) \
    X(__float_as_int(one), 0x3F800000) \
    X(__float2int_rn(2.5f * one), 2) \
    X(__float2int_rd(-0.5f * one), -1) \
    X(__float2uint_ru(1e20f * one), UINT_MAX) \
    X(__int2float_rz(0x1FFFFFF * one), 0x1FFFFFE) \
    X(abs(-5L * one), 5) \
    X(__vaddus4(0xF0010203 * one, 0x20010101), 0xFF020304) \
    X(__vsubss2(0x80000005 * one, 0x00010007), 0x8000FFFE) \
    X(__vcmpgts4(0x80017F00 * one, 0x01000000), 0x00FFFF00) \
    X(__vsadu4(0x01020304 * one, 0x04030201), 8) \
    X(__vavgs2(0xFFFF0001 * one, 0xFFFE0002), 0xFFFE0002) \
    X(__viaddmax_s16x2_relu(0xFFF00001 * one, 0x00010002, 0xFFFF0001), 3) \
    X(__dp4a(0x01FF0203 * one, 0x01020304, 1), 18)
/* clang-format on */

__global__ void apply_intrinsics(long *results, int one, int zero){EACH_INTRINSIC(STORE)}

TEST(intrinsics_give_their_documented_bits)
{
    device_array<long> results(0 EACH_INTRINSIC(COUNT));
    apply_intrinsics<<<1, 1>>>(results, 1, 0);
    const std::vector<long> all = results.read();
    const long *next = all.data();
#define MATCH(expression, expected)                        \
    if (const long got = *next++; got != (long)(expected)) \
        fail_with("%s is %#lx", #expression, got);
    EACH_INTRINSIC(MATCH)
}

static std::vector<float> awkward_floats()
{
    std::vector<float> values = {0, -0.0f, 1, -1, 3, 1e-45f, -1e-38f, 3e38f, -2e38f, INFINITY, 1e-20f, 65519, 2049};
    for (unsigned seed = 1; values.size() < 32; seed = seed * 1664525 + 1013904223)
        values.push_back(ldexpf((float)(int)seed, (int)(seed >> 8) % 40 - 50));
    return values;
}

__global__ void round_each_way(const float *values, float4 *results)
{
    const float x = values[blockIdx.x], y = values[threadIdx.x];
    results += 3 * (blockIdx.x * 32 + threadIdx.x);
    results[0] = {__fadd_rz(x, y), __fmul_rz(x, y), __fdiv_rz(x, y), __fsqrt_rz(x)};
    results[1] = {__fadd_ru(x, y), __fmul_ru(x, y), __fdiv_ru(x, y), __fsqrt_ru(x)};
    results[2] = {__fadd_rd(x, y), __fmul_rd(x, y), __fdiv_rd(x, y), __fsqrt_rd(x)};
}

static bool is_same(float a, float b)
{
    return memcmp(&a, &b, sizeof a) == 0 || (a != a && b != b);
}

TEST(directed_rounding_agrees_with_the_processors)
{
    const std::vector<float> values = awkward_floats();
    device_array<float4> results(3 * 32 * 32);
    round_each_way<<<32, 32>>>(device_array<float>(values), results);
    const std::vector<float4> all = results.read();
    const int modes[] = {FE_TOWARDZERO, FE_UPWARD, FE_DOWNWARD};
    for (size_t i = 0; i < all.size(); i++) {
        const volatile float x = values[i / 3 / 32], y = values[i / 3 % 32];
        fesetround(modes[i % 3]);
        const volatile float expected[] = {x + y, x * y, x / y, sqrtf(x)};
        fesetround(FE_TONEAREST);
        const float got[] = {all[i].x, all[i].y, all[i].z, all[i].w};
        for (int k = 0; k < 4; k++)
            if (!is_same(got[k], expected[k]))
                fail_with("operation %d in mode %zu on %a and %a gives %a, not %a", k, i % 3, x, y, got[k],
                          expected[k]);
    }
}

template <class T> __device__ float4 compute_narrow(T x, T y)
{
    return {x + y, x * y, x / y, __hfma(x, y, x)};
}

__global__ void compute_in_16_bits(const float *values, float4 *results, __half2 *sums)
{
    const float x = values[blockIdx.x], y = values[threadIdx.x];
    results[2 * (blockIdx.x * 32 + threadIdx.x)] = compute_narrow<__half>(x, y);
    results[2 * (blockIdx.x * 32 + threadIdx.x) + 1] = compute_narrow<__nv_bfloat16>(x, y);
    const __half2 pair = __shfl_xor_sync(~0u, __floats2half2_rn(threadIdx.x & 1, -1), 1);
    if (threadIdx.x == 0) {
        atomicAdd(&sums[0], pair);
        atomicAdd(&sums[1].y, __float2half_rd(1.9999f));
    }
}

/* To so many bits, in a format whose smallest step and largest number are given. */
static double narrowed(long double x, int bits, int least_exponent, double largest)
{
    int exponent = 0;
    frexpl(x, &exponent);
    const int step = std::max(exponent - bits, least_exponent);
    const double rounded = (double)ldexpl(nearbyintl(ldexpl(x, -step)), step);
    return fabs(rounded) > largest ? copysign(INFINITY, rounded) : rounded;
}

TEST(half_and_bfloat16_round_each_operation_once)
{
    const std::vector<float> values = awkward_floats();
    device_array<float4> results(2 * 32 * 32);
    device_array<__half2> sums(2);
    compute_in_16_bits<<<32, 32>>>(device_array<float>(values), results, sums);
    const std::vector<float4> all = results.read();
    for (size_t i = 0; i < all.size(); i++) {
        const auto fit = [i](long double x) {
            return i % 2 ? narrowed(x, 8, -133, 0x1.FEp127) : narrowed(x, 11, -24, 65504);
        };
        const long double x = fit(values[i / 2 / 32]), y = fit(values[i / 2 % 32]);
        const double expected[] = {fit(x + y), fit(x * y), fit(x / y), fit(x * y + x)};
        const float got[] = {all[i].x, all[i].y, all[i].z, all[i].w};
        for (int k = 0; k < 4; k++)
            if (!is_same(got[k], (float)expected[k]))
                fail_with("operation %d in format %zu on %La and %La gives %a, not %a", k, i % 2, x, y, got[k],
                          expected[k]);
    }
    __half total = 0;
    for (int i = 0; i < 32; i++)
        total += __half(2 - 0x1p-10);
    const std::vector<__half2> added = sums.read();
    assert_true(added[0] == __half2(32, -32) && added[1] == __half2(0, total));
    /* Rounding to a float first would land on a tie. */
    assert_true((float)__half(2049.0000001) == 2050 && (float)__nv_bfloat16((257 << 22) + 1) == 258 << 22);
}

TEST(an_int_that_overflows_on_the_host_wraps)
{
    const volatile int largest = INT_MAX;
    const int x = largest;
    assert_false(x + 1 > x);
}

struct group_answers {
    int tile_sum, before, neighbour, ballot, odd_rank, odd_sum, rank_in_grid;
    int sides, one_side, labels, truths; /* 10 * meta_group_size + meta_group_rank */
};

__global__ void ask_groups(group_answers *answers)
{
    const cg::thread_block block = cg::this_thread_block();
    const cg::thread_block_tile<32> warp = cg::tiled_partition<32>(block);
    const auto tile = cg::tiled_partition<8>(warp);
    const int rank = block.thread_rank();
    group_answers own = {};
    own.tile_sum = cg::reduce(tile, rank, cg::plus<int>());
    own.before = cg::exclusive_scan(tile, 2);
    own.neighbour = tile.shfl_down(make_int2(0, rank), 1).y;
    own.ballot = tile.ballot(rank % 8 == (int)tile.meta_group_rank());
    own.rank_in_grid = cg::this_grid().thread_rank();
    const cg::coalesced_group alike = cg::binary_partition(warp, rank % 2);
    own.odd_rank = alike.thread_rank();
    own.odd_sum = cg::reduce(alike, rank % 32, cg::plus<int>());
    const auto place = [](const cg::coalesced_group &part) {
        return 10 * part.meta_group_size() + part.meta_group_rank();
    };
    own.sides = place(alike);
    own.one_side = place(cg::binary_partition(tile, true));
    own.labels = place(cg::labeled_partition(tile, 9 - rank % 8 % 3));
    own.truths = place(cg::labeled_partition(tile, rank % 8 < 3));
    block.sync();
    answers[own.rank_in_grid] = own;
}

TEST(groups_count_threads_across_the_rows_of_a_block)
{
    device_array<group_answers> answers(128);
    ask_groups<<<2, dim3(16, 4)>>>(answers);
    const std::vector<group_answers> all = answers.read();
    for (int i = 0; i < 128; i++) {
        const int rank = i % 64;
        const group_answers expected = {8 * (rank / 8 * 8) + 28,
                                        rank % 8 * 2,
                                        rank % 8 == 7 ? rank : rank + 1,
                                        1 << rank % 32 / 8,
                                        rank % 32 / 2,
                                        rank % 2 ? 256 : 240,
                                        i,
                                        20 + rank % 2,
                                        10,
                                        30 + rank % 8 % 3,
                                        20 + (rank % 8 < 3)};
        assert_memory_equal(&all[i], &expected, sizeof expected);
    }
}

struct objects {
    cudaTextureObject_t linear, clamped, wrapped;
    cudaSurfaceObject_t surface;
};

__global__ void sample(objects all, float *results)
{
    *results++ = tex1Dfetch<short2>(all.linear, 1).y;
    *results++ = tex1Dfetch<short2>(all.linear, 2).x;
    *results++ = tex2D<float>(all.clamped, -3, 1.5f);
    *results++ = tex2D<float>(all.clamped, 1.25f, 1);
    *results++ = tex2D<float>(all.wrapped, -0.1f, 1.25f);
    *results++ = surf2Dread<unsigned char>(all.surface, 3, 0, cudaBoundaryModeZero);
    surf2Dwrite<unsigned char>(77, all.surface, 9, 1, cudaBoundaryModeClamp);
}

TEST(textures_address_filter_and_scale_their_texels)
{
    device_array<short> pairs({1, 2, 3, -4});
    ferry_pointer_info memory;
    assert_int_equal(ferry_pointer_describe((short *)pairs, &memory), FERRY_OK);
    unsigned char texels[2][3] = {{0, 51, 102}, {153, 204, 255}};
    objects all;
    cudaResourceDesc resource = {};
    cudaTextureDesc sampling = {};
    resource.resType = cudaResourceTypeLinear;
    resource.res.linear = {pairs, cudaCreateChannelDesc<short2>(), 4 * sizeof(short)};
    assert_ok(cudaCreateTextureObject(&all.linear, &resource, &sampling, nullptr));

    const cudaChannelFormatDesc format = cudaCreateChannelDesc<unsigned char>();
    resource.resType = cudaResourceTypeArray;
    assert_ok(cudaMallocArray(&resource.res.array.array, &format, 3, 2, cudaArraySurfaceLoadStore));
    assert_ok(cudaMemcpy2DToArray(resource.res.array.array, 0, 0, texels, 3, 3, 2, cudaMemcpyHostToDevice));
    assert_ok(cudaCreateSurfaceObject(&all.surface, &resource));
    sampling.readMode = cudaReadModeNormalizedFloat;
    sampling.normalizedCoords = 1;
    assert_ok(cudaCreateTextureObject(&all.wrapped, &resource, &sampling, nullptr));
    sampling.normalizedCoords = 0;
    sampling.filterMode = cudaFilterModeLinear;
    assert_ok(cudaCreateTextureObject(&all.clamped, &resource, &sampling, nullptr));

    device_array<float> results(6);
    const std::string message = written_to(stderr, [&] { sample<<<1, 1>>>(all, results); });
    if (ferry_device_describe(memory.device)->has_real_addresses) {
        const float expected[] = {-4, 0, 0.6f, 0.45f, 0.4f, 0};
        const std::vector<float> got = results.read();
        for (size_t i = 0; i < got.size(); i++)
            assert_float_equal(got[i], expected[i], 1e-6);
        assert_ok(cudaMemcpy2DFromArray(texels, 3, resource.res.array.array, 0, 0, 3, 2, cudaMemcpyDeviceToHost));
        assert_int_equal(texels[1][2], 77);
    } else {
        assert_cuda(cudaGetLastError(), cudaErrorNotSupported);
        assert_contains(message, "real addresses");
    }
    for (const cudaTextureObject_t texture : {all.linear, all.clamped, all.wrapped})
        assert_ok(cudaDestroyTextureObject(texture));
    assert_ok(cudaDestroySurfaceObject(all.surface));
    assert_ok(cudaFreeArray(resource.res.array.array));
}

/* Not in calls.cu: to print from a pointer takes real addresses, and with those Oclgrind has no managed memory. */
__global__ void print_slices(const char *unended)
{
    printf("%.*s|%*.2s|%.s|%.*s\n", 3, unended, 4, unended, unended, -1, "end");
}

TEST(a_printed_text_ends_at_its_precision)
{
    const device_array<char> longer_than_the_buffer(std::vector<char>(2 << 20, 'g'));
    const std::string printed = written_to(stdout, [&] {
        print_slices<<<1, 1>>>(longer_than_the_buffer);
        cudaDeviceSynchronize();
    });
    assert_string_equal(printed.c_str(), "ggg|  gg||end\n");
}

int main()
{
    const CMUnitTest tests[] = {
        cmocka_unit_test(math_agrees_with_the_host),
        cmocka_unit_test(intrinsics_give_their_documented_bits),
        cmocka_unit_test(directed_rounding_agrees_with_the_processors),
        cmocka_unit_test(half_and_bfloat16_round_each_operation_once),
        cmocka_unit_test(an_int_that_overflows_on_the_host_wraps),
        cmocka_unit_test(groups_count_threads_across_the_rows_of_a_block),
        cmocka_unit_test(textures_address_filter_and_scale_their_texels),
        cmocka_unit_test(a_printed_text_ends_at_its_precision),
    };
    return RUN_TESTS(tests);
}
