package ferry

// #include "bridge.h"
//
// /* C may use Go's memory only until this returns, so the wait cannot be a call of its own. */
// static ferry_status launch(ferry_site site, ferry_stream *stream, ferry_kernel *kernel, ferry_grid grid,
//                            const ferry_arg *given, addresses starts, size_t count, bool must_wait)
// {
//     ferry_arg args[FERRY_MAX_ARGUMENTS];
//     join_addresses(args, given, &starts, count);
//     const ferry_status status = ferry_launch_args_at(site, stream, kernel, grid, args, count);
//     return must_wait ? ferry_wait_at(site, stream) : status;
// }
import "C"

import (
	"reflect"
	"strconv"
	"unsafe"
)

// Launch queues a kernel. An argument is a number, a *Buffer, an *Image or an Arg, and is checked against the
// kernel's signature. If one is a slice, from In, Out or InOut, Launch also waits for the stream.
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
	var slices []*C.char
	for i, value := range args {
		what := "argument " + strconv.Itoa(i+1)
		if buffer, ok := value.(AnyBuffer); ok {
			value = buffer.arg(C.FERRY_ARG_POINTER)
		}
		switch value := value.(type) {
		case Arg:
			given[i], starts.of[i] = c.memoryArg(what, value), value.start
			if value.isSlice {
				slices = append(slices, value.start)
			}
		case *Image:
			c.hold(what, orZero(value).life)
			given[i], starts.of[i] = C.ferry_arg{kind: C.FERRY_ARG_IMAGE}, orZero(value).address()
		default:
			given[i] = c.numberArg(what, value)
		}
	}
	return c.submit(s, func() C.ferry_status {
		return C.launch(c.site, s.handle, kernel.handle, grid.shape, &given[0], starts, C.size_t(len(args)), s.borrow(slices...))
	})
}

func (c *call) memoryArg(what string, arg Arg) C.ferry_arg {
	if arg.kind == C.FERRY_ARG_SAMPLER {
		return C.ferry_sampler(C.uint(arg.sampling))
	}
	if arg.isBuffer {
		c.hold(what, arg.life)
	}
	made := C.ferry_arg{kind: arg.kind, element_bytes: 1, count: c.size(what, arg.count)}
	if arg.element != nil {
		made._type, made.element_bytes = c.element(arg.element), C.size_t(arg.element.Size())
	}
	return made
}

func (c *call) numberArg(what string, value any) C.ferry_arg {
	made := C.ferry_arg{element_bytes: 8, count: 1}
	union := unsafe.Pointer(&made.as)
	if half, ok := value.(interface{ Float32() float32 }); ok && halfTypes[reflect.TypeOf(value)] != 0 {
		value = half.Float32()
	}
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
		c.fail(ErrInvalid, "%s is a %T. Say which way it travels, with ferry.In, Out or InOut.", what, value)
	default:
		c.fail(ErrInvalid, "%s is a %T. Pass a number, a *Buffer, or ferry.Value of a struct or an array.", what, value)
	}
	return made
}
