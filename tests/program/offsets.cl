/* Each kernel of two pointers sets out[0] to in[0] + 1, and is declared in another awkward way. */
#define GLOBAL __global
#define BUFFER(type, name) global type *name
#define BOTH global int *out, global const int *in
#define BLOCK_OF_ONE __attribute__((reqd_work_group_size(1, 1, 1)))
#define CALL_PROTOTYPED(to, from) prototyped(to, from)
typedef global int *pointer;
struct in {
    int out;
};

kernel void prototyped(global int *, global const int *other_name);

kernel void calling(global int *out, global const int *in)
{
    if (in[0] < 0)
        prototyped(out, in);
    else
        CALL_PROTOTYPED(out, (in + 0));
}

kernel BLOCK_OF_ONE void __attribute__((vec_type_hint(int)))
prototyped(global int *restrict const out /* ) { */, // in,
           global const int *restrict i\
n) __attribute__((work_group_size_hint(1, 1, 1)))
{
    out[0] = in[0] + 1;
}

kernel void arrays(GLOBAL int out[restrict static 1], constant int in[][2])
{
    out[0] = in[0][0] + (int)(sizeof in[0] / sizeof(long));
}

kernel void named_like_types(const pointer out, BUFFER(const struct in, in))
{
    struct in copy = *in;
    out[0] = copy.out + 1;
}

constant int ferry_offset_1 = 1;

kernel void hidden_names(BOTH)
{
    out[0] = in[0] + ferry_offset_1;
}

#ifdef NEVER
kernel void duplicated(global float *in, int n) {
#elif defined ALSO_NEVER
kernel void duplicated(global int *out)
#else
kernel void duplicated(global int *out,
#ifdef NEVER
                       global int *extra,
#endif
                       global const int *in)
#endif
{
    local int passed;
    passed = in[0];
    barrier(CLK_LOCAL_MEM_FENCE);
    out[0] = passed + 1;
}

kernel void optional(global int *out, global const int *in)
{
    out[0] = in ? in[0] + 1 : -1;
}

#define ADDER(name) kernel void name##_by_macro(BOTH) { out[0] = in[0] + 1; }
ADDER(made)

kernel void two_bodies(BOTH)
#ifdef NEVER
{
    out[0] = 0;
}
#else
{
    out[0] = in[0] + 1;
}
#endif

#define FIXED global int *const out, global const int *const in
kernel void pragma_first(FIXED)
{
#pragma OPENCL FP_CONTRACT OFF
#pragma unroll 2
    for (int i = 0; i < 1; i++)
        out[i] = in[i] + 1;
}

kernel void closed_in_a_branch(global int *out,
#ifdef __OPENCL_VERSION__
                               global const __typeof__(*out) *in)
#else
                               global const int *in, int never)
#endif
{
    out[0] = in[0] + 1;
}
