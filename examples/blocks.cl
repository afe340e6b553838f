/* Each block adds up its own part of `values`, and writes one total. The block's size is a power of two. */
kernel void block_sums(global uint *totals, global const uint *values, uint n, local uint *partial)
{
    const size_t i = get_global_id(0), lane = get_local_id(0);
    partial[lane] = i < n ? values[i] : 0;
    for (size_t reach = get_local_size(0) / 2; reach > 0; reach /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (lane < reach)
            partial[lane] += partial[lane + reach];
    }
    if (lane == 0)
        totals[get_group_id(0)] = partial[0];
}
