/* An OpenCL library between Ferry's own calls: CLBlast multiplies in each step of a power iteration, with no wait. */
#include <ferry/opencl.h>

#include <clblast_c.h>
#include <math.h>
#include <stdio.h>

enum {
    N = 96,
    STEPS = 30
};

/* y = scale * A x. The arguments come in the order of the call, and CLBlast counts its offsets in elements. */
static cl_int multiply(cl_command_queue queue, const ferry_opencl_arg *args, void *user)
{
    (void)user;
    const ferry_opencl_arg y = args[0];
    const ferry_opencl_arg a = args[1];
    const ferry_opencl_arg x = args[2];
    const float *scale = args[3].value;
    return CLBlastSgemv(CLBlastLayoutRowMajor, CLBlastTransposeNo, N, N, *scale, a.buffer, a.offset / sizeof(float), N,
                        x.buffer, x.offset / sizeof(float), 1, 0, y.buffer, y.offset / sizeof(float), 1, &queue, NULL);
}

int main(void)
{
    /* A has 2 on its diagonal and 1 elsewhere, so A / (N + 1) takes any vector towards its mean. */
    static float matrix[N * N];
    static float start[N];
    static float result[N];
    for (int i = 0; i < N * N; i++)
        matrix[i] = i / N == i % N ? 2 : 1;
    for (int i = 0; i < N; i++)
        start[i] = (float)i;
    const float scale = 1.0f / (N + 1);

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    float *a = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof matrix);
    float *x = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof start);
    float *y = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof start);
    ferry_copy(s, a, matrix, sizeof matrix);
    ferry_copy(s, x, start, sizeof start);
    ferry_copy(s, y, x, sizeof start); /* CLBlast reads y even to multiply it by zero */

    for (int step = 0; step < STEPS; step++) {
        ferry_opencl_call(s, multiply, NULL, ferry_inout(y, N), ferry_in(a, N * N), ferry_in(x, N), ferry_value(scale));
        ferry_copy(s, x, y, sizeof start);
    }
    ferry_copy(s, result, x, sizeof result);
    ferry_free(a); /* safe already: Ferry knows that CLBlast's work uses them */
    ferry_free(x);
    ferry_free(y);

    const ferry_status status = ferry_close(gpu);
    CLBlastClearCache(); /* its compiled programs keep the context alive */
    if (status != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }
    const float mean = (N - 1) / 2.0f;
    int right = 0;
    for (int i = 0; i < N; i++)
        right += fabsf(result[i] - mean) < 0.01f;
    printf("clblast: %d of %d elements have reached the mean, %g\n", right, N, mean);
    return right == N ? 0 : 1;
}
