kernel void add(global uint *to, global const uint *from, uint n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        to[i] += from[i] + 1;
}
