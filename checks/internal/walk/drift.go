package walk

import (
	"fmt"
	"math"
	"slices"

	"example.com/polya/checks/internal/bet"
	"example.com/polya/checks/result"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

const (
	bands      = 10 // of the measure's value
	firstViews = 32 // that get a bet of their own
)

// A Drift bets that a measure's steps have mean zero wherever the urn stands.
// A step is scaled between the lowest and the highest that could come, so a
// martingale's has the mean at which zero lies: the rule's chances play no part.
// Where the state is hidden they do, as the measure is then its mean given the draws seen.
type Drift struct {
	rule    *rules.Rule
	measure rules.Measure
	values  map[*sims.View]number.Number
	first   []*sims.View
	low     float64
	width   float64

	Hidden  bool // some view had several states
	LeftOut bool // some step could have led to where the measure has no value, or none that floats resolve

	bets  driftBets
	steps []float64
}

type driftBets struct {
	away, up, likelier bet.Bet
	byBand             [bands]bet.Bet
	byView             [firstViews]bet.Bet
	awayByWindow       [Windows]bet.Bet
	upByWindow         [Windows]bet.Bet
}

// NewDrift watches a measure over the views of a survey, which no walk may leave.
func NewDrift(rule *rules.Rule, m rules.Measure, views []*sims.View) *Drift {
	d := &Drift{rule: rule, measure: m, values: make(map[*sims.View]number.Number, len(views)), low: math.Inf(1)}
	d.first = views[:min(len(views), firstViews)]
	high := math.Inf(-1)
	for _, view := range views {
		states, weights := view.Belief()
		var mean number.Number
		for i := range states {
			mean = mean.Add(weights[i].Mul(m.Eval(&states[i])))
		}
		d.values[view], d.Hidden = mean, d.Hidden || len(states) > 1
		if x := mean.Float64(); !math.IsNaN(x) && !math.IsInf(x, 0) {
			d.low, high = min(d.low, x), max(high, x)
		}
	}
	d.width = high/bands - d.low/bands
	return d
}

// Visit places the bets of one stop.
func (d *Drift) Visit(stop *Stop) {
	here := d.values[stop.View]
	var low, high, doubt float64
	d.steps = d.steps[:0]
	for _, branch := range stop.Branches {
		step := d.values[branch.To].Sub(here)
		d.steps = append(d.steps, step.Float64())
		low, high, doubt = min(low, step.Float64()), max(high, step.Float64()), max(doubt, step.Radius())
	}
	span := high - low
	if span <= doubt {
		return
	}
	if !(span > 1e6*doubt) || math.IsInf(span, 0) || math.IsInf(here.Float64(), 0) || MayHalt(stop.Branches) {
		d.LeftOut = true
		return
	}
	var hits, trials float64
	for i, count := range stop.Counts {
		hits, trials = hits+count*(d.steps[i]-low)/span, trials+count
	}
	fair, window := -low/span, Window(stop.Draws)
	toward := func(b *bet.Bet, lean float64) {
		if lean >= 0 {
			b.Event(lean, fair, hits, trials)
		} else {
			b.Event(-lean, 1-fair, trials-hits, trials)
		}
	}
	side := float64(here.Sub(d.values[d.first[0]]).Sign())
	toward(&d.bets.away, side)
	toward(&d.bets.up, 1)
	toward(&d.bets.likelier, 2*fair-1)
	toward(&d.bets.awayByWindow[window], side)
	toward(&d.bets.upByWindow[window], 1)
	toward(&d.bets.byBand[d.band(here.Float64())], 1)
	if i := slices.Index(d.first, stop.View); i >= 0 {
		toward(&d.bets.byView[i], 1)
	}
}

func (d *Drift) band(x float64) int {
	if !(d.width > 0) {
		return 0
	}
	return min(bands-1, max(0, int(x/d.width-d.low/d.width)))
}

// Settle judges the bets so far, draws the drift by band, and starts afresh.
func (d *Drift) Settle(name string, falseAlarm float64) (result.Check, []result.Series) {
	bets := d.bets
	d.bets = driftBets{}
	up, away := "the share of steps that raise "+d.measure.Name, "the share of steps that take "+d.measure.Name+" away from its start"
	during := func(of string) func(int) *result.Witness {
		return func(window int) *result.Witness { return During(window, of) }
	}
	edge := func(band int) float64 { return d.low + float64(band)*d.width }
	groups := [][]bet.Line{
		{bet.On(&bets.away, away)},
		{bet.On(&bets.up, up), bet.On(&bets.likelier, "the weighted share of steps that move "+d.measure.Name+" the likelier way")},
		bet.Cells(bets.byView[:len(d.first)], func(i int) *result.Witness { return Place(d.rule, d.first[i], up) }),
		bet.Cells(bets.byBand[:], func(band int) *result.Witness {
			return &result.Witness{Of: fmt.Sprintf("%s, from between %.3g and %.3g,", up, edge(band), edge(band+1))}
		}),
		bet.Cells(bets.awayByWindow[:], during(away)),
		bet.Cells(bets.upByWindow[:], during(up)),
	}
	return bet.Judge(name, bet.Bias, bet.Share(falseAlarm, groups...)),
		bet.Plot(bets.byBand[:], falseAlarm/float64(len(groups)*bands), func(band int) float64 { return edge(band) + d.width/2 })
}
