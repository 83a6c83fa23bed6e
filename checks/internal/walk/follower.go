package walk

import (
	"math"
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/floats"

	"example.com/polya/oracles"
	"example.com/polya/rules"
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

	// The belief after the next draw, while it is built.
	next   []float64
	hashes []uint64 // of its states
	index  []int32  // an open-addressed table of its rows, from 1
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
	states := make([]oracles.State, len(f.belief))
	for row := range states {
		states[row] = f.state(row)
		states[row].Counters = slices.Clone(states[row].Counters)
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
	for k := range f.chances {
		f.chances[k][i] = 0
	}
	going := 0.0 // the chance that the urn has not halted
	for d, draw := range f.rule.Draws {
		chance := floats.Dot(f.belief, f.odds[d])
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
	f.next, f.hashes = f.next[:0], f.hashes[:0]
	f.index = resized(f.index, 2<<bits.Len(uint(min(len(f.belief)*len(f.odds), sims.MaxBelief))))
	clear(f.index)
	for d, draw := range f.rule.Draws {
		if draw.Name != name {
			continue
		}
		for row, mass := range f.belief {
			if mass *= f.odds[d][row] / chance; mass >= negligible && !f.move(d, row, mass) {
				return false
			}
		}
	}
	f.belief, f.next = f.next, f.belief
	for _, c := range f.counters {
		c.steps, c.next = c.next, c.steps
	}
	return true
}

// move adds mass to the state that a draw makes of a row.
func (f *follower) move(draw, row int, mass float64) bool {
	var hash uint64
	for _, c := range f.counters {
		steps, ok := f.after(c, draw, row)
		if !ok {
			return false
		}
		c.next, hash = append(c.next[:len(f.next)], steps), stir(hash, uint64(steps))
	}
	mask := uint64(len(f.index) - 1)
	at := hash >> 40 & mask
	for ; f.index[at] != 0; at = (at + 1) & mask {
		if known := f.index[at] - 1; f.hashes[known] == hash {
			f.next[known] += mass
			return true
		}
	}
	f.next, f.hashes = append(f.next, mass), append(f.hashes, hash)
	f.index[at] = int32(len(f.next))
	return len(f.next) <= sims.MaxBelief
}
