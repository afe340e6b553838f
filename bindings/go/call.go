package ferry

// #include <ferry.h>
// #include <stdlib.h>
import "C"

import (
	"fmt"
	"runtime"
	"strings"
	"sync"
	"unsafe"
)

// A call is one use of the API, from begin to end. It stays on one thread, since C keeps its last error for each thread.
// It keeps its first error, so a function can make all its checks and then test err once, before it calls C.
type call struct {
	site    C.ferry_site
	err     error
	held    []*lifetime
	strings []*C.char
}

// sites maps a program counter to its C.ferry_site. The names are never freed, as queued work and traces quote them.
var sites sync.Map

// begin must be called directly by an exported function, whose caller it takes for the site.
func begin() *call {
	var counter [1]uintptr
	runtime.Callers(3, counter[:])
	site, known := sites.Load(counter[0])
	if !known {
		frame, _ := runtime.CallersFrames([]uintptr{counter[0]}).Next()
		site, _ = sites.LoadOrStore(counter[0], C.ferry_site{file: C.CString(frame.File), line: C.int(frame.Line)})
	}
	runtime.LockOSThread()
	return &call{site: site.(C.ferry_site)}
}

func (c *call) end() {
	for _, text := range c.strings {
		C.free(unsafe.Pointer(text))
	}
	for _, held := range c.held {
		held.users.Done()
	}
	runtime.UnlockOSThread()
}

func (c *call) keep(err error) {
	if c.err == nil {
		c.err = err
	}
}

func (c *call) fail(status Status, format string, values ...any) {
	place := fmt.Sprintf("%s:%d: ", C.GoString(c.site.file), c.site.line)
	c.keep(&failure{status: status, text: place + fmt.Sprintf(format, values...)})
}

// succeeded takes over C's error unless ok, and reports whether the call is still free of errors.
func (c *call) succeeded(ok bool) bool {
	if !ok {
		c.keep(&failure{status: Status(C.ferry_last_status()), text: C.GoString(C.ferry_last_error())})
	}
	return c.err == nil
}

func (c *call) check(status C.ferry_status) bool {
	return c.succeeded(status == C.FERRY_OK)
}

// text returns a C string that lasts for the call, or nil for an empty one.
func (c *call) text(what, text string) *C.char {
	if text == "" {
		return nil
	}
	return c.requiredText(what, text)
}

// requiredText never returns nil, for which C would quote the thread's earlier error: perhaps another goroutine's.
func (c *call) requiredText(what, text string) *C.char {
	if at := strings.IndexByte(text, 0); at >= 0 {
		c.fail(ErrInvalid, "%s has a zero byte at offset %d", what, at)
	}
	copied := C.CString(text)
	c.strings = append(c.strings, copied)
	return copied
}

// sizeOrZero is for an option whose 0 would stand for a larger default.
func (c *call) sizeOrZero(what string, n int) C.size_t {
	if n == 0 {
		return C.FERRY_ZERO
	}
	return c.size(what, n)
}

func (c *call) size(what string, n int) C.size_t {
	if n < 0 {
		c.fail(ErrInvalid, "%s is negative: %d", what, n)
	}
	return C.size_t(n)
}
