package ferry

// #include <ferry.h>
import "C"

import "strconv"

// Map queues out[i] = expression. The output may be one of the Arrays.
//
//	ferry.Map(s, y, "a * x + y", ferry.Array("x", x), ferry.Array("y", y), ferry.Scalar("a", float32(2)))
func Map[T Element](s *Stream, out *Buffer[T], expression string, inputs ...Input) error {
	c := begin()
	defer c.end()
	to, set := c.array("the destination", out), c.inputs(inputs)
	c.agree(set, "the destination", to.length)
	options := C.ferry_map_options{struct_size: C.sizeof_ferry_map_options, out: to.start, _type: to.number,
		count: to.count(), expression: c.requiredText("the expression", expression), inputs: set.all}
	return c.submit(s, func() C.ferry_status { return C.ferry_map_at(c.site, s.handle, &options) })
}

// An Output says where Evaluate puts one expression.
type Output struct {
	kind       C.ferry_output_kind
	buffer     AnyBuffer
	expression string
}

// ToArray gives element i of a buffer the expression, as Map does.
func ToArray[T Number](out *Buffer[T], expression string) Output {
	return Output{C.FERRY_OUTPUT_ARRAY, out, expression}
}

// ToSum gives the one element of a buffer the sum of the expression.
func ToSum[T Number](out *Buffer[T], expression string) Output {
	return Output{C.FERRY_OUTPUT_SUM, out, expression}
}

// ToMin is like ToSum for the minimum.
func ToMin[T Number](out *Buffer[T], expression string) Output {
	return Output{C.FERRY_OUTPUT_MIN, out, expression}
}

// ToMax is like ToSum for the maximum.
func ToMax[T Number](out *Buffer[T], expression string) Output {
	return Output{C.FERRY_OUTPUT_MAX, out, expression}
}

// Evaluate queues up to eight maps and reductions in one pass. Each sees the inputs as they were before the call.
func Evaluate(s *Stream, outputs []Output, inputs ...Input) error {
	c := begin()
	defer c.end()
	set := c.inputs(inputs)
	options := C.ferry_evaluate_options{struct_size: C.sizeof_ferry_evaluate_options, inputs: set.all}
	if len(outputs) > len(options.outputs) {
		c.fail(ErrLimit, "a call takes at most %d outputs, and has %d", len(options.outputs), len(outputs))
		outputs = nil
	}
	for i, output := range outputs {
		what := "output " + strconv.Itoa(i+1)
		var to array
		if output.kind == C.FERRY_OUTPUT_ARRAY {
			to = c.array(what, output.buffer)
			c.agree(set, what, to.length)
		} else {
			to = c.arrayOf(what, output.buffer, 1)
		}
		options.outputs[i] = C.ferry_output{output.kind, to.number, to.start, c.requiredText(what, output.expression)}
	}
	options.count = c.countOf(set)
	return c.submit(s, func() C.ferry_status { return C.ferry_evaluate_at(c.site, s.handle, &options) })
}
