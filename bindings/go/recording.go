package ferry

// #include <ferry.h>
import "C"

import "sync"

// A recording is what C cannot know of a graph in the making: its slices, and the calls that Go refused.
type recording struct {
	pins *pinner

	lock    sync.Mutex
	streams []*Stream
	isOver  bool
	err     error
}

// borrow prepares a command that uses these slices, and reports whether it must wait. The caller has the turn.
func (s *Stream) borrow(slices ...*C.char) C.bool {
	if s.recording == nil {
		return len(slices) > 0
	}
	for _, start := range slices {
		s.recording.pins.pin(start)
	}
	return false
}

// join adds a stream whose turn the caller has.
func (r *recording) join(s *Stream) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if !r.isOver {
		s.recording, r.streams = r, append(r.streams, s)
	}
}

func (r *recording) spoil(err error) {
	r.lock.Lock()
	defer r.lock.Unlock()
	if r.err == nil {
		r.err = err
	}
}

// finish returns the first failure, and makes the streams good again, since nothing ran. It comes before C's end of the
// recording, so that a call which slips in between with a slice waits, and is refused.
func (r *recording) finish() error {
	r.lock.Lock()
	r.isOver = true
	r.lock.Unlock()
	for _, s := range r.streams {
		s.turn <- struct{}{}
		r.spoil(s.err)
		s.recording, s.err = nil, nil
		<-s.turn
	}
	r.lock.Lock()
	defer r.lock.Unlock()
	return r.err
}
