kernel void saxpy(float a, global const float *x, global float *y, uint n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}

typedef struct {
    char tag;
    int weight;
} item;

kernel void echo(global long *out, long a, ulong b, float c, uchar d, item e, float4 f, constant int *table,
                 global int *absent, local int *room)
{
    room[1] = table[2];
    const long seen[] = {a, (long)b, (long)(c * 4), d, e.tag, e.weight, (long)f.w, room[1], absent == 0};
    for (int i = 0; i < 9; i++)
        out[i] = seen[i];
}

kernel void shape(global int *out)
{
    if (get_global_id(0) != get_global_offset(0) || get_global_id(1) != get_global_offset(1))
        return;
    for (uint i = 0; i < 2; i++) {
        out[i] = get_global_size(i);
        out[2 + i] = get_local_size(i);
        out[4 + i] = get_global_offset(i);
    }
}

/* Runs until the host sets the flag, or for some seconds. */
kernel void await(volatile global int *flag)
{
    for (ulong i = 0; i < 1UL << 35 && !*flag; i++)
        continue;
}

kernel void overrun(global float *y, uint n)
{
    y[n] = 1;
}

kernel void divide(global int *x, int by)
{
    x[0] /= by;
    x[1] = 1;
}

/* Each element and its two neighbours, of which `in` has `before` in front and `after` behind. */
kernel void add_neighbours(global float *out, global const float *in, int count, int before, int after)
{
    const int i = get_global_id(0);
    const int at = before + i;
    if (i < count)
        out[i] = (at > 0 ? in[at - 1] : 0) + in[at] + (i + 1 < count + after ? in[at + 1] : 0);
}

#ifdef __IMAGE_SUPPORT__
kernel void sample(global float *out, read_only image2d_t image, sampler_t sampler)
{
    out[0] = read_imagef(image, sampler, (float2)(1.0f, 0.5f)).x;
}
#endif
