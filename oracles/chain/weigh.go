package chain

import (
	"fmt"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

// maxRadius is the error in one chance past which no answer is worth giving.
const maxRadius = 1e-6

// weigh finds the draws that may have a positive weight in a state, and returns the total weight.
func (st *stepper) weigh(s *oracles.State) (total number.Number, err error) {
	if err := st.offerAll(s); err != nil {
		return total, err
	}
	total = st.options[0].weight
	for _, o := range st.options[1:] {
		total = total.Add(o.weight)
	}
	for _, o := range st.doubtful {
		total = total.Add(o.weight) // even if it is left out, so that no other chance passes for exact
		if st.leadsOn(s, o) {
			st.options = append(st.options, o)
		}
	}
	if total.Exact() {
		return total, nil
	}
	return total, st.checkPrecision(s, total)
}

// leadsOn reports whether the rule can go on after a doubtful draw. If it cannot, as when
// an urn would be left with fewer than no balls, the weight must be meant as zero.
func (st *stepper) leadsOn(s *oracles.State, o option) bool {
	if st.ahead == nil {
		st.ahead = &stepper{Chain: st.Chain}
	}
	if st.ahead.follow(s, o) != nil {
		return false
	}
	halted, err := st.rule.Halted(&st.ahead.next)
	return halted || err == nil && st.ahead.offerAll(&st.ahead.next) == nil
}

// offerAll sorts the draws into the sure and the doubtful. One at least must be sure.
func (st *stepper) offerAll(s *oracles.State) (err error) {
	st.options, st.doubtful = st.options[:0], st.doubtful[:0]
	if st.rule.Colours != nil {
		err = st.offerColours(s)
	}
	for i := 0; i < len(st.rule.Draws) && err == nil; i++ {
		draw := &st.rule.Draws[i]
		err = st.offer(s, option{draw.Name, i, draw.Weight.Eval(s)}, 1)
	}
	if err == nil && len(st.options) == 0 {
		return st.rule.Stuck(detached(*s))
	}
	return err
}

func (st *stepper) offerColours(s *oracles.State) error {
	if st.bySize == nil {
		st.bySize = map[int]number.Number{}
	}
	if err := st.offer(s, option{0, newColour, st.rule.Colours.New.Eval(s)}, 1); err != nil {
		return err
	}
	for i, group := range s.Groups {
		weight, known := st.bySize[group.Size]
		if !known {
			weight = st.rule.Colours.Weight.EvalSize(s, group.Size)
			st.bySize[group.Size] = weight
		}
		if err := st.offer(s, option{group.Size, i, weight}, group.Count); err != nil {
			return err
		}
	}
	return nil
}

// offer takes a draw that comes in so many copies, unless its weight is zero or bad.
func (st *stepper) offer(s *oracles.State, o option, copies int) error {
	each := o.weight
	if copies > 1 {
		o.weight = each.Mul(number.Int(int64(copies)))
	}
	switch sign := o.weight.Sign(); {
	case sign > 0:
		st.options = append(st.options, o)
	case sign < 0:
		return st.fault(s, o, fmt.Sprintf("is negative (%v)", each))
	case !o.weight.Defined():
		return st.fault(s, o, o.weight.Cause())
	case !o.weight.Exact():
		half := (o.weight.Float64() + o.weight.Radius()) / 2
		o.weight = number.Approx(half, half) // a weight is not negative
		st.doubtful = append(st.doubtful, o)
	}
	return nil
}

// checkPrecision refuses a chance that floats leave too uncertain.
func (st *stepper) checkPrecision(s *oracles.State, total number.Number) error {
	for _, options := range [][]option{st.doubtful, st.options} {
		for _, o := range options {
			chance := o.weight.Div(total)
			if !chance.Defined() || chance.Radius() > maxRadius {
				return st.fault(s, o, "cannot be compared with the other weights in floating point; rescale the weights")
			}
		}
	}
	return nil
}

func (c *Chain) fault(s *oracles.State, o option, cause string) error {
	if c.rule.Colours != nil && o.index != newColour {
		cause += fmt.Sprintf(" at size %d", o.name)
	}
	return c.rule.Fault(c.weightOf(o), detached(*s), cause)
}

func (c *Chain) weightOf(o option) rules.Formula {
	switch {
	case c.rule.Colours == nil:
		return c.rule.Draws[o.index].Weight
	case o.index == newColour:
		return c.rule.Colours.New
	}
	return c.rule.Colours.Weight
}

// An InexactError says that a weight is no fraction, so that only floats can sum the chain.
type InexactError struct {
	weight rules.Formula
	value  number.Number
	state  string
}

func (e *InexactError) Error() string {
	return fmt.Sprintf("%v: --exact needs every weight to be a fraction, but %s, %.80q, is about %v when %s, "+
		"and is irrational or too long to hold; leave out --exact for floats with a stated bound on their error",
		e.weight.Place, e.weight.Role, e.weight.Source, e.value, e.state)
}

// inexact says why some chance in a state is no fraction.
func (st *stepper) inexact(s oracles.State) error {
	if _, err := st.weigh(&s); err != nil {
		return err
	}
	for _, o := range slices.Concat(st.options, st.doubtful) {
		if !o.weight.Exact() {
			return &InexactError{st.weightOf(o), o.weight, st.rule.Describe(s)}
		}
	}
	return &BudgetError{Limit: limitChance}
}
