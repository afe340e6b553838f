/* A pipeline against its own stages, against the same work in sequence, and against a tenth of its input.
 * Groups: pinned, malloc, growth, chunks. */
#include "scale/churn.h"
#include "support/plain.h"

#include <stdio.h>
#include <stdlib.h>

enum {
    ROUNDS = 5
};

typedef struct {
    churn_job job; /* first, so that churn_work can take the whole */
    ferry_stream *stream;
    ferry_stream *second_stream;
    uint32_t *device_in;
    uint32_t *device_out;
    size_t chunk;
    size_t peak_bytes;
} trial;

typedef struct {
    const churn_job *job;
    plain_device device;
    cl_kernel kernel;
    cl_mem in;
    cl_mem out;
} plain_trial;

static size_t bytes_of(const churn_job *job)
{
    return job->count * sizeof *job->in;
}

static ferry_status work_and_measure(const ferry_chunk *chunk, void *user)
{
    trial *self = user;
    ferry_memory_usage usage;
    if (chunk->first == 0 && ferry_memory_describe(ferry_stream_device(chunk->stream), &usage) == FERRY_OK)
        self->peak_bytes = usage.in_use;
    return churn_work(chunk, &self->job);
}

static void run_pipeline(void *context)
{
    trial *self = context;
    const churn_job *job = &self->job;
    ferry_pipeline(self->stream, .arrays = {ferry_in(job->in, job->count), ferry_out(job->out, job->count)},
                   .chunk = self->chunk, .work = work_and_measure, .user = self);
    bench_ok(ferry_wait(self->stream));
}

static void queue_kernel(trial *self)
{
    void *const arrays[] = {self->device_in, self->device_out};
    churn_work(&(ferry_chunk){.stream = self->stream, .count = self->job.count, .arrays = arrays}, &self->job);
}

static void run_kernel(void *context)
{
    trial *self = context;
    queue_kernel(self);
    bench_ok(ferry_wait(self->stream));
}

static void run_upload(void *context)
{
    const trial *self = context;
    bench_ok(ferry_copy_wait(self->stream, self->device_in, self->job.in, bytes_of(&self->job)));
}

static void run_both_directions(void *context)
{
    const trial *self = context;
    ferry_copy(self->second_stream, self->job.out, self->device_out, bytes_of(&self->job));
    run_upload(context);
    bench_ok(ferry_wait(self->second_stream));
}

static void run_sequence(void *context)
{
    trial *self = context;
    ferry_copy(self->stream, self->device_in, self->job.in, bytes_of(&self->job));
    queue_kernel(self);
    bench_ok(ferry_copy_wait(self->stream, self->job.out, self->device_out, bytes_of(&self->job)));
}

static void run_plain(void *context)
{
    const plain_trial *self = context;
    const churn_job *job = self->job;
    cl_command_queue queue = self->device.queue;
    const size_t block = 256;
    plain_ok(clEnqueueWriteBuffer(queue, self->in, CL_FALSE, 0, bytes_of(job), job->in, 0, NULL, NULL));
    plain_ok(clEnqueueNDRangeKernel(queue, self->kernel, 1, NULL, &job->count, &block, 0, NULL, NULL));
    plain_ok(clEnqueueReadBuffer(queue, self->out, CL_TRUE, 0, bytes_of(job), job->out, 0, NULL, NULL));
}

static double time_one(void (*run)(void *context), trial *self)
{
    double seconds = 0;
    bench_time(&(bench_side){.run = run, .context = self}, 1, 3, &seconds);
    return seconds;
}

/* Makes the kernel take as long as the upload. */
static void match_kernel_to_upload(trial *self)
{
    const double upload = time_one(run_upload, self);
    self->job.rounds = 4;
    for (int attempt = 0; attempt < 5; attempt++)
        self->job.rounds = (unsigned)(self->job.rounds * upload / time_one(run_kernel, self)) + 1;
    bench_report(&(bench_figure){.name = "the kernel alone",
                                 .seconds = time_one(run_kernel, self),
                                 .baseline = "the pinned upload",
                                 .baseline_seconds = upload});
}

static void check_pipeline(trial *self)
{
    churn_fill(self->job.out, self->job.count);
    run_pipeline(self);
    churn_check(&self->job);
}

static void report(const char *name, const trial *self, double seconds, const char *baseline, double theirs,
                   double target)
{
    bench_report(&(bench_figure){name, seconds, baseline, theirs, 2.0 * (double)bytes_of(&self->job), "GB/s", target});
}

static void compare_pinned(trial *self, bool has_bus)
{
    const bench_side sides[] = {
        {.run = run_pipeline, .context = self},
        {.run = run_both_directions, .context = self},
        {.run = run_kernel, .context = self},
        {.run = run_sequence, .context = self},
    };
    double seconds[4];
    bench_time(sides, 4, ROUNDS, seconds);
    churn_check(&self->job);
    check_pipeline(self);
    const double slowest = seconds[1] > seconds[2] ? seconds[1] : seconds[2];
    report("pipeline, pinned", self, seconds[0], "its slowest stage", slowest, has_bus ? 1 / 1.15 : 0);
    report("pipeline, pinned", self, seconds[0], "copy, launch, copy", seconds[3], has_bus ? 1.5 : 0);
}

