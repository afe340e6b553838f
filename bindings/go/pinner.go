package ferry

// #include "bridge.h"
//
// static void keep_pinned(const char *start, uintptr_t pinner)
// {
//     (void)start;
//     ferryGoPinned(pinner);
// }
import "C"

import (
	"runtime/cgo"
	"sync"
)

// A pinner lets C keep pointers to Go's memory, as runtime.Pinner does from Go 1.21 on.
//
// cgo pins an argument until its call returns. So one goroutine makes a call for each pointer, each inside the last, and
// returns from them only at unpin. That takes one thread, from the first pin on.
type pinner struct {
	lock   sync.Mutex
	pinned map[*C.char]bool
	next   chan *C.char
	inCall chan struct{}
	handle cgo.Handle
}

func (p *pinner) pin(start *C.char) {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.pinned == nil {
		p.pinned, p.next, p.inCall, p.handle = map[*C.char]bool{}, make(chan *C.char), make(chan struct{}), cgo.NewHandle(p)
		go func() {
			p.callForNext()
			p.handle.Delete()
		}()
	}
	if !p.pinned[start] {
		p.pinned[start] = true
		p.next <- start
		<-p.inCall
	}
}

func (p *pinner) callForNext() {
	if start, more := <-p.next; more {
		C.keep_pinned(start, C.uintptr_t(p.handle))
	}
}

func (p *pinner) stayInCall() {
	p.inCall <- struct{}{}
	p.callForNext()
}

func (p *pinner) holdsAny() bool {
	p.lock.Lock()
	defer p.lock.Unlock()
	return p.pinned != nil
}

// unpin ends the pinner's use.
func (p *pinner) unpin() {
	p.lock.Lock()
	defer p.lock.Unlock()
	if p.pinned != nil {
		close(p.next)
		p.pinned = nil
	}
}
