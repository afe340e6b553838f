package ferry

// #include <ferry.h>
import "C"

import (
	"context"
	"sync/atomic"
)

// A Stream runs its commands in order. Two streams have no order without After.
//
// As with bufio.Writer, the first failure is final: every later call on the stream returns it and queues nothing.
// To go on, make another stream. Goroutines that share a stream take turns, also for the calls that wait.
type Stream struct {
	life   *lifetime
	handle *C.ferry_stream
	device *Device // nil for a chunk's stream, which is lent to the work

	// C tracks by thread who has yet to see a failure, which says nothing about goroutines. So the failure is kept
	// here, and the turn stops a command from slipping in between C's clearing it and its arrival.
	turn chan struct{}
	err  error

	recording *recording          // guarded by the turn
	pipeline  atomic.Pointer[job] // the one that has the turn, if any
}

// NewStream makes a stream.
func (d *Device) NewStream() (*Stream, error) {
	c := begin()
	defer c.end()
	if !c.hold("the device", orZero(d).life) {
		return nil, c.err
	}
	handle := C.ferry_stream_create_at(c.site, d.handle)
	if !c.succeeded(handle != nil) {
		return nil, c.err
	}
	s := &Stream{life: &lifetime{device: d.life}, handle: handle, device: d, turn: make(chan struct{}, 1)}
	d.lock.Lock()
	defer d.lock.Unlock()
	d.streams = append(d.streams, s)
	return s, nil
}

func (c *call) holdStream(s *Stream) bool {
	return !c.isInPipelineOf(orZero(s)) && c.hold("the stream", orZero(s).life)
}

// submit runs a command unless the stream or the call has failed. The call's failure becomes the stream's.
func (c *call) submit(s *Stream, command func() C.ferry_status) error {
	refusal := c.err
	c.err = nil
	if !c.holdStream(s) {
		return c.err
	}
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	c.keep(s.err)
	c.keep(refusal)
	if c.err == nil {
		c.check(command())
	}
	s.err = c.err
	return c.err
}

// drain waits for a stream that no other call can be using.
func (c *call) drain(s *Stream) {
	c.keep(s.err)
	c.check(C.ferry_wait_at(c.site, s.handle))
}

// Wait waits for all that is queued, even after a failure, and returns the stream's failure.
func (s *Stream) Wait() error {
	c := begin()
	defer c.end()
	if !c.holdStream(s) {
		return c.err
	}
	s.turn <- struct{}{}
	defer func() { <-s.turn }()
	c.drain(s)
	s.err = c.err
	return c.err
}

const secondsBetweenChecks = 0.005

// WaitContext is like Wait, but returns the context's error if that comes first. The work goes on, as a kernel cannot
// be stopped, and the stream stays usable.
func (s *Stream) WaitContext(ctx context.Context) error {
	c := begin()
	defer c.end()
	if !c.holdStream(s) {
		return c.err
	}
	select {
	case s.turn <- struct{}{}:
		defer func() { <-s.turn }()
	case <-ctx.Done():
		return ctx.Err()
	}
	for ctx.Err() == nil {
		if status := C.ferry_wait_for_at(c.site, s.handle, secondsBetweenChecks); status != C.FERRY_PENDING {
			c.keep(s.err)
			c.check(status)
			s.err = c.err
			return c.err
		}
	}
	return ctx.Err()
}

// Close waits as Wait does, then releases the stream.
func (s *Stream) Close() error {
	c := begin()
	defer c.end()
	if orZero(s).life != nil && s.device == nil {
		c.fail(ErrInvalid, "a chunk's stream is only lent to the work, which cannot close it")
	}
	if c.err != nil || c.isInPipelineOf(orZero(s)) || !c.retire("the stream", orZero(s).life) {
		return c.err
	}
	c.drain(s)
	C.ferry_stream_release(s.handle)
	s.device.forget(s)
	return c.err
}

func (d *Device) forget(closed *Stream) {
	d.lock.Lock()
	defer d.lock.Unlock()
	for i, s := range d.streams {
		if s == closed {
			d.streams = append(d.streams[:i], d.streams[i+1:]...)
			return
		}
	}
}
