kernel void scale(global float *values, float factor, ulong n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        values[i] *= factor;
}

/* `table` is const, so both sides keep their copy of it. */
kernel void look_up(global float *found, global const float *table, global const uint *keys, ulong n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        found[i] = table[keys[i]];
}
