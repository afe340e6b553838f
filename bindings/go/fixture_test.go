package ferry_test

import (
	"errors"
	"os"
	"reflect"
	"runtime"
	"strings"
	"testing"

	"ferry"
)

// must panics, since a function that takes a call's two results cannot take the test as well.
func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func errorOf[T any](_ T, err error) error { return err }

func succeeds(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fails(t *testing.T, err error, status ferry.Status, words string) {
	t.Helper()
	if !errors.Is(err, status) || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %v with %q", err, status, words)
	}
}

func equal[T any](t *testing.T, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Errorf("got %.200v, want %.200v", got, want)
	}
}

type fixture struct {
	gpu     *ferry.Device
	s       *ferry.Stream
	program *ferry.Program
	saxpy   *ferry.Kernel
}

func newFixture(t *testing.T, options ferry.Options) fixture {
	gpu := must(ferry.OpenWith(options))
	t.Cleanup(func() { gpu.Close() })
	program := must(gpu.BuildFile("testdata/kernels.cl", ""))
	return fixture{gpu, must(gpu.NewStream()), program, must(program.Kernel("saxpy"))}
}

// inEachMode runs a test as is, with staging threads at work, and in check mode.
func inEachMode(t *testing.T, test func(*testing.T, fixture)) {
	for name, options := range map[string]ferry.Options{"plain": {}, "discrete": {Discrete: true}, "check": {Check: true}} {
		t.Run(name, func(t *testing.T) { test(t, newFixture(t, options)) })
	}
}

func (r fixture) fresh() *ferry.Stream { return must(r.gpu.NewStream()) }

func bufferOf[T any](r fixture, values ...T) *ferry.Buffer[T] {
	buffer := must(ferry.Alloc[T](r.gpu, ferry.DeviceMemory, len(values)))
	return must(buffer, ferry.Upload(r.s, buffer, values))
}

func contents[T any](s *ferry.Stream, buffer *ferry.Buffer[T]) []T {
	values := make([]T, buffer.Len())
	return must(values, ferry.Download(s, values, buffer))
}

func empty[T any](r fixture, n int) *ferry.Buffer[T] {
	return must(ferry.Alloc[T](r.gpu, ferry.DeviceMemory, n))
}

// onlyInFullRun leaves out a test whose kernels take long to compile.
func onlyInFullRun(t *testing.T) {
	if os.Getenv("FERRY_TEST_ALL") == "" {
		t.Skip("set FERRY_TEST_ALL to run it")
	}
}

func ramp(n int, step float32) []float32 {
	values := make([]float32, n)
	for i := range values {
		values[i] = float32(i) * step
	}
	return values
}

// newThread returns a function that runs work on one thread, which nothing else runs on.
func newThread(t *testing.T) func(work func() error) error {
	jobs, results := make(chan func() error), make(chan error)
	t.Cleanup(func() { close(jobs) })
	go func() {
		runtime.LockOSThread()
		for job := range jobs {
			results <- job()
		}
	}()
	return func(work func() error) error {
		jobs <- work
		return <-results
	}
}
