package ferry

// #include "bridge.h"
//
// static uintptr_t this_thread(void)
// {
//     static _Thread_local char place;
//     return (uintptr_t)&place;
// }
//
// static ferry_status produce(void *items, size_t *count, void *user)
// {
//     return ferryGoProduce(items, count, (uintptr_t)user);
// }
//
// static ferry_status consume(const void *items, size_t first, size_t count, void *user)
// {
//     return ferryGoConsume((void *)items, first, count, (uintptr_t)user);
// }
//
// static ferry_status progress(size_t done, void *user)
// {
//     return ferryGoProgress(done, (uintptr_t)user);
// }
//
// static ferry_status pipeline(ferry_site site, ferry_stream *stream, ferry_pipeline_options options, addresses starts,
//                              uintptr_t user, bool has_progress, bool must_wait)
// {
//     join_addresses(options.arrays, options.arrays, &starts, FERRY_MAX_ARRAYS);
//     options.user = (void *)user;
//     options.work = call_work;
//     options.produce = options.produced_bytes ? produce : NULL;
//     options.consume = options.consumed_bytes ? consume : NULL;
//     options.progress = has_progress ? progress : NULL;
//     const ferry_status status = ferry_pipeline_at(site, stream, &options);
//     return must_wait ? ferry_wait_at(site, stream) : status;
// }
import "C"

import (
	"fmt"
	"io"
	"reflect"
	"unsafe"
)

// A Pipeline is work over more data than the device holds, in chunks, with upload, kernels and download overlapped.
// An item is one element of each array, or one row if Count says how many rows they have.
type Pipeline struct {
	Work   Work
	Arrays []Arg // from In, Out and InOut, of slices or buffers
	Count  int   // of items; by default the first array's elements, or all that the source gives
	Halo   int   // the neighbours that an item needs on each side, from every array that is only read

	Source   Source               // its items come before the arrays in a chunk
	Sink     Sink                 // its items come after them
	Progress func(done int) error // told that the first items are complete; an error cancels the rest

	Chunk    int // the most items in a chunk; by default chosen by the size of the data and the free memory
	Multiple int // every chunk starts at a multiple of this many items
	Depth    int // the chunks on the device at once; by default 4, if they fit
}

// A Source gives a pipeline items that are in no array.
type Source struct {
	element reflect.Type
	read    func(items unsafe.Pointer, count int) (int, error)
}

// Produce makes a Source from a function with the contract of an io.Reader's Read, so that io.EOF ends the data.
func Produce[T any](read func(items []T) (int, error)) Source {
	return Source{typeOf[T](), func(items unsafe.Pointer, count int) (int, error) {
		return read(unsafe.Slice((*T)(items), count))
	}}
}

// A Sink takes a pipeline's output that is not kept.
type Sink struct {
	element reflect.Type
	write   func(items unsafe.Pointer, first, count int) error
}

// Consume makes a Sink from a function that gets each chunk's items in order, and must neither keep nor change them.
func Consume[T any](write func(first int, items []T) error) Sink {
	return Sink{typeOf[T](), func(items unsafe.Pointer, first, count int) error {
		return write(first, unsafe.Slice((*T)(items), count))
	}}
}

// RunPipeline queues a pipeline as one command of the stream. If an array is a slice, it also waits for the stream.
//
// The pipeline's functions run on the calling goroutine, before the call returns, and may not use s: the work has
// its chunk's stream. Any failure, theirs too, fails s.
func (s *Stream) RunPipeline(p Pipeline) error {
	c := begin()
	defer c.end()
	c.requireWork(p.Work)
	j := &job{work: p.Work, source: p.Source, sink: p.Sink, progress: p.Progress}
	defer j.resumePanic()
	options := C.ferry_pipeline_options{struct_size: C.sizeof_ferry_pipeline_options, count: c.size("the count", p.Count),
		halo: c.size("the halo", p.Halo), chunk: c.size("the chunk", p.Chunk), multiple: c.size("the multiple", p.Multiple)}
	if options.depth = C.uint(c.size("the depth", p.Depth)); p.Depth > C.FERRY_MAX_PIPELINE_DEPTH {
		c.fail(ErrLimit, "the depth is %d, and at most %d is allowed", p.Depth, C.FERRY_MAX_PIPELINE_DEPTH)
	}
	options.produced_bytes = c.addStreamed(j, p.Source.element, true)
	starts := c.addArrays(j, p.Arrays, p.Count, &options.arrays)
	options.consumed_bytes = c.addStreamed(j, p.Sink.element, false)
	return c.submit(s, func() C.ferry_status {
		j.devices, j.recording = []*lifetime{s.life.device}, s.recording
		j.thread = C.this_thread()
		s.pipeline.Store(j)
		defer s.pipeline.Store(nil)
		mustWait := s.borrow(slicesIn(p.Arrays)...)
		c.run(j, func(user C.uintptr_t) C.ferry_status {
			return C.pipeline(c.site, s.handle, options, starts, user, p.Progress != nil, mustWait)
		})
		return C.FERRY_OK // run has kept the failure
	})
}

// isInPipelineOf refuses a call on a stream from its own pipeline's functions, which would wait for its turn for ever.
// Calls keep to their threads, so the thread stands for the goroutine.
func (c *call) isInPipelineOf(s *Stream) bool {
	j := s.pipeline.Load()
	if j == nil || j.thread != C.this_thread() {
		return false
	}
	c.fail(ErrInvalid, "this stream is running the pipeline. Queue the work on the chunk's Stream.")
	j.misuse = c.err
	return true
}

// addStreamed adds the items of a source or a sink, and returns the bytes in one, or 0 if there is none.
func (c *call) addStreamed(j *job, element reflect.Type, hasHalo bool) C.size_t {
	if element == nil {
		return 0
	}
	c.element(element)
	j.arrays = append(j.arrays, jobArray{element, 1, hasHalo})
	return C.size_t(element.Size())
}

// produce gives C no items only at the end, whereas a Reader may do so at any time.
func (j *job) produce(items unsafe.Pointer, count *C.size_t) error {
	const mostEmptyReads = 100 // as in bufio
	room := int(*count)
	*count = 0
	for try := 0; try < mostEmptyReads && !j.hasEnded; try++ {
		n, err := j.source.read(items, room)
		j.hasEnded = err == io.EOF
		switch {
		case err != nil && !j.hasEnded:
			return err
		case n < 0 || n > room:
			return fmt.Errorf("the source gave %d items, with room for %d", n, room)
		case n > 0:
			*count = C.size_t(n)
			return nil
		}
	}
	if !j.hasEnded {
		return io.ErrNoProgress
	}
	return nil
}
