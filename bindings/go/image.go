package ferry

// #include <ferry.h>
import "C"

import "unsafe"

// Channels are those of a pixel, in their order in memory. A kernel always sees red, green, blue and alpha.
type Channels int

// RGBA with PixelUnorm8 is the layout of an image.RGBA's Pix.
const (
	R    Channels = C.FERRY_IMAGE_R
	RG   Channels = C.FERRY_IMAGE_RG
	RGBA Channels = C.FERRY_IMAGE_RGBA
	BGRA Channels = C.FERRY_IMAGE_BGRA
)

// PixelType is how one channel is stored, which decides the function that a kernel must read it with.
type PixelType int

// The range of a Unorm stands for 0 to 1, and that of a Snorm for -1 to 1.
const (
	PixelUnorm8  PixelType = C.FERRY_PIXEL_UNORM8 // read_imagef
	PixelUnorm16 PixelType = C.FERRY_PIXEL_UNORM16
	PixelSnorm8  PixelType = C.FERRY_PIXEL_SNORM8
	PixelSnorm16 PixelType = C.FERRY_PIXEL_SNORM16
	PixelFloat16 PixelType = C.FERRY_PIXEL_F16
	PixelFloat32 PixelType = C.FERRY_PIXEL_F32
	PixelUint8   PixelType = C.FERRY_PIXEL_U8 // read_imageui
	PixelUint16  PixelType = C.FERRY_PIXEL_U16
	PixelUint32  PixelType = C.FERRY_PIXEL_U32
	PixelInt8    PixelType = C.FERRY_PIXEL_I8 // read_imagei
	PixelInt16   PixelType = C.FERRY_PIXEL_I16
	PixelInt32   PixelType = C.FERRY_PIXEL_I32
)

// ImageAccess is what kernels may do with an image.
type ImageAccess int

// Copies may always read and write.
const (
	ReadWrite ImageAccess = C.FERRY_IMAGE_READ_WRITE
	ReadOnly  ImageAccess = C.FERRY_IMAGE_READ_ONLY
	WriteOnly ImageAccess = C.FERRY_IMAGE_WRITE_ONLY
)

// ImageOptions describe an image. Sizes are in pixels.
type ImageOptions struct {
	Channels Channels
	Type     PixelType
	Width    int
	Height   int       // makes it an image2d_t
	Depth    int       // makes it an image3d_t
	Buffer   AnyBuffer // in place of a height: makes it an image1d_buffer_t, whose pixels are this DeviceMemory
	Access   ImageAccess
}

// ImageInfo gives an image's sizes. One that it does not have is 1.
type ImageInfo struct {
	Width, Height, Depth int
	PixelBytes           int
	Bytes                int // of all its pixels
}

// An Image is pixels on the device, which kernels read with conversion, filtering and edges. Launch takes it as it is.
type Image struct {
	life   *lifetime
	handle *C.ferry_image
	info   ImageInfo
}

// NewImage makes an image with unspecified contents. It fails with ErrUnsupported if the device lacks the format.
func (d *Device) NewImage(options ImageOptions) (*Image, error) {
	c := begin()
	defer c.end()
	c.hold("the device", orZero(d).life)
	given := C.ferry_image_options{struct_size: C.sizeof_ferry_image_options, channels: C.ferry_image_channels(options.Channels),
		_type: C.ferry_pixel_type(options.Type), access: C.ferry_image_access(options.Access),
		width: c.size("the width", options.Width), height: c.size("the height", options.Height), depth: c.size("the depth", options.Depth)}
	if options.Buffer != nil {
		given.buffer = c.array("the buffer", options.Buffer).start
	}
	if c.err != nil {
		return nil, c.err
	}
	handle := C.ferry_image_create_at(c.site, d.handle, &given)
	if !c.succeeded(handle != nil) {
		return nil, c.err
	}
	info := C.ferry_image_describe_at(c.site, handle)
	made := ImageInfo{int(info.width), int(info.height), int(info.depth), int(info.pixel_bytes), int(info.bytes)}
	if options.Buffer != nil && options.Buffer.arg(C.FERRY_ARG_POINTER).bytes() < made.Bytes {
		c.fail(ErrInvalid, "the image has %d bytes, which is more than its buffer", made.Bytes)
		C.ferry_image_free_at(c.site, handle)
		return nil, c.err
	}
	return &Image{&lifetime{device: d.life}, handle, made}, nil
}

// Info gives the image's sizes, also after Close.
func (m *Image) Info() ImageInfo {
	return orZero(m).info
}

func (m *Image) address() *C.char {
	return (*C.char)(unsafe.Pointer(m.handle))
}

// Close frees the image. Queued work keeps the pixels for as long as it needs them.
func (m *Image) Close() error {
	c := begin()
	defer c.end()
	if c.retire("the image", orZero(m).life) {
		c.check(C.ferry_image_free_at(c.site, m.handle))
	}
	return c.err
}

// Sampling is how a sampler reads. Join its values with |.
type Sampling uint

// At most one of the last three says what lies beyond the edge. SampleRepeat and SampleMirror need SampleNormalized.
const (
	SampleNearest    Sampling = C.FERRY_SAMPLE_NEAREST    // by coordinates in pixels, and the edge's pixel beyond it
	SampleLinear     Sampling = C.FERRY_SAMPLE_LINEAR     // blend the neighbours
	SampleNormalized Sampling = C.FERRY_SAMPLE_NORMALIZED // coordinates run from 0 to 1
	SampleBorder     Sampling = C.FERRY_SAMPLE_BORDER     // zeros
	SampleRepeat     Sampling = C.FERRY_SAMPLE_REPEAT
	SampleMirror     Sampling = C.FERRY_SAMPLE_MIRROR
)

// Sampler is the argument for a sampler_t.
func Sampler(how Sampling) Arg { return Arg{kind: C.FERRY_ARG_SAMPLER, sampling: how} }
