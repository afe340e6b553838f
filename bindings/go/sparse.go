package ferry

// #include <ferry.h>
import "C"

// CSR is a matrix in compressed sparse rows. Row r has the entries from Offsets[r] up to Offsets[r+1], and entry k is
// Values[k] in column Indices[k].
type CSR[T ~float32 | ~float64 | Complex] struct {
	Offsets AnyBuffer // integers, one more than there are rows
	Indices AnyBuffer // integers
	Values  *Buffer[T]
}

// SpMV queues out = alpha a in + beta out, where in has an element for each column. If beta is 0, out is not read.
// A bad offset or index fails the stream's next wait.
func SpMV[T ~float32 | ~float64 | Complex](s *Stream, out *Buffer[T], alpha float64, a CSR[T], in *Buffer[T], beta float64) error {
	c := begin()
	defer c.end()
	to, from, values := c.array("the destination", out), c.array("the source", in), c.array("the values", a.Values)
	offsets := c.arrayOf("the buffer of offsets", a.Offsets, to.length+1)
	indices := c.arrayOf("the buffer of indices", a.Indices, values.length)
	options := C.ferry_spmv_options{struct_size: C.sizeof_ferry_spmv_options, out: to.start, _type: to.number,
		in: from.start, rows: to.count(), columns: from.count(), count: values.count(), values: values.start,
		offsets: offsets.start, offset_type: offsets.number, indices: indices.start, index_type: indices.number}
	return c.submit(s, func() C.ferry_status {
		return C.ferry_spmv_at(c.site, s.handle, C.double(alpha), C.double(beta), &options)
	})
}
