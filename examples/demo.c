/* Where the time of an offload goes: reduces a 4K image to 64 colours, and checks every pixel against the CPU.
 * It waits after each step in order to time it, which a real program would not do. */
#include <ferry.h>

#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define N 8294400 /* 3840 x 2160 */
#define COLOURS 64

static uint8_t pixels[N][4];
static uint8_t palette[COLOURS][4];
static uint8_t nearest[N];

/* The milliseconds since the last call. */
static double lap(void)
{
    static struct timespec last;
    const struct timespec before = last;
    timespec_get(&last, TIME_UTC);
    return (double)(last.tv_sec - before.tv_sec) * 1e3 + (double)(last.tv_nsec - before.tv_nsec) * 1e-6;
}

static void fill_with_noise(uint8_t (*colours)[4], size_t count)
{
    static uint32_t state = 1;
    for (size_t i = 0; i < count; i++) {
        state = state * 1664525 + 1013904223;
        for (int channel = 0; channel < 3; channel++)
            colours[i][channel] = (uint8_t)(state >> (24 - 8 * channel));
    }
}

static int nearest_on_cpu(const uint8_t *pixel)
{
    int best = 0;
    int least = INT_MAX;
    for (int k = 0; k < COLOURS; k++) {
        const int r = pixel[0] - palette[k][0];
        const int g = pixel[1] - palette[k][1];
        const int b = pixel[2] - palette[k][2];
        if (r * r + g * g + b * b < least) {
            least = r * r + g * g + b * b;
            best = k;
        }
    }
    return best;
}

static ferry_status offload(ferry_device *gpu, double open)
{
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_program *program = ferry_build_file(gpu, "demo.cl", NULL);
    ferry_kernel *match = ferry_kernel_get(program, "match_palette");

    /* Some drivers finish compiling at the first launch, so make that one with nothing to do. */
    ferry_launch(s, match, ferry_at_least(N), ferry_null(), ferry_null(), 0, ferry_null(), 0);
    if (ferry_wait(s) != FERRY_OK)
        return ferry_last_status();
    const double build = lap();

    uint8_t *device_pixels = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof pixels);
    uint8_t *device_nearest = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof nearest);
    if (ferry_copy_wait(s, device_pixels, pixels, sizeof pixels) != FERRY_OK)
        return ferry_last_status();
    const double upload = lap();

    ferry_launch(s, match, ferry_at_least(N), device_nearest, device_pixels, N, ferry_in(*palette, sizeof palette),
                 COLOURS);
    if (ferry_wait(s) != FERRY_OK)
        return ferry_last_status();
    const double kernel = lap();

    if (ferry_copy_wait(s, nearest, device_nearest, sizeof nearest) != FERRY_OK)
        return ferry_last_status();
    const double download = lap();

    printf("Reduced a 4K image to %d colours on %s\n", COLOURS, ferry_device_describe(gpu)->name);
    printf("  open     %9.2f ms\n", open);
    printf("  build    %9.2f ms   %s\n", build,
           ferry_program_describe(program)->from_cache ? "from the cache" : "compiled from source");
    printf("  upload   %9.2f ms   %zu MB, with the first allocations\n", upload, sizeof pixels / 1000000);
    printf("  kernel   %9.2f ms\n", kernel);
    printf("  download %9.2f ms   %zu MB\n", download, sizeof nearest / 1000000);
    printf("  total    %9.2f ms\n", open + build + upload + kernel + download);
    return FERRY_OK;
}

int main(void)
{
    fill_with_noise(pixels, N);
    fill_with_noise(palette, COLOURS);
    memset(nearest, COLOURS, sizeof nearest);

    lap();
    ferry_device *gpu = ferry_open(NULL);
    const ferry_status status = gpu ? offload(gpu, lap()) : ferry_last_status();
    if (status != FERRY_OK || ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    lap();
    int right = 0;
    for (size_t i = 0; i < N; i++)
        right += nearest[i] == nearest_on_cpu(pixels[i]);
    printf("Checked against a plain loop on one CPU core, which took %.2f ms: %d of %d pixels agree\n", lap(), right,
           N);
    return right != N;
}
