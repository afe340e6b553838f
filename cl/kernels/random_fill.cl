/* Fills an array from one sequence. A step turns STEP_BLOCKS blocks into a batch of elements: one block on a GPU, and
 * on a CPU sixteen, side by side in vectors.
 *
 * ELEMENT, ELEMENT_BYTES            an unsigned integer type for BITS and BELOW
 * BITS, BELOW, UNIFORM or NORMAL
 * PARAMETER                         ulong for BITS and BELOW, otherwise ELEMENT
 * NARROW_TYPE                       if defined, what the floats are stored as
 * STEP_BLOCKS, THREADS */
#include <ferry/kernels/alignment.h>
#include <ferry/kernels/storage.h>
#include <ferry/random.h>

#define INLINE static inline __attribute__((always_inline))

#ifdef BELOW
#define BLOCK_ELEMENTS 2
#else
#define BLOCK_ELEMENTS (16 / ELEMENT_BYTES)
#endif
#define STEP_ELEMENTS (STEP_BLOCKS * BLOCK_ELEMENTS)

/* BELOW: the bound is `scale`. UNIFORM and NORMAL: shift + scale x, and UNIFORM stops at `most`. */
typedef struct {
    PARAMETER shift, scale, most;
} stretch;

/* fma, so that every device rounds alike. */
#define UNIFORM_OF(type, x, s) fmin(fma(x, (type)((s).scale), (type)((s).shift)), (type)((s).most))
#define NORMAL_OF(type, x, s) fma(x, (type)((s).scale), (type)((s).shift))

#if STEP_BLOCKS == 1

typedef union {
    ELEMENT elements[STEP_ELEMENTS];
    uint4 words;
    float4 floats;
#if ELEMENT_BYTES == 8 && (defined(UNIFORM) || defined(NORMAL))
    double2 doubles;
#endif
} batch;

INLINE void make_batch(batch *made, ulong seed, ulong sequence, ulong index, stretch s)
{
    const uint4 block = ferry_random_block(seed, sequence, index);
#if defined(BITS)
    made->words = block;
#elif defined(BELOW)
    made->elements[0] = mul_hi(ferry_ulong2_of(block).s0, s.scale);
    made->elements[1] = mul_hi(ferry_ulong2_of(block).s1, s.scale);
#elif defined(UNIFORM) && ELEMENT_BYTES == 4
    made->floats = UNIFORM_OF(float4, ferry_uniform4_of(block), s);
#elif defined(UNIFORM)
    made->doubles = UNIFORM_OF(double2, ferry_uniform2_f64_of(block), s);
#elif ELEMENT_BYTES == 4
    made->floats = NORMAL_OF(float4, ferry_normal4_of(block), s);
#else
    made->doubles = NORMAL_OF(double2, ferry_normal2_f64_of(block), s);
#endif
}

INLINE void store_whole(global ELEMENT *to, const batch *made)
{
    if (STEP_ELEMENTS * ELEMENT_BYTES == 16 && IS_ALIGNED_TO(to, 16)) {
        *(global uint4 *)to = made->words;
        return;
    }
#pragma unroll
    for (int i = 0; i < STEP_ELEMENTS; i++)
        to[i] = made->elements[i];
}

#define UNROLL_IF_SHORT _Pragma("unroll")

#else

typedef union {
    ELEMENT elements[STEP_ELEMENTS];
    ulong8 longs[4];
    ulong each_long[32];
    uint16 words[4];
    float16 floats[4];
#if ELEMENT_BYTES == 8 && (defined(UNIFORM) || defined(NORMAL))
    double8 doubles[4];
#endif
} batch;

#define LOW 0xFFFFFFFFul
#define MINGLE8(type, a, b) (((type)((a), (b))).s04152637)
#define MINGLE16(type, a, b) (((type)((a), (b))).s08192a3b4c5d6e7f)

/* Eight blocks, in order. Each word sits in the low half of a 64-bit lane, where a CPU's widening multiplication wants
 * it, and the high half holds whatever was left there. */
INLINE void make_blocks(ulong8 *longs, ulong seed, ulong sequence, ulong index)
{
    ulong8 w0 = index + (ulong8)(0, 1, 2, 3, 4, 5, 6, 7), w1 = w0 >> 32, w2 = sequence, w3 = sequence >> 32;
    uint2 key = (uint2)((uint)seed, (uint)(seed >> 32));
#pragma unroll
    for (int i = 0; i < FERRY_PHILOX_ROUNDS_; i++) {
        const ulong8 first = (w0 & LOW) * (ulong)FERRY_PHILOX_FACTOR_0_;
        const ulong8 second = (w2 & LOW) * (ulong)FERRY_PHILOX_FACTOR_1_;
        w0 = second >> 32 ^ w1 ^ (ulong)key.s0;
        w1 = second;
        w2 = first >> 32 ^ w3 ^ (ulong)key.s1;
        w3 = first;
        key += FERRY_PHILOX_KEY_STEP_;
    }
    const ulong8 low = (w0 & LOW) | w1 << 32, high = (w2 & LOW) | w3 << 32;
    longs[0] = MINGLE8(ulong8, low.lo, high.lo);
    longs[1] = MINGLE8(ulong8, low.hi, high.hi);
}

