/* Matrix products of resident data. Groups: square, odd, batch, double, half, complex. */
#include "algorithms/gemm_peer.h"

#include <complex.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    MOST_SIDES = 6
};

static const gemm_peer *const built_peers[] = {
#ifdef HAVE_CUBLAS
    &cublas_peer,
#endif
#ifdef HAVE_CLBLAST
    &clblast_peer,
#endif
#ifdef HAVE_OPENBLAS
    &openblas_peer,
#endif
    NULL,
};

/* One of Ferry's families, or a peer. */
typedef struct {
    const char *name;
    ferry_family family;
    const char *tuning; /* for halves alone */
    const gemm_peer *peer;
    void *c;
} implementation;

static struct {
    ferry_device *device;
    ferry_stream *stream;
    bool on_cpu;
    implementation entered[MOST_SIDES];
    size_t entered_count;

    gemm_problem problem;
    implementation sides[MOST_SIDES]; /* those that can do it, Ferry's first */
    size_t own_count, count;
    void *a, *b;
    size_t times; /* short products are queued several to a wait */
} benchmark;

static void run_side(void *context)
{
    const implementation *side = context;
    const gemm_problem *p = &benchmark.problem;
    if (side->peer) {
        side->peer->run(benchmark.times);
        return;
    }
    bench_ok(ferry_set_family(benchmark.device, side->family));
    if (side->tuning)
        bench_ok(ferry_set_tuning(benchmark.device, side->tuning));
    for (size_t i = 0; i < benchmark.times; i++)
        ferry_gemm_batch(benchmark.stream, p->batches, 1, 0, .type = p->type, .c = side->c, .a = benchmark.a,
                         .b = benchmark.b, .m = p->m, .n = p->n, .k = p->k, .transpose_a = p->transpose_a,
                         .transpose_b = p->transpose_b, .stride_a = p->m * p->k, .stride_b = p->k * p->n,
                         .stride_c = p->m * p->n);
    bench_ok(ferry_wait(benchmark.stream));
    if (side->tuning)
        bench_ok(ferry_set_tuning(benchmark.device, NULL));
}

static void *host_memory(size_t bytes)
{
    void *memory = malloc(bytes);
    bench_require(memory != NULL, "there is memory for a matrix");
    return memory;
}

/* Returns the host's copy. */
static void *make_factor(void **resident, size_t bytes, uint64_t seed)
{
    const ferry_type type = benchmark.problem.type;
    void *copy = host_memory(bytes);
    *resident = ferry_alloc(benchmark.device, FERRY_MEM_DEVICE, bytes);
    ferry_random_uniform(benchmark.stream, type, *resident, bytes / ferry_type_size(type), -1, 1, .seed = seed);
    bench_ok(ferry_copy_wait(benchmark.stream, copy, *resident, bytes));
    return copy;
}

static bool is_narrow(ferry_type type)
{
    return type == FERRY_F16 || type == FERRY_BF16;
}

static bool is_complex(ferry_type type)
{
    return type == FERRY_COMPLEX_F32 || type == FERRY_COMPLEX_F64;
}

static long double complex at(const void *matrix, size_t index)
{
    switch (benchmark.problem.type) {
    case FERRY_F16:
        return ferry_from_f16(((const ferry_f16 *)matrix)[index]);
    case FERRY_BF16:
        return ferry_from_bf16(((const ferry_bf16 *)matrix)[index]);
    case FERRY_F32:
        return ((const float *)matrix)[index];
    case FERRY_F64:
        return ((const double *)matrix)[index];
    case FERRY_COMPLEX_F32:
        return ((const float complex *)matrix)[index];
    default:
        return ((const double complex *)matrix)[index];
    }
}

/* Elements from the first to the last, within what rounding in the type explains and TF32 would exceed. */
static void check_product(const void *c, const void *a, const void *b)
{
    const gemm_problem *p = &benchmark.problem;
    const size_t samples = 37;
    const size_t last = p->batches * p->m * p->n - 1;
    const double unit = (p->type == FERRY_F64 || p->type == FERRY_COMPLEX_F64 ? 0x1p-53 : 0x1p-24) *
                        (is_complex(p->type) || is_narrow(p->type) ? 8 : 1);
    const double last_rounding = p->type == FERRY_F16 ? 0x1p-11 : p->type == FERRY_BF16 ? 0x1p-8 : 0;
    for (size_t sample = 0; sample <= samples; sample++) {
        const size_t index = last * sample / samples;
        const size_t batch = index / p->n / p->m;
        const size_t row = index / p->n % p->m;
        const size_t column = index % p->n;
        long double complex sum = 0;
        for (size_t k = 0; k < p->k; k++)
            sum += at(a, batch * p->m * p->k + (p->transpose_a ? k * p->m + row : row * p->k + k)) *
                   at(b, batch * p->k * p->n + (p->transpose_b ? column * p->k + k : k * p->n + column));
        bench_require(cabsl(at(c, index) - sum) <= unit * (double)p->k + last_rounding * cabsl(sum),
                      "the product is right");
    }
}

