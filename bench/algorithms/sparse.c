/* The sparse product beside cuSPARSE, or beside a C loop. The rate counts each array once. */
#include "algorithms/sparse_peer.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Writes the columns of one row of a matrix of side^6 rows, unless `columns` is NULL, and returns their number. */
typedef size_t row_maker(int32_t *columns, size_t row, size_t side);

static uint64_t noise(uint64_t i)
{
    i = (i + 1) * 0x9E3779B97F4A7C15U;
    i = (i ^ i >> 31) * 0xBF58476D1CE4E5B9U;
    return i ^ i >> 29;
}

static size_t cube(size_t side)
{
    return side * side * side;
}

static size_t put(int32_t *columns, size_t length, size_t column)
{
    if (columns)
        columns[length] = (int32_t)column;
    return length + 1;
}

static size_t five_points(int32_t *columns, size_t row, size_t side)
{
    const size_t n = cube(side);
    size_t length = row >= n ? put(columns, 0, row - n) : 0;
    for (size_t x = row % n - (row % n > 0); x <= row % n + 1 && x < n; x++)
        length = put(columns, length, row - row % n + x);
    return row + n < n * n ? put(columns, length, row + n) : length;
}

static size_t twenty_seven_points(int32_t *columns, size_t row, size_t side)
{
    const size_t n = side * side;
    const size_t at[] = {row / n / n, row / n % n, row % n};
    size_t length = 0;
    for (size_t z = at[0] - (at[0] > 0); z <= at[0] + 1 && z < n; z++) {
        for (size_t y = at[1] - (at[1] > 0); y <= at[1] + 1 && y < n; y++) {
            for (size_t x = at[2] - (at[2] > 0); x <= at[2] + 1 && x < n; x++)
                length = put(columns, length, (z * n + y) * n + x);
        }
    }
    return length;
}

/* One row in k has 2 k entries or more, and they lie anywhere, in rising order. */
static size_t power_law(int32_t *columns, size_t row, size_t side)
{
    const size_t rows = cube(side * side);
    const size_t length = 2 * rows / (2 + noise(row) % (rows + 8));
    for (size_t k = 0; columns && k < length; k++)
        put(columns, k, (k * rows + noise(row * rows + k) % rows) / length);
    return length;
}

/* A diagonal, but for one full row. */
static size_t huge_row(int32_t *columns, size_t row, size_t side)
{
    const size_t rows = cube(side * side);
    if (row != rows / 3)
        return put(columns, 0, row);
    for (size_t k = 0; k < rows; k++)
        put(columns, k, k);
    return rows;
}

static void *allocate(size_t count, size_t bytes)
{
    void *memory = calloc(count, bytes);
    bench_require(memory != NULL, "there is memory for the matrix");
    return memory;
}

/* Small whole numbers, so that sums are exact in any order. */
static void *whole_numbers(ferry_type type, size_t count)
{
    void *numbers = allocate(count, ferry_type_size(type));
    for (size_t i = 0; i < count; i++) {
        const int value = (int)(noise(i + count) % 7) - 3;
        if (type == FERRY_F64)
            ((double *)numbers)[i] = value;
        else
            ((float *)numbers)[i] = (float)value;
    }
    return numbers;
}

static sparse_problem make_problem(ferry_type type, row_maker *make_row, size_t side)
{
    sparse_problem a = {type, .rows = cube(side * side)};
    a.offsets = allocate(a.rows + 1, sizeof *a.offsets);
    for (size_t row = 0; row < a.rows; row++) {
        a.count += make_row(NULL, row, side);
        a.offsets[row + 1] = (int32_t)a.count;
    }
    a.indices = allocate(a.count, sizeof *a.indices);
    for (size_t row = 0; row < a.rows; row++)
        make_row(a.indices + a.offsets[row], row, side);
    a.values = whole_numbers(type, a.count);
    a.in = whole_numbers(type, a.rows);
    return a;
}

static double number_at(ferry_type type, const void *numbers, size_t i)
{
    return type == FERRY_F64 ? ((const double *)numbers)[i] : ((const float *)numbers)[i];
}

static void check(const sparse_problem *a, const void *out)
{
    for (size_t row = 0; row < a->rows; row++) {
        double sum = 0;
        for (size_t k = (size_t)a->offsets[row]; k < (size_t)a->offsets[row + 1]; k++)
            sum += number_at(a->type, a->values, k) * number_at(a->type, a->in, (size_t)a->indices[k]);
        bench_require(sum == number_at(a->type, out, row), "the product is right");
    }
}

typedef struct {
    ferry_device *device;
    const sparse_peer *peer;
    const char *peer_name; /* NULL if there is none */
    ferry_spmv_options call;
    size_t times;
} benchmark;

