typedef float real;
typedef struct {
    float weight;
    int steps[3];
} rule;

kernel void nothing(void)
{
}

kernel void saxpy(real a, global const real *x, global real *y, uint n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}

kernel void numbers(global long *out, char c, uchar uc, short s, int i, uint u, long l, ulong ul, float f)
{
    const long values[] = {c, uc, s, i, u, l, (long)ul, as_int(f)};
    for (int k = 0; k < 8; k++)
        out[k] = values[k];
}

kernel void apply(global float *out, rule by_value, global const rule *by_pointer, float4 vector, constant int *table)
{
    out[0] = by_value.weight * by_value.steps[2] + by_pointer[1].weight + vector.w + table[2];
}

kernel void typed(global float4 *vectors, global uint *integers, global half *halves, global char *bytes)
{
    if (vectors)
        vectors[0] += 1;
    if (integers)
        integers[0] += 1;
    if (halves)
        vstore_half(1.0f, 0, halves);
    if (bytes)
        bytes[0] += 1;
}

/* Shows whether its two pointers alias. */
kernel void write_then_read(global int *written, global const int *read, global int *seen)
{
    written[1] = 99;
    *seen = ((volatile global const int *)read)[0];
}

kernel void reverse(global const int *from, global int *to, local int *tile)
{
    local int bias;
    const size_t i = get_local_id(0);
    if (i == 0)
        bias = 1000;
    tile[i] = from[get_global_id(0)];
    barrier(CLK_LOCAL_MEM_FENCE);
    to[get_global_id(0)] = tile[get_local_size(0) - 1 - i] + bias;
}

kernel void count_visits(global int *visits, uint width, uint height, uint depth, global int *outside)
{
    const size_t x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);
    atomic_inc(x < width && y < height && z < depth ? &visits[(z * height + y) * width + x] : outside);
}

kernel __attribute__((reqd_work_group_size(8, 2, 1))) void fixed_block(global uint *block)
{
    local uint size;
    if (get_local_id(0) + get_local_id(1) == 0)
        size = get_local_size(0) * 10 + get_local_size(1);
    barrier(CLK_LOCAL_MEM_FENCE);
    if (get_global_id(0) + get_global_id(1) == 1 && get_global_id(0) == 1)
        *block = size;
}

#define EIGHT(p) int p##0, int p##1, int p##2, int p##3, int p##4, int p##5, int p##6, int p##7
kernel void sixty_four(global int *out, int a, int b, int c, int d, int e, int f, int g, EIGHT(h), EIGHT(i), EIGHT(j),
                       EIGHT(k), EIGHT(l), EIGHT(m), EIGHT(n))
{
    *out = a * 10000 + k3 * 100 + n7;
}
