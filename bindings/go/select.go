package ferry

// #include <ferry.h>
import "C"

// Select queues a copy of the elements of in that a predicate chooses, in order. The predicate sees in as x.
// The one element of selected gets their number, even if that is over out's length; what does not fit is dropped.
func Select[T Element](s *Stream, out *Buffer[T], selected *Buffer[uint64], in *Buffer[T], predicate string, inputs ...Input) error {
	c := begin()
	defer c.end()
	to, from, set := c.array("the destination", out), c.array("the source", in), c.inputs(inputs)
	c.agree(set, "the source", from.length)
	options := c.selection(set, to, selected, predicate)
	options.out, options.in, options._type = to.start, from.start, from.number
	return c.submit(s, func() C.ferry_status { return C.ferry_select_at(c.site, s.handle, &options) })
}

// SelectIndices is like Select, but out gets the i of each element that is chosen.
func SelectIndices(s *Stream, out, selected *Buffer[uint64], predicate string, inputs ...Input) error {
	c := begin()
	defer c.end()
	to := c.array("the destination", out)
	options := c.selection(c.inputs(inputs), to, selected, predicate)
	options.indices = (*C.uint64_t)(to.start)
	return c.submit(s, func() C.ferry_status { return C.ferry_select_at(c.site, s.handle, &options) })
}

func (c *call) selection(set *inputSet, to array, selected *Buffer[uint64], predicate string) C.ferry_select_options {
	return C.ferry_select_options{struct_size: C.sizeof_ferry_select_options, count: c.countOf(set), inputs: set.all,
		predicate: c.requiredText("the predicate", predicate), capacity: c.sizeOrZero("the capacity", to.length),
		selected: (*C.uint64_t)(c.arrayOf("the buffer for the number selected", selected, 1).start)}
}

// BadIndex says what Gather and Scatter do with an index that is outside its buffer. It never moves anything.
type BadIndex bool

// With FailBadIndex the stream's next wait fails.
const (
	FailBadIndex BadIndex = false
	SkipBadIndex BadIndex = true
)

// Gather queues out[i] = in[indices[i]].
func Gather[T any, I Integer](s *Stream, out, in *Buffer[T], indices *Buffer[I], bad BadIndex) error {
	c := begin()
	defer c.end()
	options := indexed(c, out, in, c.arrayOf("the buffer of indices", indices, out.Len()), in.Len(), bad)
	return c.submit(s, func() C.ferry_status { return C.ferry_gather_at(c.site, s.handle, &options) })
}

// Scatter queues out[indices[i]] = in[i]. Where an index repeats, any one of its elements is stored, whole.
func Scatter[T any, I Integer](s *Stream, out, in *Buffer[T], indices *Buffer[I], bad BadIndex) error {
	c := begin()
	defer c.end()
	options := indexed(c, out, in, c.arrayOf("the buffer of indices", indices, in.Len()), out.Len(), bad)
	return c.submit(s, func() C.ferry_status { return C.ferry_scatter_at(c.site, s.handle, &options) })
}

func indexed[T any](c *call, out, in *Buffer[T], indices array, bound int, bad BadIndex) C.ferry_indexed_options {
	return C.ferry_indexed_options{struct_size: C.sizeof_ferry_indexed_options, element_bytes: sizeOf[T](),
		out: c.array("the destination", out).start, in: c.array("the source", in).start, indices: indices.start,
		index_type: indices.number, count: indices.count(), bound: C.size_t(bound), skip_invalid: C.bool(bad)}
}
