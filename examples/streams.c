/* Two streams: one uploads the next part while the other works on this one. Events keep them in step. */
#include <ferry.h>

#include <stdio.h>

#define PARTS 8
#define N 100000

static uint32_t values[PARTS][N];

int main(void)
{
    for (uint32_t i = 0; i < PARTS * N; i++)
        values[i / N][i % N] = i;

    ferry_device *gpu = ferry_open(NULL);
    ferry_kernel *square = ferry_kernel_get(ferry_build_file(gpu, "streams.cl", NULL), "square");
    ferry_stream *uploads = ferry_stream_create(gpu);
    ferry_stream *work = ferry_stream_create(gpu);

    for (int part = 0; part < PARTS; part++) {
        uint32_t *on_device = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof values[part]);
        ferry_copy(uploads, on_device, values[part], sizeof values[part]);

        /* Two streams have no order of their own. This holds `work` back, and the host goes on. */
        ferry_event *arrived = ferry_record(uploads);
        ferry_after(work, arrived);
        ferry_event_release(arrived);

        ferry_launch(work, square, ferry_at_least(N), on_device, N);
        ferry_copy(work, values[part], on_device, sizeof values[part]);

        /* Queued work keeps the memory for as long as it needs it. */
        ferry_free(on_device);
    }
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int wrong = 0;
    for (uint32_t i = 0; i < PARTS * N; i++)
        wrong += values[i / N][i % N] != i * i;
    printf("streams: %d of %d results are wrong\n", wrong, PARTS * N);
    return wrong != 0;
}
