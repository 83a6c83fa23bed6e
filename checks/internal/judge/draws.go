package judge

import (
	"context"
	"fmt"
	"slices"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
	"example.com/polya/oracles/chain"
	"example.com/polya/rules"
	"example.com/polya/sims"
)

const (
	mostStates = 256     // that get a cell of their own
	mostViews  = 8_200   // two names for 128 draws, which stay in the processor's cache
	surveyed   = 1 << 11 // the observer's memory that goes to finding those states
)

// Draws hold each draw against the rule's own chance for it, given the draws before.
type draws struct {
	*walk.Walker
	rule     *rules.Rule
	features []feature
	bets     [][]bet.Bet // by feature and cell

	states  []*result.Witness // where each cell of byState first occurs
	stateOf map[string]int    // those cells, by timeless
	sighted *sighting         // for the diagnosis

	scores []float64
	key    []byte
}

// newDraws prepares for runs of at most horizon draws, or of any length if that is -1.
func newDraws(ctx context.Context, rule *rules.Rule, horizon int) (*draws, error) {
	d := &draws{rule: rule, stateOf: map[string]int{}}
	d.Walker = walk.New(rule, chain.New(rule).Step, d.visit).Pool(mostViews)
	if horizon < 0 {
		horizon = mostStates
	}
	// A fault of the rule that the survey meets may lie past the data's horizon. If not, the walk meets it too.
	layers, _ := walk.Survey(ctx, d.Observer, min(horizon-1, mostStates), surveyed)
	for _, view := range slices.Concat(layers...) {
		if _, seen := d.stateOf[string(d.timeless(view))]; !seen && len(d.states) < mostStates {
			d.stateOf[string(d.key)] = len(d.states)
			d.states = append(d.states, walk.Place(rule, view, ""))
		}
	}
	d.features = featuresOf(rule, d.Observer.Label)
	for _, f := range d.features {
		cells := [...]int{together: 1, byWindow: walk.Windows, byState: len(d.states), byPhase: walk.Cycle}
		d.bets = append(d.bets, make([]bet.Bet, cells[f.cells]))
	}
	return d, ctx.Err()
}

// timeless identifies a view apart from its draw and the counters that only keep records.
func (d *draws) timeless(view *sims.View) []byte {
	declared := slices.IndexFunc(d.rule.Counters, func(c rules.Counter) bool { return c.Hidden != "" })
	d.key = d.key[:0]
	states, weights := view.Belief()
	for i, state := range states[:min(len(states), 8)] {
		if state.N = 0; declared >= 0 {
			state.Counters = state.Counters[:declared]
		}
		d.key = weights[i].AppendKey(state.AppendKey(d.key))
	}
	return d.key
}

// takes says which cells bet on the draws of each grouping, so that none gets a draw twice.
var takes = [...][byPhase + 1]bool{
	walk.ByView:   {together: true, byWindow: true, byPhase: true},
	walk.ByChance: {together: true, byWindow: true},
	walk.ByPhase:  {byPhase: true},
}

func (d *draws) visit(stop *walk.Stop) {
	if len(stop.Branches) < 2 {
		return
	}
	taken, cell := takes[stop.Grouping], [...]int{byWindow: walk.Window(stop.Draws), byPhase: stop.Draws % walk.Cycle}
	if stop.View != nil {
		cell[byState], taken[byState] = d.stateOf[string(d.timeless(stop.View))]
		d.sight(stop)
	}
	for k := range d.features {
		if f := &d.features[k]; taken[f.cells] {
			d.scores = d.scores[:0]
			for i := range stop.Branches {
				d.scores = append(d.scores, f.score(stop, i))
			}
			d.bets[k][cell[f.cells]].Add(d.scores, stop.Chances, stop.Counts)
		}
	}
}

// lines divides a check's budget evenly among its features, and each one's among its cells.
func (d *draws) lines(check string, falseAlarm float64) []bet.Line {
	var groups [][]bet.Line
	for k, f := range d.features {
		if f.check == check {
			groups = append(groups, d.cellsOf(k))
		}
	}
	if d.Seating != nil && check == checkMemory {
		const among = "among colours of one size, the share of draws that go to the one drawn "
		groups = [][]bet.Line{{bet.On(&d.Latest, among+"last"), bet.On(&d.Earliest, among+"first")}}
	}
	return bet.Share(falseAlarm, groups...)
}

// cellsOf is the lines of one feature.
func (d *draws) cellsOf(k int) []bet.Line {
	f := d.features[k]
	if f.cells == byPhase {
		return phases(d.bets[k], f.of)
	}
	return bet.Cells(d.bets[k], func(cell int) *result.Witness {
		switch f.cells {
		case byState:
			return &result.Witness{Draw: d.states[cell].Draw, State: d.states[cell].State, Of: f.of}
		case byWindow:
			return walk.During(cell, f.of)
		}
		return &result.Witness{Of: f.of}
	})
}

// phases folds the bets at each draw of the cycle into those at each phase of each period.
func phases(bets []bet.Bet, of string) (lines []bet.Line) {
	for _, period := range periods {
		folded := make([]bet.Bet, period)
		for draw := range bets {
			folded[draw%period].Join(&bets[draw], 1)
		}
		lines = append(lines, bet.Cells(folded, func(phase int) *result.Witness {
			return &result.Witness{Of: fmt.Sprintf("%s, at draw %d of every %d,", of, phase+1, period)}
		})...)
	}
	return lines
}

// checks settles the bets. Each check has this budget.
func (d *draws) checks(falseAlarm float64) []result.Check {
	d.Settle()
	checks := make([]result.Check, len(drawChecks))
	for i, name := range drawChecks {
		// A pass shows the first bet, so put first one that has had draws enough to say something.
		lines := d.lines(name, falseAlarm)
		if k := slices.IndexFunc(lines, func(l bet.Line) bool { return l.Stake > 0 && l.Detects(l.FalseAlarm) <= 1 }); k > 0 {
			lines[0], lines[k] = lines[k], lines[0]
		}
		checks[i] = bet.Judge(name, bet.Bias, lines)
		if w := checks[i].Witness; w != nil && w.State == "" {
			w.Expected += " given the states visited"
		}
	}
	return checks
}

// shortfall is how many times the draws so far it takes to detect a bias: 1 if they are enough.
func (d *draws) shortfall(bias, falseAlarm float64) float64 {
	lines := d.lines(checkOverall, falseAlarm)
	first := slices.IndexFunc(lines, func(l bet.Line) bool { return l.Stake > 0 })
	times := 1.0
	for ; first >= 0 && times < 1e30; times *= 1.02 {
		var more bet.Bet
		if more.Join(lines[first].Bet, times); more.Detects(lines[first].FalseAlarm) <= bias {
			break
		}
	}
	return times
}
