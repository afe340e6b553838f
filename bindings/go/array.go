package ferry

// #include <ferry.h>
import "C"

import (
	"math"
	"math/bits"
	"unsafe"
)

// An array is a Buffer that the call holds, in the terms of C's kernel library. The zero value is an absent one.
//
// C knows only where an allocation ends, and not where a Buffer's Slice does. So Go checks every length.
type array struct {
	start  unsafe.Pointer
	number C.ferry_type
	length int
}

func (a array) count() C.size_t {
	return C.size_t(a.length)
}

func (c *call) array(what string, b AnyBuffer) array {
	if b == nil {
		c.hold(what, nil)
		return array{}
	}
	arg := b.arg(C.FERRY_ARG_POINTER)
	c.hold(what, arg.life)
	return array{unsafe.Pointer(arg.start), c.libraryType(arg.element), arg.count}
}

// arrayOf requires a length.
func (c *call) arrayOf(what string, b AnyBuffer, length int) array {
	a := c.array(what, b)
	if a.length != length {
		c.fail(ErrInvalid, "%s has %d elements, and must have %d", what, a.length, length)
	}
	return a
}

// optionalArray is like arrayOf, but takes nil for an absent one.
func optionalArray[T any](c *call, what string, b *Buffer[T], length int) array {
	if b == nil {
		return array{}
	}
	return c.arrayOf(what, b, length)
}

// extent returns the elements from the first to the last of `count` runs, which start `step` apart. It saturates, so
// that no overflow can make a size fit. No argument is negative.
func extent(count, step, run int) int {
	if count == 0 || run == 0 {
		return 0
	}
	overflow, gaps := bits.Mul(uint(count-1), uint(step))
	if overflow != 0 || gaps > uint(math.MaxInt-run) {
		return math.MaxInt
	}
	return int(gaps) + run
}

func product(a, b int) int {
	return extent(a, b, b)
}

func orDefault(given, otherwise int) int {
	if given == 0 {
		return otherwise
	}
	return given
}
