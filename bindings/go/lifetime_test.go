package ferry_test

import (
	"context"
	"runtime"
	"sync"
	"testing"

	"ferry"
)

// usesOf returns, for each handle, all the calls that need it. One that could fail a stream gets its own.
func usesOf(r fixture, b *ferry.Buffer[float32], stream func() *ferry.Stream) map[string][]func() error {
	host, one := []float32{0}, ferry.Exactly(1)
	return map[string][]func() error{
		"device": {
			func() error { return errorOf(r.gpu.NewStream()) },
			func() error { return errorOf(r.gpu.Build("", "", "")) },
			func() error { return errorOf(r.gpu.BuildFile("x.cl", "")) },
			func() error { return errorOf(ferry.Alloc[byte](r.gpu, ferry.DeviceMemory, 1)) },
			r.gpu.Close,
		},
		"stream": {
			func() error { return r.s.Launch(r.saxpy, one, 1, b, b, 1) },
			func() error { return r.s.WaitContext(context.Background()) },
			func() error { return r.s.After(r.s) },
			func() error { return stream().After(r.s) },
			func() error { return ferry.Upload(r.s, b, host) },
			r.s.Wait, r.s.Close,
		},
		"program": {
			func() error { return errorOf(r.program.Kernel("saxpy")) },
			func() error { return stream().Launch(r.saxpy, one, 1, b, b, 1) },
			r.program.Close,
		},
		"buffer": {
			func() error { return stream().Launch(r.saxpy, one, 1, b, ferry.InOut(host), 1) },
			func() error { return stream().Launch(r.saxpy, one, 1, b.In(), b.Out(), 1) },
			func() error { return ferry.Upload(stream(), b, host) },
			func() error { return ferry.Download(stream(), host, b) },
			func() error { return ferry.Copy(stream(), b, b) },
			func() error { return ferry.Fill(stream(), b, 1) },
			func() error { return ferry.Sort(stream(), b) },
			func() error { return ferry.PrefixSum(stream(), b, b) },
			func() error { return ferry.MatMul(stream(), b, b, b, 1, 1, 1) },
			func() error { return errorOf(ferry.Sum(stream(), b)) },
			func() error { return errorOf(b.Slice(0, 0)) },
			func() error { return b.View(func([]float32) {}) },
			b.Close,
		},
	}
}

func TestUseAfterCloseIsAnError(t *testing.T) {
	for _, name := range []string{"stream", "program", "buffer"} {
		r := newFixture(t, ferry.Options{})
		b := bufferOf[float32](r, 1)
		succeeds(t, map[string]func() error{"stream": r.s.Close, "program": r.program.Close, "buffer": b.Close}[name]())
		for _, use := range usesOf(r, b, r.fresh)[name] {
			fails(t, use(), ferry.ErrClosed, "is closed")
		}
	}
}

func TestADeviceClosesAllThatWasMadeFromIt(t *testing.T) {
	r, open := newFixture(t, ferry.Options{}), newFixture(t, ferry.Options{})
	b := bufferOf[float32](r, 1)
	succeeds(t, r.gpu.Close())
	for _, uses := range usesOf(r, b, open.fresh) {
		for _, use := range uses {
			fails(t, use(), ferry.ErrClosed, "the device")
		}
	}
}

func TestNilAndZeroHandlesAreErrors(t *testing.T) {
	open := newFixture(t, ferry.Options{})
	zero := fixture{new(ferry.Device), new(ferry.Stream), new(ferry.Program), new(ferry.Kernel)}
	for r, b := range map[fixture]*ferry.Buffer[float32]{{}: nil, zero: {}} {
		for _, uses := range usesOf(r, b, open.fresh) {
			for _, use := range uses {
				fails(t, use(), ferry.ErrInvalid, "nil or a zero value")
			}
		}
	}
}

func TestCloseWaitsForAView(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	b := must(ferry.Alloc[float32](r.gpu, ferry.PinnedMemory, 1<<20))
	closed := make(chan error, 1)
	succeeds(t, b.View(func(values []float32) {
		go func() { closed <- r.gpu.Close() }()
		for errorOf(b.Slice(0, 0)) == nil {
			runtime.Gosched()
		}
		copy(values, ramp(len(values), 1))
		equal(t, len(closed), 0)
	}))
	succeeds(t, <-closed)
}

func TestCloseMayRaceWithUse(t *testing.T) {
	for round := 0; round < 12; round++ {
		r := newFixture(t, ferry.Options{Discrete: round >= 8})
		b := bufferOf(r, ramp(1000, 1)...)
		var started, ended sync.WaitGroup
		for i := 0; i < 3; i++ {
			started.Add(1)
			ended.Add(1)
			go func() {
				defer ended.Done()
				launch := func() error {
					return r.s.Launch(r.saxpy, ferry.AtLeast(1000), 1, b, ferry.InOut(make([]float32, 1000)), 1000)
				}
				err := launch()
				for started.Done(); err == nil; {
					err = launch()
				}
				fails(t, err, ferry.ErrClosed, "is closed")
			}()
		}
		started.Wait()
		succeeds(t, []func() error{r.gpu.Close, r.s.Close, r.program.Close, b.Close}[round%4]())
		ended.Wait()
	}
}
