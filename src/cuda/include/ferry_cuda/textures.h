/* Reading textures, and reading and writing surfaces, by the rules of CUDA's programming guide. */
#ifndef FERRY_CUDA_TEXTURES_H
#define FERRY_CUDA_TEXTURES_H

#include "math_extras.h"
#include "overloads.h"

namespace ferry_cuda
{
template <class Channel> struct channels {
    Channel each[4];
};

FERRY_CUDA_DEVICE_ const ferry_cuda_texture &texture_of(unsigned long long object)
{
    return *(const ferry_cuda_texture *)object;
}

template <class Channel> FERRY_CUDA_DEVICE_ Channel read_channel(const ferry_cuda_texture &texture, const char *at)
{
    const int bytes = texture.channel_bytes;
    if (bytes == 4)
        return Channel(0.5) > 0 ? (Channel) * (const float *)at : (Channel) * (const int *)at;
    if (texture.kind == cudaChannelFormatKindFloat)
        return (Channel)(float)*(const _Float16 *)at;
    const int bits = bytes == 2 ? *(const unsigned short *)at : *(const unsigned char *)at;
    const int half_range = texture.kind == cudaChannelFormatKindSigned ? 1 << (8 * bytes - 1) : 0;
    const int value = (bits ^ half_range) - half_range;
    if (!(Channel(0.5) > 0))
        return (Channel)value;
    return (Channel)fmaxf((float)value / (float)((1 << 8 * bytes) - 1 - half_range), -1);
}

/* An index outside the texture stands for its border. */
template <class T>
FERRY_CUDA_DEVICE_ channels<typename texel<T>::channel> read_texel(const ferry_cuda_texture &texture, int x, int y,
                                                                   int z, bool has_border)
{
    typedef typename texel<T>::channel Channel;
    channels<Channel> value = {};
    const bool is_inside = (unsigned)x < (unsigned)texture.size[0] && (unsigned)y < (unsigned)texture.size[1] &&
                           (unsigned)z < (unsigned)texture.size[2];
    const char *at = texture.texels + (size_t)x * (texture.channels * texture.channel_bytes) + y * texture.row_pitch +
                     z * texture.slice_pitch;
#pragma unroll
    for (int i = 0; i < texel<T>::channels; i++) {
        if (is_inside && i < texture.channels)
            value.each[i] = read_channel<Channel>(texture, at + i * texture.channel_bytes);
        else if (!is_inside && has_border)
            value.each[i] = Channel(0.5) > 0 ? (Channel)texture.sampling.borderColor[i]
                                             : (Channel) __builtin_bit_cast(int, texture.sampling.borderColor[i]);
    }
    return value;
}

template <class T, class Channel> FERRY_CUDA_DEVICE_ T as_texel(channels<Channel> value)
{
    T result;
    __builtin_memcpy(&result, value.each, sizeof result);
    return result;
}

/* Only normalized coordinates wrap or mirror. */
FERRY_CUDA_DEVICE_ int address(const ferry_cuda_texture &texture, int axis, int index)
{
    const int size = texture.size[axis];
    const cudaTextureAddressMode mode = texture.sampling.addressMode[axis];
    if (mode == cudaAddressModeBorder)
        return index;
    if (mode == cudaAddressModeClamp || !texture.sampling.normalizedCoords)
        return min(max(index, 0), size - 1);
    const unsigned period = mode == cudaAddressModeMirror ? 2u * size : size;
    const unsigned place = index < 0 ? period - 1 - (unsigned)(-(index + 1)) % period : index % period;
    return (int)(place < (unsigned)size ? place : period - 1 - place);
}

/* The axis after the last of `dimensions` holds layers. As on NVIDIA's cards, a weight has eight bits. */
template <class T, int dimensions>
FERRY_CUDA_DEVICE_ T sample(cudaTextureObject_t object, float x, float y, float z, int layer = 0)
{
    typedef typename texel<T>::channel Channel;
    const ferry_cuda_texture &texture = texture_of(object);
    const bool filters = Channel(0.5) > 0 && texture.sampling.filterMode == cudaFilterModeLinear;
    const float place[3] = {x, y, z};
    int index[3][2] = {{0, 0}, {0, 0}, {min(max(layer, 0), texture.size[2] - 1), 0}};
    float weight[3] = {};
#pragma unroll
    for (int axis = 0; axis < dimensions; axis++) {
        const float scaled = place[axis] * (texture.sampling.normalizedCoords ? texture.size[axis] : 1);
        const float shifted = fminf(fmaxf(filters ? scaled - 0.5f : scaled, -2e9f), 2e9f);
        const float whole = floorf(shifted);
        weight[axis] = floorf((shifted - whole) * 256 + 0.5f) / 256;
        index[axis][0] = address(texture, axis, (int)whole);
        index[axis][1] = filters ? address(texture, axis, (int)whole + 1) : 0;
    }
    if (!filters)
        return as_texel<T>(read_texel<T>(texture, index[0][0], index[1][0], index[2][0], true));

    channels<Channel> sum = {};
#pragma unroll
    for (int corner = 0; corner < 1 << dimensions; corner++) {
        float share = 1;
#pragma unroll
        for (int axis = 0; axis < dimensions; axis++)
            share *= corner >> axis & 1 ? weight[axis] : 1 - weight[axis];
        const channels<Channel> value =
            read_texel<T>(texture, index[0][corner & 1], index[1][corner >> 1 & 1], index[2][corner >> 2], true);
#pragma unroll
        for (int i = 0; i < texel<T>::channels; i++)
            sum.each[i] += share > 0 ? (Channel)(share * value.each[i]) : 0;
    }
    return as_texel<T>(sum);
}

/* NULL for a place outside the surface that is not clamped. `x` counts bytes. */
template <class T>
FERRY_CUDA_DEVICE_ T *surface_place(cudaSurfaceObject_t object, int x, int y, int z, cudaSurfaceBoundaryMode mode)
{
    const ferry_cuda_texture &surface = texture_of(object);
    const int last_x = surface.size[0] * surface.channels * surface.channel_bytes - (int)sizeof(T);
    const int3 inside = {min(max(x, 0), last_x), min(max(y, 0), surface.size[1] - 1),
                         min(max(z, 0), surface.size[2] - 1)};
    if (mode != cudaBoundaryModeClamp && (inside.x != x || inside.y != y || inside.z != z)) {
        if (mode == cudaBoundaryModeTrap)
            __trap();
        return nullptr;
    }
    return (T *)(surface.texels + inside.x + inside.y * surface.row_pitch + inside.z * surface.slice_pitch);
}
} // namespace ferry_cuda

