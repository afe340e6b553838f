/* Compiled as C and as C++, and never run: a macro shows its warnings only where it is used. */
#include <ferry.h>
#include <ferry/opencl.h>

#ifdef __cplusplus
#define AS(type, pointer) static_cast<type>(pointer)
#else
#define AS(type, pointer) ((type)(pointer))
#endif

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
    float *resident = AS(float *, ferry_alloc(gpu, FERRY_MEM_DEVICE, n * sizeof *resident));
    const int table[] = {1, 2, 1};

    ferry_copy(s, resident, x, n * sizeof *x);
    ferry_launch(s, kernel, ferry_exactly(1));
    ferry_launch(s, kernel, ferry_at_least(n), 2.0f, 0.5, -1, n, 'c', true, resident, resident + 1, particles, bytes);
    ferry_launch(s, kernel, ferry_blocks(n, 64), ferry_in(x, n), ferry_out(bytes, n), ferry_inout(y, n));
    ferry_launch(s, kernel, ferry_blocks(n, 2, 16, 16u), resident);
    ferry_launch(s, kernel, ferry_with_offset(ferry_blocks(n, 2, 3, 8, 8, 4), 1), resident);
    ferry_launch(s, kernel, ferry_with_offset(ferry_with_block(ferry_at_least(n, n, 2), 8, 8), 1),
                 ferry_value(*particles), ferry_value(table), ferry_local(64), ferry_null());

    /* NOLINTNEXTLINE(bugprone-sizeof-expression): the size of a pointer is not used. */
    ferry_launch(s, kernel, ferry_blocks(n, n, 8, 8), ferry_value(x), ferry_value(particles), ferry_value(bytes));

    const ferry_arg args[] = {ferry_arg_of(n), ferry_arg_of(resident), ferry_arg_of(ferry_in(particles, n))};
    ferry_launch_args(s, kernel, ferry_exactly(n), args, 3);

    ferry_image *image =
        ferry_image_create(gpu, .channels = FERRY_IMAGE_R, .type = FERRY_PIXEL_F32, .width = n, .height = n);
    ferry_copy_pixels(s, .to = image, .from = x, .width = n, .height = 1);
    ferry_launch(s, kernel, ferry_exactly(n), image, AS(const ferry_image *, image),
                 ferry_sampler(FERRY_SAMPLE_LINEAR | FERRY_SAMPLE_BORDER));
    ferry_image_free(image);
    ferry_after(ferry_stream_create(gpu), ferry_record(s));
    ferry_free(resident);
    return ferry_close(gpu);
}

struct opaque;

ferry_status use_the_library_macros(ferry_stream *s, const float *x, float *y, struct opaque *hidden, size_t n);

ferry_status use_the_library_macros(ferry_stream *s, const float *x, float *y, struct opaque *hidden, size_t n)
{
    static const float rows[2][2] = {{1, 2}, {3, 4}};
    static const uint32_t order[] = {1, 0};
    uint64_t counts[2];
    ferry_sum(s, FERRY_F32, y, x, n);
    ferry_prefix_sum(s, ferry_type_of(y), y, NULL, 0);
    ferry_sort(s, FERRY_U32, hidden, n);
    ferry_matmul(s, FERRY_F32, y, rows, rows, 2, 2, 2);
    ferry_random_bits(s, FERRY_U64, counts, 2, .seed = 1);
    ferry_random_below(s, FERRY_U64, counts, 2, 10, .seed = 1);
    ferry_random_uniform(s, FERRY_F32, y, n, 0, 1, .seed = 1);
    ferry_random_normal(s, FERRY_F32, y, n, 0, 1, .seed = 1);
    ferry_map(s, .out = y, .type = FERRY_F32, .in = NULL, .count = n, .expression = "a * u + b",
              .inputs = {ferry_array("u", x), ferry_scalar("a", 2), ferry_scalar_from_of("b", FERRY_F32, hidden)});
    ferry_reduce(s, .out = y, .type = FERRY_F32, .in = x, .count = n, .segments = n);
    ferry_scan(s, .out = y, .type = FERRY_F32, .in = rows, .count = 4);
    ferry_select(s, .out = y, .type = FERRY_F32, .in = x, .count = n, .predicate = "x", .capacity = n / 2);
    ferry_gather(s, .out = y, .type = FERRY_F32, .in = x, .indices = order, .index_type = FERRY_U32, .count = 2);
    ferry_scatter(s, .out = hidden, .element_bytes = 3, .in = x, .indices = order, .index_type = FERRY_U32);
    ferry_sort_with(s, .type = FERRY_F32, .keys = y, .count = n, .descending = true);
    ferry_histogram(s, .type = FERRY_F32, .in = x, .count = n, .counts = counts, .bins = 2, .count_type = FERRY_U64);
    ferry_gemm(s, 1, 0, .type = FERRY_F32, .c = y, .a = x, .b = x, .m = n, .n = n, .k = n);
    ferry_copy_strided(s, .to = y, .from = x, .row_bytes = 4, .rows = n, .slices = n);
    ferry_pipeline(s, .arrays = {ferry_in(x, n), ferry_out(y, n)}, .count = n);
    return ferry_transpose(s, .type = FERRY_F32, .out = y, .in = x, .rows = n, .columns = n);
}

ferry_status use_the_opencl_macros(cl_command_queue queue, cl_mem buffer, ferry_opencl_function *raw, float *y,
                                   size_t n);

ferry_status use_the_opencl_macros(cl_command_queue queue, cl_mem buffer, ferry_opencl_function *raw, float *y,
                                   size_t n)
{
    ferry_device *gpu = ferry_opencl_adopt_context(ferry_opencl_context(ferry_open(NULL)), NULL);
    ferry_stream *s = ferry_opencl_adopt_queue(gpu, queue);
    float *adopted = AS(float *, ferry_opencl_adopt_buffer(gpu, buffer));
    ferry_opencl_call(s, raw, NULL);
    ferry_opencl_call(s, raw, y, adopted, ferry_inout(y, n), ferry_value(n), ferry_null());
    return ferry_opencl_flush(s);
}
