#include "scale_types.cl"

kernel void scale(global word *out, global const word *in, settings with, constant word *again, uint n)
{
    const uint i = get_global_id(0);
    if (i < n)
        out[i] = in[i] * with.factor * again[0];
}