static void compare_malloc(trial *self, const ferry_device *device, bool has_bus)
{
    const churn_job *job = &self->job;
    plain_trial plain = {.job = job, .device = plain_open(device)};
    plain.kernel = plain_kernel(&plain.device, churn_source, "churn");
    plain.in = plain_buffer(&plain.device, bytes_of(job));
    plain.out = plain_buffer(&plain.device, bytes_of(job));
    const cl_uint numbers[] = {(cl_uint)job->count, job->rounds, CHURN_FACTOR};
    plain_ok(clSetKernelArg(plain.kernel, 0, sizeof(cl_mem), &plain.out));
    plain_ok(clSetKernelArg(plain.kernel, 1, sizeof(cl_mem), &plain.in));
    for (cl_uint i = 0; i < 3; i++)
        plain_ok(clSetKernelArg(plain.kernel, 2 + i, sizeof *numbers, &numbers[i]));
    plain_ok(clSetKernelArg(plain.kernel, 5, sizeof(cl_ulong), &(cl_ulong){0}));
    plain_ok(clSetKernelArg(plain.kernel, 6, sizeof(cl_ulong), &(cl_ulong){job->costly_from}));

    const bench_side sides[] = {
        {.run = run_pipeline, .context = self},
        {.run = run_sequence, .context = self},
        {.run = run_plain, .context = &plain},
    };
    double seconds[3];
    bench_time(sides, 3, 3, seconds);
    churn_check(job);
    check_pipeline(self);
    report("pipeline, malloc", self, seconds[0], "copy, launch, copy", seconds[1], 0);
    report("pipeline, malloc", self, seconds[0], "plain OpenCL", seconds[2], has_bus ? 3 : 0);
    clReleaseMemObject(plain.in);
    clReleaseMemObject(plain.out);
    clReleaseKernel(plain.kernel);
    plain_close(&plain.device);
}

static void sweep_chunks(trial self, const char *memory)
{
    const double chosen = time_one(run_pipeline, &self);
    for (size_t mib = 1; mib <= 64; mib *= 2) {
        char name[64];
        snprintf(name, sizeof name, "%s, chunks of %zu MiB each way", memory, mib);
        self.chunk = (mib << 20) / sizeof *self.job.in;
        report(name, &self, time_one(run_pipeline, &self), "the default", chosen, 0);
    }
    churn_check(&self.job);
}

static void run_each_tenth(void *context)
{
    const trial *whole = context;
    trial tenth = *whole;
    tenth.job.count /= 10;
    for (size_t part = 0; part < 10; part++) {
        tenth.job.in = whole->job.in + part * tenth.job.count;
        tenth.job.out = whole->job.out + part * tenth.job.count;
        run_pipeline(&tenth);
    }
}

/* One tenth, repeated, may stay in a large host's cache. Ten different ones cannot. */
static void compare_growth(trial large)
{
    trial small = large;
    small.job.count /= 10;
    const bench_side sides[] = {
        {.run = run_pipeline, .context = &small},
        {.run = run_pipeline, .context = &large},
        {.run = run_each_tenth, .context = &large},
    };
    double seconds[3];
    bench_time(sides, 3, ROUNDS, seconds);
    churn_check(&large.job);
    check_pipeline(&large);
    bench_require(bench_is_quick() || large.peak_bytes == small.peak_bytes, "ten times the input takes no more memory");
    report("ten times the input, in the same memory", &large, seconds[1], "ten runs of a tenth", 10 * seconds[0], 0.95);
    report("ten times the input, in the same memory", &large, seconds[1], "its tenths in turn", seconds[2], 0.95);
}

int main(int argc, char **argv)
{
    ferry_device *device = bench_begin(argc, argv);
    const bool has_bus = ferry_device_describe(device)->kind == FERRY_DISCRETE_GPU;
    const size_t count = (size_t)1 << (bench_is_quick() ? 20 : 28);
    const size_t bytes = count * sizeof(uint32_t);
    trial pinned = {
        .job = {.kernels = {churn_build(device)}, .count = count, .costly_from = SIZE_MAX},
        .stream = ferry_default_stream(device),
        .second_stream = ferry_stream_create(device),
        .device_in = ferry_alloc(device, FERRY_MEM_DEVICE, bytes),
        .device_out = ferry_alloc(device, FERRY_MEM_DEVICE, bytes),
    };
    pinned.job.in = ferry_alloc(device, FERRY_MEM_PINNED, bytes);
    pinned.job.out = ferry_alloc(device, FERRY_MEM_PINNED, bytes);
    bench_require(pinned.job.in && pinned.job.out, "the arrays can be pinned");
    churn_fill(pinned.job.in, count);
    match_kernel_to_upload(&pinned);
    const bool wants_malloc = bench_wants("malloc") || bench_wants("chunks");
    trial ordinary = pinned;
    ordinary.job.in = wants_malloc ? churn_array(count) : NULL;
    ordinary.job.out = wants_malloc ? churn_array(count) : NULL;

    if (bench_wants("pinned"))
        compare_pinned(&pinned, has_bus);
    if (bench_wants("malloc"))
        compare_malloc(&ordinary, device, has_bus);
    if (bench_wants("growth"))
        compare_growth(pinned);
    if (bench_wants("chunks")) {
        sweep_chunks(pinned, "pinned");
        sweep_chunks(ordinary, "malloc");
    }
    free(ordinary.job.in);
    free(ordinary.job.out);
    return bench_end(device);
}
