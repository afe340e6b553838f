/* Check mode puts this before a program whose kernels it has made watch the end of their `local` parameters.
 * FERRY_LOCAL_GUARD_BYTES is a multiple of 16. */

void ferry_paint_guard(__local uchar *guard)
{
    const size_t rank = (get_local_id(2) * get_local_size(1) + get_local_id(1)) * get_local_size(0) + get_local_id(0);
    const size_t threads = get_local_size(0) * get_local_size(1) * get_local_size(2);
    for (size_t i = rank; i < FERRY_LOCAL_GUARD_BYTES; i += threads)
        guard[i] = 0xA5;
}

void ferry_inspect_guard(__local const uchar *guard, __global uint *first_written)
{
    uchar16 changed = 0;
    for (uint i = 0; i < FERRY_LOCAL_GUARD_BYTES / 16; i++)
        changed |= vload16(i, guard) ^ (uchar16)0xA5;
    const uint4 words = as_uint4(changed);
    if ((words.x | words.y | words.z | words.w) == 0)
        return;
    uint at = 0;
    while (at < FERRY_LOCAL_GUARD_BYTES - 1 && guard[at] == 0xA5)
        at++;
    atomic_min(first_written, at);
}
