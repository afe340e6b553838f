/* Real addresses: a kernel follows pointers that the host has stored in device memory. */
#include "finish.h"

typedef struct {
    float *values;
    int64_t count;
} row;

static const char source[] = "typedef struct { global float *values; long count; } row;\n"
                             "kernel void sum_rows(global float *sums, global const row *rows)\n"
                             "{\n"
                             "    const row own = rows[get_global_id(0)];\n"
                             "    float sum = 0;\n"
                             "    for (long i = 0; i < own.count; i++)\n"
                             "        sum += own.values[i];\n"
                             "    sums[get_global_id(0)] = sum;\n"
                             "}\n";

int main(void)
{
    ferry_device *gpu = ferry_open_with(.real_addresses = true);
    if (!gpu && ferry_last_status() == FERRY_ERR_UNSUPPORTED) {
        puts(ferry_last_error());
        return 77;
    }
    ferry_stream *s = ferry_default_stream(gpu);
    const float half = 0.5f;
    row rows[3];
    for (int i = 0; i < 3; i++) {
        const size_t count = 100 * (size_t)(i + 1);
        rows[i] = (row){ferry_alloc(gpu, FERRY_MEM_DEVICE, count * sizeof(float)), (int64_t)count};
        ferry_fill(s, rows[i].values, &half, sizeof half, count);
    }

    float sums[3] = {0};
    ferry_kernel *sum_rows = ferry_kernel_get(ferry_build_text(gpu, source, NULL), "sum_rows");
    ferry_launch(s, sum_rows, ferry_exactly(3), ferry_out(sums, 3), ferry_in(rows, 3));
    for (int i = 0; i < 3; i++)
        ferry_free(rows[i].values);
    ferry_device_wait(gpu);
    return finish(gpu, sums[0] == 50 && sums[1] == 100 && sums[2] == 150);
}
