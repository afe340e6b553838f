package ferry

// #include <ferry.h>
import "C"

import "errors"

// Status is a kind of error. Every error of this package but a context's wraps one.
type Status int

// There is one Status for each way in which a caller would react.
const (
	ErrInvalid     Status = C.FERRY_ERR_INVALID       // a mistake in the call
	ErrNoDevice    Status = C.FERRY_ERR_NO_DEVICE     // no OpenCL, or no such device
	ErrBuild       Status = C.FERRY_ERR_BUILD         // the text holds the compiler's log
	ErrIO          Status = C.FERRY_ERR_IO            // a file cannot be read or written
	ErrOutOfMemory Status = C.FERRY_ERR_OUT_OF_MEMORY // close something, or work in parts
	ErrLimit       Status = C.FERRY_ERR_LIMIT         // over a fixed limit of the device or of Ferry
	ErrUnsupported Status = C.FERRY_ERR_UNSUPPORTED   // the device lacks a feature
	ErrDriver      Status = C.FERRY_ERR_DRIVER        // the driver refused a call, and the device still works
	ErrDeviceLost  Status = C.FERRY_ERR_DEVICE_LOST   // close the device
	ErrCheck       Status = C.FERRY_ERR_CHECK         // check mode found a mistake
	ErrUser        Status = C.FERRY_ERR_USER          // a function of yours returned an error, which this one wraps too
	ErrClosed      Status = -1                        // something was used after its Close, or its Device's
)

// Error returns the name that C has for the status.
func (s Status) Error() string {
	if s == ErrClosed {
		return "closed"
	}
	return C.GoString(C.ferry_status_name(C.ferry_status(s)))
}

type failure struct {
	status Status
	text   string
	cause  error // what a function of the user's returned, if anything
}

func (f *failure) Error() string { return f.text }
func (f *failure) Unwrap() error { return f.status }

func (f *failure) Is(target error) bool { return errors.Is(f.cause, target) }

// As leaves a Status to Unwrap.
func (f *failure) As(target any) bool {
	_, wantsStatus := target.(*Status)
	return !wantsStatus && f.cause != nil && errors.As(f.cause, target)
}
