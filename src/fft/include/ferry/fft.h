/* Fast Fourier transforms, in libferry-fft, whose kernels VkFFT generates. The rules of <ferry/algorithms.h> apply. The
 * signs and layouts are those of FFTW and cuFFT.
 *
 *     ferry_fft(s, FERRY_COMPLEX_F32, spectrum, signal, n);
 *     ferry_fft_with(s, .out = image, .type = FERRY_F32, .in = spectrum, .shape = ferry_shape(height, width),
 *                    .inverse = true, .normalize = true);
 *
 * The first call with a shape, type, direction and number of batches makes a plan: it compiles the kernels, and waits
 * for their self-test on a separate stream. The device keeps the plan, and every stream and thread shares it. */
#ifndef FERRY_FFT_H
#define FERRY_FFT_H

#include <ferry.h>

/* The sizes of an array, in the order of its declaration in C: the last dimension's elements are adjacent. */
typedef struct ferry_fft_shape {
    unsigned dimensions;
    size_t sizes[3];
} ferry_fft_shape;

/* A shape whose number of dimensions is known only at run time. Sizes past that number are ignored. */
FERRY_API_INLINE_ ferry_fft_shape ferry_shape_of(unsigned dimensions, size_t first, size_t second, size_t third)
{
    const ferry_fft_shape shape = {dimensions, {first, second, third}};
    return shape;
}

/* (n), (rows, columns) or (planes, rows, columns). */
#define ferry_shape(...) ferry_shape_of(FERRY_RANK_(__VA_ARGS__), FERRY_XYZ_(__VA_ARGS__, 1, 1, 1))

/* With FERRY_F32 or FERRY_F64 the signal is real. Its spectrum is then complex, and of the n elements in the last
 * dimension it has the first n / 2 + 1: the rest are their conjugates. To transform a real signal in place, pad each of
 * its rows to the size of the spectrum's, which is 2 (n / 2 + 1) reals. */
typedef struct ferry_fft_options {
    size_t struct_size;
    void *out;             /* may equal `in`, but not overlap it otherwise */
    ferry_type type;       /* of the signal: FERRY_COMPLEX_F32, FERRY_COMPLEX_F64, FERRY_F32 or FERRY_F64 */
    const void *in;        /* not changed, unless it is `out` */
    ferry_fft_shape shape; /* of one signal, whose sizes may be any numbers */
    size_t batches;        /* the signals, one after the other; by default 1 */
    /* The number of complex signals side by side, like the columns of a matrix: the array has one more, last
     * dimension of this size, which is not transformed. `shape` then has two dimensions at most. By default 1. */
    size_t interleaved;
    bool inverse;   /* from the spectrum to the signal, with exp(+2 pi i j k / n) in place of exp(-2 pi i j k / n) */
    bool normalize; /* divides an inverse by the elements of `shape`, so that it undoes a forward transform */
} ferry_fft_options;

/* Queues a transform, which gives the same bits on every run. Sizes with no prime factor over 13 are the fastest.
 * An inverse real transform needs the spectrum of a real signal: the result of any other is unspecified. */
FERRY_API ferry_status ferry_fft_with_at(ferry_site site, ferry_stream *stream, const ferry_fft_options *options);
#define ferry_fft_with(stream, ...) \
    ferry_fft_with_at(              \
        FERRY_HERE, stream,         \
        FERRY_KEEP_ZERO_(ferry_fft_options, interleaved, #__VA_ARGS__, FERRY_FFT_BATCHES_(#__VA_ARGS__, __VA_ARGS__)))
#define FERRY_FFT_BATCHES_(written, ...)                                                                        \
    ferry_keep_zero(FERRY_TYPED_OPTIONS_(ferry_fft_options, __VA_ARGS__), offsetof(ferry_fft_options, batches), \
                    "batches", FERRY_LONG_TEXT_ written)

/* Queues the forward transform of one signal of `n` elements. It is not scaled. */
FERRY_API ferry_status ferry_fft_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out, const void *in,
                                    size_t n);
#define ferry_fft(...) ferry_fft_at(FERRY_HERE, FERRY_TYPED_(FERRY_FFT_, __VA_ARGS__))
#define FERRY_FFT_PAST_(stream, type, out, in, n, next, ...) next
#define FERRY_FFT_(stream, type, out, in, n) stream, FERRY_AS_(FERRY_AS_(type, out, "out"), in, "in"), out, in, n

/* Queues its inverse, which is not scaled either: the two together multiply by `n`. */
FERRY_API ferry_status ferry_inverse_fft_at(ferry_site site, ferry_stream *stream, ferry_type type, void *out,
                                            const void *in, size_t n);
#define ferry_inverse_fft(...) ferry_inverse_fft_at(FERRY_HERE, FERRY_TYPED_(FERRY_FFT_, __VA_ARGS__))

/* Releases the device's plans and their tables, for a program that goes through many shapes. ferry_close does it too.
 * Transforms that are already queued, or recorded in a graph, still run. */
FERRY_API ferry_status ferry_fft_release_plans_at(ferry_site site, ferry_device *device);
#define ferry_fft_release_plans(device) ferry_fft_release_plans_at(FERRY_HERE, device)

#ifdef __cplusplus
/* See <ferry/typed_cpp.h>. */
template <typename Options> struct ferry_fft_options_typed_ {
    size_t struct_size;
    ferry_written_ out;
    ferry_type type;
    ferry_read_ in;
    ferry_fft_shape shape;
    size_t batches, interleaved;
    bool inverse, normalize;

    Options checked() const
    {
        return {struct_size, out,      in.as(out.as(type, "out"), "in"), in, shape, batches, interleaved,
                inverse,     normalize};
    }
};
#endif

#endif
