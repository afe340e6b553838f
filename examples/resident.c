/* Data that stays on the device: one upload, many kernels, one download. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define CELLS 1000
#define STEPS 500

int main(void)
{
    static float heat[CELLS];
    heat[CELLS / 2] = 1;

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *diffuse = ferry_kernel_get(ferry_build_file(gpu, "resident.cl", NULL), "diffuse");

    /* Kernels and copies take these pointers. The host must not follow them. */
    float *now = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof heat);
    float *next = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof heat);

    ferry_copy(s, now, heat, sizeof heat);
    for (int step = 0; step < STEPS; step++) {
        ferry_launch(s, diffuse, ferry_at_least(CELLS), next, now, CELLS);
        float *done = next;
        next = now;
        now = done;
    }
    ferry_copy(s, heat, now, sizeof heat);

    /* Closing waits for the stream and frees the memory. */
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    /* What is left in the middle is the chance of as many heads as tails in 2 * STEPS tosses. */
    double expected = 1;
    for (int k = 1; k <= STEPS; k++)
        expected *= (2.0 * k - 1) / (2.0 * k);
    printf("resident: the middle holds %.6f after %d steps, and should hold %.6f\n", heat[CELLS / 2], STEPS, expected);
    return fabs(heat[CELLS / 2] / expected - 1) < 1e-4 ? 0 : 1;
}
