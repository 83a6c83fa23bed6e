package chain

import (
	"errors"
	"fmt"
	"slices"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
)

// A walk finds the reachable states of any rule, one layer after another. It knows nothing of masses.
type walk struct {
	stepper
	budget *budget

	now, then         *layer
	trails, newTrails []trail // of the states of now and of then

	// What expand found:
	exits    []exit // for each state of now
	arcs     []arc
	maxDoubt float64
}

// An exit is the arcs out of one state, which follow those of the state before. A halted state has none.
type exit struct {
	arcs  int
	total number.Number
}

// An arc is an option, with the index of the state that it leads to.
type arc struct {
	name, to int32
	weight   number.Number
}

const exitBytes, arcBytes = 32, 32

// A trail is the first path to a state, last draw first. Repeats are counted,
// so that the trails of a two-colour urn take no more room than its states.
type trail struct {
	name, times int32
	before      *trail
}

// longestTrail keeps trails from filling the memory. A fault beyond it is reported without its draws.
const longestTrail = 1 << 20

func newWalk(c *Chain, from oracles.State, b *budget) *walk {
	w := &walk{stepper: stepper{Chain: c}, budget: b, now: new(layer), then: new(layer), trails: []trail{{}}}
	w.now.reset(from.N)
	w.now.add(&from)
	return w
}

// expand finds the next layer and the arcs into it. It gives up past maxStates.
func (w *walk) expand(maxStates int) error {
	growth := w.now.bytes / w.then.bytes
	if w.now.bytes > w.budget.room/8 && growth*w.now.bytes > w.budget.room {
		return w.budget.full() // at this rate it would be twice over, so do not start
	}
	w.then.reset(w.now.draws + 1)
	if growth > 1.5 && growth*w.now.bytes < w.budget.room { // growing by steps would leave four times the room behind
		w.then.counters = slices.Grow(w.then.counters, int(growth*float64(len(w.now.counters))))
		w.then.keys = slices.Grow(w.then.keys, int(1.1*growth*float64(len(w.now.keys))))
		w.arcs = slices.Grow(w.arcs[:0], int(growth*float64(len(w.arcs))))
	}
	w.exits, w.arcs, w.newTrails, w.maxDoubt = w.exits[:0], w.arcs[:0], w.newTrails[:0], 0
	w.budget.work += 100
	if w.now.draws > longestTrail {
		clear(w.trails)
	}
	checked := 0.0
	for i := range w.now.len() {
		s := w.now.state(i)
		if err := w.leave(&s, w.trails[i]); err != nil {
			return w.explain(err, w.trails[i].names())
		}
		if w.then.len() > maxStates {
			return w.budget.full()
		}
		if w.budget.work > checked+1e5 || checked == 0 {
			checked = w.budget.work
			if err := w.budget.check(w.bytes()); err != nil {
				return err
			}
		}
	}
	return nil
}

// bytes counts the walk's arrays twice over, for the room that they leave behind as they grow.
func (w *walk) bytes() float64 {
	return 2 * (w.now.bytes + w.then.bytes + float64(exitBytes*len(w.exits)+arcBytes*len(w.arcs)))
}

// leave adds the exit of one state.
func (w *walk) leave(s *oracles.State, path trail) error {
	w.budget.work += 30 + w.cost
	if halted, err := w.rule.Halted(s); halted || err != nil {
		w.exits = append(w.exits, exit{})
		return err
	}
	total, err := w.weigh(s)
	if err != nil {
		return err
	}
	w.maxDoubt = max(w.maxDoubt, w.doubt)
	w.exits = append(w.exits, exit{len(w.options), total})
	w.budget.work += float64(len(w.options) * (50 + 8*len(s.Counters) + 10*len(s.Groups)))
	for _, o := range w.options {
		if err := w.follow(s, o); err != nil {
			return err
		}
		to, isNew := w.then.add(&w.next)
		if isNew {
			w.newTrails = append(w.newTrails, path.then(int32(o.name)))
		}
		w.arcs = append(w.arcs, arc{int32(o.name), int32(to), o.weight})
		w.charge(o.weight)
		for _, counter := range w.next.Counters {
			w.charge(counter)
		}
	}
	return nil
}

func (w *walk) charge(x number.Number) {
	if _, _, small := x.Small(); !small {
		work, bytes := excess(x)
		w.budget.work += 40 + work
		w.then.bytes += bytes
	}
}

// shift moves on to the layer that expand found.
func (w *walk) shift() {
	w.now, w.then = w.then, w.now
	w.trails, w.newTrails = w.newTrails, w.trails
}

func (t trail) then(name int32) trail {
	if t.times == 0 || t.name == name {
		return trail{name, t.times + 1, t.before}
	}
	before := t
	return trail{name, 1, &before}
}

func (t trail) names() []int {
	var names []int
	for run := &t; run != nil; run = run.before {
		for range run.times {
			names = append(names, int(run.name))
		}
	}
	slices.Reverse(names)
	return names
}

// explain adds to a state's error the draws that lead there, if they are known from the start.
func (c *Chain) explain(err error, names []int) error {
	bad, ok := errors.AsType[*rules.StateError](err)
	if !ok || len(names) != bad.State.N {
		return err
	}
	bad.After = make([]string, len(names))
	for i, name := range names {
		switch {
		case c.rule.Colours == nil:
			bad.After[i] = c.rule.Names[name]
		case name == 0:
			bad.After[i] = "new"
		default:
			bad.After[i] = fmt.Sprintf("size-%d", name)
		}
	}
	return err
}
