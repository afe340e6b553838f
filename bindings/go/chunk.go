package ferry

// #include <ferry.h>
import "C"

import (
	"reflect"
	"unsafe"
)

// A Chunk is the items from First up to First+Count, on a device. Its stream and buffers close when the Work returns.
type Chunk struct {
	Stream        *Stream // queue the work here
	First, Count  int
	Before, After int // the halo that an input has on either side: less than was asked for at the ends of the data
	Member        int // in a team, whose device this is

	job    *job
	arrays []*C.char
	result *C.char
	life   *lifetime
}

func (j *job) workOn(given *C.ferry_chunk) error {
	life := &lifetime{device: j.devices[given.member]}
	s := &Stream{life: life, handle: given.stream, turn: make(chan struct{}, 1), recording: j.recording}
	chunk := &Chunk{Stream: s, First: int(given.first), Count: int(given.count), Before: int(given.before),
		After: int(given.after), Member: int(given.member), job: j, result: (*C.char)(given.result), life: life}
	for _, start := range unsafe.Slice(given.arrays, len(j.arrays)) {
		chunk.arrays = append(chunk.arrays, (*C.char)(start))
	}
	err := func() error {
		defer life.close()
		return j.work(chunk)
	}()
	if err == nil {
		return s.err
	}
	return err
}

// ChunkArray returns the chunk's part of an array, by its place among the arrays. One that is only read has the halo too.
// If there is no such array of T, the chunk's stream fails.
func ChunkArray[T any](chunk *Chunk, index int) *Buffer[T] {
	c := begin()
	defer c.end()
	if chunk = orZero(chunk); index < 0 || index >= len(chunk.arrays) {
		c.fail(ErrInvalid, "the chunk has %d arrays, so none has the index %d", len(chunk.arrays), index)
		return chunkBuffer[T](c, chunk, nil, nil, 0)
	}
	described, items := chunk.job.arrays[index], chunk.Count
	if described.hasHalo {
		items += chunk.Before + chunk.After
	}
	return chunkBuffer[T](c, chunk, described.element, chunk.arrays[index], items*described.perItem)
}

// ChunkResult returns the buffer in which the work leaves the chunk's one value, for a team's Result.
// If there is no such result of T, the chunk's stream fails.
func ChunkResult[T Number](chunk *Chunk) *Buffer[T] {
	c := begin()
	defer c.end()
	if chunk = orZero(chunk); chunk.result == nil {
		c.fail(ErrInvalid, "the chunk has no result. Only a team's run or step with a Result gives it one.")
		return chunkBuffer[T](c, chunk, nil, nil, 0)
	}
	return chunkBuffer[T](c, chunk, chunk.job.result, chunk.result, 1)
}

func chunkBuffer[T any](c *call, chunk *Chunk, element reflect.Type, start *C.char, length int) *Buffer[T] {
	if element != typeOf[T]() {
		c.fail(ErrInvalid, "the chunk holds %v there, and not %v", element, typeOf[T]())
	}
	if c.err != nil {
		c.submit(chunk.Stream, nil)
		return nil
	}
	return &Buffer[T]{life: chunk.life, kind: DeviceMemory, start: start, length: length, isSlice: true}
}
