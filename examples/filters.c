/* A chain of image filters: blur across, blur down, then sharpen. The pixels stay on the device in between. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>

#define WIDTH 301
#define HEIGHT 200

static uint8_t photo[HEIGHT][WIDTH][4], result[HEIGHT][WIDTH][4];

static double within(double value, double most)
{
    return fmin(fmax(value, 0), most);
}

static double sharpened_on_the_host(int x, int y, int channel)
{
    static const double weights[] = {0.25, 0.5, 0.25};
    double blurred = 0;
    for (int j = 0; j < 3; j++) {
        for (int i = 0; i < 3; i++)
            blurred += weights[j] * weights[i] *
                       photo[(int)within(y + j - 1, HEIGHT - 1)][(int)within(x + i - 1, WIDTH - 1)][channel];
    }
    return within(2 * photo[y][x][channel] - blurred, 255);
}

static ferry_image *make_image(ferry_device *gpu, ferry_pixel_type type)
{
    return ferry_image_create(gpu, .channels = FERRY_IMAGE_RGBA, .type = type, .width = WIDTH, .height = HEIGHT);
}

int main(void)
{
    for (int i = 0; i < HEIGHT * WIDTH * 4; i++)
        photo[i / 4 / WIDTH][i / 4 % WIDTH][i % 4] = (uint8_t)(i * 7 % 251);

    ferry_device *gpu = ferry_open(NULL);
    if (gpu && !ferry_device_describe(gpu)->has_images) {
        const int skipped = 77;
        puts("filters: this device has no images");
        return ferry_close(gpu) == FERRY_OK ? skipped : 1;
    }
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_program *filters = ferry_build_file(gpu, "filters.cl", NULL);

    /* Kernels see floats in all four. The two in the middle store them so too, and round nothing to 8 bits. */
    ferry_image *input = make_image(gpu, FERRY_PIXEL_UNORM8);
    ferry_image *across = make_image(gpu, FERRY_PIXEL_F32);
    ferry_image *blurred = make_image(gpu, FERRY_PIXEL_F32);
    ferry_image *output = make_image(gpu, FERRY_PIXEL_UNORM8);

    const ferry_grid grid = ferry_at_least(WIDTH, HEIGHT);
    const ferry_arg linear = ferry_sampler(FERRY_SAMPLE_LINEAR);
    ferry_copy(s, input, photo, sizeof photo);
    ferry_launch(s, ferry_kernel_get(filters, "blur"), grid, across, input, linear, 1, 0);
    ferry_launch(s, ferry_kernel_get(filters, "blur"), grid, blurred, across, linear, 0, 1);
    ferry_launch(s, ferry_kernel_get(filters, "sharpen"), grid, output, input, blurred);
    ferry_copy(s, result, output, sizeof result);
    if (ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    double worst = 0;
    for (int i = 0; i < HEIGHT * WIDTH * 4; i++) {
        const int x = i / 4 % WIDTH;
        const int y = i / 4 / WIDTH;
        worst = fmax(worst, fabs(result[y][x][i % 4] - sharpened_on_the_host(x, y, i % 4)));
    }
    printf("filters: no pixel is more than %.2f of 255 levels from the host's\n", worst);
    return worst < 1 ? 0 : 1;
}
