/* Depends on the item's place and on each of its neighbours, so that any slip at a chunk's edge shows. */
kernel void blend(global uint *out, global const uint *in, uint first, uint count, uint before, uint after, uint halo,
                  uint width)
{
    const uint at = get_global_id(0);
    if (at >= count * width)
        return;
    const int row = at / width;
    uint sum = first + row;
    for (int offset = -(int)halo; offset <= (int)halo; offset++) {
        if (row + offset >= -(int)before && row + offset < (int)(count + after))
            sum = sum * 31 + in[(before + row + offset) * width + at % width];
    }
    out[at] = sum;
}

/* With a factor of 1, a sum. With any other, the order matters. */
kernel void fold(global uint *total, global const uint *in, uint count, uint factor, uint keep)
{
    uint sum = keep ? *total : 0;
    for (uint i = 0; i < count; i++)
        sum = sum * factor + in[i];
    *total = sum;
}
