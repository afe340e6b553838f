/* One step of heat spreading round a ring of n cells. */
kernel void diffuse(global float *next, global const float *now, uint n)
{
    const size_t i = get_global_id(0);
    if (i < n)
        next[i] = 0.5f * now[i] + 0.25f * (now[(i + n - 1) % n] + now[(i + 1) % n]);
}
