package ferry

// #include <ferry.h>
import "C"

import (
	"os"
	"strconv"
	"strings"
	"sync"
	"time"
)

// A Team is several devices, of any vendors, on one job. Each is a member.
//
// Calls on a team take turns, so its Work must make none but Devices. The first failure of a Step sticks to the team,
// and refuses further steps, until a call that waits has returned it.
type Team struct {
	life        *lifetime
	devices     []*Device
	ownsDevices bool

	turn      sync.Mutex
	handle    *C.ferry_team // nil once it, or a member, is closed
	err       error         // of a step
	workSlots map[uintptr]int
}

// OpenTeam opens a device for each of Open's selectors, joined by plus signs: "gpu:0+gpu:1+cpu". For "" that is
// FERRY_DEVICE alone if it is set, and otherwise every device, simulators only if there is nothing else.
func OpenTeam(selectors string) (*Team, error) {
	c := begin()
	defer c.end()
	// C's own team would open its devices with the fault handler that open does without.
	var devices []*Device
	for _, selector := range c.memberSelectors(selectors) {
		if d, _ := c.open(Options{Selector: selector}); d != nil {
			devices = append(devices, d)
		}
	}
	team := c.adopt(devices)
	if team == nil {
		for _, d := range devices {
			c.closeDevice(d)
		}
		return nil, c.err
	}
	team.ownsDevices = true
	return team, nil
}

func (c *call) memberSelectors(given string) (each []string) {
	if given != "" {
		each = strings.Split(given, "+")
		for _, selector := range each {
			if selector == "" {
				c.fail(ErrInvalid, "one of the selectors in %q is empty", given)
			}
		}
		return each
	}
	if os.Getenv("FERRY_DEVICE") != "" {
		return []string{""}
	}
	for i, info := range c.listDevices() {
		if i == 0 || (info.kind != C.FERRY_SIMULATOR && i < C.FERRY_MAX_MEMBERS) {
			each = append(each, strconv.Itoa(i))
		}
	}
	return each
}

// NewTeam makes a team of devices that stay yours. Closing one of them closes the team.
func NewTeam(devices ...*Device) (*Team, error) {
	c := begin()
	defer c.end()
	c.holdMembers(devices)
	team := c.adopt(devices)
	return team, c.err
}

func (c *call) holdMembers(devices []*Device) {
	for i, d := range devices {
		c.hold("the device of member "+strconv.Itoa(i), orZero(d).life)
	}
}

func (c *call) adopt(devices []*Device) *Team {
	if c.err != nil {
		return nil
	}
	handles := make([]*C.ferry_device, len(devices)+1) // never empty, so that it has an address
	for i, d := range devices {
		handles[i] = d.handle
	}
	handle := C.ferry_team_adopt_at(c.site, &handles[0], C.size_t(len(devices)))
	if !c.succeeded(handle != nil) {
		return nil
	}
	t := &Team{life: new(lifetime), devices: append([]*Device(nil), devices...), handle: handle, workSlots: map[uintptr]int{}}
	for _, d := range devices {
		d.lock.Lock()
		d.teams[t] = true
		d.lock.Unlock()
	}
	return t
}

// Devices returns the members' devices, in the order of Chunk.Member.
func (t *Team) Devices() []*Device {
	return append([]*Device(nil), orZero(t).devices...)
}

// withTurn runs a function on an open team, whether or not the call has failed, and returns the call's error.
func (c *call) withTurn(t *Team, function func()) error {
	refusal := c.err
	c.err = nil
	if c.hold("the team", orZero(t).life) {
		c.holdMembers(t.devices)
	}
	if c.err != nil {
		return c.err
	}
	t.turn.Lock()
	defer t.turn.Unlock()
	c.err = refusal
	function()
	return c.err
}

// afterSteps makes a call that waits. After a failed step it returns that failure in its place, and clears it.
func (c *call) afterSteps(t *Team, command func()) error {
	return c.withTurn(t, func() {
		if t.err != nil {
			C.ferry_team_wait_at(c.site, t.handle)
			c.err, t.err = t.err, nil
		} else if c.err == nil {
			command()
		}
	})
}

