/* A signal whose spectrum is known: an impulse at p, which gives a wave, plus a faint wave of frequency q, which gives
 * an impulse. So every input counts, and no output is small. Each signal has its own p and q. The arrays hold REAL, and
 * a thread has one element of the signal or of the spectrum. */
#ifdef cl_khr_fp64
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
#endif

typedef struct {
    ulong sizes[3];
    bool is_interleaved, is_real;
    ulong at[3], signal; /* the element's place, and which signal it is in */
} element;

ulong noise(ulong i)
{
    i = (i + 1) * 0x9E3779B97F4A7C15UL;
    i = (i ^ i >> 31) * 0xBF58476D1CE4E5B9UL;
    return i ^ i >> 29;
}

/* The signal, or the spectrum. The real part of a signal has the mean of the spectrum and its conjugate mirror image.
 */
float2 known_complex(const element *e, bool is_spectrum, bool is_mirrored)
{
    float points = 1, turns = 0;
    bool has_impulse = true;
    for (uint d = e->is_interleaved; d < 3; d++) {
        const ulong n = e->sizes[d], p = noise(8 * e->signal + d) % n, q = noise(8 * e->signal + 4 + d) % n;
        const ulong at = is_mirrored ? (n - e->at[d]) % n : e->at[d];
        points *= n;
        turns += (float)(at * (is_spectrum ? p : q) % n) / n;
        has_impulse &= at == (is_spectrum ? q : p);
    }
    const float2 wave = (float2)(cospi(2 * turns), sinpi(2 * turns));
    if (is_spectrum)
        return (float2)(wave.x + (has_impulse ? sqrt(points) : 0), is_mirrored ? wave.y : -wave.y);
    return wave * rsqrt(points) + (float2)(has_impulse, 0);
}

/* Writes the known array, or if it `checks`, sets `wrong` where the array is not `scale` times that. */
kernel void fft_self_test(global REAL *array, global uint *wrong, uint checks, uint is_spectrum, ulong count, ulong n0,
                          ulong n1, ulong n2, ulong pitch, uint is_interleaved, uint is_real, float scale,
                          float tolerance)
{
    const ulong i = get_global_id(0), width = is_real && is_spectrum ? n0 / 2 + 1 : n0;
    if (i >= count)
        return;
    const ulong x = i % width, row = i / width, batch = row / n1 / n2;
    const element e = {
        {n0, n1, n2}, is_interleaved, is_real, {x, row % n1, row / n1 % n2}, is_interleaved ? batch * n0 + x : batch};
    float2 known = known_complex(&e, is_spectrum, false);
    if (is_real && is_spectrum)
        known = (known + known_complex(&e, true, true)) / 2;
    const uint parts = is_real && !is_spectrum ? 1 : 2;
    for (uint k = 0; k < parts; k++) {
        global REAL *number = &array[row * pitch + x * parts + k];
        const float part = k == 0 ? known.x : known.y;
        if (!checks)
            *number = part;
        else if (!(fabs((float)*number / scale - part) <= tolerance))
            atomic_or(wrong, 1);
    }
}
