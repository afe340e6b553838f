package ferry

// #include <ferry.h>
import "C"

import (
	"sync"
	"unsafe"
)

// DeviceInfo describes a device. Sizes are in bytes.
type DeviceInfo struct {
	Index             int    // its place in Devices, and so its selector
	Kind              string // "discrete GPU", "CPU" and so on
	Name              string
	Vendor            string
	Platform          string
	ComputeUnits      int
	Memory            uint64
	LargestAllocation uint64
	LocalMemory       int
	MaxBlockThreads   int
	HasFloat64        bool
}

func describe(info *C.ferry_device_info) DeviceInfo {
	return DeviceInfo{
		Index:             int(info.index),
		Kind:              C.GoString(C.ferry_device_kind_name(info.kind)),
		Name:              C.GoString(info.name),
		Vendor:            C.GoString(info.vendor),
		Platform:          C.GoString(info.platform),
		ComputeUnits:      int(info.compute_units),
		Memory:            uint64(info.memory_bytes),
		LargestAllocation: uint64(info.largest_allocation),
		LocalMemory:       int(info.local_memory_bytes),
		MaxBlockThreads:   int(info.max_block_threads),
		HasFloat64:        bool(info.has_f64),
	}
}

// Devices lists every device, best first. With none it fails with ErrNoDevice.
func Devices() ([]DeviceInfo, error) {
	c := begin()
	defer c.end()
	var devices []DeviceInfo
	for _, info := range c.listDevices() {
		devices = append(devices, describe(info))
	}
	return devices, c.err
}

func (c *call) listDevices() []*C.ferry_device_info {
	startDrivers()
	var count C.size_t
	list := C.ferry_list_devices_at(c.site, &count)
	if !c.succeeded(list != nil) {
		return nil
	}
	return unsafe.Slice(list, count)
}

// Options are the settings of one opened device. A field that is set takes the place of its environment variable.
type Options struct {
	Selector       string // FERRY_DEVICE: "gpu", "cpu", "nvidia:1", "gpu,cpu"
	CacheDir       string // FERRY_CACHE_DIR: where compiled kernels are kept, or "off"
	MemoryLimit    int    // FERRY_MEMORY_LIMIT: the budget of device memory, in bytes
	Discrete       bool   // FERRY_DISCRETE: stage and migrate even if the device shares the host's memory
	PortableLimits bool   // FERRY_LIMITS=portable: refuse what a common GPU would refuse
	Check          bool   // FERRY_CHECK: find races, overruns and stale data
	Trace          string // FERRY_TRACE: the file for a timeline, which Close completes
}

// A Device is an opened GPU or CPU. Each is independent of the others, even on the same hardware.
type Device struct {
	life   *lifetime
	handle *C.ferry_device
	info   DeviceInfo

	lock    sync.Mutex
	streams []*Stream        // those that are open
	teams   map[*Team]bool   // those that are open and that it is a member of
	pinners map[*pinner]bool // of its open graphs
}

// Open opens the device that the selector chooses. For "" that is FERRY_DEVICE's, or else the best.
func Open(selector string) (*Device, error) {
	c := begin()
	defer c.end()
	return c.open(Options{Selector: selector})
}

// OpenWith opens a device with more settings than a selector.
func OpenWith(options Options) (*Device, error) {
	c := begin()
	defer c.end()
	return c.open(options)
}

func (c *call) open(options Options) (*Device, error) {
	given := C.ferry_open_options{
		struct_size:     C.sizeof_ferry_open_options,
		selector:        c.text("the selector", options.Selector),
		cache_dir:       c.text("the cache's folder", options.CacheDir),
		memory_limit:    c.size("the memory limit", options.MemoryLimit),
		discrete:        C.bool(options.Discrete),
		portable_limits: C.bool(options.PortableLimits),
		check:           C.bool(options.Check),
		trace:           c.text("the trace's file", options.Trace),
		// A goroutine that waited in a fault handler would hold up the garbage collector, and so all the others.
		explicit_access: true,
	}
	if c.err != nil {
		return nil, c.err
	}
	startDrivers()
	handle := C.ferry_open_with_at(c.site, &given)
	if !c.succeeded(handle != nil) {
		return nil, c.err
	}
	info := describe(C.ferry_device_describe_at(c.site, handle))
	return &Device{life: new(lifetime), handle: handle, info: info, teams: map[*Team]bool{}, pinners: map[*pinner]bool{}}, nil
}

// Info describes the device as it was opened, also after Close.
func (d *Device) Info() DeviceInfo {
	return orZero(d).info
}

// Close waits for all queued work, then closes the device with all that was made from it, and its teams.
// It returns the failure of the oldest stream that has one and was still open, or else its own.
func (d *Device) Close() error {
	c := begin()
	defer c.end()
	c.closeDevice(d)
	return c.err
}

func (c *call) closeDevice(d *Device) {
	if !c.retire("the device", orZero(d).life) {
		return
	}
	for _, s := range d.streams {
		c.drain(s)
	}
	for _, team := range d.openTeams() {
		c.releaseTeam(team)
	}
	// C tells a failure again to the thread that queued the command, which this may be. Its stream has reported it.
	C.ferry_device_wait_at(c.site, d.handle)
	c.check(C.ferry_close_at(c.site, d.handle))
	for pins := range d.pinners {
		pins.unpin()
	}
}
