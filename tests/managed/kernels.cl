kernel void add(global uint *values, uint amount, ulong n)
{
    if (get_global_id(0) < n)
        values[get_global_id(0)] += amount;
}

kernel void count_from(global uint *values, uint first, ulong n)
{
    if (get_global_id(0) < n)
        values[get_global_id(0)] = first + get_global_id(0);
}

kernel void mix_in(global uint *to, global const uint *from, ulong n)
{
    if (get_global_id(0) < n)
        to[get_global_id(0)] = to[get_global_id(0)] * 3 + from[get_global_id(0)];
}

kernel void look_back(global uint *values, uint distance)
{
    values[0] = *(values - distance);
}
