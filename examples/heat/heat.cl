/* One step of heat spreading over a plate whose rim keeps its temperature.
 *
 * It computes `rows` rows, from row `first` of the plate on. `next` starts at that row, and `now` starts `before` rows
 * earlier. So the same kernel serves a whole plate and any band of one. */

/* Unfused arithmetic is the same on every device, so the picture does not depend on who computed which row. */
#pragma OPENCL FP_CONTRACT OFF

kernel void diffuse(global float *next, global const float *now, uint width, uint height, uint first, uint rows,
                    uint before)
{
    const size_t x = get_global_id(0);
    const size_t row = get_global_id(1);
    if (x >= width || row >= rows)
        return;
    const size_t y = first + row;
    const size_t at = (before + row) * width + x;
    const bool on_rim = x == 0 || x == width - 1 || y == 0 || y == height - 1;
    next[row * width + x] =
        on_rim ? now[at] : 0.2f * (now[at] + (now[at - 1] + now[at + 1]) + (now[at - width] + now[at + width]));
}
