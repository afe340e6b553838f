package ferry

// #include <ferry.h>
//
// /* `result` is Go's memory, which C may use only until this returns. */
// static ferry_status sum_and_wait(ferry_site site, ferry_stream *stream, ferry_type type, char *result, const void *in,
//                                  size_t n)
// {
//     ferry_sum_at(site, stream, type, result, in, n);
//     return ferry_wait_at(site, stream);
// }
import "C"

import "math/bits"

// Number is what the kernel library works on.
type Number interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~float32 | ~float64
}

// Sum waits for the stream and returns the sum of the elements. Integers wrap.
func Sum[T Number](s *Stream, in *Buffer[T]) (T, error) {
	c := begin()
	defer c.end()
	c.hold("the source", orZero(in).life)
	result := make([]T, 1)
	err := c.submit(s, func() C.ferry_status {
		return C.sum_and_wait(c.site, s.handle, c.element(typeOf[T]()), addressOf(result), in.pointer(), C.size_t(in.length))
	})
	return result[0], err
}

// PrefixSum queues out[i] = in[0] + ... + in[i-1]. The buffers have the same length, and may be the same.
func PrefixSum[T Number](s *Stream, out, in *Buffer[T]) error {
	c := begin()
	defer c.end()
	c.hold("the destination", orZero(out).life)
	c.hold("the source", orZero(in).life)
	c.sameLength(out.Len(), in.Len())
	return c.submit(s, func() C.ferry_status {
		return C.ferry_prefix_sum_at(c.site, s.handle, c.element(typeOf[T]()), out.pointer(), in.pointer(), C.size_t(in.length))
	})
}

// Sort queues a sort into ascending order, with NaNs last.
func Sort[T Number](s *Stream, keys *Buffer[T]) error {
	c := begin()
	defer c.end()
	c.hold("the buffer", orZero(keys).life)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_sort_at(c.site, s.handle, c.element(typeOf[T]()), keys.pointer(), C.size_t(keys.length))
	})
}

// MatMul queues out = a b, where out is m by n, a is m by k and b is k by n. Each is row-major and fills its buffer.
func MatMul[T ~float32 | ~float64](s *Stream, out, a, b *Buffer[T], m, n, k int) error {
	c := begin()
	defer c.end()
	holdMatrix(c, "the product", out, m, n)
	holdMatrix(c, "matrix a", a, m, k)
	holdMatrix(c, "matrix b", b, k, n)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_matmul_at(c.site, s.handle, c.element(typeOf[T]()), out.pointer(), a.pointer(), b.pointer(),
			C.size_t(m), C.size_t(n), C.size_t(k))
	})
}

func holdMatrix[T any](c *call, what string, matrix *Buffer[T], rows, columns int) {
	c.hold(what, orZero(matrix).life)
	overflow, elements := bits.Mul(uint(rows), uint(columns))
	if rows < 0 || columns < 0 || overflow != 0 || elements != uint(matrix.Len()) {
		c.fail(ErrInvalid, "%s is %d by %d, but its buffer has %d elements", what, rows, columns, matrix.Len())
	}
}
