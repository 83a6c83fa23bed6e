package sims

import "example.com/polya/rules/number"

// A Filter follows one sequence as an observer would, but in plain floats and
// keeping no views: where the state is hidden, long sequences share none.
type Filter struct {
	// Chances has each name's at the last draw, given that there was one.
	Chances []float64

	observer   *Observer
	now, later []hunch
}

type hunch struct {
	*spot
	weight float64
}

// negligible is the probability under which a hidden state is dropped.
const negligible = 0x1p-200

// Filter returns a filter of a rule with counters. It is void after Forget, until it next enters a view.
func (o *Observer) Filter() *Filter {
	return &Filter{observer: o, Chances: make([]float64, len(o.rule.Names))}
}

// Enter takes up a view's belief.
func (f *Filter) Enter(v *View) {
	f.now = f.now[:0]
	for _, g := range v.belief {
		f.now = append(f.now, hunch{g.spot, g.weight.Float64()})
	}
}

// Draw moves on by one draw. If that is impossible, all but impossible, or meets
// a fault or a limit, it reports false and stays: the observer can say which.
func (f *Filter) Draw(name int32) bool {
	clear(f.Chances)
	f.later = f.later[:0]
	for _, h := range f.now {
		if !h.stepped && f.observer.stepFrom(h.spot) != nil {
			return false
		}
		for i := range h.moves {
			move := &h.moves[i]
			mass := h.weight * move.chance
			if f.Chances[move.name] += mass; move.name != name {
				continue
			}
			if to := move.spot; to.place < len(f.later) && f.later[to.place].spot == to {
				f.later[to.place].weight += mass
			} else {
				to.place, f.later = len(f.later), append(f.later, hunch{to, mass})
			}
		}
	}
	drawn, total := f.Chances[name], 0.0
	if drawn < 0x1p-60 || len(f.later) > MaxBelief {
		return false
	}
	for _, chance := range f.Chances {
		total += chance
	}
	for i := range f.Chances {
		f.Chances[i] /= total
	}
	f.now = f.now[:0]
	for _, h := range f.later {
		if h.weight /= drawn; h.weight >= negligible {
			f.now = append(f.now, h)
		}
	}
	return true
}

// View is where the filter stands. Its weights carry no bound on their rounding.
func (f *Filter) View() *View {
	belief := make([]guess, len(f.now))
	for i, h := range f.now {
		belief[i] = guess{h.spot, number.Approx(h.weight, 0)}
	}
	if len(belief) == 1 {
		belief[0].weight = number.Int(1)
	}
	return f.observer.view(belief, 0, nil)
}
