/* What the checks and the pool cost, and the whole offload. Groups: launch, growing, crowded, alloc, offload. */
#include "core/cuda_peer.h"
#include "support/plain.h"

#include <stdio.h>
#include <stdlib.h>

static const char source[] = "kernel void saxpy(float a, global const float *x, global float *y, uint n)\n"
                             "{ const size_t i = get_global_id(0); if (i < n) y[i] += a * x[i]; }\n";

enum {
    THREADS = 256,
    LAUNCHES = 2000,
    READS = 300,
    ALLOCATIONS = 100000
};

static ferry_device *device;
static ferry_stream *stream;
static ferry_kernel *saxpy;
static plain_device plain;
static cl_kernel plain_saxpy;
static bool plain_flushes = true; /* as a program must, if its work is to start on every driver */

/* Each launch adds 1 to every y, so y counts them. */
static struct {
    float *x, *y;
    size_t skipped; /* of x, which has a spare element */
    cl_mem plain_x, plain_y;
    float launched, plain_launched;
} counter;

static void launch_checked(void)
{
    bench_ok(
        ferry_launch(stream, saxpy, ferry_blocks(1, THREADS), 1.0f, counter.x + counter.skipped, counter.y, THREADS));
    counter.launched++;
}

static void enqueue_plain(cl_mem x, cl_mem y, cl_uint n)
{
    const float a = 1;
    const size_t threads = n;
    const size_t block = THREADS;
    cl_int code = clSetKernelArg(plain_saxpy, 0, sizeof a, &a);
    code |= clSetKernelArg(plain_saxpy, 1, sizeof(cl_mem), &x);
    code |= clSetKernelArg(plain_saxpy, 2, sizeof(cl_mem), &y);
    code |= clSetKernelArg(plain_saxpy, 3, sizeof n, &n);
    code |= clEnqueueNDRangeKernel(plain.queue, plain_saxpy, 1, NULL, &threads, &block, 0, NULL, NULL);
    plain_ok(code | (plain_flushes ? clFlush(plain.queue) : CL_SUCCESS));
}

static void launch_plain(void)
{
    enqueue_plain(counter.plain_x, counter.plain_y, THREADS);
    counter.plain_launched++;
}

static void read_checked(void)
{
    float count = 0;
    bench_ok(ferry_copy_wait(stream, &count, counter.y, sizeof count));
    bench_require(count == counter.launched, "every launch ran");
}

static void read_plain(void)
{
    float count = 0;
    plain_ok(clEnqueueReadBuffer(plain.queue, counter.plain_y, CL_TRUE, 0, sizeof count, &count, 0, NULL, NULL));
    bench_require(count == counter.plain_launched, "every launch ran");
}

typedef struct {
    void (*launch)(void);
    void (*read)(void);
    unsigned launches_each;
    unsigned reads;
} loop;

static void run_loop(void *context)
{
    const loop *steps = context;
    for (unsigned read = 0; read < steps->reads; read++) {
        for (unsigned i = 0; i < steps->launches_each; i++)
            steps->launch();
        steps->read();
    }
}

static void compare_loops(const char *name, unsigned launches_each, unsigned reads)
{
    loop loops[] = {{launch_checked, read_checked, launches_each, reads},
                    {launch_plain, read_plain, launches_each, reads}};
    const bench_side sides[] = {{.run = run_loop, .context = &loops[0]}, {.run = run_loop, .context = &loops[1]}};
    double seconds[2];
    bench_time(sides, 2, 31, seconds);
    const double each = 1.0 / (launches_each * reads);
    bench_report(&(bench_figure){.name = name,
                                 .seconds = seconds[0] * each,
                                 .baseline = plain_flushes ? "OpenCL" : "OpenCL, no flush",
                                 .baseline_seconds = seconds[1] * each,
                                 .target = !plain_flushes ? 0
                                           : reads > 1    ? 1 / 1.1
                                                          : 0.95});
}

