#include <ferry/flags.h>

kernel void increment(global uint *values, ulong n)
{
    if (get_global_id(0) < n)
        values[get_global_id(0)]++;
}

/* Reads everything once, and writes only what is not as expected. */
kernel void verify(global const uint4 *values, ulong n, uint expected, global uint *wrong)
{
    if (get_global_id(0) < n && any(values[get_global_id(0)] != expected))
        atomic_inc(wrong);
}

kernel void echo(global uint *flags, uint first, uint last, ulong max_polls)
{
    for (uint round = first; round <= last && ferry_flag_wait(flags, round, max_polls); round++)
        ferry_flag_set(flags + 32, round);
}
