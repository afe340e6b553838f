package ferry

// #include <ferry.h>
import "C"

import "fmt"

// A Grid counts the threads of a launch, in one to three dimensions. Launch reports a mistake in it.
type Grid struct {
	shape   C.ferry_grid
	mistake string
}

// AtLeast rounds the threads up to whole blocks, so the kernel must check its bounds.
func AtLeast(threads ...int) Grid {
	return gridOf(true, threads)
}

// Exactly runs exactly these threads. The block must divide them, so a prime size runs slowly.
func Exactly(threads ...int) Grid {
	return gridOf(false, threads)
}

func gridOf(roundUp bool, threads []int) (g Grid) {
	x, y, z := g.sizes(threads, 1)
	g.shape = C.ferry_grid_of(C.bool(roundUp), C.uint(len(threads)), x, y, z)
	return g
}

// Blocks counts as CUDA does.
func Blocks(blocks, threadsEach int) (g Grid) {
	count, each, _ := g.sizes([]int{blocks, threadsEach}, 1)
	g.shape = C.ferry_grid_of_blocks(count, each)
	return g
}

// WithBlock sets the threads of one block. Without it Ferry chooses, unless the kernel uses local memory.
func (g Grid) WithBlock(threads ...int) Grid {
	x, y, z := g.sizes(threads, 1)
	g.shape = C.ferry_grid_with_block(g.shape, x, y, z)
	return g
}

// WithOffset sets where get_global_id starts.
func (g Grid) WithOffset(start ...int) Grid {
	x, y, z := g.sizes(start, 0)
	g.shape = C.ferry_grid_with_offset(g.shape, x, y, z)
	return g
}

func (g *Grid) sizes(given []int, unused int) (x, y, z C.size_t) {
	all := [3]int{unused, unused, unused}
	copy(all[:], given)
	if len(given) < 1 || len(given) > 3 || all[0] < 0 || all[1] < 0 || all[2] < 0 {
		g.mistake = fmt.Sprintf("a grid takes one to three sizes, none negative, and was given %v", given)
	}
	return C.size_t(all[0]), C.size_t(all[1]), C.size_t(all[2])
}