template <class T> FERRY_CUDA_DEVICE_ T tex1Dfetch(cudaTextureObject_t texture, int x)
{
    return ferry_cuda::as_texel<T>(ferry_cuda::read_texel<T>(ferry_cuda::texture_of(texture), x, 0, 0, false));
}

template <class T> FERRY_CUDA_DEVICE_ T tex1D(cudaTextureObject_t texture, float x)
{
    return ferry_cuda::sample<T, 1>(texture, x, 0, 0);
}

template <class T> FERRY_CUDA_DEVICE_ T tex2D(cudaTextureObject_t texture, float x, float y)
{
    return ferry_cuda::sample<T, 2>(texture, x, y, 0);
}

template <class T> FERRY_CUDA_DEVICE_ T tex3D(cudaTextureObject_t texture, float x, float y, float z)
{
    return ferry_cuda::sample<T, 3>(texture, x, y, z);
}

template <class T> FERRY_CUDA_DEVICE_ T tex1DLayered(cudaTextureObject_t texture, float x, int layer)
{
    return ferry_cuda::sample<T, 1>(texture, x, 0, 0, layer);
}

template <class T> FERRY_CUDA_DEVICE_ T tex2DLayered(cudaTextureObject_t texture, float x, float y, int layer)
{
    return ferry_cuda::sample<T, 2>(texture, x, y, 0, layer);
}

#define FERRY_CUDA_SURFACE_(name, coordinates, ...)                                                 \
    template <class T>                                                                              \
    FERRY_CUDA_DEVICE_ T name##read(cudaSurfaceObject_t surface, __VA_ARGS__,                       \
                                    cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)            \
    {                                                                                               \
        const T *place = ferry_cuda::surface_place<T>(surface, FERRY_CUDA_LIST_ coordinates, mode); \
        return place ? *place : T();                                                                \
    }                                                                                               \
    template <class T>                                                                              \
    FERRY_CUDA_DEVICE_ void name##read(T *value, cudaSurfaceObject_t surface, __VA_ARGS__,          \
                                       cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)         \
    {                                                                                               \
        const T *place = ferry_cuda::surface_place<T>(surface, FERRY_CUDA_LIST_ coordinates, mode); \
        *value = place ? *place : T();                                                              \
    }                                                                                               \
    template <class T>                                                                              \
    FERRY_CUDA_DEVICE_ void name##write(T value, cudaSurfaceObject_t surface, __VA_ARGS__,          \
                                        cudaSurfaceBoundaryMode mode = cudaBoundaryModeTrap)        \
    {                                                                                               \
        if (T *place = ferry_cuda::surface_place<T>(surface, FERRY_CUDA_LIST_ coordinates, mode))   \
            *place = value;                                                                         \
    }
FERRY_CUDA_SURFACE_(surf1D, (x, 0, 0), int x)
FERRY_CUDA_SURFACE_(surf2D, (x, y, 0), int x, int y)
FERRY_CUDA_SURFACE_(surf3D, (x, y, z), int x, int y, int z)

/* Texture references, which CUDA 12 has dropped too. */
#define FERRY_CUDA_NO_REFERENCES_ \
    _Pragma("GCC error \"Ferry has no texture references. Use cudaCreateTextureObject.\"") cudaSuccess
#define cudaBindTexture(...) FERRY_CUDA_NO_REFERENCES_
#define cudaBindTexture2D(...) FERRY_CUDA_NO_REFERENCES_
#define cudaBindTextureToArray(...) FERRY_CUDA_NO_REFERENCES_

#endif
