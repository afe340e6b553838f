/* The decoder's own kernels. All else is expressions. */
#include <ferry/warp.h>

#define THREADS 256

/* A warp for each row. */
kernel FERRY_WARP_KERNEL __attribute__((reqd_work_group_size(THREADS, 1, 1))) void
product(global float *out, global const float *matrix, global const float *x, uint columns)
{
    FERRY_WARP_BEGIN(warp, THREADS);
    const uint row = get_global_id(0) / FERRY_WARP_SIZE;
    float sum = 0;
    for (uint column = ferry_warp_lane(); column < columns; column += FERRY_WARP_SIZE)
        sum += matrix[row * columns + column] * x[column];
    sum = ferry_warp_sum(warp, sum);
    if (ferry_warp_lane() == 0)
        out[row] = sum;
}

/* A thread for each row, as a CPU wants it. */
kernel void product_by_rows(global float *out, global const float *matrix, global const float *x, uint columns)
{
    const uint row = get_global_id(0);
    float8 sum = 0;
    for (uint column = 0; column < columns / 8; column++)
        sum += vload8(column, matrix + row * columns) * vload8(column, x);
    out[row] = dot(sum.lo + sum.hi, (float4)(1));
}

kernel void remember(global float *keys, global float *values, global const float *k, global const float *v,
                     global const uint *position, uint context)
{
    const uint i = get_global_id(0);
    keys[*position * get_global_size(0) + i] = k[i];
    values[i * context + *position] = v[i];
}

kernel void warp_size(global uint *size)
{
    *size = FERRY_WARP_SIZE;
}
