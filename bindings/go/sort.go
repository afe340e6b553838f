package ferry

// #include <ferry.h>
import "C"

// Sort queues a stable sort into ascending order, with NaNs last.
func Sort[T Real](s *Stream, keys *Buffer[T]) error {
	c := begin()
	defer c.end()
	return c.sort(s, keys, SortOptions{})
}

// SortOptions are the settings of SortWith.
type SortOptions struct {
	Descending bool      // NaNs still come last
	Values     AnyBuffer // numbers, of which one moves with each key
}

// SortWith is like Sort, in either direction and with values.
func SortWith[T Real](s *Stream, keys *Buffer[T], options SortOptions) error {
	c := begin()
	defer c.end()
	return c.sort(s, keys, options)
}

func (c *call) sort(s *Stream, buffer AnyBuffer, how SortOptions) error {
	keys := c.array("the buffer", buffer)
	options := C.ferry_sort_options{struct_size: C.sizeof_ferry_sort_options, _type: keys.number, keys: keys.start,
		count: keys.count(), descending: C.bool(how.Descending)}
	if how.Values != nil {
		values := c.arrayOf("the buffer of values", how.Values, keys.length)
		options.values, options.value_type = values.start, values.number
	}
	return c.submit(s, func() C.ferry_status { return C.ferry_sort_with_at(c.site, s.handle, &options) })
}

// A Bound says which position Search gives for a key. Where there is none, that is the sorted buffer's length.
type Bound int

// Each is the position of the first such element.
const (
	LowerBound Bound = C.FERRY_LOWER_BOUND // one that does not come before the key
	UpperBound Bound = C.FERRY_UPPER_BOUND // one that comes after it
	FirstEqual Bound = C.FERRY_FIRST_EQUAL // one that equals it
)

// SearchOptions are the settings of Search.
type SearchOptions struct {
	Find       Bound
	Descending bool // the order of the sorted buffer
}

// Search queues a binary search for each of the keys, which may be in any order.
func Search[I Integer, T Real](s *Stream, out *Buffer[I], sorted, keys *Buffer[T], how SearchOptions) error {
	c := begin()
	defer c.end()
	to, in, from := c.array("the destination", out), c.array("the sorted buffer", sorted), c.array("the keys", keys)
	c.sameLength(to.length, from.length)
	options := C.ferry_search_options{struct_size: C.sizeof_ferry_search_options, out: to.start, index_type: to.number,
		_type: from.number, in: from.start, count: from.count(), sorted: in.start, sorted_count: in.count(),
		find: C.ferry_bound(how.Find), descending: C.bool(how.Descending)}
	return c.submit(s, func() C.ferry_status { return C.ferry_search_at(c.site, s.handle, &options) })
}
