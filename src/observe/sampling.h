/* A hash of a few samples of an array, which tells cheaply whether the array seems to have changed. */
#ifndef FERRY_OBSERVE_SAMPLING_H
#define FERRY_OBSERVE_SAMPLING_H

#include <stddef.h>
#include <stdint.h>

/* Moving less than this again costs no more than the call. */
#define SMALLEST_FINGERPRINTED 4096

/* From 128 samples, so a change to a few elements is likely to be missed. Never 0. */
uint64_t sampling_fingerprint(const char *bytes, size_t count);

/* Spreads the bits of a key for a table. */
static inline uint64_t sampling_mix(uint64_t state, uint64_t word)
{
    state = (state ^ word) * 0x9E3779B97F4A7C15U;
    return state ^ state >> 29;
}

#endif
