/* A model's weights times a vector, beside a copy that moves as many bytes. Each side goes through several matrices in
 * turn, as a model's layers do, so that none stays in the cache. */
#include "support/report.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    LAYERS = 8,
    GROUP = 32
};

typedef struct {
    const char *name;
    ferry_type weights;
    size_t group;
    bool is_turned; /* the vector is on the left, in ferry_matmul */
} form;

static struct {
    ferry_device *device;
    ferry_stream *stream;
    form form;
    size_t rows, columns, bytes, scale_count, passes;
    char *weights[LAYERS], *copies;
    ferry_f16 *scales[LAYERS], *in, *out;
} model;

static void multiply(void *context)
{
    (void)context;
    for (size_t i = 0; i < model.passes * LAYERS; i++) {
        if (model.form.is_turned)
            ferry_matmul(model.stream, FERRY_F16, model.out, model.in, model.weights[i % LAYERS], 1, model.rows,
                         model.columns);
        else
            ferry_matvec(model.stream, .out = model.out, .type = FERRY_F16, .in = model.in,
                         .weights = model.weights[i % LAYERS], .weight_type = model.form.weights, .rows = model.rows,
                         .columns = model.columns, .scales = model.scales[i % LAYERS], .scale_type = FERRY_F16,
                         .group = model.form.group);
    }
    bench_ok(ferry_wait(model.stream));
}

/* One long copy for each pass, which shows the memory's own rate. */
static void copy(void *context)
{
    (void)context;
    const size_t half = LAYERS * (model.bytes + model.scale_count * sizeof(ferry_f16)) / 2;
    for (size_t i = 0; i < model.passes; i++)
        ferry_copy(model.stream, model.copies + half, model.copies, half);
    bench_ok(ferry_wait(model.stream));
}

static void *fetch(const void *resident, size_t bytes)
{
    void *copied = calloc(bytes + 1, 1);
    bench_require(copied != NULL, "there is memory for a matrix");
    bench_ok(bytes > 0 ? ferry_copy_wait(model.stream, copied, resident, bytes) : FERRY_OK);
    return copied;
}

static void check_last_layer(void)
{
    void *weights = fetch(model.weights[LAYERS - 1], model.bytes);
    ferry_f16 *scales = fetch(model.scales[LAYERS - 1], model.scale_count * sizeof *scales);
    ferry_f16 *in = fetch(model.in, model.columns * sizeof *in);
    ferry_f16 *out = fetch(model.out, model.rows * sizeof *out);
    for (size_t row = 0; row < model.rows; row += 13) {
        double sum = 0;
        double size = 0;
        for (size_t i = 0; i < model.columns; i++) {
            const size_t at = model.form.is_turned ? i * model.rows + row : row * model.columns + i;
            const double weight =
                model.form.weights == FERRY_F16 ? ferry_from_f16(((ferry_f16 *)weights)[at])
                : model.form.weights == FERRY_BF16
                    ? ferry_from_bf16(((ferry_bf16 *)weights)[at])
                    : (double)((int8_t *)weights)[at] * ferry_from_f16(scales[model.form.group ? at / GROUP : row]);
            sum += weight * ferry_from_f16(in[i]);
            size += fabs(weight * ferry_from_f16(in[i]));
        }
        bench_require(fabs(ferry_from_f16(out[row]) - sum) <= 0x1p-11 * fabs(sum) + 0x1p-19 * size,
                      "the product is right");
    }
    free(weights);
    free(scales);
    free(in);
    free(out);
}

static void *random_numbers(ferry_type type, size_t count)
{
    static uint64_t seed;
    void *numbers = ferry_alloc(model.device, FERRY_MEM_DEVICE, count * ferry_type_size(type));
    bench_ok(type == FERRY_I8 ? ferry_random_bits(model.stream, type, numbers, count, .seed = seed++)
                              : ferry_random_uniform(model.stream, type, numbers, count, -1, 1, .seed = seed++));
    return numbers;
}

static void measure(form asked, size_t rows, size_t columns, double target)
{
    model.form = asked;
    model.rows = rows;
    model.columns = columns;
    model.bytes = rows * columns * ferry_type_size(asked.weights);
    model.scale_count = asked.weights != FERRY_I8 ? 0 : asked.group ? rows * columns / GROUP : rows;
    const size_t moved = model.bytes + model.scale_count * sizeof(ferry_f16);
    for (size_t i = 0; i < LAYERS; i++) {
        model.weights[i] = random_numbers(asked.weights, rows * columns);
        model.scales[i] = model.scale_count ? random_numbers(FERRY_F16, model.scale_count) : NULL;
    }
    model.copies = random_numbers(FERRY_I8, LAYERS * moved);
    model.in = random_numbers(FERRY_F16, columns);
    model.out = random_numbers(FERRY_F16, rows);

    double seconds[2];
    bench_time((bench_side[]){{.name = "Ferry", .run = multiply}, {.name = "copy", .run = copy}}, 2, 9, seconds);
    check_last_layer();
    char name[96];
    (void)snprintf(name, sizeof name, "%s %zux%zu", asked.name, rows, columns);
    const double calls = (double)(model.passes * LAYERS);
    bench_report(&(bench_figure){name, seconds[0] / calls, "copy", seconds[1] / calls, (double)moved, "GB/s", target});
    for (size_t i = 0; i < LAYERS; i++) {
        bench_ok(ferry_free(model.weights[i]));
        bench_ok(ferry_free(model.scales[i]));
    }
    bench_ok(ferry_free(model.copies));
    bench_ok(ferry_free(model.in));
    bench_ok(ferry_free(model.out));
}

int main(int argc, char **argv)
{
    static const form forms[] = {
        {"f16 weights", FERRY_F16, 0, false},
        {"bf16 weights", FERRY_BF16, 0, false},
        {"i8 weights, a scale for each row", FERRY_I8, 0, false},
        {"i8 weights, a scale for 32", FERRY_I8, GROUP, false},
        {"f16 weights, transposed", FERRY_F16, 0, true},
    };
    model.device = bench_begin(argc, argv);
    model.stream = ferry_default_stream(model.device);
    const bool on_cpu = ferry_device_describe(model.device)->kind >= FERRY_CPU;
    const size_t width = bench_is_quick() ? 64 : on_cpu ? 2048 : 4096;
    model.passes = on_cpu ? 1 : 8;
    for (size_t i = 0; i < (bench_is_quick() ? 1 : sizeof forms / sizeof *forms); i++) {
        measure(forms[i], width, width / 2 * 7, on_cpu || forms[i].is_turned ? 0 : 0.85);
        measure(forms[i], width / 2 * 7, width, 0);
    }
    return bench_end(model.device);
}
