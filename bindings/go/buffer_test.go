package ferry_test

import (
	"math"
	"runtime"
	"testing"

	"ferry"
)

func TestPinnedMemoryIsCopiedAndShipped(t *testing.T) {
	inEachMode(t, func(t *testing.T, r fixture) {
		pinned := must(ferry.Alloc[float32](r.gpu, ferry.PinnedMemory, 4))
		x := must(ferry.Alloc[float32](r.gpu, ferry.DeviceMemory, 4))
		succeeds(t, pinned.View(func(values []float32) { copy(values, ramp(4, 1)) }))
		succeeds(t, ferry.Copy(r.s, x, pinned))
		succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(4), 2, x.In(), pinned.InOut(), 4))
		succeeds(t, x.Close()) // the queued work keeps it
		succeeds(t, r.s.Wait())
		succeeds(t, pinned.View(func(values []float32) { equal(t, values, ramp(4, 3)) }))
	})
}

func TestViewWaitsForSharedMemory(t *testing.T) {
	const n = 1 << 16
	inEachMode(t, func(t *testing.T, r fixture) {
		x := bufferOf(r, ramp(n, 1)...)
		for _, kind := range []ferry.MemoryKind{ferry.MappedMemory, ferry.ManagedMemory} {
			y := must(ferry.Alloc[float32](r.gpu, kind, n))
			for round := float32(0); round < 3; round++ {
				succeeds(t, y.View(func(values []float32) { copy(values, ramp(n, round)) }))
				succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(n), 2, x, y, n))
				succeeds(t, y.View(func(values []float32) { equal(t, values, ramp(n, round+2)) }))
			}
		}
	})
}

func TestSlicesShareTheirBuffer(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	whole := bufferOf[float32](r, 1, 2, 3, 4, 5)
	middle := must(whole.Slice(1, 4))
	succeeds(t, ferry.Fill(r.s, must(middle.Slice(2, 3)), 10))
	succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(3), 1, ferry.In(ramp(3, 1)), middle, 3))
	equal(t, contents(r.s, whole), []float32{1, 2, 4, 12, 5})
	fails(t, middle.Close(), ferry.ErrInvalid, "a slice of another")
	for _, bounds := range [][2]int{{-1, 1}, {2, 1}, {0, 4}} {
		fails(t, errorOf(middle.Slice(bounds[0], bounds[1])), ferry.ErrInvalid, "not within a buffer of 3")
	}
}

func TestNoElementsIsNoError(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	for _, empty := range []*ferry.Buffer[float32]{bufferOf[float32](r), must(bufferOf[float32](r, 1).Slice(1, 1))} {
		succeeds(t, ferry.Download(r.s, nil, empty))
		succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(0), 1, ferry.In[float32](nil), empty, 0))
		equal(t, must(ferry.Sum(r.s, empty)), 0)
	}
}

func TestBadUsesOfBuffersAreRefused(t *testing.T) {
	r := newFixture(t, ferry.Options{MemoryLimit: 16 << 20})
	fails(t, errorOf(ferry.Alloc[int32](r.gpu, ferry.DeviceMemory, -1)), ferry.ErrInvalid, "negative")
	fails(t, errorOf(ferry.Alloc[int64](r.gpu, ferry.DeviceMemory, math.MaxInt/4+1)), ferry.ErrLimit, "more than an int")
	fails(t, errorOf(ferry.Alloc[byte](r.gpu, ferry.DeviceMemory, 32<<20)), ferry.ErrOutOfMemory, "")
	fails(t, errorOf(ferry.Alloc[struct{ next *int }](r.gpu, ferry.DeviceMemory, 1)), ferry.ErrInvalid, "cannot hold")
	fails(t, errorOf(ferry.Alloc[byte](r.gpu, 0, 1)), ferry.ErrInvalid, "")
	pair := bufferOf[int32](r, 1, 2)
	fails(t, pair.View(func([]int32) { t.Error("the function ran") }), ferry.ErrInvalid, "Use Download")
	fails(t, ferry.Upload(r.fresh(), pair, []int32{1}), ferry.ErrInvalid, "has 2 elements and the source has 1")
	fails(t, ferry.Download(r.fresh(), []int32{1}, pair), ferry.ErrInvalid, "has 1 elements and the source has 2")
	fails(t, ferry.Copy(r.fresh(), pair, bufferOf[int32](r, 1)), ferry.ErrInvalid, "Slice the longer")
}

func TestAnArrayBesidePointersMayBePassed(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	owner := &struct {
		name   *string
		values [2]float32
	}{new(string), [2]float32{1, 2}}
	x := bufferOf(r, owner.values[:]...)
	succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(2), 2, x, ferry.InOut(owner.values[:]), 2))
	equal(t, owner.values, [2]float32{3, 6})
}

// Each slice is overwritten or dropped as soon as its call returns, while the stream has earlier work to do.
func TestSlicesAreNotUsedAfterTheirCall(t *testing.T) {
	const n = 1 << 19 // large enough to be staged
	inEachMode(t, func(t *testing.T, r fixture) {
		y, other := bufferOf(r, ramp(n, 0)...), bufferOf(r, ramp(n, 0)...)
		keepBusy := func() {
			for i := 0; i < 8; i++ {
				succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(n), 1, other, other, n))
			}
		}
		for round := float32(0); round < 2; round++ {
			first, second := ramp(n, round), ramp(n, 1)
			keepBusy()
			succeeds(t, ferry.Upload(r.s, y, first))
			first[n-1] = -1
			runtime.GC()
			keepBusy()
			succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(n), 2, ferry.In(second), y, n))
			second[n-1] = -1
			runtime.GC()
			keepBusy()
			for i, got := range contents(r.s, y) {
				if want := float32(i) * (round + 2); got != want {
					t.Fatalf("y[%d] is %g, not %g", i, got, want)
				}
			}
		}
	})
}
