package ferry

// #include <ferry.h>
import "C"

// Random says which numbers of Philox4x32-10 a call writes. They are the same on every device, but for the last bits of
// normal ones, and are not fit for secrets.
type Random struct {
	Seed     uint64
	Sequence uint64 // each is independent of the others
	First    uint64 // the place of out[0] in the sequence: how a call continues an earlier one
}

func (r Random) options() *C.ferry_random_options {
	return &C.ferry_random_options{struct_size: C.sizeof_ferry_random_options, seed: C.uint64_t(r.Seed),
		sequence: C.uint64_t(r.Sequence), first: C.uint64_t(r.First)}
}

// RandomBits queues the writing of integers with every bit random.
func RandomBits[T Integer](s *Stream, out *Buffer[T], from Random) error {
	c := begin()
	defer c.end()
	to := c.array("the destination", out)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_random_bits_at(c.site, s.handle, to.number, to.start, to.count(), from.options())
	})
}

// RandomBelow queues the writing of integers in [0, bound).
func RandomBelow[T Integer](s *Stream, out *Buffer[T], bound uint64, from Random) error {
	c := begin()
	defer c.end()
	to := c.array("the destination", out)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_random_below_at(c.site, s.handle, to.number, to.start, to.count(), C.uint64_t(bound), from.options())
	})
}

// RandomUniform queues the writing of numbers in [low, high).
func RandomUniform[T Floating](s *Stream, out *Buffer[T], low, high float64, from Random) error {
	c := begin()
	defer c.end()
	to := c.array("the destination", out)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_random_uniform_at(c.site, s.handle, to.number, to.start, to.count(), C.double(low), C.double(high),
			from.options())
	})
}

// RandomNormal queues the writing of normally distributed numbers.
func RandomNormal[T Floating](s *Stream, out *Buffer[T], mean, deviation float64, from Random) error {
	c := begin()
	defer c.end()
	to := c.array("the destination", out)
	return c.submit(s, func() C.ferry_status {
		return C.ferry_random_normal_at(c.site, s.handle, to.number, to.start, to.count(), C.double(mean), C.double(deviation),
			from.options())
	})
}
