package ferry_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"runtime"
	"strings"
	"testing"
	"testing/iotest"

	"ferry"
)

// addNeighbours is work from array 0 to array 1, with a kernel for each member.
func addNeighbours(programs ...*ferry.Program) ferry.Work {
	return func(c *ferry.Chunk) error {
		runtime.GC()
		kernel := must(programs[c.Member].Kernel("add_neighbours"))
		in, out := ferry.ChunkArray[float32](c, 0), ferry.ChunkArray[float32](c, 1)
		if in.Len() != c.Before+c.Count+c.After || out.Len() != c.Count {
			return fmt.Errorf("a chunk of %d has arrays of %d and %d", c.Count, in.Len(), out.Len())
		}
		return c.Stream.Launch(kernel, ferry.AtLeast(c.Count).WithBlock(16), out, in, c.Count, c.Before, c.After)
	}
}

func withNeighbours(values []float32) []float32 {
	padded, sums := append(append([]float32{0}, values...), 0), make([]float32, len(values))
	for i := range sums {
		sums[i] = padded[i] + padded[i+1] + padded[i+2]
	}
	return sums
}

func copyChunk[T any](c *ferry.Chunk) error {
	return ferry.Copy(c.Stream, ferry.ChunkArray[T](c, 1), ferry.ChunkArray[T](c, 0))
}

func TestAPipelineRunsAStencilOverSlices(t *testing.T) {
	inEachMode(t, func(t *testing.T, r fixture) {
		x, y, done := ramp(1000, 1), make([]float32, 1000), 0
		succeeds(t, r.s.RunPipeline(ferry.Pipeline{Work: addNeighbours(r.program), Arrays: []ferry.Arg{ferry.In(x), ferry.Out(y)},
			Halo: 1, Chunk: 256, Progress: func(items int) error { done = items; return nil }}))
		equal(t, y, withNeighbours(x))
		equal(t, done, 1000)
	})
}

func TestAPipelineOfRowsIsRecorded(t *testing.T) {
	r := newFixture(t, ferry.Options{Discrete: true})
	x, y := make([]float32, 1000), make([]float32, 1000)
	graph := must(r.s.RecordGraph(func() error {
		return r.s.RunPipeline(ferry.Pipeline{Work: copyChunk[float32], Arrays: []ferry.Arg{ferry.In(x), ferry.Out(y)}, Count: 100, Chunk: 32})
	}))
	copy(x, ramp(1000, 1))
	succeeds(t, r.s.Replay(graph, 1))
	equal(t, y, x)
}

func TestAPipelineTakesAReader(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	text := strings.Repeat("ferry", 100)
	var seen bytes.Buffer
	from := func(read func([]byte) (int, error)) error {
		return r.fresh().RunPipeline(ferry.Pipeline{Work: copyChunk[byte], Chunk: 64, Source: ferry.Produce(read),
			Sink: ferry.Consume(func(first int, items []byte) error {
				equal(t, first, seen.Len())
				return errorOf(seen.Write(items))
			})})
	}
	succeeds(t, from(iotest.DataErrReader(strings.NewReader(text)).Read))
	equal(t, seen.String(), text)
	equal(t, errors.Is(from(func([]byte) (int, error) { return 0, nil }), io.ErrNoProgress), true)

	var cause *fs.PathError
	err := from(iotest.ErrReader(&fs.PathError{Op: "read", Path: "100%s", Err: fs.ErrClosed}).Read)
	fails(t, err, ferry.ErrUser, "read 100%s")
	equal(t, errors.As(err, &cause), true)
}

func TestMistakesInTheWorkFailThePipeline(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	run := func(work ferry.Work) error {
		return r.fresh().RunPipeline(ferry.Pipeline{Work: work, Arrays: []ferry.Arg{ferry.InOut(ramp(10, 1))}})
	}
	fails(t, run(nil), ferry.ErrInvalid, "Work is nil")
	fails(t, run(func(c *ferry.Chunk) error { ferry.ChunkArray[int32](c, 0); return nil }), ferry.ErrInvalid, "holds float32")
	fails(t, run(func(c *ferry.Chunk) error { ferry.ChunkArray[float32](c, 1); return nil }), ferry.ErrInvalid, "index 1")
	fails(t, run(func(c *ferry.Chunk) error { ferry.ChunkResult[float32](c); return nil }), ferry.ErrInvalid, "no result")
	fails(t, run(func(c *ferry.Chunk) error { return c.Stream.Close() }), ferry.ErrInvalid, "only lent")
	equal(t, strings.HasPrefix(fmt.Sprint(panicOf(func() { run(func(*ferry.Chunk) error { panic("stop") }) })), "stop"), true)

	s := r.fresh()
	fails(t, s.RunPipeline(ferry.Pipeline{Arrays: []ferry.Arg{ferry.In(ramp(10, 1))}, Work: func(c *ferry.Chunk) error {
		ferry.Fill(s, ferry.ChunkArray[float32](c, 0), 1)
		return nil
	}}), ferry.ErrInvalid, "the chunk's Stream")

	var kept *ferry.Chunk
	succeeds(t, run(func(c *ferry.Chunk) error { kept = c; return nil }))
	fails(t, kept.Stream.Wait(), ferry.ErrClosed, "the stream")
	fails(t, ferry.Fill(r.s, ferry.ChunkArray[float32](kept, 0), 1), ferry.ErrClosed, "the destination")
}
