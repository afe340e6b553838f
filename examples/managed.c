/* Managed memory: one pointer for the host and for kernels, and no copy. */
#include "finish.h"

int main(void)
{
    const size_t n = 4 << 20;
    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *scale = ferry_kernel_get(ferry_build_file(gpu, "memory.cl", NULL), "scale");
    float *values = ferry_alloc(gpu, FERRY_MEM_MANAGED, n * sizeof *values);
    if (!values)
        return finish(gpu, false);

    for (size_t i = 0; i < n; i++)
        values[i] = (float)i;
    /* Only the first launch uploads, and the host's read brings back only the page range that it is in. */
    for (int step = 0; step < 3; step++)
        ferry_launch(s, scale, ferry_at_least(n), values, 2, n);
    ferry_device_wait(gpu);
    return finish(gpu, values[1000] == 8000);
}
