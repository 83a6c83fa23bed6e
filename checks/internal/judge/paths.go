package judge

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"sync"

	"example.com/polya/checks/result"
	"example.com/polya/oracles"
)

// aloneFor is the draws after which a second lane repays what it costs to start.
// There are never more, so that sums are the same on any number of cores.
const aloneFor = 1 << 20

// Paths are what a judge keeps of sequences.
type paths struct {
	*lane
	second   *lane   // or nil
	views    float64 // that each lane may keep
	share    float64 // of the budget
	repeats  repeats
	kept     kept
	surprise float64

	refutation *result.Witness // of the first run with an impossible draw
	refuted    int64
	stratified bool
	unseen     bool // whether the draws leave some final value unknown
}

// AddPaths takes sequences, each with its row and, unless strata is nil, its stratum.
func (j *Judge) AddPaths(ctx context.Context, runs []oracles.Path, rows []int, strata []string) error {
	if j.paths == nil {
		if err := j.beginPaths(ctx, runs); err != nil {
			return err
		}
	}
	p := j.paths
	p.stratified = strata != nil
	lanes, err := j.walkPaths(ctx, runs)
	if err != nil {
		return err
	}
	i := 0
	for _, l := range lanes {
		for k := range l.walked {
			if l.walked[k].Draws < len(runs[i]) {
				p.refute(l.impossible, rows[i], strata, i)
			}
			if err := j.addRun(runs[i], &l.walked[k], rows[i]); err != nil {
				return err
			}
			i++
		}
	}
	return ctx.Err()
}

func (j *Judge) beginPaths(ctx context.Context, first []oracles.Path) (err error) {
	if j.rule.Colours != nil {
		if err := j.bindPartition(); err != nil {
			return err
		}
	}
	j.paths = &paths{views: mostViews, share: drawsShare}
	if j.rule.Colours == nil && len(first) >= 64 && len(first[0]) > longRun {
		// Many long runs are quicker with fewer views. That changes the bets on a look
		// at the data, so these have a share of their own: the one that a lone measure leaves.
		j.paths.views, j.paths.share = fewViews, otherMeasureShare
	}
	j.paths.lane, err = j.newLane(ctx)
	return err
}

// walkPaths returns the lanes that walked the runs, in their order.
func (j *Judge) walkPaths(ctx context.Context, runs []oracles.Path) (_ []*lane, err error) {
	p, half := j.paths, len(runs)/2
	finals := j.lengths.even() && !p.unseen
	if p.kept.draws < aloneFor || half == 0 {
		return []*lane{p.lane}, p.take(ctx, runs, finals)
	}
	if p.second == nil {
		if p.second, err = j.newLane(ctx); err != nil {
			return nil, err
		}
	}
	var walking sync.WaitGroup
	walking.Go(func() { err = p.second.take(ctx, runs[half:], finals) })
	first := p.take(ctx, runs[:half], finals)
	walking.Wait()
	return []*lane{p.lane, p.second}, cmp.Or(first, err)
}

func (p *paths) refute(witness *result.Witness, row int, strata []string, i int) {
	if p.refuted++; p.refutation != nil {
		return
	}
	if p.refutation, witness.Row = witness, row; strata != nil {
		witness.State += ", in the stratum " + strata[i]
	}
}

func (j *Judge) addRun(path oracles.Path, w *walked, row int) error {
	p := j.paths
	j.lengths.add(len(path), row, w.halted)
	p.kept.add(path, j.runs)
	if j.runs, p.surprise = j.runs+1, p.surprise+w.Surprise; w.Draws < len(path) {
		return nil
	}
	j.order.add(p.repeats.add(&w.End, row))
	if w.ending == nil {
		return nil
	}
	if w.id == 0 {
		id, err := j.finals.place(w.outcome, row)
		if err != nil {
			return err
		}
		w.id, p.unseen = id+1, p.unseen || w.unseen
	}
	j.finals.list[w.id-1].count++
	return nil
}

// noFinals says why the runs' final values cannot be held against a law, or is empty.
func (j *Judge) noFinals() string {
	switch p := j.paths; {
	case j.lengths.wrong > 0:
		return "some runs have another number of draws than --draws"
	case !j.lengths.even():
		return fmt.Sprintf("the runs have from %d to %d draws", j.lengths.shortest, j.lengths.longest)
	case p == nil:
		return ""
	case p.refutation != nil:
		return "some runs have an impossible draw"
	case j.runs == 1:
		return "there is one run"
	case p.unseen:
		return "the draws do not show the value of " + j.rule.Measures[0].Name
	}
	return ""
}

// judgePaths gives the checks of single draws. Where there are no final values to
// reach Detect, or only one for each stratum, the bias per draw must.
func (j *Judge) judgePaths() result.Part {
	p, falseAlarm := j.paths, j.paths.share*j.o.FalseAlarm
	possible := none("draws possible", p.refuted, j.runs, p.refutation)
	if p.second != nil {
		p.absorb(p.second)
		p.second = nil
	}
	checks := p.checks(falseAlarm)
	if p.stratified || j.noFinals() != "" {
		j.requireBias(&checks[0], &possible, falseAlarm)
	}
	if p.kept.draws == 0 && j.o.Draws != 0 {
		possible.Verdict, possible.Reason = result.Inconclusive, "the runs have no draws"
	}
	return result.Part{Checks: append([]result.Check{possible}, checks...), Figures: p.biasFigure(falseAlarm / float64(len(drawChecks)))}
}

// requireBias leaves a pass inconclusive if a bias of Detect could have gone unseen.
func (j *Judge) requireBias(overall, possible *result.Check, falseAlarm float64) {
	draws := float64(j.paths.kept.draws)
	check, times := overall, j.paths.shortfall(j.o.Detect, falseAlarm)
	if overall.Verdict == result.Skipped { // every draw was forced, so a bias shows as an impossible one
		check, times = possible, math.Log(100)/j.o.Detect/draws
	}
	if check.Verdict == result.Pass && times > 1 && draws > 0 {
		check.Verdict = result.Inconclusive
		check.Reason = fmt.Sprintf("to detect a bias of %g takes about %.0f draws, or %.0f runs like these; there are %.0f draws",
			j.o.Detect, times*draws, math.Ceil(times*float64(j.runs)), draws)
	}
}

func (j *Judge) judgeIndependence() []result.Check {
	falseAlarm := independenceShare * j.o.FalseAlarm
	var order result.Check
	switch {
	case !j.lengths.even():
		order = skipped(checkOrder, "the runs differ in length")
	case len(j.order.ids) == 0:
		order = skipped(checkOrder, "the data does not give the order of the runs")
	default:
		order = j.order.check(falseAlarm, j.Strict)
	}
	if j.paths == nil {
		return []result.Check{order}
	}
	return []result.Check{j.paths.repeats.check(falseAlarm), order}
}
