package ferry

// #include "bridge.h"
import "C"

// The functions that C calls. cgo allows a file that exports them no C of its own.

import (
	"runtime/cgo"
	"unsafe"
)

func jobOf(user C.uintptr_t) *job {
	return cgo.Handle(user).Value().(*job)
}

//export ferryGoWork
func ferryGoWork(chunk *C.ferry_chunk, user C.uintptr_t) C.ferry_status {
	j := jobOf(user)
	return j.guard(func() error { return j.workOn(chunk) })
}

//export ferryGoProduce
func ferryGoProduce(items unsafe.Pointer, count *C.size_t, user C.uintptr_t) C.ferry_status {
	j := jobOf(user)
	return j.guard(func() error { return j.produce(items, count) })
}

//export ferryGoConsume
func ferryGoConsume(items unsafe.Pointer, first, count C.size_t, user C.uintptr_t) C.ferry_status {
	j := jobOf(user)
	return j.guard(func() error { return j.sink.write(items, int(first), int(count)) })
}

//export ferryGoProgress
func ferryGoProgress(done C.size_t, user C.uintptr_t) C.ferry_status {
	j := jobOf(user)
	return j.guard(func() error { return j.progress(int(done)) })
}

//export ferryGoPinned
func ferryGoPinned(user C.uintptr_t) {
	cgo.Handle(user).Value().(*pinner).stayInCall()
}
