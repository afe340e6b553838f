#define HERE (int2)(get_global_id(0), get_global_id(1))

/* Weights of 1, 2, 1 along (dx, dy), in two reads: each blends this pixel with a neighbour. */
kernel void blur(write_only image2d_t dst, read_only image2d_t src, sampler_t linear, float dx, float dy)
{
    const float2 centre = convert_float2(HERE) + 0.5f;
    const float2 reach = (float2)(dx, dy) / 2;
    if (all(HERE < get_image_dim(dst)))
        write_imagef(dst, HERE, (read_imagef(src, linear, centre - reach) + read_imagef(src, linear, centre + reach)) / 2);
}

/* Pushes each pixel away from its blurred self. */
kernel void sharpen(write_only image2d_t dst, read_only image2d_t src, read_only image2d_t blurred)
{
    if (all(HERE < get_image_dim(dst)))
        write_imagef(dst, HERE, 2 * read_imagef(src, HERE) - read_imagef(blurred, HERE));
}
