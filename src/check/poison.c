#include "check/poison.h"

#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

/* Quiet NaNs, as floats and as the upper halves of doubles, far from those that arithmetic makes and from INT_MAX. */
#define FIRST_POISON UINT32_C(0x7FF90000)
#define POISON_COUNT UINT32_C(0x50000)

uint32_t poison_choose(void)
{
    static atomic_uint launches;
    const uint32_t stride = 202519; /* shares no factor with the count */
    return FIRST_POISON + (uint32_t)((uint64_t)++launches * stride % POISON_COUNT);
}

void poison_fill(void *range, size_t bytes, uint32_t word)
{
    uint32_t *words = range;
    const size_t count = bytes / sizeof word;
    for (size_t i = 0; i < count; i++)
        words[i] = word;
    memset(words + count, UNWRITTEN_BYTE, bytes % sizeof word);
}

/* A kernel that writes other words of the poison's range, as a random number generator does, may have written this one
 * by chance. */
static bool may_match_by_chance(const uint32_t *words, size_t count, uint32_t word)
{
    bool found = false;
    for (size_t i = 0; i < count; i++)
        found |= words[i] - FIRST_POISON < POISON_COUNT && words[i] != word;
    return found;
}

/* The fewest words that hold whole elements. */
static size_t words_in_unit(size_t element_bytes)
{
    size_t bytes = element_bytes > 0 ? element_bytes : 1;
    while (bytes % sizeof(uint32_t) != 0)
        bytes *= 2;
    return bytes / sizeof(uint32_t);
}

unwritten_part poison_collect(void *range, size_t bytes, size_t element_bytes, uint32_t word)
{
    uint32_t *words = range;
    const size_t count = bytes / sizeof word;
    const size_t shortest_run = may_match_by_chance(words, count, word) ? 2 : 1;
    const size_t unit = words_in_unit(element_bytes);
    unwritten_part found = {0};
    for (size_t start = 0, end = 0; start < count; start = ++end) {
        while (end < count && words[end] == word)
            end++;
        if (end - start < shortest_run)
            continue;
        memset(words + start, UNWRITTEN_BYTE, (end - start) * sizeof word);
        found.replaced_bytes += (end - start) * sizeof word;
        const size_t first_unit = (start + unit - 1) / unit;
        if (first_unit >= end / unit)
            continue;
        if (found.bytes == 0)
            found.first = first_unit * unit * sizeof word;
        found.bytes += (end / unit - first_unit) * unit * sizeof word;
    }
    return found;
}
