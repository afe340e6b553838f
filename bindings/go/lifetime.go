package ferry

import "sync"

// A lifetime keeps a C object from being released while a call uses it, and from being used afterwards.
// Holding one never blocks, as a read lock could, so calls may hold several in any order.
type lifetime struct {
	device *lifetime // nil for a device's own
	lock   sync.Mutex
	closed bool
	users  sync.WaitGroup
}

// enter checks a lifetime and holds its device. If it returns true, the caller must unlock the lifetime.
func (c *call) enter(what string, l *lifetime) bool {
	if l == nil {
		c.fail(ErrInvalid, "%s is nil or a zero value. Check the error of the call that made it.", what)
		return false
	}
	if l.device != nil && !c.hold("the device of "+what, l.device) {
		return false
	}
	l.lock.Lock()
	if l.closed {
		l.lock.Unlock()
		c.fail(ErrClosed, "%s is closed", what)
		return false
	}
	return true
}

// hold keeps the object and its device open until the call ends, or fails the call.
func (c *call) hold(what string, l *lifetime) bool {
	if !c.enter(what, l) {
		return false
	}
	l.users.Add(1)
	l.lock.Unlock()
	c.held = append(c.held, l)
	return true
}

// retire refuses new users and waits for the present ones. If it returns true, the caller must release the object.
func (c *call) retire(what string, l *lifetime) bool {
	if !c.enter(what, l) {
		return false
	}
	l.closed = true
	l.lock.Unlock()
	l.users.Wait()
	return true
}

// close is like retire for what was only lent, and so needs no release.
func (l *lifetime) close() {
	l.lock.Lock()
	l.closed = true
	l.lock.Unlock()
	l.users.Wait()
}

// orZero lets a nil handle be refused as a zero one is, by its missing lifetime.
func orZero[T any](handle *T) *T {
	if handle == nil {
		return new(T)
	}
	return handle
}
