package ferry

// #include <ferry.h>
import "C"

import "sync"

// A Graph is calls that were recorded once, with neighbouring maps and reductions fused, to be replayed many times.
type Graph struct {
	life   *lifetime
	handle *C.ferry_graph
	device *Device
	pins   *pinner
	info   GraphInfo

	lock    sync.Mutex
	refusal error // of a Set, for the next replay
}

// GraphInfo says what planning made of the calls.
type GraphInfo struct {
	RecordedLaunches int    // kernels, fills and copies, as the calls queued them
	Launches         int    // the same in one pass of the plan
	ScratchBytes     int    // the memory that the graph owns
	Plan             string // a line for each command, with the calls that it stands for
}

// RecordGraph runs a function, during which every goroutine's calls on the stream are checked and recorded, and do not
// run. Another stream joins the recording when it waits for this one, through After or AfterEvent.
//
// Calls with slices do not wait here. The graph pins the slices until it is closed, and each replay reads and writes
// them. A wait is refused, and so is Sum. The function must not close the stream or its device.
//
// If the function or any recorded call fails, RecordGraph returns that error, and the streams are as they were before.
func (s *Stream) RecordGraph(calls func() error) (*Graph, error) {
	c := begin()
	defer c.end()
	if calls == nil {
		c.fail(ErrInvalid, "the function to record is nil")
	} else if orZero(s).life != nil && s.device == nil {
		c.fail(ErrInvalid, "a chunk's stream cannot record a graph. Record the whole pipeline.")
	}
	r := &recording{pins: new(pinner)}
	if c.submit(s, func() C.ferry_status {
		status := C.ferry_graph_begin_at(c.site, s.handle)
		if status == C.FERRY_OK {
			r.join(s)
		}
		return status
	}) != nil {
		return nil, c.err
	}
	handle := c.recordCalls(s, r, calls)
	if handle == nil {
		return nil, c.err
	}
	s.device.lock.Lock()
	defer s.device.lock.Unlock()
	s.device.pinners[r.pins] = true
	info := C.ferry_graph_describe_at(c.site, handle)
	return &Graph{life: &lifetime{device: s.device.life}, handle: handle, device: s.device, pins: r.pins,
		info: GraphInfo{int(info.recorded_launches), int(info.launches), int(info.scratch_bytes), C.GoString(info.plan)}}, nil
}

// recordCalls ends the recording even if the function panics.
func (c *call) recordCalls(s *Stream, r *recording, calls func() error) (handle *C.ferry_graph) {
	returned := false
	defer func() {
		c.keep(r.finish())
		handle = C.ferry_graph_end_at(c.site, s.handle)
		if !c.succeeded(handle != nil) || !returned {
			C.ferry_graph_release(handle)
			r.pins.unpin()
			handle = nil
		}
	}()
	c.keep(calls())
	returned = true
	return
}

// Replay queues a graph so many times, on any stream of its device. If the graph has slices, it also waits.
// It fails if a Buffer that the graph uses has been closed.
func (s *Stream) Replay(g *Graph, times int) error {
	c := begin()
	defer c.end()
	count := c.size("the number of replays", times)
	return c.replay(s, g, func() C.ferry_status { return C.ferry_replay_at(c.site, s.handle, g.handle, count) })
}

// ReplayWhile is like Replay, but stops before a pass if the one element of flag is 0. The graph usually writes it.
func (s *Stream) ReplayWhile(g *Graph, flag *Buffer[uint32], atMost int) error {
	c := begin()
	defer c.end()
	word, count := (*C.uint32_t)(c.arrayOf("the flag", flag, 1).start), c.size("the most replays", atMost)
	return c.replay(s, g, func() C.ferry_status { return C.ferry_replay_while_at(c.site, s.handle, g.handle, word, count) })
}

func (c *call) replay(s *Stream, g *Graph, queue func() C.ferry_status) error {
	if c.hold("the graph", orZero(g).life) {
		g.lock.Lock()
		c.keep(g.refusal)
		g.refusal = nil
		g.lock.Unlock()
	}
	return c.submit(s, func() C.ferry_status {
		status := queue()
		if g.pins.holdsAny() {
			return C.ferry_wait_at(c.site, s.handle)
		}
		return status
	})
}

// Set changes a number for later replays: every kernel parameter and Scalar of that name, or with "kernel.parameter"
// those of one kernel. If it fails, so does the next replay.
func (g *Graph) Set(name string, number any) error {
	c := begin()
	defer c.end()
	if !c.hold("the graph", orZero(g).life) {
		return c.err
	}
	text, value := c.requiredText("the number's name", name), c.numberArg("the number", number)
	if c.err == nil {
		c.check(C.ferry_graph_set_at(c.site, g.handle, text, value))
		return c.err
	}
	g.lock.Lock()
	defer g.lock.Unlock()
	g.refusal = c.err
	return c.err
}

// Info describes the graph, also after Close.
func (g *Graph) Info() GraphInfo {
	return orZero(g).info
}

// Close releases the graph and unpins its slices. Replays that are already queued still run.
func (g *Graph) Close() error {
	c := begin()
	defer c.end()
	if !c.retire("the graph", orZero(g).life) {
		return c.err
	}
	C.ferry_graph_release(g.handle)
	g.pins.unpin()
	g.device.lock.Lock()
	defer g.device.lock.Unlock()
	delete(g.device.pinners, g.pins)
	return nil
}
