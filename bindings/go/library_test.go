package ferry_test

import (
	"math"
	"testing"

	"ferry"
)

func TestEvaluateSeesEveryKindOfInput(t *testing.T) {
	type particle struct {
		Tag  int8
		Mass float32
	}
	r := newFixture(t, ferry.Options{})
	x, digits, total, least := bufferOf[int32](r, 2, 0, 1), empty[float32](r, 3), empty[int64](r, 1), empty[int32](r, 1)
	succeeds(t, ferry.Evaluate(r.s,
		[]ferry.Output{
			ferry.ToArray(digits, "t[x] + 10 * p[i + 1] + 100 * c + 1000 * m + a * b"),
			ferry.ToSum(total, "x"),
			ferry.ToMin(least, "c"),
		},
		ferry.Array("x", x),
		ferry.Table("t", bufferOf[float32](r, 7, 8, 9)),
		ferry.Padded("p", bufferOf[float32](r, 1, 2, 3)),
		ferry.Strided("c", must(bufferOf[int32](r, 0, 4, 0, 5, 0, 6).Slice(1, 6)), 2),
		ferry.Field("m", bufferOf(r, particle{9, 1}, particle{9, 2}, particle{9, 3}), "Mass"),
		ferry.Scalar("a", ferry.ToFloat16(0.25)),
		ferry.ScalarFrom("b", bufferOf[float32](r, 2))))
	equal(t, contents(r.s, digits), []float32{1429.5, 2537.5, 3608.5})
	equal(t, contents(r.s, total), []int64{3})
	equal(t, contents(r.s, least), []int32{4})
}

func TestMapTakesComplexAndHalfNumbers(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	z, h := bufferOf[complex64](r, 1+2i, 3i), bufferOf(r, ferry.ToBFloat16(2), ferry.ToBFloat16(-1))
	succeeds(t, ferry.Map(r.s, z, "cmul(z, cmplx(0.0f, h))", ferry.Array("z", z), ferry.Array("h", h)))
	equal(t, contents(r.s, z), []complex64{-4 + 2i, 3})
	equal(t, ferry.ToFloat16(-1.5), ferry.Float16{Bits: 0xbe00})
	equal(t, ferry.BFloat16{Bits: 0xbfc0}.Float32(), -1.5)
}

func TestGemmTakesStridesAndBatches(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	a := ferry.Matrix[float32]{Data: bufferOf[float32](r, 1, 2, -1, 3, 4), Rows: 2, Columns: 2, RowStride: 3}
	b := ferry.Matrix[float32]{Data: bufferOf[float32](r, 1, 0, 0, 1), Rows: 2, Columns: 1, Batch: 2}
	out := ferry.Matrix[float32]{Data: bufferOf[float32](r, 1, 1, 1, 1, 1), Rows: 2, Columns: 1, Batch: 2, BatchStride: 3}
	succeeds(t, ferry.Gemm(r.s, out, 10, a, b, 2, ferry.GemmOptions{}))
	equal(t, contents(r.s, out.Data), []float32{12, 32, 1, 22, 42})
}

func TestSparseProduct(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	a := ferry.CSR[float32]{Offsets: bufferOf[int64](r, 0, 2, 2, 3), Indices: bufferOf[int32](r, 1, 0, 1), Values: bufferOf[float32](r, 1, 2, 3)}
	y := bufferOf[float32](r, 1, 1, 1)
	succeeds(t, ferry.SpMV(r.s, y, 2, a, bufferOf[float32](r, 10, 100), 3))
	equal(t, contents(r.s, y), []float32{243, 3, 603})
}

// C cannot see these mistakes, as each short buffer is a slice of a long one.
func TestNoCallLeavesItsBuffers(t *testing.T) {
	r := newFixture(t, ferry.Options{})
	x, k, n := must(empty[float32](r, 99).Slice(0, 4)), must(empty[uint32](r, 99).Slice(0, 3)), empty[uint64](r, 1)
	in, square := ferry.Array("k", k), ferry.Matrix[float32]{Data: x, Rows: 2, Columns: 2}
	wide, huge, row := square, square, ferry.Matrix[float32]{Data: x, Rows: 1, Columns: 4}
	wide.RowStride, huge.Rows, huge.RowStride = 3, 5, math.MaxInt/2+1
	for words, err := range map[string]error{
		"and the destination has 4":       ferry.Map(r.fresh(), x, "k", in),
		"the input 'k' has 3":             ferry.Map(r.fresh(), x, "k", ferry.ScalarFrom("k", k)),
		"the stride of":                   ferry.Map(r.fresh(), x, "k", ferry.Strided("k", k, 0)),
		`no field "Mass"`:                 ferry.Map(r.fresh(), x, "k", ferry.Field("k", k, "Mass")),
		"is nil":                          ferry.Map(r.fresh(), x, "k", ferry.Input{}),
		"output 1 has 4":                  ferry.Evaluate(r.fresh(), []ferry.Output{ferry.ToMax(x, "k")}, in),
		"Add ferry.Indices":               ferry.Reduce(r.fresh(), n, ferry.OpSum, "i"),
		"4 elements, and must have 1":     ferry.Reduce(r.fresh(), x, ferry.OpSum, "k", in),
		"offsets has 3":                   ferry.ReduceWith(r.fresh(), x, ferry.ReduceOptions{Offsets: k}, "k", in),
		"the index has 1":                 ferry.ReduceWith(r.fresh(), x, ferry.ReduceOptions{Rows: true, Index: n}, "k", in),
		"the source has 3":                ferry.Scan(r.fresh(), x, k, ferry.ScanOptions{}),
		"the initial value is in":         ferry.Scan(r.fresh(), x, x, ferry.ScanOptions{Initial: n}),
		"and the source has 4":            ferry.Select(r.fresh(), x, n, x, "k", in),
		"indices has 3":                   ferry.Gather(r.fresh(), x, x, k, ferry.FailBadIndex),
		"3 elements, and must have 4":     ferry.Scatter(r.fresh(), x, x, k, ferry.FailBadIndex),
		"values has 3":                    ferry.SortWith(r.fresh(), x, ferry.SortOptions{Values: k}),
		"the destination has 3":           ferry.Search(r.fresh(), k, x, x, ferry.SearchOptions{}),
		"destination of the keys has 3":   ferry.ReduceByKey(r.fresh(), x, k, n, k, ferry.OpSum, "1"),
		"the buffer of keys has 3":        ferry.ScanByKey(r.fresh(), x, k, ferry.ScanOptions{}, "1"),
		"lengths has 3":                   ferry.RunLengths(r.fresh(), x, k, n, x),
		"edges has 4":                     ferry.Histogram(r.fresh(), n, x, ferry.Bins[float32]{Edges: x}),
		"needs 5 elements":                ferry.Gemm(r.fresh(), square, 1, wide, square, 0, ferry.GemmOptions{}),
		"matrix b is 5 by 2":              ferry.Gemm(r.fresh(), square, 1, square, huge, 0, ferry.GemmOptions{}),
		"2 by 2 times 4 by 1":             ferry.Gemm(r.fresh(), square, 1, square, row, 0, ferry.GemmOptions{TransposeB: true}),
		"the transpose of 1 by 4":         ferry.Transpose(r.fresh(), square, row),
		"4 elements, and must have 2":     ferry.MatVec(r.fresh(), x, square, x, ferry.MatVecOptions{}),
		"has 3 elements, and must have 5": ferry.SpMV(r.fresh(), x, 1, ferry.CSR[float32]{Offsets: k, Indices: k, Values: x}, x, 0),
	} {
		fails(t, err, ferry.ErrInvalid, words)
	}
}
