package ferry_test

import (
	"math"
	"testing"

	"ferry"
)

func TestEveryKindOfArgumentArrives(t *testing.T) {
	type count uint16
	type item struct {
		tag    int8
		weight int32
	}
	r := newFixture(t, ferry.Options{})
	out := make([]int64, 9)
	succeeds(t, r.s.Launch(must(r.program.Kernel("echo")), ferry.Blocks(1, 1), ferry.Out(out),
		int64(math.MinInt64), uint64(math.MaxUint64), 2.25, true, ferry.Value(item{-3, 70000}),
		ferry.Value([4]float32{1, 2, 3, 4}), ferry.Value([3]int32{5, 6, 7}), ferry.Null(), ferry.Local(8)))
	equal(t, out, []int64{math.MinInt64, -1, 9, 1, -3, 70000, 4, 7, 1})

	y := []float32{1, 1}
	succeeds(t, r.s.Launch(r.saxpy, ferry.AtLeast(2), 3, ferry.In([]float32{2, 2}), ferry.InOut(y), count(1)))
	equal(t, y, []float32{7, 1})
}

func TestGridsHaveTheirShape(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	shape := func(grid ferry.Grid) []int32 {
		out := make([]int32, 6)
		return must(out, r.s.Launch(must(r.program.Kernel("shape")), grid, ferry.Out(out)))
	}
	equal(t, shape(ferry.AtLeast(5, 3).WithBlock(4, 2).WithOffset(7, 9)), []int32{8, 4, 4, 2, 7, 9})
	equal(t, shape(ferry.Exactly(6, 3).WithBlock(2)), []int32{6, 3, 2, 1, 0, 0})
	equal(t, shape(ferry.Blocks(3, 4)), []int32{12, 1, 4, 1, 0, 0})
}

func TestBadLaunchesAreRefused(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	y := bufferOf[float32](r, 1, 2)
	for words, x := range map[string]any{
		"ferry.In, Out or InOut":  []float32{1, 2},
		"argument 2 is a string":  "x",
		"argument 2 is a <nil>":   nil,
		"argument 2 is nil":       (*ferry.Buffer[float32])(nil),
		"argument 2 is negative":  ferry.Local(-1),
		"cannot hold a *int":      ferry.In([]*int{nil}),
		"cannot hold a struct {}": ferry.Value(struct{}{}),
		"cannot hold a [1]string": ferry.Value([1]string{"x"}),
		"double":                  ferry.In([]float64{1, 2}),
		"argument 2":              ferry.Arg{},
	} {
		fails(t, r.fresh().Launch(r.saxpy, ferry.AtLeast(2), 1, x, y, 2), ferry.ErrInvalid, words)
	}
	for _, grid := range []ferry.Grid{{}, ferry.AtLeast(), ferry.Exactly(1, 1, 1, 1), ferry.AtLeast(-1).WithBlock(1),
		ferry.Blocks(-1, -1), ferry.AtLeast(1).WithOffset(-1)} {
		fails(t, r.fresh().Launch(r.saxpy, grid, 1, y, y, 2), ferry.ErrInvalid, "grid")
	}
	fails(t, r.fresh().Launch(r.saxpy, ferry.AtLeast(2), make([]any, 65)...), ferry.ErrLimit, "at most 64")
	equal(t, contents(r.s, y), []float32{1, 2})
}

func TestAlgorithms(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	x := bufferOf[float32](r, 3, -1, 4, 2)
	succeeds(t, ferry.Sort(r.s, x))
	equal(t, contents(r.s, x), []float32{-1, 2, 3, 4})
	equal(t, must(ferry.Sum(r.s, x)), 8)

	sums := bufferOf[float32](r, 9, 9, 9, 9)
	succeeds(t, ferry.PrefixSum(r.s, sums, x))
	equal(t, contents(r.s, sums), []float32{0, -1, 1, 4})

	product, b := bufferOf[float32](r, 0, 0, 0), bufferOf[float32](r, 1, 0, 2, 0, 1, 2, 1, 0, 2, 0, 1, 2)
	succeeds(t, ferry.MatMul(r.s, product, x, b, 1, 3, 4))
	equal(t, contents(r.s, product), []float32{2, 6, 16})
	fails(t, ferry.MatMul(r.s, product, x, b, 3, 1, 4), ferry.ErrInvalid, "matrix a is 3 by 4")
}
