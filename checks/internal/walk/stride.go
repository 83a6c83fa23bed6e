package walk

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/formula"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

// A strider follows a rule whose state can be seen. The draws are known, so it
// works out one counter or weight at a time for a whole leg, in loops too plain to stall.
type strider struct {
	rule     *rules.Rule
	observer *sims.Observer
	trails   []trail // of each counter, and then of n
	varying  []*trail
	weights  []*memo // by name
	until    *memo

	keys    [leg]int64
	totals  column
	scratch []number.Number
}

// A trail is a counter before each draw of a leg, in whole steps of its grid.
type trail struct {
	steps   [leg + 1]int64
	fixed   []int64 // what each name adds
	amounts []*memo // in place of that, where it is not nil
}

// mostSteps leaves room for a whole path of additions below 2^63.
const mostSteps = 1 << 31

// newStrider returns nil if the rule has hidden state, or counters off any grid.
func newStrider(rule *rules.Rule, o *sims.Observer) *strider {
	if len(rule.Draws) > len(rule.Names) || slices.ContainsFunc(rule.Counters, func(c rules.Counter) bool { return c.Grid == 0 }) {
		return nil
	}
	n, names := len(rule.Counters), len(rule.Names)
	s := &strider{rule: rule, observer: o, trails: make([]trail, n+1), scratch: make([]number.Number, n)}
	s.trails[n].fixed = slices.Repeat([]int64{1}, names)
	for slot, counter := range rule.Counters {
		t := &s.trails[slot]
		t.fixed, t.amounts = make([]int64, names), make([]*memo, names)
		inSteps := func(x number.Number) float64 { return stepsOf(x, counter.Grid, mostSteps) }
		for name, draw := range rule.Draws {
			if add := draw.Adds[slot]; add.Op == formula.Const && !math.IsNaN(inSteps(add.Value)) {
				t.fixed[name] = int64(inSteps(add.Value))
			} else {
				t.amounts[name] = s.newMemo(add.Expr, inSteps)
			}
		}
		if slices.ContainsFunc(t.amounts, func(m *memo) bool { return m != nil }) {
			s.varying = append(s.varying, t)
		}
	}
	for _, draw := range rule.Draws {
		s.weights = append(s.weights, s.newMemo(draw.Weight.Expr, weight))
	}
	if rule.Until != nil {
		s.until = s.newMemo(rule.Until.Expr, weight)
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

func (s *strider) enter(view *sims.View) bool {
	state := view.Likeliest()
	for slot, value := range state.Counters {
		steps := stepsOf(value, s.rule.Counters[slot].Grid, 1<<53)
		if s.trails[slot].steps[0] = int64(steps); math.IsNaN(steps) {
			return false
		}
	}
	s.trails[len(state.Counters)].steps[0] = int64(state.N)
	return true
}

func (s *strider) view() *sims.View { return s.observer.Seeing(s.state(0)) }

// state is that before a draw of the leg. Its memory is reused.
func (s *strider) state(draw int) oracles.State {
	for slot := range s.scratch {
		steps := s.trails[slot].steps[draw]
		if s.scratch[slot] = number.Int(steps); s.rule.Counters[slot].Grid > 1 {
			s.scratch[slot] = number.Fraction(steps, s.rule.Counters[slot].Grid)
		}
	}
	return oracles.State{N: int(s.trails[len(s.scratch)].steps[draw]), Counters: s.scratch}
}

func (s *strider) follow(path oracles.Path, chances []column) int {
	path = path[:s.trace(path)]
	if s.until != nil {
		halted := s.totals[:len(path)]
		s.until.values(s, 0, halted)
		if i := slices.IndexFunc(halted, func(x float64) bool { return x != 0 }); i >= 0 {
			path = path[:i]
		}
	}
	totals := s.totals[:len(path)]
	clear(totals)
	for name, m := range s.weights {
		m.values(s, 0, chances[name][:len(path)])
		floats.Add(totals, chances[name][:len(path)])
	}
	for name := range chances {
		floats.Div(chances[name][:len(path)], totals)
	}
	done := 0
	for done < len(path) && chances[path[done]][done] > 0 {
		done++
	}
	for slot := range s.trails {
		s.trails[slot].steps[0] = s.trails[slot].steps[done]
	}
	return done
}

// trace fills in the trails, and returns the number of draws whose additions are plain.
func (s *strider) trace(path oracles.Path) int {
	for slot := range s.trails {
		t := &s.trails[slot]
		sum, fixed, after := t.steps[0], t.fixed, t.steps[1:][:len(path)]
		for i, name := range path {
			sum += fixed[name]
			after[i] = sum
		}
	}
	if s.varying == nil {
		return len(path)
	}
	for i, name := range path {
		for _, t := range s.varying {
			steps := [1]float64{float64(t.fixed[name])}
			if m := t.amounts[name]; m != nil {
				if m.values(s, i, steps[:]); math.IsNaN(steps[0]) {
					return i
				}
			}
			t.steps[i+1] = t.steps[i] + int64(steps[0])
		}
	}
	return len(path)
}

// A memo remembers a formula's exact value by the numbers that it reads.
type memo struct {
	expr    *formula.Expr
	convert func(number.Number) float64
	reads   []*trail
	cache   *[1 << memoBits]remembered
}

type remembered struct {
	key   int64 // the one number, or a hash of several
	value float64
}

const memoBits = 14

func (s *strider) newMemo(e *formula.Expr, convert func(number.Number) float64) *memo {
	m := &memo{expr: e, convert: convert}
	for slot := range s.trails {
		if e.Uses(func(node *formula.Expr) bool {
			return node.Op == formula.Counter && node.Slot == slot || node.Op == formula.N && slot == len(s.scratch)
		}) {
			m.reads = append(m.reads, &s.trails[slot])
		}
	}
	return m
}

// values gives the formula's value before each draw of the leg, from the first on.
func (m *memo) values(s *strider, first int, values []float64) {
	if m.cache == nil {
		m.cache = new([1 << memoBits]remembered)
		m.cache[0].key = 1 // no other empty entry can be taken for a key of 0
	}
	keys, cache := s.keys[:len(values)], m.cache
	if len(m.reads) == 1 {
		keys = m.reads[0].steps[first:][:len(values)]
	} else {
		clear(keys)
		for _, t := range m.reads {
			for i, steps := range t.steps[first:][:len(keys)] {
				keys[i] = int64(stir(uint64(keys[i]), uint64(steps)))
			}
		}
	}
	for i, key := range keys {
		entry := &cache[uint64(key+key>>memoBits)%uint64(len(cache))] // neighbouring counts stay neighbours in memory
		if entry.key != key {
			*entry = remembered{key, m.convert(m.expr.Eval(new(s.state(first + i))))}
		}
		values[i] = entry.value
	}
}
