kernel void mix_in(global uint *to, global const uint *from, uint salt, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        to[i] = to[i] * 3 + (from[i] ^ salt);
}

kernel void assign(global uint *to, global const uint *from, uint salt, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        to[i] = from[i] ^ salt;
}

kernel void scribble(global uint *to, global uint *from, uint salt, uint n)
{
    const uint i = get_global_id(0);
    if (i < n) {
        to[i] = to[i] * 3 + (from[i] ^ salt);
        from[i] = salt;
    }
}

kernel void mix_through(global const ulong *table, uint salt, uint n)
{
    global uint *to = (global uint *)table[0];
    const uint i = get_global_id(0);
    if (i < n)
        to[i] = to[i] * 3 + (((global const uint *)table[1])[i] ^ salt);
}
