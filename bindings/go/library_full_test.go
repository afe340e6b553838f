package ferry_test

import (
	"testing"

	"ferry"
)

func TestReductionsAndScans(t *testing.T) {
	onlyInFullRun(t)
	r := newFixture(t, ferry.Options{})
	x, one, two, at := bufferOf[int32](r, 3, 1, 2, 5), empty[int64](r, 1), empty[int32](r, 2), empty[uint64](r, 2)
	succeeds(t, ferry.Reduce(r.s, one, ferry.Combine("a * b", "1"), "i + 1", ferry.Indices(5)))
	equal(t, contents(r.s, one), []int64{120})
	succeeds(t, ferry.ReduceWith(r.s, two, ferry.ReduceOptions{Op: ferry.OpMax, Rows: true, Index: at}, "x", ferry.Array("x", x)))
	equal(t, contents(r.s, two), []int32{3, 5})
	equal(t, contents(r.s, at), []uint64{0, 3})
	succeeds(t, ferry.ReduceWith(r.s, two, ferry.ReduceOptions{Offsets: bufferOf[uint8](r, 0, 1, 4)}, "x", ferry.Array("x", x)))
	equal(t, contents(r.s, two), []int32{3, 8})
	equal(t, must(ferry.Sum(r.s, bufferOf[complex128](r, 1+2i, 3i))), 1+5i)

	sums := empty[int64](r, 4)
	succeeds(t, ferry.Scan(r.s, sums, x, ferry.ScanOptions{Initial: one}))
	equal(t, contents(r.s, sums), []int64{120, 123, 124, 126})
	succeeds(t, ferry.Scan(r.s, sums, x, ferry.ScanOptions{Op: ferry.OpMin, Inclusive: true, Initial: 2}))
	equal(t, contents(r.s, sums), []int64{2, 1, 1, 1})
	succeeds(t, ferry.ScanByKey(r.s, sums, bufferOf[int32](r, 7, 7, 8, 8), ferry.ScanOptions{Inclusive: true}, "x", ferry.Array("x", x)))
	equal(t, contents(r.s, sums), []int64{3, 4, 2, 7})
}

func TestSelectingAndMoving(t *testing.T) {
	onlyInFullRun(t)
	r := newFixture(t, ferry.Options{})
	x, two, at, n := bufferOf[int32](r, 3, 1, 1, 5), empty[int32](r, 2), empty[uint64](r, 2), empty[uint64](r, 1)
	succeeds(t, ferry.Select(r.s, must(two.Slice(0, 0)), n, x, "x > 2"))
	equal(t, contents(r.s, n), []uint64{2})
	succeeds(t, ferry.Select(r.s, two, n, x, "x > 2"))
	equal(t, contents(r.s, two), []int32{3, 5})
	succeeds(t, ferry.SelectIndices(r.s, at, n, "x < 4", ferry.Array("x", x)))
	equal(t, contents(r.s, at), []uint64{0, 1})
	succeeds(t, ferry.Gather(r.s, two, x, at, ferry.FailBadIndex))
	equal(t, contents(r.s, two), []int32{3, 1})
	succeeds(t, ferry.Scatter(r.s, two, x, bufferOf[int32](r, 1, 2, -1, 0), ferry.SkipBadIndex))
	equal(t, contents(r.s, two), []int32{5, 3})

	three, lengths := empty[int32](r, 3), empty[uint8](r, 3)
	succeeds(t, ferry.Unique(r.s, three, n, x))
	equal(t, contents(r.s, three), []int32{3, 1, 5})
	succeeds(t, ferry.RunLengths(r.s, three, lengths, n, x))
	equal(t, contents(r.s, lengths), []uint8{1, 2, 1})

	places := bufferOf(r, ramp(4, 1)...)
	succeeds(t, ferry.SortWith(r.s, x, ferry.SortOptions{Descending: true, Values: places}))
	equal(t, contents(r.s, places), []float32{3, 0, 1, 2})

	counts := empty[uint32](r, 2)
	succeeds(t, ferry.Histogram(r.s, counts, x, ferry.Bins[int32]{Low: 0, High: 8}))
	succeeds(t, ferry.Histogram(r.s, counts, x, ferry.Bins[int32]{Edges: bufferOf[int32](r, 0, 2, 4), Accumulate: true}))
	equal(t, contents(r.s, counts), []uint32{3 + 2, 1 + 1})
}

