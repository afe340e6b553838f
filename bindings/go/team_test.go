package ferry_test

import (
	"errors"
	"io"
	"os"
	"testing"

	"ferry"
)

func countItems(c *ferry.Chunk) error {
	return ferry.Fill(c.Stream, ferry.ChunkResult[int64](c), int64(c.Count))
}

func TestATeamRunsAndSteps(t *testing.T) {
	team := must(ferry.OpenTeam("0+0"))
	work := addNeighbours(must(team.Build("kernels.cl", string(must(os.ReadFile("testdata/kernels.cl"))), ""))...)
	x, y := ramp(1000, 1), make([]float32, 1000)
	succeeds(t, team.Run(ferry.Run{Work: work, Arrays: []ferry.Arg{ferry.In(x), ferry.Out(y)}, Halo: 1, Shares: []float64{1, 3}}))
	equal(t, y, withNeighbours(x))
	equal(t, must(team.Report())[1].Share, 0.75)

	now, next := must(ferry.NewSpread[float32](team, 1000, 1, 1)), must(ferry.NewSpread[float32](team, 1000, 1, 1))
	succeeds(t, now.Upload(x))
	succeeds(t, team.Step(ferry.Step{Work: work, In: []ferry.AnySpread{now}, Out: []ferry.AnySpread{next}}))
	succeeds(t, team.Rebalance([]float64{3, 1}))
	succeeds(t, team.Step(ferry.Step{Work: work, In: []ferry.AnySpread{next}, Out: []ferry.AnySpread{now}}))
	succeeds(t, now.Download(y))
	equal(t, y, withNeighbours(withNeighbours(x)))

	var inRun, inStep int64
	succeeds(t, team.Run(ferry.Run{Work: countItems, Arrays: []ferry.Arg{ferry.In(x)}, Result: ferry.ResultIn(&inRun, ferry.OpSum)}))
	succeeds(t, team.Step(ferry.Step{Work: countItems, In: []ferry.AnySpread{now}, Result: ferry.ResultIn(&inStep, ferry.OpSum)}))
	equal(t, [2]int64{inRun, inStep}, [2]int64{1000, 1000})

	succeeds(t, team.Close())
	fails(t, now.Download(y), ferry.ErrClosed, "the team")
	fails(t, errorOf(team.Devices()[1].NewStream()), ferry.ErrClosed, "the device")
}

func TestATeamReportsEachFailureOnce(t *testing.T) {
	first, second := must(ferry.Open("")), must(ferry.Open(""))
	defer second.Close()
	team, x := must(ferry.NewTeam(first, second)), ramp(100, 1)
	giveUp := func(*ferry.Chunk) error { return io.ErrShortWrite }
	equal(t, errors.Is(team.Run(ferry.Run{Work: giveUp, Arrays: []ferry.Arg{ferry.In(x)}}), io.ErrShortWrite), true)
	fails(t, team.Rebalance([]float64{1}), ferry.ErrInvalid, "1 shares for 2 members")

	good, closed := must(ferry.NewSpread[float32](team, 50, 2, 0)), must(ferry.NewSpread[float32](team, 50, 2, 0))
	succeeds(t, closed.Close())
	fails(t, good.Upload(x[1:]), ferry.ErrInvalid, "50 by 2")
	succeeds(t, good.Upload(x))
	team.Step(ferry.Step{Work: copyChunk[float32], In: []ferry.AnySpread{closed}, Out: []ferry.AnySpread{good}})
	fails(t, good.Download(x), ferry.ErrClosed, "a spread array")
	team.Step(ferry.Step{Work: giveUp, Out: []ferry.AnySpread{good}})
	fails(t, team.Wait(), ferry.ErrUser, "short write")
	succeeds(t, team.Wait())

	succeeds(t, first.Close())
	fails(t, team.Wait(), ferry.ErrClosed, "member 0")
	succeeds(t, team.Close())
	fails(t, errorOf(ferry.NewTeam()), ferry.ErrInvalid, "at least one")
	fails(t, errorOf(ferry.OpenTeam("0+nothing")), ferry.ErrNoDevice, "nothing")
}
