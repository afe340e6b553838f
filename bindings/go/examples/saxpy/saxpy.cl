/* y = a x + y, one element for each thread. */
kernel void saxpy(float a, global const float *x, global float *y, uint n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        y[i] = a * x[i] + y[i];
}
