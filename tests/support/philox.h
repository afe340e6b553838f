/* Ferry's random numbers in plain C, as docs/numerics.md defines them. */
#ifndef FERRY_TESTS_PHILOX_H
#define FERRY_TESTS_PHILOX_H

#include <math.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint64_t seed, sequence;
} philox_sequence;

static inline void philox_block(philox_sequence from, uint64_t index, uint32_t words[4])
{
    uint32_t x[4] = {(uint32_t)index, (uint32_t)(index >> 32), (uint32_t)from.sequence,
                     (uint32_t)(from.sequence >> 32)};
    for (uint32_t round = 0; round < 10; round++) {
        const uint64_t p = 0xD2511F53ULL * x[0];
        const uint64_t q = 0xCD9E8D57ULL * x[2];
        x[0] = (uint32_t)(q >> 32) ^ x[1] ^ ((uint32_t)from.seed + round * 0x9E3779B9U);
        x[1] = (uint32_t)q;
        x[2] = (uint32_t)(p >> 32) ^ x[3] ^ ((uint32_t)(from.seed >> 32) + round * 0xBB67AE85U);
        x[3] = (uint32_t)p;
    }
    memcpy(words, x, sizeof x);
}

/* The integer of `bytes` bytes at that place of the sequence. */
static inline uint64_t philox_bits(philox_sequence from, size_t bytes, uint64_t place)
{
    uint32_t words[4];
    uint64_t bits = 0;
    philox_block(from, place / (16 / bytes), words);
    memcpy(&bits, (const char *)words + place % (16 / bytes) * bytes, bytes);
    return bits;
}

static inline uint64_t philox_below(philox_sequence from, uint64_t bound, uint64_t place)
{
    return (uint64_t)((__extension__(unsigned __int128) philox_bits(from, 8, place) * bound) >> 64);
}

static inline double philox_fraction(philox_sequence from, size_t bytes, uint64_t place)
{
    const uint64_t bits = philox_bits(from, bytes, place);
    return bytes == 4 ? (double)(bits >> 8) * 0x1p-24 : (double)(bits >> 11) * 0x1p-53;
}

static inline double philox_normal(philox_sequence from, size_t bytes, uint64_t place)
{
    const uint64_t bits = philox_bits(from, bytes, place & ~1ULL);
    const double open = bytes == 4 ? ((float)bits + 0.5f) * 0x1p-32f : ((double)bits + 0.5) * 0x1p-64;
    const double angle = 2 * M_PI * philox_fraction(from, bytes, place | 1);
    return sqrt(-2 * log(open)) * (place % 2 ? sin(angle) : cos(angle));
}

#endif
