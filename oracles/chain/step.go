package chain

import (
	"fmt"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// Step returns the moves out of a state: none if the urn has halted there.
func (c *Chain) Step(s oracles.State) ([]oracles.Move, error) {
	if halted, err := c.rule.Halted(&s); halted || err != nil {
		return nil, err
	}
	st := stepper{Chain: c}
	total, err := st.weigh(&s)
	if err != nil {
		return nil, err
	}
	moves := make([]oracles.Move, 0, len(st.options))
	for _, o := range st.options {
		if err := st.follow(&s, o); err != nil {
			return nil, err
		}
		same := slices.IndexFunc(moves, func(m oracles.Move) bool { return m.Name == o.name && m.Next.Key() == st.next.Key() })
		if chance := o.weight.Div(total); same < 0 {
			moves = append(moves, oracles.Move{Name: o.name, Chance: chance, Next: detached(st.next)})
		} else {
			moves[same].Chance = moves[same].Chance.Add(chance)
		}
	}
	return moves, nil
}

// A stepper works out the moves from one state after another, in scratch space of its own.
type stepper struct {
	*Chain
	options []option
	next    oracles.State
	bySize  map[int]number.Number // the weight of a colour

	// doubt bounds the chance of the draws whose irrational weight was too close to zero to tell from it.
	doubt float64
}

// An option is a draw of positive weight.
type option struct {
	name   int
	index  int // of the draw, or of the group of colours; -1 for a new colour
	weight number.Number
}

// weigh sets the options out of a state, and returns their total weight.
func (st *stepper) weigh(s *oracles.State) (total number.Number, err error) {
	st.options, st.doubt = st.options[:0], 0
	for i := range st.rule.Draws {
		draw := &st.rule.Draws[i]
		if cause := st.offer(draw.Name, i, draw.Weight.Eval(s), 1); cause != "" {
			return total, st.rule.Fault(draw.Weight, detached(*s), cause)
		}
	}
	if st.rule.Colours != nil {
		if err := st.weighColours(s); err != nil {
			return total, err
		}
	}
	if len(st.options) == 0 {
		return total, st.rule.Stuck(detached(*s))
	}
	total = st.options[0].weight
	for _, o := range st.options[1:] {
		total = total.Add(o.weight)
	}
	if !total.Exact() {
		for _, o := range st.options {
			if chance := o.weight.Div(total); !chance.Defined() || chance.Radius() > maxRadius {
				return total, st.rule.Fault(st.weightOf(o), detached(*s), errPrecision)
			}
		}
	}
	if st.doubt > 0 {
		st.doubt /= total.Float64() - total.Radius()
	}
	return total, nil
}

// maxRadius is the error in one chance past which no answer is worth giving.
const maxRadius = 1e-6

const errPrecision = "cannot be compared with the other weights in floating point; rescale the weights"

func (st *stepper) weighColours(s *oracles.State) error {
	colours := st.rule.Colours
	if cause := st.offer(0, -1, colours.New.Eval(s), 1); cause != "" {
		return st.rule.Fault(colours.New, detached(*s), cause)
	}
	if st.bySize == nil {
		st.bySize = map[int]number.Number{}
	}
	for i, group := range s.Groups {
		weight, known := st.bySize[group.Size]
		if !known {
			weight = colours.Weight.EvalSize(s, group.Size)
			st.bySize[group.Size] = weight
		}
		if cause := st.offer(group.Size, i, weight, group.Count); cause != "" {
			return st.rule.Fault(colours.Weight, detached(*s), fmt.Sprintf("%s at size %d", cause, group.Size))
		}
	}
	return nil
}

// offer takes a draw that comes in so many copies, or says what is wrong with its weight.
func (st *stepper) offer(name, index int, weight number.Number, copies int) (cause string) {
	switch sign := weight.Sign(); {
	case sign < 0:
		return fmt.Sprintf("is negative (%v)", weight)
	case sign == 0:
		st.doubt += 2 * weight.Radius() * float64(copies)
		return weight.Cause()
	case copies > 1:
		weight = weight.Mul(number.Int(int64(copies)))
	}
	st.options = append(st.options, option{name, index, weight})
	return ""
}

func (c *Chain) weightOf(o option) rules.Formula {
	switch {
	case c.rule.Colours == nil:
		return c.rule.Draws[o.index].Weight
	case o.index < 0:
		return c.rule.Colours.New
	}
	return c.rule.Colours.Weight
}

// follow sets next to the state that an option leads to.
func (st *stepper) follow(s *oracles.State, o option) error {
	st.next.N = s.N + 1
	if st.rule.Colours != nil {
		st.next.Groups = seat(append(st.next.Groups[:0], s.Groups...), o.index, st.rule.Colours.Arrive)
		return nil
	}
	st.next.Counters = append(st.next.Counters[:0], s.Counters...)
	for _, u := range st.moved[o.index] {
		value := u.to.Eval(s)
		if !value.Defined() {
			return st.rule.Fault(st.rule.Draws[o.index].Adds[u.slot], detached(*s), value.Cause())
		}
		st.next.Counters[u.slot] = value
	}
	return nil
}

// An update is a counter's value after a draw.
type update struct {
	slot int
	to   *formula.Expr
}

// successor is a counter plus an addition. One that replaces the counter, as
// f - x does, or a peak's max(0, f - x), cancels here: in floats, taking x away
// and adding it back would double its error at every draw.
func successor(slot int, add *formula.Expr) *formula.Expr {
	self := &formula.Expr{Op: formula.Counter, Slot: slot}
	switch {
	case add.Op == formula.Sub && add.Args[1].Op == formula.Counter && add.Args[1].Slot == slot:
		return add.Args[0]
	case add.Op == formula.Max && add.Args[0].Op == formula.Const && add.Args[0].Value == number.Number{}:
		return tree(formula.Max, self, successor(slot, add.Args[1]))
	}
	return tree(formula.Add, self, add)
}

// seat grows one colour of the group at index, or starts a colour, and then lets the arrivals in.
func seat(groups []formula.Group, index int, arrivals []int) []formula.Group {
	size := 0
	if index >= 0 {
		size = groups[index].Size
		if groups[index].Count--; groups[index].Count == 0 {
			groups = slices.Delete(groups, index, index+1)
		}
	}
	groups = withColour(groups, size+1)
	for _, size := range arrivals {
		groups = withColour(groups, size)
	}
	return groups
}

func withColour(groups []formula.Group, size int) []formula.Group {
	at := 0
	for at < len(groups) && groups[at].Size < size {
		at++
	}
	if at == len(groups) || groups[at].Size > size {
		groups = slices.Insert(groups, at, formula.Group{Size: size})
	}
	groups[at].Count++
	return groups
}
