package ferry_test

import (
	"errors"
	"testing"

	"ferry"
)

func newImage(t *testing.T, r fixture, width, height int) *ferry.Image {
	image, err := r.gpu.NewImage(ferry.ImageOptions{Channels: ferry.R, Type: ferry.PixelFloat32, Width: width, Height: height})
	if errors.Is(err, ferry.ErrUnsupported) {
		t.Skip(err)
	}
	return must(image, err)
}

func TestAKernelSamplesAnImage(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	image, kernel, seen := newImage(t, r, 2, 1), must(r.program.Kernel("sample")), []float32{0}
	succeeds(t, ferry.UploadImage(r.s, image, []float32{2, 4}))
	for how, want := range map[ferry.Sampling]float32{ferry.SampleNearest: 4, ferry.SampleLinear: 3} {
		succeeds(t, r.s.Launch(kernel, ferry.Exactly(1), ferry.Out(seen), image, ferry.Sampler(how)))
		equal(t, seen[0], want)
	}
	succeeds(t, image.Close())
	fails(t, r.s.Launch(kernel, ferry.Exactly(1), ferry.Out(seen), image, ferry.Sampler(0)), ferry.ErrClosed, "argument 2")
}

func TestRegionsOfPixelsAreCopied(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	whole, tile, seen := newImage(t, r, 4, 3), newImage(t, r, 2, 2), make([]float32, 4)
	equal(t, whole.Info(), ferry.ImageInfo{Width: 4, Height: 3, Depth: 1, PixelBytes: 4, Bytes: 48})
	succeeds(t, ferry.CopyPixels(r.s, whole.At(0, 0, 0), bufferOf(r, ramp(12, 1)...).Pixels(0, 0), 4, 3, 1))
	succeeds(t, ferry.CopyPixels(r.s, tile.At(0, 0, 0), whole.At(2, 1, 0), 2, 2, 1))
	succeeds(t, ferry.DownloadImage(r.s, seen, tile))
	equal(t, seen, []float32{6, 7, 10, 11})

	padded := make([]float32, 5)
	succeeds(t, ferry.CopyPixels(r.s, ferry.PixelsIn(padded, 3, 0), tile.At(0, 0, 0), 2, 2, 1))
	equal(t, padded, []float32{6, 7, 0, 10, 11})
	fails(t, ferry.CopyPixels(r.fresh(), ferry.PixelsIn(seen, 3, 0), tile.At(0, 0, 0), 2, 2, 1), ferry.ErrInvalid, "needs 20 bytes")
	fails(t, ferry.CopyPixels(r.fresh(), ferry.Pixels{}, tile.At(0, 0, 0), 2, 2, 1), ferry.ErrInvalid, "one end must be")
	fails(t, ferry.DownloadImage(r.fresh(), seen, whole), ferry.ErrInvalid, "48 bytes and the slice has 16")
	fails(t, ferry.DownloadImage(r.fresh(), make([]*int, 2), tile), ferry.ErrInvalid, "cannot hold")
	fails(t, ferry.UploadImage(r.fresh(), nil, seen), ferry.ErrInvalid, "the image is nil")

	short := must(empty[float32](r, 8).Slice(0, 4))
	fails(t, errorOf(r.gpu.NewImage(ferry.ImageOptions{Channels: ferry.R, Type: ferry.PixelFloat32, Width: 8, Buffer: short})),
		ferry.ErrInvalid, "more than its buffer")
}