static double target_against(const implementation *own, const implementation *other)
{
    const gemm_problem *p = &benchmark.problem;
    const size_t side = benchmark.on_cpu ? 1024 : 4096;
    const bool is_headline = p->m >= side && p->n == p->m && p->k == p->m;
    if (own != &benchmark.sides[0])
        return 0;
    if (is_headline && other->peer->has_every_type && (is_narrow(p->type) || p->type == FERRY_F64))
        return is_narrow(p->type) ? 0.75 : 0.9;
    return is_headline && p->type == FERRY_F32 ? other->peer->headline_target[benchmark.on_cpu] : other->peer->target;
}

static void report(const double *seconds)
{
    const gemm_problem *p = &benchmark.problem;
    static const char *const types[] = {[FERRY_F16] = "f16", [FERRY_BF16] = "bf16",       [FERRY_F32] = "f32",
                                        [FERRY_F64] = "f64", [FERRY_COMPLEX_F32] = "c32", [FERRY_COMPLEX_F64] = "c64"};
    char name[96];
    char batches[32] = "";
    if (p->batches > 1)
        (void)snprintf(batches, sizeof batches, " x%zu", p->batches);
    for (size_t own = 0; own < benchmark.own_count; own++) {
        (void)snprintf(name, sizeof name, "%s %c%c %zux%zux%zu%s%s%s", types[p->type], p->transpose_a ? 'T' : 'N',
                       p->transpose_b ? 'T' : 'N', p->m, p->n, p->k, batches, own > 0 ? " " : "",
                       own > 0 ? benchmark.sides[own].name : "");
        bench_figure figure = {.name = name,
                               .seconds = seconds[own] / (double)benchmark.times,
                               .amount = (is_complex(p->type) ? 8 : 2) * (double)(p->batches * p->m * p->n * p->k),
                               .unit = "GFLOP/s"};
        if (benchmark.count == benchmark.own_count)
            bench_report(&figure);
        for (size_t other = benchmark.own_count; other < benchmark.count; other++) {
            figure.baseline = benchmark.sides[other].name;
            figure.baseline_seconds = seconds[other] / (double)benchmark.times;
            figure.target = target_against(&benchmark.sides[own], &benchmark.sides[other]);
            bench_report(&figure);
        }
    }
}

static void choose_sides(ferry_type type)
{
    benchmark.count = benchmark.own_count = 0;
    for (const implementation *side = benchmark.entered; side < benchmark.entered + benchmark.entered_count; side++) {
        if (side->peer ? side->peer->has_every_type || type == FERRY_F32 || type == FERRY_F64
                       : !side->tuning || is_narrow(type)) {
            benchmark.sides[benchmark.count++] = *side;
            benchmark.own_count += !side->peer;
        }
    }
}

static void measure(gemm_problem problem)
{
    problem.type = problem.type ? problem.type : FERRY_F32;
    problem.batches = problem.batches ? problem.batches : 1;
    benchmark.problem = problem;
    choose_sides(problem.type);
    const size_t short_product = (size_t)1 << (is_narrow(problem.type) ? 37 : 30);
    benchmark.times =
        !benchmark.on_cpu && problem.batches * problem.m * problem.n * problem.k <= short_product ? 10 : 1;
    const size_t c_bytes = gemm_bytes(&problem, problem.m, problem.n);
    void *a = make_factor(&benchmark.a, gemm_bytes(&problem, problem.m, problem.k), 1);
    void *b = make_factor(&benchmark.b, gemm_bytes(&problem, problem.k, problem.n), 2);
    void *c = host_memory(c_bytes);

    /* On a GPU each side first runs untimed, since the switch from another library's context takes over 100 us. */
    bench_side sides[MOST_SIDES];
    double seconds[MOST_SIDES];
    for (size_t i = 0; i < benchmark.count; i++) {
        implementation *side = &benchmark.sides[i];
        sides[i] = (bench_side){
            .name = side->name, .run = run_side, .context = side, .prepare = benchmark.on_cpu ? NULL : run_side};
        if (side->peer) {
            side->peer->load(&problem, a, b);
        } else {
            side->c = ferry_alloc(benchmark.device, FERRY_MEM_DEVICE, c_bytes);
            bench_ok(ferry_fill(benchmark.stream, side->c, &(int8_t){-1}, 1, c_bytes));
        }
    }
    bench_time(sides, benchmark.count, 7, seconds);
    for (const implementation *side = benchmark.sides; side < benchmark.sides + benchmark.count; side++) {
        if (side->peer)
            side->peer->unload(c);
        else
            bench_ok(ferry_copy_wait(benchmark.stream, c, side->c, c_bytes));
        check_product(c, a, b);
        bench_ok(ferry_free(side->c));
    }
    report(seconds);
    bench_ok(ferry_free(benchmark.a));
    bench_ok(ferry_free(benchmark.b));
    free(a);
    free(b);
    free(c);
}