static void start_counting(void)
{
    const size_t bytes = THREADS * sizeof(float);
    counter.x = ferry_alloc(device, FERRY_MEM_DEVICE, bytes + sizeof(float));
    counter.y = ferry_alloc(device, FERRY_MEM_DEVICE, bytes);
    ferry_fill(stream, counter.x, &(float){1}, sizeof(float), THREADS + 1);
    bench_ok(ferry_fill(stream, counter.y, &(float){0}, sizeof(float), THREADS));
    counter.plain_x = plain_buffer(&plain, bytes);
    counter.plain_y = plain_buffer(&plain, bytes);
    plain_ok(clEnqueueFillBuffer(plain.queue, counter.plain_x, &(float){1}, sizeof(float), 0, bytes, 0, NULL, NULL));
    plain_ok(clEnqueueFillBuffer(plain.queue, counter.plain_y, &(float){0}, sizeof(float), 0, bytes, 0, NULL, NULL));
}

static void measure_crowded(void)
{
    static void *live[ALLOCATIONS];
    const size_t count = bench_is_quick() ? ALLOCATIONS / 100 : ALLOCATIONS;
    for (size_t i = 0; i < count; i++)
        bench_require((live[i] = ferry_alloc(device, FERRY_MEM_DEVICE, 1024)) != NULL, "there is memory");
    compare_loops("launch, 100,000 live allocations", LAUNCHES, 1);
    for (size_t i = 0; i < count; i++)
        bench_ok(ferry_free(live[i]));
}

/* A decoder's loop: step n has n threads. Each side runs once, on a source that no cache has seen, and its first step,
 * which must compile, is not timed. */
static void measure_growing(void)
{
    const size_t steps = bench_is_quick() ? 8 : THREADS;
    char fresh[2][128];
    for (int side = 0; side < 2; side++)
        (void)snprintf(
            fresh[side], sizeof fresh[side],
            "constant long stamp = %d%.0f;\nkernel void count(global float *y) { y[get_global_id(0)] += 1; }", side + 1,
            bench_now() * 1e6);
    ferry_program *program = ferry_build_text(device, fresh[0], NULL);
    ferry_kernel *step = ferry_kernel_get(program, "count");
    cl_kernel plain_step = plain_kernel(&plain, fresh[1], "count");
    float counts[2][THREADS] = {{0}};
    float *y = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof counts[0]);
    cl_mem plain_y = plain_buffer(&plain, sizeof counts[1]);
    bench_ok(ferry_copy_wait(stream, y, counts[0], sizeof counts[0]));
    plain_ok(clEnqueueWriteBuffer(plain.queue, plain_y, CL_TRUE, 0, sizeof counts[1], counts[1], 0, NULL, NULL));
    plain_ok(clSetKernelArg(plain_step, 0, sizeof(cl_mem), &plain_y));

    double seconds[2] = {0};
    for (size_t n = 1; n <= steps; n++) {
        const double start = bench_now();
        ferry_launch(stream, step, ferry_exactly(n), y);
        bench_ok(ferry_copy_wait(stream, counts[0], y, sizeof counts[0]));
        const double between = bench_now();
        plain_ok(clEnqueueNDRangeKernel(plain.queue, plain_step, 1, NULL, &n, NULL, 0, NULL, NULL));
        plain_ok(clEnqueueReadBuffer(plain.queue, plain_y, CL_TRUE, 0, sizeof counts[1], counts[1], 0, NULL, NULL));
        seconds[0] += n > 1 ? between - start : 0;
        seconds[1] += n > 1 ? bench_now() - between : 0;
    }
    for (size_t i = 0; i < steps; i++)
        bench_require(counts[0][i] == (float)(steps - i) && counts[1][i] == counts[0][i], "every thread ran");
    bench_report(
        &(bench_figure){"a grid that grows at each launch, cold", seconds[0], "OpenCL", seconds[1], .target = 0});
    clReleaseMemObject(plain_y);
    clReleaseKernel(plain_step);
    bench_ok(ferry_free(y));
    ferry_program_release(program);
}

