/* The source of images.spv, made as kernels.spv was. */
kernel void shift(write_only image2d_t to, read_only image2d_t from, sampler_t how)
{
    int x = (int)get_global_id(0);
    write_imagef(to, (int2)(x, 0), read_imagef(from, how, (float2)(x + 1.5f, 0.5f)));
}

kernel void others(read_only image1d_buffer_t line, read_only image3d_t volume, read_only image2d_array_t layers)
{
}
