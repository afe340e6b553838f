#include <ferry/random.h>

kernel void use_random(global float *out, ulong seed)
{
    ferry_generator generator = ferry_generator_of(seed, get_global_id(0));
    float sum = ferry_next_uniform(&generator) + ferry_next_normal(&generator) + ferry_next_below(&generator, seed);
#ifdef cl_khr_fp64
    sum += (float)(ferry_next_uniform_f64(&generator) + ferry_next_normal_f64(&generator));
#endif
    out[get_global_id(0)] = sum;
}
