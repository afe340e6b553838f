package ferry_test

// The calls that docs/languages.md shows, word for word.

import (
	"math"
	"testing"

	"ferry"
)

func TestTheManualsMapAndReduction(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	s, x, y, dot := r.s, bufferOf[float32](r, 1, 2), bufferOf[float32](r, 10, 20), empty[float32](r, 1)
	ferry.Map(s, y, "a * x + y", ferry.Array("x", x), ferry.Array("y", y), ferry.Scalar("a", float32(2)))
	ferry.Reduce(s, dot, ferry.OpSum, "x * y", ferry.Array("x", x), ferry.Array("y", y))
	equal(t, contents(s, dot), []float32{60})
}

func TestTheManualsGraph(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	s, kernel, a, x, y := r.s, r.saxpy, 2, ramp(8, 1), ramp(8, 0)
	step, err := s.RecordGraph(func() error {
		return s.Launch(kernel, ferry.AtLeast(len(y)), a, ferry.In(x), ferry.InOut(y), len(y))
	})
	succeeds(t, err)
	defer step.Close()
	err = s.Replay(step, 100)
	succeeds(t, err)
	equal(t, y, ramp(8, 200))
}

func TestTheManualsPipelineAndTeam(t *testing.T) {
	s, team := newFixture(t, ferry.Options{}).s, must(ferry.OpenTeam(""))
	defer team.Close()
	x, y := []float32{9}, []float32{0}
	var err error
	holdsRoot := func(root float64) {
		succeeds(t, err)
		equal(t, math.Abs(float64(y[0])-root) < 1e-5, true)
	}
	work := func(c *ferry.Chunk) error {
		in, out := ferry.ChunkArray[float32](c, 0), ferry.ChunkArray[float32](c, 1)
		return ferry.Map(c.Stream, out, "sqrt(x)", ferry.Array("x", in))
	}
	arrays := []ferry.Arg{ferry.In(x), ferry.Out(y)}
	err = s.RunPipeline(ferry.Pipeline{Work: work, Arrays: arrays})
	holdsRoot(3)
	x[0] = 16
	err = team.Run(ferry.Run{Work: work, Arrays: arrays}) // from ferry.OpenTeam("")
	holdsRoot(4)
}