func TestRandomNumbers(t *testing.T) {
	onlyInFullRun(t)
	r := newFixture(t, ferry.Options{})
	words, reals := empty[uint32](r, 2), empty[float32](r, 2)
	succeeds(t, ferry.RandomBits(r.s, words, ferry.Random{First: 1}))
	equal(t, contents(r.s, words), []uint32{0xe169c58d, 0xbc57ac4c}) // from Philox's published answer for zeros
	succeeds(t, ferry.RandomBelow(r.s, words, 1, ferry.Random{Seed: 1}))
	equal(t, contents(r.s, words), []uint32{0, 0})
	succeeds(t, ferry.RandomNormal(r.s, reals, 3, 0, ferry.Random{}))
	equal(t, contents(r.s, reals), []float32{3, 3})
	succeeds(t, ferry.RandomUniform(r.s, reals, 5, 6, ferry.Random{Sequence: 2}))
	for _, value := range contents(r.s, reals) {
		equal(t, value >= 5 && value < 6, true)
	}
}

func matrixOf[T ferry.Element](r fixture, rows int, values ...T) ferry.Matrix[T] {
	return ferry.Matrix[T]{Data: bufferOf(r, values...), Rows: rows, Columns: len(values) / rows}
}

func TestHalfAndComplexProducts(t *testing.T) {
	onlyInFullRun(t)
	r := newFixture(t, ferry.Options{})
	z, norm := matrixOf[complex64](r, 2, 1+2i, 3i), matrixOf[complex64](r, 1, 0)
	succeeds(t, ferry.Gemm(r.s, norm, 1i, z, z, 0, ferry.GemmOptions{TransposeA: true, ConjugateA: true}))
	equal(t, contents(r.s, norm.Data), []complex64{14i})

	h, wide := matrixOf(r, 1, ferry.ToFloat16(1000), ferry.ToFloat16(0.5)), matrixOf[float32](r, 1, 0)
	succeeds(t, ferry.Gemm(r.s, wide, 1, h, h, 0, ferry.GemmOptions{TransposeB: true}))
	equal(t, contents(r.s, wide.Data), []float32{1000000.25})

	weights, y := matrixOf[int8](r, 2, 1, 2, 3, 4), empty[float32](r, 2)
	succeeds(t, ferry.MatVec(r.s, y, weights, h.Data, ferry.MatVecOptions{Scales: bufferOf[float32](r, 1, 2)}))
	equal(t, contents(r.s, y), []float32{1001, 6004})

	from, to := matrixOf(r, 2, ramp(6, 1)...), matrixOf(r, 3, ramp(6, 0)...)
	succeeds(t, ferry.Transpose(r.s, to, from))
	equal(t, contents(r.s, to.Data), []float32{0, 3, 1, 4, 2, 5})
}

func TestReduceByKeyAndSearch(t *testing.T) {
	onlyInFullRun(t)
	r := newFixture(t, ferry.Options{})
	keys, sums, firsts, runs := bufferOf[int32](r, 4, 4, 6, 9), empty[float32](r, 2), empty[int32](r, 2), empty[uint64](r, 1)
	succeeds(t, ferry.ReduceByKey(r.s, sums, firsts, runs, keys, ferry.OpSum, "i + 1"))
	equal(t, contents(r.s, sums), []float32{3, 3})
	equal(t, contents(r.s, firsts), []int32{4, 6})
	equal(t, contents(r.s, runs), []uint64{3})

	succeeds(t, ferry.Search(r.s, firsts, keys, firsts, ferry.SearchOptions{Find: ferry.UpperBound}))
	equal(t, contents(r.s, firsts), []int32{2, 3})
}
