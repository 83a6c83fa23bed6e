package sims

import (
	"math"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules/number"
)

// closeness is the relative distance within which two rounded values are one.
// It is some eight thousand roundings.
const closeness = 0x1p-40

// Tolerance is how far rounding may take a sampler from one of the ascending
// values. It follows their scale, as a sum that cancels keeps the error of its terms.
func Tolerance(values []float64) float64 { return 16 * closeness * max(1, Unit(values)) }

// Nearest returns the index of the value nearest x among the ascending values,
// and whether x is within their Tolerance of it.
func Nearest(values []float64, x float64) (int, bool) {
	if len(values) == 0 {
		return 0, false
	}
	i, _ := slices.BinarySearch(values, x)
	if i == len(values) || i > 0 && x-values[i-1] < values[i]-x {
		i--
	}
	return i, math.Abs(x-values[i]) <= Tolerance(values)
}

var unseen = number.Undefined("depends on the order of the draws, which the coin does not give")

// reconcile replaces lists by copies in which values that differ only by
// rounding are the same, and the blind counters are blank. The first list is the law's.
func reconcile(lists [][]oracles.State, counters int, blind []int) {
	copied := false
	for slot := range counters {
		rounded := func(s oracles.State) bool { return !s.Counters[slot].Exact() }
		hidden := slices.Contains(blind, slot)
		if !hidden && !slices.ContainsFunc(lists, func(list []oracles.State) bool { return slices.ContainsFunc(list, rounded) }) {
			continue
		}
		if !copied {
			copyCounters(lists)
			copied = true
		}
		settle := func(number.Number) number.Number { return unseen }
		if !hidden {
			settle = levelsOf(lists, slot).settle
		}
		for _, list := range lists {
			for _, state := range list {
				state.Counters[slot] = settle(state.Counters[slot])
			}
		}
	}
}

func copyCounters(lists [][]oracles.State) {
	for i := range lists {
		lists[i] = slices.Clone(lists[i])
		for j := range lists[i] {
			lists[i][j].Counters = slices.Clone(lists[i][j].Counters)
		}
	}
}

// levels are the values that one counter takes, each with the one that stands
// for all those too close to it to tell apart.
type levels struct {
	values []float64
	stands []number.Number
}

// levelsOf takes the levels from the law. Without one it takes them from the
// samples, and must allow for all of a sampler's rounding in telling them apart.
func levelsOf(lists [][]oracles.State, slot int) levels {
	exact := len(lists[0]) > 0
	if exact {
		lists = lists[:1]
	}
	var numbers []number.Number
	for _, list := range lists {
		for _, state := range list {
			if x := state.Counters[slot]; math.Abs(x.Float64()) <= math.MaxFloat64 {
				numbers = append(numbers, x)
			}
		}
	}
	slices.SortFunc(numbers, compareNumbers)
	l := levels{stands: slices.Compact(numbers)}
	for _, x := range l.stands {
		l.values = append(l.values, x.Float64())
	}
	var slack, radius float64
	if !exact {
		slack = Tolerance(l.values)
	}
	for i, x := range l.stands {
		if i > 0 && l.values[i]-l.values[i-1] <= slack+closeness*math.Abs(l.values[i])+radius+x.Radius() {
			l.stands[i] = l.stands[i-1]
		}
		radius = x.Radius()
	}
	return l
}

func (l levels) settle(x number.Number) number.Number {
	if i, ok := Nearest(l.values, x.Float64()); ok {
		return l.stands[i]
	}
	return x
}
