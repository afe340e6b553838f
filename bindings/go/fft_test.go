//go:build ferry_fft

package ferry_test

import (
	"math"
	"math/cmplx"
	"testing"

	"ferry"
)

// dft is the definition of the transform, at one frequency of a signal whose elements are `step` apart.
func dft(signal []complex64, n, step, k int) (sum complex128) {
	for j := 0; j < n; j++ {
		sum += complex128(signal[j*step]) * cmplx.Rect(1, -2*math.Pi*float64(j*k)/float64(n))
	}
	return sum
}

func isNear(t *testing.T, at int, got complex64, want complex128) {
	t.Helper()
	if !(cmplx.Abs(complex128(got)-want) < 1e-4) {
		t.Fatalf("element %d is %v, and should be %v", at, got, want)
	}
}

func TestRealTransformsOfTwoSignalsGoThereAndBack(t *testing.T) {
	const n, kept = 8, 5
	r := newFixture(t, ferry.Options{})
	reals, asComplex := make([]float32, 2*n), make([]complex64, 2*n)
	for i := range reals {
		reals[i] = float32(i * i % 7)
		asComplex[i] = complex(reals[i], 0)
	}
	spectra, back := empty[complex64](r, 2*kept), empty[float32](r, 2*n)
	succeeds(t, ferry.RealFFT(r.s, spectra, bufferOf(r, reals...), ferry.FFTOptions{Shape: []int{n}}))
	for i, got := range contents(r.s, spectra) {
		isNear(t, i, got, dft(asComplex[i/kept*n:], n, 1, i%kept))
	}
	succeeds(t, ferry.InverseRealFFT(r.s, back, spectra, ferry.FFTOptions{Shape: []int{n}, Normalize: true}))
	succeeds(t, r.gpu.ReleaseFFTPlans())
	for i, got := range contents(r.s, back) {
		isNear(t, i, complex(got, 0), complex128(asComplex[i]))
	}
}

func TestComplexTransformsOfColumnsWorkInPlace(t *testing.T) {
	onlyInFullRun(t)
	const rows, columns = 4, 3
	r := newFixture(t, ferry.Options{})
	matrix := make([]complex64, rows*columns)
	for i := range matrix {
		matrix[i] = complex(float32(i*i%5), float32(i%4))
	}
	data, how := bufferOf(r, matrix...), ferry.FFTOptions{Interleaved: columns}
	succeeds(t, ferry.FFT(r.s, data, data, how))
	for i, got := range contents(r.s, data) {
		isNear(t, i, got, dft(matrix[i%columns:], rows, columns, i/columns))
	}
	succeeds(t, ferry.InverseFFT(r.s, data, data, how))
	for i, got := range contents(r.s, data) {
		isNear(t, i, got, rows*complex128(matrix[i]))
	}
}

func TestATransformMustFillItsBuffers(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	z, x := empty[complex64](r, 8), empty[float32](r, 8)
	shaped := func(sizes ...int) ferry.FFTOptions { return ferry.FFTOptions{Shape: sizes} }
	fails(t, ferry.FFT(r.fresh(), z, z, shaped(3)), ferry.ErrInvalid, "no multiple of one signal's 3")
	fails(t, ferry.FFT(r.fresh(), z, z, shaped(0)), ferry.ErrInvalid, "no multiple of one signal's 0")
	fails(t, ferry.FFT(r.fresh(), z, z, shaped(-2, -4)), ferry.ErrInvalid, "negative")
	fails(t, ferry.FFT(r.fresh(), z, z, shaped(1, 2, 2, 2)), ferry.ErrInvalid, "one to three sizes")
	fails(t, ferry.FFT(r.fresh(), z, z, ferry.FFTOptions{Interleaved: -1}), ferry.ErrInvalid, "negative")
	fails(t, ferry.FFT(r.fresh(), z, nil, shaped()), ferry.ErrInvalid, "the signal is nil")
	fails(t, ferry.InverseFFT(r.fresh(), z, empty[complex64](r, 4), shaped()), ferry.ErrInvalid, "must have 8")
	fails(t, ferry.RealFFT(r.fresh(), z, x, shaped(2, 4)), ferry.ErrInvalid, "must have 6")
	fails(t, ferry.RealFFT(r.fresh(), empty[complex128](r, 5), x, shaped()), ferry.ErrInvalid, "precisions differ")
	none := empty[complex64](r, 0)
	succeeds(t, ferry.FFT(r.s, none, none, shaped(8)))
	succeeds(t, ferry.RealFFT(r.s, none, empty[float32](r, 0), shaped()))
}
