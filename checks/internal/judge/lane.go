package judge

import (
	"context"
	"math"
	"slices"

	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

// A lane walks some of the runs, and shares nothing with any other.
type lane struct {
	*draws
	horizon int    // or -1
	rival   *rival // or nil

	walked     []walked        // the runs that it took last
	impossible *result.Witness // the first such draw that it met
}

// Walked is what a lane reports of one run.
type walked struct {
	key      [2]uint64 // see walk.End
	surprise float64
	ending   *ending // nil if a draw was impossible
	halted   bool    // whether the rule may stop it short of the horizon
}

// An ending is the outcome of the runs that end in one view.
type ending struct {
	outcome
	unseen bool  // whether the draws leave it unknown
	id     int32 // among the finals, or -1 until it is placed there
}

func (j *Judge) newLane(ctx context.Context) (l *lane, err error) {
	l = &lane{horizon: j.o.Draws}
	if j.versus != nil {
		if l.rival, err = newRival(j.rule, j.versus, mostViews); err != nil {
			return nil, err
		}
	}
	l.draws, err = newDraws(ctx, j.rule, j.o.Draws)
	return l, err
}

func (l *lane) take(ctx context.Context, runs []oracles.Path) error {
	l.walked = l.walked[:0]
	for _, path := range runs {
		end, err := l.Walk(ctx, path)
		if err != nil {
			return err
		}
		w := walked{key: end.Key, surprise: end.Surprise}
		if len(path) < l.horizon {
			branches, err := l.Observer.Next(end.View)
			if err != nil {
				return err
			}
			w.halted = walk.MayHalt(branches)
		}
		if end.Draws == len(path) {
			w.ending = l.endingAt(end.View)
		} else if w.surprise = math.Inf(1); l.impossible == nil {
			l.impossible = l.Impossible(path, end)
		}
		l.walked = append(l.walked, w)
	}
	if l.rival != nil {
		return l.rival.add(ctx, runs)
	}
	return nil
}

func (l *lane) endingAt(view *sims.View) *ending {
	if view.Note == nil {
		e := &ending{outcome: outcomeOf(l.rule, view.State(0)), id: -1}
		for i := 1; i < view.States() && !e.unseen; i++ {
			e.unseen = !slices.EqualFunc(e.values, l.rule.Measures, func(x float64, m rules.Measure) bool {
				return alike(x, m.Eval(view.State(i)).Float64())
			})
		}
		view.Note = e
	}
	return view.Note.(*ending)
}

// alike reports whether two values differ only as floats err.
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
