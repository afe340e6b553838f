/* A body is a float4: its position and mass, or its velocity and a spare lane. */

/* Every thread needs every body, so a block fetches them together, a tile at a time, into local memory. */
kernel void kick(global float4 *velocities, global const float4 *bodies, uint n, float dt, float softening,
                 local float4 *tile)
{
    const size_t i = get_global_id(0), lane = get_local_id(0), block = get_local_size(0);
    /* A thread past the end cannot return early: the rest of its block waits for it at the barriers. */
    const float3 here = i < n ? bodies[i].xyz : (float3)0;
    float3 pull = 0;
    for (size_t first = 0; first < n; first += block) {
        tile[lane] = first + lane < n ? bodies[first + lane] : (float4)0;
        barrier(CLK_LOCAL_MEM_FENCE);
        for (size_t j = 0; j < block; j++) {
            const float3 towards = tile[j].xyz - here;
            const float closeness = rsqrt(dot(towards, towards) + softening * softening);
            pull += tile[j].w * closeness * closeness * closeness * towards;
        }
        barrier(CLK_LOCAL_MEM_FENCE);
    }
    if (i < n)
        velocities[i] += (float4)(dt * pull, 0);
}

kernel void drift(global float4 *bodies, global const float4 *velocities, uint n, float dt)
{
    const size_t i = get_global_id(0);
    if (i < n)
        bodies[i] += (float4)(dt * velocities[i].xyz, 0);
}
