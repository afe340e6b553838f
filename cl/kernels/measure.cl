/* The kernels that ferry_measure times. LANES is the floats that one thread moves at once: 4, 8 or 16. */

#define JOIN_(a, b) a##b
#define JOIN(a, b) JOIN_(a, b)
typedef JOIN(float, LANES) floats;

/* No input ever has this value, but the compiler cannot know that, so it keeps the work. */
#define NEVER (-1.0f)

/* Either pointer may be null. */
kernel void move(global floats *out, global const floats *in, uint count)
{
    const size_t i = get_global_id(0);
    if (i >= count)
        return;
    const floats value = in ? in[i] : (floats)0.0f;
    if (out)
        out[i] = value;
}

kernel void inspect(global float *sink, global const floats *in, uint count)
{
    const size_t i = get_global_id(0);
    if (i < count && any(in[i] == NEVER))
        *sink = 0.0f;
}

/* Eight independent chains hide the latency of a multiply-add. Each is one number on a GPU, whose threads are its lanes,
 * and one vector on a CPU. A round is 64 multiply-adds in each lane. */
#define STEP(x) x = x * factor + term
#define STEP_ALL STEP(a), STEP(b), STEP(c), STEP(d), STEP(e), STEP(f), STEP(g), STEP(h)
#define MULTIPLY_ADD(T)                                                                 \
    const T factor = data[0], term = data[1];                                           \
    T a = term + (float)(get_global_id(0) & 255);                                       \
    T b = a + 1, c = a + 2, d = a + 3, e = a + 4, f = a + 5, g = a + 6, h = a + 7;      \
    for (uint turn = 0; turn < rounds; turn++)                                          \
        STEP_ALL, STEP_ALL, STEP_ALL, STEP_ALL, STEP_ALL, STEP_ALL, STEP_ALL, STEP_ALL; \
    const T sum = a + b + c + d + e + f + g + h;                                        \
    if (FIRST(sum) == NEVER)                                                            \
        data[2] = sum;

#ifdef CHAINS_ARE_VECTORS
#define FIRST(x) (x).s0
#else
#define FIRST(x) (x)
#endif

kernel void multiply_add_f32(global F32_CHAIN *data, uint rounds)
{
    MULTIPLY_ADD(F32_CHAIN)
}

#ifdef F64_CHAIN
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
kernel void multiply_add_f64(global F64_CHAIN *data, uint rounds)
{
    MULTIPLY_ADD(F64_CHAIN)
}
#endif
