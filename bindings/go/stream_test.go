package ferry_test

import (
	"context"
	"runtime"
	"sync"
	"testing"
	"time"
	"unsafe"

	"ferry"
)

func TestAfterOrdersStreams(t *testing.T) {
	r := newFixture(t, ferry.Options{Check: true})
	x, ordered, unordered := bufferOf[int32](r, 0, 0), r.fresh(), r.fresh()
	succeeds(t, ferry.Fill(r.s, x, 5))
	succeeds(t, ordered.After(r.s))
	fails(t, ferry.Download(unordered, make([]int32, 2), x), ferry.ErrCheck, "race")
	equal(t, contents(ordered, x), []int32{5, 5})

	fails(t, ordered.After(unordered), ferry.ErrCheck, "race")
	fails(t, ordered.Wait(), ferry.ErrCheck, "race")
}

func TestCopiesCrossDevices(t *testing.T) {
	here, there := newFixture(t, ferry.Options{}), newFixture(t, ferry.Options{})
	from, to := bufferOf[int32](here, 0, 0), bufferOf[int32](there, 0, 0)
	succeeds(t, ferry.Fill(here.s, from, 5))
	succeeds(t, there.s.After(here.s))
	succeeds(t, ferry.Copy(there.s, to, from))
	succeeds(t, here.gpu.Close())
	equal(t, contents(there.s, to), []int32{5, 5})
}

func TestWaitContextGivesUp(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	if r.gpu.Info().Kind != "CPU" {
		t.Skip("only a CPU is sure to see a flag change while a kernel runs")
	}
	flag := must(ferry.Alloc[int32](r.gpu, ferry.MappedMemory, 1))
	var word unsafe.Pointer // kept against View's rule, as nothing else can stop the kernel
	succeeds(t, flag.View(func(values []int32) { values[0], word = 0, unsafe.Pointer(&values[0]) }))
	succeeds(t, r.s.Launch(must(r.program.Kernel("await")), ferry.Exactly(1), flag))

	ctx, cancel := context.WithTimeout(context.Background(), 20*time.Millisecond)
	defer cancel()
	equal(t, r.s.WaitContext(ctx), context.DeadlineExceeded)
	*(*int32)(word) = 1
	succeeds(t, r.s.WaitContext(context.Background()))
}

func TestGoroutinesShareAStreamAndAKernel(t *testing.T) {
	inEachMode(t, func(t *testing.T, r fixture) {
		var group sync.WaitGroup
		for i := 0; i < 8; i++ {
			group.Add(1)
			go func(a float32) {
				defer group.Done()
				y := make([]float32, 1000)
				for round := 0; round < 10; round++ {
					equal(t, r.s.Launch(r.saxpy, ferry.AtLeast(1000), a, ferry.In(ramp(1000, 1)), ferry.InOut(y), 1000), nil)
				}
				equal(t, y, ramp(1000, 10*a))
			}(float32(i))
		}
		for i := 0; i < 10; i++ {
			runtime.GC()
		}
		group.Wait()
	})
}
