/* These kernels run before and after a complex transform to make a real one, for the sizes at which VkFFT has none. A
 * thread handles one element of the whole complex array, whose sizes are n0, n1 and n2. `pitch` is the number of reals
 * in a row of the signal. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

kernel void fft_from_real(global const REAL *signal, global COMPLEX *whole, ulong count, ulong n0, ulong n1, ulong n2,
                          ulong pitch)
{
    const ulong i = get_global_id(0);
    if (i < count)
        whole[i] = (COMPLEX)(signal[i / n0 * pitch + i % n0], 0);
}

kernel void fft_to_real(global const COMPLEX *whole, global REAL *signal, ulong count, ulong n0, ulong n1, ulong n2,
                        ulong pitch)
{
    const ulong i = get_global_id(0);
    if (i < count)
        signal[i / n0 * pitch + i % n0] = whole[i].x;
}

kernel void fft_keep_half(global const COMPLEX *whole, global COMPLEX *spectrum, ulong count, ulong n0, ulong n1,
                          ulong n2, ulong pitch)
{
    const ulong i = get_global_id(0), kept = n0 / 2 + 1;
    if (i < count && i % n0 < kept)
        spectrum[i / n0 * kept + i % n0] = whole[i];
}

kernel void fft_mirror_half(global const COMPLEX *spectrum, global COMPLEX *whole, ulong count, ulong n0, ulong n1,
                            ulong n2, ulong pitch)
{
    const ulong i = get_global_id(0), kept = n0 / 2 + 1;
    const ulong x = i % n0, row = i / n0, y = row % n1, z = row / n1 % n2;
    const ulong opposite = row - z * n1 - y + (n2 - z) % n2 * n1 + (n1 - y) % n1;
    if (i < count)
        whole[i] = x < kept ? spectrum[row * kept + x] : spectrum[opposite * kept + n0 - x] * (COMPLEX)(1, -1);
}
