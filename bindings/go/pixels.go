package ferry

// #include <ferry.h>
//
// /* An end may be Go's memory, so the two travel beside the options. */
// static ferry_status copy_pixels(ferry_site site, ferry_stream *stream, ferry_copy_pixels_options options, char *to,
//                                 const char *from, bool must_wait)
// {
//     options.to = to;
//     options.from = from;
//     const ferry_status status = ferry_copy_pixels_at(site, stream, &options);
//     return must_wait ? ferry_wait_at(site, stream) : status;
// }
import "C"

// UploadImage copies a slice to a whole image of the same size in bytes, in stream order, and waits for that.
func UploadImage[T any](s *Stream, to *Image, from []T) error {
	c := begin()
	defer c.end()
	return c.copySlice(s, orZero(to).address(), addressOf(from), addressOf(from), c.wholeImage(to, In(from)))
}

// DownloadImage copies a whole image to a slice of the same size in bytes, in stream order, and waits for that.
func DownloadImage[T any](s *Stream, to []T, from *Image) error {
	c := begin()
	defer c.end()
	return c.copySlice(s, addressOf(to), orZero(from).address(), addressOf(to), c.wholeImage(from, Out(to)))
}

func (c *call) wholeImage(image *Image, slice Arg) C.size_t {
	c.hold("the image", orZero(image).life)
	c.element(slice.element)
	if slice.bytes() != image.Info().Bytes {
		c.fail(ErrInvalid, "the image has %d bytes and the slice has %d", image.Info().Bytes, slice.bytes())
	}
	return C.size_t(slice.bytes())
}

// Pixels are one end of CopyPixels.
type Pixels struct {
	image                  *Image
	x, y, z                int
	memory                 Arg
	rowStride, planeStride int
}

// At is the part of an image that starts at a pixel.
func (m *Image) At(x, y, z int) Pixels {
	return Pixels{image: orZero(m), x: x, y: y, z: z}
}

// PixelsIn is pixels in a slice. The strides are the elements from one row to the next, and from one plane of a 3D copy
// to the next; 0 means that they follow each other. For an image.RGBA, that is PixelsIn(m.Pix, m.Stride, 0).
func PixelsIn[T any](slice []T, rowStride, planeStride int) Pixels {
	return Pixels{memory: InOut(slice), rowStride: rowStride, planeStride: planeStride}
}

// Pixels is like PixelsIn for a buffer.
func (b *Buffer[T]) Pixels(rowStride, planeStride int) Pixels {
	return Pixels{memory: b.InOut(), rowStride: rowStride, planeStride: planeStride}
}

// CopyPixels queues a copy of a region, whose depth is 1 in two dimensions. At least one end is an image.
// If the other is a slice, it also waits for the stream.
func CopyPixels(s *Stream, to, from Pixels, width, height, depth int) error {
	c := begin()
	defer c.end()
	options := C.ferry_copy_pixels_options{struct_size: C.sizeof_ferry_copy_pixels_options,
		width: c.size("the width", width), height: c.size("the height", height), depth: c.size("the depth", depth)}
	if height == 0 || depth == 0 {
		c.fail(ErrInvalid, "the region is %d by %d by %d. Give 1 for a size that it does not have.", width, height, depth)
	}
	options.to_x, options.to_y, options.to_z = c.corner(to)
	options.from_x, options.from_y, options.from_z = c.corner(from)
	destination, source := c.pixelEnd("the destination", to, from, &options), c.pixelEnd("the source", from, to, &options)
	slices := slicesIn([]Arg{to.memory, from.memory})
	return c.submit(s, func() C.ferry_status {
		return C.copy_pixels(c.site, s.handle, options, destination, source, s.borrow(slices...))
	})
}

func (c *call) corner(p Pixels) (x, y, z C.size_t) {
	return c.size("the region's x", p.x), c.size("the region's y", p.y), c.size("the region's z", p.z)
}

// pixelEnd holds an end and returns its address. For memory it sets the pitches, and checks that the region fits.
func (c *call) pixelEnd(what string, end, other Pixels, options *C.ferry_copy_pixels_options) *C.char {
	if end.image != nil {
		c.hold(what, end.image.life)
		return end.image.address()
	}
	if end.memory.element == nil || other.image == nil {
		c.fail(ErrInvalid, "one end must be an image, and the other an image, a buffer or a slice")
		return nil
	}
	elementBytes := int(c.memoryArg(what, end.memory).element_bytes)
	c.size("a stride", end.rowStride)
	c.size("a stride", end.planeStride)
	rowBytes := product(int(options.width), other.image.info.PixelBytes)
	rowPitch := orDefault(product(end.rowStride, elementBytes), rowBytes)
	slicePitch := orDefault(product(end.planeStride, elementBytes), product(int(options.height), rowPitch))
	if needed := extent(int(options.depth), slicePitch, extent(int(options.height), rowPitch, rowBytes)); needed > end.memory.bytes() {
		c.fail(ErrInvalid, "the region needs %d bytes of %s, which has %d", needed, what, end.memory.bytes())
	}
	options.row_pitch, options.slice_pitch = C.size_t(rowPitch), C.size_t(slicePitch)
	return end.memory.start
}
