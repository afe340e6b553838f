/* Random numbers beside a fill of the same bytes, which is as fast as they could be written. */
#include "support/report.h"

#include <math.h>

typedef enum {
    BITS,
    UNIFORM,
    NORMAL
} distribution;

typedef struct {
    ferry_stream *stream;
    distribution kind;
    ferry_type type;
    char *out;
    size_t n;
} benchmark;

static void run_random(void *context)
{
    const benchmark *c = context;
    if (c->kind == BITS)
        ferry_random_bits(c->stream, c->type, c->out, c->n, .seed = 1);
    else if (c->kind == UNIFORM)
        ferry_random_uniform(c->stream, c->type, c->out, c->n, -sqrt(3), sqrt(3), .seed = 1);
    else
        ferry_random_normal(c->stream, c->type, c->out, c->n, 0, 1, .seed = 1);
    bench_ok(ferry_wait(c->stream));
}

static void run_fill(void *context)
{
    const benchmark *c = context;
    ferry_fill(c->stream, c->out, &(uint32_t){0}, sizeof(uint32_t), c->n * ferry_type_size(c->type) / sizeof(uint32_t));
    bench_ok(ferry_wait(c->stream));
}

/* Every distribution here has a variance of 1, which the end of the array must show. */
static void check(const benchmark *c)
{
    enum {
        SAMPLES = 8192
    };
    static union {
        int32_t integers[SAMPLES];
        float singles[SAMPLES];
        double doubles[SAMPLES];
    } last;
    const size_t size = ferry_type_size(c->type);
    bench_ok(ferry_copy_wait(c->stream, &last, c->out + (c->n - SAMPLES) * size, SAMPLES * size));
    double squares = 0;
    for (size_t i = 0; i < SAMPLES; i++) {
        const double real = c->type == FERRY_F64 ? last.doubles[i] : last.singles[i];
        squares += pow(c->kind == BITS ? last.integers[i] * 0x1p-31 * sqrt(3) : real, 2);
    }
    bench_require(fabs(squares / SAMPLES - 1) < 0.08, "the numbers have the right variance");
}

static void measure(ferry_device *device, const char *name, distribution kind, ferry_type type, size_t n)
{
    benchmark c = {ferry_default_stream(device), kind, type,
                   ferry_alloc(device, FERRY_MEM_DEVICE, n * ferry_type_size(type)), n};
    const bench_side sides[] = {{.name = "ferry_fill", .run = run_fill, .context = &c},
                                {.name = "Ferry", .run = run_random, .context = &c}};
    double seconds[2];
    bench_time(sides, 2, 9, seconds);
    check(&c);
    bench_report(&(bench_figure){name, seconds[1], sides[0].name, seconds[0], (double)n, "G/s", 0});
    bench_ok(ferry_free(c.out));
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    const ferry_device_info *info = ferry_device_describe(device);
    const unsigned full_power = info->kind >= FERRY_CPU ? 24 : 28;
    const size_t n = (size_t)1 << (bench_is_quick() ? 16 : full_power);
    measure(device, "random bits, i32", BITS, FERRY_I32, n);
    measure(device, "random uniform, f32", UNIFORM, FERRY_F32, n);
    measure(device, "random normal, f32", NORMAL, FERRY_F32, n);
    if (info->has_f64) {
        measure(device, "random uniform, f64", UNIFORM, FERRY_F64, n);
        measure(device, "random normal, f64", NORMAL, FERRY_F64, n);
    }
    return bench_end(device);
}
