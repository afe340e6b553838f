/* Radix sort for CPUs. A block is one thread, which owns one run of the array. A pass takes two launches: the threads
 * count their digits, then each adds up the counts before its own and moves its run.
 *
 * `ledger` is the sort's counters: `ulong varying`, which starts as zero, then `uint counts[threads][DIGITS]`. */
#include <ferry/kernels/sort_keys.h>

#define RUN_KERNEL kernel __attribute__((reqd_work_group_size(1, 1, 1)))

/* Returns the bits in which the keys differ from `reference`. Four tables take turns, because an increment has to wait
 * for the last one of the same counter. */
FERRY_INLINE KEY count_run(uint *counts, global const KEY *keys, uint size, KEY reference, KEY flip, uint pass)
{
    uint tables[4][DIGITS + 16] = {{0}};
    KEY varying = 0;
    size_t i = 0;
    for (; i + 16 <= size; i += 16) {
        uint digits[16];
        for (uint j = 0; j < 16; j++) {
            const KEY bits = ordered(keys[i + j], flip);
            varying |= bits ^ reference;
            digits[j] = digit_at(bits, pass);
        }
#pragma unroll
        for (uint j = 0; j < 16; j++)
            tables[j % 4][digits[j]]++;
    }
    for (; i < size; i++) {
        varying |= ordered(keys[i], flip) ^ reference;
        tables[0][digit_of(keys[i], flip, pass)]++;
    }
    for (uint digit = 0; digit < DIGITS; digit++)
        counts[digit] = tables[0][digit] + tables[1][digit] + tables[2][digit] + tables[3][digit];
    return varying;
}

FERRY_INLINE void copy_run(route way, size_t start, uint size)
{
    for (size_t i = start; i < start + size; i++)
        way.to.keys[i] = way.from.keys[i];
    for (size_t i = start; HAS_VALUES && i < start + size; i++)
        way.to.values[i] = way.from.values[i];
}

/* Keys gather in a short line for each digit before they go out. Written one at a time, 256 streams would evict each
 * other's cache lines, and always would when they are a power of two apart. */
#define LINE (sizeof(KEY) + HAS_VALUES * sizeof(VALUE) <= 4 ? 32U : 16U)

/* The CPU follows far fewer streams than 256 by itself. OpenCL's own prefetch does nothing on pocl. */
FERRY_INLINE void fetch_for_writing(global const void *start, size_t bytes)
{
#if defined(__x86_64__) || defined(__aarch64__)
    for (size_t done = 64; done < bytes + 64; done += 64)
        __builtin_prefetch((const void *)((size_t)start + done), 1, 2);
#endif
}

FERRY_INLINE void move_run(route way, size_t start, uint size, size_t *targets, KEY flip, uint pass)
{
    KEY keys[DIGITS * LINE] __attribute__((aligned(64)));
    VALUE values[HAS_VALUES ? DIGITS * LINE : 1] __attribute__((aligned(64)));
    uint slots[DIGITS];
    for (uint digit = 0; digit < DIGITS; digit++)
        slots[digit] = digit * LINE;

    for (size_t i = start; i < start + size; i++) {
        const KEY key = way.from.keys[i];
        const uint digit = digit_of(key, flip, pass);
        const uint slot = slots[digit];
        keys[slot] = key;
        if (HAS_VALUES)
            values[slot] = way.from.values[i];
        slots[digit] = slot + 1;
        if (slot % LINE == LINE - 1) {
            const size_t first = slots[digit] = digit * LINE;
            const size_t target = targets[digit];
            targets[digit] += LINE;
            for (size_t j = 0; j < LINE; j++)
                way.to.keys[target + j] = keys[first + j];
            for (size_t j = 0; HAS_VALUES && j < LINE; j++)
                way.to.values[target + j] = values[first + j];
            fetch_for_writing(way.to.keys + target + LINE, LINE * sizeof(KEY));
            fetch_for_writing(way.to.values + target + LINE, LINE * sizeof(VALUE) * HAS_VALUES);
        }
    }
    for (uint digit = 0; digit < DIGITS; digit++) {
        for (uint slot = digit * LINE; slot < slots[digit]; slot++) {
            way.to.keys[targets[digit] + slot % LINE] = keys[slot];
            if (HAS_VALUES)
                way.to.values[targets[digit] + slot % LINE] = values[slot];
        }
    }
}

RUN_KERNEL void sort_count(SORT_PARAMETERS, global ulong *ledger, uint pass, POSITION run)
{
    /* The first pass finds out what varies. */
    const route way = route_of(pass == 0 ? ALL_BITS : (KEY)ledger[0], pass, HOME, SPARE);
    if (!way.sorts)
        return;
    const POSITION start = (POSITION)get_group_id(0) * run;
    uint counts[DIGITS];
    const KEY varying = count_run(counts, way.from.keys + start, (uint)min(run, n - start),
                                  ordered(way.from.keys[0], flip), flip, pass);
    for (uint digit = 0; digit < DIGITS; digit++)
        ((global uint *)(ledger + 1))[get_group_id(0) * DIGITS + digit] = counts[digit];
    if (pass == 0)
        note_varying(ledger, varying);
}

RUN_KERNEL void sort_pass(SORT_PARAMETERS, global ulong *ledger, uint pass, POSITION run)
{
    const POSITION start = (POSITION)get_group_id(0) * run;
    const uint size = (uint)min(run, n - start);
    const route way = route_of((KEY)ledger[0], pass, HOME, SPARE);
    if (way.copies)
        copy_run(way, start, size);
    if (!way.sorts)
        return;

    global const uint *counts = (global const uint *)(ledger + 1);
    size_t targets[DIGITS];
    size_t before = 0;
    for (uint digit = 0; digit < DIGITS; digit++) {
        for (size_t thread = 0; thread < get_num_groups(0); thread++) {
            if (thread == get_group_id(0))
                targets[digit] = before;
            before += counts[thread * DIGITS + digit];
        }
    }
    move_run(way, start, size, targets, flip, pass);
}

/* An array that one thread sorts before others could be woken. */
RUN_KERNEL void sort_small(SORT_PARAMETERS)
{
    const uint size = (uint)n;
    uint counts[DIGITS];
    const KEY varying = count_run(counts, keys, size, ordered(keys[0], flip), flip, 0);
    for (uint pass = 0; pass < PASSES; pass++) {
        const route way = route_of(varying, pass, HOME, SPARE);
        if (way.copies)
            copy_run(way, 0, size);
        if (!way.sorts)
            continue;
        if (pass > 0)
            count_run(counts, way.from.keys, size, 0, flip, pass);
        size_t targets[DIGITS];
        size_t before = 0;
        for (uint digit = 0; digit < DIGITS; digit++) {
            targets[digit] = before;
            before += counts[digit];
        }
        move_run(way, 0, size, targets, flip, pass);
    }
}