static void measure_halves(size_t side)
{
    for (size_t n = benchmark.on_cpu ? side : 2 * side; n >= side / 4; n /= 2)
        measure((gemm_problem){.type = FERRY_F16, .m = n, .n = n, .k = n});
    if (bench_is_quick())
        return;
    const gemm_problem others[] = {
        {FERRY_BF16, side, side, side, 1, false, false},
        {FERRY_F16, side, side, side, 1, false, true},
        {FERRY_F16, side, side, side, 1, true, false},
        {FERRY_F16, side - 1, side + 1, side - 3, 1, false, false},
        {FERRY_F16, side - 96, side + 8, side - 24, 1, false, false},
        {FERRY_F16, side, side, 128, 1, false, false},
        {FERRY_F16, 16, side, side / 2 * 7, 1, false, true},
        {FERRY_F16, 256, side / 2 * 7, side, 1, false, true},
        {FERRY_F16, side / 8, side / 8, 64, 64, false, true},
    };
    for (size_t i = 0; i < sizeof others / sizeof *others; i++)
        measure(others[i]);
}

static void measure_groups(size_t side)
{
    if (bench_wants("half"))
        measure_halves(side);
    if (bench_wants("complex")) {
        measure((gemm_problem){.type = FERRY_COMPLEX_F32, .m = side / 2, .n = side / 2, .k = side / 2});
        if (ferry_device_describe(benchmark.device)->has_f64 && !bench_is_quick())
            measure((gemm_problem){.type = FERRY_COMPLEX_F64, .m = side / 2, .n = side / 2, .k = side / 2});
    }
    if (bench_wants("square")) {
        for (size_t n = side; n >= 64; n /= n > 1024 ? 2 : 4)
            measure((gemm_problem){.m = n, .n = n, .k = n});
        measure((gemm_problem){.m = side, .n = side, .k = side, .transpose_a = true});
        measure((gemm_problem){.m = side, .n = side, .k = side, .transpose_b = true});
    }
    if (bench_wants("odd")) {
        measure((gemm_problem){.m = side - 1, .n = side + 1, .k = side - 3});
        measure((gemm_problem){.m = side / 4 - 23, .n = side / 3, .k = side / 5});
        measure((gemm_problem){.m = side, .n = side, .k = 32});
        measure((gemm_problem){.m = side, .n = 16, .k = side});
        measure((gemm_problem){.m = 16, .n = side, .k = side});
        measure((gemm_problem){.m = 64, .n = 64, .k = 16 * side});
        measure((gemm_problem){.m = side, .n = 1, .k = side});
        measure((gemm_problem){.m = 1, .n = side, .k = side});
    }
    if (bench_wants("batch")) {
        measure((gemm_problem){.m = 128, .n = 128, .k = 128, .batches = side / 16});
        measure((gemm_problem){.m = 32, .n = 32, .k = 32, .batches = side});
        measure((gemm_problem){.m = 8, .n = 8, .k = 8, .batches = 8 * side});
    }
    if (bench_wants("double") && ferry_device_describe(benchmark.device)->has_f64) {
        measure((gemm_problem){.type = FERRY_F64, .m = side, .n = side, .k = side});
        measure((gemm_problem){.type = FERRY_F64, .m = side / 4 - 23, .n = side / 3, .k = side / 5});
    }
}

int main(int argc, char **argv)
{
    benchmark.device = bench_begin(argc, argv);
    benchmark.stream = ferry_default_stream(benchmark.device);
    benchmark.on_cpu = ferry_device_describe(benchmark.device)->kind >= FERRY_CPU;
    benchmark.entered[benchmark.entered_count++] =
        (implementation){.name = "Ferry", .family = ferry_get_family(benchmark.device)};
    if (benchmark.entered[0].family == FERRY_FAMILY_FAST &&
        ferry_device_describe(benchmark.device)->extended_local_bytes > 0)
        benchmark.entered[benchmark.entered_count++] =
            (implementation){.name = "mma", .family = FERRY_FAMILY_FAST, .tuning = "gemm.units=2"};
    if (benchmark.entered[0].family == FERRY_FAMILY_FAST)
        benchmark.entered[benchmark.entered_count++] =
            (implementation){.name = "portable", .family = FERRY_FAMILY_PORTABLE};
    for (const gemm_peer *const *peer = built_peers; *peer; peer++) {
        const char *name = (*peer)->open(benchmark.device);
        if (name)
            benchmark.entered[benchmark.entered_count++] = (implementation){.name = name, .peer = *peer};
    }

    const size_t full_side = benchmark.on_cpu ? 1024 : 4096;
    measure_groups(bench_is_quick() ? 128 : full_side);

    for (size_t i = 0; i < benchmark.entered_count; i++) {
        if (benchmark.entered[i].peer && benchmark.entered[i].peer->close)
            benchmark.entered[i].peer->close();
    }
    return bench_end(benchmark.device);
}
