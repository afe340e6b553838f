/* Hints and prefetches: the data is where it is needed before it is needed, so nothing faults. */
#include "finish.h"

int main(void)
{
    const size_t n = 1 << 20;
    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    float *table = ferry_alloc(gpu, FERRY_MEM_MANAGED, n * sizeof *table);
    float *found = ferry_alloc(gpu, FERRY_MEM_MANAGED, n * sizeof *found);
    uint32_t *keys = ferry_alloc(gpu, FERRY_MEM_MANAGED, n * sizeof *keys);
    if (!table || !found || !keys)
        return finish(gpu, false);
    for (size_t i = 0; i < n; i++) {
        table[i] = (float)i;
        keys[i] = (uint32_t)(n - 1 - i);
    }

    ferry_hint(table, .preferred = FERRY_SIDE_DEVICE, .read_mostly = true);
    ferry_hint(keys, .accessed_across_bus = true);                  /* read once, so not worth the device's memory */
    ferry_prefetch(s, table, n * sizeof *table, FERRY_SIDE_DEVICE); /* moves while the kernel compiles */
    ferry_kernel *look_up = ferry_kernel_get(ferry_build_file(gpu, "memory.cl", NULL), "look_up");
    ferry_launch(s, look_up, ferry_at_least(n), ferry_out(found, n), table, keys, n);
    ferry_prefetch(s, found, n * sizeof *found, FERRY_SIDE_HOST);
    ferry_device_wait(gpu);
    return finish(gpu, found[0] == table[n - 1] && found[n - 1] == table[0]);
}
