kernel void set(global int *values, long index, int value)
{
    values[index] = value;
}

kernel void get(global int *result, global const int *values)
{
    *result = *values;
}

kernel void set_some(global int *values, int step, int value)
{
    if (get_global_id(0) % step == 0)
        values[get_global_id(0)] = value;
}

typedef struct {
    long wide;
    char narrow;
} padded;

kernel void set_members(global padded *items)
{
    items[get_global_id(0)].wide = -1;
    items[get_global_id(0)].narrow = -1;
}

/* Its threads leave by two ways. */
kernel void reverse(global int *values, local char *spare, local int *tile, int reach)
{
    const int i = get_local_id(0);
    const int n = get_local_size(0);
    tile[i] = values[i];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[i] = tile[n - 1 - i];
    if (i == 0 && reach > 0)
        spare[reach - 1] = 1;
    if (i == 0)
        return;
    else
        values[i] += 0;
}

kernel void set_through(global const ulong *table, long index, int value)
{
    ((global int *)*table)[index] = value;
}

kernel void add_through(global int *result, global const ulong *table)
{
    *result = *(global int *)*table + 1;
}
