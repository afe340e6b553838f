package ferry

// #include <ferry.h>
import "C"

import "reflect"

// An Arg is a kernel argument that is neither a number, an Image nor a whole Buffer. It is also an array of a pipeline.
type Arg struct {
	kind     C.ferry_arg_kind
	element  reflect.Type // nil for local memory and Null
	count    int
	start    *C.char
	isBuffer bool
	life     *lifetime
	isSlice  bool // the stream reads or writes Go's memory
	sampling Sampling
}

func sliceArg[T any](kind C.ferry_arg_kind, slice []T) Arg {
	return Arg{kind: kind, element: typeOf[T](), count: len(slice), start: addressOf(slice), isSlice: true}
}

// In copies a slice to the device for one launch. The kernel's writes never reach the slice.
func In[T any](slice []T) Arg { return sliceArg(C.FERRY_ARG_IN, slice) }

// Out copies a slice back after one launch. What the kernel leaves unwritten is unspecified afterwards.
func Out[T any](slice []T) Arg { return sliceArg(C.FERRY_ARG_OUT, slice) }

// InOut copies a slice both ways.
func InOut[T any](slice []T) Arg { return sliceArg(C.FERRY_ARG_INOUT, slice) }

// Value passes the bytes of a struct, or of an array for a vector or a small constant table. Only the size is checked.
func Value[T any](value T) Arg {
	return Arg{kind: C.FERRY_ARG_VALUE, element: typeOf[T](), count: 1, start: addressOf([]T{value})}
}

// Local gives each block that many bytes for a local pointer.
func Local(bytes int) Arg { return Arg{kind: C.FERRY_ARG_LOCAL, count: bytes} }

// Null is an absent buffer, which the kernel sees as a null pointer.
func Null() Arg { return Arg{kind: C.FERRY_ARG_NULL} }

// AnyBuffer is a *Buffer of any element type.
type AnyBuffer interface {
	arg(kind C.ferry_arg_kind) Arg
}

func (b *Buffer[T]) arg(kind C.ferry_arg_kind) Arg {
	b = orZero(b)
	return Arg{kind: kind, element: typeOf[T](), count: b.length, start: b.start, isBuffer: true, life: b.life}
}

// In says that a kernel only reads the buffer. Pinned memory needs this, Out or InOut, and is then copied as a slice
// is, but with no wait. Managed memory moves less with them.
func (b *Buffer[T]) In() Arg { return b.arg(C.FERRY_ARG_IN) }

// Out says that a kernel writes all of the buffer, and does not read it.
func (b *Buffer[T]) Out() Arg { return b.arg(C.FERRY_ARG_OUT) }

// InOut says that a kernel reads and writes the buffer, and nothing else of the one that it is a slice of.
func (b *Buffer[T]) InOut() Arg { return b.arg(C.FERRY_ARG_INOUT) }

func (a Arg) bytes() int {
	if a.element == nil {
		return 0
	}
	return a.count * int(a.element.Size())
}

// slicesIn returns the addresses that are Go's memory.
func slicesIn(args []Arg) (starts []*C.char) {
	for _, arg := range args {
		if arg.isSlice {
			starts = append(starts, arg.start)
		}
	}
	return starts
}
