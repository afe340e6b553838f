#include "base/fingerprint.h"

#include <string.h>

enum {
    LANES = 8
};

/* One-to-one in each argument. */
static uint64_t mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state << 29 | state >> 35;
}

uint64_t fingerprint(const void *bytes, size_t count, uint64_t earlier)
{
    const char *next = bytes;
    uint64_t lanes[LANES] = {0};
    uint64_t words[LANES];
    for (; count >= sizeof words; count -= sizeof words, next += sizeof words) {
        memcpy(words, next, sizeof words);
#pragma GCC unroll 8
        for (size_t i = 0; i < LANES; i++)
            lanes[i] = mix(lanes[i], words[i]);
    }
    memset(words, 0, sizeof words);
    memcpy(words, next, count);
    for (size_t i = 0; i < LANES; i++)
        earlier = mix(mix(earlier, lanes[i]), words[i]);
    return earlier;
}
