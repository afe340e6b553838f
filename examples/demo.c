/* Where the time of an offload goes: prices four million options, and checks each against the CPU.
 * It waits after every step in order to time it, which a real program would not do. */
#include <ferry.h>

#include <math.h>
#include <stdio.h>
#include <time.h>

#define N 4000000
#define RATE 0.03
#define VOLATILITY 0.25
#define TOLERANCE 1e-3

typedef struct option {
    float spot;
    float strike;
    float years;
} option;

static option options[N];
static float prices[N];

/* The milliseconds since the last call. */
static double lap(void)
{
    static struct timespec last;
    const struct timespec before = last;
    timespec_get(&last, TIME_UTC);
    return (double)(last.tv_sec - before.tv_sec) * 1e3 + (double)(last.tv_nsec - before.tv_nsec) * 1e-6;
}

static double normal_below(double x)
{
    return 0.5 * erfc(-x / sqrt(2));
}

static double price_on_cpu(double spot, double strike, double years)
{
    const double spread = VOLATILITY * sqrt(years);
    const double d = (log(spot / strike) + RATE * years) / spread + spread / 2;
    return spot * normal_below(d) - strike * exp(-RATE * years) * normal_below(d - spread);
}

static ferry_status offload(ferry_device *gpu, double open)
{
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_program *program = ferry_build_file(gpu, "demo.cl", NULL);
    ferry_kernel *price = ferry_kernel_get(program, "price");

    /* Some drivers finish compiling at the first launch, so make that one with nothing to do. */
    ferry_launch(s, price, ferry_at_least(N), ferry_null(), ferry_null(), 0, RATE, VOLATILITY);
    if (ferry_wait(s) != FERRY_OK)
        return ferry_last_status();
    const double build = lap();

    option *device_options = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof options);
    float *device_prices = ferry_alloc(gpu, FERRY_MEM_DEVICE, sizeof prices);
    if (ferry_copy_wait(s, device_options, options, sizeof options) != FERRY_OK)
        return ferry_last_status();
    const double upload = lap();

    ferry_launch(s, price, ferry_at_least(N), device_prices, device_options, N, RATE, VOLATILITY);
    if (ferry_wait(s) != FERRY_OK)
        return ferry_last_status();
    const double kernel = lap();

    if (ferry_copy_wait(s, prices, device_prices, sizeof prices) != FERRY_OK)
        return ferry_last_status();
    const double download = lap();

    printf("Priced %d options on %s\n", N, ferry_device_describe(gpu)->name);
    printf("  open     %9.2f ms\n", open);
    printf("  build    %9.2f ms   %s\n", build,
           ferry_program_describe(program)->from_cache ? "from the cache" : "compiled from source");
    printf("  upload   %9.2f ms   %zu MB, with the first allocations\n", upload, sizeof options / 1000000);
    printf("  kernel   %9.2f ms\n", kernel);
    printf("  download %9.2f ms   %zu MB\n", download, sizeof prices / 1000000);
    printf("  total    %9.2f ms\n", open + build + upload + kernel + download);
    return FERRY_OK;
}

int main(void)
{
    for (int i = 0; i < N; i++) {
        options[i] = (option){(float)(50 + i % 101), (float)(60 + i % 83), (float)(1 + i % 59) / 12};
        prices[i] = NAN;
    }

    lap();
    ferry_device *gpu = ferry_open(NULL);
    const ferry_status status = gpu ? offload(gpu, lap()) : ferry_last_status();
    if (status != FERRY_OK || ferry_close(gpu) != FERRY_OK) {
        fprintf(stderr, "%s\n", ferry_last_error());
        return 1;
    }

    lap();
    int right = 0;
    for (int i = 0; i < N; i++)
        right += fabs(prices[i] - price_on_cpu(options[i].spot, options[i].strike, options[i].years)) <= TOLERANCE;
    printf("Checked in %.2f ms on one CPU core, in double: %d of %d prices agree within %g\n", lap(), right, N,
           TOLERANCE);
    return right != N;
}
