package ferry_test

import (
	"errors"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	"ferry"
)

func TestDevicesCanBeOpenedByIndex(t *testing.T) {
	first := must(ferry.Devices())[0]
	gpu := must(ferry.Open(fmt.Sprint(first.Index)))
	if first.Name == "" || first.Memory == 0 || gpu.Info().Name != first.Name {
		t.Errorf("listed %+v, opened %+v", first, gpu.Info())
	}
	succeeds(t, gpu.Close())
}

func TestErrorsHaveAStatus(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	fails(t, errorOf(ferry.Open("no such vendor")), ferry.ErrNoDevice, "no such vendor")
	fails(t, errorOf(r.gpu.Build("bad.cl", "\nkernel void f() { oops; }", "")), ferry.ErrBuild, "bad.cl:2")
	fails(t, errorOf(r.gpu.BuildFile("absent.cl", "")), ferry.ErrIO, "absent.cl")
	fails(t, errorOf(r.program.Kernel("saxpy\x00x")), ferry.ErrInvalid, "zero byte at offset 5")
	fails(t, errorOf(r.program.Kernel("")), ferry.ErrInvalid, "saxpy")

	var status ferry.Status
	if !errors.As(errorOf(r.program.Kernel("")), &status) || status.Error() != "FERRY_ERR_INVALID" {
		t.Errorf("the status is %v", status)
	}
}

func TestMessagesStartWithTheCallSite(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	isFromHere := func(err error) {
		t.Helper()
		_, file, line, _ := runtime.Caller(1)
		if want := fmt.Sprintf("%s:%d: ", file, line); err == nil || !strings.HasPrefix(err.Error(), want) {
			t.Errorf("got %v, want it to start with %s", err, want)
		}
	}
	method := r.program.Kernel
	isFromHere(errorOf(method("absent")))
	isFromHere(errorOf(ferry.Open("no such vendor")))
	isFromHere(errorOf(r.gpu.BuildFile("absent.cl", "")))
	isFromHere(errorOf(ferry.Alloc[string](r.gpu, ferry.DeviceMemory, 1)))
	isFromHere(errorOf(bufferOf[int32](r).Slice(0, 1)))
	isFromHere(r.s.Launch(r.saxpy, ferry.AtLeast(1)))
}

func TestEachGoroutineGetsItsOwnError(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	var group sync.WaitGroup
	for i := 0; i < 16; i++ {
		group.Add(1)
		go func(name string) {
			defer group.Done()
			for round := 0; round < 300 && !t.Failed(); round++ {
				fails(t, errorOf(r.program.Kernel(name)), ferry.ErrInvalid, name)
				runtime.Gosched()
			}
		}(fmt.Sprintf("absent_%d_", i))
	}
	runtime.GC()
	group.Wait()
}

func TestAFailureIsTheSameOnEveryThread(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	first, second := newThread(t), newThread(t)
	x, good := bufferOf[float32](r, 1), []float32{7}
	refusal := first(func() error { return r.s.Launch(r.saxpy, ferry.AtLeast(1)) })
	fails(t, refusal, ferry.ErrInvalid, "saxpy")
	equal(t, second(r.s.Wait), refusal)
	equal(t, second(func() error { return ferry.Download(r.s, good, x) }), refusal)
	equal(t, good, []float32{7})
	equal(t, second(r.s.Close), refusal)
	succeeds(t, first(r.gpu.Close))
}

func TestANewStreamInheritsNoFailure(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	first := newThread(t)
	fails(t, first(func() error { return r.s.Launch(r.saxpy, ferry.AtLeast(1)) }), ferry.ErrInvalid, "saxpy")
	fails(t, r.s.Close(), ferry.ErrInvalid, "saxpy")
	succeeds(t, first(r.fresh().Wait))
}

func TestCloseReturnsWhatNoCallHasSeen(t *testing.T) {
	r := newFixture(t, ferry.Options{Check: true})
	succeeds(t, r.s.Launch(must(r.program.Kernel("overrun")), ferry.Exactly(1), bufferOf[float32](r, 1, 2), 2))
	fails(t, r.gpu.Close(), ferry.ErrCheck, "overrun")
}
