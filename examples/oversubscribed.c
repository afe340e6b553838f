/* An array four times the budget. Each launch declares its range, and the rest is evicted to make room. */
#include "finish.h"

int main(void)
{
    const size_t n = 8 << 20;
    const size_t part = n / 8;
    ferry_device *gpu = ferry_open_with(.memory_limit = n * sizeof(float) / 4);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *scale = ferry_kernel_get(ferry_build_file(gpu, "memory.cl", NULL), "scale");
    float *values = ferry_alloc(gpu, FERRY_MEM_MANAGED, n * sizeof *values);
    if (!values)
        return finish(gpu, false);

    for (size_t i = 0; i < n; i++)
        values[i] = (float)i;
    for (size_t start = 0; start < n; start += part)
        ferry_launch(s, scale, ferry_at_least(part), ferry_inout(values + start, part), 2, part);
    ferry_device_wait(gpu);

    size_t wrong = 0;
    for (size_t i = 0; i < n; i++)
        wrong += values[i] != (float)(2 * i);
    return finish(gpu, wrong == 0);
}
