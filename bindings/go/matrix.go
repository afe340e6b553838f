package ferry

// #include <ferry.h>
import "C"

// MatMul queues out = a b, where out is m by n, a is m by k and b is k by n. Each is row-major and fills its buffer.
func MatMul[T Floating](s *Stream, out, a, b *Buffer[T], m, n, k int) error {
	c := begin()
	defer c.end()
	to, left, right := c.fullMatrix("the product", out, m, n), c.fullMatrix("matrix a", a, m, k), c.fullMatrix("matrix b", b, k, n)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_matmul_at(c.site, s.handle, to.number, to.start, left.start, right.start, C.size_t(m), C.size_t(n), C.size_t(k))
	})
}

func (c *call) fullMatrix(what string, b AnyBuffer, rows, columns int) array {
	a := c.array(what, b)
	if rows < 0 || columns < 0 || product(rows, columns) != a.length {
		c.fail(ErrInvalid, "%s is %d by %d, but its buffer has %d elements", what, rows, columns, a.length)
	}
	return a
}

// A Matrix is a row-major matrix as it is stored, or a batch of them. A column-major one is its transpose.
type Matrix[T Element] struct {
	Data          *Buffer[T]
	Rows, Columns int
	RowStride     int // the elements from one row to the next; by default Columns
	Batch         int // the number of matrices; by default 1. An input's one matrix serves a whole batch
	BatchStride   int // the elements from one matrix to the next; by default Rows times RowStride
}

// A heldMatrix has its defaults filled in, and lies within its buffer.
type heldMatrix struct {
	array
	rows, columns, batch   int
	rowStride, batchStride C.size_t
}

func holdMatrix[T Element](c *call, what string, m Matrix[T], batch int) heldMatrix {
	a := c.array(what, m.Data)
	for _, n := range []int{m.Rows, m.Columns, m.RowStride, m.Batch, m.BatchStride} {
		c.size("a size of "+what, n)
	}
	rowStride, own := orDefault(m.RowStride, m.Columns), orDefault(m.Batch, 1)
	batchStride := orDefault(m.BatchStride, product(m.Rows, rowStride))
	if needed := extent(own, batchStride, extent(m.Rows, rowStride, m.Columns)); needed > a.length {
		c.fail(ErrInvalid, "%s is %d by %d and needs %d elements, but its buffer has %d", what, m.Rows, m.Columns, needed, a.length)
	}
	if own == 1 {
		batchStride = 0
	} else if own != batch {
		c.fail(ErrInvalid, "%s is a batch of %d, and the destination is one of %d", what, own, batch)
	}
	return heldMatrix{a, m.Rows, m.Columns, own, C.size_t(rowStride), C.size_t(batchStride)}
}

func (m heldMatrix) shape(transposed bool) (rows, columns int) {
	if transposed {
		return m.columns, m.rows
	}
	return m.rows, m.columns
}

// GemmOptions say what is done to a and b before they are multiplied. Both together make the adjoint.
type GemmOptions struct {
	TransposeA, TransposeB bool
	ConjugateA, ConjugateB bool
}

// Gemm queues out = alpha a b + beta out, for each matrix of out's batch. If beta is 0, out is not read.
// Out is T, or float32 for a product of halves. Only a complex product takes factors with imaginary parts.
func Gemm[Out, T Floating](s *Stream, out Matrix[Out], alpha complex128, a, b Matrix[T], beta complex128, how GemmOptions) error {
	c := begin()
	defer c.end()
	to := holdMatrix(c, "the product", out, out.Batch)
	left, right := holdMatrix(c, "matrix a", a, to.batch), holdMatrix(c, "matrix b", b, to.batch)
	m, k := left.shape(how.TransposeA)
	inner, n := right.shape(how.TransposeB)
	if m != to.rows || n != to.columns || inner != k {
		c.fail(ErrInvalid, "%d by %d times %d by %d is not %d by %d", m, k, inner, n, to.rows, to.columns)
	}
	options := C.ferry_gemm_options{struct_size: C.sizeof_ferry_gemm_options, _type: left.number, c_type: to.number,
		c: to.start, a: left.start, b: right.start, m: C.size_t(m), n: C.size_t(n), k: C.size_t(k),
		lda: left.rowStride, ldb: right.rowStride, ldc: to.rowStride,
		stride_a: left.batchStride, stride_b: right.batchStride, stride_c: to.batchStride,
		transpose_a: C.bool(how.TransposeA), transpose_b: C.bool(how.TransposeB),
		conjugate_a: C.bool(how.ConjugateA), conjugate_b: C.bool(how.ConjugateB),
		alpha_im: C.double(imag(alpha)), beta_im: C.double(imag(beta))}
	return c.submit(s, func() C.ferry_status {
		return C.ferry_gemm_batch_at(c.site, s.handle, C.size_t(to.batch), C.double(real(alpha)), C.double(real(beta)), &options)
	})
}

// Transpose queues out = the transpose of in, for each matrix of out's batch. They may have the same buffer.
func Transpose[T Element](s *Stream, out, in Matrix[T]) error {
	c := begin()
	defer c.end()
	to := holdMatrix(c, "the destination", out, out.Batch)
	from := holdMatrix(c, "the source", in, to.batch)
	if to.rows != from.columns || to.columns != from.rows {
		c.fail(ErrInvalid, "the transpose of %d by %d is not %d by %d", from.rows, from.columns, to.rows, to.columns)
	}
	options := C.ferry_transpose_options{struct_size: C.sizeof_ferry_transpose_options, _type: to.number,
		out: to.start, in: from.start, rows: C.size_t(from.rows), columns: C.size_t(from.columns),
		ld_out: to.rowStride, ld_in: from.rowStride, stride_out: to.batchStride, stride_in: from.batchStride}
	return c.submit(s, func() C.ferry_status {
		return C.ferry_transpose_batch_at(c.site, s.handle, C.size_t(to.batch), &options)
	})
}

// MatVecOptions are the settings of MatVec.
type MatVecOptions struct {
	Scales     AnyBuffer // halves or float32s: row after row, a factor for each group of weights. int8 weights need them
	Group      int       // the columns that share a scale: a power of two from 16 on, or by default all
	Accumulate bool      // add to out
}

// MatVec queues out = weights in, as a model does for each token. Sums are made in float32.
func MatVec[Out, In ~float32 | Half, Weight ~float32 | Half | ~int8](s *Stream, out *Buffer[Out], weights Matrix[Weight],
	in *Buffer[In], how MatVecOptions) error {
	c := begin()
	defer c.end()
	w := holdMatrix(c, "the matrix of weights", weights, 1)
	to, from := c.arrayOf("the destination", out, w.rows), c.arrayOf("the source", in, w.columns)
	options := C.ferry_matvec_options{struct_size: C.sizeof_ferry_matvec_options, out: to.start, _type: to.number,
		in: from.start, in_type: from.number, weights: w.start, weight_type: w.number, rows: to.count(), columns: from.count(),
		ld: w.rowStride, group: c.size("the group", how.Group), accumulate: C.bool(how.Accumulate)}
	if how.Scales != nil {
		groups := 1
		if how.Group > 0 {
			groups = (w.columns + how.Group - 1) / how.Group
		}
		scales := c.arrayOf("the buffer of scales", how.Scales, product(w.rows, groups))
		options.scales, options.scale_type = scales.start, scales.number
	}
	return c.submit(s, func() C.ferry_status { return C.ferry_matvec_at(c.site, s.handle, &options) })
}