// Build is Device.Build for each member. Prefer it to that, since identical builds for two CPUs can abort pocl.
func (t *Team) Build(name, source, options string) ([]*Program, error) {
	c := begin()
	defer c.end()
	given := C.ferry_build_options{struct_size: C.sizeof_ferry_build_options, name: c.text("the name", name),
		text: c.requiredText("the source", source), options: c.text("the string of options", options)}
	var handles [C.FERRY_MAX_MEMBERS]*C.ferry_program
	if c.withTurn(t, func() {
		if c.err == nil {
			c.check(C.ferry_team_build_at(c.site, t.handle, &handles[0], &given))
		}
	}) != nil {
		return nil, c.err
	}
	programs := make([]*Program, len(t.devices))
	for i, d := range t.devices {
		programs[i] = &Program{&lifetime{device: d.life}, handles[i]}
	}
	return programs, nil
}

// Wait waits for every member, then returns the first failure and clears it.
func (t *Team) Wait() error {
	c := begin()
	defer c.end()
	return c.afterSteps(t, func() { c.check(C.ferry_team_wait_at(c.site, t.handle)) })
}

// Rebalance waits, then moves the rows of the team's spread arrays: by a weight for each member, or with nil by the
// speeds in the steps since the last move.
func (t *Team) Rebalance(shares []float64) error {
	c := begin()
	defer c.end()
	weights := c.shares(t, shares)
	return c.afterSteps(t, func() { c.check(C.ferry_team_rebalance_at(c.site, t.handle, weights)) })
}

func (c *call) shares(t *Team, given []float64) *C.double {
	if given == nil {
		return nil
	}
	if len(given) != len(orZero(t).devices) {
		c.fail(ErrInvalid, "there are %d shares for %d members", len(given), len(orZero(t).devices))
	}
	weights := new([C.FERRY_MAX_MEMBERS]float64)
	copy(weights[:], given)
	return (*C.double)(&weights[0])
}

// A MemberReport tells of the latest run, or of the steps that the latest wait covered.
type MemberReport struct {
	Share  float64 // of the items, from 0 to 1
	Busy   time.Duration
	Waited time.Duration // for the slowest member
	Loss   string        // why the device was lost, if it was. It gets no more work
}

// Report returns a report for each member.
func (t *Team) Report() (reports []MemberReport, err error) {
	c := begin()
	defer c.end()
	err = c.withTurn(t, func() {
		for i := range t.devices {
			m := C.ferry_team_member_at(c.site, t.handle, C.size_t(i))
			reports = append(reports, MemberReport{float64(m.share), duration(m.busy_seconds), duration(m.waited_seconds), C.GoString(m.loss)})
		}
	})
	return reports, err
}

// Close waits, then frees the team, its spread arrays and the devices that OpenTeam opened.
// It returns a failure that no call has.
func (t *Team) Close() error {
	c := begin()
	defer c.end()
	if !c.retire("the team", orZero(t).life) {
		return c.err
	}
	c.releaseTeam(t)
	if t.ownsDevices {
		for _, d := range t.devices {
			c.closeDevice(d)
		}
	}
	return c.err
}

// releaseTeam is called by the Close of the team and of each member, of which the first does the work. The others wait
// for it, so every device outlasts C's team.
func (c *call) releaseTeam(t *Team) {
	t.turn.Lock()
	defer t.turn.Unlock()
	if t.handle == nil {
		return
	}
	c.keep(t.err)
	c.check(C.ferry_team_close_at(c.site, t.handle))
	t.handle = nil
	for _, d := range t.devices {
		d.lock.Lock()
		delete(d.teams, t)
		d.lock.Unlock()
	}
}

func (d *Device) openTeams() (teams []*Team) {
	d.lock.Lock()
	defer d.lock.Unlock()
	for t := range d.teams {
		teams = append(teams, t)
	}
	return teams
}
