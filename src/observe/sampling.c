#include "observe/sampling.h"

enum {
    SAMPLES = 128
};

typedef struct __attribute__((packed, may_alias)) {
    uint64_t value;
} unaligned_word;

/* An earlier download may still be writing pinned memory. That only makes the fingerprint match nothing. */
__attribute__((no_sanitize("thread"))) uint64_t sampling_fingerprint(const char *bytes, size_t count)
{
    const size_t last = count - sizeof(uint64_t);
    const size_t stride = last / (SAMPLES - 1);
    uint64_t state = sampling_mix(count, ((const unaligned_word *)(bytes + last))->value);
    for (size_t i = 0; i < SAMPLES - 1; i++) {
        /* Even steps could all fall on one column of a matrix, or one member of a struct. */
        const size_t jitter = i == 0 ? 0 : sampling_mix(0, i) % stride;
        state = sampling_mix(state, ((const unaligned_word *)(bytes + i * stride + jitter))->value);
    }
    return state | 1;
}
