package ferry_test

import (
	"errors"
	"io"
	"runtime"
	"testing"
	"time"

	"ferry"
)

func TestAReplayReadsAndWritesItsSlices(t *testing.T) {
	inEachMode(t, func(t *testing.T, r fixture) {
		const n = 1000
		x, y, copied, kept := ramp(n, 1), make([]float32, n), make([]float32, n), empty[float32](r, n)
		graph := must(r.s.RecordGraph(func() error {
			r.s.Launch(r.saxpy, ferry.AtLeast(n), 1, ferry.In(x), ferry.InOut(y), n)
			ferry.Upload(r.s, kept, y)
			return ferry.Download(r.s, copied, kept)
		}))
		equal(t, y, ramp(n, 0))
		succeeds(t, r.s.Replay(graph, 3))
		equal(t, copied, ramp(n, 3))

		copy(x, ramp(n, 2))
		succeeds(t, graph.Set("a", 5))
		succeeds(t, r.fresh().Replay(graph, 1))
		equal(t, y, ramp(n, 13))

		fails(t, graph.Set("a", "five"), ferry.ErrInvalid, "string")
		fails(t, r.fresh().Replay(graph, 1), ferry.ErrInvalid, "string")
		succeeds(t, kept.Close())
		fails(t, r.fresh().Replay(graph, 1), ferry.ErrInvalid, "freed")
		succeeds(t, graph.Close())
		fails(t, r.fresh().Replay(graph, 1), ferry.ErrClosed, "the graph")
	})
}

// isCollected collects garbage until a finalizer closes the channel, or so many times.
func isCollected(finalized chan struct{}, tries int) bool {
	for ; tries > 0; tries-- {
		runtime.GC()
		select {
		case <-finalized:
			return true
		case <-time.After(10 * time.Millisecond):
		}
	}
	return false
}

func TestAGraphPinsItsSlicesUntilItOrItsDeviceCloses(t *testing.T) {
	for _, closesDevice := range []bool{false, true} {
		r := newFixture(t, ferry.Options{})
		to, finalized := empty[float32](r, 1000), make(chan struct{})
		graph := must(r.s.RecordGraph(func() error {
			from := ramp(1000, 1)
			runtime.SetFinalizer(&from[0], func(*float32) { close(finalized) })
			return ferry.Upload(r.s, to, from)
		}))
		equal(t, isCollected(finalized, 5), false)
		succeeds(t, r.s.Replay(graph, 1))
		equal(t, contents(r.s, to), ramp(1000, 1))
		succeeds(t, map[bool]func() error{false: graph.Close, true: r.gpu.Close}[closesDevice]())
		equal(t, isCollected(finalized, 1000), true)
	}
}

func TestAGraphPinsManySlices(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	from, to, through := ramp(2000, 1), make([]float32, 2000), empty[float32](r, 1)
	graph := must(r.s.RecordGraph(func() error {
		for i := range from {
			ferry.Upload(r.s, through, from[i:i+1])
			ferry.Download(r.s, to[i:i+1], through)
		}
		return nil
	}))
	runtime.GC()
	succeeds(t, r.s.Replay(graph, 1))
	equal(t, to, from)
}

func TestAStreamJoinsARecording(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	x, other, seen := empty[int32](r, 2), r.fresh(), make([]int32, 2)
	graph := must(r.s.RecordGraph(func() error {
		ferry.Upload(r.s, x, []int32{7, 7})
		other.After(r.s)
		return ferry.Download(other, seen, x)
	}))
	succeeds(t, r.s.Replay(graph, 1))
	equal(t, seen, []int32{7, 7})
	equal(t, contents(other, x), seen)
}

func TestAFailedRecordingLeavesItsStreamsGood(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	x, other, failed := bufferOf[int32](r, 1, 2), r.fresh(), r.fresh()
	ferry.Upload(failed, x, nil)
	for words, mistake := range map[string]func(){
		"record":           func() { r.s.Wait() },
		"the source has 1": func() { other.After(r.s); ferry.Upload(other, x, []int32{1}) },
		"the source has 0": func() { failed.After(r.s) },
	} {
		fails(t, errorOf(r.s.RecordGraph(func() error {
			ferry.Upload(r.s, x, []int32{7, 7})
			mistake()
			return nil
		})), ferry.ErrInvalid, words)
	}
	equal(t, errors.Is(errorOf(r.s.RecordGraph(func() error { return io.EOF })), io.EOF), true)
	equal(t, panicOf(func() { r.s.RecordGraph(func() error { panic("stop") }) }), any("stop"))
	equal(t, contents(r.s, x), []int32{1, 2})
	equal(t, contents(other, x), []int32{1, 2})
}

func panicOf(function func()) (value any) {
	defer func() { value = recover() }()
	function()
	return nil
}

func TestReplayWhileStopsAtTheFlag(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	flag, next, zero := bufferOf[uint32](r, 1), []uint32{2}, bufferOf[uint32](r, 0)
	y := []float32{0}
	graph := must(r.s.RecordGraph(func() error {
		r.s.Launch(r.saxpy, ferry.AtLeast(1), 1, ferry.In([]float32{1}), ferry.InOut(y), 1)
		ferry.Upload(r.s, flag, next)
		return ferry.Download(r.s, next, zero)
	}))
	succeeds(t, r.s.ReplayWhile(graph, flag, 100))
	equal(t, y, []float32{2})
}

func TestAGraphFusesMaps(t *testing.T) {
	onlyInFullRun(t)
	r := newFixture(t, ferry.Options{})
	x := bufferOf[float32](r, 1, 2)
	add := func() error { return ferry.Map(r.s, x, "x + a", ferry.Array("x", x), ferry.Scalar("a", float32(1))) }
	graph := must(r.s.RecordGraph(func() error { add(); return add() }))
	equal(t, [2]int{graph.Info().RecordedLaunches, graph.Info().Launches}, [2]int{2, 1})
	succeeds(t, graph.Set("a", 10))
	succeeds(t, r.s.Replay(graph, 2))
	equal(t, contents(r.s, x), []float32{41, 42})
}
