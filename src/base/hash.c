#include "base/hash.h"

#include "base/numbers.h"

#include <string.h>

static const uint64_t initial[8] = {0x6A09E667F3BCC908, 0xBB67AE8584CAA73B, 0x3C6EF372FE94F82B, 0xA54FF53A5F1D36F1,
                                    0x510E527FADE682D1, 0x9B05688C2B3E6C1F, 0x1F83D9ABFB41BD6B, 0x5BE0CD19137E2179};

/* The order in which each round takes the block's words: one hexadecimal digit for each, from the left. */
static const uint64_t word_orders[10] = {0x0123456789ABCDEF, 0xEA489FD61C02B753, 0xB8C052FDAE367194, 0x7931DCBE265A40F8,
                                         0x905724AFE1BC683D, 0x2C6A0B834D75FE19, 0xC51FED4A0763928B, 0xDB7EC13950F4862A,
                                         0x6FE9B308C2D714A5, 0xA2847615FB9E3CD0};

static uint64_t rotate(uint64_t word, unsigned bits)
{
    return word >> bits | word << (64 - bits);
}

/* Steps 0 to 3 mix the columns of the 4 x 4 state, and steps 4 to 7 its diagonals. */
static inline void mix(uint64_t *v, unsigned step, uint64_t first, uint64_t second)
{
    const unsigned slant = step / 4;
    uint64_t *a = &v[step % 4];
    uint64_t *b = &v[4 + (step + slant) % 4];
    uint64_t *c = &v[8 + (step + 2 * slant) % 4];
    uint64_t *d = &v[12 + (step + 3 * slant) % 4];
    *d = rotate(*d ^ (*a += *b + first), 32);
    *b = rotate(*b ^ (*c += *d), 24);
    *d = rotate(*d ^ (*a += *b + second), 16);
    *b = rotate(*b ^ (*c += *d), 63);
}

static void compress(hasher *hash, bool is_last)
{
    uint64_t words[16];
    memcpy(words, hash->block, sizeof words);
#if __BYTE_ORDER__ == __ORDER_BIG_ENDIAN__
    for (size_t i = 0; i < COUNT_OF(words); i++)
        words[i] = __builtin_bswap64(words[i]);
#endif
    uint64_t v[16];
    memcpy(v, hash->state, sizeof hash->state);
    memcpy(v + 8, initial, sizeof initial);
    v[12] ^= hash->total;
    v[14] ^= is_last ? UINT64_MAX : 0;
    for (unsigned round = 0; round < 12; round++) {
        const uint64_t order = word_orders[round % 10];
#pragma GCC unroll 8
        for (unsigned step = 0; step < 8; step++)
            mix(v, step, words[order >> (60 - 8 * step) & 15], words[order >> (56 - 8 * step) & 15]);
    }
    for (size_t i = 0; i < 8; i++)
        hash->state[i] ^= v[i] ^ v[i + 8];
}

hasher hash_start(void)
{
    hasher hash = {0};
    memcpy(hash.state, initial, sizeof initial);
    hash.state[0] ^= 0x01010000 | sizeof(digest); /* sequential, no key, and the result's length */
    return hash;
}

void hash_add(hasher *hash, const void *bytes, size_t count)
{
    const unsigned char *next = bytes;
    while (count > 0) {
        /* A full block waits until more comes, because the last one is marked. */
        if (hash->filled == sizeof hash->block) {
            compress(hash, false);
            hash->filled = 0;
        }
        const size_t taken = smaller(count, sizeof hash->block - hash->filled);
        memcpy(hash->block + hash->filled, next, taken);
        hash->filled += taken;
        hash->total += taken;
        next += taken;
        count -= taken;
    }
}

void hash_add_string(hasher *hash, const char *string)
{
    hash_add(hash, string, strlen(string) + 1);
}

digest hash_finish(hasher *hash)
{
    memset(hash->block + hash->filled, 0, sizeof hash->block - hash->filled);
    compress(hash, true);
    digest result;
    for (size_t i = 0; i < sizeof result.bytes; i++)
        result.bytes[i] = (unsigned char)(hash->state[i / 8] >> (8 * (i % 8)));
    return result;
}

digest hash_of(const void *bytes, size_t count)
{
    hasher hash = hash_start();
    hash_add(&hash, bytes, count);
    return hash_finish(&hash);
}

digest_words hash_in_hex(const digest *value)
{
    static const char digits[] = "0123456789abcdef";
    digest_words words = {0};
    for (size_t i = 0; i < sizeof value->bytes; i++) {
        words.digits[2 * i] = digits[value->bytes[i] >> 4];
        words.digits[2 * i + 1] = digits[value->bytes[i] & 15];
    }
    return words;
}
