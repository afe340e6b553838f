/* Block and atomic operations in a kernel of your own: the softmax of each row of a matrix. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define ROWS 20
#define WIDTH 1000

int main(void)
{
    static float rows[ROWS * WIDTH];
    static double expected[ROWS * WIDTH];
    double expected_entropy = 0;
    for (int first = 0; first < ROWS * WIDTH; first += WIDTH) {
        double sum = 0;
        for (int i = first; i < first + WIDTH; i++) {
            rows[i] = 100 + (float)(i % 37) / 4;
            expected[i] = exp((double)rows[i]);
            sum += expected[i];
        }
        for (int i = first; i < first + WIDTH; i++) {
            expected[i] /= sum;
            expected_entropy -= expected[i] * log(expected[i]);
        }
    }

    ferry_device *gpu = ferry_open(NULL);
    ferry_program *program = ferry_build_file(gpu, "softmax.cl", ferry_warp_options(gpu));
    float entropy = 0;
    ferry_launch(ferry_default_stream(gpu), ferry_kernel_get(program, "softmax"), ferry_blocks(ROWS, 128),
                 ferry_inout(rows, ROWS * WIDTH), WIDTH, ferry_inout(&entropy, 1));
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int wrong = !(fabs(entropy / expected_entropy - 1) < 1e-4);
    for (int i = 0; i < ROWS * WIDTH; i++)
        wrong += !(fabs(rows[i] / expected[i] - 1) < 1e-4);
    printf("softmax: the entropy is %.2f, and %d results are wrong\n", (double)entropy, wrong);
    return wrong != 0;
}
