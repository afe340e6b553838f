/* The source of qualifiers.spv, made as annotated.spv was. The call hides from the optimiser that `in` is only read. */
kernel void move(global float *restrict out, global const float *restrict in)
{
    vstore4(vload4(0, in), 0, out);
}
