package ferry

// #include <ferry.h>
import "C"

import "reflect"

// Integer is any of Go's integer types but uintptr.
type Integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64
}

// Number is an integer, a float32 or a float64.
type Number interface {
	Integer | ~float32 | ~float64
}

// Half is a 16-bit floating-point number. Any device computes with it, as a float32.
type Half interface {
	Float16 | BFloat16
}

// Complex is a complex number. An expression sees it as a struct, for cadd, cmul, cabs and the like.
type Complex interface {
	~complex64 | ~complex128
}

// Real is an element that has an order.
type Real interface {
	Number | Half
}

// Floating is an element that is not an integer.
type Floating interface {
	~float32 | ~float64 | Half | Complex
}

// Element is what the kernel library works on.
type Element interface {
	Real | Complex
}

// Float16 is IEEE 754's binary16, with 11 significant bits, up to 65504. A kernel takes it as half or ushort.
type Float16 struct{ Bits uint16 }

// BFloat16 is the upper half of a float32, so its range with 8 significant bits. A kernel takes it as ushort.
type BFloat16 struct{ Bits uint16 }

// ToFloat16 returns the nearest value, with ties to even. What is too large becomes an infinity.
func ToFloat16(value float64) Float16 { return Float16{uint16(C.ferry_to_f16(C.double(value)).bits)} }

// ToBFloat16 rounds as ToFloat16 does.
func ToBFloat16(value float64) BFloat16 {
	return BFloat16{uint16(C.ferry_to_bf16(C.double(value)).bits)}
}

// Float32 returns the same value, exactly.
func (h Float16) Float32() float32 { return float32(C.ferry_from_f16(C.ferry_f16{C.uint16_t(h.Bits)})) }

// Float32 returns the same value, exactly.
func (h BFloat16) Float32() float32 {
	return float32(C.ferry_from_bf16(C.ferry_bf16{C.uint16_t(h.Bits)}))
}

var halfTypes = map[reflect.Type]C.ferry_type{typeOf[Float16](): C.FERRY_F16, typeOf[BFloat16](): C.FERRY_BF16}

// libraryType is like element, but names the complex types, which a launch takes as structs.
func (c *call) libraryType(t reflect.Type) C.ferry_type {
	switch t.Kind() {
	case reflect.Complex64:
		return C.FERRY_COMPLEX_F32
	case reflect.Complex128:
		return C.FERRY_COMPLEX_F64
	}
	return c.element(t)
}
