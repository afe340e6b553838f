/* q = A p, where A is the five-point Laplacian of a square with zeros round its edge. */
kernel void laplacian(global float *q, global const float *p, uint side)
{
    const size_t x = get_global_id(0), y = get_global_id(1), i = y * side + x;
    if (x < side && y < side)
        q[i] = 4 * p[i] - (x > 0 ? p[i - 1] : 0) - (x + 1 < side ? p[i + 1] : 0) - (y > 0 ? p[i - side] : 0) -
               (y + 1 < side ? p[i + side] : 0);
}