static void run_ferry(void *context)
{
    const benchmark *bench = context;
    ferry_stream *stream = ferry_default_stream(bench->device);
    for (size_t i = 0; i < bench->times; i++)
        ferry_spmv_at(FERRY_HERE, stream, 1, 0, &bench->call);
    bench_ok(ferry_wait(stream));
}

static void run_peer(void *context)
{
    const benchmark *bench = context;
    bench->peer->run(bench->times);
}

static void *upload(ferry_device *device, void *from, size_t bytes)
{
    void *memory = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    bench_ok(ferry_copy_wait(ferry_default_stream(device), memory, from, bytes));
    return memory;
}

/* Returns Ferry's speed over the peer's. */
static double measure(benchmark *bench, const char *kind, row_maker *make_row, size_t side, ferry_type type)
{
    const sparse_problem a = make_problem(type, make_row, side);
    const size_t bytes = ferry_type_size(type);
    void *out = allocate(a.rows, bytes);
    void *const on_host[] = {out, a.in, a.offsets, a.indices, a.values};
    const size_t sizes[] = {a.rows * bytes, a.rows * bytes, (a.rows + 1) * sizeof *a.offsets,
                            a.count * sizeof *a.indices, a.count * bytes};
    void *resident[5];
    double moved = 0;
    for (size_t i = 0; i < 5; i++) {
        resident[i] = upload(bench->device, on_host[i], sizes[i]);
        moved += (double)sizes[i];
    }
    bench->call = *FERRY_OPTIONS(ferry_spmv_options, .out = resident[0], .type = type, .in = resident[1],
                                 .rows = a.rows, .columns = a.rows, .count = a.count, .offsets = resident[2],
                                 .indices = resident[3], .values = resident[4], .index_type = FERRY_I32);
    bench->times = bench_is_quick() ? 1 : a.count < 4000000 ? 100 : 10;
    if (bench->peer_name)
        bench->peer->load(&a);
    /* A GPU takes a while to switch from one side's context to the other's, and that is left out of the time. */
    const bench_side sides[] = {{.name = "Ferry", .run = run_ferry, .context = bench, .prepare = run_ferry},
                                {.name = bench->peer_name, .run = run_peer, .context = bench, .prepare = run_peer}};
    double seconds[2] = {0};
    bench_time(sides, bench->peer_name ? 2 : 1, 7, seconds);
    bench_ok(ferry_copy_wait(ferry_default_stream(bench->device), out, resident[0], sizes[0]));
    check(&a, out);
    if (bench->peer_name) {
        bench->peer->unload(out);
        check(&a, out);
    }

    char name[96];
    (void)snprintf(name, sizeof name, "spmv %s, %s, %zu rows", ferry_type_name(type), kind, a.rows);
    const double times = (double)bench->times;
    bench_report(&(bench_figure){name, seconds[0] / times, bench->peer_name, seconds[1] / times, moved, "GB/s",
                                 bench->peer == &loop_peer ? 0 : 0.7});
    for (size_t i = 0; i < 5; i++) {
        bench_ok(ferry_free(resident[i]));
        free(on_host[i]);
    }
    return seconds[1] / seconds[0];
}

/* `side` is that of the largest matrices. */
static void measure_kinds(benchmark *bench, ferry_type type, size_t side)
{
    const double ratios = measure(bench, "5 points", five_points, side, type) *
                          measure(bench, "27 points", twenty_seven_points, side * 3 / 4, type) *
                          measure(bench, "power law", power_law, side * 3 / 4, type) *
                          measure(bench, "one huge row", huge_row, side, type);
    char name[96];
    (void)snprintf(name, sizeof name, "spmv %s, geometric mean", ferry_type_name(type));
    if (bench->peer_name)
        bench_report(
            &(bench_figure){name, 1, bench->peer_name, pow(ratios, 0.25), .target = bench->peer == &loop_peer ? 0 : 1});
}

int main(int argc, char **argv)
{
    benchmark bench = {bench_begin(argc, argv), .peer = &loop_peer};
    const ferry_device_info *info = ferry_device_describe(bench.device);
#ifdef HAVE_CUSPARSE
    if (info->kind != FERRY_CPU)
        bench.peer = &cusparse_peer;
#endif
    bench.peer_name = bench.peer->open(bench.device);
    const size_t full_side = info->kind == FERRY_CPU ? 12 : 16;
    const size_t side = bench_is_quick() ? 6 : full_side;
    if (bench_wants("f32"))
        measure_kinds(&bench, FERRY_F32, side);
    if (bench_wants("f64") && info->has_f64)
        measure_kinds(&bench, FERRY_F64, side);
    for (size_t small = 6; small <= 10 && small <= side && bench_wants("small"); small += 2)
        measure(&bench, "5 points", five_points, small, FERRY_F32);
    return bench_end(bench.device);
}
