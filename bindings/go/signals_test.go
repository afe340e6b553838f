//go:build unix

package ferry_test

import (
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"testing"
	"time"

	"ferry"
)

var nowhere *int

// The driver's compiler and check mode each install handlers. Go's own must go on working.
func TestGoKeepsItsSignals(t *testing.T) {
	arrived := make(chan os.Signal, 1)
	sent := []syscall.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGUSR1, syscall.SIGUSR2}
	for _, number := range sent {
		signal.Notify(arrived, number)
	}
	defer signal.Stop(arrived)

	for _, options := range []ferry.Options{{CacheDir: "off", Discrete: true}, {Check: true}} {
		r := newFixture(t, options)
		y := must(ferry.Alloc[float32](r.gpu, ferry.ManagedMemory, 4))
		succeeds(t, ferry.Fill(r.s, y, 1))
		succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(4), 1, y, y, 4))
		equal(t, contents(r.s, y), []float32{2, 2, 2, 2})

		for i := 0; i < 2; i++ { // a handler may serve only once
			func() {
				defer func() {
					if _, ok := recover().(runtime.Error); !ok {
						t.Error("a nil pointer did not panic")
					}
				}()
				*nowhere = 1
			}()
		}
		for _, number := range sent {
			succeeds(t, syscall.Kill(os.Getpid(), number))
			select {
			case got := <-arrived:
				equal[os.Signal](t, got, number)
			case <-time.After(time.Minute):
				t.Fatalf("%v never arrived", number)
			}
		}
	}
}

func TestAKernelMayDivideByZeroAndGoStillPanics(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	x := []int32{8, 0}
	succeeds(t, r.s.Launch(must(r.program.Kernel("divide")), ferry.Exactly(1), ferry.InOut(x), 0))
	equal(t, x[1], 1)

	defer func() { equal(t, fmt.Sprint(recover()), "runtime error: integer divide by zero") }()
	x[0] /= x[1] - 1
}
