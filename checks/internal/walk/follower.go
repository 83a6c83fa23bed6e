package walk

import (
	"math"
	"math/bits"

	"gonum.org/v1/gonum/floats"

	"example.com/polya/oracles"
	"example.com/polya/rules"
	"example.com/polya/rules/number"
	"example.com/polya/sims"
)

const (
	// A hidden state is dropped once its probability is negligible. That would
	// tell on the chance of a draw that is all but impossible, so the observer takes those.
	negligible       = 0x1p-200
	allButImpossible = 0x1p-60
)

// A column holds a number for each draw of a leg.
type column [leg]float64

// A follower works out the chances along one path, in floats. Where the state can
// be seen, the rows of its sheet are the states before each draw of a leg. Where it
// is hidden, they are the states that are possible before one draw.
type follower struct {
	*sheet
	hidden  bool
	pace    int       // the draws of the next leg
	chances []column  // by name, given that there is a draw
	belief  []float64 // the probability of each of the first rows, where the path stands
	perUnit []float64 // that, for each unit of the row's total weight

	// The belief after the next draw, while it is built.
	next   []float64
	hashes []uint64 // of its states
	index  []int32  // an open-addressed table of its rows, from 1
	fresh  []int32  // the rows that the last move added
}

func newFollower(rule *rules.Rule) *follower {
	f := &follower{sheet: newSheet(rule), hidden: len(rule.Draws) > len(rule.Names), pace: 1, chances: make([]column, len(rule.Names))}
	if !f.hidden { // each draw is a name, so the sheet's answers need no copying
		for name := range f.chances {
			f.odds[name] = f.chances[name][:]
		}
	}
	return f
}

// enter takes up a view's belief, and reports whether the sheet can hold it.
func (f *follower) enter(view *sims.View) bool {
	states, weights := view.Belief()
	f.belief = f.belief[:0]
	for _, weight := range weights {
		f.belief = append(f.belief, weight.Float64())
	}
	return f.load(states)
}

// view is where the path stands.
func (f *follower) view(o *sims.Observer) *sims.View {
	states, width := make([]oracles.State, len(f.belief)), len(f.rule.Counters)
	counters := make([]number.Number, len(states)*width)
	for row := range states {
		states[row] = f.state(row, counters[row*width:][:width:width])
	}
	return o.Believing(states, f.belief)
}

// follow makes the draws of a leg, and sets each name's chance before each. It returns
// how many it made: it stops at one that is impossible, or that floats cannot settle.
func (f *follower) follow(path oracles.Path) (made int) {
	if f.hidden {
		for made < len(path) && f.infer(path[made], made) {
			made++
		}
		return made
	}
	path = path[:f.trace(path)]
	f.weigh(len(path))
	for _, odds := range f.odds {
		floats.Div(odds, f.totals)
	}
	for made < len(path) && f.chances[path[made]][made] > 0 {
		made++
	}
	for _, c := range f.counters {
		c.steps[0] = c.steps[made]
	}
	return made
}

// trace fills a row for the state after each draw, and returns how many it could.
// The draws are known, so it takes one counter at a time, in loops too plain to stall.
func (f *follower) trace(path oracles.Path) int {
	for _, c := range f.counters {
		c.steps = resized(c.steps, len(path)+1)
		sum, fixed, after := c.steps[0], c.fixed, c.steps[1:][:len(path)]
		for i, name := range path {
			sum += fixed[name]
			after[i] = sum
		}
	}
	if f.varying == nil {
		return len(path)
	}
	for row, name := range path {
		for _, c := range f.varying {
			var ok bool
			if c.steps[row+1], ok = f.after(c, int(name), row); !ok {
				return row
			}
		}
	}
	return len(path)
}

// infer makes the ith draw of a leg by Bayes' rule. If it cannot, it reports false and stays.
func (f *follower) infer(name int32, i int) bool {
	f.weigh(len(f.belief))
	f.perUnit = floats.DivTo(resized(f.perUnit, len(f.belief)), f.belief, f.totals)
	for k := range f.chances {
		f.chances[k][i] = 0
	}
	going := 0.0 // the chance that the urn has not halted
	for d, draw := range f.rule.Draws {
		chance := floats.Dot(f.perUnit, f.odds[d])
		f.chances[draw.Name][i] += chance
		going += chance
	}
	drawn := f.chances[name][i]
	if math.IsNaN(going) || drawn < allButImpossible || !f.condition(int(name), drawn) {
		return false
	}
	for k := range f.chances {
		f.chances[k][i] /= going
	}
	return true
}

// condition moves the belief along each draw with a name, which together had this chance.
func (f *follower) condition(name int, chance float64) bool {
	f.next = f.next[:0]
	f.index = resized(f.index, 2<<bits.Len(uint(min(len(f.belief)*len(f.odds), 2*sims.MaxBelief))))
	clear(f.index)
	for d, draw := range f.rule.Draws {
		if draw.Name != name {
			continue
		}
		known := len(f.next)
		if !f.move(d, chance) {
			return false
		}
		if f.merge(known); len(f.next) > sims.MaxBelief {
			return false
		}
	}
	f.belief, f.next = f.next, f.belief
	for _, c := range f.counters {
		c.steps, c.next = c.next, c.steps
	}
	return true
}

// move adds to the next belief what a draw makes of each row, a column at a time.
func (f *follower) move(draw int, chance float64) bool {
	known, rows := len(f.next), len(f.belief)
	f.next, f.hashes = resized(f.next, known+rows), resized(f.hashes, known+rows)
	masses, hashes, odds, scale := f.next[known:][:rows], f.hashes[known:][:rows], f.odds[draw][:rows], 1/chance
	for row, mass := range f.perUnit {
		masses[row], hashes[row] = mass*odds[row]*scale, 0
	}
	for _, c := range f.counters {
		c.next = resized(c.next, known+rows)
		next, fixed := c.next[known:][:rows], c.fixed[draw]
		if c.amounts[draw] == nil {
			for row, steps := range c.steps[:rows] {
				next[row], hashes[row] = steps+fixed, stir(hashes[row], uint64(steps+fixed))
			}
			continue
		}
		for row, mass := range masses {
			if mass < negligible {
				continue
			}
			steps, ok := f.after(c, draw, row)
			if next[row], hashes[row] = steps, stir(hashes[row], uint64(steps)); !ok {
				return false
			}
		}
	}
	return true
}

// merge joins each row of the next belief, past those known to differ, to any earlier one with its state.
func (f *follower) merge(known int) {
	masses, hashes, index, fresh := f.next, f.hashes, f.index, f.fresh[:0]
	mask := uint64(len(index) - 1)
	for row := known; row < len(masses); row++ {
		mass, hash := masses[row], hashes[row]
		if mass < negligible {
			continue
		}
		at := hash >> 40 & mask
		for index[at] != 0 && hashes[index[at]-1] != hash {
			at = (at + 1) & mask
		}
		if index[at] != 0 {
			masses[index[at]-1] += mass
			continue
		}
		to := known + len(fresh)
		masses[to], hashes[to], index[at], fresh = mass, hash, int32(to+1), append(fresh, int32(row))
	}
	for _, c := range f.counters {
		next := c.next
		for i, row := range fresh {
			next[known+i] = next[row]
		}
	}
	f.next, f.fresh = masses[:known+len(fresh)], fresh
}
