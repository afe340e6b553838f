/* What a replay costs the host: 100 small kernels of the user's, beside plain OpenCL at its quickest, with a kernel
 * object for each launch whose arguments were set beforehand, and no flush. Groups: direct, and long for a replay that
 * is too long for the caller's thread. */
#include "support/plain.h"

static const char source[] = "kernel void add(global uint *x, uint amount, uint count)\n"
                             "{\n"
                             "    if (get_global_id(0) < count)\n"
                             "        x[get_global_id(0)] += amount;\n"
                             "}\n";

enum {
    KERNELS = 100,
    ARRAYS = 4,
    COUNT = 256
};

static ferry_stream *stream;
static ferry_graph *graph;
static plain_device plain;
static cl_kernel plain_kernels[KERNELS];
static size_t times;
static uint32_t passes[2];

static void run_ferry(void *context)
{
    (void)context;
    ferry_replay(stream, graph, times);
    bench_ok(ferry_wait(stream));
    passes[0] += (uint32_t)times;
}

static void run_plain(void *context)
{
    (void)context;
    const size_t threads = COUNT;
    for (size_t k = 0; k < times * KERNELS; k++)
        plain_ok(clEnqueueNDRangeKernel(plain.queue, plain_kernels[k % KERNELS], 1, NULL, &threads, &threads, 0, NULL,
                                        NULL));
    plain_ok(clFinish(plain.queue));
    passes[1] += (uint32_t)times;
}

static void require_sums(const uint32_t *found, uint32_t array, uint32_t pass_count)
{
    uint32_t each_pass = 0;
    for (uint32_t k = array; k < KERNELS; k += ARRAYS)
        each_pass += k;
    for (size_t i = 0; i < COUNT; i++)
        bench_require(found[i] == each_pass * pass_count, "every kernel has run in every pass");
}

static void measure(const char *name, size_t pass_count, uint32_t *const *arrays, const cl_mem *buffers)
{
    times = pass_count;
    double seconds[2];
    bench_time((const bench_side[]){{.name = "Ferry", .run = run_ferry}, {.name = "plain", .run = run_plain}}, 2, 21,
               seconds);
    uint32_t found[COUNT];
    for (uint32_t array = 0; array < ARRAYS; array++) {
        bench_ok(ferry_copy_wait(stream, found, arrays[array], sizeof found));
        require_sums(found, array, passes[0]);
        plain_ok(clEnqueueReadBuffer(plain.queue, buffers[array], CL_TRUE, 0, sizeof found, found, 0, NULL, NULL));
        require_sums(found, array, passes[1]);
    }
    const double launches = (double)(times * KERNELS);
    bench_report(&(bench_figure){name, seconds[0] / launches, "OpenCL, preset", seconds[1] / launches, .target = 0.97});
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    stream = ferry_default_stream(device);
    plain = plain_open(device);
    uint32_t *arrays[ARRAYS];
    cl_mem buffers[ARRAYS];
    static const uint32_t zeros[COUNT];
    for (size_t array = 0; array < ARRAYS; array++) {
        arrays[array] = ferry_alloc(device, FERRY_MEM_DEVICE, sizeof zeros);
        bench_ok(ferry_copy_wait(stream, arrays[array], zeros, sizeof zeros));
        buffers[array] = plain_buffer(&plain, sizeof zeros);
        plain_ok(clEnqueueWriteBuffer(plain.queue, buffers[array], CL_TRUE, 0, sizeof zeros, zeros, 0, NULL, NULL));
    }

    ferry_kernel *add = ferry_kernel_get(ferry_build_text(device, source, NULL), "add");
    plain_kernels[0] = plain_kernel(&plain, source, "add");
    cl_program program;
    plain_ok(clGetKernelInfo(plain_kernels[0], CL_KERNEL_PROGRAM, sizeof(cl_program), (void *)&program, NULL));
    ferry_graph_begin(stream);
    for (uint32_t k = 0; k < KERNELS; k++) {
        const uint32_t count = COUNT;
        ferry_launch(stream, add, ferry_blocks(1, COUNT), arrays[k % ARRAYS], k, count);
        if (k > 0)
            plain_kernels[k] = clCreateKernel(program, "add", NULL);
        plain_ok(clSetKernelArg(plain_kernels[k], 0, sizeof(cl_mem), (const void *)&buffers[k % ARRAYS]));
        plain_ok(clSetKernelArg(plain_kernels[k], 1, sizeof k, &k));
        plain_ok(clSetKernelArg(plain_kernels[k], 2, sizeof count, &count));
    }
    graph = ferry_graph_end(stream);

    if (bench_wants("direct"))
        measure("a kernel of 100, replayed 8 times", 8, arrays, buffers);
    if (bench_wants("long"))
        measure("a kernel of 100, replayed 80 times", 80, arrays, buffers);
    for (size_t k = 0; k < KERNELS; k++)
        plain_ok(clReleaseKernel(plain_kernels[k]));
    for (size_t array = 0; array < ARRAYS; array++)
        plain_ok(clReleaseMemObject(buffers[array]));
    plain_close(&plain);
    return bench_end(device);
}
