package ferry

// #include "bridge.h"
// #include <stdlib.h>
import "C"

import (
	"errors"
	"fmt"
	"reflect"
	"runtime/cgo"
	"runtime/debug"
	"strconv"
	"sync"
	"unsafe"
)

// Work queues the kernels for one chunk of a pipeline or a team, and does not wait for them. An error stops the whole
// run, and so does a failed call on the chunk's stream. A panic goes on in the goroutine that started the run.
type Work func(chunk *Chunk) error

// A job is the Go side of one call that calls back: a pipeline, or a team's run or step.
type job struct {
	work      Work
	devices   []*lifetime // of each member
	arrays    []jobArray  // in the order of a chunk's
	result    reflect.Type
	recording *recording

	thread   C.uintptr_t // that a pipeline runs on
	misuse   error       // a call on the pipeline's own stream from that thread
	source   Source
	hasEnded bool
	sink     Sink
	progress func(done int) error

	lock     sync.Mutex
	cause    error
	panicked any
	stack    []byte
}

type jobArray struct {
	element reflect.Type
	perItem int
	hasHalo bool
}

// addArrays describes the arrays to C, and returns their addresses.
func (c *call) addArrays(j *job, arrays []Arg, count int, to *[C.FERRY_MAX_ARRAYS]C.ferry_arg) (starts C.addresses) {
	if len(arrays) > len(to) {
		c.fail(ErrLimit, "there are %d arrays, and at most %d are allowed", len(arrays), len(to))
		return starts
	}
	if count == 0 && len(arrays) > 0 {
		count = arrays[0].count
	}
	for i, arg := range arrays {
		what := "array " + strconv.Itoa(i+1)
		if arg.kind != C.FERRY_ARG_IN && arg.kind != C.FERRY_ARG_OUT && arg.kind != C.FERRY_ARG_INOUT {
			c.fail(ErrInvalid, "%s is not from In, Out or InOut", what)
		}
		to[i], starts.of[i] = c.memoryArg(what, arg), arg.start
		j.arrays = append(j.arrays, jobArray{arg.element, arg.count / orDefault(count, 1), arg.kind == C.FERRY_ARG_IN})
	}
	return starts
}

func (c *call) requireWork(work Work) {
	if work == nil {
		c.fail(ErrInvalid, "Work is nil")
	}
}

// run makes the call to C. If a function of the user's made that fail, the error wraps theirs.
func (c *call) run(j *job, start func(user C.uintptr_t) C.ferry_status) {
	handle := cgo.NewHandle(j)
	defer handle.Delete()
	status := start(C.uintptr_t(handle))
	j.lock.Lock()
	defer j.lock.Unlock()
	if !c.check(status) {
		c.err.(*failure).cause = j.cause
	}
}

// resumePanic goes on with a panic that guard kept from unwinding C's frames.
func (j *job) resumePanic() {
	if j.panicked != nil {
		panic(fmt.Sprintf("%v\n\n%s", j.panicked, j.stack))
	}
}

// guard runs a function of the user's for C, perhaps on a thread of C's.
func (j *job) guard(function func() error) (status C.ferry_status) {
	defer func() {
		if value := recover(); value != nil {
			status = j.report(fmt.Errorf("panic: %v", value))
			j.lock.Lock()
			defer j.lock.Unlock()
			j.panicked, j.stack = value, debug.Stack()
		}
	}()
	if err := function(); err != nil {
		return j.report(err)
	}
	if j.misuse != nil {
		return j.report(j.misuse)
	}
	return C.FERRY_OK
}

// report keeps Ferry's own status, since a team must know that a device was lost.
func (j *job) report(err error) C.ferry_status {
	j.lock.Lock()
	defer j.lock.Unlock()
	if j.cause == nil {
		j.cause = err
	}
	var status Status
	if !errors.As(err, &status) || status <= C.FERRY_PENDING {
		status = ErrUser
	}
	text := C.CString(err.Error())
	defer C.free(unsafe.Pointer(text))
	return C.ferry_set_error_text_at(C.ferry_site{}, C.ferry_status(status), text)
}
