/* A whole program: one kernel on ordinary arrays, and one check for errors, at the end. */
#include <ferry.h>

#include <stdio.h>

#define N 100000

static float x[N];
static float y[N];

int main(void)
{
    for (int i = 0; i < N; i++) {
        x[i] = (float)i;
        y[i] = 1;
    }

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *saxpy = ferry_kernel_get(ferry_build_file(gpu, "saxpy.cl", NULL), "saxpy");
    ferry_launch(s, saxpy, ferry_at_least(N), 2.0f, ferry_in(x, N), ferry_inout(y, N), N);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int wrong = 0;
    for (int i = 0; i < N; i++)
        wrong += y[i] != (float)(2 * i + 1);
    printf("saxpy: %d of %d results are wrong\n", wrong, N);
    return wrong != 0;
}
