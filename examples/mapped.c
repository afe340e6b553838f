/* Mapped memory: a kernel reads a few entries of a large table across the bus, and the table never moves. */
#include "finish.h"

int main(void)
{
    const size_t n = 16 << 20;
    const uint32_t keys[] = {7, 5000000, 16000000};
    float found[3] = {0};
    ferry_device *gpu = ferry_open(NULL);
    ferry_kernel *look_up = ferry_kernel_get(ferry_build_file(gpu, "memory.cl", NULL), "look_up");
    float *table =
        ferry_alloc_with(gpu, .kind = FERRY_MEM_MAPPED, .bytes = n * sizeof *table, .host_only_writes = true);
    if (!table)
        return finish(gpu, false);
    if (!ferry_device_describe(gpu)->has_zero_copy)
        puts("this driver has no zero-copy memory, so the table is copied for the launch");

    for (size_t i = 0; i < n; i++)
        table[i] = (float)i / 2;
    ferry_launch(ferry_default_stream(gpu), look_up, ferry_at_least(3), ferry_out(found, 3), table, ferry_value(keys),
                 3);
    ferry_device_wait(gpu);
    return finish(gpu, found[0] == 3.5f && found[1] == 2500000 && found[2] == 8000000);
}
