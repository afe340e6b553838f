/* Random numbers for kernels: #include <ferry/random.h>. Plain OpenCL C 1.2.
 *
 * A seed has 2^64 independent sequences, each of 2^64 blocks of 128 bits, and any block costs the same to reach. So
 * there is no state to keep in memory: give each thread its own sequence.
 *
 *     ferry_generator g = ferry_generator_of(seed, get_global_id(0));
 *     float x = ferry_next_uniform(&g), y = ferry_next_normal(&g);
 *
 * Integers and uniform numbers are the same on every device. Normal numbers differ as far as the devices' log, sqrt,
 * sinpi and cospi do. None of this is fit for secrets. */
#ifndef FERRY_KERNEL_RANDOM_H
#define FERRY_KERNEL_RANDOM_H

#define FERRY_RANDOM_FUNCTION_ static inline __attribute__((unused))

/* The constants of ferry_philox. */
#define FERRY_PHILOX_ROUNDS_ 10
#define FERRY_PHILOX_FACTOR_0_ 0xD2511F53u
#define FERRY_PHILOX_FACTOR_1_ 0xCD9E8D57u
#define FERRY_PHILOX_KEY_STEP_ ((uint2)(0x9E3779B9u, 0xBB67AE85u))

/* Philox4x32-10, of Salmon, Moraes, Dror and Shaw, "Parallel random numbers: as easy as 1, 2, 3" (SC 2011). */
FERRY_RANDOM_FUNCTION_ uint4 ferry_philox(uint4 counter, uint2 key)
{
#pragma unroll
    for (int i = 0; i < FERRY_PHILOX_ROUNDS_; i++) {
        const ulong first = (ulong)counter.s0 * FERRY_PHILOX_FACTOR_0_;
        const ulong second = (ulong)counter.s2 * FERRY_PHILOX_FACTOR_1_;
        counter = (uint4)((uint)(second >> 32) ^ counter.s1 ^ key.s0, (uint)second,
                          (uint)(first >> 32) ^ counter.s3 ^ key.s1, (uint)first);
        key += FERRY_PHILOX_KEY_STEP_;
    }
    return counter;
}

/* One block of a sequence: what ferry_random_bits writes to the 32-bit elements 4 * index to 4 * index + 3. */
FERRY_RANDOM_FUNCTION_ uint4 ferry_random_block(ulong seed, ulong sequence, ulong index)
{
    return ferry_philox((uint4)((uint)index, (uint)(index >> 32), (uint)sequence, (uint)(sequence >> 32)),
                        (uint2)((uint)seed, (uint)(seed >> 32)));
}

/* The formulas, for any vector width N, which may be empty. A fraction is in [0, 1). The radius of Box and Muller's
 * pair takes its logarithm in (0, 1], and keeps the low bits so that the tails reach far. */
#define FERRY_FRACTION_F32_(N, bits) (convert_float##N((bits) >> 8) * 0x1p-24f)
#define FERRY_RADIUS_F32_(N, bits) sqrt(-2 * log((convert_float##N(bits) + 0.5f) * 0x1p-32f))
#define FERRY_FRACTION_F64_(N, bits) (convert_double##N((bits) >> 11) * 0x1p-53)
#define FERRY_RADIUS_F64_(N, bits) sqrt(-2 * log((convert_double##N(bits) + 0.5) * 0x1p-64))

/* A block as two 64-bit integers. */
FERRY_RANDOM_FUNCTION_ ulong2 ferry_ulong2_of(uint4 block)
{
    return upsample(block.odd, block.even);
}

/* A block as four multiples of 2^-24 in [0, 1). */
FERRY_RANDOM_FUNCTION_ float4 ferry_uniform4_of(uint4 block)
{
    return FERRY_FRACTION_F32_(4, block);
}

/* A block as four normal numbers with mean 0 and deviation 1, all finite. */
FERRY_RANDOM_FUNCTION_ float4 ferry_normal4_of(uint4 block)
{
    const float2 radius = FERRY_RADIUS_F32_(2, block.even), angle = 2 * FERRY_FRACTION_F32_(2, block.odd);
    return ((float4)(radius * cospi(angle), radius * sinpi(angle))).s0213;
}

