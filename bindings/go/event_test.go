package ferry_test

import (
	"context"
	"testing"

	"ferry"
)

func TestEventsOrderAndTimeStreams(t *testing.T) {
	r := newFixture(t, ferry.Options{Check: true})
	x, other := bufferOf[int32](r, 0, 0), r.fresh()
	start := must(r.s.Record())
	succeeds(t, ferry.Fill(r.s, x, 5))
	end := must(r.s.Record())
	succeeds(t, other.AfterEvent(end))
	equal(t, contents(other, x), []int32{5, 5})

	succeeds(t, end.Wait())
	succeeds(t, end.WaitContext(context.Background()))
	equal(t, must(end.Done()), true)
	equal(t, must(end.Since(start)) >= 0, true)

	succeeds(t, end.Close())
	for _, err := range []error{end.Wait(), errorOf(end.Done()), errorOf(start.Since(end)), other.AfterEvent(end), end.Close()} {
		fails(t, err, ferry.ErrClosed, "is closed")
	}
	fails(t, r.fresh().AfterEvent(nil), ferry.ErrInvalid, "the event is nil")
}
