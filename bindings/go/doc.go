// Package ferry runs OpenCL kernels on any GPU or CPU, through the C library of the same name.
//
// A call that is given a Go slice returns when the device has finished with it. A call that is given only Buffers
// queues its work and returns at once. Only a Graph keeps slices, and pins them until it is closed.
//
// Every method may be called from any goroutine. Close waits for the calls that are using its receiver, and later ones
// fail with ErrClosed. The garbage collector closes nothing: what is left open lasts until its Device is closed.
//
// An error's text starts with the file and line of the call that caused it. Test its kind with errors.Is and a Status.
//
// The kernel library, such as Map, Reduce and Gemm, works on Buffers of any kind. It takes its sizes from their lengths,
// and refuses a call that would leave one.
//
// The Fourier transforms, such as FFT and RealFFT, need the optional libferry-fft. Build with -tags ferry_fft to get them.
package ferry

// #cgo pkg-config: ferry
import "C"
