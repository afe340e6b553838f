package ferry

// #include <ferry.h>
import "C"

// A Program is compiled OpenCL C.
type Program struct {
	life   *lifetime
	handle *C.ferry_program
}

// A Kernel is valid until its Program is closed. Goroutines may share one, as a launch carries all its arguments.
type Kernel struct {
	program *lifetime
	handle  *C.ferry_kernel
}

// Build compiles source text, or loads it from the disk cache. Messages call it by the name. The options are the OpenCL
// compiler's, quoted as in a shell. An ErrBuild holds the compiler's log.
func (d *Device) Build(name, source, options string) (*Program, error) {
	c := begin()
	defer c.end()
	given := C.ferry_build_options{name: c.text("the name", name), text: c.requiredText("the source", source)}
	return c.build(d, given, options)
}

// BuildFile is like Build for a file, beside which its includes are looked for.
func (d *Device) BuildFile(path, options string) (*Program, error) {
	c := begin()
	defer c.end()
	return c.build(d, C.ferry_build_options{path: c.requiredText("the path", path)}, options)
}

func (c *call) build(d *Device, given C.ferry_build_options, options string) (*Program, error) {
	given.struct_size = C.sizeof_ferry_build_options
	given.options = c.text("the string of options", options)
	if c.hold("the device", orZero(d).life); c.err != nil {
		return nil, c.err
	}
	handle := C.ferry_build_at(c.site, d.handle, &given)
	if !c.succeeded(handle != nil) {
		return nil, c.err
	}
	return &Program{&lifetime{device: d.life}, handle}, nil
}

// Kernel returns the kernel of that name. If there is none, the error lists those that there are.
func (p *Program) Kernel(name string) (*Kernel, error) {
	c := begin()
	defer c.end()
	text := c.requiredText("the kernel's name", name)
	if c.hold("the program", orZero(p).life); c.err != nil {
		return nil, c.err
	}
	handle := C.ferry_kernel_get_at(c.site, p.handle, text)
	if !c.succeeded(handle != nil) {
		return nil, c.err
	}
	return &Kernel{p.life, handle}, nil
}

// Close releases the program and its kernels. Launches that are already queued still run.
func (p *Program) Close() error {
	c := begin()
	defer c.end()
	if c.retire("the program", orZero(p).life) {
		C.ferry_program_release(p.handle)
	}
	return c.err
}
