package ferry

// #include <ferry.h>
//
// /* cgo allows no Go pointer in memory that Go passes or fills, so the addresses travel beside the arguments, by value. */
// typedef struct {
//     char *of[FERRY_MAX_ARGUMENTS];
// } addresses;
//
// /* C may use Go's memory only until this returns, so the wait cannot be a call of its own. */
// static ferry_status launch(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
//                            const ferry_arg *given, addresses starts, size_t count, bool must_wait)
// {
//     ferry_arg args[FERRY_MAX_ARGUMENTS];
//     for (size_t i = 0; i < count; i++) {
//         args[i] = given[i];
//         if (starts.of[i])
//             args[i].as.pointer = starts.of[i];
//     }
//     const ferry_status status = ferry_launch_args_at(site, stream, kernel, grid, args, count);
//     return must_wait ? ferry_wait_at(site, stream) : status;
// }
import "C"

import (
	"reflect"
	"strconv"
	"unsafe"
)

// Launch queues a kernel. An argument is a number, a *Buffer or an Arg, and is checked against the kernel's signature.
// If one is a slice, from In, Out or InOut, Launch also waits for the stream.
func (s *Stream) Launch(kernel *Kernel, grid Grid, args ...any) error {
	c := begin()
	defer c.end()
	c.hold("the kernel's program", orZero(kernel).program)
	if grid.mistake != "" {
		c.fail(ErrInvalid, "%s", grid.mistake)
	}
	if len(args) > C.FERRY_MAX_ARGUMENTS {
		c.fail(ErrLimit, "a launch takes at most %d arguments, and has %d", C.FERRY_MAX_ARGUMENTS, len(args))
		args = nil
	}
	given := make([]C.ferry_arg, len(args)+1) // never empty, so that it has an address
	var starts C.addresses
	mustWait := false
	for i, value := range args {
		if buffer, ok := value.(anyBuffer); ok {
			value = buffer.arg(C.FERRY_ARG_POINTER)
		}
		if arg, ok := value.(Arg); ok {
			given[i], starts.of[i] = c.memoryArg(i, arg), arg.start
			mustWait = mustWait || arg.mustWait
		} else {
			given[i] = c.numberArg(i, value)
		}
	}
	return c.submit(s, func() C.ferry_status {
		return C.launch(c.site, s.handle, kernel.handle, grid.shape, &given[0], starts, C.size_t(len(args)), C.bool(mustWait))
	})
}

func (c *call) memoryArg(index int, arg Arg) C.ferry_arg {
	what := "argument " + strconv.Itoa(index+1)
	if arg.isBuffer {
		c.hold(what, arg.life)
	}
	made := C.ferry_arg{kind: arg.kind, element_bytes: 1, count: c.size(what, arg.count)}
	if arg.element != nil {
		made._type, made.element_bytes = c.element(arg.element), C.size_t(arg.element.Size())
	}
	return made
}

func (c *call) numberArg(index int, value any) C.ferry_arg {
	made := C.ferry_arg{element_bytes: 8, count: 1}
	union := unsafe.Pointer(&made.as)
	switch number := reflect.ValueOf(value); {
	case number.CanInt():
		made.kind, made._type, *(*int64)(union) = C.FERRY_ARG_SIGNED, C.FERRY_I64, number.Int()
	case number.CanUint():
		made.kind, made._type, *(*uint64)(union) = C.FERRY_ARG_UNSIGNED, C.FERRY_U64, number.Uint()
	case number.CanFloat():
		made.kind, made._type, *(*float64)(union) = C.FERRY_ARG_REAL, C.FERRY_F64, number.Float()
	case number.Kind() == reflect.Bool:
		made.kind, made._type = C.FERRY_ARG_UNSIGNED, C.FERRY_U64
		if number.Bool() {
			*(*uint64)(union) = 1
		}
	case number.Kind() == reflect.Slice:
		c.fail(ErrInvalid, "argument %d is a %T. Say which way it travels, with ferry.In, Out or InOut.", index+1, value)
	default:
		c.fail(ErrInvalid, "argument %d is a %T. Pass a number, a *Buffer, or ferry.Value of a struct or an array.",
			index+1, value)
	}
	return made
}
