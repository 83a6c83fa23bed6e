package balls

import (
	"fmt"
	"math"

	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// limits says how large a rule's counters may grow: one with a grid, to 2^bits steps.
type limits struct{ bits int }

// limitsOf allows every whole float. Where a formula computes additions from
// fractions, it leaves room for their rounding to stay under half a step.
func limitsOf(rule *rules.Rule) limits {
	fractions, computed := false, false
	for c, counter := range rule.Counters {
		fractions = fractions || counter.Grid > 1
		for _, draw := range rule.Draws {
			computed = computed || counter.Grid != 0 && draw.Adds[c].Op != formula.Const
		}
	}
	if fractions && computed {
		return limits{48}
	}
	return limits{53}
}

// of is the size that a counter, as held, must stay under.
func (l limits) of(counter rules.Counter) float64 {
	if counter.Grid == 0 {
		return math.MaxFloat64
	}
	return float64(int64(1) << l.bits)
}

func (l limits) passed(counter rules.Counter) string {
	if counter.Grid == 0 {
		return tooLarge
	}
	return fmt.Sprintf("is more than the simulator counts exactly (2^%d steps of %s; use smaller numbers, or the exact law)",
		l.bits, number.Fraction(1, counter.Grid))
}

func checkStart(rule *rules.Rule) error {
	l := limitsOf(rule)
	for _, counter := range rule.Counters {
		if !(math.Abs(inSteps(counter.Start, counter)) < l.of(counter)) {
			return fmt.Errorf("%s: the start of %s %s", rule.Name, counter.Name, l.passed(counter))
		}
	}
	return nil
}
