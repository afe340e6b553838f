package ferry

// #include <ferry.h>
import "C"

// Bins says what a Histogram counts. A bin includes its lower edge and not its upper one.
// With neither a range nor edges, an integer sample is the number of its own bin.
type Bins[T Real] struct {
	Low, High  float64    // bins of equal width over this range: whole numbers, if the samples are integers
	Edges      *Buffer[T] // or ascending edges, one more than there are bins
	Accumulate bool       // add to the counts that are there
}

// Histogram queues the counting of samples, with a bin for each element of counts. Those outside every bin are left out.
func Histogram[Count ~uint32 | ~uint64, T Real](s *Stream, counts *Buffer[Count], samples *Buffer[T], bins Bins[T]) error {
	c := begin()
	defer c.end()
	to, from := c.array("the destination", counts), c.array("the source", samples)
	options := C.ferry_histogram_options{struct_size: C.sizeof_ferry_histogram_options, _type: from.number,
		in: from.start, count: from.count(), counts: to.start, bins: to.count(), count_type: to.number,
		low: C.double(bins.Low), high: C.double(bins.High), accumulate: C.bool(bins.Accumulate),
		edges: optionalArray(c, "the buffer of edges", bins.Edges, to.length+1).start}
	return c.submit(s, func() C.ferry_status { return C.ferry_histogram_at(c.site, s.handle, &options) })
}
