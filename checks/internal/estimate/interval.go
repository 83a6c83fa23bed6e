// Package estimate says how well the mean and spread of a measure are known,
// from a law summed in floats or from a sample. Audits, sweeps and trends share it.
// Of this module it imports rules, sims and result.
package estimate

import (
	"math"
	"reflect"
	"slices"

	"example.com/polya/rules"
	"example.com/polya/rules/formula"
)

// An Interval holds every value that something may take. Its ends may be infinite.
type Interval struct{ Low, High float64 }

var anything = Interval{math.Inf(-1), math.Inf(1)}

// Width is infinite for an interval that is unbounded.
func (x Interval) Width() float64 { return x.High - x.Low }

// A Box is a set of states: an interval for each thing that a formula can ask about.
type Box struct {
	N, Colours, Largest Interval
	Counters            []Interval
}

// Range returns an interval that holds e in every state that rule can be in after draws.
func Range(rule *rules.Rule, e *formula.Expr, draws int) Interval {
	n := float64(draws)
	box := Box{N: Interval{0, n}, Counters: slices.Repeat([]Interval{anything}, len(rule.Counters))}
	if c := rule.Colours; c != nil {
		box.Colours = Interval{float64(len(c.Start)), float64(len(c.Start)) + n*float64(1+len(c.Arrive))}
		box.Largest = Interval{0, n + float64(slices.Max(slices.Concat(c.Start, c.Arrive, []int{0})))}
	}
	// Every round is sound. A later one bounds the additions that depend on other counters.
	for range 3 {
		for slot, counter := range rule.Counters {
			var step Interval
			for _, draw := range rule.Draws {
				step = step.join(box.Bound(draw.Adds[slot].Expr))
			}
			start := counter.Start.Float64()
			box.Counters[slot] = Hull(start+times(n, step.Low), start+times(n, step.High))
		}
	}
	if rule.Until == nil {
		box.N.Low = n
	}
	return box.Bound(e)
}

// Bound returns an interval that holds e, to within rounding, wherever it is defined in the box.
func (b Box) Bound(e *formula.Expr) Interval {
	switch e.Op {
	case formula.Const:
		return Hull(e.Value.Float64())
	case formula.Counter:
		return b.Counters[e.Slot]
	case formula.N:
		return b.N
	case formula.Colours:
		return b.Colours
	case formula.Largest:
		return b.Largest
	case formula.Having:
		return Interval{0, b.Colours.High}
	case formula.Size:
		return anything
	case formula.If:
		switch condition := b.Bound(e.Args[0]).truth(); condition {
		case yes:
			return b.Bound(e.Args[1])
		case no:
			return b.Bound(e.Args[2])
		}
		return b.Bound(e.Args[1]).join(b.Bound(e.Args[2]))
	case formula.Div:
		if share, ok := b.share(e.Args[0], e.Args[1]); ok {
			return share
		}
	}
	if len(e.Args) == 1 {
		return unary(e.Op, b.Bound(e.Args[0]))
	}
	return binary(e.Op, b.Bound(e.Args[0]), b.Bound(e.Args[1]))
}

// share bounds a part over a whole that contains it, which plain division would put far above 1.
func (b Box) share(part, whole *formula.Expr) (Interval, bool) {
	if part.Op == formula.Having && whole.Op == formula.Colours {
		return Interval{0, 1}, true
	}
	others := terms(whole)
	for _, term := range terms(part) {
		i := slices.IndexFunc(others, func(other *formula.Expr) bool { return reflect.DeepEqual(term, other) })
		if i < 0 {
			return Interval{}, false
		}
		others = slices.Delete(others, i, i+1)
	}
	x, rest := b.Bound(part), Interval{}
	for _, other := range others {
		rest = binary(formula.Add, rest, b.Bound(other))
	}
	share := Hull(1/(1+rest.High/x.Low), 1/(1+rest.Low/x.High))
	return Interval{max(share.Low, 0), min(share.High, 1)}, x.Low >= 0 && rest.Low >= 0
}

func terms(e *formula.Expr) []*formula.Expr {
	if e.Op == formula.Add {
		return append(terms(e.Args[0]), terms(e.Args[1])...)
	}
	return []*formula.Expr{e}
}
