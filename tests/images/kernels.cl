#define HERE (int2)(get_global_id(0), get_global_id(1))
#define INDEX ((get_global_id(2) * get_global_size(1) + get_global_id(1)) * get_global_size(0) + get_global_id(0))

kernel void read_floats(global float4 *out, read_only image2d_t src) { out[INDEX] = read_imagef(src, HERE); }
kernel void read_unsigned(global uint4 *out, read_only image2d_t src) { out[INDEX] = read_imageui(src, HERE); }
kernel void read_signed(global int4 *out, read_only image2d_t src) { out[INDEX] = read_imagei(src, HERE); }

kernel void write_floats(write_only image2d_t dst, global const float4 *in) { write_imagef(dst, HERE, in[INDEX]); }
kernel void write_unsigned(write_only image2d_t dst, global const uint4 *in) { write_imageui(dst, HERE, in[INDEX]); }
kernel void write_signed(write_only image2d_t dst, global const int4 *in) { write_imagei(dst, HERE, in[INDEX]); }

kernel void invert(write_only image2d_t dst, image2d_t src)
{
    write_imageui(dst, HERE, (uint4)255 - read_imageui(src, HERE));
}

kernel void read_line(global uchar4 *out, read_only image1d_buffer_t src)
{
    out[INDEX] = convert_uchar4(read_imageui(src, (int)get_global_id(0)));
}

kernel void write_line(write_only image1d_buffer_t dst, global const uchar4 *in)
{
    write_imageui(dst, (int)get_global_id(0), convert_uint4(in[INDEX]));
}

kernel void read_volume(global uchar4 *out, read_only image3d_t src)
{
    out[INDEX] = convert_uchar4(read_imageui(src, (int4)(HERE, (int)get_global_id(2), 0)));
}

kernel void sample_at(global float4 *out, read_only image2d_t src, sampler_t how, float x, float y)
{
    *out = read_imagef(src, how, (float2)(x, y));
}
