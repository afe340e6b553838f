package ferry

// #include <ferry.h>
//
// /* These take char pointers for the reason that addressOf gives. */
// static ferry_status write_spread(ferry_site site, ferry_spread *spread, const char *from)
// {
//     return ferry_spread_write_at(site, spread, from);
// }
//
// static ferry_status read_spread(ferry_site site, ferry_spread *spread, char *to)
// {
//     return ferry_spread_read_at(site, spread, to);
// }
import "C"

import (
	"math"
	"reflect"
)

// A Spread is an array whose rows stay on a team's devices, one band on each.
type Spread[T any] struct {
	spread
}

type spread struct {
	life          *lifetime
	handle        *C.ferry_spread
	team          *Team
	element       reflect.Type
	rows, columns int
}

// AnySpread is a *Spread of any element type.
type AnySpread interface {
	untyped() spread
}

func (a *Spread[T]) untyped() spread {
	return orZero(a).spread
}

// NewSpread makes a spread array with unspecified contents. Each member also keeps a copy of the halo rows on either
// side of its band.
func NewSpread[T any](t *Team, rows, columns, halo int) (*Spread[T], error) {
	c := begin()
	defer c.end()
	c.element(typeOf[T]())
	rowBytes := product(columns, int(sizeOf[T]()))
	c.size("the number of columns", columns)
	options := C.ferry_spread_options{struct_size: C.sizeof_ferry_spread_options, rows: c.size("the number of rows", rows),
		row_bytes: C.size_t(rowBytes), halo: c.size("the halo", halo)}
	if product(rows, rowBytes) == math.MaxInt {
		c.fail(ErrLimit, "%d by %d elements have more bytes than an int can count", rows, columns)
	}
	var handle *C.ferry_spread
	if c.withTurn(t, func() {
		if c.err == nil {
			handle = C.ferry_spread_create_at(c.site, t.handle, &options)
			c.succeeded(handle != nil)
		}
	}) != nil {
		return nil, c.err
	}
	return &Spread[T]{spread{new(lifetime), handle, t, typeOf[T](), rows, columns}}, nil
}

// Upload waits for the team, then copies a slice to the whole array.
func (a *Spread[T]) Upload(from []T) error {
	c := begin()
	defer c.end()
	return c.copySpread(a.untyped(), len(from), func() { c.check(C.write_spread(c.site, a.handle, addressOf(from))) })
}

// Download waits for the team, then copies the whole array to a slice.
func (a *Spread[T]) Download(to []T) error {
	c := begin()
	defer c.end()
	return c.copySpread(a.untyped(), len(to), func() { c.check(C.read_spread(c.site, a.handle, addressOf(to))) })
}

func (c *call) copySpread(a spread, length int, command func()) error {
	if !c.hold("the spread array", a.life) {
		return c.err
	}
	if length != a.rows*a.columns {
		c.fail(ErrInvalid, "the spread array is %d by %d, and the slice has %d elements", a.rows, a.columns, length)
	}
	return c.afterSteps(a.team, command)
}

// Close frees the array. Steps that are already queued keep the memory.
func (a *Spread[T]) Close() error {
	c := begin()
	defer c.end()
	if !c.retire("the spread array", a.untyped().life) {
		return c.err
	}
	return c.withTurn(a.team, func() { C.ferry_spread_release(a.handle) })
}
