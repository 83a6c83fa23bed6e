package sims

import (
	"cmp"
	"context"
	"math"
	"math/big"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

// MeasureLaw applies a measure to the states of a law.
func MeasureLaw(rule *rules.Rule, m rules.Measure, law oracles.Law) (Law, error) {
	rows := make([]int, len(law.States))
	for i := range rows {
		rows[i] = i
	}
	column, err := (&Table{States: law.States, rule: rule, law: &law, rows: rows}).Measure(m)
	return column.Law, err
}

// MeasureTally applies a measure to the states of a tally.
func MeasureTally(rule *rules.Rule, m rules.Measure, tally oracles.Tally) (Sample, error) {
	column, err := (&Table{States: tally.States, rule: rule, counts: [][]int64{tally.Counts}}).Measure(m)
	if err != nil {
		return Sample{}, err
	}
	return column.Samples[0], nil
}

// Unhalted sums the weights of the states in which the urn is still running.
func Unhalted[W int64 | float64](rule *rules.Rule, states []oracles.State, weights []W) (running W, err error) {
	for i := range states {
		halted, err := rule.Halted(&states[i])
		if err != nil {
			return 0, err
		}
		if !halted {
			running += weights[i]
		}
	}
	return running, nil
}

// Measure applies a measure to the table's states. It may be undefined only
// where the urn has halted, or in a state that the law says cannot be reached.
func (t *Table) Measure(m rules.Measure) (Column, error) {
	var distinct []number.Number
	index := map[number.Number]int{}
	cells, reachable := make([]int, len(t.States)), t.reachable()
	for i := range t.States {
		x := m.Eval(&t.States[i])
		if !x.Defined() || math.IsInf(x.Float64(), 0) {
			if cells[i] = -1; reachable[i] {
				if err := t.excuse(m, &t.States[i], x); err != nil {
					return Column{}, err
				}
			}
			continue
		}
		cell, known := index[x]
		if !known {
			cell, distinct = len(distinct), append(distinct, x)
			index[x] = cell
		}
		cells[i] = cell
	}
	numbers, values, ranks := rank(distinct)
	for i, cell := range cells {
		if cell >= 0 {
			cells[i] = ranks[cell]
		}
	}
	column, held := t.gather(values, cells)
	for _, cell := range held {
		column.Law.Numbers = append(column.Law.Numbers, numbers[cell])
	}
	if t.law != nil && t.law.Exact != nil {
		column.Law.Exact = t.fractions(cells, held, len(values))
	}
	return column, nil
}

// excuse returns an error unless the measure may go without a value in s.
func (t *Table) excuse(m rules.Measure, s *oracles.State, x number.Number) error {
	halted, err := t.rule.Halted(s)
	if err == nil && (!halted || x.Defined()) {
		err = t.rule.Fault(m.Formula, *s, x.Approximated().Cause())
	}
	return traced(context.Background(), t.rule, err) // a search too short to need interrupting
}

// rank sorts numbers and joins those that are equal, or too close to tell
// apart. It returns what is left, and where each of the numbers went.
func rank(numbers []number.Number) (ascending []number.Number, values []float64, ranks []int) {
	type entry struct {
		value float64
		index int
	}
	entries := make([]entry, len(numbers))
	for i, x := range numbers {
		entries[i] = entry{x.Float64(), i}
	}
	slices.SortFunc(entries, func(a, b entry) int {
		if a.value != b.value {
			return cmp.Compare(a.value, b.value)
		}
		return compareNumbers(numbers[a.index], numbers[b.index])
	})
	ranks = make([]int, len(numbers))
	for _, e := range entries {
		if x := numbers[e.index]; len(ascending) == 0 || x.Cmp(ascending[len(ascending)-1]) != 0 {
			ascending, values = append(ascending, x), append(values, e.value)
		}
		ranks[e.index] = len(ascending) - 1
	}
	return ascending, values, ranks
}

// fractions sums the law's exact masses for each of the held cells.
func (t *Table) fractions(cells, held []int, size int) []*big.Rat {
	terms := make([][]*big.Rat, size)
	for i, row := range t.rows {
		if cell := cells[row]; cell >= 0 {
			terms[cell] = append(terms[cell], t.law.Exact[i])
		}
	}
	sums := make([]*big.Rat, len(held))
	for i, cell := range held {
		if sums[i] = terms[cell][0]; len(terms[cell]) > 1 {
			var sum fractionSum
			for _, term := range terms[cell] {
				sum.add(term.Num(), term.Denom())
			}
			sums[i] = sum.rat()
		}
	}
	return sums
}
