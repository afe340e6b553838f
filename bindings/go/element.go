package ferry

// #include <ferry.h>
//
// static char *no_elements(void)
// {
//     static long double place;
//     return (char *)&place;
// }
import "C"

import (
	"reflect"
	"strconv"
	"unsafe"
)

var numberTypes = map[reflect.Kind]C.ferry_type{
	reflect.Int8: C.FERRY_I8, reflect.Uint8: C.FERRY_U8,
	reflect.Int16: C.FERRY_I16, reflect.Uint16: C.FERRY_U16,
	reflect.Int32: C.FERRY_I32, reflect.Uint32: C.FERRY_U32,
	reflect.Int64: C.FERRY_I64, reflect.Uint64: C.FERRY_U64,
	reflect.Int: byWordSize(C.FERRY_I32, C.FERRY_I64), reflect.Uint: byWordSize(C.FERRY_U32, C.FERRY_U64),
	reflect.Float32: C.FERRY_F32, reflect.Float64: C.FERRY_F64,
	reflect.Bool: C.FERRY_U8,
}

func byWordSize(narrow, wide C.ferry_type) C.ferry_type {
	if strconv.IntSize == 32 {
		return narrow
	}
	return wide
}

func typeOf[T any]() reflect.Type {
	return reflect.TypeOf((*T)(nil)).Elem()
}

// element returns the type that C knows t as. It refuses pointers, which a device could overwrite unknown to the
// garbage collector.
func (c *call) element(t reflect.Type) C.ferry_type {
	if number, ok := numberTypes[t.Kind()]; ok {
		return number
	}
	if half, ok := halfTypes[t]; ok {
		return half
	}
	if !isPlain(t) || t.Size() == 0 {
		c.fail(ErrInvalid, "a device cannot hold a %v. Use numbers, or arrays and structs of them.", t)
	}
	return C.FERRY_STRUCT
}

func isPlain(t reflect.Type) bool {
	switch t.Kind() {
	case reflect.Array:
		return isPlain(t.Elem())
	case reflect.Struct:
		for i := 0; i < t.NumField(); i++ {
			if !isPlain(t.Field(i).Type) {
				return false
			}
		}
		return true
	case reflect.Complex64, reflect.Complex128:
		return true
	}
	_, isNumber := numberTypes[t.Kind()]
	return isNumber
}

// C takes a null pointer for a failed allocation.
var noElements = C.no_elements()

// addressOf returns a *C.char since, for an unsafe.Pointer, cgo would check the whole object that the slice is part of,
// and panic for an array in a struct that also has pointers.
func addressOf[T any](slice []T) *C.char {
	if len(slice) == 0 {
		return noElements
	}
	return (*C.char)(unsafe.Pointer(&slice[0]))
}
