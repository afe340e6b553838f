package ferry

// #include "bridge.h"
//
// /* A team learns its members' speeds for each work function, so Go's functions must not share one in C. */
// #define EIGHT(X, n) X(n##0) X(n##1) X(n##2) X(n##3) X(n##4) X(n##5) X(n##6) X(n##7)
// #define EACH_SLOT(X) EIGHT(X, 0) EIGHT(X, 1) EIGHT(X, 2) EIGHT(X, 3)
// #define DEFINE(n) static ferry_status work_##n(const ferry_chunk *chunk, void *user) { return call_work(chunk, user); }
// #define LIST(n) work_##n,
// EACH_SLOT(DEFINE)
//
// static ferry_status run(ferry_site site, ferry_team *team, ferry_team_run_options options, addresses starts,
//                         uintptr_t user, size_t slot, const double *shares, char *result)
// {
//     static ferry_work *const works[] = {EACH_SLOT(LIST)};
//     join_addresses(options.arrays, options.arrays, &starts, FERRY_MAX_ARRAYS);
//     options.work = works[slot % (sizeof works / sizeof *works)];
//     options.user = (void *)user;
//     options.shares = shares;
//     options.result = result;
//     return ferry_team_run_at(site, team, &options);
// }
//
// static ferry_status step(ferry_site site, ferry_team *team, ferry_team_step_options options, uintptr_t user, char *result)
// {
//     options.work = call_work;
//     options.user = (void *)user;
//     options.result = result;
//     return ferry_team_step_at(site, team, &options);
// }
import "C"

import (
	"reflect"
	"unsafe"
)

// A Result makes a team's run or step a reduction: the work leaves one value in each ChunkResult, and they are combined.
type Result struct {
	element reflect.Type
	start   *C.char
	op      Op
}

// ResultIn makes a Result that goes to a variable. The operator is OpSum, OpMin or OpMax.
func ResultIn[T Number](variable *T, op Op) Result {
	return Result{typeOf[T](), (*C.char)(unsafe.Pointer(variable)), op}
}

func (c *call) result(r Result) (C.ferry_type, C.ferry_operator) {
	if r.element == nil {
		return C.FERRY_UNTYPED, C.FERRY_OP_SUM
	}
	if r.start == nil || r.op.isCustom {
		c.fail(ErrInvalid, "a team's result needs a variable, and OpSum, OpMin or OpMax")
	}
	return c.element(r.element), r.op.known
}

// A Run is a job for a team. Its first five fields are those of a Pipeline, but members call the work at the same time.
type Run struct {
	Work     Work
	Arrays   []Arg
	Count    int
	Halo     int
	Multiple int

	Uneven      bool      // items differ in cost: hand out small pieces to whoever is free
	Shares      []float64 // a weight for each member, in place of its measured speed
	SurviveLoss bool      // if a device is lost, do its items on the others
	Result      Result
}

// Run splits the items among the members, runs a pipeline on each, and waits. The team learns each member's speed at
// each size and work function, counting the closures of one function literal as one.
func (t *Team) Run(r Run) error {
	c := begin()
	defer c.end()
	j := c.teamJob(t, r.Work, r.Result)
	defer j.resumePanic()
	options := C.ferry_team_run_options{struct_size: C.sizeof_ferry_team_run_options, count: c.size("the count", r.Count),
		halo: c.size("the halo", r.Halo), multiple: c.size("the multiple", r.Multiple), uneven: C.bool(r.Uneven),
		survive_loss: C.bool(r.SurviveLoss)}
	options.result_type, options.op = c.result(r.Result)
	starts, shares := c.addArrays(j, r.Arrays, r.Count, &options.arrays), c.shares(t, r.Shares)
	return c.afterSteps(t, func() {
		c.run(j, func(user C.uintptr_t) C.ferry_status {
			return C.run(c.site, t.handle, options, starts, user, t.slotOf(r.Work), shares, r.Result.start)
		})
	})
}

func (c *call) teamJob(t *Team, work Work, result Result) *job {
	c.requireWork(work)
	j := &job{work: work, result: result.element}
	for _, d := range orZero(t).devices {
		j.devices = append(j.devices, d.life)
	}
	return j
}

func (t *Team) slotOf(work Work) C.size_t {
	code := reflect.ValueOf(work).Pointer()
	slot, known := t.workSlots[code]
	if !known {
		slot = len(t.workSlots)
		t.workSlots[code] = slot
	}
	return C.size_t(slot)
}

// A Step is work over all the rows of spread arrays. An item is a row, and a chunk's arrays are In, then Out.
type Step struct {
	Work   Work
	In     []AnySpread // only read, with their halo, which is the same for all
	Out    []AnySpread // written, or updated in place
	Result Result      // with one, the step waits
}

// Step queues a step, and calls its work on this goroutine. Each member computes the edges of its band first, and they
// travel to its neighbours while it computes the rest.
func (t *Team) Step(step Step) error {
	c := begin()
	defer c.end()
	j := c.teamJob(t, step.Work, step.Result)
	defer j.resumePanic()
	options := C.ferry_team_step_options{struct_size: C.sizeof_ferry_team_step_options}
	options.result_type, options.op = c.result(step.Result)
	options.in, options.out = c.addSpreads(j, step.In, true), c.addSpreads(j, step.Out, false)
	queue := func() {
		c.run(j, func(user C.uintptr_t) C.ferry_status {
			return C.step(c.site, t.handle, options, user, step.Result.start)
		})
	}
	if step.Result.element != nil {
		return c.afterSteps(t, queue)
	}
	return c.withTurn(t, func() {
		if t.err != nil {
			c.err = t.err
		} else if c.err == nil {
			queue()
		}
		t.err = c.err
	})
}

func (c *call) addSpreads(j *job, spreads []AnySpread, hasHalo bool) (handles [C.FERRY_MAX_ARRAYS]*C.ferry_spread) {
	if len(spreads) > len(handles) {
		c.fail(ErrLimit, "there are %d spread arrays, and at most %d are allowed", len(spreads), len(handles))
		return handles
	}
	for i, given := range spreads {
		var a spread
		if given != nil {
			a = given.untyped()
		}
		c.hold("a spread array", a.life)
		handles[i], j.arrays = a.handle, append(j.arrays, jobArray{a.element, a.columns, hasHalo})
	}
	return handles
}
