/* Compiled as C and as C++, and never run: a macro shows its warnings only where it is used. */
#include <ferry.h>
#include <ferry/opencl.h>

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
    ferry_launch(s, kernel, ferry_blocks(n, 2, 16, 16u), resident);
    ferry_launch(s, kernel, ferry_with_offset(ferry_blocks(n, 2, 3, 8, 8, 4), 1), resident);
    ferry_launch(s, kernel, ferry_with_offset(ferry_with_block(ferry_at_least(n, n, 2), 8, 8), 1),
                 ferry_value(*particles), ferry_value(table), ferry_local(64), ferry_null());

    const ferry_arg args[] = {ferry_arg_of(n), ferry_arg_of(resident), ferry_arg_of(ferry_in(particles, n))};
    ferry_launch_args(s, kernel, ferry_exactly(n), args, 3);

    ferry_image *image =
        ferry_image_create(gpu, .channels = FERRY_IMAGE_R, .type = FERRY_PIXEL_F32, .width = n, .height = n);
    ferry_copy_pixels(s, .to = image, .from = x, .width = n, .height = 1);
    ferry_launch(s, kernel, ferry_exactly(n), image, (const ferry_image *)image,
                 ferry_sampler(FERRY_SAMPLE_LINEAR | FERRY_SAMPLE_BORDER));
    ferry_image_free(image);
    ferry_after(ferry_stream_create(gpu), ferry_record(s));
    ferry_free(resident);
    return ferry_close(gpu);
}

ferry_status use_the_opencl_macros(cl_command_queue queue, cl_mem buffer, ferry_opencl_function *raw, float *y,
                                   size_t n);

ferry_status use_the_opencl_macros(cl_command_queue queue, cl_mem buffer, ferry_opencl_function *raw, float *y,
                                   size_t n)
{
    ferry_device *gpu = ferry_opencl_adopt_context(ferry_opencl_context(ferry_open(NULL)), NULL);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    float *adopted = (float *)ferry_opencl_adopt_buffer(gpu, buffer);
    ferry_opencl_call(s, raw, NULL);
    ferry_opencl_call(s, raw, y, adopted, ferry_inout(y, n), ferry_value(n), ferry_null());
    return ferry_opencl_flush(s);
}
