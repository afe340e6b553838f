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

import "math"

// An Op says how two values are combined. The zero value is OpSum.
type Op struct {
	known             C.ferry_operator
	isCustom          bool
	combine, identity string
}

// Integers wrap in a sum. The minimum and maximum skip NaNs.
var (
	OpSum = Op{known: C.FERRY_OP_SUM}
	OpMin = Op{known: C.FERRY_OP_MIN}
	OpMax = Op{known: C.FERRY_OP_MAX}
)

// Combine makes an Op from an associative expression in a and b, and the value that changes nothing: ("a * b", "1").
// For Reduce it must be commutative too.
func Combine(expression, identity string) Op {
	return Op{isCustom: true, combine: expression, identity: identity}
}

func (c *call) operator(op Op) (known C.ferry_operator, combine, identity *C.char) {
	if !op.isCustom {
		return op.known, nil, nil
	}
	return C.FERRY_OP_SUM, c.requiredText("the operator", op.combine), c.requiredText("the identity", op.identity)
}

// Sum waits for the stream and returns the sum of the elements. Integers wrap.
func Sum[T Element](s *Stream, in *Buffer[T]) (T, error) {
	c := begin()
	defer c.end()
	from := c.array("the source", in)
	result := make([]T, 1)
	err := c.submit(s, func() C.ferry_status {
		return C.sum_and_wait(c.site, s.handle, from.number, addressOf(result), from.start, from.count())
	})
	return result[0], err
}

// Reduce queues the reduction of an expression into the one element of out. A dot product:
//
//	ferry.Reduce(s, dot, ferry.OpSum, "x * y", ferry.Array("x", x), ferry.Array("y", y))
func Reduce[T Element](s *Stream, out *Buffer[T], op Op, expression string, inputs ...Input) error {
	c := begin()
	defer c.end()
	return c.reduce(s, out, ReduceOptions{Op: op}, expression, inputs)
}

// NoIndex is where the minimum or maximum of nothing is.
const NoIndex uint64 = math.MaxUint64

// ReduceOptions are the settings of ReduceWith.
type ReduceOptions struct {
	Op      Op
	Rows    bool            // each element of out gets a segment, and they are of equal length
	Offsets AnyBuffer       // or segment k is from Offsets[k] up to Offsets[k+1]: integers, one more than out has
	Index   *Buffer[uint64] // with OpMin or OpMax, gets the first i with that value, for each element of out
}

// ReduceWith is like Reduce, with segments or the position of the result.
func ReduceWith[T Element](s *Stream, out *Buffer[T], options ReduceOptions, expression string, inputs ...Input) error {
	c := begin()
	defer c.end()
	return c.reduce(s, out, options, expression, inputs)
}

func (c *call) reduce(s *Stream, out AnyBuffer, how ReduceOptions, expression string, inputs []Input) error {
	to, set := c.array("the destination", out), c.inputs(inputs)
	options := C.ferry_reduce_options{struct_size: C.sizeof_ferry_reduce_options, out: to.start, _type: to.number,
		count: c.countOf(set), expression: c.requiredText("the expression", expression), inputs: set.all}
	options.op, options.combine, options.identity = c.operator(how.Op)
	options.index = (*C.uint64_t)(optionalArray(c, "the index", how.Index, to.length).start)
	if how.Rows || how.Offsets != nil {
		options.segments = c.sizeOrZero("the number of segments", to.length)
	} else {
		c.arrayOf("the destination", out, 1)
	}
	if how.Offsets != nil {
		offsets := c.arrayOf("the buffer of offsets", how.Offsets, to.length+1)
		options.offsets, options.offset_type = offsets.start, offsets.number
	}
	return c.submit(s, func() C.ferry_status { return C.ferry_reduce_at(c.site, s.handle, &options) })
}

// PrefixSum queues out[i] = in[0] + ... + in[i-1]. The buffers have the same length, and may be the same.
func PrefixSum[T Element](s *Stream, out, in *Buffer[T]) error {
	c := begin()
	defer c.end()
	to, from := c.array("the destination", out), c.array("the source", in)
	c.sameLength(to.length, from.length)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_prefix_sum_at(c.site, s.handle, to.number, to.start, from.start, from.count())
	})
}

// ScanOptions are the settings of Scan. The zero value makes a prefix sum.
type ScanOptions struct {
	Op        Op
	Inclusive bool // out[i] takes in[i] too
	Initial   any  // comes before in[0]: a number, or a buffer like out that has one element
}

// Scan queues a scan: out[i] combines the elements before in[i], each converted to T first.
func Scan[T, From Element](s *Stream, out *Buffer[T], in *Buffer[From], how ScanOptions) error {
	c := begin()
	defer c.end()
	to, from := c.array("the destination", out), c.array("the source", in)
	c.sameLength(to.length, from.length)
	options := C.ferry_scan_options{struct_size: C.sizeof_ferry_scan_options, out: to.start, _type: to.number,
		in: from.start, in_type: from.number, count: from.count(), inclusive: C.bool(how.Inclusive)}
	options.op, options.combine, options.identity = c.operator(how.Op)
	switch initial := how.Initial.(type) {
	case nil:
	case *Buffer[T]:
		options.initial = c.input(nil, ScalarFrom("initial", initial))
	case AnyBuffer:
		c.fail(ErrInvalid, "the initial value is in a %T, and the destination is a %T", initial, out)
	default:
		options.initial = c.input(nil, Input{name: "initial", kind: C.FERRY_INPUT_SCALAR, number: initial})
	}
	return c.submit(s, func() C.ferry_status { return C.ferry_scan_at(c.site, s.handle, &options) })
}