static void allocate_pooled(void *unused)
{
    (void)unused;
    for (int i = 0; i < LAUNCHES; i++) {
        void *pointer = ferry_alloc(device, FERRY_MEM_DEVICE, 1 << 20);
        bench_require(pointer && ferry_free(pointer) == FERRY_OK, "an allocation succeeds");
    }
}

/* The fill makes the driver allocate, as ferry_alloc does. */
static void allocate_plain(void *unused)
{
    (void)unused;
    cl_mem buffer = plain_buffer(&plain, 1 << 20);
    plain_ok(clEnqueueFillBuffer(plain.queue, buffer, "", 1, 0, 1, 0, NULL, NULL));
    plain_ok(clFinish(plain.queue));
    clReleaseMemObject(buffer);
}

static void measure_allocation(void)
{
    double seconds[2];
    bench_time((const bench_side[]){{.run = allocate_pooled}, {.run = allocate_plain}}, 2, 31, seconds);
    bench_report(&(bench_figure){.name = "pooled alloc and free, 1 MiB",
                                 .seconds = seconds[0] / LAUNCHES,
                                 .baseline = "OpenCL, with first use",
                                 .baseline_seconds = seconds[1]});
}

typedef struct {
    float *x, *y;
    size_t n;
    float runs;
} arrays;

/* Every side keeps its device memory from one run to the next, as Ferry's pool does. */
static cl_mem plain_x, plain_y;
static ferry_stream *frugal_stream;
static ferry_kernel *frugal_saxpy;

static void offload_on(ferry_stream *on, ferry_kernel *kernel, arrays *data)
{
    ferry_launch(on, kernel, ferry_at_least(data->n), 1.0f, ferry_in(data->x, data->n), ferry_inout(data->y, data->n),
                 data->n);
    bench_ok(ferry_wait(on));
    data->runs++;
}

static void offload_checked(void *context)
{
    offload_on(stream, saxpy, context);
}

static void offload_frugal(void *context)
{
    offload_on(frugal_stream, frugal_saxpy, context);
}

static void offload_plain(void *context)
{
    arrays *data = context;
    const size_t bytes = data->n * sizeof(float);
    plain_ok(clEnqueueWriteBuffer(plain.queue, plain_x, CL_FALSE, 0, bytes, data->x, 0, NULL, NULL));
    plain_ok(clEnqueueWriteBuffer(plain.queue, plain_y, CL_FALSE, 0, bytes, data->y, 0, NULL, NULL));
    enqueue_plain(plain_x, plain_y, (cl_uint)data->n);
    plain_ok(clEnqueueReadBuffer(plain.queue, plain_y, CL_TRUE, 0, bytes, data->y, 0, NULL, NULL));
    data->runs++;
}

#ifdef HAVE_CUDA
static float *kept_x, *kept_y;

static void offload_cuda(void *context)
{
    arrays *data = context;
    const size_t bytes = data->n * sizeof(float);
    cuda_copy(kept_x, data->x, bytes);
    cuda_copy(kept_y, data->y, bytes);
    cuda_saxpy(1, kept_x, kept_y, data->n);
    cuda_copy(data->y, kept_y, bytes);
    data->runs++;
}

static void offload_cuda_pinning(void *context)
{
    arrays *data = context;
    cuda_pin(data->x, data->n * sizeof(float));
    cuda_pin(data->y, data->n * sizeof(float));
    offload_cuda(data);
    cuda_unpin(data->x);
    cuda_unpin(data->y);
}
#endif

/* The same work as an expression, which Ferry cuts into a pipeline. */
static void offload_map(void *context)
{
    arrays *data = context;
    ferry_map(stream, .out = data->y, .type = FERRY_F32, .count = data->n, .expression = "a * x + y",
              .inputs = {ferry_scalar("a", 1.0f), ferry_array("x", data->x), ferry_array("y", data->y)});
    bench_ok(ferry_wait(stream));
    data->runs++;
}