/* Turns two vectors of bits, from `at`, into numbers. */
INLINE void shape_pair(batch *made, int at, stretch s)
{
#if defined(UNIFORM) && ELEMENT_BYTES == 4
    made->floats[at] = UNIFORM_OF(float16, FERRY_FRACTION_F32_(16, made->words[at]), s);
    made->floats[at + 1] = UNIFORM_OF(float16, FERRY_FRACTION_F32_(16, made->words[at + 1]), s);
#elif defined(UNIFORM)
    made->doubles[at] = UNIFORM_OF(double8, FERRY_FRACTION_F64_(8, made->longs[at]), s);
    made->doubles[at + 1] = UNIFORM_OF(double8, FERRY_FRACTION_F64_(8, made->longs[at + 1]), s);
#elif defined(NORMAL) && ELEMENT_BYTES == 4
    const uint16 a = made->words[at], b = made->words[at + 1];
    const float16 radius = FERRY_RADIUS_F32_(16, (uint16)(a.even, b.even));
    const float16 angle = 2 * FERRY_FRACTION_F32_(16, (uint16)(a.odd, b.odd));
    const float16 x = NORMAL_OF(float16, radius * cospi(angle), s), y = NORMAL_OF(float16, radius * sinpi(angle), s);
    made->floats[at] = MINGLE16(float16, x.lo, y.lo);
    made->floats[at + 1] = MINGLE16(float16, x.hi, y.hi);
#elif defined(NORMAL)
    const ulong8 a = made->longs[at], b = made->longs[at + 1];
    const double8 radius = FERRY_RADIUS_F64_(8, (ulong8)(a.even, b.even));
    const double8 angle = 2 * FERRY_FRACTION_F64_(8, (ulong8)(a.odd, b.odd));
    const double8 x = NORMAL_OF(double8, radius * cospi(angle), s), y = NORMAL_OF(double8, radius * sinpi(angle), s);
    made->doubles[at] = MINGLE8(double8, x.lo, y.lo);
    made->doubles[at + 1] = MINGLE8(double8, x.hi, y.hi);
#endif
}

INLINE void make_batch(batch *made, ulong seed, ulong sequence, ulong index, stretch s)
{
    batch bits;
    make_blocks(bits.longs, seed, sequence, index);
    make_blocks(bits.longs + 2, seed, sequence, index + 8);
#ifdef BELOW
    for (int i = 0; i < STEP_ELEMENTS; i++)
        made->elements[i] = mul_hi(bits.each_long[i], s.scale);
#else
    shape_pair(&bits, 0, s);
    shape_pair(&bits, 2, s);
    *made = bits;
#endif
}

typedef uint8 loose_words __attribute__((aligned(1)));

INLINE void store_whole(global ELEMENT *to, const batch *made)
{
#pragma unroll
    for (int i = 0; i < STEP_ELEMENTS * ELEMENT_BYTES / 32; i++)
        ((global loose_words *)to)[i] = i % 2 ? made->words[i / 2].hi : made->words[i / 2].lo;
}

#define UNROLL_IF_SHORT

#endif

#ifdef NARROW_TYPE

#define OUT ushort
#define AS_OUT(element) NARROW(NARROW_TYPE, element)

INLINE void store_batch(global ushort *to, const batch *made)
{
#if STEP_BLOCKS == 1
    const ushort4 narrow = NARROW_N(NARROW_TYPE, 4, made->floats);
    if (IS_ALIGNED_TO(to, 8))
        *(global ushort4 *)to = narrow;
    else
        vstore4(narrow, 0, to);
#else
#pragma unroll
    for (int i = 0; i < 4; i++)
        ((global loose_words *)to)[i] = as_uint8(NARROW_N(NARROW_TYPE, 16, made->floats[i]));
#endif
}

#else

#define OUT ELEMENT
#define AS_OUT(element) (element)
#define store_batch store_whole

#endif

/* The array starts `skipped` elements into the block `first_block`. A block of threads takes THREADS * turns steps. */
kernel __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
random_fill(global OUT *out, ulong count, ulong seed, ulong sequence, ulong first_block, uint skipped, uint turns,
            PARAMETER shift, PARAMETER scale, PARAMETER most)
{
    const stretch s = {shift, scale, most};
    ulong step = (ulong)get_group_id(0) * turns * THREADS + get_local_id(0);
    for (uint turn = 0; turn < turns; turn++, step += THREADS) {
        const long start = step * STEP_ELEMENTS - skipped;
        if (start >= (long)count)
            return;
        batch made;
        make_batch(&made, seed, sequence, first_block + step * STEP_BLOCKS, s);
        if (start >= 0 && start + STEP_ELEMENTS <= (long)count) {
            store_batch(out + start, &made);
            continue;
        }
        UNROLL_IF_SHORT
        for (int i = 0; i < STEP_ELEMENTS; i++) {
            if ((ulong)(start + i) < count)
                out[start + i] = AS_OUT(made.elements[i]);
        }
    }
}
