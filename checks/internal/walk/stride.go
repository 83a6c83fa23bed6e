package walk

import (
	"math"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
)

// A strider follows the later draws of a rule whose state can be seen, where
// there are too many views to keep. It holds the state as whole steps of each
// counter's grid, and leaves to the observer any draw that is not plain.
type strider struct {
	rule    *rules.Rule
	steps   []int64 // of each counter, and then n
	weights []memo  // by name
	until   *memo
	fixed   [][]addition // by name
	varying [][]addition

	chances []float64
	next    []int64
	scratch []number.Number
}

type addition struct {
	slot   int
	steps  int64
	amount *memo
}

// mostSteps leaves room for a whole path of fixed additions below 2^63.
const mostSteps = 1 << 31

// newStrider returns nil if the rule has hidden state, or counters off any grid.
func newStrider(rule *rules.Rule) *strider {
	if rule.Colours != nil || len(rule.Draws) > len(rule.Names) || slices.ContainsFunc(rule.Counters, func(c rules.Counter) bool { return c.Grid == 0 }) {
		return nil
	}
	n := len(rule.Counters)
	s := &strider{rule: rule, steps: make([]int64, n+1), chances: make([]float64, len(rule.Names)), scratch: make([]number.Number, n)}
	if rule.Until != nil {
		s.until = new(newMemo(rule.Until.Expr, n, weight))
	}
	for _, draw := range rule.Draws {
		fixed, varying := []addition{{slot: n, steps: 1}}, []addition(nil)
		for slot, add := range draw.Adds {
			inSteps := func(x number.Number) float64 { return stepsOf(x, rule.Counters[slot].Grid, mostSteps) }
			if steps := inSteps(add.Value); add.Op != formula.Const || math.IsNaN(steps) {
				varying = append(varying, addition{slot: slot, amount: new(newMemo(add.Expr, n, inSteps))})
			} else if steps != 0 {
				fixed = append(fixed, addition{slot: slot, steps: int64(steps)})
			}
		}
		s.weights, s.fixed, s.varying = append(s.weights, newMemo(draw.Weight.Expr, n, weight)), append(s.fixed, fixed), append(s.varying, varying)
	}
	return s
}

// weight is x, if it is exactly zero or a float that is positive, precise and safe to add; and otherwise NaN.
func weight(x number.Number) float64 {
	if f := x.Float64(); x.Exact() && x.Sign() == 0 || f > 1e-100 && f < 1e100 && x.Radius() < 1e-12*f {
		return f
	}
	return math.NaN()
}

// stepsOf is x in steps of a grid, or NaN if that is not a whole number of at most this size.
func stepsOf(x number.Number, grid, most int64) float64 {
	if steps, ok := x.Mul(number.Int(grid)).Int64(); ok && max(steps, -steps) <= most {
		return float64(steps)
	}
	return math.NaN()
}

// enter takes up a state, if it can.
func (s *strider) enter(state oracles.State) bool {
	for slot, value := range state.Counters {
		steps := stepsOf(value, s.rule.Counters[slot].Grid, 1<<53)
		if s.steps[slot] = int64(steps); math.IsNaN(steps) {
			return false
		}
	}
	s.steps[len(state.Counters)] = int64(state.N)
	return true
}

// state is where the strider stands. Its memory is reused.
func (s *strider) state() oracles.State {
	for slot := range s.scratch {
		if s.scratch[slot] = number.Int(s.steps[slot]); s.rule.Counters[slot].Grid > 1 {
			s.scratch[slot] = number.Fraction(s.steps[slot], s.rule.Counters[slot].Grid)
		}
	}
	return oracles.State{N: int(s.steps[len(s.scratch)]), Counters: s.scratch}
}

// draw sets the chances and then moves on, or else reports that it cannot.
func (s *strider) draw(name int32) bool {
	if s.until != nil && s.until.value(s) != 0 {
		return false
	}
	chances, total := s.chances, 0.0
	for i := range chances {
		chances[i] = s.weights[i].value(s)
		total += chances[i]
	}
	if !(chances[name] > 0 && total > 0) {
		return false
	}
	total = 1 / total
	for i := range chances {
		chances[i] *= total
	}
	if varying := s.varying[name]; varying != nil {
		s.next = append(s.next[:0], s.steps...)
		for _, add := range varying {
			steps := add.amount.value(s)
			if s.next[add.slot] += int64(steps); math.IsNaN(steps) {
				return false
			}
		}
		s.steps, s.next = s.next, s.steps
	}
	for _, add := range s.fixed[name] {
		s.steps[add.slot] += add.steps
	}
	return true
}

// A memo remembers a formula's exact value by the few numbers that it reads.
type memo struct {
	expr    *formula.Expr
	convert func(number.Number) float64
	reads   [3]int                // places in the strider's steps; some may repeat
	cache   *[memoSize]remembered // nil if it reads more
}

type remembered struct {
	key   [3]int64
	value float64
}

const (
	memoBits = 13
	memoSize = 1 << memoBits
)

func newMemo(e *formula.Expr, n int, convert func(number.Number) float64) memo {
	var reads []int
	e.Uses(func(node *formula.Expr) bool {
		switch node.Op {
		case formula.Counter:
			reads = append(reads, node.Slot)
		case formula.N:
			reads = append(reads, n)
		}
		return false
	})
	slices.Sort(reads)
	m := memo{expr: e, convert: convert}
	if reads = slices.Compact(reads); len(reads) <= len(m.reads) {
		m.cache = new([memoSize]remembered)
		for i := range m.cache {
			m.cache[i].key[0] = math.MinInt64
		}
		for i := range m.reads {
			if m.reads[i] = n; len(reads) > 0 {
				m.reads[i] = reads[i%len(reads)]
			}
		}
	}
	return m
}

func (m *memo) value(s *strider) float64 {
	if m.cache == nil {
		return m.convert(m.expr.Eval(new(s.state())))
	}
	a, b, c := s.steps[m.reads[0]], s.steps[m.reads[1]], s.steps[m.reads[2]]
	at := uint64(a + (b-a)*89 + (c-a)*1021) // neighbouring states stay neighbours in memory
	entry := &m.cache[(at+at>>memoBits)%memoSize]
	if entry.key[0] != a || entry.key[1] != b || entry.key[2] != c {
		*entry = remembered{[3]int64{a, b, c}, m.convert(m.expr.Eval(new(s.state())))}
	}
	return entry.value
}
