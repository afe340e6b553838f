/* The source of kernels.spv, which Clang 14 and llvm-spirv 14 made:
 *     clang -c -target spir64 -cl-std=CL1.2 -cl-kernel-arg-info -O2 -emit-llvm kernels.cl
 *     llvm-spirv --spirv-max-version=1.0 kernels.bc
 * annotated.spv has --preserve-ocl-kernel-arg-type-metadata-through-string as well. */
typedef struct {
    char tag;
    float3 position;
    short history[3];
} body;

typedef struct __attribute__((packed)) {
    char tag;
    int id;
} label;

kernel void saxpy(float a, global const float *x, global float *y, uint n)
{
    size_t i = get_global_id(0);
    if (i < n)
        y[i] += a * x[i];
}

kernel void numbers(global long *out, int whole, uint count, char small, ushort narrow)
{
    out[0] = whole;
    out[1] = count;
    out[2] = small;
    out[3] = narrow;
}

kernel __attribute__((reqd_work_group_size(4, 1, 1))) void shapes(global body *bodies, label mark,
                                                                  constant float4 *table, local int *tile)
{
    size_t i = get_local_id(0);
    tile[i] = mark.id + (int)table[i].y;
    barrier(CLK_LOCAL_MEM_FENCE);
    bodies[i].history[2] = (short)tile[3 - i];
}

kernel void nothing(void)
{
}
