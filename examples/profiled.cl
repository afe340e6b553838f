/* Adds `rounds` times its weight to each value, the slow way, so that there is something to time. */
kernel void stir(global uint *values, global const uint *weights, uint n, uint rounds)
{
    const size_t i = get_global_id(0);
    if (i >= n)
        return;
    volatile uint value = values[i];
    for (uint round = 0; round < rounds; round++)
        value += weights[i];
    values[i] = value;
}
