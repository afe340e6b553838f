package ferry

// #include <ferry.h>
//
// /* Takes char pointers for the reason that addressOf gives. */
// static ferry_status copy(ferry_site site, ferry_stream *stream, char *to, const char *from, size_t bytes, bool must_wait)
// {
//     return (must_wait ? ferry_copy_wait_at : ferry_copy_at)(site, stream, to, from, bytes);
// }
import "C"

import "unsafe"

func (c *call) sameLength(to, from int) {
	if to != from {
		c.fail(ErrInvalid, "the destination has %d elements and the source has %d. Slice the longer one.", to, from)
	}
}

// copySlice is a copy of which one end, slice, is Go's memory.
func (c *call) copySlice(s *Stream, to, from, slice *C.char, bytes C.size_t) error {
	return c.submit(s, func() C.ferry_status { return C.copy(c.site, s.handle, to, from, bytes, s.borrow(slice)) })
}

// Upload copies a slice to a buffer of the same length, in stream order, and waits for that.
func Upload[T any](s *Stream, to *Buffer[T], from []T) error {
	c := begin()
	defer c.end()
	c.hold("the destination", orZero(to).life)
	c.sameLength(to.Len(), len(from))
	return c.copySlice(s, orZero(to).start, addressOf(from), addressOf(from), orZero(to).bytes())
}

// Download copies a buffer to a slice of the same length, in stream order, and waits for that.
func Download[T any](s *Stream, to []T, from *Buffer[T]) error {
	c := begin()
	defer c.end()
	c.hold("the source", orZero(from).life)
	c.sameLength(len(to), from.Len())
	return c.copySlice(s, addressOf(to), orZero(from).start, addressOf(to), orZero(from).bytes())
}

// Copy queues a copy between buffers of the same length, of any kinds and on any devices. They must not overlap.
func Copy[T any](s *Stream, to, from *Buffer[T]) error {
	c := begin()
	defer c.end()
	c.hold("the destination", orZero(to).life)
	c.hold("the source", orZero(from).life)
	c.sameLength(to.Len(), from.Len())
	return c.submit(s, func() C.ferry_status {
		return C.ferry_copy_at(c.site, s.handle, to.pointer(), from.pointer(), to.bytes())
	})
}

// Fill queues the writing of one value, of at most 128 bytes, to every element.
func Fill[T any](s *Stream, to *Buffer[T], value T) error {
	c := begin()
	defer c.end()
	c.hold("the destination", orZero(to).life)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_fill_at(c.site, s.handle, to.pointer(), unsafe.Pointer(&value), sizeOf[T](), C.size_t(to.length))
	})
}
