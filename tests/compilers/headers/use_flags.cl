#include <ferry/flags.h>

kernel void use_flags(global uint *flags)
{
    if (ferry_flag_wait(flags, 1, 1000))
        ferry_flag_set(flags + 16, ferry_flag_get(flags + 32));
}