static arrays fill_arrays(float *x, float *y, size_t n)
{
    bench_require(x && y, "there is memory");
    for (size_t i = 0; i < n; i++) {
        x[i] = (float)(i % 1021);
        y[i] = 0;
    }
    return (arrays){.x = x, .y = y, .n = n};
}

static void check_arrays(const arrays *data)
{
    for (size_t i = 0; i < data->n; i++)
        bench_require(data->y[i] == data->runs * data->x[i], "saxpy is right");
}

static void measure_offload(void)
{
    const size_t n = bench_is_quick() ? 1 << 16 : 1 << 26;
    const size_t bytes = n * sizeof(float);
    arrays data = fill_arrays(malloc(bytes), malloc(bytes), n);
    enum {
        OWN_SIDES = 3,
        MOST_SIDES = 7
    };
    ferry_device *frugal = bench_open_with_threads(device, 4);
    frugal_stream = ferry_default_stream(frugal);
    frugal_saxpy = ferry_kernel_get(ferry_build_text(frugal, source, NULL), "saxpy");
    plain_x = plain_buffer(&plain, bytes);
    plain_y = plain_buffer(&plain, bytes);
    bench_side sides[MOST_SIDES] = {{"saxpy of 2^26 from malloc and back", offload_checked, &data, NULL},
                                    {"the same by ferry_map", offload_map, &data, NULL},
                                    {"the same with 4 threads", offload_frugal, &data, NULL},
                                    {"OpenCL", offload_plain, &data, NULL}};
    size_t count = OWN_SIDES + 1;
#ifdef HAVE_CUDA
    arrays pinned = {0};
    if (cuda_drives(device)) {
        pinned = fill_arrays(cuda_alloc(FERRY_MEM_PINNED, bytes), cuda_alloc(FERRY_MEM_PINNED, bytes), n);
        kept_x = cuda_alloc(FERRY_MEM_DEVICE, bytes);
        kept_y = cuda_alloc(FERRY_MEM_DEVICE, bytes);
        sides[count++] = (bench_side){"CUDA", offload_cuda, &data, NULL};
        sides[count++] = (bench_side){"CUDA, pinning each time", offload_cuda_pinning, &data, NULL};
        sides[count++] = (bench_side){"CUDA, already pinned", offload_cuda, &pinned, NULL};
    }
#endif
    double seconds[MOST_SIDES];
    bench_time(sides, count, 5, seconds);
    check_arrays(&data);
#ifdef HAVE_CUDA
    check_arrays(&pinned);
#endif
    for (size_t own = 0; own < OWN_SIDES; own++) {
        for (size_t i = OWN_SIDES; i < count; i++)
            bench_report(&(bench_figure){sides[own].name, seconds[own], sides[i].name, seconds[i], .target = 0});
    }
    clReleaseMemObject(plain_x);
    clReleaseMemObject(plain_y);
    bench_ok(ferry_close(frugal));
    free(data.x);
    free(data.y);
}

int main(int argc, char **argv)
{
    device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    saxpy = ferry_kernel_get(ferry_build_text(device, source, NULL), "saxpy");
    plain = plain_open(device);
    plain_saxpy = plain_kernel(&plain, source, "saxpy");
    start_counting();

    if (bench_wants("launch")) {
        compare_loops("launch, four arguments", LAUNCHES, 1);
        plain_flushes = false;
        compare_loops("launch, four arguments", LAUNCHES, 1);
        plain_flushes = true;
        compare_loops("launch, read 4 bytes, wait", 1, READS);
        counter.skipped = 1;
        compare_loops("launch with a pointer into an allocation", LAUNCHES, 1);
        counter.skipped = 0;
    }
    if (bench_wants("growing"))
        measure_growing();
    if (bench_wants("alloc"))
        measure_allocation();
    if (bench_wants("offload"))
        measure_offload();
    if (bench_wants("crowded"))
        measure_crowded();

    clReleaseMemObject(counter.plain_x);
    clReleaseMemObject(counter.plain_y);
    clReleaseKernel(plain_saxpy);
    plain_close(&plain);
    return bench_end(device);
}
