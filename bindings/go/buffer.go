package ferry

// #include <ferry.h>
import "C"

import (
	"math"
	"unsafe"
)

// MemoryKind says where a Buffer lives.
type MemoryKind int

// The host reaches all but DeviceMemory through View.
const (
	DeviceMemory  MemoryKind = C.FERRY_MEM_DEVICE  // for kernels
	PinnedMemory  MemoryKind = C.FERRY_MEM_PINNED  // host memory for copies that do not wait
	MappedMemory  MemoryKind = C.FERRY_MEM_MAPPED  // host memory that kernels reach across the bus
	ManagedMemory MemoryKind = C.FERRY_MEM_MANAGED // moves to whichever side uses it
)

// A Buffer is an array outside Go's heap. T is a number, or an array or struct of numbers.
type Buffer[T any] struct {
	life    *lifetime
	kind    MemoryKind
	start   *C.char
	length  int
	isSlice bool
}

// Alloc allocates n elements, whose values are unspecified.
func Alloc[T any](d *Device, kind MemoryKind, n int) (*Buffer[T], error) {
	c := begin()
	defer c.end()
	c.hold("the device", orZero(d).life)
	c.element(typeOf[T]())
	count := c.size("the length", n)
	if c.err == nil && count > math.MaxInt/sizeOf[T]() {
		c.fail(ErrLimit, "%d elements of %d bytes are more than an int can count", n, sizeOf[T]())
	}
	if c.err != nil {
		return nil, c.err
	}
	start := (*C.char)(C.ferry_alloc_at(c.site, d.handle, C.ferry_memory_kind(kind), count*sizeOf[T]()))
	if !c.succeeded(start != nil) {
		return nil, c.err
	}
	return &Buffer[T]{life: &lifetime{device: d.life}, kind: kind, start: start, length: n}, nil
}

func sizeOf[T any]() C.size_t {
	return C.size_t(typeOf[T]().Size())
}

// Len returns the number of elements.
func (b *Buffer[T]) Len() int {
	return orZero(b).length
}

func (b *Buffer[T]) bytes() C.size_t {
	return C.size_t(b.length) * sizeOf[T]()
}

func (b *Buffer[T]) pointer() unsafe.Pointer {
	return unsafe.Pointer(b.start)
}

// Slice returns the elements from low up to high. They share b's memory and are closed with it.
func (b *Buffer[T]) Slice(low, high int) (*Buffer[T], error) {
	c := begin()
	defer c.end()
	c.hold("the buffer", orZero(b).life)
	if low < 0 || low > high || high > b.Len() {
		c.fail(ErrInvalid, "[%d:%d] is not within a buffer of %d elements", low, high, b.Len())
	}
	if c.err != nil {
		return nil, c.err
	}
	start := (*C.char)(unsafe.Add(b.pointer(), C.size_t(low)*sizeOf[T]()))
	return &Buffer[T]{life: b.life, kind: b.kind, start: start, length: high - low, isSlice: true}, nil
}

// View lends the buffer's own memory to a function, to read and write. For mapped and managed memory it first waits for
// the queued work on the buffer; for pinned memory, wait for the stream yourself.
//
// The function must not keep the slice. Until it returns, queue nothing on the buffer. A Close of the buffer or its
// device waits for the function, so it must not make one itself.
func (b *Buffer[T]) View(use func(elements []T)) error {
	c := begin()
	defer c.end()
	if !c.hold("the buffer", orZero(b).life) {
		return c.err
	}
	switch b.kind {
	case DeviceMemory:
		c.fail(ErrInvalid, "the host cannot access DeviceMemory. Use Download, or another kind of memory.")
	case MappedMemory, ManagedMemory:
		c.check(C.ferry_bring_to_host_at(c.site, b.pointer(), b.bytes(), C.FERRY_HOST_WRITES))
	}
	if c.err == nil {
		use(unsafe.Slice((*T)(b.pointer()), b.length))
	}
	return c.err
}

// Close frees the buffer. It does not wait for queued work, which keeps the memory for as long as it needs it.
func (b *Buffer[T]) Close() error {
	c := begin()
	defer c.end()
	if orZero(b).isSlice {
		c.fail(ErrInvalid, "this buffer is a slice of another, or a chunk's. Close the one that Alloc returned.")
	} else if c.retire("the buffer", orZero(b).life) {
		c.check(C.ferry_free_at(c.site, b.pointer()))
	}
	return c.err
}
