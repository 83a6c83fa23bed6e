package balls

import (
	"fmt"
	"math"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// stateOf reads a row, which is how this package holds a state: n, then each
// counter, or else each size and its count. A counter with a grid is held as a
// whole number of its steps, so it gathers no rounding.
func stateOf(rule *rules.Rule, row []float64) oracles.State {
	s := oracles.State{N: int(row[0])}
	if rule.Colours != nil {
		for pair := range slices.Chunk(row[1:], 2) {
			s.Groups = append(s.Groups, formula.Group{Size: int(pair[0]), Count: int(pair[1])})
		}
		return s
	}
	s.Counters = make([]number.Number, len(rule.Counters))
	for c, counter := range rule.Counters {
		if held := row[1+c]; counter.Grid != 0 {
			s.Counters[c] = number.Fraction(int64(held), counter.Grid)
		} else {
			s.Counters[c] = counter.Value(held)
		}
	}
	return s
}

// steps is how many of the units in which a counter is held make 1.
func steps(counter rules.Counter) int64 { return max(1, counter.Grid) }

func inSteps(amount number.Number, counter rules.Counter) float64 {
	return floatOf(amount.Mul(number.Int(steps(counter))))
}

func startRow(rule *rules.Rule) []float64 {
	row := []float64{0}
	for _, counter := range rule.Counters {
		row = append(row, inSteps(counter.Start, counter))
	}
	return row
}

// A capacity of k lets a counter with a grid grow to 2^k steps.
type capacity int

// capacityOf allows every whole float. Where a formula computes additions from
// fractions, it leaves room for their rounding to stay under half a step.
func capacityOf(rule *rules.Rule) capacity {
	fractions, computed := false, false
	for c, counter := range rule.Counters {
		fractions = fractions || counter.Grid > 1
		for _, draw := range rule.Draws {
			computed = computed || counter.Grid != 0 && draw.Adds[c].Op != formula.Const
		}
	}
	if fractions && computed {
		return 48
	}
	return 53
}

// limit is the size that a counter, as held, must stay under.
func (k capacity) limit(counter rules.Counter) float64 {
	if counter.Grid == 0 {
		return math.MaxFloat64
	}
	return float64(int64(1) << k)
}

// passed words the fault of a counter that has reached its limit.
func (k capacity) passed(counter rules.Counter) string {
	if counter.Grid == 0 {
		return tooLarge
	}
	return fmt.Sprintf("is more than the simulator counts exactly (2^%d steps of %s; use smaller numbers, or the exact law)",
		k, number.Fraction(1, counter.Grid))
}

func checkStart(rule *rules.Rule) error {
	k := capacityOf(rule)
	for _, counter := range rule.Counters {
		if !(math.Abs(inSteps(counter.Start, counter)) < k.limit(counter)) {
			return fmt.Errorf("%s: the start of %s %s", rule.Name, counter.Name, k.passed(counter))
		}
	}
	return nil
}
