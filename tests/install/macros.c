/* Compiled as C and as C++, and never run: a macro shows its warnings only where it is used. */
#include <ferry.h>

typedef struct particle {
    float position[3];
    int id;
} particle;

ferry_status use_the_core_macros(const float *x, float *y, particle *particles, void *bytes, size_t n);

ferry_status use_the_core_macros(const float *x, float *y, particle *particles, void *bytes, size_t n)
{
    ferry_device *gpu = ferry_open(NULL);
    ferry_stream *s = ferry_default_stream(gpu);
    ferry_kernel *kernel = ferry_kernel_get(ferry_build_file(gpu, "kernels.cl", NULL), "step");
    float *resident = (float *)ferry_alloc(gpu, FERRY_MEM_DEVICE, n * sizeof *resident);
    const int table[] = {1, 2, 1};

    ferry_copy(s, resident, x, n * sizeof *x);
    ferry_launch(s, kernel, ferry_exactly(1));
    ferry_launch(s, kernel, ferry_at_least(n), 2.0f, 0.5, -1, n, 'c', true, resident, resident + 1, particles, bytes);
    ferry_launch(s, kernel, ferry_blocks(n, 64), ferry_in(x, n), ferry_out(bytes, n), ferry_inout(y, n));
    ferry_launch(s, kernel, ferry_with_offset(ferry_with_block(ferry_at_least(n, n, 2), 8, 8), 1),
                 ferry_value(*particles), ferry_value(table), ferry_local(64), ferry_null());

    const ferry_arg args[] = {ferry_arg_of(n), ferry_arg_of(resident), ferry_arg_of(ferry_in(particles, n))};
    ferry_launch_args(s, kernel, ferry_exactly(n), args, 3);
    ferry_after(ferry_stream_create(gpu), ferry_record(s));
    ferry_free(resident);
    return ferry_close(gpu);
}
