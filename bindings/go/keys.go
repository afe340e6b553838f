package ferry

// #include <ferry.h>
import "C"

// ReduceByKey queues a reduction of each run, which is a longest stretch of neighbours whose keys are equal.
// outKeys, which may be nil, is as long as out and gets each run's key. The one element of runs gets their number, even
// if that is over out's length; what does not fit is dropped.
func ReduceByKey[T Element, K Real](s *Stream, out *Buffer[T], outKeys *Buffer[K], runs *Buffer[uint64], keys *Buffer[K],
	op Op, expression string, inputs ...Input) error {
	c := begin()
	defer c.end()
	to, by, set := c.array("the destination", out), c.array("the keys", keys), c.inputs(inputs)
	c.agree(set, "the buffer of keys", by.length)
	options := C.ferry_reduce_by_key_options{struct_size: C.sizeof_ferry_reduce_by_key_options, out: to.start,
		_type: to.number, count: by.count(), keys: by.start, key_type: by.number, runs: c.runs(runs),
		out_keys: optionalArray(c, "the destination of the keys", outKeys, to.length).start,
		capacity: c.sizeOrZero("the capacity", to.length), expression: c.requiredText("the expression", expression), inputs: set.all}
	options.op, options.combine, options.identity = c.operator(op)
	return c.submit(s, func() C.ferry_status { return C.ferry_reduce_by_key_at(c.site, s.handle, &options) })
}

func (c *call) runs(runs *Buffer[uint64]) *C.uint64_t {
	return (*C.uint64_t)(c.arrayOf("the buffer for the number of runs", runs, 1).start)
}

// ScanByKey queues a scan of an expression that starts again with each run. It takes no initial value.
func ScanByKey[T Element, K Real](s *Stream, out *Buffer[T], keys *Buffer[K], how ScanOptions, expression string, inputs ...Input) error {
	c := begin()
	defer c.end()
	to, by, set := c.array("the destination", out), c.array("the keys", keys), c.inputs(inputs)
	c.agree(set, "the buffer of keys", by.length)
	c.agree(set, "the destination", to.length)
	if how.Initial != nil {
		c.fail(ErrInvalid, "a scan by key takes no initial value")
	}
	options := C.ferry_scan_by_key_options{struct_size: C.sizeof_ferry_scan_by_key_options, out: to.start,
		_type: to.number, count: by.count(), keys: by.start, key_type: by.number, inclusive: C.bool(how.Inclusive),
		expression: c.requiredText("the expression", expression), inputs: set.all}
	options.op, options.combine, options.identity = c.operator(how.Op)
	return c.submit(s, func() C.ferry_status { return C.ferry_scan_by_key_at(c.site, s.handle, &options) })
}

// Unique queues a copy of in without the elements that equal the one before them. out and runs are as in ReduceByKey.
func Unique[T Real](s *Stream, out *Buffer[T], runs *Buffer[uint64], in *Buffer[T]) error {
	c := begin()
	defer c.end()
	options := c.runsOptions(out, runs, in)
	return c.submit(s, func() C.ferry_status { return C.ferry_unique_at(c.site, s.handle, &options) })
}

// RunLengths is like Unique, and gives each run's length too. lengths is as long as out.
func RunLengths[T Real, I Integer](s *Stream, out *Buffer[T], lengths *Buffer[I], runs *Buffer[uint64], in *Buffer[T]) error {
	c := begin()
	defer c.end()
	options, each := c.runsOptions(out, runs, in), c.arrayOf("the buffer of lengths", lengths, out.Len())
	options.lengths, options.length_type = each.start, each.number
	return c.submit(s, func() C.ferry_status { return C.ferry_run_lengths_at(c.site, s.handle, &options) })
}

func (c *call) runsOptions(out AnyBuffer, runs *Buffer[uint64], in AnyBuffer) C.ferry_runs_options {
	to, from := c.array("the destination", out), c.array("the source", in)
	return C.ferry_runs_options{struct_size: C.sizeof_ferry_runs_options, out: to.start, _type: from.number,
		in: from.start, count: from.count(), runs: c.runs(runs), capacity: c.sizeOrZero("the capacity", to.length)}
}
