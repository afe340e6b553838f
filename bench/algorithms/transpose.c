/* Transposition beside a copy of the same bytes. Both count what they read and what they write. */
#include "support/report.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct {
    ferry_stream *stream;
    ferry_type type;
    size_t rows, columns, batches, bytes;
    char *in, *out;
} benchmark;

/* A driver for CPUs copies on one thread, so a kernel on all of them may be the faster copy. */
static const char copy_source[] = "kernel void copy(global uint4 *to, global const uint4 *from, ulong count) {\n"
                                  "    if (get_global_id(0) < count) to[get_global_id(0)] = from[get_global_id(0)];\n"
                                  "}\n";
static ferry_kernel *copy_kernel;

static void run_transpose(void *context)
{
    const benchmark *c = context;
    ferry_transpose_batch(c->stream, c->batches, .type = c->type, .out = c->out, .in = c->in, .rows = c->rows,
                          .columns = c->columns, .stride_in = c->rows * c->columns, .stride_out = c->rows * c->columns);
    bench_ok(ferry_wait(c->stream));
}

static void run_copy(void *context)
{
    const benchmark *c = context;
    bench_ok(ferry_copy_wait(c->stream, c->out, c->in, c->bytes));
}

static void run_copy_kernel(void *context)
{
    const benchmark *c = context;
    ferry_launch(c->stream, copy_kernel, ferry_at_least(c->bytes / 16), c->out, c->in, c->bytes / 16);
    bench_ok(ferry_wait(c->stream));
}

/* Elements from the first to the last. */
static void check(const benchmark *c)
{
    const size_t size = ferry_type_size(c->type);
    const size_t each = c->rows * c->columns;
    const size_t samples = 101;
    for (size_t sample = 0; sample <= samples; sample++) {
        const size_t from = (each * c->batches - 1) * sample / samples;
        const size_t to = from / each * each + from % c->columns * c->rows + from % each / c->columns;
        char given[8];
        char found[8];
        ferry_copy(c->stream, given, c->in + from * size, size);
        bench_ok(ferry_copy_wait(c->stream, found, c->out + to * size, size));
        bench_require(memcmp(given, found, size) == 0, "the transpose is right");
    }
}

static void measure(ferry_device *device, ferry_type type, size_t rows, size_t columns, size_t batches, double target)
{
    benchmark c = {ferry_default_stream(device),
                   type,
                   rows,
                   columns,
                   batches,
                   .bytes = rows * columns * batches * ferry_type_size(type)};
    c.in = ferry_alloc(device, FERRY_MEM_DEVICE, c.bytes);
    c.out = ferry_alloc(device, FERRY_MEM_DEVICE, c.bytes);
    bench_ok(ferry_random_bits(c.stream, FERRY_U8, c.in, c.bytes, .seed = rows));
    /* The transposition runs last, so that its result is there to check. */
    const bench_side sides[] = {{.name = "ferry_copy", .run = run_copy, .context = &c},
                                {.name = "a copying kernel", .run = run_copy_kernel, .context = &c},
                                {.name = "Ferry", .run = run_transpose, .context = &c}};
    double seconds[3];
    bench_time(sides, 3, 15, seconds);
    check(&c);

    char name[96];
    (void)snprintf(name, sizeof name, "transpose %s %zux%zu x%zu", ferry_type_name(type), rows, columns, batches);
    const size_t best = seconds[1] < seconds[0];
    bench_report(
        &(bench_figure){name, seconds[2], sides[best].name, seconds[best], 2 * (double)c.bytes, "GB/s", target});
    bench_ok(ferry_free(c.in));
    bench_ok(ferry_free(c.out));
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    copy_kernel = ferry_kernel_get(ferry_build_text(device, copy_source, NULL), "copy");
    const bool on_cpu = ferry_device_describe(device)->kind >= FERRY_CPU;
    const size_t full_side = on_cpu ? 4096 : 16384;
    const size_t side = bench_is_quick() ? 256 : full_side;
    measure(device, FERRY_U32, side, side, 1, on_cpu ? 0.7 : 0.85);
    for (size_t n = 1024; n >= 64; n /= 4)
        measure(device, FERRY_U32, n, n, 1, 0);
    measure(device, FERRY_U32, side - 1, side + 1, 1, 0);
    measure(device, FERRY_U32, side * side / 4, 3, 1, 0);
    measure(device, FERRY_U32, 3, side * side / 4, 1, 0);
    measure(device, FERRY_U32, 8, 8, side * side / 64, 0);
    measure(device, FERRY_U8, 2 * side, 2 * side, 1, 0);
    measure(device, FERRY_U16, side, 2 * side, 1, 0);
    measure(device, FERRY_U64, side, side / 2, 1, 0);
    return bench_end(device);
}
