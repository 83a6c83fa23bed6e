package judge

import (
	"context"
	"fmt"
	"math"
	"slices"

	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/sims"
)

// Paths are what a judge keeps of sequences.
type paths struct {
	*draws
	repeats  repeats
	kept     kept
	rival    *rival // or nil
	surprise float64

	impossible *result.Witness // the first
	refuted    int64
	stratified bool

	// The outcome that each view stands for, from 1, while the walker has spent no more.
	outcomes []int32
	spent    int
	unseen   bool // whether the draws leave some final value unknown
}

// AddPaths takes sequences, each with its row and, unless strata is nil, its stratum.
func (j *Judge) AddPaths(ctx context.Context, runs []oracles.Path, rows []int, strata []string) error {
	if j.paths == nil {
		if err := j.beginPaths(ctx); err != nil {
			return err
		}
	}
	p := j.paths
	p.stratified = strata != nil
	for i, path := range runs {
		if i%walk.Lanes == 0 && i+walk.Lanes <= len(runs) && len(path) > 32 {
			p.Warm((*[walk.Lanes]oracles.Path)(runs[i:]))
		}
		end, err := p.Walk(ctx, path)
		if err != nil {
			return err
		}
		if end.Draws < len(path) {
			end.Surprise = math.Inf(1)
			p.refute(path, end, rows[i], strata, i)
		}
		if err := j.addEnd(end, len(path), rows[i]); err != nil {
			return err
		}
		p.kept.add(path, j.runs)
		p.surprise += end.Surprise
		j.runs++
	}
	if p.rival != nil {
		return p.rival.add(ctx, runs)
	}
	return ctx.Err()
}

func (j *Judge) beginPaths(ctx context.Context) (err error) {
	if j.rule.Colours != nil {
		if err := j.bindPartition(); err != nil {
			return err
		}
	}
	j.paths = new(paths)
	if j.versus != nil {
		if j.paths.rival, err = newRival(j.rule, j.versus, mostViews); err != nil {
			return err
		}
	}
	j.paths.draws, err = newDraws(ctx, j.rule, j.o.Draws)
	return err
}

func (p *paths) refute(path oracles.Path, end *walk.End, row int, strata []string, i int) {
	if p.refuted++; p.impossible != nil {
		return
	}
	p.impossible = p.Impossible(path, end)
	if p.impossible.Row = row; strata != nil {
		p.impossible.State += ", in the stratum " + strata[i]
	}
}

// addEnd records how a run of so many draws ended.
func (j *Judge) addEnd(end *walk.End, draws, row int) error {
	p, halted := j.paths, false
	if draws < j.o.Draws {
		branches, err := p.Observer.Next(end.View)
		if err != nil {
			return err
		}
		halted = walk.MayHalt(branches)
	}
	j.lengths.add(draws, row, halted)
	if end.Draws < draws {
		return nil
	}
	sequence := p.repeats.add(end, row)
	if !j.lengths.even() || p.unseen {
		j.order.add(sequence, 0)
		return nil
	}
	id, err := j.outcomeAt(end.View, row)
	if err == nil {
		j.finals.list[id].count++
		j.order.add(sequence, j.finals.list[id].values[0])
	}
	return err
}

// outcomeAt numbers the outcome of a run that ends in a view.
func (j *Judge) outcomeAt(view *sims.View, row int) (int32, error) {
	p := j.paths
	if p.spent != p.Spent {
		p.outcomes, p.spent = nil, p.Spent
	}
	for view.ID >= len(p.outcomes) {
		p.outcomes = append(p.outcomes, 0)
	}
	if id := p.outcomes[view.ID]; id > 0 {
		return id - 1, nil
	}
	states, _ := view.Belief()
	final := outcomeOf(j.rule, &states[0])
	for i := 1; i < len(states); i++ {
		p.unseen = p.unseen || !slices.EqualFunc(final.values, outcomeOf(j.rule, &states[i]).values, alike)
	}
	id, err := j.finals.place(final, row)
	p.outcomes[view.ID] = id + 1
	return id, err
}

func alike(x, y float64) bool {
	return math.Abs(x-y) <= 0x1p-40*math.Abs(x) || math.IsNaN(x) && math.IsNaN(y)
}

// noFinals says why the runs' final values cannot be held against a law, or is empty.
func (j *Judge) noFinals() string {
	switch p := j.paths; {
	case j.lengths.wrong > 0:
		return "some runs have another number of draws"
	case !j.lengths.even():
		return fmt.Sprintf("the runs have from %d to %d draws", j.lengths.shortest, j.lengths.longest)
	case p == nil:
		return ""
	case p.impossible != nil:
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
	p, falseAlarm := j.paths, drawsShare*j.o.FalseAlarm
	possible := none("draws possible", p.refuted, j.runs, p.impossible)
	checks := p.checks(falseAlarm)
	if overall := &checks[0]; overall.Verdict == result.Pass && (p.stratified || j.noFinals() != "") {
		if times := p.shortfall(j.o.Detect, falseAlarm); times > 1 {
			overall.Verdict = result.Inconclusive
			overall.Reason = fmt.Sprintf("to detect a bias of %g takes about %.0f draws, or %.0f runs like these; there are %d draws",
				j.o.Detect, times*float64(p.kept.draws), math.Ceil(times*float64(j.runs)), p.kept.draws)
		}
	}
	if p.kept.draws == 0 && j.o.Draws != 0 {
		possible.Verdict, possible.Reason = result.Inconclusive, "the runs have no draws"
	}
	return result.Part{Checks: append([]result.Check{possible}, checks...), Figures: p.biasFigure(falseAlarm / float64(len(drawChecks)))}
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
		order = j.order.check(falseAlarm)
	}
	if j.paths == nil {
		return []result.Check{order}
	}
	return []result.Check{j.paths.repeats.check(falseAlarm), order}
}
