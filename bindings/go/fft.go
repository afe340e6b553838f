//go:build ferry_fft

package ferry

// #cgo pkg-config: ferry-fft
// #include <ferry/fft.h>
import "C"

// FFTOptions are the settings of the Fourier transforms, which need libferry-fft and the build tag ferry_fft.
//
// The buffers hold any whole number of signals, one after the other. The first transform with a shape, type, direction
// and number of signals compiles its kernels, and waits for their self-test.
type FFTOptions struct {
	Shape       []int // of one signal: one to three sizes, the last with adjacent elements. By default the whole buffer
	Interleaved int   // the complex signals that lie side by side, like the columns of a matrix; by default 1
	Normalize   bool  // divide an inverse by the elements of the shape, so that it undoes a forward transform
}

// FFT queues the forward transform of complex signals, with the signs of FFTW and no scaling. Out may be in.
func FFT[T Complex](s *Stream, out, in *Buffer[T], how FFTOptions) error {
	c := begin()
	defer c.end()
	return c.fft(s, in, out, false, how)
}

// InverseFFT queues the inverse of FFT.
func InverseFFT[T Complex](s *Stream, out, in *Buffer[T], how FFTOptions) error {
	c := begin()
	defer c.end()
	return c.fft(s, out, in, true, how)
}

// RealFFT queues the forward transform of real signals, into complex numbers of the same precision. Where the shape's
// last size is n, the spectrum's is n/2 + 1: the other elements are the conjugates of those.
func RealFFT[Z Complex, R ~float32 | ~float64](s *Stream, out *Buffer[Z], in *Buffer[R], how FFTOptions) error {
	c := begin()
	defer c.end()
	return c.fft(s, in, out, false, how)
}

// InverseRealFFT queues the inverse of RealFFT. The shape is that of the real signal.
func InverseRealFFT[R ~float32 | ~float64, Z Complex](s *Stream, out *Buffer[R], in *Buffer[Z], how FFTOptions) error {
	c := begin()
	defer c.end()
	return c.fft(s, out, in, true, how)
}

// ReleaseFFTPlans frees the compiled transforms and their tables, for a program that goes through many shapes.
// Transforms that are already queued still run.
func (d *Device) ReleaseFFTPlans() error {
	c := begin()
	defer c.end()
	if c.hold("the device", orZero(d).life) {
		c.check(C.ferry_fft_release_plans_at(c.site, d.handle))
	}
	return c.err
}

var spectrumOfReal = map[C.ferry_type]C.ferry_type{C.FERRY_F32: C.FERRY_COMPLEX_F32, C.FERRY_F64: C.FERRY_COMPLEX_F64}

func (c *call) fft(s *Stream, signals, spectra AnyBuffer, inverse bool, how FFTOptions) error {
	signal, spectrum := c.array("the signal", signals), c.array("the spectrum", spectra)
	options := C.ferry_fft_options{struct_size: C.sizeof_ferry_fft_options, _type: signal.number,
		in: signal.start, out: spectrum.start, interleaved: c.size("Interleaved", how.Interleaved),
		inverse: C.bool(inverse), normalize: C.bool(how.Normalize)}
	if inverse {
		options.in, options.out = spectrum.start, signal.start
	}
	if c.err == nil {
		options.shape, options.batches = c.fftLayout(signal, spectrum, how)
	}
	return c.submit(s, func() C.ferry_status { return C.ferry_fft_with_at(c.site, s.handle, &options) })
}

// fftLayout counts the signals, and checks that they fill both buffers.
func (c *call) fftLayout(signal, spectrum array, how FFTOptions) (shape C.ferry_fft_shape, batches C.size_t) {
	sizes, elements := how.Shape, orDefault(how.Interleaved, 1)
	if len(sizes) == 0 {
		sizes = []int{signal.length / elements}
	}
	if len(sizes) > len(shape.sizes) {
		c.fail(ErrInvalid, "a shape takes one to three sizes, and was given %v", sizes)
		return shape, 0
	}
	shape.dimensions = C.uint(len(sizes))
	for d, size := range sizes {
		shape.sizes[d] = c.size("a size of the shape", size)
		elements = product(elements, size)
	}
	count := signal.length / orDefault(elements, 1)
	if product(count, elements) != signal.length {
		c.fail(ErrInvalid, "the signal's buffer has %d elements, which is no multiple of one signal's %d", signal.length, elements)
	}

	needed, last := signal.length, sizes[len(sizes)-1]
	if complexType, isReal := spectrumOfReal[signal.number]; isReal {
		needed = signal.length / orDefault(last, 1) * (last/2 + 1)
		if spectrum.number != complexType {
			c.fail(ErrInvalid, "the precisions differ: the spectrum of float32 is complex64, and that of float64 is complex128")
		}
	}
	if spectrum.length != needed {
		c.fail(ErrInvalid, "the spectrum has %d elements, and must have %d", spectrum.length, needed)
	}
	return shape, c.sizeOrZero("the number of signals", count)
}
