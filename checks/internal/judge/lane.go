package judge

import (
	"context"
	"math"
	"slices"

	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/sims"
)

// A lane walks some of the runs, and shares nothing with any other.
type lane struct {
	*draws
	horizon int    // or -1
	rival   *rival // or nil
	walked  []walked

	impossible *result.Witness // the first that it met

	// What each view stands for, while the walker has spent no more.
	endings []*ending
	spent   int
}

// Walked is what a lane reports of one run.
type walked struct {
	walk.End // without its view
	*ending  // nil if the run has no final value to count
	halted   bool
}

// An ending is the outcome of the runs that end in one view.
type ending struct {
	outcome
	unseen bool  // whether the draws leave it unknown
	id     int32 // among the finals, from 1
}

func (j *Judge) newLane(ctx context.Context) (l *lane, err error) {
	l = &lane{horizon: j.o.Draws}
	if j.versus != nil {
		if l.rival, err = newRival(j.rule, j.versus, j.paths.views); err != nil {
			return nil, err
		}
	}
	l.draws, err = newDraws(ctx, j.rule, j.o.Draws, j.paths.views)
	return l, err
}

// take walks some runs, and works out their endings if final values still count.
func (l *lane) take(ctx context.Context, runs []oracles.Path, finals bool) error {
	l.walked = l.walked[:0]
	for group := range slices.Chunk(runs, walk.Abreast) {
		l.Warm(group)
		for _, path := range group {
			if err := l.walk(ctx, path, finals); err != nil {
				return err
			}
		}
	}
	if l.rival != nil {
		return l.rival.add(ctx, runs)
	}
	return nil
}

func (l *lane) walk(ctx context.Context, path oracles.Path, finals bool) error {
	end, err := l.Walk(ctx, path)
	if err != nil {
		return err
	}
	w := walked{End: walk.End{Draws: end.Draws, Surprise: end.Surprise, Key: end.Key}}
	if len(path) < l.horizon {
		branches, err := l.Observer.Next(end.View)
		if err != nil {
			return err
		}
		w.halted = walk.MayHalt(branches)
	}
	if end.Draws < len(path) {
		if w.Surprise = math.Inf(1); l.impossible == nil {
			l.impossible = l.Impossible(path, end)
		}
	} else if finals {
		w.ending = l.endingAt(end.View)
	}
	l.walked = append(l.walked, w)
	return nil
}

func (l *lane) endingAt(view *sims.View) *ending {
	if l.spent != l.Spent {
		l.endings, l.spent = nil, l.Spent
	}
	for view.ID >= len(l.endings) {
		l.endings = append(l.endings, nil)
	}
	if l.endings[view.ID] == nil {
		states, _ := view.Belief()
		e := &ending{outcome: outcomeOf(l.rule, &states[0])}
		for i := 1; i < len(states) && !e.unseen; i++ {
			e.unseen = !slices.EqualFunc(e.values, outcomeOf(l.rule, &states[i]).values, alike)
		}
		l.endings[view.ID] = e
	}
	return l.endings[view.ID]
}

func alike(x, y float64) bool {
	return math.Abs(x-y) <= 0x1p-40*math.Abs(x) || math.IsNaN(x) && math.IsNaN(y)
}

// absorb takes over the bets and the likelihood of a lane that has finished.
func (l *lane) absorb(other *lane) {
	other.Settle()
	for k := range l.bets {
		for cell := range l.bets[k] {
			l.bets[k][cell].Join(&other.bets[k][cell], 1)
		}
	}
	if l.Seating != nil {
		l.Latest.Join(&other.Latest, 1)
		l.Earliest.Join(&other.Earliest, 1)
	}
	if l.rival != nil {
		l.rival.logLikelihood += other.rival.logLikelihood
	}
}
