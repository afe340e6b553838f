#include "transfer/host_copy.h"

#include <string.h>

#ifdef __SSE2__

#include "base/numbers.h"

#include <cpuid.h>
#include <immintrin.h>

enum {
    LINE = 64,
    READ_AHEAD = 2048 /* the processor's own prefetcher stops at each page */
};

bool host_copy_can_demote(void)
{
    const unsigned cldemote = 1U << 25;
    unsigned words[4] = {0};
    return __get_cpuid_count(7, 0, &words[0], &words[1], &words[2], &words[3]) && (words[2] & cldemote) != 0;
}

/* Older processors take the instruction for a no-op. */
static void demote(const char *line)
{
    __asm__ volatile("cldemote %0" : : "m"(*line) : "memory");
}

static void store_line(__m128i *to, const __m128i *from)
{
#pragma GCC unroll 4
    for (size_t part = 0; part < LINE / sizeof *to; part++)
        _mm_store_si128(to + part, _mm_loadu_si128(from + part));
}

static void stream_line(__m128i *to, const __m128i *from)
{
#pragma GCC unroll 4
    for (size_t part = 0; part < LINE / sizeof *to; part++)
        _mm_stream_si128(to + part, _mm_loadu_si128(from + part));
}

static void copy_lines(char *to, const char *from, size_t bytes, cache_policy policy)
{
    for (size_t at = 0; at < bytes; at += LINE) {
        const size_t ahead = smaller(at + READ_AHEAD, bytes - LINE);
        __builtin_prefetch(from + ahead, 0, 2);
        if (policy == DEMOTE_TARGET || policy == DEMOTE_BOTH) {
            __builtin_prefetch(to + ahead, 0, 2);
            store_line((void *)(to + at), (const void *)(from + at));
            demote(to + at);
        } else {
            stream_line((void *)(to + at), (const void *)(from + at));
        }
        if (policy == DEMOTE_SOURCE || policy == DEMOTE_BOTH)
            demote(from + at);
    }
}

void host_copy(char *to, const char *from, size_t bytes, cache_policy policy)
{
    if (policy == WRITE_THROUGH_CACHE) {
        memcpy(to, from, bytes);
        return;
    }
    const size_t head = smaller(bytes, (LINE - (uintptr_t)to % LINE) % LINE);
    const size_t tail = head + (bytes - head) / LINE * LINE;
    memcpy(to, from, head);
    copy_lines(to + head, from + head, tail - head, policy);
    memcpy(to + tail, from + tail, bytes - tail);
}

void host_copy_publish(cache_policy policy)
{
    if (policy != WRITE_THROUGH_CACHE)
        _mm_sfence();
}

#else

bool host_copy_can_demote(void)
{
    return false;
}

void host_copy(char *to, const char *from, size_t bytes, cache_policy policy)
{
    (void)policy;
    memcpy(to, from, bytes);
}

void host_copy_publish(cache_policy policy)
{
    (void)policy;
}

#endif
