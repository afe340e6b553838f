package ferry

// #include <ferry.h>
import "C"

import (
	"reflect"
	"unsafe"
)

// An Input is a value that an expression sees by name. An expression is one expression of OpenCL C, and also sees the
// element's index as i. Each new text is compiled, so pass a number that changes as a Scalar. A call takes eight inputs.
type Input struct {
	name    string
	kind    C.ferry_input_kind
	buffer  AnyBuffer
	number  any
	stride  int
	member  string
	indices *int
}

// Array gives the expression element i of a buffer. All of a call's arrays have the same length.
func Array[T Element](name string, b *Buffer[T]) Input {
	return Input{name: name, kind: C.FERRY_INPUT_ARRAY, buffer: b}
}

// Scalar gives it a number, which keeps its type: a plain 2.0 makes the arithmetic double, and float32(2) does not.
func Scalar[T Real](name string, number T) Input {
	return Input{name: name, kind: C.FERRY_INPUT_SCALAR, number: number}
}

// ScalarFrom gives it the one element of a buffer, read in stream order: the result of an earlier call, with no wait.
func ScalarFrom[T Element](name string, b *Buffer[T]) Input {
	return Input{name: name, kind: C.FERRY_INPUT_SCALAR_FROM, buffer: b}
}

// Table gives it a buffer to index, as in x[column[i]]. An index outside it fails the stream's next wait.
func Table[T Element](name string, b *Buffer[T]) Input {
	return Input{name: name, kind: C.FERRY_INPUT_TABLE, buffer: b}
}

// Padded is like Table, but the value outside the buffer is 0, which suits a stencil.
func Padded[T Element](name string, b *Buffer[T]) Input {
	return Input{name: name, kind: C.FERRY_INPUT_PADDED, buffer: b}
}

// Strided is like Array for elements 0, stride, 2 stride and so on, such as a column of a matrix.
func Strided[T Element](name string, b *Buffer[T], stride int) Input {
	return Input{name: name, kind: C.FERRY_INPUT_STRIDED, buffer: b, stride: stride}
}

// Field is like Array for the named field of each struct in a buffer.
func Field[T any](name string, structs *Buffer[T], field string) Input {
	return Input{name: name, kind: C.FERRY_INPUT_STRIDED, buffer: structs, member: field}
}

// Indices gives the number of elements to a call that has no array to take it from.
func Indices(n int) Input {
	return Input{indices: &n}
}

// An inputSet is a call's inputs, and the length that they and its other arrays agree on.
type inputSet struct {
	all      [C.FERRY_MAX_INPUTS]C.ferry_input
	length   int
	lengthOf string // what gave the length; "" until something has
}

func (c *call) agree(set *inputSet, what string, length int) {
	if set.lengthOf == "" {
		set.length, set.lengthOf = length, what
	} else if length != set.length {
		c.fail(ErrInvalid, "%s has %d elements and %s has %d. Slice the longer one.", set.lengthOf, set.length, what, length)
	}
}

func (c *call) countOf(set *inputSet) C.size_t {
	if set.lengthOf == "" {
		c.fail(ErrInvalid, "no array says how many elements there are. Add ferry.Indices to the inputs.")
	}
	return c.size("the number of elements", set.length)
}

func (c *call) inputs(given []Input) *inputSet {
	set, used := new(inputSet), 0
	for _, input := range given {
		switch {
		case input.indices != nil:
			c.agree(set, "ferry.Indices", *input.indices)
		case used == len(set.all):
			c.fail(ErrLimit, "a call takes at most %d inputs", used)
		default:
			set.all[used] = c.input(set, input)
			used++
		}
	}
	return set
}

func (c *call) input(set *inputSet, input Input) C.ferry_input {
	what := "the input '" + input.name + "'"
	made := C.ferry_input{name: c.requiredText("an input's name", input.name), kind: input.kind}
	if input.kind == C.FERRY_INPUT_SCALAR {
		made._type, made.value = c.libraryType(reflect.TypeOf(input.number)), c.numberArg(what, input.number)
		return made
	}
	a, stride := c.array(what, input.buffer), C.size_t(1)
	switch input.kind {
	case C.FERRY_INPUT_ARRAY:
		c.agree(set, what, a.length)
	case C.FERRY_INPUT_SCALAR_FROM:
		c.arrayOf(what, input.buffer, 1)
	case C.FERRY_INPUT_STRIDED:
		a, stride = c.strided(what, a, input)
		c.agree(set, what, a.length)
	}
	made._type, made.value = a.number, C.ferry_arg_memory(C.FERRY_ARG_POINTER, a.start, a.number, stride, a.count())
	return made
}

// strided returns the elements that a Strided or a Field picks, and the bytes from one to the next.
func (c *call) strided(what string, whole array, input Input) (array, C.size_t) {
	if c.err != nil {
		return array{}, 0
	}
	element := input.buffer.arg(C.FERRY_ARG_POINTER).element
	if whole.number != C.FERRY_STRUCT && input.member == "" {
		bytes := product(int(element.Size()), input.stride)
		if input.stride < 1 {
			c.fail(ErrInvalid, "the stride of %s is %d, and must be at least 1", what, input.stride)
		} else if whole.length > 0 {
			whole.length = (whole.length-1)/input.stride + 1
		}
		return whole, C.size_t(bytes)
	}
	if element.Kind() == reflect.Struct {
		if field, found := element.FieldByName(input.member); found && len(field.Index) == 1 {
			return array{unsafe.Add(whole.start, field.Offset), c.libraryType(field.Type), whole.length}, C.size_t(element.Size())
		}
	}
	c.fail(ErrInvalid, "%s is in a %v, which has no field %q", what, element, input.member)
	return array{}, 0
}
