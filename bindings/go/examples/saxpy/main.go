// Saxpy is a whole program: one kernel on ordinary slices.
package main

import (
	_ "embed"
	"fmt"
	"log"

	"ferry"
)

//go:embed saxpy.cl
var source string

// saxpy sets y to a x + y.
func saxpy(a float32, x, y []float32) error {
	gpu, err := ferry.Open("")
	if err != nil {
		return err
	}
	defer gpu.Close() // with its streams and programs

	program, err := gpu.Build("saxpy.cl", source, "")
	if err != nil {
		return err
	}
	kernel, err := program.Kernel("saxpy")
	if err != nil {
		return err
	}
	stream, err := gpu.NewStream()
	if err != nil {
		return err
	}
	return stream.Launch(kernel, ferry.AtLeast(len(y)), a, ferry.In(x), ferry.InOut(y), len(y))
}

func main() {
	const n = 100000
	x, y := make([]float32, n), make([]float32, n)
	for i := range x {
		x[i], y[i] = float32(i), 1
	}
	if err := saxpy(2, x, y); err != nil {
		log.Fatal(err)
	}
	for i, got := range y {
		if got != float32(2*i+1) {
			log.Fatalf("y[%d] is %g", i, got)
		}
	}
	fmt.Printf("saxpy: all %d results are right\n", n)
}
