/* Every kernel that the command's tests run, so that they share one build. */
typedef float real;

typedef struct body {
    char tag;
    int id;
    float position[2];
} body;

kernel void saxpy(real a, global const real *x, global real *y, uint n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

/* Shows what a file became: the tests save the buffers as they are. */
kernel void hold(global void *any, global uchar *bytes, global int *ints, global half *halves, global float *floats,
                 global float2 *pairs, global float3 *triples, global body *bodies)
{
}

kernel void echo(global long *integers, global float *reals, char c, ulong big, int3 v, float f, float4 w, body b)
{
    integers[0] = c;
    integers[1] = big;
    vstore3(convert_long3(v), 0, integers + 2);
    integers[5] = b.id;
    reals[0] = f;
    vstore4(w, 0, reals + 1);
    reals[5] = b.position[1];
}

kernel void reverse_blocks(global int *values, local int *tile, constant int *bias)
{
    tile[get_local_id(0)] = values[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    values[get_global_id(0)] = tile[get_local_size(0) - 1 - get_local_id(0)] + (bias ? *bias : 0);
}

kernel void place(global uint *cells)
{
    const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    cells[(z * get_global_size(1) + y) * get_global_size(0) + x] = 100 * z + 10 * y + x;
}

kernel __attribute__((reqd_work_group_size(8, 2, 1))) void tiled(global float *out)
{
    *out = 1;
}
