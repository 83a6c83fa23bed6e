package judge

import (
	"math"
	"slices"
	"strconv"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/checks/internal/walk"
	"example.com/polya/checks/result"
)

// sightingLevel is how loosely the diagnosis looks for the place of a gap, once a
// check has failed. It decides no verdict.
const sightingLevel = 1e-3

// A sighting is a draw and state in which one name is off by more than noise.
type sighting struct {
	draw   int
	strain float64
	line   bet.Line
}

// sight keeps the earliest stop whose draws are off. Later draws have more
// states, so each is held to a stricter level.
func (d *draws) sight(stop *walk.Stop) {
	draw, trials := stop.Draws+1, stop.Trials()
	if d.sighted != nil && d.sighted.draw < draw {
		return
	}
	for i, chance := range stop.Chances {
		if gap := stop.Counts[i] - trials*chance; gap*gap < 25*trials*chance*(1-chance) || math.Abs(gap) < 2 {
			continue // too near for any level used here
		}
		line := bet.Line{Bet: new(bet.Bet), FalseAlarm: sightingLevel / math.Pow(float64(draw), 3)}
		line.Event(1, chance, stop.Counts[i], trials)
		// Within a draw, a later stop must be clearly worse, or rounding would choose between mirror images.
		if strain := line.Strain(line.FalseAlarm); strain > 1 && (d.sighted == nil || draw < d.sighted.draw || strain > 1.01*d.sighted.strain) {
			place := walk.Place(d.rule, stop.View, "the share of "+d.Observer.Label(stop.Branches[i].Name))
			if stop.Previous >= 0 {
				place.Of += ", just after " + d.Observer.Label(stop.Previous) + ","
			}
			line.Witness = func() *result.Witness { return place }
			d.sighted = &sighting{draw, strain, line}
		}
		if len(stop.Chances) == 2 { // the other is off by as much
			break
		}
	}
}

// earliestGap finds where a gap first shows: in one state if it can, else over several draws.
func (p *paths) earliestGap() []result.Finding {
	d, found, draw := p.draws, p.refutation, math.MaxInt
	if found != nil {
		draw = found.Draw
	}
	if d.sighted != nil && d.sighted.draw < draw {
		found, draw = d.sighted.line.Testify(), d.sighted.draw
	}
	for k, f := range d.features {
		if f.cells == together {
			continue
		}
		for cell, line := range bet.Share(sightingLevel, d.cellsOf(k)) {
			at := walk.Cycle + cell // a phase has no first draw, so it yields to any place within one cycle
			switch f.cells {
			case byState:
				at = d.states[cell].Draw
			case byWindow: // vaguer than a state, so it has to be well before one
				at = 4 << cell
			}
			if at < draw && line.Lost() {
				found, draw = line.Testify(), at
			}
		}
	}
	if found == nil {
		return nil
	}
	where := "over several draws"
	if found.Draw > 0 {
		where = "at draw " + strconv.Itoa(found.Draw)
	}
	return []result.Finding{{Name: "earliest gap", Value: where, Basis: result.Evidence, Witness: found}}
}

// biasFigure shows, by window, the feature with the worst lost bet there, or else the first name's share.
func (d *draws) biasFigure(falseAlarm float64) []result.Figure {
	shown, worst := slices.IndexFunc(d.features, func(f feature) bool { return f.check == checkEarly && f.cells == byWindow }), 1.0
	level := falseAlarm / walk.Windows
	for k, f := range d.features {
		for _, b := range d.bets[k] {
			if f.cells == byWindow && b.Stake > 0 && b.Strain(level) > worst {
				shown, worst = k, b.Strain(level)
			}
		}
	}
	figure := result.Figure{Kind: "drift", Title: "Bias by draw: " + d.features[shown].of, X: "draw", Y: "observed less expected", LogX: true}
	figure.Series = bet.Plot(d.bets[shown], level, func(cell int) float64 { return math.Exp2(float64(cell)) })
	if figure.Series == nil {
		return nil
	}
	return []result.Figure{figure}
}
