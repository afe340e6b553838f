/* The heat equation on a periodic rectangle, solved in one step: in the spectrum, each wave just decays. */
#include <ferry/fft.h>

#include <math.h>
#include <stdio.h>

#define ROWS 48
#define COLUMNS 60
#define KEPT (COLUMNS / 2 + 1) /* of each row of a real signal's spectrum */
#define PI 3.14159265358979323846
#define TIME 0.02

/* Two waves, at time t, on a rectangle whose sides are 2 pi long. */
static double exact(size_t row, size_t column, double t)
{
    const double y = 2 * PI * (double)row / ROWS;
    const double x = 2 * PI * (double)column / COLUMNS;
    return exp(-5 * t) * sin(x - 2 * y) + exp(-58 * t) * cos(7 * x + 3 * y);
}

int main(void)
{
    static float heat[ROWS][COLUMNS];
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t column = 0; column < COLUMNS; column++)
            heat[row][column] = (float)exact(row, column, 0);
    }

    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    const size_t reals = (size_t)ROWS * KEPT * 2;
    float *spectrum = ferry_alloc(gpu, FERRY_MEM_DEVICE, reals * sizeof *spectrum);
    ferry_fft_with(s, .out = spectrum, .type = FERRY_F32, .in = heat, .shape = ferry_shape(ROWS, COLUMNS));
    /* The second half of the rows have the negative frequencies. */
    ferry_map(s, .out = spectrum, .type = FERRY_F32, .in = spectrum, .count = reals,
              .expression = "x * exp(-t * (pown((float)(i / 2 % kept), 2) + "
                            "pown((float)min(i / 2 / kept, rows - i / 2 / kept), 2)))",
              .inputs = {ferry_scalar("t", (float)TIME), ferry_scalar("kept", KEPT), ferry_scalar("rows", ROWS)});
    ferry_fft_with(s, .out = heat, .type = FERRY_F32, .in = spectrum, .shape = ferry_shape(ROWS, COLUMNS),
                   .inverse = true, .normalize = true);
    ferry_free(spectrum);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    int wrong = 0;
    for (size_t row = 0; row < ROWS; row++) {
        for (size_t column = 0; column < COLUMNS; column++)
            wrong += !(fabs(heat[row][column] - exact(row, column, TIME)) < 1e-5);
    }
    printf("spectral: %d of %d points are wrong\n", wrong, ROWS * COLUMNS);
    return wrong != 0;
}
