package ferry

// #include <ferry.h>
import "C"

import (
	"context"
	"time"
)

// An Event happens when its stream has finished all that was queued before it. If the stream has failed by then, the
// event carries that failure to all who wait for it.
type Event struct {
	life      *lifetime
	handle    *C.ferry_event
	recording *recording // that it was made in, if any
}

// Record makes an event at the present end of the stream.
func (s *Stream) Record() (*Event, error) {
	c := begin()
	defer c.end()
	e := c.record(s)
	return e, c.err
}

func (c *call) record(s *Stream) (e *Event) {
	c.submit(s, func() C.ferry_status {
		handle := C.ferry_record_at(c.site, s.handle)
		if handle == nil {
			return C.ferry_last_status()
		}
		e = &Event{&lifetime{device: s.life.device}, handle, s.recording}
		return C.FERRY_OK
	})
	return e
}

// AfterEvent makes later commands of s wait for an event, which may be another device's and may be closed at once.
func (s *Stream) AfterEvent(e *Event) error {
	c := begin()
	defer c.end()
	c.hold("the event", orZero(e).life)
	return c.follow(s, orZero(e))
}

// After makes later commands of s wait for all that is now queued on other, which may be another device's.
// It does not wait for that work itself. If other fails by then, so does s.
func (s *Stream) After(other *Stream) error {
	c := begin()
	defer c.end()
	e := orZero(c.record(other))
	defer C.ferry_event_release(e.handle)
	return c.follow(s, e)
}

func (c *call) follow(s *Stream, e *Event) error {
	err := c.submit(s, func() C.ferry_status {
		status := C.ferry_after_at(c.site, s.handle, e.handle)
		if status == C.FERRY_OK && e.recording != nil && s.recording == nil {
			e.recording.join(s)
		}
		return status
	})
	if e.recording != nil {
		e.recording.spoil(err) // or the graph would lack that stream's commands
	}
	return err
}

// Wait waits for the event.
func (e *Event) Wait() error {
	c := begin()
	defer c.end()
	if c.hold("the event", orZero(e).life) {
		c.check(C.ferry_event_wait_at(c.site, e.handle))
	}
	return c.err
}

// WaitContext is like Wait, but returns the context's error if that comes first.
func (e *Event) WaitContext(ctx context.Context) error {
	c := begin()
	defer c.end()
	if !c.hold("the event", orZero(e).life) {
		return c.err
	}
	for ctx.Err() == nil {
		if c.happens(e, secondsBetweenChecks) {
			return c.err
		}
	}
	return ctx.Err()
}

// Done reports whether the event has happened, and does not wait.
func (e *Event) Done() (bool, error) {
	c := begin()
	defer c.end()
	done := c.hold("the event", orZero(e).life) && c.happens(e, 0)
	return done, c.err
}

func (c *call) happens(e *Event, seconds C.double) bool {
	status := C.ferry_event_wait_for_at(c.site, e.handle, seconds)
	if status != C.FERRY_PENDING {
		c.check(status)
	}
	return status != C.FERRY_PENDING
}

// Since waits for two events of one device, and returns the time from start to e by the device's clock.
func (e *Event) Since(start *Event) (time.Duration, error) {
	c := begin()
	defer c.end()
	var seconds C.double
	if c.hold("the event", orZero(e).life) && c.hold("the start", orZero(start).life) {
		c.check(C.ferry_elapsed_at(c.site, start.handle, e.handle, &seconds))
	}
	return duration(seconds), c.err
}

func duration(seconds C.double) time.Duration {
	return time.Duration(float64(seconds) * float64(time.Second))
}

// Close releases the event. Streams that wait for it go on waiting.
func (e *Event) Close() error {
	c := begin()
	defer c.end()
	if c.retire("the event", orZero(e).life) {
		C.ferry_event_release(e.handle)
	}
	return c.err
}