/* Hands out one sequence a number at a time. Its members are not for use. */
typedef struct {
    ulong seed, sequence, next_block;
    uint4 words;
    uint words_left;
} ferry_generator;

/* Starts at a later block, so that a kernel can go on where an earlier launch cannot have reached. */
FERRY_RANDOM_FUNCTION_ ferry_generator ferry_generator_at(ulong seed, ulong sequence, ulong block)
{
    const ferry_generator generator = {seed, sequence, block, (uint4)0, 0};
    return generator;
}

/* Starts at the beginning of a sequence. */
FERRY_RANDOM_FUNCTION_ ferry_generator ferry_generator_of(ulong seed, ulong sequence)
{
    return ferry_generator_at(seed, sequence, 0);
}

/* Takes one word, of which a block has four. */
FERRY_RANDOM_FUNCTION_ uint ferry_next_uint(ferry_generator *generator)
{
    if (generator->words_left == 0) {
        generator->words = ferry_random_block(generator->seed, generator->sequence, generator->next_block++);
        generator->words_left = 4;
    }
    const uint word = generator->words.s0;
    generator->words = generator->words.s1230;
    generator->words_left--;
    return word;
}

/* Takes two words. */
FERRY_RANDOM_FUNCTION_ ulong ferry_next_ulong(ferry_generator *generator)
{
    const uint low = ferry_next_uint(generator);
    return upsample(ferry_next_uint(generator), low);
}

/* An integer in [0, bound), whose probability is within 2^-64 of 1 / bound. Takes two words. */
FERRY_RANDOM_FUNCTION_ ulong ferry_next_below(ferry_generator *generator, ulong bound)
{
    return mul_hi(ferry_next_ulong(generator), bound);
}

/* In [0, 1). Takes one word. */
FERRY_RANDOM_FUNCTION_ float ferry_next_uniform(ferry_generator *generator)
{
    return FERRY_FRACTION_F32_(, ferry_next_uint(generator));
}

/* Mean 0 and deviation 1. Takes two words; ferry_normal4_of gets twice as many numbers from them. */
FERRY_RANDOM_FUNCTION_ float ferry_next_normal(ferry_generator *generator)
{
    const float radius = FERRY_RADIUS_F32_(, ferry_next_uint(generator));
    return radius * cospi(2 * ferry_next_uniform(generator));
}

#if defined(cl_khr_fp64) || defined(__opencl_c_fp64)
#pragma OPENCL EXTENSION cl_khr_fp64 : enable

/* A block as two multiples of 2^-53 in [0, 1). */
FERRY_RANDOM_FUNCTION_ double2 ferry_uniform2_f64_of(uint4 block)
{
    return FERRY_FRACTION_F64_(2, ferry_ulong2_of(block));
}

/* A block as two normal numbers with mean 0 and deviation 1, both finite. */
FERRY_RANDOM_FUNCTION_ double2 ferry_normal2_f64_of(uint4 block)
{
    const ulong2 bits = ferry_ulong2_of(block);
    const double radius = FERRY_RADIUS_F64_(, bits.s0), angle = 2 * FERRY_FRACTION_F64_(, bits.s1);
    return radius * (double2)(cospi(angle), sinpi(angle));
}

/* In [0, 1). Takes two words. */
FERRY_RANDOM_FUNCTION_ double ferry_next_uniform_f64(ferry_generator *generator)
{
    return FERRY_FRACTION_F64_(, ferry_next_ulong(generator));
}

/* Mean 0 and deviation 1. Takes four words. */
FERRY_RANDOM_FUNCTION_ double ferry_next_normal_f64(ferry_generator *generator)
{
    const double radius = FERRY_RADIUS_F64_(, ferry_next_ulong(generator));
    return radius * cospi(2 * ferry_next_uniform_f64(generator));
}

#endif

#endif
